// homework.html. Python draws each screen; this holds what was typed, and reports what was pressed.

import { listenToForm } from "./board.js";
import { inThisTab, store, stored } from "./device.js";
import { isEnter } from "./reading.js";
import { enqueue, assignment, call } from "./assignment.js";

const teacher = document.querySelector("#teacher"), student = document.querySelector("#student");

// While this holds worksheets, they are what the page prints. Their styles stay inside it.
const paper = document.body.appendChild(Object.assign(document.createElement("div"), { id: "paper" }));
paper.attachShadow({ mode: "open" });
function putOnPaper(html) {
  paper.shadowRoot.innerHTML = html;
  document.body.toggleAttribute("data-paper", Boolean(html));
}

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
  const printAll = ({ dataset: { link, value } }) => enqueue(result, async () => {
    putOnPaper(await call("homework", "paper", { link, keys: value === "keys" }));
    print();
  });
  addEventListener("afterprint", () => putOnPaper(""));
  teacher.querySelector("[name=seed]").value ||= `${crypto.getRandomValues(new Uint32Array(1))}`.slice(-6).replace(/^0/, "1");
  teacher.oninput = () => result.replaceChildren();
  teacher.onclick = ({ target }) => ({ copy, set: handOut, print: printAll })[target.dataset.action]?.(target);
  if (!history.state) return;
  for (const input of inputs) input[property(input)] = history.state[input.name];
  handOut();
}

function startStudentPage() {
  const sheet = student.lastElementChild;
  let link, tab; // the assignment, and where this tab keeps its number and step
  let number, step, entries = {};
  const onDevice = () => stored().homework?.[link];

  function keepPlace() {
    tab.write({ number, step }, { quietly: true });
    store(["homework", link, "number"], number, { quietly: true });
    store(["homework", link, "step"], step, { quietly: true });
  }

  // Another tab may have typed on the same sheet meanwhile.
  const catchUp = () => (entries = { ...entries, ...onDevice()?.sheets?.[number] });

  async function draw(checked = false) {
    const focused = document.activeElement.dataset.action;
    sheet.innerHTML = await call("homework", "student_sheet", { link, number, entries: catchUp(), step, checked });
    if (checked) sheet.querySelector("output").scrollIntoView({ block: "nearest" });
    if (focused) sheet.querySelector(checked ? "[data-action=check]" : "[aria-pressed=true]")?.focus();
  }

  // Opens the sheet of this number, or else asks for one.
  async function enter(typed, firstStep = 0) {
    const answer = await call("homework", "check_number", { link, number: typed });
    number = answer.number;
    step = firstStep;
    entries = {};
    keepPlace();
    if (number) await draw();
    else sheet.innerHTML = answer.html;
    putOnPaper(number ? await call("homework", "paper", { link, number }) : "");
  }

  const ACTIONS = {
    begin: () => enter(sheet.querySelector("input").value),
    leave: () => enter(null),
    stage(value) {
      step = Number(value);
      keepPlace();
      return draw();
    },
    check: () => draw(true),
    finish() {
      store(["homework", link, "sheets", number], undefined);
      return enter(null);
    },
  };
  listenToForm(sheet, (name, listener) => sheet.addEventListener(name, listener));
  sheet.onclick = ({ target }) => {
    const { action, value, confirm: question } = target.dataset;
    if (question && !confirm(question)) return;
    if (action === "copy") copy(target);
    else if (action) enqueue(sheet, () => ACTIONS[action](value));
  };
  sheet.oninput = ({ target }) => {
    if (target.name === "number") return;
    catchUp()[target.dataset.control] = target.value;
    store(["homework", link, "sheets", number], { ...entries });
    keepPlace();
    const isFilled = [...sheet.querySelectorAll("input")].every((input) => input.value.trim());
    sheet.querySelector("[aria-pressed=true]").toggleAttribute("data-marked", isFilled);
    target.ariaInvalid = false;
    sheet.querySelector("output").replaceChildren();
  };
  sheet.onkeydown = (event) => isEnter(event) && event.target.name === "number" && sheet.querySelector("[data-action=begin]").click();
  enqueue(sheet, async () => {
    const known = await call("homework", "check_number", { link: assignment, number: null });
    link = known.link; // a chat may have altered the link, so the work is stored under Python's spelling
    document.title = student.firstElementChild.textContent = known.title;
    tab = inThisTab(`homework,${link}`);
    const place = tab.read() ?? onDevice();
    await enter(place?.number ? `${place.number}` : null, Number(place?.step ?? 0));
  });
}

teacher.hidden = Boolean(assignment);
student.hidden = !assignment;
if (assignment) startStudentPage();
else startTeacherPage();
