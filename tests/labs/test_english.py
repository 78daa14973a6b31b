"""The package in English: the same numbers, keys and saved things, and no Japanese."""

import re
from functools import partial
from itertools import islice

import numpy as np
import pytest

import helpers
from helpers import book, experiments, labs, set_language
from helpers.book.printed import RESULTS
from helpers.classroom.exercises import EXERCISES
from helpers.classroom.problems import codes
from helpers.cli import launch, main
from tests.support import DATA
from tests.support.board import (
    EXPLORED,
    card_count,
    cells,
    control,
    markup,
    pick,
    presets,
    select,
    send,
    status,
    use,
)
from tests.support.english import japanese_in
from tests.support.links import SITE, link_of, url
from tests.support.sliders import knobs, result


@pytest.fixture(autouse=True)
def english():
    set_language("en")


def in_japanese(make):
    set_language("ja")
    made = make()
    set_language("en")
    return made


def walk(lab):
    """Pauses at every preset, answer, stage and drawer, and at a cell of every table."""
    for preset in range(len(presets(lab)) + 1):
        yield send(lab, "set", control="preset", value=str(preset))
    send(lab, "reset")
    for card in range(card_count(lab)):
        send(lab, "card", value=str(card))
        yield send(lab, "choose", value="0")
        yield send(lab, "tell", value="hint")
        yield send(lab, "tell", value="answer")
    send(lab, "reset")
    yield send(lab, "view", value="tables")
    for key in dict.fromkeys(key for key, _, _ in cells(lab)):
        yield pick(lab, f"{key}:0:0")
    for event in ("drawer", "share") if "share" in markup(lab) else ("drawer",):
        yield send(lab, event)
    yield send(lab, "stage", value="0")


def numbers(lab):
    """Of whichever view is on show."""
    return {cell.attrs["data-cell"]: cell.text() for cell in select(lab, ".ac-results [data-cell]")}


@pytest.mark.parametrize("name", EXPLORED)
def test_a_lab_keeps_its_own_language_shows_the_same_numbers_and_cuts_no_word_short(name):
    english, japanese = getattr(labs, name)(), in_japanese(getattr(labs, name))
    for _ in zip(walk(english), walk(japanese), strict=True):
        assert japanese_in(markup(english)) == [] and 'lang="en"' in markup(english)
        assert "⚠" not in status(english) and "1 つ取り消す" in markup(japanese)
        both = markup(english) + markup(japanese)
        assert not re.search(r"\w(?<!Presets)(?<!プリセット)(?<!File)(?<!ファイル)…", both)
        # Two models read other sentences, and a typed word's vector follows from its spelling.
        nine_words = name == "parallel" and len(english.scene.tokens) == 9
        differ = name in ("real_model", "next_word") or nine_words
        # The form has no results to compare, since the learner writes them: see test_by_hand.py.
        is_form = bool(select(english, ".ac-form input"))
        assert differ or is_form or numbers(english) == numbers(japanese) != {}
    assert japanese_in(repr(english) + str(english._repr_mimebundle_())) == []


def test_sliders_over_a_function_keep_their_language_too():
    panel = helpers.interact(lambda x: x / 2, x=1)
    set_language("ja")
    knobs(panel)["x"].value = 2
    assert "Result" in result(panel)


def test_the_words_follow_the_language_and_a_wrong_one_changes_nothing():
    with pytest.raises(ValueError, match="no language 'fr'"):
        set_language("fr")
    assert book.TOKENS == ("cat", "fish", "it") and len(book.SENTENCE) == 9
    assert in_japanese(lambda: book.TOKENS) == ("猫", "魚", "それ")
    assert status(labs.worked(tokens="it dog bone")).startswith("“it” looks")
    assert " ".join(experiments.CORPUS[0]) == "The cat found a fish and watched it swim"
    assert set(experiments.train_next_word(causal=True).generate()) <= set(experiments.CORPUS)


def test_every_check_answers_in_english():
    check = helpers.checker({})
    for key, printed in RESULTS.items():
        right = np.zeros(printed.shape)
        for cell, text in printed.cells.items():
            right[cell] = float(text)
        for value in (right, np.full_like(right, 7), [[1] * 9]):
            assert japanese_in(check(key, value).html) == []


def test_every_verdict_is_in_english():
    for name, exercise in EXERCISES.items():
        for made in [(), *([slip] for slip in exercise.slips)]:
            solve = partial(exercise.solve, made)
            answer = solve if exercise.shapes else solve()
            said = repr(helpers.grade(name, answer))
            assert said.startswith("✗ Not right" if made else "✓ Correct") and not japanese_in(said)


def test_a_refused_file_gets_its_line_and_cause():
    paths = list((DATA / "inputs").glob("refuse-*"))
    for path in paths:
        with pytest.raises(ValueError, match=r"Line \d, column \d: [A-Z“][ -~“”]+\.$"):
            helpers.read_matrix(path)
    assert len(paths) == 3


def test_a_scene_file_keeps_its_tokens_in_either_language(tmp_path):
    for order in (1, -1):
        saving, opening = [labs.worked(), in_japanese(labs.worked)][::order]
        saving.save(tmp_path / "a.json", overwrite=True)
        opening.load(tmp_path / "a.json")
        assert opening.scene == saving.scene


def test_a_worksheet_code_gives_the_same_problem_in_english_words():
    for code in islice(codes(1), 30):
        english, japanese = labs.worked(code), in_japanese(partial(labs.worked, code))
        assert cells(english) == cells(japanese) and not japanese_in(markup(english))


@pytest.mark.parametrize("name", [name for name in labs.__all__ if name != "head_count"])
def test_a_link_leads_to_the_edition_that_it_was_made_in(name):
    page = url(in_japanese(getattr(labs, name))).partition("#")[0]
    assert url(getattr(labs, name)()).startswith(page.replace(SITE, f"{SITE}en/"))


def test_a_link_is_never_translated():
    send(lab := labs.naive(), "link", value=link_of(in_japanese(labs.naive)))
    assert lab.scene.tokens == ("猫", "魚", "それ")
    use(lab, "share")
    use(lab, "typed:site", f"{SITE}en/index.html")
    assert control(lab, ".ac-link")["value"].startswith(f"{SITE}en/8_02")


def test_the_commands_print_and_write_only_english(tmp_path, monkeypatch, capsys):
    set_language("ja")
    opened = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setattr(launch, "open_jupyterlab", lambda *arguments: opened.append(arguments))
    main(["--lang", "en", "--no-browser"])
    main(["open", "--lang=en", str(tmp_path / "a")])
    main(["init", str(tmp_path / "a"), "--lang", "en"])
    main(["worksheet", "--lang", "en", "--masked", "--out", str(tmp_path / "sheets")])
    assert opened == [(tmp_path / "attention-notebooks/en", ["--no-browser"]), (tmp_path / "a", [])]
    for command in ("open", "init", "present", "worksheet", "site", "--help"):
        with pytest.raises(SystemExit):
            main([command, "--lang", "en", "--help"])
    files = [path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.*") if path.is_file()]
    assert len(files) == 12 + 12 + 4 and japanese_in("".join(files) + capsys.readouterr().out) == []
    assert book.TOKENS[0] == "猫"


def test_a_folder_of_japanese_notebooks_is_refused_when_english_is_asked_for(tmp_path):
    main(["init", str(tmp_path)])
    for command in (["init"], ["open"], ["present", "8.6", "--dir"]):
        with pytest.raises(SystemExit, match="holds the Japanese notebooks"):
            main([*command, str(tmp_path), "--lang", "en"])
