// What every page runs.

import { host } from "./host.js";
import { carryOver, followLink } from "./keeping.js";
import { ask, missing, start } from "./python.js";

const all = (selector) => [...document.querySelectorAll(selector)];

for (const button of all(".copy")) {
  const label = button.textContent;
  button.hidden = false;
  button.onclick = () => {
    getSelection().selectAllChildren(button.parentElement.querySelector("pre"));
    if (!document.execCommand("copy")) return; // it stays selected, to copy by hand
    getSelection().empty();
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = label), 1500);
  };
}

// What is wider than the screen scrolls, with the keyboard too.
const widths = new ResizeObserver((entries) => entries.forEach(({ target }) => {
  if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  else target.removeAttribute("tabindex");
}));
all(".scrolls").forEach((part) => widths.observe(part));

const lines = all(".status");
if (missing) {
  lines.forEach((line) => (line.dataset.state = "impossible"));
  all(".impossible").forEach((part) => (part.textContent = part.textContent.replace("{missing}", missing)));
} else if (lines.length) {
  const started = start(lines);
  const labs = all(".lab").map((box, place) => host(box, place, started));
  followLink(labs);
  addEventListener("hashchange", () => followLink(labs));
  labs.forEach((lab) => lab.show());
  carryOver(labs);
  for (const form of all("form.answer")) {
    const line = form.querySelector(".status"), output = form.querySelector("output");
    form.querySelector("fieldset").disabled = false;
    started.then(() => (line.dataset.state = "live"));
    form.oninput = () => output.replaceChildren();
    form.onsubmit = async (event) => {
      event.preventDefault();
      form.classList.add("tried");
      await started;
      const { value } = form.elements.answer, verdict = await ask("verdict", form.dataset.exercise, value);
      if (value === form.elements.answer.value) output.innerHTML = verdict;
    };
  }
}
