// marking.html. Python marks a few receipts at a time, so that the page can say how far it is.

import { enqueue, assignment, call } from "./assignment.js";
import { download } from "./board.js";
import { inThisTab } from "./device.js";
import { add } from "./python.js";

const pasted = document.querySelector("#pasted"), report = document.querySelector("#report");
const progress = document.querySelector("progress:not(.status *)"), count = document.querySelector("#count");

// The paste and the teacher's choices outlast a reload and a change of language, but not the tab.
const tab = inThisTab(`marking,${assignment}`), kept = tab.read();
const chosen = { ...kept?.chosen }; // by student's number, the receipt that counts
const keep = () => tab.write({ pasted: pasted.value, chosen });
pasted.value ||= kept?.pasted ?? "";
pasted.addEventListener("input", keep);

async function show() {
  report.innerHTML = await call("marking", "report", { chosen: Object.values(chosen) });
}

document.querySelector("[data-action=mark]").onclick = () => enqueue(report, async () => {
  keep();
  report.replaceChildren();
  progress.removeAttribute("value");
  progress.hidden = false;
  try {
    let { done, total } = await call("marking", "mark", { pasted: pasted.value, link: assignment });
    while (done < total) {
      Object.assign(progress, { max: total, value: done });
      count.textContent = `${done} / ${total}`;
      ({ done, total } = await call("marking", "go_on", {}));
    }
    await show();
  } finally {
    progress.hidden = true;
    count.textContent = "";
  }
});

async function save() {
  const line = document.querySelector(".status");
  await add("xlsxwriter.zip", line);
  line.dataset.state = "live";
  const { name, content } = await call("marking", "saved", { chosen: Object.values(chosen) });
  download(name, content);
}
report.addEventListener("click", ({ target }) => target.dataset.action === "save" && enqueue(report, save));

report.onchange = ({ target: { name, value } }) => enqueue(report, async () => {
  chosen[name] = value;
  keep();
  await show();
  report.querySelector(`[value="${value}"]`).focus();
});
