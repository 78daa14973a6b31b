// Gives board.js what anywidget gives it in Jupyter, and looks after links, reloads and the language switch.

import board from "./board.js";
import { addExtract, ask } from "./python.js";

const site = new URL(".", location.href).href, { lang } = document.documentElement;

// Each lab's values, as "language:link". The switch takes them along to the other edition.
const CARRY = "#carry=", values = location.hash.startsWith(CARRY) ? location.hash.slice(CARRY.length).split(",") : [];
if (values.length) history.replaceState(null, "", location.pathname + location.search);

// A browser may forbid storage. Then a reload merely starts afresh.
function stored(key, value) {
  try {
    return value === undefined ? sessionStorage.getItem(key) : sessionStorage.setItem(key, value);
  } catch {
    return null;
  }
}

const reached = (element) => new Promise((resolve) => {
  new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && resolve(), { rootMargin: "50%" }).observe(element);
});

// Events wait in `turn` until Python is ready, so a slider moved meanwhile is applied on arrival.
export function host(box, place, started) {
  const line = box.querySelector(".status"), el = box.querySelector(".stage"), { name: lab, link: start } = box.dataset;
  const key = [location.pathname, place, lab, start].join(), listeners = {};
  const keep = async () => hold(`${lang}:${await ask("ownLink", place)}`);
  let frame = { lab, markup: el.firstElementChild.innerHTML }, turn = started, keeping;
  if (lab === "next_word") turn = Promise.all([started, reached(box)]); // its training would hold up the lab above
  if (lab === "real_model") turn = Promise.all([started, reached(box)]).then(() => addExtract(line));

  function hold(value) {
    stored(key, (values[place] = value));
    document.querySelector(".switch").hash = CARRY + values.join();
  }

  function refuse(text) {
    line.dataset.state = "refused";
    line.querySelector(".refused").textContent = text;
    box.scrollIntoView();
  }

  function send(event, id) {
    return (turn = turn.then(async () => {
      const { markup, download, error } = await ask("handle", { place, lab, site, event });
      clearTimeout(keeping); // not in the middle of a drag
      keeping = setTimeout(keep, 50);
      if (event.type === "link" && error) refuse(error);
      else if (event.type !== "hello" || line.dataset.state !== "refused") line.dataset.state = "live";
      if (download) listeners["msg:custom"]({ ...download, answers: id });
      frame = { lab, markup, answers: id };
      listeners["change:_frame"]();
    }).catch((error) => refuse(line.dataset.stopped.replace("{error}", error))));
  }

  hold(values[place] ?? stored(key) ?? `${lang}:${start}`);
  const [from, value] = values[place].split(":");
  if (value) send({ type: "link", value, source: from !== lang ? from : value === start ? "notebook" : "reload" });
  return {
    lab,
    show() {
      el.replaceChildren();
      box.disabled = false;
      const on = (name, listener) => (listeners[name] = listener);
      board.render({ el, model: { get: () => frame, on, send: ({ id, event }) => send(event, id) } });
    },
    follow(link) {
      box.scrollIntoView();
      hold(`${lang}:${link}`);
      return send({ type: "link", value: link }).then(keep);
    },
  };
}

// Once it has been applied, a link leaves the address bar, so that a reload does not apply it again.
export async function followLink(labs) {
  const { hash, pathname, search } = location, link = hash.slice("#lab=".length);
  if (!hash.startsWith("#lab=")) return;
  await (labs.find(({ lab }) => lab === link.split(".")[1]) ?? labs[0]).follow(link);
  if (location.hash === hash) history.replaceState(null, "", pathname + search);
}
