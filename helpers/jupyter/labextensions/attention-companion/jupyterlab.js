// What the plugin uses of JupyterLab's own packages.

const { load } = window._JUPYTERLAB["attention-companion"];

export const { CodeCell, MarkdownCell } = await load("@jupyterlab/cells");
export const { INotebookTracker, NotebookActions } = await load("@jupyterlab/notebook");
export const { ServerConnection } = await load("@jupyterlab/services");
export const { Widget } = await load("@lumino/widgets");
