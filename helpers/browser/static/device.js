// What stays on this device: whether the code is shown, and what the reader has done in each section.
// Both editions share it. The format is in docs/formats.md.

const KEY = `attention-companion ${new URL("..", import.meta.url).pathname}`;
export const page = document.documentElement.dataset.page;

// Storage may be forbidden or full, and an address may hold anything. Then the page starts afresh.
export function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

export const stored = () => attempt(() => JSON.parse(localStorage.getItem(KEY))) ?? {};
export const store = (fields) => attempt(() => localStorage.setItem(KEY, JSON.stringify({ version: 1, ...stored(), ...fields })));

export const doneIn = (name) => attempt(() => stored().done[name].filter((deed) => deed.split)) ?? [];

export function noteDone(deed) {
  const deeds = doneIn(page);
  if (!deeds.includes(deed)) store({ done: { ...stored().done, [page]: [...deeds, deed] } });
}
