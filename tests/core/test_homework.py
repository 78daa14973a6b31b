"""Setting and working homework, through the calls that its page makes."""

import csv
import math
import re

import numpy as np
import pytest

from helpers import labs, softmax
from helpers.cli import main
from tests.support.english import japanese_in
from tests.support.homework import (
    STEPS,
    STORED_HOMEWORK,
    assigned,
    call,
    marks,
    receipt,
    report,
    screen,
    solved,
    soup,
    workbook_of,
)
from tests.support.links import opened


@pytest.mark.parametrize("stored", STORED_HOMEWORK)
def test_a_link_and_a_receipt_of_every_release_open(stored):
    known = call("homework", "check_number", link=stored["link"], number=str(stored["number"]))
    assert (known["title"], known["number"]) == (stored["title"], stored["number"])
    X = screen(stored["link"], stored["number"], {}, 0).table.select("td")
    assert labs.worked(stored["code"]).scene["X"].ravel().tolist() == [float(x.text) for x in X]
    assert known["link"] == stored["link"]  # under which devices keep the work
    for link in [stored["key"]] if "key" in stored else ["", stored["link"]]:
        page = report(stored["receipt"], link)
        assert marks(page) == {stored["number"]: stored["marks"]}
        assert page.h2.text == stored["title"] and len(workbook_of()) == stored["count"]


@pytest.mark.parametrize("flags", [[], ["masked"], ["balanced"], ["masked", "balanced"]])
def test_a_number_gets_the_sheet_that_is_printed_and_honest_rounding_is_right(tmp_path, flags):
    options = [f"--{flag}" for flag in flags]
    main(["worksheet", "--out", str(tmp_path), "--count", "6", "--seed", "77", *options])
    _, *rows = csv.reader((tmp_path / "marking.csv").read_text("utf-8").splitlines())
    link = assigned(count="６", seed="77", masked="masked" in flags, balanced="balanced" in flags)
    numbers = range(1, 7)
    for number, (_, code, *_) in zip(numbers, rows, strict=True):
        assert not screen(link, number, {"Q:0:0": "1"}, 7).select("a, code")
        solution = screen(link, number, solved(link, number), 7).a["href"]
        assert opened("worked", solution).scene == labs.worked(code).scene
    page = report(" ".join(receipt(link, number) for number in numbers))
    assert marks(page) == dict.fromkeys(numbers, "○" * 7)


@pytest.mark.parametrize(
    ("masked", "slip", "said"),
    [
        (False, {"K": lambda t: t["X"] @ t["W"][0]}, "別の行列"),
        (False, {"Q": lambda t: t["X"] @ t["W"][0] + np.eye(3, 2, -2)}, "計算違い"),
        (False, {"QK": lambda t: t["K"] @ t["Q"].T}, "KQᵀ"),
        (False, {"S": lambda t: t["QKᵀ"]}, "割るのを忘れ"),
        (False, {"S": lambda t: t["QKᵀ"] / 2}, "d_k で割っている"),
        (False, {"A": lambda t: softmax(t["S"].T).T}, "列ごと"),
        (False, {"A": lambda t: softmax(t["QKᵀ"])}, "割るのを忘れ"),
        (False, {"Z": lambda t: t["A"] @ t["K"]}, "キー K を混ぜ"),
        (True, {"S": lambda t: t["QKᵀ"] / 2**0.5}, "マスクがかかっていない"),
        (True, {"A": lambda t: np.tril(softmax(t["QKᵀ"] / 2**0.5))}, "softmax のあとで"),
    ],
)
def test_a_slip_is_named_in_practice_only_and_counts_once_when_carried_on(masked, slip, said):
    link, graded = assigned(masked=masked), assigned(masked=masked, graded=True)
    entries, at = solved(link, 2, **slip), [name.replace("ᵀ", "") for name in STEPS].index(*slip)
    verdicts = [screen(link, 2, entries, step).output.text for step in range(7)]
    assert said in verdicts[at] and [verdict[0] for verdict in verdicts].count("✗") == 1
    assert screen(link, 2, entries, at).select("[aria-invalid=true]")
    for step in range(8):
        shown = screen(graded, 2, entries, step)
        assert not re.search("[✓✗△]", shown.text)
        assert not shown.select("[aria-invalid=true], a, code, [data-action=check]")
    page = report(receipt(graded, 2, **slip), assigned("marking.html", masked=masked, graded=True))
    assert marks(page)[2].count("×") == 1 and said in page.select_one(".bars").text
    line = workbook_of()[1]
    assert (line["No."], line["得点（7 点満点）"], line["最初に間違えた表"]) == (
        2,
        6,
        STEPS[at],
    )
    assert "未提出: 1、3–5" in page.text


def test_entries_are_read_as_people_type_them_and_stay_text():
    entries = solved(link := assigned(masked=True), 1)
    wide = str.maketrans("0123456789-.", "０１２３４５６７８９ー，")
    typed = {cell: f" {text.replace('inf', '∞').translate(wide)}" for cell, text in entries.items()}
    assert screen(link, 1, typed, 7).textarea.text == screen(link, 1, entries, 7).textarea.text
    for text, said in (('"><b>1', "数として読めません"), ("1e9", "大きすぎ")):
        pages = [screen(link, 1, entries | {"Q:0:1": text}, step) for step in (0, 3, 7)]
        assert said in pages[0].output.text and "Q の 1 行 2 列" in pages[2].text
        assert not any(page.b or page.textarea for page in pages)


def test_a_blank_table_is_not_done_and_no_mistake():
    link = assigned()
    entries = {cell: text for cell, text in solved(link, 1).items() if cell[0] not in "AZ"}
    entries["A:0:0"] = "0.5"
    assert "✗" not in screen(link, 1, entries, 5).text
    last = screen(link, 1, entries, 7)
    assert "A、Z に、空いているマス" in last.text
    assert [tab.text for tab in last.select("[data-marked]")] == STEPS[:5]
    page = report(last.textarea.text)
    assert marks(page) == {1: "○○○○○––"} and not page.select(".bars")
    assert page.select_one(".score").text == "5" and "全問正解は 0 人" in page.text


@pytest.mark.parametrize("typed", ["4番", "４ 番", "No. 4", "#4", "04"])
def test_a_number_is_read_as_students_write_it(typed):
    assert call("homework", "check_number", link=assigned(), number=typed)["number"] == 4


def test_bad_input_is_refused_by_name():
    for options, said in (
        ({"count": "501"}, "500"),
        ({"seed": "a"}, "シード"),
        ({"seed": ""}, "シード"),
        ({"title": " "}, "題"),
    ):
        assert said in assigned(**options)
    for number in ("0", "6", "1.5", "<b>", "", "23A1234"):
        asked = soup(call("homework", "check_number", link=assigned(), number=number)["html"])
        assert "1 から 5 までの整数" in asked.output.text and asked.input["value"] == number
    assert "切れている" in call("homework", "check_number", link=assigned()[:-5], number=None)


def test_the_english_edition_has_no_japanese(language):
    link = assigned(masked=True)
    entries = solved(link, 1, Q=lambda t: t["X"] @ t["W"][1])
    pages = [screen(link, 1, entries, step) for step in range(8)]
    pages.append(report(f"{pages[-1].textarea.text}\n" * 2 + "ATTN1-2-"))
    assert bool(japanese_in(str([pages, workbook_of()]))) == (language == "ja")


@pytest.mark.parametrize("root", [2**0.5, 1.41])
def test_the_look_up_table_has_the_exponential_of_every_score_by_either_root(root):
    link = assigned()
    for page in (screen(link, 1, {}, 5), soup(call("homework", "paper", link=link, number=1))):
        table = next(table for table in page.select("table") if "1.41" in table.text)
        rows = [[cell.text for cell in row.select("td")] for row in table.select("tr")][-4:]
        exponentials = dict(zip(rows[0] + rows[2], rows[1] + rows[3], strict=True))
        for dot in range(-2, 7):
            score = f"{dot / root:.2f}"
            assert float(exponentials[score]) == pytest.approx(
                math.exp(float(score)), rel=0.005, abs=0.006
            )
