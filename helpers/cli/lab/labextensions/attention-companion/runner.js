// Runs a notebook's cells, and knows which of them its kernel has run.
//
// Running a lesson does not save it, so a reloaded page would find none of its labs in the file.
// The server therefore holds each cell's outputs for as long as the kernel lives.

import { CodeCell, NotebookActions } from "./jupyterlab.js";
import { ask } from "./server.js";

export const sourceOf = (cell) => cell.model.sharedModel.getSource();

export class Runner {
  #ran = new WeakSet();
  #joined = false; // the outputs of a notebook that is no lesson are not held

  // `changed` is called whenever a cell has run.
  constructor(panel, changed) {
    this.notebook = panel.content;
    this.session = panel.sessionContext;
    this.changed = changed;
    NotebookActions.executed.connect((_, { notebook, cell }) => {
      if (notebook.model === this.notebook.model && cell instanceof CodeCell) this.#remember(cell);
    }, panel);
    this.session.kernelChanged.connect(() => (this.#ran = new WeakSet()), panel);
    this.session.statusChanged.connect((_, status) => status.endsWith("restarting") && this.#forget(), panel);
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
    for (const cell of this.cells) {
      const { model } = cell, { source, outputs, count } = held[model.id] ?? {};
      if (source !== sourceOf(cell)) continue;
      model.outputs.clear(); // first, so that nothing from the file is ever shown as trusted
      model.trusted = true;
      model.outputs.fromJSON(outputs);
      model.executionCount = count;
      this.#ran.add(model);
    }
    return false;
  }

  // Unlike Run All, this leaves the selection, the focus and the scroll position alone.
  async run(cells) {
    if (!this.kernel) await this.session.changeKernel({ name: this.notebook.model.defaultKernelName });
    const heights = cells.map((cell) => cell.node.offsetHeight);
    await Promise.allSettled(cells.map(async (cell, index) => {
      cell.node.style.minHeight = `${heights[index]}px`; // or the page would shrink while outputs are cleared
      try {
        const reply = await CodeCell.execute(cell, this.session);
        if (reply.content.status === "ok") this.#remember(cell);
      } finally {
        setTimeout(() => (cell.node.style.minHeight = ""), 1000); // a widget is drawn after its cell has ended
      }
    }));
  }

  #remember({ model }) {
    if (!this.kernel) return;
    this.#ran.add(model);
    if (!this.#joined) return;
    const cell = { source: model.sharedModel.getSource(), outputs: model.outputs.toJSON(), count: model.executionCount };
    ask("PATCH", `outputs/${this.kernel.id}`, { [model.id]: cell });
    this.changed();
  }

  #forget() {
    this.#ran = new WeakSet();
    return ask("DELETE", `outputs/${this.kernel.id}`);
  }
}
