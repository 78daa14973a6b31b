// Stands among a panel's stock sliders, and gives them a lab's manners: no shortcuts, and a notice.

import { joinNotebook, keepFromShortcuts } from "../labkit/notebook.js";

export default {
  initialize: ({ model }) => joinNotebook(model),
  render({ model, el }) {
    const closing = new AbortController(), { signal } = closing;
    const stopped = (ended) => el.classList.toggle("ac-stopped", ended);
    // A kernel that was shut down tells nobody, so ask it whenever the reader touches the panel.
    const ask = () => {
      try {
        model.send("hello");
      } catch {
        stopped(true);
      }
    };
    const guard = ({ target }) => { // on the document, since `el` is not in its panel yet
      const panel = el.closest(".attention-interact");
      if (!panel?.contains(target)) return;
      ask();
      panel.addEventListener("keydown", keepFromShortcuts, { signal });
    };
    const doubt = () => {
      stopped(true);
      ask();
    };
    el.textContent = model.get("notice");
    el.role = "alert";
    el.classList.add("ac-notice");
    stopped(el.matches(".jupyter-widgets-disconnected"));
    for (const name of ["focusin", "pointerdown"]) document.addEventListener(name, guard, { signal, capture: true });
    model.on("msg:custom", () => stopped(false));
    model.on("comm_live_update", doubt);
    return () => closing.abort();
  },
};
