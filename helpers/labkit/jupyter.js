// A board as an anywidget. The web edition has host.js in its place.

import { mount } from "./board.js";
import { askToRevive, carryOver, joinNotebook, keepFromShortcuts, openInPlace } from "./notebook.js";

export default {
  initialize({ model }) {
    joinNotebook(model);
    carryOver(model, (value) => model.send({ id: "resume", event: { type: "resume", value } }));
  },
  render({ model, el }) {
    el.classList.add("mathjax_ignore", "tex2jax_ignore");
    const lab = mount(model, el);
    lab.listen("keydown", keepFromShortcuts);
    lab.listen("click", (click) => openInPlace(model, click));
    lab.listen("click", askToRevive);
    lab.on("comm_live_update", () => { // the kernel has gone, or has come back: an answer will tell
      lab.end();
      lab.greet();
    });
    if (el.matches(".jupyter-widgets-disconnected")) lab.end();
    else lab.greet();
    return lab.close;
  },
};
