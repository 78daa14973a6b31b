// A lesson that has only run by itself holds nothing of the reader's. So it is not marked as unsaved,
// and JupyterLab neither asks to save it nor saves it by itself.

import { NotebookActions } from "./jupyterlab.js";

const SET_BY_RUNNING = ["kernelspec", "language_info", "widgets", "trusted", "execution", "collapsed"];
const SET_BY_FOLDING = ["jupyter", "jp-MarkdownHeadingCollapsed"];

function writtenIn(model) {
  const own = (metadata) => Object.entries(metadata).filter(([key]) => ![...SET_BY_RUNNING, ...SET_BY_FOLDING].includes(key));
  const cells = [...model.cells].map((cell) => [cell.type, cell.sharedModel.getSource(), own(cell.metadata)]);
  return JSON.stringify([own(model.metadata), cells]);
}

// This lasts until the reader edits, runs or clears a cell, or until the function that it returns is called.
export function keepUnmarked({ model }) {
  const atFirst = writtenIn(model);
  const unmark = () => queueMicrotask(() => { // once the change that set the mark is complete
    if (ended || !model.dirty) return;
    if (writtenIn(model) === atFirst) model.dirty = false;
    else end();
  });
  const deeds = [NotebookActions.executionScheduled, NotebookActions.outputCleared];
  const endOnDeed = (_, { notebook }) => notebook.model === model && end();
  let ended = false;
  function end() {
    ended = true;
    model.stateChanged.disconnect(unmark);
    for (const deed of deeds) deed.disconnect(endOnDeed, model);
  }
  model.stateChanged.connect(unmark);
  for (const deed of deeds) deed.connect(endOnDeed, model);
  unmark();
  return end;
}
