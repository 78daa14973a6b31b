// Gives board.js what anywidget gives it in Jupyter, and looks after links and reloads.

import board from "./board.js";
import { addExtract, ask } from "./python.js";

const site = new URL(".", location.href).href;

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
  const line = box.querySelector(".status"), el = box.querySelector(".stage"), lab = box.dataset.name;
  const key = `${location.pathname} ${place} ${lab}`, listeners = {};
  let frame = { lab, markup: el.firstElementChild.innerHTML }, turn = started, keeping;
  if (lab === "real_model") turn = Promise.all([started, reached(box)]).then(() => addExtract(line));

  function refuse(text) {
    line.dataset.state = "refused";
    line.querySelector(".refused").textContent = text;
    box.scrollIntoView();
  }

  function send(event, id) {
    turn = turn.then(async () => {
      const { markup, download, error } = await ask("handle", { place, lab, site, event });
      clearTimeout(keeping); // not in the middle of a drag
      keeping = setTimeout(async () => stored(key, await ask("ownLink", place)), 50);
      if (event.type === "link" && error) refuse(error);
      else if (event.type !== "hello" || line.dataset.state !== "refused") line.dataset.state = "live";
      if (download) listeners["msg:custom"]({ ...download, answers: id });
      frame = { lab, markup, answers: id };
      listeners["change:_frame"]();
    }).catch((error) => refuse(`ラボが止まりました。ページを再読み込みしてください（${error}）。`));
  }

  return {
    lab,
    // `link` is one that the reader has just followed. Otherwise their own values come first.
    open(link) {
      const own = stored(key), value = link ?? own ?? box.dataset.link;
      if (value || link === "") send({ type: "link", value, own: link === undefined && own !== null });
      el.replaceChildren();
      box.disabled = false;
      const on = (name, listener) => (listeners[name] = listener);
      board.render({ el, model: { get: () => frame, on, send: ({ id, event }) => send(event, id) } });
    },
    follow(link) {
      send({ type: "reset" });
      send({ type: "link", value: link });
    },
    show(link) {
      stored(key, link);
      box.scrollIntoView();
    },
  };
}

// A link counts once for each visit. The mark in the history entry outlives a reload.
export function openAll(labs) {
  function arrival() {
    if (!location.hash.startsWith("#lab=") || history.state?.opened === location.hash) return [];
    const link = location.hash.slice("#lab=".length);
    const target = labs.find(({ lab }) => lab === link.split(".")[1]) ?? labs[0];
    history.replaceState({ opened: location.hash }, "");
    target.show(link);
    return [target, link];
  }
  const [first, link] = arrival();
  first?.open(link);
  for (const lab of labs) if (lab !== first) lab.open();
  addEventListener("hashchange", () => {
    const [target, link] = arrival();
    target?.follow(link);
  });
}
