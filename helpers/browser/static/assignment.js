// What the homework's two pages share: the assignment in the address, and asking Python.

import { ask, started } from "./python.js";

export const assignment = location.hash.replace(/^#(set(=|%3D))?/i, "");
addEventListener("hashchange", () => location.reload());
document.querySelector(".switch").hash = location.hash;
started.then(() => (document.querySelector(".status").dataset.state = "live"));

export async function call(module, name, request) {
  const { result, refusal } = await ask("serve", module, name, request);
  if (refusal) throw new Error(refusal);
  return result;
}

// Actions run one after another, once Python has started. If one fails, its message replaces `part`.
let queue = started;
export function enqueue(part, action) {
  queue = queue.then(() => (part.ariaBusy = true)).then(action).catch(({ message }) => {
    part.replaceChildren(Object.assign(document.createElement("p"), { className: "refusal", role: "alert", textContent: `⚠ ${message}` }));
  }).then(() => (part.ariaBusy = false));
}
