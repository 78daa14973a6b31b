"""Homework, through the calls that its two pages make."""

import csv
import io
import json
import re
import textwrap
from base64 import b64decode
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from helpers import labs, softmax
from helpers.browser.page_api import serve
from helpers.cli import main
from helpers.files.link import squeezed
from tests.support.english import japanese_in

RELEASED = json.loads((Path(__file__).parents[1] / "data" / "homework-v1.json").read_bytes())
STEPS = ["Q", "K", "V", "QKᵀ", "S", "A", "Z"]


def call(module, name, **request):
    answer = json.loads(serve(module, name, json.dumps(request)))
    return answer.get("result") or answer["refusal"]


def soup(text):
    return BeautifulSoup(text, "html.parser")


def assigned(**options):
    usual = {
        "title": "Week 3",
        "count": "5",
        "seed": "1",
        "masked": False,
        "balanced": True,
        "graded": False,
    }
    shown = call("homework", "teacher_link", site="https://a/", **usual | options)
    return shown.partition("#set=")[2].partition("<")[0] or shown


def screen(link, number, entries, step, checked=True):
    return soup(
        call(
            "homework",
            "student_sheet",
            link=link,
            number=number,
            entries=entries,
            step=step,
            checked=checked,
        )
    )


def solved(link, number, **slips):
    """As a student works, from the matrices on screen and rounding on the way. A slip replaces one step."""

    def numbers(step, at):
        rows = screen(link, number, {}, step).select("table")[at].select("tr")
        return np.array([[float(it.text) for it in row.select("td")] for row in rows])

    X, W = numbers(0, 0), [numbers(at, 1) for at in range(3)]
    M = np.triu(np.full((3, 3), -np.inf), 1) if "S + M" in screen(link, number, {}, 4).text else 0
    ways = {
        **{name: lambda t, W=W: X @ W for name, W in zip("QKV", W, strict=True)},
        "QKᵀ": lambda t: t["Q"] @ t["K"].T,
        "S": lambda t: (t["QKᵀ"] / 2**0.5 + M).round(2),
        "A": lambda t: ((e := np.exp(t["S"]).round(2)) / e.sum(1, keepdims=True)).round(3),
        "Z": lambda t: (t["A"] @ t["V"]).round(2),
    }
    tables = {}
    for name in STEPS:
        tables[name] = slips.get(name.replace("ᵀ", ""), ways[name])({**tables, "X": X, "W": W})
    return {
        f"{name}:{i}:{j}": f"{it:g}"
        for name in STEPS
        for (i, j), it in np.ndenumerate(tables[name])
    }


def receipt(link, number, **slips):
    return screen(link, number, solved(link, number, **slips), 7).textarea.text


def report(pasted, link=""):
    answer = call("marking", "mark", pasted=pasted, link=link)
    while "done" in answer:
        answer = call("marking", "go_on")
    return soup(answer["html"])


def marks(page):
    return {
        int(row.th.text): "".join(it.text for it in row.select("td")[:7])
        for row in page.select("tbody tr")
    }


def csv_of(page):
    content = b64decode(page.select_one("a[download]")["href"].partition(",")[2])
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize("stored", RELEASED)
def test_a_link_and_a_receipt_of_version_1_open(stored):
    known = call("homework", "check_number", link=stored["link"], number=str(stored["number"]))
    assert (known["title"], known["number"]) == (stored["title"], stored["number"])
    X = [
        float(it.text) for it in screen(stored["link"], stored["number"], {}, 0).table.select("td")
    ]
    assert labs.worked(stored["code"]).scene["X"].ravel().tolist() == X
    for link in ("", stored["link"]):
        page = report(stored["receipt"], link)
        assert (
            marks(page) == {stored["number"]: stored["marks"]} and page.h2.text == stored["title"]
        )
        assert len(csv_of(page)) == stored["count"] + 1


@pytest.mark.parametrize("flags", [[], ["masked"], ["balanced"], ["masked", "balanced"]])
def test_a_number_gets_the_sheet_that_is_printed_and_honest_rounding_is_right(tmp_path, flags):
    main(
        [
            "worksheet",
            "--out",
            str(tmp_path),
            "--count",
            "12",
            "--seed",
            "77",
            *(f"--{it}" for it in flags),
        ]
    )
    printed = [
        row[1] for row in csv.reader((tmp_path / "marking.csv").read_text("utf-8").splitlines())
    ][1:]
    link = assigned(count="１２", seed="77", **{it: it in flags for it in ("masked", "balanced")})
    assert [screen(link, number, {}, 7).code.text for number in range(1, 13)] == printed
    assert marks(report(" ".join(receipt(link, it) for it in range(1, 13)))) == dict.fromkeys(
        range(1, 13), "○" * 7
    )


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
    entries, at = solved(link, 2, **slip), [it.replace("ᵀ", "") for it in STEPS].index(*slip)
    verdicts = [screen(link, 2, entries, step).output.text for step in range(7)]
    assert said in verdicts[at] and [it[0] for it in verdicts].count("✗") == 1
    assert screen(link, 2, entries, at).select("[aria-invalid=true]")
    for step in range(8):
        shown = screen(graded, 2, entries, step)
        assert not re.search("[✓✗△]", shown.text) and not shown.select(
            "[aria-invalid=true], code, [data-action=check]"
        )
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
        assert not any(it.b or it.textarea for it in pages)
    assert "空いているマス" in screen(link, 1, {}, 7).text
    assert not report(screen(link, 1, {}, 7).textarea.text).select(".bars")
    assert marks(report(screen(link, 1, {}, 7).textarea.text)) == {1: "×" * 7}


@pytest.mark.parametrize(
    "wrap",
    [
        lambda it: f'2026/12/29\t"山田, 花子"\t"{it}"\r\n',
        lambda it: it,
        lambda it: (
            f"先生へ。提出コードは{it}です。\nhttps://forms.example/d/{'1FAIpQL9' * 7}/view\n"
        ),
        lambda it: "Matt 1 wrote:\n" + textwrap.indent(textwrap.fill(it, 30), "> ") + "\nThanks\n",
        lambda it: "=\r\n".join(textwrap.wrap(it, 7)) + "\r\n",
        lambda it: "".join(chr(ord(c) + 0xFEE0) for c in it) + "\u3000",
    ],
)
def test_receipts_are_found_as_they_come(wrap):
    link = assigned()
    page = report("".join(wrap(receipt(link, it)) for it in (3, 1, 2)))
    assert marks(page) == dict.fromkeys((1, 2, 3), "○" * 7) and not page.select(".unusable")


@given(st.data())
def test_a_cut_receipt_is_named_and_costs_no_other(data):
    whole = RELEASED[0]["receipt"]
    head, tail = data.draw(st.integers(1, 100)), data.draw(st.integers(5, len(whole) - 1))
    for cut in (whole[head:], whole[:tail]):
        page = report(f"{cut}\n{whole}")
        assert marks(page) == {1: "○" * 7} and "1 行目" in page.select_one(".unusable").text


def test_repeated_foreign_and_forged_receipts_are_named_and_all_text_stays_text():
    link, other = assigned(title="=1+<b>"), assigned(title="<i>別", seed="2")
    lines = [
        receipt(link, 1, Z=lambda t: t["V"]), receipt(link, 1), receipt(link, 2), receipt(link, 2),
        receipt(other, 3), f"=HYPERLINK(1)<u> {receipt(link, 4)[:60]}", receipt(link, 5).replace("-5-", "-3-", 1),
        receipt(link, 5).replace("ATTN1", "ATTN2"), f"ATTN1-5-{squeezed(['a', 5, 1, 0, 0, 0, 5, *[[]] * 51])}",
    ]  # fmt: skip
    page = report("\n".join(lines))
    said = {
        int(re.search(r"(\d) 行目「", it.text)[1]): it.text for it in page.select(".unusable li")
    }
    causes = {
        1: "答えの違う重複",
        3: "同じ内容",
        5: "別の宿題「<i>別」",
        6: "切れて",
        7: "書き換え",
        8: "新しい版",
        9: "書き換え",
    }
    assert said.keys() == causes.keys() and all(causes[it] in said[it] for it in said)
    assert (
        page.h2.text == "=1+<b>"
        and not page.u
        and "全問正解は 2 人" in page.text
        and "未提出: 3–5" in page.text
    )
    rows = csv_of(page)
    assert [row[0] for row in rows[1:6]] == list("12345")
    assert "設定の違う" in report(receipt(assigned(graded=True), 1), assigned()).text
    assert len(rows) == 1 + 9 + 3 and not any(
        cell.startswith(tuple("=+-@")) for row in rows for cell in row
    )
    assert marks(report("\n".join(lines), other)) == {3: "○" * 7}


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
