// homework.html. Python draws each screen; this keeps what was typed, and reports what was pressed.

import { attempt, store, stored } from "./device.js";
import { answering, assignment, call } from "./assignment.js";

const teacher = document.querySelector("#teacher"), student = document.querySelector("#student");

function copy(button) {
  button.previousElementSibling.select();
  if (document.execCommand("copy")) button.textContent = button.dataset.done; // or it stays selected
}

// The fields stay in this page's history, so that Back and a reload give the same link.
function setting() {
  const inputs = [...teacher.querySelectorAll("input")], result = teacher.lastElementChild;
  const property = (input) => (input.type === "checkbox" ? "checked" : "value");
  function handOut() {
    const fields = Object.fromEntries(inputs.map((it) => [it.name, it[property(it)]]));
    history.replaceState(fields, "");
    answering(result, async () => {
      result.innerHTML = await call("homework", "setting", { site: new URL(".", location.href).href, ...fields });
      result.querySelector("h2").scrollIntoView({ behavior: "smooth" });
    });
  }
  teacher.querySelector("[name=seed]").value ||= `${crypto.getRandomValues(new Uint32Array(1))}`.slice(-6).replace(/^0/, "1");
  teacher.oninput = () => result.replaceChildren();
  teacher.onclick = ({ target }) => ({ copy, set: handOut })[target.dataset.action]?.(target);
  if (!history.state) return;
  for (const input of inputs) input[property(input)] = history.state[input.name];
  handOut();
}

function working() {
  const sheet = student.lastElementChild;
  let link = assignment, mine = {}, box; // `mine` is { number, step, sheets }, with the entries of each number
  const entries = () => ((mine.sheets ??= {})[mine.number] ??= {});
  const recall = () => (mine = attempt(() => ({ ...stored().homework[link] })) ?? mine); // another tab may have typed
  const change = (edit) => {
    recall();
    edit();
    store({ homework: { ...stored().homework, [link]: mine } });
  };

  async function draw(checked = false) {
    const step = Number(mine.step ?? 0), focused = document.activeElement.dataset.action;
    sheet.innerHTML = await call("homework", "working", { link, number: mine.number, entries: entries(), step, checked });
    box = sheet.querySelector("input");
    if (checked) sheet.querySelector("output").scrollIntoView({ block: "nearest" });
    if (focused) sheet.querySelector(checked ? "[data-action=check]" : "[aria-pressed=true]")?.focus();
  }

  async function enter(typed) {
    const { html, number } = await call("homework", "entering", { link, number: typed });
    change(() => Object.assign(mine, { number, step: number === mine.number ? mine.step : 0 }));
    if (number) return draw();
    sheet.innerHTML = html;
  }

  function put(text) {
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    box.focus();
  }

  const ACTIONS = {
    begin: () => enter(sheet.querySelector("input").value),
    leave: () => enter(null),
    step: (value) => change(() => (mine.step = Number(value))) ?? draw(),
    check: () => draw(true),
  };
  const KEYS = { sign: () => put(/^[-−]/.test(box.value.normalize("NFKC")) ? box.value.slice(1) : `-${box.value}`), put };
  sheet.onclick = ({ target }) => {
    const { action, value } = target.dataset;
    if (action === "copy") copy(target);
    else if (action in KEYS) KEYS[action](value);
    else if (action) answering(sheet, () => ACTIONS[action](value));
  };
  sheet.onmousedown = (event) => void (event.target.closest(".keys") && event.preventDefault()); // a phone's keyboard stays
  sheet.addEventListener("focusin", ({ target }) => target.name && (box = target));
  sheet.oninput = ({ target }) => {
    if (target.name === "number") return;
    change(() => (entries()[target.name] = target.value));
    target.ariaInvalid = false;
    sheet.querySelector("output").replaceChildren();
  };
  sheet.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229 || !event.target.name) return;
    event.preventDefault();
    const boxes = [...sheet.querySelectorAll("input")], next = boxes[boxes.indexOf(event.target) + 1];
    if (next) next.select() ?? next.focus();
    else sheet.querySelector(".onward button, [data-action=begin]").click();
  };
  answering(sheet, async () => {
    const known = await call("homework", "entering", { link, number: null });
    link = known.link; // as Python spells it, whatever a chat has done to it
    document.title = student.firstElementChild.textContent = known.title;
    await enter(recall().number ? `${mine.number}` : null);
  });
}

[teacher.hidden, student.hidden] = [Boolean(assignment), !assignment];
if (assignment) working();
else setting();
