// Keeps the reader's values across a reload and a change of language, and opens those of a link.
// What is kept of a lab is { kept, events }: Python's record, and what the reader has done since.

import { attempt, inThisTab } from "./device.js";

const CARRY = "#carry=", LINK = "#lab=";
const EDITS = ["move", "set", "type", "drag", "nudge", "link", "reset", "book", "view", "turn", "card", "stage", "reveal"];
// Two frames of the same lab differ only in their links, so there the link is part of the key.
const embedded = document.documentElement.dataset.page.startsWith("embed/");
const page = location.pathname.replace(/(index)?(\.html)?$/, "") + (embedded ? location.hash : "");

const carrying = location.hash.startsWith(CARRY);
const carried = (carrying && attempt(() => JSON.parse(decodeURIComponent(location.hash.slice(CARRY.length))))) || [];
if (carrying) history.replaceState(null, "", location.pathname + location.search);

export function shelf(place, lab, start) {
  const tab = inThisTab(["kept", page, place, lab, start].join());
  return {
    write: (values) => tab.write(values, { quietly: !values.kept }),
    read: () => attempt(() => {
      const { kept, events } = carried[place] ?? tab.read();
      delete carried[place];
      return { kept, events: events.filter(({ type }) => EDITS.includes(type)) };
    }),
  };
}

// Puts the labs' values into the language switch's address just before it is followed, in any way.
export function carryOver(labs) {
  const link = document.querySelector(".switch");
  const fill = () => (link.hash = CARRY + encodeURIComponent(JSON.stringify(labs.map((lab) => lab.values()))));
  for (const name of ["pointerdown", "focus", "click"]) link?.addEventListener(name, fill);
}

// Previous and Next, in full screen, lead to #fill=NAME.
export async function fillWindow(labs) {
  const target = labs.find(({ lab }) => location.hash === `#fill=${lab}`);
  if (!target) return;
  if (document.fullscreenElement) await document.exitFullscreen();
  document.querySelector(".ac-root[popover]")?.removeAttribute("popover");
  history.replaceState(null, "", location.pathname + location.search);
  target.fill();
}

// Once it has been applied, a link leaves the address bar. If the reader has gone on to an anchor by
// then, it stays in the history, but marked, so that Back does not apply it over their edits.
export async function followLink(labs) {
  const { hash, pathname, search } = location;
  const plain = hash.replace(/%([0-7][0-9a-f])/gi, (_, code) => String.fromCharCode(parseInt(code, 16))).replace(/\s/g, "");
  if (!plain.startsWith(LINK)) return;
  const link = plain.slice(LINK.length);
  const name = link.split(".")[1], section = document.querySelector(`a[data-labs~="${CSS.escape(name)}"]`);
  if (section) return location.replace(section.href + hash); // the front page passes on any lab's link
  const target = labs.find(({ lab }) => lab === name) ?? labs[0];
  if (!(history.state?.followed && target.remembers)) {
    history.replaceState({ followed: true }, "");
    await target.follow(link);
  }
  if (location.hash === hash && !embedded) history.replaceState(null, "", pathname + search);
}
