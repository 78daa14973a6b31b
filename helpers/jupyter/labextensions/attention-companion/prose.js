// Colours the terms of a lesson's prose, from the list in helpers/draw/terms.py.

import { ask } from "./server.js";

const { terms, uncoloured, css } = await ask("GET", "terms");

// MathJax names a letter by its place among Unicode's italic capitals.
const italic = (letter) => `mjx-c${(0x1d434 + letter.charCodeAt(0) - 65).toString(16).toUpperCase()}`;
const rules = Object.entries(terms).map(([tone, { symbol }]) => `.ac-prose :is(.ac-${tone}, .${italic(symbol)}) { color: var(--ac-${tone}); }`);
document.head.append(Object.assign(document.createElement("style"), { textContent: css + rules.join("\n") }));

function textsIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return texts.filter((text) => !text.parentElement.closest([...uncoloured, "mjx-container", ".ac-term"].join()));
}

export function colourTerms(prose) {
  prose.classList.add("ac-prose");
  for (const [tone, { words }] of Object.entries(terms)) {
    // A formula that is not typeset yet is matched whole, and left as it is.
    const pattern = new RegExp(String.raw`(\$\$[^$]+\$\$|\$[^$]+\$|${words})`);
    const span = (word) => Object.assign(document.createElement("span"), { className: `ac-term ac-${tone}`, textContent: word });
    for (const text of textsIn(prose)) {
      const pieces = text.data.split(pattern), isTerm = (piece, index) => index % 2 === 1 && !piece.startsWith("$");
      if (pieces.some(isTerm)) text.replaceWith(...pieces.map((piece, index) => (isTerm(piece, index) ? span(piece) : piece)));
    }
  }
}
