"""No lab has text that overlaps, is clipped or is under 12 px, or a control too small to hit."""

from functools import cache
from pathlib import Path

import pytest

from helpers.labkit.model import Model
from helpers.labkit.sources import board_css
from helpers.labs.registry import LABS, spec_of
from helpers.language import LANGUAGES, speaking
from tests import support
from tests.support.board import parse
from tests.support.layout import HALF_A_LAPTOP, HALL, LAPTOP, PHONE

MEASURE = Path(support.__file__).with_name("legibility.js").read_text(encoding="utf-8")
# A phone reads the web edition. The others are as in JupyterLab, which leaves less room.
LAB_WIDTHS = {PHONE: 346, HALF_A_LAPTOP: 567, LAPTOP: 1186, HALL: 1740}
# At the foot of the page, what sticks to the screen's edge covers nothing.
SHOW = "(lab, markup) => { lab.innerHTML = markup; scrollTo(0, document.body.scrollHeight); }"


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
    viewport, touch = {"width": size[0], "height": size[1]}, size == PHONE
    faults = []
    with chromium.new_page(viewport=viewport, has_touch=touch) as page:
        page.set_content(
            f"<!doctype html><style>{board_css()} .ac-notices {{ display: none }}</style>"
            f'<div class="ac-root attention-lab" style="width:{LAB_WIDTHS[size]}px"></div>'
        )
        lab = page.locator(".attention-lab")
        for name in LABS:
            for language in LANGUAGES:
                for screen, markup in screens(name, language).items():
                    lab.evaluate(SHOW, markup)
                    found = lab.evaluate(MEASURE, touch)
                    assert found["texts"] >= 5 and found["targets"] >= 2, (name, screen)
                    faults += [f"{name}, {language}, {screen}: {each}" for each in found["faults"]]
    assert faults == [], "\n".join(faults)
