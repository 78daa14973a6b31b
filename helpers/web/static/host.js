// Gives board.js what anywidget gives it in Jupyter, and keeps the lab's values.

import { mount } from "./board.js";
import { shelf } from "./keeping.js";
import { addExtract, ask } from "./python.js";

const site = new URL(".", location.href).href;

const reached = (element) => new Promise((resolve) => {
  new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && resolve(), { rootMargin: "50%" }).observe(element);
});

// Events wait in `turn` until Python is ready, so a slider moved meanwhile is applied on arrival.
export function host(box, place, started) {
  const line = box.querySelector(".status"), el = box.querySelector(".stage"), { name: lab, link: start, opens: view } = box.dataset;
  const storage = shelf(place, lab, start), listeners = {}, since = []; // the events that `kept` does not reflect yet
  let frame = { lab, markup: el.firstElementChild.innerHTML }, turn = started, kept = "", board;
  if ("lazy" in box.dataset) turn = Promise.all([turn, reached(box)]);
  if ("extract" in box.dataset) turn = turn.then(() => addExtract(line));

  const values = () => ({ kept, events: [...since, ...(board?.unsent() ?? [])] });
  const save = () => storage.write(values());

  function refuse(text) {
    line.dataset.state = "refused";
    line.querySelector(".refused").textContent = text;
    box.scrollIntoView();
  }

  function send(event, id) {
    const opening = ["link", "resume"].includes(event.type);
    since.push(event);
    return (turn = turn.then(async () => {
      const answer = ask("handle", { place, lab, start, site, view, event }), keeping = ask("keep", place);
      const { markup, download, error } = await answer;
      if (opening && error) refuse(error);
      else if (event.type !== "hello" || line.dataset.state !== "refused") line.dataset.state = "live";
      if (download) listeners["msg:custom"]({ ...download, answers: id });
      frame = { lab, markup, answers: id };
      listeners["change:_frame"]();
      kept = await keeping; // made while the page was busy with the frame
      since.shift();
      save();
    }).catch((error) => refuse(line.dataset.stopped.replace("{error}", error.message))));
  }

  function resume() {
    const earlier = storage.read();
    if (!earlier) return false;
    if (earlier.kept !== kept) send({ type: "resume", value: (kept = earlier.kept) });
    for (const event of earlier.events) send(event);
    return true;
  }

  const self = {
    lab,
    values,
    remembers: resume(),
    show() {
      el.replaceChildren();
      box.disabled = false;
      const on = (name, listener) => (listeners[name] = listener);
      board = mount({ get: () => frame, on, send: ({ id, event }) => send(event, id) }, el);
      board.greet();
    },
    follow(link) {
      box.scrollIntoView();
      self.remembers = true;
      return send({ type: "link", value: link });
    },
  };
  addEventListener("pagehide", save);
  // Back may bring a page out of the browser's cache, although its lab has been used again since.
  addEventListener("pageshow", ({ persisted }) => persisted && storage.read()?.kept !== kept && resume());
  document.addEventListener("visibilitychange", () => document.hidden && save()); // a phone may end the page unannounced
  return self;
}
