"""Whether a lab fits the screen, in Jupyter and on the web alike."""

SIZES = [(390, 844), (683, 768), (1366, 768), (1920, 1080)]
MAIN = {
    "shapes": "svg[role]",
    "head_count": '[data-cell^="counts:"]',
    "parallel": 'td[data-cell^="H:"], td[data-cell^="Z:"]',
    "next_word": 'td[data-cell^="A:"], td[data-cell^="chances:"]',
}
# Whatever is cut off or too small to use. The overview of 144 heads is 12 cells wide on a phone
# too; the sliders for 層 and ヘッド do what its cells do.
MISFITS = """lab => {
  const found = [], shown = (selector) => [...lab.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  for (const part of [lab, lab.closest('.jp-OutputArea-output, html'), ...shown('.ac-panel, th span, td, caption p')])
    if (part.clientHeight && part.scrollWidth > part.clientWidth + 1) found.push(`cut: ${part.textContent.slice(0, 30)}`);
  for (const part of shown('caption p')) if (part.clientHeight) found.push('says that it scrolls');
  for (const part of shown('button, input, select, [data-drag], td[data-cell]:not([data-cell^=heads])')) {
    const {width, height} = part.getBoundingClientRect();
    if (Math.min(width, height) < 23.9) found.push(`${width}×${height}: ${part.outerHTML}`);
  }
  return found;
}"""
# How many parts the main result has, and all that keeps it or the sliders from being seen.
IN_SIGHT = f"""(lab, main) => {{
  const laidOut = (parent, selector) => [...parent.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const seen = (e) => {{
    const b = e.getBoundingClientRect();
    return [b.top + 2, b.bottom - 2].every((y) => e.contains(document.elementFromPoint(b.left + b.width / 2, y)));
  }};
  const parts = laidOut(lab, main), faults = ({MISFITS})(lab);
  const sliders = laidOut(lab.querySelector('.ac-entries') ?? lab.querySelector('.ac-knobs'), '[type=range]');
  if (!parts.length || !parts.every(seen)) faults.push(`${{parts.filter(seen).length}} of ${{parts.length}} parts in sight`);
  if (!sliders.some(seen)) faults.push('no slider in sight');
  return [parts.length, faults.map((fault) => `${{lab.dataset.lab}}: ${{fault}}`)];
}}"""


def assert_in_sight(lab, main='td[data-cell^="A:"]'):
    """A slider and all of the main result, together. Returns how many parts that result has."""
    count, faults = lab.evaluate(IN_SIGHT, main)
    assert faults == []
    return count
