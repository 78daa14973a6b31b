// marking.html. Python marks a few receipts at a time, so that the page can say how far it is.

import { enqueue, assignment, call } from "./assignment.js";

const report = document.querySelector("#report");
const progress = document.querySelector("progress:not(.status *)");
const count = document.querySelector("#count");

document.querySelector("[data-action=mark]").onclick = () => enqueue(report, async () => {
  report.replaceChildren();
  progress.removeAttribute("value");
  progress.hidden = false;
  try {
    let answer = await call("marking", "mark", { pasted: document.querySelector("#pasted").value, link: assignment });
    while (!answer.html) {
      Object.assign(progress, { max: answer.total, value: answer.done });
      count.textContent = `${answer.done} / ${answer.total}`;
      answer = await call("marking", "go_on", {});
    }
    report.innerHTML = answer.html;
  } finally {
    progress.hidden = true;
    count.textContent = "";
  }
});
