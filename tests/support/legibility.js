// Measures a lab as it is laid out. Returns the texts in sight, how many controls it has, and its faults.
// Sizes are in CSS pixels. A finger must hit buttons, menus, sliders, words and arrow tips. A number's
// own box, in a table, a formula or beside its slider, is a second way in, and may be smaller.
(lab, [touch, smallest]) => {
  const faults = [], texts = [];
  const shown = (element) => element.checkVisibility({ opacityProperty: true });
  const shared = (a, b) => [
    Math.min(a.right, b.right) - Math.max(a.left, b.left),
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top),
  ];
  const frames = (element) => {
    const clips = getComputedStyle(element).overflowX !== "visible" && element instanceof HTMLElement;
    const outermost = innerWidth < 540 ? lab.querySelector(".ac-board") : lab; // a phone scrolls, even in full screen
    return element === lab ? [outermost] : [...(clips ? [element] : []), ...frames(element.parentElement)];
  };

  const walker = document.createTreeWalker(lab, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement, text = node.data.trim();
    const style = getComputedStyle(parent);
    const size = parseFloat(style.fontSize) * (parent.getScreenCTM?.().a ?? 1);
    if (text && parent.closest(".ac-digits") && !(size && shown(parent))) faults.push(`hidden: ${text}`);
    if (!text || !size || !shown(parent) || !parent.getClientRects().length) continue;
    const range = new Range();
    range.selectNodeContents(node);
    for (const line of range.getClientRects()) {
      // The letters take about 0.8 em of the height of their line.
      const spare = style.writingMode === "horizontal-tb" ? (line.height - 0.8 * size) / 2 : 0;
      const box = { left: line.left, right: line.right, top: line.top + spare, bottom: line.bottom - spare };
      const seen = frames(parent).map((frame) => shared(box, frame.getBoundingClientRect()));
      if (seen.some((sides) => Math.min(...sides) < 0.5)) continue; // folded away on purpose
      if (seen.some(([wide, high]) => wide < line.width - 1.5 || high < box.bottom - box.top - 1.5)) faults.push(`clipped: ${text}`);
      if (size < smallest - 0.05) faults.push(`${size.toFixed(1)} px: ${text}`);
      const owner = parent.closest("text") ?? node;
      for (const other of texts)
        if (other.owner !== owner && Math.min(...shared(box, other.box)) > 1.5) faults.push(`overlap: ${text} / ${other.text}`);
      texts.push({ box, text, owner });
    }
  }

  for (const box of [...lab.querySelectorAll("[data-typed]:not(.ac-wide *)")].filter(shown))
    if (box.scrollWidth > box.clientWidth + 1) faults.push(`clipped: ${box.value}`);

  const controls = "button:not(.ac-formula *), select, [type=range], label:has([type=checkbox]), g[data-action], [data-drag]";
  const targets = [...lab.querySelectorAll(controls)].filter(shown);
  for (const target of targets) {
    const { width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < (touch ? 43.5 : 23.5))
      faults.push(`${width.toFixed()}×${height.toFixed()}: ${target.ariaLabel ?? target.textContent}`);
  }
  const inSight = texts.filter(({ box }) => box.top >= 0 && box.bottom <= innerHeight);
  return { count: texts.length, texts: inSight.map(({ text }) => text), targets: targets.length, faults: [...new Set(faults)] };
};
