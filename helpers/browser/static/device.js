// What stays on this device, and in this tab. Both editions share it. The formats are in docs/formats.md.
// Storage only holds a copy: it may be forbidden or full, and the page must work on regardless.

const KEY = `attention-companion ${new URL("..", import.meta.url).pathname}`;
export const page = document.documentElement.dataset.page;

export function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

const read = (storage, key) => attempt(() => JSON.parse(window[storage].getItem(key)));

// Says so if it fails, unless the reader has made nothing that could be lost.
function write(storage, key, value, quietly) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    if (!quietly) document.querySelector("#unsaved").hidden = false;
    return false;
  }
}

const withValue = (record, [name, ...deeper], value) => ({ ...record, [name]: deeper.length ? withValue(record?.[name], deeper, value) : value });

// This page's changes that storage has not taken yet. Each touches only its own path, so tabs do not undo each other's.
let unsaved = [];

export const stored = () => unsaved.reduce((record, { path, value }) => withValue(record, path, value), read("localStorage", KEY) ?? {});

export function store(path, value, { quietly } = {}) {
  unsaved = [...unsaved.filter((change) => `${change.path}` !== `${path}`), { path, value }];
  if (write("localStorage", KEY, { version: 1, ...stored() }, quietly)) unsaved = [];
}

export function inThisTab(key) {
  let refused; // newer than what storage holds
  return {
    read: () => refused ?? read("sessionStorage", key),
    write: (value, { quietly } = {}) => (refused = write("sessionStorage", key, value, quietly) ? null : value),
  };
}

export const doneIn = (name) => attempt(() => stored().done[name].filter((deed) => deed.split)) ?? [];

export const answersHere = () => stored().answers?.[page] ?? {};

// A deed is a card or an exercise. Its answer is kept whether or not it counts as done.
export function noteAnswer(deed, answer, isDone) {
  if (answersHere()[deed] !== answer) store(["answers", page, deed], answer);
  if (isDone && !doneIn(page).includes(deed)) store(["done", page], [...doneIn(page), deed]);
}
