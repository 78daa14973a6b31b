"""Homework, through the calls that its two pages make."""

import csv
import io
import re
import textwrap
from base64 import b64decode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import labs, softmax
from helpers.cli import main
from helpers.files.link import squeezed
from tests.support.english import japanese_in
from tests.support.homework import (
    STEPS,
    STORED_HOMEWORK,
    assigned,
    call,
    receipt,
    screen,
    solved,
    soup,
)


def report(pasted, link=""):
    answer = call("marking", "mark", pasted=pasted, link=link)
    while "done" in answer:
        answer = call("marking", "go_on")
    return soup(answer["html"])


def marks(page):
    return {
        int(row.th.text): "".join(cell.text for cell in row.select("td")[:7])
        for row in page.select("tbody tr")
    }


def csv_of(page):
    content = b64decode(page.select_one("a[download]")["href"].partition(",")[2])
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize("stored", STORED_HOMEWORK)
def test_a_link_and_a_receipt_of_version_1_open(stored):
    known = call("homework", "check_number", link=stored["link"], number=str(stored["number"]))
    assert (known["title"], known["number"]) == (stored["title"], stored["number"])
    X = screen(stored["link"], stored["number"], {}, 0).table.select("td")
    assert labs.worked(stored["code"]).scene["X"].ravel().tolist() == [float(x.text) for x in X]
    for link in ("", stored["link"]):
        page = report(stored["receipt"], link)
        assert marks(page) == {stored["number"]: stored["marks"]}
        assert page.h2.text == stored["title"] and len(csv_of(page)) == stored["count"] + 1


@pytest.mark.parametrize("flags", [[], ["masked"], ["balanced"], ["masked", "balanced"]])
def test_a_number_gets_the_sheet_that_is_printed_and_honest_rounding_is_right(tmp_path, flags):
    options = [f"--{flag}" for flag in flags]
    main(["worksheet", "--out", str(tmp_path), "--count", "6", "--seed", "77", *options])
    _, *rows = csv.reader((tmp_path / "marking.csv").read_text("utf-8").splitlines())
    link = assigned(count="６", seed="77", masked="masked" in flags, balanced="balanced" in flags)
    numbers = range(1, 7)
    assert [screen(link, number, {}, 7).code.text for number in numbers] == [row[1] for row in rows]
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
        assert not shown.select("[aria-invalid=true], code, [data-action=check]")
    page = report(receipt(graded, 2, **slip))
    assert marks(page)[2].count("×") == 1 and said in page.select_one(".bars").text
    assert csv_of(page)[2][:4] == ["2", "提出", "1", STEPS[at]] and "未提出: 1、3–5" in page.text


def test_entries_are_read_as_people_type_them_and_stay_text():
    entries = solved(link := assigned(masked=True), 1)
    wide = str.maketrans("0123456789-.", "０１２３４５６７８９ー，")
    typed = {cell: f" {text.replace('inf', '∞').translate(wide)}" for cell, text in entries.items()}
    assert screen(link, 1, typed, 7).textarea.text == screen(link, 1, entries, 7).textarea.text
    for text, said in (('"><b>1', "数として読めません"), ("1e9", "大きすぎ")):
        pages = [screen(link, 1, entries | {"Q:0:1": text}, step) for step in (0, 3, 7)]
        assert said in pages[0].output.text and "Q の 1 行 2 列" in pages[2].text
        assert not any(page.b or page.textarea for page in pages)
    assert "空いているマス" in screen(link, 1, {}, 7).text
    assert not report(screen(link, 1, {}, 7).textarea.text).select(".bars")
    assert marks(report(screen(link, 1, {}, 7).textarea.text)) == {1: "×" * 7}


@pytest.mark.parametrize(
    "wrap",
    [
        lambda code: f'2026/12/29\t"山田, 花子"\t"{code}"\r\n',
        lambda code: code,
        lambda code: (
            f"先生へ。提出コードは{code}です。\nhttps://forms.example/d/{'1FAIpQL9' * 7}/view\n"
        ),
        lambda code: (
            "Matt 1 wrote:\n" + textwrap.indent(textwrap.fill(code, 30), "> ") + "\nThanks\n"
        ),
        lambda code: "=\r\n".join(textwrap.wrap(code, 7)) + "\r\n",
        lambda code: "".join(chr(ord(c) + 0xFEE0) for c in code) + "\u3000",
    ],
)
def test_receipts_are_found_in_a_spreadsheet_a_mail_or_a_chat(wrap):
    link = assigned()
    page = report("".join(wrap(receipt(link, number)) for number in (3, 1, 2)))
    assert marks(page) == dict.fromkeys((1, 2, 3), "○" * 7) and not page.select(".unusable")


@given(st.data())
def test_a_cut_receipt_is_named_and_costs_no_other(data):
    whole = STORED_HOMEWORK[0]["receipt"]
    head, tail = data.draw(st.integers(1, 100)), data.draw(st.integers(5, len(whole) - 1))
    for cut in (whole[head:], whole[:tail]):
        page = report(f"{cut}\n{whole}")
        assert marks(page) == {1: "○" * 7} and "1 行目" in page.select_one(".unusable").text


def test_repeated_foreign_and_forged_receipts_are_named_and_all_text_stays_text():
    link, other = assigned(title="=1+<b>"), assigned(title="<i>別", seed="2")
    causes = [  # each pasted line, and why it cannot be used
        (receipt(link, 1, Z=lambda t: t["V"]), "答えの違う重複"),
        (receipt(link, 1), None),
        (receipt(link, 2), "同じ内容"),
        (receipt(link, 2), None),
        (receipt(other, 3), "別の宿題「<i>別」"),
        (f"=HYPERLINK(1)<u> {receipt(link, 4)[:60]}", "切れて"),
        (receipt(link, 5).replace("-5-", "-3-", 1), "書き換え"),
        (receipt(link, 5).replace("ATTN1", "ATTN2"), "新しい版"),
        (f"ATTN1-5-{squeezed(['a', 5, 1, 0, 0, 0, 5, *[[]] * 51])}", "書き換え"),
    ]
    page = report(pasted := "\n".join(line for line, _ in causes))
    expected = [(number, cause) for number, (_, cause) in enumerate(causes, 1) if cause]
    said = [item.text for item in page.select(".unusable li")]
    assert len(said) == len(expected)
    for number, cause in expected:
        assert any(f"{number} 行目「" in text and cause in text for text in said), number
    assert page.h2.text == "=1+<b>" and not page.u
    assert "全問正解は 2 人" in page.text and "未提出: 3–5" in page.text
    rows = csv_of(page)
    assert len(rows) == 1 + 9 + 3 and [row[0] for row in rows[1:6]] == list("12345")
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    assert "設定の違う" in report(receipt(assigned(graded=True), 1), assigned()).text
    assert marks(report(pasted, other)) == {3: "○" * 7}


def test_bad_input_is_refused_by_name():
    for options, said in (
        ({"count": "501"}, "500"),
        ({"seed": "a"}, "種"),
        ({"seed": ""}, "種"),
        ({"title": " "}, "題"),
    ):
        assert said in assigned(**options)
    for number in ("0", "6", "1.5", "<b>", ""):
        asked = soup(call("homework", "check_number", link=assigned(), number=number)["html"])
        assert "番号" in asked.output.text and asked.input["value"] == number
    assert "切れている" in call("homework", "check_number", link=assigned()[:-5], number=None)
    assert "見つかりません" in report("こんにちは").text
    for pasted, said in (("a" * 2_000_001, "長すぎます"), ("ATTN1-1-a " * 2001, "多すぎます")):
        assert said in call("marking", "mark", pasted=pasted, link="")


def test_the_english_edition_has_no_japanese(language):
    link = assigned(masked=True)
    entries = solved(link, 1, Q=lambda t: t["X"] @ t["W"][1])
    pages = [screen(link, 1, entries, step) for step in range(8)]
    pages.append(report(f"{pages[-1].textarea.text} " * 2 + "ATTN1-2-"))
    assert bool(japanese_in(str([pages, csv_of(pages[-1])]))) == (language == "ja")
