"""Marking a class's receipts, through the calls that the marking page makes."""

import textwrap
import zlib
from base64 import b32encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.homework import (
    STORED_HOMEWORK,
    assigned,
    call,
    marks,
    receipt,
    report,
    screen,
    workbook_of,
)

PERFECT, EMPTY = "○" * 7, "–" * 7
SCORE = "得点（7 点満点）"


def empty_receipt(link, number):
    return screen(link, number, {}, 7).textarea.text


@pytest.mark.parametrize(
    "wrap",
    [
        lambda code: f'2026/12/29\t"山田, 花子"\t"{code}"\r\n',
        lambda code: code,
        lambda code: f"ATTN: 3rd period, ATTN: 1-2-3, ATTN: 2nd floor\n{code}\n",
        lambda code: f'"Here it is, he said\n{code}\n',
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
    assert marks(report(wrap(STORED_HOMEWORK[0]["receipt"]))) == {1: PERFECT}
    link = assigned()
    page = report("".join(wrap(receipt(link, number)) for number in (3, 1, 2)))
    assert marks(page) == dict.fromkeys((1, 2, 3), PERFECT) and not page.select(".unusable")


def test_a_receipt_is_letters_and_digits_in_any_case():
    handed_in = receipt(assigned(title="第 3 回"), 2)
    assert handed_in.isascii() and handed_in.isalnum()
    for changed in (handed_in.lower(), handed_in.capitalize()):
        assert marks(report(f"{changed} thank you")) == {2: PERFECT}
    spoiled = report(STORED_HOMEWORK[0]["receipt"].lower())
    assert "No. 1 途中で切れているか、書き換え" in spoiled.select_one(".unusable").text


@given(st.data(), st.sampled_from([STORED_HOMEWORK[0], STORED_HOMEWORK[2]]))
def test_a_cut_receipt_is_named_and_costs_no_other(data, stored):
    whole = stored["receipt"]
    head, tail = data.draw(st.integers(1, 100)), data.draw(st.integers(5, len(whole) - 1))
    for cut in (whole[head:], whole[:tail]):
        page = report(f"{cut}\n{whole}", stored.get("key", ""))
        assert marks(page) == {stored["number"]: stored["marks"]}
        assert "1 行目" in page.select_one(".unusable").text


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_the_rest_of_a_row_stays_beside_its_marks_as_text(delimiter):
    link = assigned(title="3-1")
    rows = [
        ["時刻", "名前", "提出コード", "感想"],
        ["2026/12/29 9:05", '"山﨑, ﾊﾅｺ"', receipt(link, 2), '"難しい。\n<u>でも</u> ""楽しい"""'],
        ["007", "=1+1", f'"先生へ\n{receipt(link, 1)}\n"', "Mar 3"],
        ["", "Ann", f'"{empty_receipt(link, 3)}\n"', "TRUE"],
    ]
    page = report("\r\n".join(map(delimiter.join, rows)))
    assert (
        '2026/12/29 9:05 · 山﨑, ﾊﾅｺ · 難しい。 <u>でも</u> "楽しい"'
        in page.select("tbody")[1].text
    )
    assert not page.u
    lines = workbook_of()
    assert list(lines[0])[:7] == ["No.", "時刻", "名前", "提出コード", "感想", "状態", SCORE]
    assert [list(line.values())[:7] for line in lines[:4]] == [
        [1, "007", "=1+1", "先生へ", "Mar 3", "提出", 7],
        [2, "2026/12/29 9:05", "山﨑, ﾊﾅｺ", "", '難しい。 <u>でも</u> "楽しい"', "提出", 7],
        [3, "", "Ann", "", "TRUE", "提出", 0],
        [4, "", "", "", "", "未提出", ""],
    ]
    assert lines[0]["題"] == "3-1" and "見出しとして読みました: 時刻 · 名前" in page.text


@pytest.mark.parametrize("delimiter", ["\t", ","])
@pytest.mark.parametrize("headings", [[], [["Timestamp", "Name", "Receipt"]]])
def test_every_pasted_row_has_a_line_with_its_score_or_the_reason_for_none(delimiter, headings):
    link = assigned(count="2")
    rows = [
        ["2026/12/29 9:01", "<r><t>Abe</t></r>", "I forgot"],
        ["2026/12/29 9:02", "Baba", receipt(link, 1)],
        ["2026/12/29 9:03", "Chiba", ""],
        ["2026/12/29 9:04", "Doi", empty_receipt(link, 1)],
        ["2026/12/29 9:05", "Endo"],
    ]
    page = report("\n".join(map(delimiter.join, [*headings, *rows, []])))
    assert all(row[1] in page.text for row in rows)
    name = "Name" if headings else "元の行の 2 列目"
    lines = workbook_of(chosen=[page.select("input")[1]["value"]])
    assert [(line["No."], line[name], line["状態"], line[SCORE]) for line in lines] == [
        (1, "Doi", "提出", 0),
        (1, "Baba", "不採用", 7),
        (2, "", "未提出", ""),
        *(("", rows[at][1], "採点できず", "") for at in (0, 2, 4)),
    ]
    assert all("提出コードがありません" in line["備考"] for line in lines[3:])


def test_two_receipts_for_one_number_count_only_once_the_teacher_has_chosen():
    link = assigned()
    pasted = f"山田\t{receipt(link, 3)}\n佐藤\t{empty_receipt(link, 3)}\n"
    page = report(pasted)
    assert marks(page) == {3: f"{PERFECT} {EMPTY}"} and "（No. 3）" in page.text
    assert [label.text for label in page.select("label")] == ["山田 1 行目", "佐藤 2 行目"]
    assert [(line["状態"], line[SCORE]) for line in workbook_of()[2:4]] == [
        ("未選択", 7),
        ("未選択", 0),
    ]
    # The choice holds when a late row is pasted above.
    chosen = [page.input["value"]]
    page = report(f"鈴木\t{receipt(link, 1)}\n{pasted}", chosen=chosen)
    lines = [(line["元の行の 1 列目"], line["状態"]) for line in workbook_of(chosen)[2:4]]
    assert lines == [("山田", "提出"), ("佐藤", "不採用")]
    assert "全問正解は 2 人" in page.text and not page.select(".conflict")


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("山田\t{good}\n佐藤\t{good}", f"{PERFECT} {PERFECT}"),
        ("{good}\n{good}", f"{PERFECT} {PERFECT}"),
        ("山田\t{good}\t{empty}", f"{PERFECT} {EMPTY}"),
        ("山田\t{good} {good}", PERFECT),
        ("山田\t{good}\n山田\t{good}", PERFECT),
        ("直しました。\n{good}\n\n> 提出します。\n> {empty}", PERFECT),
        (">> {empty}\n{good}", PERFECT),
        ("> {good}", PERFECT),
    ],
)
def test_what_is_a_conflict(layout, expected):
    link = assigned()
    page = report(layout.format(good=receipt(link, 1), empty=empty_receipt(link, 1)))
    assert marks(page) == {1: expected}
    assert bool(page.select(".conflict")) == (" " in expected)


def test_graded_homework_is_marked_only_through_the_teachers_link():
    options = {"graded": True, "seed": "424242"}
    students, teachers = assigned(**options), assigned("marking.html", **options)
    handed_in = receipt(students, 2)
    for link in ("", students):
        assert "先生用の採点ページでだけ" in report(handed_in, link).text
    for link in (assigned("marking.html", graded=True), assigned(seed="424242")):
        page = report(handed_in, link)
        assert not marks(page) and "別のリンク" in page.text and "424242" not in page.text
    assert marks(report(handed_in, teachers)) == {2: PERFECT}
    assert call("homework", "check_number", link=teachers, number="2")["link"] == students


def test_what_cannot_be_marked_is_named_with_its_row():
    link, other = assigned(title="=1+<b>"), assigned(title="<i>別", seed="2")
    forged = b32encode(zlib.compress(str([1, 5, 1, 0, 0, 0, 0, 5, *[[]] * 51]).encode())).decode()
    causes = {
        receipt(other, 3): "別の宿題「<i>別」",
        f"=HYPERLINK(1)<u> {receipt(link, 4)[:60]}": "切れて",
        receipt(link, 5).replace("N005", "N003", 1): "書き換え",
        receipt(link, 5).replace("ATTN2", "ATTN3"): "新しい版",
        f"ATTN2N005{forged}": "題は",
        STORED_HOMEWORK[0]["code"].lower(): "これは問題コード",
    }
    pasted = "".join(f"生徒 {line}\t{text}\n" for line, text in enumerate(causes, 1))
    page = report(pasted + receipt(link, 1), link)
    said = [item.text for item in page.select(".unusable li")]
    for line, (text, cause) in enumerate(zip(said, causes.values(), strict=True), 1):
        assert f"{line} 行目: 生徒 {line}" in text and cause in text
    assert page.h2.text == "=1+<b>" and not page.select("u, i") and "未提出: 2–5" in page.text
    lines = workbook_of()
    assert [line["状態"] for line in lines] == ["提出"] + ["未提出"] * 4 + ["採点できず"] * 6
    assert lines[0]["題"] == "=1+<b>"
    assert marks(report(pasted, other)) == {3: PERFECT}


def test_a_paste_with_nothing_or_too_much_in_it_is_refused():
    assert "見つかりません" in report("").text and "見つかりません" in report("こんにちは").text
    assert "長すぎます" in report("a" * 2_000_001).text
    assert "多すぎます" in report("ATTN1-1-a " * 2001).text
    assert "行が多すぎます" in report("a\tb\n" * 2001).text
