// A notebook's Markdown cells, as they are shown.

import { MarkdownCell } from "./jupyterlab.js";

// The line that says how to run a notebook in other hosts.
export const isHowToRun = (cell) => [cell.model.getMetadata("tags")].flat().includes("how-to-run");

// Calls `rendered(cell)` whenever a cell's HTML has been written to `cell.renderer.node`, before it is painted.
export function watchMarkdown(notebook, rendered) {
  const watched = new WeakSet();
  const watchNewCells = () => {
    for (const cell of notebook.widgets) {
      if (!(cell instanceof MarkdownCell) || watched.has(cell)) continue;
      watched.add(cell);
      const observer = new MutationObserver(() => {
        if (!cell.isDisposed) rendered(cell);
        observer.takeRecords(); // those of `rendered` itself
      });
      observer.observe(cell.renderer.node, { childList: true });
    }
  };
  notebook.model.cells.changed.connect(watchNewCells);
  watchNewCells();
}
