// What every page runs.

import { noteDone } from "./device.js";
import { host } from "./host.js";
import { carryOver, followLink } from "./keeping.js";
import { ask, keepForOffline, missing, start } from "./python.js";
import { all } from "./reading.js";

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
  started.then(keepForOffline); // last, so that the rest of the site does not hold Python up
  if (all("[data-editable]").length) {
    import("./cell.js").then(({ enliven, offerEdited }) => {
      all("[data-editable]").forEach((cell) => enliven(cell, started));
      all("a.notebook").forEach(offerEdited);
    });
  }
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
      if (output.textContent.startsWith("✓")) noteDone(`exercise:${form.dataset.exercise}`);
    };
  }
}
