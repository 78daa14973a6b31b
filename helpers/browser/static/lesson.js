// What a section's page adds: cells that run, answer boxes, and what it needs on paper.

import { startCell, offerEdited } from "./cell.js";
import { answersHere, noteAnswer, page, store } from "./device.js";
import { ask, started } from "./python.js";
import { all, isEnter } from "./reading.js";

// This does not use the form's submit event, which a sandboxed frame may block.
function answerBox(form) {
  const line = form.querySelector(".status"), output = form.querySelector("output"), { answer } = form.elements;
  const deed = `exercise:${form.dataset.exercise}`;
  async function check() {
    form.classList.add("tried");
    noteAnswer(deed, answer.value, false);
    await started;
    const { value } = answer, verdict = await ask("verdict", form.dataset.exercise, value);
    if (value === answer.value) output.innerHTML = verdict;
    if (output.textContent.startsWith("✓")) noteAnswer(deed, value, true);
  }
  answer.value = answersHere()[deed] ?? "";
  if (answer.value) check();
  form.querySelector("fieldset").disabled = false;
  started.then(() => (line.dataset.state = "live"));
  form.oninput = () => output.replaceChildren();
  form.querySelector("fieldset button").onclick = check;
  answer.onkeydown = (event) => {
    if (!isEnter(event)) return;
    event.preventDefault();
    check();
  };
}

// What is open on the page is printed. Each box of the print menu opens or closes one kind of folded part.
function printOption(box) {
  const parts = all(`[data-part="${box.name}"]`);
  box.parentElement.hidden = !parts.length;
  box.onchange = () => parts.forEach((part) => (part.open = box.checked));
  box.closest("[popover]").addEventListener("beforetoggle", () => {
    box.checked = parts.every((part) => part.open);
    box.indeterminate = !box.checked && parts.some((part) => part.open);
  });
}

// Paper needs a QR code that leads back to this page, and the lazy figures that are not loaded yet.
async function readyForPaper(corner) {
  const address = (corner.textContent = location.origin + location.pathname);
  await started;
  await Promise.allSettled(all("main img").map((image) => Object.assign(image, { loading: "eager" }).decode()));
  corner.insertAdjacentHTML("afterbegin", (await ask("serve", "page_api", "qr_code_of", { address })).result);
}

store(["last"], page, { quietly: true });
all("[data-editable]").forEach((cell) => startCell(cell, started));
all("a.notebook").forEach(offerEdited);
all("form.answer").forEach(answerBox);
all("#printing input").forEach(printOption);
const ready = readyForPaper(document.querySelector(".way-back"));
document.querySelector("[popovertarget=printing]").hidden = false;
document.querySelector("[data-action=print]").onclick = () => ready.then(() => print());
