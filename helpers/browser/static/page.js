// What every page runs.

import { host } from "./host.js";
import { carryOver, fillWindow, followLink } from "./keeping.js";
import { keepForOffline, lines, missing, started } from "./python.js";
import { all } from "./reading.js";

if (missing) {
  lines.forEach((line) => (line.dataset.state = "impossible"));
  all(".impossible").forEach((part) => (part.textContent = part.textContent.replace("{missing}", missing)));
} else if (lines.length) {
  const labs = all(".lab").map((box, place) => host(box, place));
  if (labs.length) {
    followLink(labs);
    addEventListener("hashchange", () => followLink(labs));
    labs.forEach((lab) => lab.show());
    fillWindow(labs);
    addEventListener("hashchange", () => fillWindow(labs));
    carryOver(labs);
  }
  started.then(keepForOffline); // last, so that the rest of the site does not hold Python up
  const { script } = document.querySelector("main").dataset;
  if (script) import(`./${script}.js`);
}
