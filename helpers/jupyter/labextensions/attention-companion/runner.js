// Runs a notebook's cells, and knows which of them its kernel has run.
//
// Running a lesson does not save it, so a reloaded page would find none of its labs in the file.
// The server therefore holds each cell's outputs for as long as the kernel lives.

import { CodeCell, NotebookActions } from "./jupyterlab.js";
import { ask } from "./server.js";

export const sourceOf = (cell) => cell.model.sharedModel.getSource();
const holdsInputs = (cell) => cell.model.getMetadata("tags")?.includes("inputs");

// A widget is drawn after its cell has ended. In a cell that JupyterLab keeps off the page, it may never be.
async function widgetDrawn({ model, node }) {
  if (!model.outputs.toJSON().some(({ data }) => data?.["application/vnd.jupyter.widget-view+json"])) return;
  const deadline = Date.now() + 2000;
  while (Date.now() < deadline && !node.querySelector("[data-live], .ac-outcome")) {
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
}

export class Runner {
  #ran = new WeakMap(); // the code that each cell had when it ran
  #queue = [];
  #running = false;
  #joined = false; // the outputs of a notebook that is no lesson are not held

  // `changed` is called whenever a cell has run, `outdated` when new inputs leave cells behind, and
  // `restarted` when the kernel has lost the lesson's variables.
  constructor(panel, { changed, outdated, restarted }) {
    this.notebook = panel.content;
    this.session = panel.sessionContext;
    this.changed = changed;
    this.outdated = outdated;
    NotebookActions.executionScheduled.connect((_, { notebook }) => notebook === this.notebook && this.#sendAll(), panel);
    NotebookActions.executed.connect((_, { notebook, cell, success }) => {
      if (!success || notebook !== this.notebook || !(cell instanceof CodeCell)) return;
      const hasNewInputs = holdsInputs(cell) && this.hasRun(cell) && this.#ran.get(cell.model) !== sourceOf(cell);
      this.#remember(cell);
      if (hasNewInputs && this.#joined) this.#forgetBelow(cell);
    }, panel);
    const startAfresh = () => {
      this.#ran = new WeakMap();
      if (this.#joined && this.kernel) restarted();
    };
    this.session.kernelChanged.connect(startAfresh, panel);
    this.session.statusChanged.connect((_, status) => {
      if (!status.endsWith("restarting")) return;
      this.#forget();
      startAfresh();
    }, panel);
  }

  get cells() {
    return this.notebook.widgets.filter((cell) => cell instanceof CodeCell && sourceOf(cell).trim());
  }

  get kernel() {
    return this.session.session?.kernel;
  }

  hasRun(cell) {
    return this.#ran.has(cell.model);
  }

  // Whether the kernel has yet to run anything. If it has run cells, their outputs are put back.
  async join() {
    this.#joined = true;
    const reply = await this.kernel.requestExecute({ code: "", silent: true }).done;
    if (!reply.content.execution_count) {
      await this.#forget();
      return true;
    }
    const held = await ask("GET", `outputs/${this.kernel.id}`);
    let isIntact = true; // below a cell that ran with other code than it has now, all must run again
    for (const cell of this.cells) {
      const { model } = cell, { source, outputs, count } = held[model.id] ?? {};
      if (source !== undefined) isIntact &&= source === sourceOf(cell);
      if (source !== sourceOf(cell)) continue;
      model.outputs.clear(); // first, so that nothing from the file is ever shown as trusted
      model.trusted = true;
      model.outputs.fromJSON(outputs);
      model.executionCount = count;
      if (isIntact) this.#ran.set(model, source);
    }
    return false;
  }

  // Unlike Run All, this leaves the selection, the focus and the scroll position alone. It also sends
  // one cell at a time, so that a lab that is already live gets its answers in between.
  // It stops at an error, which it shows, and at a cell that has been edited meanwhile.
  async run(cells) {
    if (this.#running) return;
    this.#running = true;
    this.#queue = cells.map((cell) => ({ cell, source: sourceOf(cell) }));
    try {
      if (cells.length && !this.kernel) await this.session.changeKernel({ name: this.notebook.model.defaultKernelName });
      let cell;
      while ((cell = this.#next()) && (await this.#execute(cell)));
    } finally {
      this.#running = false;
      this.#queue = [];
    }
  }

  #next() {
    const { cell, source } = this.#queue.shift() ?? {};
    if (cell && !cell.isDisposed && sourceOf(cell) === source) return cell;
    this.#queue = [];
  }

  // A cell that the reader runs must come after ours, which it may need.
  #sendAll() {
    let cell;
    while ((cell = this.#next())) this.#execute(cell);
  }

  async #execute(cell) {
    cell.node.style.minHeight = `${cell.node.offsetHeight}px`; // or the page would jump as its output is cleared
    const reply = await CodeCell.execute(cell, this.session).catch(() => null); // a restart cancels it
    const succeeded = reply?.content.status === "ok" && !cell.isDisposed;
    if (succeeded) {
      this.#remember(cell);
      await widgetDrawn(cell);
    }
    cell.node.style.minHeight = "";
    if (reply?.content.status === "error") this.notebook.scrollToCell(cell, "start");
    return succeeded;
  }

  #remember({ model }) {
    if (!this.kernel) return;
    this.#ran.set(model, model.sharedModel.getSource());
    if (!this.#joined) return;
    const cell = { source: model.sharedModel.getSource(), outputs: model.outputs.toJSON(), count: model.executionCount };
    ask("PATCH", `outputs/${this.kernel.id}`, { [model.id]: cell });
    this.changed();
  }

  #forgetBelow(cell) {
    const { cells } = this, below = cells.slice(cells.indexOf(cell) + 1);
    for (const { model } of below) this.#ran.delete(model);
    ask("PATCH", `outputs/${this.kernel.id}`, Object.fromEntries(below.map(({ model }) => [model.id, null])));
    this.outdated();
  }

  #forget() {
    return ask("DELETE", `outputs/${this.kernel.id}`);
  }
}
