// The page below a lab that leads it: the outputs that follow, and the dock. Python writes both.

import { morph, mount } from "./board.js";

const REST = 250; // milliseconds without a move, after which figures are redrawn
const ROOMY = 1140; // pixels of width that let the dock stand beside the text
const template = document.createElement("template");

// Puts this HTML in an output or, given none, what its cell wrote there.
function show(output, html) {
  if (!html && !output.replayed) return;
  output.original ??= output.innerHTML;
  if (html === output.replayed) return;
  template.innerHTML = html ?? output.original;
  morph(output, template.content);
  output.replayed = html;
}

// `page` is described in lesson/replay.py. An output that Python does not vouch for is dimmed.
function showOutputs(outputs, page) {
  for (const output of outputs) {
    const key = output.dataset.follows, isStale = page.outputs && !(key in page.outputs);
    if (isStale) output.dataset.stale = page.waiting.includes(key) ? "" : page.note;
    else {
      delete output.dataset.stale;
      show(output, page.outputs?.[key]);
    }
  }
}

// The lab's own editor, on a second board. `model` is the lab's.
function openDock(model, scope, send) {
  const element = scope.appendChild(document.createElement("aside"));
  element.dataset.dock = "";
  const board = mount({
    get: () => ({ ...model.get("_frame"), markup: model.get("_frame").dock }),
    on: (name, listener) => name === "change:_frame" && model.on(name, listener),
    off: (name, listener) => model.off(name, listener),
    send,
  }, element, "ac-dock");
  board.listen("click", ({ target }) => target.closest("[data-fold]") && scope.toggleAttribute("data-folded"));
  board.listen("wheel", ({ deltaY }) => { // in JupyterLab, the dock lies outside what scrolls
    if (board.root.scrollHeight <= board.root.clientHeight) scope.querySelector(".jp-WindowedPanel-outer")?.scrollBy(0, deltaY);
  });
  return { board, element };
}

// `scope` holds the lesson, and `board` is its leading lab's.
export function leadPage(model, board, scope) {
  const closing = new AbortController(), { signal } = closing, lab = board.root;
  const outputs = () => [...scope.querySelectorAll(".ac-follows")];
  const isLeading = () => model.get("_frame").dock && "live" in lab.dataset;
  let dock, timer, isBoardBehind = false, isPrinting = false;

  // During a move, Python computes only the outputs in sight. The others wait for the hand to rest.
  const isInSight = ({ top, bottom }) => bottom > 0 && top < innerHeight;
  board.about = () => ({ sight: outputs().filter((output) => isInSight(output.getBoundingClientRect())).map(({ dataset }) => dataset.follows) });

  function sendFromDock({ id, event }) {
    isBoardBehind = event.type === "move";
    model.send({ id, event: { ...event, ...board.about(), docked: isBoardBehind } });
  }

  function rest() {
    isBoardBehind = false;
    model.send({ id: "rest", event: { type: "rest" } });
  }

  function closeDock() {
    dock?.board.close();
    dock?.element.remove();
    dock = null;
  }

  function paint() {
    showOutputs(outputs(), (!isPrinting && model.get("_frame").page) || {}); // paper has the lesson's own numbers
    arrivals.takeRecords();
  }

  // The dock shows while the lab is above the window, and no other lab is being read.
  function place() {
    const top = Math.max(scope.getBoundingClientRect().top, 0) + 60, bottom = top + 0.5 * innerHeight;
    const isRead = (box) => box.bottom > top && box.top < bottom;
    const boxes = [...scope.querySelectorAll(".attention-lab")].map((other) => other.getBoundingClientRect());
    const isAway = lab.getBoundingClientRect().bottom <= top && !boxes.some(isRead);
    if (isLeading() && isAway && outputs().length) dock ??= openDock(model, scope, sendFromDock);
    else if (!dock?.board.held) closeDock();
  }

  function onFrame() {
    paint();
    if (!dock || !isLeading()) place();
    clearTimeout(timer);
    if (isLeading() && (isBoardBehind || model.get("_frame").page?.waiting?.length)) timer = setTimeout(rest, REST);
  }

  const arrivals = new MutationObserver(paint); // a cell that has run, or has come back into sight
  const sizes = new ResizeObserver(() => {
    scope.dataset.docking = scope.clientWidth >= ROOMY ? "beside" : "under";
    place();
  });
  const silences = new MutationObserver(onFrame);
  arrivals.observe(scope, { childList: true, subtree: true });
  sizes.observe(scope);
  silences.observe(lab, { attributeFilter: ["data-live"] });
  document.addEventListener("scroll", place, { signal, capture: true, passive: true });
  for (const name of ["beforeprint", "afterprint"]) {
    addEventListener(name, () => {
      isPrinting = name === "beforeprint";
      paint();
    }, { signal });
  }
  model.on("change:_frame", onFrame);
  onFrame();
  return () => {
    for (const observer of [arrivals, sizes, silences]) observer.disconnect();
    closing.abort();
    clearTimeout(timer);
    model.off("change:_frame", onFrame);
    closeDock();
    showOutputs(outputs(), {});
  };
}
