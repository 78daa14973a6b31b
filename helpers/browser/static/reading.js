// The page around the labs: the code switch, folds, copying, and the front page's record.

import { doneIn, store, stored } from "./device.js";

export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Not the Enter that confirms a word in a Japanese IME, which Safari reports only by its key code.
export const isEnter = (event) => event.key === "Enter" && !event.isComposing && event.keyCode !== 229;

// The numbers of the lab that leads the lesson. A cell that the reader has run listens for new ones.
export const lesson = Object.assign(new EventTarget(), { hand: null });
export function announce(hand) {
  if (JSON.stringify(hand) === JSON.stringify(lesson.hand)) return;
  lesson.hand = hand;
  lesson.dispatchEvent(new Event("moved"));
}

export function reveal(part) {
  for (let fold = part; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  if (window === top) part.scrollIntoView();
  else scrollBy(0, part.getBoundingClientRect().top); // scrollIntoView would scroll the frame's host too
}

function switchCode(box) {
  const apply = () => all(".coding").forEach((fold) => (fold.open = box.checked));
  box.checked = stored().code === true;
  box.onchange = () => {
    store(["code"], box.checked);
    apply();
  };
  apply();
}

// Each count on the front page lists the deeds that it counts.
function showRecord() {
  for (const section of all(".sections a")) {
    const done = doneIn(section.dataset.page), counts = all("[data-deeds]", section);
    const shares = counts.map((count) => {
      const deeds = count.dataset.deeds.split(" "), number = deeds.filter((deed) => done.includes(deed)).length;
      count.querySelector("data").textContent = number;
      return number / deeds.length;
    });
    section.dataset.progress = shares.every((share) => !share) ? "" : shares.every((share) => share === 1) ? "finished" : "begun";
  }
  for (const link of all(".continue")) link.hidden = link.dataset.page !== stored().last;
}

function startCopyButton(button) {
  const label = button.textContent;
  button.hidden = false;
  button.onclick = () => {
    getSelection().selectAllChildren(button.parentElement.querySelector("pre"));
    if (!document.execCommand("copy")) return; // it stays selected, to copy by hand
    getSelection().empty();
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = label), 1500);
  };
}

function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.closest("details:not([open])")) reveal(target);
}

all("[data-action=code]").forEach(switchCode);
all(".copy").forEach(startCopyButton);
all("[data-action=forget]").forEach((button) => (button.onclick = () => {
  for (const name of ["done", "answers", "last"]) store([name], undefined);
  showRecord();
}));
all("#unsaved button").forEach((button) => (button.onclick = () => (button.parentElement.className = "dismissed")));
showRecord();
addEventListener("pageshow", showRecord); // Back may bring the page out of the browser's cache
revealTarget();
addEventListener("hashchange", revealTarget);

// What is wider than the screen scrolls, with the keyboard too.
const widths = new ResizeObserver((entries) => entries.forEach(({ target }) => {
  if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  else target.removeAttribute("tabindex");
}));
all(".scrolls").forEach((part) => widths.observe(part));
