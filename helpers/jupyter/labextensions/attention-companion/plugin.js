// The JupyterLab plugin that `attention-companion open` adds. It brings a lesson to life when it is shown.

import { INotebookTracker } from "./jupyterlab.js";
import { openLesson } from "./lesson.js";
import { isHowToRun, watchMarkdown } from "./markdown.js";
import { colourTerms } from "./prose.js";

function onMarkdownRendered(cell, notebook) {
  cell.toggleClass("ac-how-to-run", isHowToRun(cell));
  if (notebook.widgets.some(isHowToRun)) colourTerms(cell.renderer.node); // only in a lesson
}

// A notebook can only anchor the text above its lab, and code cells lie between the two.
function goToLab(event) {
  const lab = event.currentTarget.querySelector(".attention-lab");
  if (!lab || !event.target.closest(".ac-prose a")?.hash.startsWith("#lab-8")) return;
  event.preventDefault();
  event.stopPropagation();
  lab.scrollIntoView();
}

function activate(app, notebooks) {
  const href = new URL("style.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));

  notebooks.widgetAdded.connect((_, panel) => {
    watchMarkdown(panel.content, (cell) => onMarkdownRendered(cell, panel.content));
    panel.content.node.addEventListener("click", goToLab, { capture: true });
    openLesson(panel, whenShown(app, panel));
  });

  // JupyterLab shows a notebook that is already open where it was left, which is at its "Next" link.
  app.commands.commandExecuted.connect(async (_, { id, args, result }) => {
    if (id !== "rendermime:handle-local-link" || args.id) return;
    await result;
    notebooks.find((panel) => panel.context.path === args.path)?.content.outerNode.scrollTo(0, 0);
  });
}

// A restored workspace reopens every notebook of the last visit. Those out of sight can wait.
function whenShown(app, panel) {
  return new Promise((resolve) => {
    const check = () => app.shell.currentWidget === panel && resolve();
    app.shell.currentChanged.connect(check, panel);
    check();
  });
}

export const plugin = { id: "attention-companion:plugin", autoStart: true, requires: [INotebookTracker], activate };
