"""Whether a lab fits the screen, in Jupyter and on the web alike."""

PHONE = (390, 844)
HALF_A_LAPTOP = (683, 768)
LAPTOP = (1366, 768)
HALL = (1920, 1080)
SIZES = [PHONE, HALF_A_LAPTOP, LAPTOP, HALL]
RESULT = ".ac-picture > svg, .ac-result td[data-cell]"
# Lists whatever is cut off or too small to use. A real model's grids have up to 16 columns of 12 px
# type, which with their labels need 340 px. In less, they may scroll, and they say so.
MISFITS = """lab => {
  const found = [], shown = (selector) => [...lab.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const edge = lab.querySelector('.ac-results, .ac-form').getBoundingClientRect(), wide = edge.width < 340 ? ':not(:has(.ac-dense))' : '';
  for (const part of [lab, lab.closest('.jp-OutputArea-output, html'), ...shown(`.ac-results, .ac-table${wide}, thead span, td`)])
    if (part.clientHeight && part.scrollWidth > part.clientWidth + 1) found.push(`cut: ${part.textContent.slice(0, 30)}`);
  for (const part of shown(`.ac-table${wide} caption p`)) if (part.clientHeight) found.push('says that it scrolls');
  for (const part of shown('.ac-picture text')) {
    const {left, right, width} = part.getBoundingClientRect();
    if (width && (left < edge.left - 6 || right > edge.right + 6)) found.push(`sticks out: ${part.textContent}`);
  }
  for (const part of shown('button, input, select, [data-drag], td[data-cell]:not(.ac-dense *)')) {
    const {width, height} = part.getBoundingClientRect();
    if (Math.min(width, height) < 23.9) found.push(`${width}×${height}: ${part.outerHTML.slice(0, 80)}`);
  }
  return found;
}"""
# Counts the parts of the result, and lists what keeps the result, the card or a control out of sight.
# The control is the one that the card rings, before and after the answer. Only with no ring will any
# slider do, or a cell of GPT-2's map, or the menu of a lab that has neither. On a phone, the
# reader may have to scroll past the toolbar. There a lesson opens on its first card and that card's
# control, with the picture under them. The three are taller than the screen, so the control must be
# seen with the card, and then with the whole result.
IN_SIGHT = f"""(lab, main) => {{
  const laidOut = (selector) => [...lab.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const seen = (e) => {{
    const b = e.getBoundingClientRect(), own = e.closest("svg") ?? e;
    return [b.top + 3, b.bottom - 3].every((y) => own.parentElement.contains(document.elementFromPoint(b.left + b.width / 2, y)));
  }};
  const parts = laidOut(main).filter((e) => !e.matches('.ac-dense td:nth-of-type(n + 9)')), ringed = laidOut('[data-ring]:not(.ac-entries, .ac-map)');
  const controls = ringed.length ? ringed : laidOut(lab.querySelector('[type=range], .ac-map') ? '[type=range], .ac-map td' : '.ac-knobs select');
  const result = () => parts.length && parts.every(seen) ? '' : `${{parts.filter(seen).length}} of ${{parts.length}} parts in sight`;
  const card = () => laidOut('.ac-quiz').every(seen) ? '' : 'the card is out of sight';
  const missing = (...checks) => [...checks.map((check) => check()), controls.some(seen) ? '' : 'no control in sight'].filter(Boolean);
  let hidden = missing(result, card);
  if (hidden.length && lab.offsetWidth < 540) {{
    const top = (e) => e.getBoundingClientRect().top, [first] = laidOut('.ac-quiz, .ac-results').sort((a, b) => top(a) - top(b));
    first.scrollIntoView();
    hidden = missing(result, card);
    if (hidden.length && top(controls[0]) < top(parts[0])) {{
      hidden = missing(card);
      controls[0].scrollIntoView();
      hidden.push(...missing(result));
    }}
  }}
  return [parts.length, [...({MISFITS})(lab), ...hidden].map((fault) => `${{lab.dataset.lab}}: ${{fault}}`)];
}}"""


def assert_in_sight(lab, main=RESULT):
    """A control, the card and the whole result are on screen. Returns the result's number of parts."""
    count, faults = lab.evaluate(IN_SIGHT, main)
    assert not faults, faults
    return count
