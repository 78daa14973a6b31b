// What any widget of ours needs in order to live in a JupyterLab notebook.

const widgetIn = ({ data }) => data?.["application/vnd.jupyter.widget-view+json"]?.model_id;

// ipywidgets 8.1.9 looks for an output's widget every 100 ms for two seconds, but not after the last
// pause. A widget restored during that pause would stay "model not found", so draw its output again.
async function redrawMissed(manager) {
  if (!manager.restoredStatus) return; // then ipywidgets will do so itself
  for (const { outputs } of manager.context?.model.cells ?? []) {
    for (let at = 0; at < outputs?.length; at++) {
      const id = widgetIn(outputs.get(at));
      if (manager.has_model(id) && !Object.keys((await manager.get_model(id)).views).length) outputs.stateChanged.emit(at);
    }
  }
}

// JupyterLab saves only a widget's id, and shows an error for it when the notebook is reopened.
// So save the state of the widgets on show too, stopped ones included, which its own option omits.
export function joinNotebook(model) {
  const manager = model.widget_manager, context = manager?.context, options = { drop_defaults: true };
  if (!context?.saveState) return; // not a JupyterLab notebook
  if (!manager.attentionLabs) {
    setTimeout(redrawMissed, 150, manager);
    context.saveState.connect((_, progress) => {
      if (progress !== "started") return;
      const live = manager.get_state_sync(options), known = { ...manager.attentionLabs, ...live.state }, state = {};
      const keep = (id) => {
        if (!known[id] || state[id]) return;
        state[id] = known[id];
        for (const [, part] of JSON.stringify(known[id]).matchAll(/IPY_MODEL_(\w+)/g)) keep(part);
      };
      for (const { outputs = [] } of context.model.toJSON().cells) {
        for (const output of outputs) keep(widgetIn(output));
      }
      context.model.setMetadata("widgets", { "application/vnd.jupyter.widget-state+json": { ...live, state } });
    });
  }
  // Added to, never replaced: once the kernel has gone, the manager may already have let a widget go.
  const remember = async () => Object.assign(manager.attentionLabs, (await manager.get_state(options)).state);
  manager.attentionLabs ??= {};
  remember();
  model.on("comm_live_update", remember);
}

// A widget's values outlive its kernel: they go to the one that the same cell makes in the next kernel.
// Running a cell again in the same kernel starts afresh.
export function carryOver(model, resume) {
  const manager = model.widget_manager;
  if (!manager?.context) return;
  const byPlace = (manager.attentionKept ??= new Map()), { place, process } = model.get("_origin");
  const note = () => byPlace.set(place, { process, kept: model.get("_frame").kept });
  const earlier = byPlace.get(place), isUnused = !model.get("_frame").answers;
  if (!earlier || earlier.process === process) note();
  else if (earlier.kept && isUnused) resume(earlier.kept);
  model.on("change:_frame", note);
}

// Tells a lab that leads a lesson the order of the cells, which the kernel cannot see.
export function reportOrder(model) {
  const cells = model.widget_manager?.context?.model.cells;
  const report = () => model.comm_live && model.send({ id: "order", event: { type: "order", value: [...cells].map(({ id }) => id) } });
  if (cells) report();
  cells?.changed.connect(report);
  return () => cells?.changed.disconnect(report);
}

// The plugin of `attention-companion open` hears this, and runs the cells.
export function askToRevive({ target }) {
  if (target.matches(".ac-revive")) target.dispatchEvent(new Event("attention-revive", { bubbles: true }));
}

// JupyterLab matches its shortcuts against the focused element first. Saving harms nothing.
export function keepFromShortcuts(event) {
  const saving = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "s";
  if (!saving) event.stopPropagation();
}

// A link to a notebook beside this one opens as the prose's links do, without reloading JupyterLab.
export function openInPlace(model, click) {
  const { context, rendermime } = model.widget_manager ?? {}, link = click.target.closest("a[href]");
  if (!link || !context?.path) return;
  const [name, anchor] = link.getAttribute("href").split("#"), proxy = document.body.appendChild(document.createElement("span"));
  rendermime.linkHandler.handleLink(proxy, context.path.replace(/[^/]*$/, name), `#${anchor}`);
  click.preventDefault();
  proxy.click();
  proxy.remove();
}
