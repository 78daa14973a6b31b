"""Whatever a board showed before, it ends as its latest markup would look on a fresh page."""

import random

import pytest

from helpers import labs
from helpers.labkit.sources import source
from tests.support import board
from tests.support.board import EXPLORED

SCRIPT = source("board.js")
HARMLESS = {"panel", "card", "choose", "tell", "stage", "reset", "view", "menu"}
# Paints each frame in turn, and lists those that came out wrong. With `meddle`, the text on the page
# is first replaced, as a browser's translation does.
PAINT = """async ([script, frames, meddle]) => {
  const { mount } = await import(URL.createObjectURL(new Blob([script], {type: "text/javascript"})));
  let markup = frames[0];
  const listeners = {}, el = document.body, fresh = document.createElement("template");
  const on = (name, listener) => (listeners[name] = listener);
  mount({get: () => ({markup, answers: ""}), on, send() {}}, el);
  return [...frames.keys()].filter((at) => {
    for (const part of meddle ? el.querySelectorAll(".ac-headline, td[data-cell]") : []) part.innerHTML = `<font>${at}</font>`;
    fresh.innerHTML = markup = frames[at];
    listeners["change:_frame"]();
    const painted = el.querySelector(".ac-board").cloneNode(true);
    painted.querySelector(".ac-markers").remove();
    return !painted.isEqualNode(fresh.content.firstChild);
  });
}"""


def wander(lab):
    """The frames of a reader who moves, types, ticks and turns tabs at random."""
    rng = random.Random(0)
    for _ in range(25):
        handle = rng.choice(board.controls(lab, "[type=range]"))
        end = handle[rng.choice(["min", "max"])]
        board.send(lab, "move", control=handle["data-control"], value=end)
        yield board.markup(lab)
        target = rng.choice(board.controls(lab))
        if target["type"] == "text" and target["data-typed"] != "own":  # "own" starts the model
            board.operate(lab, target, rng.choice(["2", "<a>", "b&c"]))
        elif target["type"] == "checkbox" or target.get("data-action") in HARMLESS:
            board.operate(lab, target)
        yield board.markup(lab)


@pytest.mark.parametrize("name", sorted(set(EXPLORED) - {"broken"}))  # which has no slider
def test_every_frame_is_painted_whole(page, name):
    frames = list(wander(getattr(labs, name)()))
    assert len(set(frames)) > 5
    assert page.evaluate(PAINT, [SCRIPT, frames, False]) == []


def test_a_translated_page_keeps_no_stale_number(page):
    assert page.evaluate(PAINT, [SCRIPT, list(wander(labs.worked())), True]) == []


def test_one_typed_token_in_place_of_another_stays_text(page):
    lab, frames = labs.worked(), []
    for token in ("a", "<b>", "c&amp;", '"d"', "e"):
        board.use(lab, "typed:X", f"猫 {token} それ")
        frames.append(board.markup(lab))
    assert len(set(frames)) == 5 and page.evaluate(PAINT, [SCRIPT, frames, False]) == []
