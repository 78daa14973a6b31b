// marking.html. Python marks a few receipts at a time, so that the page can say how far it is.

import { answering, assignment, call } from "./assignment.js";

const [report, progress, count] = ["#report", "progress:not(.status *)", "#count"].map((it) => document.querySelector(it));

document.querySelector("[data-action=mark]").onclick = () => answering(report, async () => {
  report.replaceChildren();
  progress.removeAttribute("value");
  progress.hidden = false;
  try {
    let answer = await call("marking", "mark", { pasted: document.querySelector("#pasted").value, link: assignment });
    for (; !answer.html; answer = await call("marking", "go_on", {})) {
      Object.assign(progress, { max: answer.total, value: answer.done });
      count.textContent = `${answer.done} / ${answer.total}`;
    }
    report.innerHTML = answer.html;
  } finally {
    [progress.hidden, count.textContent] = [true, ""];
  }
});
