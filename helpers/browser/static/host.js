// Gives board.js what anywidget gives it in Jupyter, and keeps the lab's values.

import { mount, toggleFullScreen } from "./board.js";
import { answersHere, noteAnswer, store, stored } from "./device.js";
import { shelf } from "./keeping.js";
import { add, ask, started } from "./python.js";
import { announce, reveal } from "./reading.js";

const site = new URL(document.documentElement.dataset.home, location.href).href;

const reached = (element) => new Promise((resolve) => {
  new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && resolve(), { rootMargin: "50%" }).observe(element);
});

// Some frames were computed when the site was built. The function that this returns gives the markup
// after each event, and gives undefined from the first event that was not foreseen.
function foreseeing(box) {
  const { pieces, states } = JSON.parse(box.querySelector("script:not([data-led])")?.textContent ?? "{}");
  let here = states?.[0];
  return ({ type, control, value }) => {
    if (type !== "hello") here = states?.[here?.leads[[type, control, value].join(":")]];
    return here?.markup.map((at) => pieces[at]).join("><");
  };
}

// Events queue on the promise `turn` until Python is ready, so a slider moved meanwhile is applied on arrival.
export function host(box, place) {
  const line = box.querySelector(".status"), el = box.querySelector(".stage"), { name: lab, link: start, opens: view } = box.dataset;
  const storage = shelf(place, lab, start), listeners = new EventTarget(), pending = []; // the events that `kept` does not reflect yet
  let frame = { lab, markup: el.firstElementChild.innerHTML }, turn = started, kept = "", board;
  const foresee = foreseeing(box), leads = box.querySelector("[data-led]");
  let led = JSON.parse(leads?.textContent ?? "[]"); // the lesson's cells, until Python has them
  if ("lazy" in box.dataset) turn = Promise.all([turn, reached(box)]);
  if ("extract" in box.dataset) turn = turn.then(() => add(box.dataset.extract, line));

  const values = () => ({ kept, events: [...pending, ...(board?.unsent() ?? [])] });
  const save = () => storage.write(values());

  function refuse(text) {
    line.dataset.state = "refused";
    line.querySelector(".refused").textContent = text;
    reveal(box);
  }

  function paint(next) {
    frame = { lab, ...next };
    listeners.dispatchEvent(new Event("change:_frame"));
    if (frame.hand) announce(frame.hand);
    const { card, guess } = el.querySelector("[data-guess]")?.dataset ?? {};
    if (card) noteAnswer(`card:${lab}:${card}`, Number(guess), true);
  }

  function send(event, id) {
    const opening = ["link", "resume"].includes(event.type);
    const foreseen = foresee(event);
    pending.push(event);
    if (["reset", "book", "card"].includes(event.type) && stored().names) store(["names"], undefined, { quietly: true });
    if (foreseen) paint({ markup: foreseen, answers: id, early: !el.querySelector("[data-live]") });
    else delete box.dataset.quiet; // the reader is waiting now, so the download's progress shows
    return (turn = turn.then(async () => {
      if (event.type === "file" && !(await add("chardet.zip", line, true))) {
        refuse(line.dataset.unread);
        event = { type: "hello" };
      }
      const answer = ask("handle", { place, lab, start, site, view, event, led }), keeping = ask("keep", place);
      led = [];
      const { download, error, ...next } = await answer;
      if (opening && error) refuse(error);
      else if (event.type !== "hello" || line.dataset.state !== "refused") line.dataset.state = "live";
      if (download) listeners.dispatchEvent(Object.assign(new Event("msg:custom"), download, { answers: id }));
      if (!foreseen) paint({ ...next, answers: id });
      else if (pending.length === 1) paint(next);
      kept = await keeping; // made while the page was busy with the frame
      pending.shift();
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
      const model = {
        get: () => frame,
        on: (name, listener) => listeners.addEventListener(name, listener),
        off: (name, listener) => listeners.removeEventListener(name, listener),
        send: ({ id, event }) => send(event, id),
      };
      board = mount(model, el);
      if (leads) import("./following.js").then(({ leadPage }) => leadPage(model, board, document.body));
      board.greet();
    },
    // Only a press may start the browser's own full screen, so a lab that is linked to fills the window.
    fill() {
      reveal(box);
      toggleFullScreen(board.root, false);
      board.root.focus();
    },
    follow(link) {
      reveal(box);
      self.remembers = true;
      return send({ type: "link", value: link });
    },
  };
  const guesses = Object.entries(answersHere()).filter(([deed]) => deed.startsWith(`card:${lab}:`));
  if (guesses.length) send({ type: "answered", value: Object.fromEntries(guesses.map(([deed, guess]) => [deed.split(":")[2], guess])) });
  // An earlier release kept other names for the book's words. They hold until the reader goes back to the book.
  if ("named" in box.dataset && stored().names?.length) send({ type: "names", value: stored().names });
  addEventListener("pagehide", save);
  // Back may bring a page out of the browser's cache, although its lab has been used again since.
  addEventListener("pageshow", ({ persisted }) => persisted && storage.read()?.kept !== kept && resume());
  document.addEventListener("visibilitychange", () => document.hidden && save()); // a phone may end the page unannounced
  return self;
}
