// Shows the markup that Python wrote, and reports picks, typing and drags. No arithmetic here.

// Shows the box's value from Python, selected if it is in use, so that typing replaces it.
function refill(input) {
  input.value = input.defaultValue;
  if (input === document.activeElement) input.select();
}

// Patch the page in place, so that focus, a drag and half-typed text all survive an update.
function morph(live, next) {
  const wanted = [...next.childNodes];
  wanted.forEach((node, at) => {
    const old = live.childNodes[at];
    if (!old) return live.append(node);
    if (old.isEqualNode(node)) return;
    if (old.nodeName !== node.nodeName) return old.replaceWith(node);
    if (node.nodeType === Node.TEXT_NODE) return void (old.data = node.data);
    const retyped = old.nodeName === "INPUT" &&
      (old.defaultValue !== node.defaultValue || old.dataset.cell !== node.dataset.cell);
    for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    if (retyped) refill(old);
    morph(old, node);
  });
  while (live.childNodes.length > wanted.length) live.lastChild.remove();
}

// Most updates change only numbers and attribute values. Comparing the two strings piece by piece
// finds them with no parsing of HTML. Anything else is left to morph.
function painter(board) {
  const template = document.createElement("template");
  let pieces = [], nodes = []; // text and tags in turn, and the node that each one made

  function patch(was, now, node) {
    if (!node || !now || now.includes("&")) return false;
    if (node.nodeType === Node.TEXT_NODE) return Boolean(node.data = now);
    const old = was.split('"'), parts = now.split('"'); // names and values in turn
    if (old.length !== parts.length || parts.some((part, at) => at % 2 === 0 && part !== old[at])) return false;
    for (let at = 1; at < parts.length; at += 2) {
      if (parts[at] === old[at]) continue;
      const name = parts[at - 1].slice(parts[at - 1].lastIndexOf(" ") + 1, -1);
      node.setAttribute(name, parts[at]);
      if (name === "value" || (name === "data-cell" && node.nodeName === "INPUT")) refill(node);
    }
    return true;
  }

  return (markup) => {
    const before = pieces;
    pieces = markup.split(/(<[^>]*>)/);
    const same = (piece, at) => piece === before[at] || patch(before[at], piece, nodes[at]);
    if (pieces.length === before.length && pieces.every(same)) return;
    template.innerHTML = markup;
    morph(board, template.content);
    const walker = document.createTreeWalker(board);
    nodes = pieces.map((piece) => (piece && !piece.startsWith("</") ? walker.nextNode() : null));
  };
}

// ipywidgets leaves slider handles and Play's buttons without a name for screen readers.
function nameControls(lab) {
  for (const handle of lab.querySelectorAll(".noUi-handle")) {
    const name = handle.closest(".widget-slider")?.querySelector(".widget-label")?.textContent;
    if (name) handle.setAttribute("aria-label", name);
  }
  lab.querySelectorAll(".widget-play button").forEach((button, at) => {
    button.setAttribute("aria-label", ["再生・一時停止", "停止", "くり返し"][at]);
  });
}

// Sends only enough of a file for Python to refuse a large one. ipywidgets' FileUpload would send
// it all, and over 10 MB the connection drops without a word.
function chooseFile(model, scene) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: scene ? ".json" : "" });
  input.onchange = async () => {
    const [file] = input.files;
    model.send({ file: file.name, scene }, undefined, [await file.slice(0, model.get("most_bytes")).arrayBuffer()]);
  };
  input.click();
}

function adopt(lab, model, signal) {
  lab.lang = "ja";
  lab.dataset.lmSuppressShortcuts = "true"; // arrow keys belong to the lab, not to JupyterLab
  nameControls(lab);
  const observer = new MutationObserver((changes) => {
    // A slider rewrites its hidden readout at every move.
    if (changes.some(({ target }) => !target.matches(".widget-readout"))) nameControls(lab);
  });
  for (const part of lab.querySelectorAll(".ac-bar, .ac-sliders")) observer.observe(part, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
  lab.addEventListener("click", ({ target }) => {
    if (target.matches(".ac-choose-scene, .ac-choose-matrix")) chooseFile(model, target.matches(".ac-choose-scene"));
  }, { signal });
  lab.addEventListener("keydown", (event) => {
    if (event.key === "Escape") lab.querySelector(".ac-opener.mod-active")?.click();
    if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("input[type=text], input[data-cell], textarea")) {
      event.preventDefault();
      event.stopPropagation();
      model.send({ undo: true });
    }
  }, { signal });
}

function listenToCells(board, model) {
  board.addEventListener("click", ({ target }) => {
    const cell = target.closest("[data-cell]")?.dataset.cell;
    const page = target.closest("[data-page]")?.dataset.page;
    if (cell) model.send({ pick: cell });
    if (page) model.send({ page });
  });
  board.addEventListener("focusin", ({ target }) => target.select?.());
  const submit = (input) => {
    if (input.value === input.defaultValue) return;
    model.send({ cell: input.dataset.cell, text: input.value });
    refill(input); // the answer brings the new number, or the refused text
  };
  board.addEventListener("focusout", ({ target }) => target.matches("input") && submit(target));
  board.addEventListener("keydown", (event) => {
    const cell = event.target;
    if (cell.matches("input") && event.key === "Enter" && !event.isComposing) submit(cell);
    if (!cell.matches("td[data-cell]")) return;
    const row = cell.parentElement;
    const target = {
      ArrowLeft: cell.previousElementSibling,
      ArrowRight: cell.nextElementSibling,
      ArrowUp: row.previousElementSibling?.cells[cell.cellIndex] ?? null,
      ArrowDown: row.nextElementSibling?.cells[cell.cellIndex] ?? null,
      Enter: cell,
      " ": cell,
    }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    if (!target?.dataset.cell) return;
    target.focus();
    target.click();
  });
}

function listenToDrags(board, model) {
  board.addEventListener("pointerdown", (down) => {
    const tip = down.target.dataset?.drag;
    if (!tip) return;
    down.preventDefault();
    board.focus({ preventScroll: true }); // or the next key would go to a notebook cell
    const svg = down.target.ownerSVGElement;
    const gesture = { tip, window: svg.dataset.window, started: down.timeStamp };
    const listening = new AbortController();
    let at = null;
    const report = (done) => {
      model.set("drag", { ...gesture, x: at.x, y: at.y, done });
      model.save_changes();
    };
    board.setPointerCapture(down.pointerId);
    board.addEventListener("pointermove", (move) => {
      at = new DOMPoint(move.clientX, move.clientY).matrixTransform(svg.getScreenCTM().inverse());
      report(false);
    }, { signal: listening.signal });
    board.addEventListener("lostpointercapture", () => {
      listening.abort();
      if (at) report(true);
    }, { signal: listening.signal });
  });
}

function download(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

export default {
  initialize({ model }) {
    model.on("msg:custom", (message, buffers) => message.download && download(message.download, buffers[0]));
  },
  render({ model, el }) {
    const paint = painter(el);
    const draw = () => paint(model.get("markup"));
    el.classList.add("ac-board");
    el.tabIndex = -1;
    draw();
    model.on("change:markup", draw);
    listenToCells(el, model);
    listenToDrags(el, model);

    // The board is rendered before it is placed in its lab; it gets a size once it is there.
    const closing = new AbortController();
    const placed = new ResizeObserver(() => {
      const lab = el.closest(".attention-lab");
      if (!lab) return;
      placed.disconnect();
      adopt(lab, model, closing.signal);
    });
    placed.observe(el);
    return () => {
      placed.disconnect();
      closing.abort();
    };
  },
};
