// A widget beside a panel's sliders. It keeps the notebook's shortcuts from firing while a slider has
// the focus, and shows a notice when the kernel is gone.

import { askToRevive, carryOver, joinNotebook, keepFromShortcuts } from "../labkit/notebook.js";

export default {
  initialize({ model }) {
    joinNotebook(model);
    carryOver(model, (kept) => model.send({ kept }));
  },
  render({ model, el }) {
    const closing = new AbortController(), { signal } = closing;
    const showStopped = (ended) => el.classList.toggle("ac-stopped", ended);
    // A kernel that was shut down tells nobody, so ask it whenever the reader touches the panel.
    const pingKernel = () => {
      try {
        model.send({});
      } catch {
        showStopped(true);
      }
    };
    const guard = ({ target }) => { // on the document, since `el` is not in its panel yet
      const panel = el.closest(".attention-interact");
      if (!panel?.contains(target)) return;
      pingKernel();
      panel.addEventListener("keydown", keepFromShortcuts, { signal });
    };
    const recheck = () => {
      showStopped(true);
      pingKernel();
    };
    el.innerHTML = model.get("notice");
    el.addEventListener("click", askToRevive, { signal });
    el.role = "alert";
    el.classList.add("ac-notice");
    showStopped(el.matches(".jupyter-widgets-disconnected"));
    for (const name of ["focusin", "pointerdown"]) document.addEventListener(name, guard, { signal, capture: true });
    model.on("msg:custom", () => showStopped(false));
    model.on("comm_live_update", recheck);
    return () => closing.abort();
  },
};
