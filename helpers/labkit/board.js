// Shows the markup that Python wrote, and reports what the reader does to it. No arithmetic here.
// Of its host it needs model.get("_frame"), model.on() and model.send({ id, event }).

import { listenToForm } from "./hand_form.js";

const SLIDES = ["move", "drag"];
const SHARED_ACTIONS = ["open", "panel", "card", "tell", "view", "word", "turn"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const composing = (event) => event.isComposing || event.keyCode === 229; // Safari ends the composition first
const unique = () => Math.random().toString(36).slice(2);
const ARRANGEMENT = /ac-across|ac-beside/;
const typedIn = (box) => ({ type: "type", control: box.dataset.typed, value: box.value });

// Painting

// Makes the children of `live` match those of `next`. Nodes are changed in place and not replaced,
// so that the focus, a drag and half-typed text all survive a new frame.
export function morph(live, next) {
  let old = live.firstChild;
  for (const node of [...next.childNodes]) {
    const following = old?.nextSibling;
    if (!old) live.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (!old.isEqualNode(node)) update(old, node);
    old = following;
  }
  while (old) {
    const following = old.nextSibling;
    old.remove();
    old = following;
  }
}

function update(old, node) {
  if (node.nodeType === Node.TEXT_NODE) {
    old.data = node.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const name of node.getAttributeNames()) assign(old, name, node.getAttribute(name));
  morph(old, node);
}

function assign(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

// A shortcut past `morph`, which needs the whole frame parsed, and that takes about 3 ms a move.
// Most moves change only texts and attribute values, and this writes them straight into their nodes.
// `before` and `after` list two frames' tags and texts. On any other change it returns false.
function refill(root, before, after) {
  const walker = document.createTreeWalker(root), withoutValues = (tag) => tag.replace(/"[^"]*"/g, "");
  return before.length === after.length && after.every((piece, index) => {
    if (piece.startsWith("</")) return piece === before[index];
    const node = walker.nextNode(), isText = piece[0] !== "<";
    if (!(node instanceof (isText ? Text : Element))) return false; // a browser has translated the page
    if (piece === before[index]) return true;
    if (piece.includes("&")) return false; // escaped text is left to the browser's parser
    if (isText) node.data = piece;
    else if (withoutValues(piece) !== withoutValues(before[index])) return false;
    else for (const [, name, value] of piece.matchAll(/ ([\w-]+)="([^"]*)"/g)) assign(node, name, value);
    return true;
  });
}

// What makes an element the same control in two frames. Buttons that share an action differ by label.
function identity({ tagName, textContent, dataset: { control, typed, cell, drag, action } }) {
  const label = SHARED_ACTIONS.includes(action) ? textContent : "";
  return [tagName, control, typed, cell, drag, action, label].join();
}

// Selectors for where the focus should go if this element leaves the board, the best first.
function successors(element) {
  if (element.closest(".ac-trace")) return [".ac-formula button"];
  if (element.dataset.choice) return ["[data-ring]:not(div), [data-ring] [type=range]", ".ac-turning :last-child"];
  if (element.closest(".ac-quiz")) return ["[data-action=tell], [data-choice]", ".ac-turning :last-child"];
  return element.closest(".ac-drawer") ? ["[data-action=menu]"] : [];
}

// If the focus fell to the page, the next key would go to the notebook and might fire a shortcut.
function keepingFocus(root, paint) {
  const focused = document.activeElement;
  if (!root.contains(focused) || (window !== top && !document.hasFocus())) return paint();
  const was = identity(focused);
  const near = successors(focused);
  paint();
  if (root.contains(focused) && identity(focused) === was && focused.getClientRects().length) return;
  const next = [
    ...[...root.querySelectorAll(focused.localName)].filter((other) => identity(other) === was),
    ...near.flatMap((selector) => [...root.querySelectorAll(selector)]),
    ...root.querySelectorAll("td.ac-picked, g:has(> .ac-picked), .ac-picked [type=range]"),
  ];
  (next.find((element) => element.getClientRects().length) ?? root).focus({ preventScroll: true });
}

// Once the reader has touched a control, it ignores its attributes, so its value is set from them.
function showDefault(control) {
  if (control.type === "checkbox") control.checked = control.defaultChecked;
  else if (control.options) control.querySelector("[selected]").selected ||= true;
  else if (control.value !== control.defaultValue) {
    control.value = control.defaultValue;
    if (control.type === "text" && control === document.activeElement) control.select();
  }
}

// <marker> ids are shared by the whole page, so each board has its own. board.css uses them.
function arrowheads(root) {
  const markers = ["q", "k"].map((colour) => {
    const id = `ac-${unique()}`;
    root.style.setProperty(`--head-${colour}`, `url(#${id})`);
    return `<marker id="${id}" viewBox="0 0 9 9" refX="8" refY="4.5" markerWidth="10" markerHeight="10" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L9 4.5L0 9" style="fill:var(--ac-${colour})"/></marker>`;
  });
  return `<svg class="ac-markers" aria-hidden="true">${markers.join("")}</svg>`;
}

// Python draws an image as SVG. If a PNG was asked for, the browser turns it into pixels.
export async function download(name, base64) {
  let href = `data:application/octet-stream;base64,${base64}`;
  if (name.endsWith(".png")) {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml;base64,${base64}` });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 1.5 * image.width, height: 1.5 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

// Talking to Python

// One event is in flight. A newer move of a control replaces the one waiting; nothing else is dropped.
function connect(root, model, signal) {
  const template = document.createElement("template"), markers = arrowheads(root);
  const lab = { held: null, typing: null, send }; // the slider under the hand, and the box being typed in
  // following.js sets lab.about, a function that gives more fields for each event.
  let pieces = [], waiting = [], inFlight = null, timer;

  function syncControls() {
    const busy = [inFlight?.event, ...waiting].map((event) => event?.control);
    for (const control of root.querySelectorAll("input, select")) {
      const name = control.dataset.control ?? control.dataset.typed;
      if (control !== lab.held && control !== lab.typing && !busy.includes(name)) showDefault(control);
    }
  }

  function paint() {
    const typed = lab.typing?.dataset.typed;
    let { markup } = model.get("_frame");
    // Tables that grow may want another layout. That waits, so that a held slider stays under the hand.
    if (lab.held) markup = markup.replace(ARRANGEMENT, root.firstChild.className.match(ARRANGEMENT)[0]);
    const before = pieces;
    pieces = markup.match(/<[^>]*>|[^<]+/g);
    keepingFocus(root, () => {
      if (refill(root, before, pieces)) return;
      template.innerHTML = markup;
      template.content.firstChild.insertAdjacentHTML("beforeend", markers);
      morph(root, template.content);
    });
    root.dataset.showing = root.querySelector("[data-view][aria-pressed=true]")?.dataset.view ?? "picture";
    if (lab.typing?.dataset.typed !== typed) lab.typing = null;
    syncControls();
  }

  function sendNext() {
    if (inFlight) return;
    clearTimeout(timer);
    const { tick, pause } = root.firstChild.dataset;
    if (!waiting.length) {
      if (tick) timer = setTimeout(send, pause, { type: "tick", value: tick });
      return;
    }
    inFlight = { id: unique(), event: { ...waiting.shift(), ...lab.about?.() } };
    if (inFlight.event.type !== "tick") timer = setTimeout(() => (root.dataset.silence ??= "waiting"), 4000);
    try {
      model.send(inFlight);
    } catch {
      end();
    }
  }

  function send(event) {
    if (root.dataset.silence === "ended") return syncControls();
    const last = waiting.findLastIndex(({ type, control }) => !SLIDES.includes(type) || control === event.control);
    if (SLIDES.includes(event.type) && waiting[last]?.type === event.type) waiting[last] = event;
    else waiting.push(event);
    sendNext();
  }

  function end() {
    [waiting, inFlight] = [[], null];
    root.dataset.silence = "ended";
    delete root.dataset.live;
    syncControls();
  }

  function greet() {
    waiting.unshift({ type: "hello" });
    sendNext();
  }

  function on(name, listener) {
    model.on(name, listener);
    signal.addEventListener("abort", () => model.off(name, listener));
  }

  on("change:_frame", () => {
    if (model.get("_frame").answers === inFlight?.id) {
      inFlight = null;
      root.toggleAttribute("data-live", !model.get("_frame").early);
      delete root.dataset.silence;
    }
    paint();
    sendNext();
  });
  on("msg:custom", ({ name, content, answers }) => {
    if (answers !== inFlight?.id) return; // another window asked for it
    download(name, content);
  });
  signal.addEventListener("abort", () => clearTimeout(timer));
  paint();
  const unsent = () => [...waiting, ...(lab.typing ? [typedIn(lab.typing)] : [])];
  return Object.assign(lab, { root, paint, greet, end, on, unsent });
}

// Listening to the reader

function chooseFile(lab, { value, most, accept = "" }) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.onchange = () => {
    const [file] = input.files, reader = new FileReader();
    reader.onload = () => lab.send({ type: "file", value, name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.readAsDataURL(file.slice(0, Number(most)));
  };
  input.click();
}

// An iPhone has no full screen for an element. There, and in a frame that forbids it, a popover
// fills the window instead: unlike position: fixed, it escapes the notebook's clipping.
export async function toggleFullScreen(root, isAllowed = document.fullscreenEnabled) {
  if (document.fullscreenElement === root) return document.exitFullscreen();
  if (root.popover) return root.removeAttribute("popover");
  root.parentElement.style.setProperty("--height", `${root.offsetHeight}px`); // holds its place
  if (isAllowed) return root.requestFullscreen();
  root.popover = "manual";
  root.showPopover();
}

// navigator.clipboard is missing on plain http, which is what a classroom's own server speaks.
function copyLink(root, lab) {
  root.querySelector(".ac-link").select();
  if (document.execCommand("copy")) lab.send({ type: "copied" });
}

function listenToControls(root, lab, listen) {
  const submit = () => {
    const box = lab.typing;
    lab.typing = null;
    if (!box) return;
    lab.send(typedIn(box));
    if (box === document.activeElement) box.select(); // so that typing again replaces it
  };
  listen("input", ({ target }) => {
    const { control } = target.dataset;
    if (target.dataset.typed) lab.typing = target;
    else if (target.type === "range") lab.send({ type: "move", control, value: target.value });
    else lab.send({ type: "set", control, value: target.type === "checkbox" ? target.checked : target.value });
  });
  listen("focusin", ({ target }) => target.type === "text" && target.select());
  listen("focusout", submit);
  listen("keydown", (event) => event.key === "Enter" && !composing(event) && submit());
  listen("pointerdown", ({ target }) => {
    if (target.type !== "range") return;
    lab.held = target;
    target.focus({ preventScroll: true });
  });
  for (const name of ["pointerup", "pointercancel"]) {
    listen(name, () => {
      if (lab.held) setTimeout(lab.paint); // after the last input event
      lab.held = null;
    });
  }
  listen("click", ({ target }) => {
    const { action, value } = target.closest("[data-action]")?.dataset ?? {};
    const cell = target.closest("[data-cell]")?.dataset.cell ?? (target.matches(".ac-entry [type=text]") && target.dataset.typed);
    if (action) submit(); // on a phone, pressing a button may leave the focus in the box
    if (cell) lab.send({ type: "pick", value: cell });
    else if (action === "fullscreen") toggleFullScreen(root);
    else if (action === "more") root.toggleAttribute("data-more");
    else if (action === "poster") root.querySelector(".ac-poster").togglePopover();
    else if (action === "copy") copyLink(root, lab);
    else if (action === "file") chooseFile(lab, target.dataset);
    else if (action === "paste") lab.send({ type: "paste", value: root.querySelector(".ac-paste").value.slice(0, Number(target.dataset.most)) });
    else if (action) lab.send({ type: action, value });
  });
}

function listenToKeys(root, lab, listen) {
  listen("keydown", (event) => {
    const { target, key } = event, command = (event.ctrlKey || event.metaKey) && !event.shiftKey;
    if (composing(event)) return;
    const [right, up] = ARROWS[key] ?? [0, 0];
    if (key === "Escape") {
      root.querySelector("[aria-expanded=true]")?.click();
      if (document.fullscreenElement === root || root.popover) toggleFullScreen(root);
    } else if (command && key.toLowerCase() === "z" && !lab.typing && !target.matches("textarea")) lab.send({ type: "undo" });
    else if (target.dataset.drag && key in ARROWS) lab.send({ type: "nudge", control: target.dataset.drag, right, up });
    else if (target.matches(".ac-picture g") && (key in ARROWS || key === "Enter" || key === " ")) {
      const alike = [...root.querySelectorAll(`.ac-picture [data-${target.dataset.cell ? "cell" : "action"}]`)];
      const next = alike[alike.indexOf(target) + right - up];
      next?.focus();
      next?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    } else if (target.matches("td") && (key in ARROWS || key === "Enter" || key === " ")) {
      const cell = target.closest("table").rows[target.parentElement.rowIndex - up]?.cells[target.cellIndex + right];
      if (cell?.dataset.cell) {
        cell.focus();
        cell.click();
      }
    } else return;
    event.preventDefault();
  });
}

// A tip is taken by its mark or by its name. Where marks overlap, the focused one is taken, and a
// tap passes the focus to the next.
function listenToDrags(root, lab, listen) {
  listen("touchstart", (event) => event.target.closest("[data-drag], [data-grip]") && event.preventDefault());
  listen("pointerdown", (down) => {
    if (!down.target.closest("[data-drag], [data-grip]") || down.button) return;
    down.preventDefault();
    const marks = document.elementsFromPoint(down.clientX, down.clientY).map((part) => part.closest("[data-drag]"));
    const tips = down.target.dataset.grip
      ? [root.querySelector(`[data-drag="${down.target.dataset.grip}"]`)]
      : [...new Set([down.target.closest("[data-drag]"), ...marks.filter(Boolean)])];
    const chosen = tips.indexOf(document.activeElement), tip = tips[Math.max(chosen, 0)];
    const svg = tip.ownerSVGElement, zoom = svg.getScreenCTM().a, { e, f } = tip.transform.baseVal[0].matrix;
    const gesture = { type: "drag", control: tip.dataset.drag, window: svg.dataset.window, started: down.timeStamp };
    const dragging = new AbortController();
    let point = null;
    tip.focus({ preventScroll: true });
    root.setPointerCapture(down.pointerId);
    root.addEventListener("pointermove", ({ clientX, clientY, pointerId }) => {
      const dx = clientX - down.clientX, dy = clientY - down.clientY;
      if (pointerId !== down.pointerId || (!point && Math.hypot(dx, dy) < 3)) return;
      point = { x: e + dx / zoom, y: f + dy / zoom };
      lab.send({ ...gesture, ...point, done: false });
    }, { signal: dragging.signal });
    root.addEventListener("lostpointercapture", ({ target }) => {
      if (target !== root) return;
      dragging.abort();
      if (point) lab.send({ ...gesture, ...point, done: true });
      else tips[(chosen + 1) % tips.length].focus({ preventScroll: true });
    }, { signal: dragging.signal });
  });
}

// Puts a board into `el`. It is live from the answer to `greet()` until `end()` or `close()`.
export function mount(model, el, kind = "attention-lab") {
  const root = Object.assign(document.createElement("div"), { className: `ac-root ${kind}`, tabIndex: -1 });
  const closing = new AbortController(), { signal } = closing;
  const listen = (name, listener) => root.addEventListener(name, listener, { signal });
  if (kind === "attention-lab") root.dataset.lab = model.get("_frame").lab;
  el.classList.add("ac-host");
  el.append(root);
  const lab = connect(root, model, signal);
  for (const attach of [listenToControls, listenToKeys, listenToDrags]) attach(root, lab, listen);
  listenToForm(root, listen);
  return Object.assign(lab, { listen, close: () => closing.abort() });
}
