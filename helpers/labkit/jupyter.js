// A board as an anywidget. The web edition has host.js in its place.

import { leadPage } from "./following.js";
import { askToRevive, carryOver, joinNotebook, keepFromShortcuts, openInPlace, reportOrder } from "./notebook.js";
import { mount } from "./board.js";

export default {
  initialize({ model }) {
    joinNotebook(model);
    carryOver(model, (value) => model.send({ id: "resume", event: { type: "resume", value } }));
  },
  render({ model, el }) {
    el.classList.add("mathjax_ignore", "tex2jax_ignore");
    const lab = mount(model, el), endings = [lab.close];
    lab.listen("keydown", keepFromShortcuts);
    lab.listen("click", (click) => openInPlace(model, click));
    lab.listen("click", askToRevive);
    lab.on("comm_live_update", () => { // the kernel has gone, or has come back: an answer will tell
      lab.end();
      lab.greet();
    });
    // Outside a JupyterLab notebook, outputs may not reach one another, and the lab works alone.
    function leadOnceShown() {
      const notebook = el.closest(".jp-NotebookPanel");
      if (!notebook || !model.get("_frame").dock || endings.length > 1) return;
      endings.push(leadPage(model, lab, notebook), reportOrder(model));
    }
    const sizes = new ResizeObserver(leadOnceShown);
    sizes.observe(el);
    lab.on("change:_frame", leadOnceShown);
    if (el.matches(".jupyter-widgets-disconnected")) lab.end();
    else lab.greet();
    return () => [sizes.disconnect(), endings.forEach((end) => end())];
  },
};
