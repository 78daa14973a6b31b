"""The teaching guide's table, with the "Do" of each row as steps that can be taken."""

import re
from collections.abc import Callable
from typing import NamedTuple

from helpers import labs
from helpers.classroom.problems import codes
from tests.support import ROOT, board
from tests.support.board import choose_preset, use

# Each of these makes its row's moves, and yields whenever the class is to look.


def tour(lab, english):
    yield use(lab, "noun", "bird" if english else "水")
    yield use(lab, "attention")
    for screen in range(1, 7):
        yield use(lab, f"turn:{screen}")


def naive(lab, english):
    yield board.send(lab, "move", control="X:2:0", value="0")


def dragging(lab, english):
    yield board.drag(lab, "W_Q:2", 2, 0)


def training(lab, english):
    use(lab, "typed:X", "dog bone it" if english else "鳥 虫 それ")
    yield board.pick(lab, "A:2:1")
    use(lab, "learn")
    yield board.wait(lab)


def sharpness(lab, english):
    yield use(lab, "factor", 10)


def dimension(lab, english):
    yield
    yield use(lab, "typed:d_k", 1024)


def parallel(lab, english):
    yield choose_preset(lab, "Use nine" if english else "9 トークン")
    for stage in range(2, 10):
        yield board.operate(lab, board.controls(lab, board.selector_of(f"stage:{stage}"))[0])


def worked(lab, english):
    yield
    for stage in range(6):
        board.send(lab, "stage", value=str(stage))
        use(lab, "reveal")
        yield use(lab, "check")


def worksheet(lab, english):
    board.open_drawer(lab)
    yield use(lab, "typed:code", next(codes(1)))


def real_model(lab, english):
    yield
    yield choose_preset(lab, "A sentence it gets wrong" if english else "失敗する文")


def cross(lab, english):
    yield board.send(lab, "move", control="Y:1:2", value="2")
    yield board.show_tables(lab)


def heads(lab, english):
    yield use(lab, "head_2")


def mask(lab, english):
    board.open_tab(lab, "X")
    yield use(lab, "X:2:2", 3)
    yield use(lab, "causal")


def next_word(lab, english):
    yield use(lab, "restart")
    for _ in range(8):
        yield use(lab, "draw")


# By the minute that a row starts: its lab, its moves, and words that must be seen in either language.
WALK = {
    0: ("tour", tour, "fly|飲んだ"),
    6: ("naive", naive, "equally|同じだけ"),
    10: ("qkv", dragging, "at “cat”|「猫」を"),
    14: ("qkv", training, "at “bone”|「虫」を"),
    20: ("sharpness", sharpness, "red line|赤い線"),
    24: ("dimension", dimension, "Spread|ぶれ幅"),
    27: ("parallel", parallel, "round 9|9 回目"),
    32: ("worked", worked, "✓"),
    42: ("worked", worksheet, "is loaded|読み込みました"),
    55: ("real_model", real_model, "newspaper|飲むのは水"),
    61: ("cross", cross, "at “cat”|「猫」を"),
    64: ("heads", heads, r"Head 2 \(off\)|ヘッド 2（"),
    69: ("mask", mask, "future|未来"),
    75: ("next_word", next_word, "whole sentence|できた文"),
}


class Row(NamedTuple):
    minutes: str
    lab: str
    moves: Callable
    words: str
    numbers: list[str]  # the decimals and percentages under "They see"
    english: bool

    def frames(self):
        lab = getattr(labs, self.lab)()
        return [board.markup(lab) for _ in self.moves(lab, self.english)]


def rows(language):
    """All but the last, which shows no lab."""
    english = language == "en"
    name = "teaching-guide.en.md" if english else "teaching-guide.md"
    text = (ROOT / "docs" / name).read_text(encoding="utf-8")
    found = re.findall(r"^\| ((\d+)–\d+) \|.*\| (.+) \|$", text, re.M)[:-1]
    assert [int(start) for _, start, _ in found] == list(WALK)
    return [
        Row(minutes, *WALK[int(start)], re.findall(r"\d+\.\d+|\d+%", seen), english)
        for minutes, start, seen in found
    ]
