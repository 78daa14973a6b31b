"""No lab has text that overlaps, is clipped, hidden or tiny, or a control too small to hit."""

import re
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from helpers import labs
from helpers.labkit.model import Model
from helpers.labkit.sources import board_css
from helpers.labs.registry import IN_CLASS, LABS, spec_of
from helpers.language import LANGUAGES, speaking
from tests import support
from tests.support import board, guide
from tests.support.board import parse
from tests.support.layout import HALF_A_LAPTOP, HALL, LAPTOP, PHONE, assert_in_sight

MEASURE = Path(support.__file__).with_name("legibility.js").read_text(encoding="utf-8")
# A phone reads the web edition. The others are as in JupyterLab, which leaves less room.
LAB_WIDTHS = {PHONE: 346, HALF_A_LAPTOP: 567, LAPTOP: 1186, HALL: 1740}
# At the foot of the page, what sticks to the screen's edge covers nothing.
SHOW = "(lab, markup) => { lab.innerHTML = markup; scrollTo(0, document.body.scrollHeight); }"


@contextmanager
def empty_lab(chromium, size, *, full_screen=False):
    viewport = {"width": size[0], "height": size[1]}
    with chromium.new_page(viewport=viewport, has_touch=size == PHONE) as page:
        placed = "popover" if full_screen else f'style="width:{LAB_WIDTHS[size]}px"'
        page.set_content(
            f"<!doctype html><style>{board_css()} .ac-notices {{ display: none }}</style>"
            f'<div class="ac-root attention-lab" {placed}></div>'
        )
        lab = page.locator(".attention-lab")
        lab.evaluate("lab => lab.popover && lab.showPopover()")
        yield lab


def measured(lab, markup, *, touch=False, smallest=12):
    lab.evaluate(SHOW, markup)
    return lab.evaluate(MEASURE, [touch, smallest])


@cache
def screens(name, language):
    """A lab's picture and its tables, or each screen of a guided one."""
    with speaking(language):
        model = Model(spec_of(name))
        if not model.spec.guided:
            views = ("picture", "tables")
            return {view: Model(spec_of(name, view=view)).markup for view in views}
        found = {"screen 1": model.markup}
        while onward := parse(model.markup).css(".ac-onward > [data-action=turn]:last-child"):
            model.handle({"type": "turn", "value": onward[0].attributes["data-value"]})
            if model.markup in found.values():
                break
            found[f"screen {len(found) + 1}"] = model.markup
        assert len(found) > 1 or name != "tour"
        return found


@pytest.mark.parametrize("size", LAB_WIDTHS, ids=str)
def test_every_lab_can_be_read_and_touched(chromium, size):
    faults = []
    with empty_lab(chromium, size) as lab:
        lab.evaluate("lab => lab.toggleAttribute('data-more')")
        for name in LABS:
            for language in LANGUAGES:
                for screen, markup in screens(name, language).items():
                    found = measured(lab, markup, touch=size == PHONE)
                    assert found["count"] >= 5 and found["targets"] >= 2, (name, screen)
                    faults += [f"{name}, {language}, {screen}: {each}" for each in found["faults"]]
    assert faults == [], "\n".join(faults)


@pytest.mark.parametrize(("size", "smallest"), [(HALL, 17), (LAPTOP, 12)], ids=str)
def test_the_class_sees_what_the_teaching_guide_promises(chromium, language, size, smallest):
    """Each row's "Do" in full screen. Every number of its "They see" is read from the guide."""
    rows, faults = guide.rows(language), []
    assert [*dict.fromkeys(row.lab for row in rows)] == [*IN_CLASS[:-1]]  # the last is the finale
    with empty_lab(chromium, size, full_screen=True) as lab:
        for row in rows:
            seen = []
            for markup in row.frames():
                found = measured(lab, markup, smallest=smallest)
                faults += [f"{row.minutes}: {each}" for each in found["faults"]]
                seen += found["texts"]
            numbers = re.findall(r"\d[\d.]*%?", " ".join(seen))
            faults += [f"{row.minutes}: no {each}" for each in row.numbers if each not in numbers]
            if not re.search(row.words, " ".join(seen)):
                faults.append(f"{row.minutes}: no {row.words}")
    assert faults == [], "\n".join(faults)


def test_full_screen_can_be_read_from_the_back_and_uses_the_screen(chromium, language):
    sizes = "all => all.map((e) => parseFloat(getComputedStyle(e).fontSize))"
    with empty_lab(chromium, HALL, full_screen=True) as lab:
        for name in board.EXPLORED:
            lab.evaluate(SHOW, screens(name, language)["picture"])
            assert_in_sight(lab)
            texts = lab.locator("td[data-cell], .ac-picture:not(:has(.ac-square)), .ac-headline")
            assert min(texts.evaluate_all(sizes)) >= 24, name
            picture = lab.locator(".ac-picture").bounding_box()
            assert picture["width"] > HALL[0] / 2 and picture["height"] > HALL[1] / 2.5, name


def test_a_lab_opens_with_few_controls(chromium):
    """Beside its card and one matrix. Five are the toolbar's, and one is "More controls"."""
    controls = ":is(button, select, input:not([data-typed])):not(.ac-quiz *, .ac-entries *):visible"
    with empty_lab(chromium, LAPTOP) as lab:
        for name in board.EXPLORED:
            lab.evaluate(SHOW, screens(name, "ja")["picture"])
            assert 5 <= lab.locator(controls).count() <= 10, name


@cache
def with_any_values(name):
    """The book's words, with every slider at an end or anywhere, and with each d_k."""
    random, frames = np.random.default_rng(0), []
    for d_k, choices in (
        (2, [-3, 3]),
        (2, np.arange(-30, 31) / 10),
        (3, [-2.9, 2.9]),
        (8, [-2.9, 2.9]),
    ):
        lab = getattr(labs, name)()
        if name != "naive":
            board.use(lab, "d_k", d_k)
        for key in lab.scene.matrices:
            for (row, column), _ in np.ndenumerate(lab.scene[key]):
                value = str(random.choice(choices))
                board.send(lab, "move", control=f"{key}:{row}:{column}", value=value)
        frames.append(board.markup(lab))
    return frames


@pytest.mark.parametrize("full_screen", [False, True])
@pytest.mark.parametrize("size", LAB_WIDTHS, ids=str)
def test_three_words_keep_every_number_at_any_values(chromium, size, full_screen):
    """A number shrinks to fit its box. Six digits in a narrow one are small, but they are there."""
    faults = []
    with empty_lab(chromium, size, full_screen=full_screen) as lab:
        for name in board.MATRIX_LABS:
            for markup in with_any_values(name):
                found = measured(lab, markup, smallest=7)
                assert lab.locator(".ac-digits").count() >= 6
                faults += [f"{name}: {each}" for each in found["faults"]]
    assert faults == [], "\n".join(faults)
