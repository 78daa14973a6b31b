"""With any one argument replaced by any of the ODD values, a public call works or raises a
ValueError in the current language. The languages take turns."""

import contextlib
import re
import tempfile
from itertools import cycle

import numpy as np
import pytest

import helpers
from helpers import book, experiments, figures, labs, realmodel
from helpers.figures.picture import Picture
from helpers.lesson.show import Shown
from helpers.realmodel.gpt.extract import FISH

X, W_Q, W_K, W_V = map(book.given, ("X", "W_Q", "W_K", "W_V"))
HEAD, TOKENS = {"W_Q": W_Q, "W_K": W_K, "W_V": W_V}, list(book.TOKENS)
STEPS, TEXT = helpers.attention(X, **HEAD), realmodel.sentences()[0]
EXAMPLE = {"tokens": TOKENS, "X": X, **HEAD}
LEARNING = {"rate": 0.1, "seed": 0, "steps": 1}


CALLS = {
    "set_language": (helpers.set_language, {"code": "ja"}),
    "softmax": (helpers.softmax, {"scores": X}),
    "attention": (helpers.attention, {"X": X, **HEAD, "scale": True, "causal": True, "context": X}),
    "naive_attention": (helpers.naive_attention, {"X": X}),
    "multi_head": (
        helpers.multi_head,
        {"X": X, "heads": [[W_Q, W_K, W_V]], "W_O": W_Q.T, "causal": False, "active": [True]},
    ),
    "gradients": (helpers.gradients, {"steps": STEPS, "dZ": STEPS.Z}),
    "real_attention": (helpers.real_attention, {"text": TEXT, "folder": None, "extract": True}),
    "qkv of a real head": (helpers.real_attention(TEXT).qkv, {"layer": 8, "head": 2}),
    "gpt": (helpers.gpt, {"text": FISH, "off": [(9, 6)], "folder": None, "extract": True}),
    "top": (helpers.gpt(FISH).top, {"k": 3}),
    "compare": (helpers.compare, {"mine": X, "real": X}),
    "read_matrix": (helpers.read_matrix, {"path": "X.csv", "labels": None, "header": None}),
    "learn_to_point": (
        experiments.learn_to_point,
        {"X": X, "W_V": W_V, "target": 1, **LEARNING, "d_k": 2, "scale": False, "spread": 0.5},
    ),
    "train_next_word": (experiments.train_next_word, {"causal": True, **LEARNING}),
    "generate": (
        experiments.train_next_word(causal=True, steps=1).generate,
        {"seed": 0, "prompt": ["猫"]},
    ),
    "given": (book.given, {"name": "X"}),
    "show": (
        helpers.show,
        {
            "title": "A",
            "values": STEPS.A,
            "rows": TOKENS,
            "columns": TOKENS,
            "places": 2,
            "heat": True,
        },
    ),
    "arcs": (helpers.arcs, {"A": np.eye(11)}),
    "facts": (helpers.facts, {"title": "t", "header": ["a", "b"], "rows": [["猫", 1]]}),
    "working": (helpers.working, {"symbol": "q", "left": X, "right": W_Q}),
    "divisions": (helpers.divisions, {"symbol": "a", "table": X, "totals": [2, 2, 2]}),
    "pronoun_row": (helpers.pronoun_row, {"tokens": TOKENS}),
    "check": (helpers.check, {"key": "8.6 A", "value": STEPS.A}),
    "checker": (
        lambda variables, key, value: helpers.checker(variables)(key, value),
        {"variables": {"tokens": TOKENS}, "key": "8.6 A", "value": STEPS.A},
    ),
    "grade": (helpers.grade, {"name": "8.2-1", "answer": [1, 0, 0]}),
    "grade a function": (lambda result: helpers.grade("8.2-2", lambda S: result), {"result": X}),
    "interact": (
        lambda function, **inputs: helpers.interact(function, **inputs),
        {"function": lambda W_Q, a: W_Q, "W_Q": W_Q, "d_k": 2, "a": 1.5},
    ),
    "heatmaps": (figures.heatmaps, {"weights": {"A": STEPS.A}, "rows": TOKENS, "columns": None}),
    "bars": (figures.bars, {"title": "t", "weights": {"a": STEPS.A[0]}, "labels": TOKENS}),
    "curves": (
        figures.curves,
        {
            "title": "t",
            "x": [1, 2, 3],
            "series": {"a": STEPS.A},
            "x_label": "x",
            "y_label": "y",
            "log": "xy",
        },
    ),
    "histograms": (figures.histograms, {"title": "t", "samples": {"a": X}, "x_label": "x"}),
    "attention_diagram": (figures.attention_diagram, {"steps": STEPS}),
    "heads_diagram": (figures.heads_diagram, {"n": 3, "d_model": 4, "h": 2}),
    "model_diagram": (figures.model_diagram, {"layers": 2, "d_model": 4, "words": 9}),
    "naive": (labs.naive, {"tokens": TOKENS, "X": X}),
    **{name: (getattr(labs, name), EXAMPLE) for name in ("qkv", "training", "parallel", "heatmap")},
    "mask": (labs.mask, {"X": X, "causal": False}),
    "worked": (labs.worked, {**EXAMPLE, "code": None, "scale": False, "d_k": 2}),
    "cross": (labs.cross, {"X": X, "Y": X, "query_tokens": TOKENS}),
    "heads": (labs.heads, {"W_Q2": W_Q, "W_V2": W_V, "W_O": np.eye(4), "head_2": False}),
    "sharpness": (labs.sharpness, {"scores": [1, 2]}),
    "shapes": (labs.shapes, {"n": 3, "d_model": 4, "d_k": 2, "d_v": 2}),
    "real_model": (labs.real_model, {"folder": None}),
    "the GPT lab": (labs.gpt, {"folder": None}),
    "writer": (labs.writer, {"attention": None}),
    "broken": (labs.broken, {"tried": 3}),
    "next_word": (labs.next_word, {"even": True, "unmasked": False}),
    "save": (
        lambda **options: labs.worked().save(**options),
        {"path": "new.json", "overwrite": True},
    ),
    "load": (lambda path: labs.worked().load(path), {"path": "X.csv"}),
}
CAPTIONS = {"title", "x_label", "y_label", "rows", "columns", "labels"}
TAKE_NOTHING = {
    "Steps",
    "book",
    "CORPUS",
    "corpus_entropy",
    "dimension",
    "gpt_head",
    "head_count",
    "tour",
}
ODD = [
    *(None, True, ..., 0, -1, 2, 1.5, 1e308, 10**400, np.nan, np.inf, -np.inf, 1j, np.int8(1)),
    *("", " ", ".", "_a", "$x^", "a\0b", "\ud800", "~nobody/x", "猫" * 1000, b"ab", len, object()),
    *(
        [],
        [[]],
        [None],
        ["a", "b"],
        [1, 2],
        [[1, 2], [3]],
        [[1], ["a"]],
        (1,),
        range(3),
        set(TOKENS),
    ),
    *({}, {0.1: [1, 2, 3]}, {"a": [1], "b": [1, 2]}, [[True, False]], [[0.0] * 3] * 3),
    *(np.array(1.0), np.array(["a"]), np.ones(3), np.ones((2, 2, 2)), np.zeros((0, 4)), W_Q.T),
    *(X * 1e308, X * 1e-320, STEPS.S + np.triu(np.full((3, 3), -np.inf), 1), STEPS.A * np.nan),
    [np.ma.array([1, 2], mask=[0, 1])],
]


def spoiled(good, odd):
    """The odd value in place of the argument, or of its first item, its keys or its values."""
    yield odd
    if isinstance(good, list):
        yield [odd, *good[1:]]
    if isinstance(good, dict):
        yield dict.fromkeys(good, odd)
        yield {**good, "more": odd}
        with contextlib.suppress(TypeError):
            yield dict.fromkeys([odd], *good.values())


def attempt(name, arguments, language, draw):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        np.savetxt("X.csv", X)
        try:
            result = CALLS[name][0](**arguments)
        except ValueError as error:
            assert bool(re.search("(す|ん|い|た)[。（]", str(error))) == (language == "ja"), error
        else:
            if isinstance(result, Shown) or (draw and isinstance(result, Picture)):
                assert result._repr_html_()


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.setenv("ATTENTION_MODEL_DIR", "nowhere")
    monkeypatch.setenv("ATTENTION_GPT_DIR", "nowhere")


def test_every_public_name_is_tried_and_its_good_call_works(tmp_path, monkeypatch):
    public = {name for module in (helpers, experiments, figures, labs) for name in module.__all__}
    assert public - TAKE_NOTHING <= CALLS.keys()
    monkeypatch.chdir(tmp_path)
    labs.worked().save("X.csv")
    CALLS["load"][0](**CALLS["load"][1])
    np.savetxt("X.csv", X)
    for name in CALLS.keys() - {"load"}:
        CALLS[name][0](**CALLS[name][1])


@pytest.mark.parametrize(
    ("name", "argument"), [(name, argument) for name in CALLS for argument in CALLS[name][1]]
)
def test_a_call_works_or_says_why(name, argument):
    good, languages = CALLS[name][1], cycle(["ja", "en"])
    for odd in ODD:
        # Drawing a figure is slow, and in a caption only odd text can make it fail.
        draw = argument not in CAPTIONS or isinstance(odd, str)
        for value in spoiled(good[argument], odd):
            helpers.set_language(language := next(languages))
            attempt(name, good | {argument: value}, language, draw)
