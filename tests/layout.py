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
# How many of the elements that are laid out can really be seen, and how many there are.
SEEN = """all => {
  const boxes = all.filter((e) => e.checkVisibility()).map((e) => [e, e.getBoundingClientRect()]);
  const seen = ([e, b]) => [b.top + 2, b.bottom - 2].every((y) => e.contains(document.elementFromPoint(b.left + b.width / 2, y)));
  return [boxes.filter(seen).length, boxes.length];
}"""


def assert_in_sight(lab, main='td[data-cell^="A:"]'):
    """A slider and all of the main result, together. Returns how many parts that result has."""
    seen, count = lab.locator(main).evaluate_all(SEEN)
    sliders = lab.locator(".ac-entries" if lab.locator(".ac-entries").count() else ".ac-knobs")
    name = lab.get_attribute("data-lab")
    assert seen == count > 0 and sliders.get_by_role("slider").evaluate_all(SEEN)[0], name
    assert lab.evaluate(MISFITS) == [], name
    return count
