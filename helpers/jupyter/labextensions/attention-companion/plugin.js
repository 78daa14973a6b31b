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
    openLesson(panel, whenShown(app, panel)).catch((error) => {
      panel.content.addClass("ac-by-hand"); // the lesson says how to run it after all
      console.error(error);
    });
  });

  // JupyterLab shows a notebook that is already open where it was left, which is at its "Next" link.
  // In one that it has just opened, it looks for a link's anchor before the text is there.
  app.commands.commandExecuted.connect(async (_, { id, args, result }) => {
    if (id !== "rendermime:handle-local-link") return;
    await result;
    const notebook = notebooks.find((panel) => panel.context.path === args.path)?.content;
    if (!notebook || !args.id) return notebook?.outerNode.scrollTo(0, 0);
    const name = CSS.escape(args.id.replace("#", "")), anchor = () => notebook.node.querySelector(`[id="${name}"], [data-jupyter-id="${name}"]`);
    for (let tries = 0; tries < 50 && !anchor(); tries++) await new Promise((resolve) => setTimeout(resolve, 100));
    anchor()?.closest(".jp-Cell").scrollIntoView();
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
