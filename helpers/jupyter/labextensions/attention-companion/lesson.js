// Runs a lesson as far as its code is the shipped code, and offers to run the rest.

import { Widget } from "./jupyterlab.js";
import { isHowToRun } from "./markdown.js";
import { Runner, sourceOf } from "./runner.js";
import { ask } from "./server.js";
import { keepUnmarked } from "./unsaved.js";

// The cells that may run unasked, and the words for the others. helpers/jupyter/unasked.py decides.
async function vet(panel, runner) {
  const { cells, kernel } = runner, sources = cells.map(sourceOf);
  const { count, ...words } = await ask("POST", "unasked", { path: panel.context.path, kernel: kernel?.name, sources });
  const editedSince = cells.findIndex((cell, index) => cell.isDisposed || sourceOf(cell) !== sources[index]);
  return { shipped: cells.slice(0, editedSince < 0 ? count : Math.min(count, editedSince)), ...words };
}

function offer(panel, { notice, label }, accept) {
  const bar = new Widget(), button = Object.assign(document.createElement("button"), { textContent: label });
  bar.addClass("ac-run-rest");
  bar.node.role = "status";
  bar.node.append(Object.assign(document.createElement("span"), { textContent: notice }), button);
  button.onclick = accept;
  panel.contentHeader.addWidget(bar);
  return bar;
}

// `shown` resolves once the notebook is on screen.
export async function openLesson(panel, shown) {
  await panel.context.ready;
  let bar;
  const waiting = () => runner.cells.filter((cell) => !runner.hasRun(cell));
  const runner = new Runner(panel, {
    changed: () => waiting().length || bar?.dispose(),
    outdated: () => offerTheRest({ ...words, notice: words.outdated }),
    restarted: () => offerTheRest({ notice: words.restarted, label: words.again }),
  });
  const markChanges = keepUnmarked(panel);

  function offerTheRest(words) {
    bar?.dispose();
    if (!waiting().length) return;
    bar = offer(panel, words, () => {
      bar.dispose();
      markChanges();
      runner.run(waiting());
    });
  }

  // The button of a lab or of sliders whose kernel has gone. It asks for the cells down to its own.
  panel.node.addEventListener("attention-revive", async ({ target }) => {
    const { shipped, ...words } = await vet(panel, runner), { cells } = runner;
    const own = cells.findIndex((cell) => cell.node.contains(target));
    const wanted = cells.slice(0, Math.max(own + 1, shipped.length));
    await runner.run(wanted.filter((cell, index) => index === own || !runner.hasRun(cell)));
    if (shipped.length) offerTheRest(words);
  });

  await Promise.all([shown, panel.sessionContext.ready]);
  const { shipped, ...words } = await vet(panel, runner);
  if (!shipped.length && !panel.content.widgets.some(isHowToRun)) return markChanges(); // not a lesson
  if (runner.kernel && (await runner.join())) await runner.run(shipped);
  offerTheRest(words);
}
