// A cell that the reader can edit and run: a text area, its buttons, its sliders and its result.

import { mount } from "./board.js";
import { noteAnswer, page, store, stored } from "./device.js";
import { Python } from "./python.js";
import { all, isEnter, lesson } from "./reading.js";

const { lang } = document.documentElement;
const keyOf = (cell) => [lang, page, cell.dataset.editable].join("/");
const original = (cell) => cell.querySelector("textarea").defaultValue;
const experimentsOf = (cell) => all(`[data-for="${cell.dataset.editable}"]`);
const tryButtonsOf = (cell) => experimentsOf(cell).map((buttons) => buttons.firstElementChild);
const withExperiment = (cell, { dataset }) => original(cell).replace(dataset.old, () => dataset.new);

// The cell's text, which is kept on the device. A copy behind the text area marks the changed lines.
// `before` is what "Put it back" restores, and `from` is the lesson's code that the edit began from.
function editor(cell) {
  const area = cell.querySelector("textarea"), base = original(cell), known = base.split("\n");
  const kept = stored().cells?.[keyOf(cell)];
  let { text, before, from } = typeof kept?.text === "string" ? kept : { text: base, from: base };

  function show() {
    if (area.value !== text) area.value = text;
    cell.querySelector(".lines").replaceChildren(...text.split("\n").map((line) => Object.assign(
      document.createElement(known.includes(line) ? "span" : "mark"), { textContent: `${line}\n` },
    )));
    cell.querySelector(".outdated").hidden = from === base || text === base;
    cell.querySelector("[data-action=reset]").hidden = text === base;
    cell.querySelector("[data-action=back]").hidden = before === undefined || before === base;
    for (const button of tryButtonsOf(cell)) button.nextElementSibling.hidden = before === undefined || text !== withExperiment(cell, button);
  }

  function write(next, earlier) {
    text = next;
    before = earlier;
    const untouched = text === base && (before ?? base) === base;
    if (untouched) from = base;
    store(["cells", keyOf(cell)], untouched ? undefined : { text, before, from });
    show();
  }

  area.readOnly = false;
  area.oninput = () => write(area.value, before);
  area.addEventListener("beforeinput", (event) => { // a phone has no Tab key to indent with
    const [indent] = area.value.slice(0, area.selectionStart).split("\n").pop().match(/^ */);
    if (event.inputType === "insertLineBreak" && indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  });
  show();
  // "Put it back" restores the reader's own text, however many experiments were tried after it.
  function replace(next) {
    const isExperiment = tryButtonsOf(cell).some((button) => withExperiment(cell, button) === text);
    write(next, before !== undefined && isExperiment ? before : text);
  }
  return { area, replace, putBack: () => write(before) };
}

// The code of the cells above, as JSON. One that is given by its name has the reader's own text.
function codeAbove(cell) {
  const textOf = (name) => document.querySelector(`[data-editable="${name}"] textarea`).value;
  return JSON.stringify(JSON.parse(cell.querySelector("script").textContent).map((above) => (above.cell ? textOf(above.cell) : above)));
}

// Each cell has its own Python. Running code cannot be interrupted, so Stop ends that Python,
// and the next run starts another.
function runner(cell, started) {
  let python, ready, prepared, timer;
  const stop = (why) => python.end({ why });
  async function ask(job, ...values) {
    try {
      cell.dataset.state = python ? "running" : "starting";
      python ??= new Python();
      ready ??= python.start(started, Number(cell.dataset.megabytes));
      await ready;
      if (job === "run" && prepared !== codeAbove(cell)) await python.ask("prepare", (prepared = codeAbove(cell)));
      cell.dataset.state = "running";
      timer = setTimeout(stop, cell.dataset.seconds * 1000, "late");
      return await python.ask(job, ...values);
    } catch (error) {
      python.end();
      python = ready = prepared = null;
      const message = cell.dataset[error.why] ?? cell.dataset.broken.replace("{error}", `${error.message}`.slice(0, 120));
      return { failed: true, html: Object.assign(document.createElement("p"), { className: "halted", textContent: message }).outerHTML };
    } finally {
      clearTimeout(timer);
      cell.dataset.state = "idle";
    }
  }
  return { ask, stop: () => stop("stopped") };
}

// A lab that lives in the cell's Python. `halted` is called if that has to be stopped.
function showLab(place, frame, python, halted) {
  const listeners = {};
  async function send({ id, event }) {
    const answer = await python.ask("act", event);
    if (answer.failed) return halted(answer);
    frame = { ...frame, ...answer, answers: id };
    listeners["change:_frame"]?.();
  }
  const stage = place.appendChild(document.createElement("div"));
  const board = mount({ get: () => frame, on: (name, listener) => (listeners[name] = listener), off: (name) => delete listeners[name], send }, stage);
  board.greet();
  return board;
}

export function startCell(cell, started) {
  const { area, replace, putBack } = editor(cell), python = runner(cell, started);
  const part = (name) => cell.querySelector(`.${name}`), output = cell.querySelector("output");
  let source = original(cell), positions = {}, wanted = null, busy = false, tab = 0, board;
  // The labs' Python keeps the lesson's own formula current. Once the reader has run theirs, this cell does.
  const follows = Boolean(cell.querySelector("[data-follows]"));
  let hasRun = false;
  lesson.addEventListener("moved", () => follows && hasRun && request());

  function showTab() {
    [...part("tabs").children].forEach((button, index) => button.setAttribute("aria-pressed", index === tab));
    [...part("grids").children].forEach((grid, index) => (grid.hidden = index !== tab));
  }

  function show({ html, failed, solved, sliders, lab }, redraw) {
    board?.close();
    part("problem").innerHTML = failed ? html : "";
    if (!failed) part("result").innerHTML = follows ? `<div data-follows>${html}</div>` : html;
    else if (cell.dataset.exercise || board) part("result").innerHTML = ""; // an old verdict would mislead
    board = lab && showLab(part("result"), lab, python, (answer) => show(answer, []));
    output.toggleAttribute("data-old", failed && part("result").hasChildNodes());
    if (solved) noteAnswer(`exercise:${cell.dataset.exercise}`, undefined, true);
    if (sliders || !failed) for (const name of redraw) part(name).innerHTML = sliders?.[name] ?? "";
    if (tab >= part("tabs").children.length) tab = 0;
    showTab();
  }

  // Requests that come during a run are merged into one next run. `redraw` names parts of the sliders.
  async function request(...redraw) {
    wanted = [...(wanted ?? []), ...redraw];
    if (busy) return;
    busy = true;
    while (wanted) {
      const names = wanted;
      wanted = null;
      const answer = await python.ask("run", source, positions, follows ? lesson.hand : null);
      hasRun = "solved" in answer;
      if (!hasRun) wanted = null; // it was stopped
      if (wanted) wanted.push(...names);
      show(answer, wanted ? [] : names);
    }
    busy = false;
  }

  function run() {
    board?.close();
    source = area.value;
    positions = {};
    hasRun = true;
    request("tabs", "grids", "knobs");
  }

  const ACTIONS = {
    run,
    stop: python.stop,
    reset: () => replace(original(cell)),
    back: putBack,
    try: (button) => replace(withExperiment(cell, button)),
  };
  function press({ target }) {
    const { action } = target.dataset;
    if (target.parentElement === part("tabs")) {
      tab = [...part("tabs").children].indexOf(target);
      showTab();
    }
    if (!ACTIONS[action] || output.contains(target)) return;
    ACTIONS[action](target);
    if (["reset", "back", "try"].includes(action)) run();
    if (action === "try") cell.scrollIntoView();
    if (target.hidden) cell.querySelector("[data-action=run]").focus({ preventScroll: true });
  }
  part("sliders").oninput = ({ target }) => {
    positions[target.dataset.knob] = target.type === "checkbox" ? target.checked : target.value;
    target.parentElement.querySelector("b")?.replaceChildren(target.value);
    if (part("grids").contains(target)) request();
    else request("grids"); // d_k may have changed their width
  };
  area.onkeydown = (event) => {
    if (!isEnter(event) || !event.shiftKey) return;
    event.preventDefault();
    run();
  };
  output.toggleAttribute("data-old", area.value !== source && part("result").hasChildNodes());
  source = area.value;
  for (const set of [cell, ...experimentsOf(cell)]) Object.assign(set, { disabled: false, onclick: press });
  showTab();
}

// Makes this link download the page's notebook with the reader's edits in its cells.
export function offerEdited(link) {
  link.onclick = async (event) => {
    const edited = all("[data-editable]").filter((cell) => cell.querySelector("textarea").value !== original(cell));
    if (!edited.length) return;
    event.preventDefault();
    const notebook = await fetch(link.href).then((reply) => reply.json()).catch(() => null);
    for (const cell of edited) {
      const saved = notebook?.cells.find(({ id }, index) => `${id ?? index}` === cell.dataset.editable);
      if (!saved) return alert(link.dataset.failed);
      Object.assign(saved, { source: cell.querySelector("textarea").value, outputs: [], execution_count: null });
    }
    const href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }));
    Object.assign(document.createElement("a"), { href, download: link.href.split("/").pop() }).click();
  };
}
