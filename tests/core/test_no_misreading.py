"""A table is read exactly or refused. Where it has two readings, the reader picks one."""

import ast
import csv
import io
import json
import random
import re

import numpy as np
import pandas as pd
import pytest

from helpers import labs, read_matrix
from tests.support import DATA
from tests.support.board import controls, open_drawer, send, text_of, upload, use

MISREAD = json.loads((DATA / "misread.json").read_bytes())
WORDS = ["cat", "犬", "それ", "no", "word", "index", "the", "ice cream", "x1", "[CLS]", "'s", "a,b"]
HEADINGS = ["pos", "neg", "no", "yes", "index", "id", "size", "is big", "x", "y", "位置", "名詞"]
CORNERS = ["word", "token", "city", "name", "pos", "index", "単語"]


@pytest.fixture
def read(tmp_path):
    def read(text, **arguments):
        (tmp_path / "table.txt").write_text(text, encoding="utf-8", newline="")
        matrix = read_matrix(tmp_path / "table.txt", **arguments)
        return matrix.labels, matrix.values.tolist()

    return read


def offered(refusal):
    """The keyword arguments that a refusal names."""
    found = re.findall(r"([a-z_]+)=(True|False|\[[\d, ]*\])", str(refusal))
    return [{name: ast.literal_eval(value)} for name, value in found]


@pytest.mark.parametrize("case", MISREAD, ids=[case["kind"] for case in MISREAD])
def test_a_text_that_was_once_misread_is_right_or_refused(read, case):
    right = case["right"] and tuple(case["right"].values())
    try:
        found = read(case["text"])
    except ValueError as refusal:
        assert "行目" in str(refusal)
        if right and offered(refusal):
            assert read(case["text"], **offered(refusal)[0]) == right
    else:
        assert found == right


@pytest.mark.parametrize(
    ("text", "first_rows"),
    [
        ("0,1,2\n3,4,5\n6,7,8", [[3, 4, 5], [0, 1, 2]]),
        ("0,1\n5,1\n2,0", [[5, 1], [0, 1]]),
        ("index,0,1\ndog,3,0\nbone,0,2", [[3, 0], [0, 1]]),
        ("0,1\n1.0,0.5\n-2.0,3.0", [[1, 0.5], [0, 1]]),
        ("dim,1,2\n犬,1,0.5\n骨,-2,3", [[1, 0.5], [1, 2]]),
        ("token,0,1\n犬,5,7\n骨,2,3", [[5, 7], [0, 1]]),
        ("city,2010,2020\nOslo,580,690\nLima,7,9", [[580, 690], [2010, 2020]]),
        ("my matrix\n1 5 6\n2 7 8", [[5, 6], [1, 5, 6]]),
        ("0,0.5,1.5\n1,2.5,3.5", [[0.5, 1.5], [0, 0.5, 1.5]]),
        ("token,x,y\n007,5,6\n8,7,8", [[5, 6], [7, 5, 6]]),
        ("cat,101,0.5\ndog,205,1.5", [[0.5], [101, 0.5]]),
        ("word,pos,x\ncat,1,5\ndog,2,7", [[5], [1, 5]]),
        (",word,x\n0,cat,5\n4,dog,7", [[5], [0, 5]]),
        ("位置,単語,id,x\n1,犬,101,5\n2,骨,205,7", [[5], [101, 5]]),
        ("1,犬,5,6,\n2,骨,7,8,2 回目", [[5, 6]]),
    ],
)
def test_each_reading_can_be_had_by_its_argument_and_by_its_button(read, text, first_rows):
    with pytest.raises(ValueError, match="区別できません") as refusal:
        read(text)
    assert [read(text, **argument)[1][0] for argument in offered(refusal.value)] == first_rows
    for at, first_row in enumerate(first_rows):
        before = (lab := labs.naive()).scene
        send(lab, "paste", value=text)
        buttons = controls(lab, "[data-action=reading]")
        assert len(buttons) == len(first_rows) and lab.scene == before
        use(lab, f"reading:{buttons[at]['data-value']}")
        assert lab.scene["X"][0].tolist() == first_row
        assert not controls(lab, "[data-action=reading]")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("# the input\nX = np.array([\n    [0, 1],  # dog [1]\n    [1, -0.5],  # bone\n])\n", None),
        ("W = torch.tensor([(0, 1), (1, -.5)], dtype=float)  # 2×2", None),
        (r"\begin{bmatrix}0 & 1 \\ 1 & -0.5\end{bmatrix}", None),
        ("[0, 1]\n[1, -0.5]", None),
        ("# a1,a2\n0,1\n1,-0.5", None),
        ("# a1 a2\n0 1\n1 -0.5", None),
        ('"V1","V2"\n0,1\n1,-0.5', None),
        ("dog: 0, 1\nice cream: 1, -0.5", ["dog", "ice cream"]),
        ("犬: 0 1\n骨: 1 -0.5", ["犬", "骨"]),
        ("犬：０、１\n骨：１、－０．５", ["犬", "骨"]),
        ("犬：0 1\n骨：1 -0.5", ["犬", "骨"]),
        ("犬 (0, 1)\n: (1, -0.5)", ["犬", ":"]),
        ("w\tx\ty\n犬:\t0\t1\n骨:\t1\t-0.5", ["犬", "骨"]),
    ],
)
def test_where_the_notation_leaves_no_doubt_there_is_none(read, text, labels):
    assert read(text) == (labels, [[0, 1], [1, -0.5]])


@pytest.mark.parametrize(
    "code",
    [
        "X = np.transpose({})",
        "X = 2 * np.array({})",
        "X = np.array({}).T",
        "X = {}\nX = -X",
        "X += {}",
    ],
)
def test_code_that_goes_on_to_change_its_matrix_is_refused(read, code):
    with pytest.raises(ValueError, match="行目"):
        read(code.format("[[1, 2],  # a\n [3, 4]]"))


@pytest.mark.parametrize("header", ["", "0,1\n"])
def test_the_shape_of_the_open_W_settles_whether_0_1_is_a_header(header):
    send(lab := labs.worked(), "paste", value=f"{header}0,1\n0,3\n2,0\n1,0")
    assert lab.scene["W_Q"].tolist() == [[0, 1], [0, 3], [2, 0], [1, 0]]
    send(lab, "paste", value="0,1\n5,5\n6,6")
    assert len(controls(lab, "[data-action=reading]")) == 2


def test_a_value_that_has_stuck_to_its_label_is_refused_beside_a_tab_too(read):
    with pytest.raises(ValueError, match="ラベルの一部"):
        read("猫: 1.5\t0\n魚: 0\t1")


def test_a_lab_asks_its_questions_in_turn_and_forgets_one_that_is_ignored():
    table = b"word,2020,2021,id\ncat,0.5,1.5,101\ndog,2.5,3.5,205"
    upload(lab := labs.naive(), "matrix", table)
    assert text_of(lab, ".ac-drawer [role=alert] p").endswith(
        "見出しなのか値なのか、区別できません。"
    )
    use(lab, "reading:見出しとして読む")
    use(lab, "reading:番号として除く")
    assert lab.scene.tokens == ("cat", "dog") and lab.scene["X"][1].tolist() == [2.5, 3.5]
    upload(lab, "matrix", table)
    send(lab, "menu", value="")
    open_drawer(lab)
    assert not controls(lab, "[data-action=reading]")


def written_by_csv(frame, corner, rng):
    writer = csv.writer(
        text := io.StringIO(),
        delimiter=rng.choice(",\t;"),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    )
    writer.writerows([[corner, *frame.columns]] if rng.random() < 0.7 else [])
    writer.writerows(frame.itertuples())
    return text.getvalue(), list(frame.index)


def written_by_numpy(frame, corner, rng):
    mark = rng.choice([",", " ", "\t"])
    header = rng.choice(["", mark.join(map(str, frame.columns))])
    form = rng.choice(["%.18e", "%.2f", "%8.3f"])
    np.savetxt(text := io.StringIO(), frame.to_numpy(), form, mark, header=header)
    return rng.choice([text.getvalue(), str(frame.to_numpy()), repr(frame.to_numpy())]), None


def written_by_pandas(frame, corner, rng):
    words = list(frame.index)
    named = frame.rename_axis(corner)
    listed = named.reset_index(allow_duplicates=True)
    last = listed.iloc[:, [*range(1, listed.shape[1]), 0]]
    table, index = rng.choice(
        [(frame, True), (named, True), (listed, True), (listed, False), (last, True), (last, False)]
    )
    if rng.random() < 0.15:
        table, index = frame.reset_index(drop=True), rng.random() < 0.5
        words = list(map(str, table.index)) if index else None
    if index and rng.random() < 0.3:
        return table.to_string(), words
    mark, decimal = rng.choice([",.", "\t.", ";,"])
    return table.to_csv(sep=mark, decimal=decimal, index=index), words


def random_table(rng):
    """A text, and the labels and values that were written into it."""
    height, width = rng.randint(2, 6), rng.randint(2, 5)
    numbers = np.random.default_rng(rng.getrandbits(32)).normal(size=(height, width))
    headings = rng.choices(
        [
            rng.sample(HEADINGS, width),
            [f"x{at}" for at in range(width)],
            range(width),
            range(2020, 2020 + width),
        ],
        weights=[12, 6, 1, 1],
    )[0]
    whole = rng.random() < 0.3
    values = (2 * numbers).astype(int) if whole else numbers.round(2)
    frame = pd.DataFrame(values, rng.sample(WORDS, height), headings)
    writer = rng.choice([written_by_csv, written_by_numpy, written_by_pandas, written_by_pandas])
    text, labels = writer(frame, rng.choice(CORNERS), rng)
    return text, (labels, values.tolist())


def test_random_tables_are_read_exactly_or_refused_and_nine_in_ten_are_read(read):
    rng, refused = random.Random(0), 0
    for _ in range(500):
        text, right = random_table(rng)
        try:
            assert read(text) == right, text
        except ValueError:
            refused += 1
    assert 0 < refused <= 50
