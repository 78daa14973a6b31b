// homework.html. Python draws each screen; this keeps what was typed, and reports what was pressed.

import { attempt, store, stored } from "./device.js";
import { isEnter } from "./reading.js";
import { enqueue, assignment, call } from "./assignment.js";

const teacher = document.querySelector("#teacher"), student = document.querySelector("#student");

function copy(button) {
  button.previousElementSibling.select();
  if (document.execCommand("copy")) button.textContent = button.dataset.done; // if not, it stays selected, to copy by hand
}

// The fields stay in this page's history, so that Back and a reload give the same link.
function startTeacherPage() {
  const inputs = [...teacher.querySelectorAll("input")], result = teacher.lastElementChild;
  const property = (input) => (input.type === "checkbox" ? "checked" : "value");
  function handOut() {
    const fields = Object.fromEntries(inputs.map((input) => [input.name, input[property(input)]]));
    history.replaceState(fields, "");
    enqueue(result, async () => {
      result.innerHTML = await call("homework", "teacher_link", { site: new URL(".", location.href).href, ...fields });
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

function startStudentPage() {
  const sheet = student.lastElementChild;
  let link = assignment;
  let work = {}; // { number, step, sheets }, where `sheets` has the entries for each number
  let box; // the input that the keys ± and −∞ act on
  function entries() {
    work.sheets ??= {};
    return (work.sheets[work.number] ??= {});
  }
  const recall = () => (work = attempt(() => ({ ...stored().homework[link] })) ?? work); // another tab may have typed
  const change = (edit) => {
    recall();
    edit();
    store({ homework: { ...stored().homework, [link]: work } });
  };

  async function draw(checked = false) {
    const step = Number(work.step ?? 0), focused = document.activeElement.dataset.action;
    sheet.innerHTML = await call("homework", "student_sheet", { link, number: work.number, entries: entries(), step, checked });
    box = sheet.querySelector("input");
    if (checked) sheet.querySelector("output").scrollIntoView({ block: "nearest" });
    if (focused) sheet.querySelector(checked ? "[data-action=check]" : "[aria-pressed=true]")?.focus();
  }

  async function enter(typed) {
    const { html, number } = await call("homework", "check_number", { link, number: typed });
    change(() => Object.assign(work, { number, step: number === work.number ? work.step : 0 }));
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
    step(value) {
      change(() => (work.step = Number(value)));
      return draw();
    },
    check: () => draw(true),
  };
  const KEYS = { sign: () => put(/^[-−]/.test(box.value.normalize("NFKC")) ? box.value.slice(1) : `-${box.value}`), put };
  sheet.onclick = ({ target }) => {
    const { action, value } = target.dataset;
    if (action === "copy") copy(target);
    else if (action in KEYS) KEYS[action](value);
    else if (action) enqueue(sheet, () => ACTIONS[action](value));
  };
  sheet.onmousedown = (event) => {
    if (event.target.closest(".keys")) event.preventDefault(); // so that a phone's keyboard stays open
  };
  sheet.addEventListener("focusin", ({ target }) => {
    if (target.name) box = target;
  });
  sheet.oninput = ({ target }) => {
    if (target.name === "number") return;
    change(() => (entries()[target.name] = target.value));
    target.ariaInvalid = false;
    sheet.querySelector("output").replaceChildren();
  };
  sheet.onkeydown = (event) => {
    if (!isEnter(event) || !event.target.name) return;
    event.preventDefault();
    const boxes = [...sheet.querySelectorAll("input")], next = boxes[boxes.indexOf(event.target) + 1];
    if (next) {
      next.select();
      next.focus();
    } else sheet.querySelector(".onward button, [data-action=begin]").click();
  };
  enqueue(sheet, async () => {
    const known = await call("homework", "check_number", { link, number: null });
    link = known.link; // a chat may have altered the link, so the work is stored under Python's spelling
    document.title = student.firstElementChild.textContent = known.title;
    await enter(recall().number ? `${work.number}` : null);
  });
}

teacher.hidden = Boolean(assignment);
student.hidden = !assignment;
if (assignment) startStudentPage();
else startTeacherPage();
