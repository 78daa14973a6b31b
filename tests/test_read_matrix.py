import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import read_matrix
from helpers.files.matrix_file import parse_matrix

INPUTS = Path(__file__).parent / "data" / "inputs"
LABELS, VALUES = ["犬", "骨", "それ"], [[1, 0, 0.5, 0], [0, 1, 0, -1.5], [1, 1, 0, 0]]
CLEAN = (INPUTS / "clean.csv").read_text(encoding="utf-8")


def parsed(text, **options):
    matrix = parse_matrix(text if isinstance(text, bytes) else text.encode(), **options)
    return matrix.labels, matrix.values.tolist()


@pytest.mark.parametrize("name", sorted(path.name for path in INPUTS.glob("[!r]*")))
def test_files_as_people_save_them(name):
    matrix = read_matrix(INPUTS / name)
    assert (matrix.labels, matrix.values.tolist()) == (LABELS, VALUES)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("empty-cell", "1 行目 3 列目.*空欄"),
        ("excel-error", "1 行目 4 列目.*#DIV/0!"),
        ("ragged", "2 行目 5 列目.*4 列で、5 列必要"),
    ],
)
def test_damaged_files_are_refused_with_the_place(name, message):
    with pytest.raises(ValueError, match=message):
        read_matrix(INPUTS / f"refuse-{name}.csv")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16", "utf-16-le", "utf-16-be"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", [",", ", ", "\t", ";", " ", "   ", "，", "、", "；", "　"])
def test_encodings_line_ends_and_delimiters(encoding, end, mark):
    assert parsed(CLEAN.replace(",", mark).replace("\n", end).encode(encoding)) == (LABELS, VALUES)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("1,0.5\n-2,3", None),
        ("x1,x2\n1,0.5\n-2,3", None),
        ("0,1\n1.0,0.5\n-2.0,3.0\n", None),  # pandas, index=False
        (",0,1\n0,1.0,0.5\n1,-2.0,3.0\n", ["0", "1"]),  # pandas
        ("     0    1\n犬  1.0  0.5\n骨 -2.0  3.0", ["犬", "骨"]),  # print(frame)
        ("     a    b\n犬  1.0  0.5\n骨 -2.0  3.0", ["犬", "骨"]),
        ("     a    b\n0  1.0  0.5\n1 -2.0  3.0", ["0", "1"]),
        ("token,1,2\n007,1,0.5\n1e3,-2,3", ["007", "1e3"]),
        ('"a,""b""",1,"0,5"\n" c ",-2,3', ['a,"b"', " c "]),
        ("、,1,0.5\n。,-2,3", ["、", "。"]),
        ("NA,1,0.5\n[CLS],-2,3", ["NA", "[CLS]"]),
        ("ｲﾇ１,1,0.5\nｲﾇ１,-2,3", ["ｲﾇ１", "ｲﾇ１"]),
        ("room 12\t1\t0,5\nroom 13\t-2\t3", ["room 12", "room 13"]),
        ("1;0,5\n-2,0;3.0", None),
        ("表 1\n\n語 x1 x2\n犬 1 0.5\n骨 -2 3", ["犬", "骨"]),
        (",,,,\n,犬,1,0.5,,\n,,,,\n,骨,-2,3,,", ["犬", "骨"]),
        ("犬\t(1,0.5)\n骨\t(-2,3)", ["犬", "骨"]),
        ("犬（１、０。５）\n骨（ー２、３）", ["犬", "骨"]),
        ("X = np.array([[1, .5], [-2, 3]])", None),
    ],
)
def test_other_layouts(text, labels):
    assert parsed(text) == (labels, [[1, 0.5], [-2, 3]])


@given(st.integers(1, 6), st.integers(1, 30), st.integers(0, 999))
def test_what_numpy_writes(height, width, seed):
    matrix = np.random.default_rng(seed).normal(size=(height, width)).round(4)
    texts = [str(matrix), repr(matrix), str(matrix.tolist())]
    for options in ({}, {"delimiter": ","}, {"header": "my matrix"}):
        np.savetxt(buffer := io.StringIO(), matrix, **options)
        texts.append(buffer.getvalue())
    assert [parsed(text) for text in texts] == [(None, matrix.tolist())] * 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n3,nan", "2 行目 2 列目.*nan"),
        ("犬,#N/A,#N/A\n骨,1,2", "1 行目 2 列目"),
        ("nan,1\nnan,2", "1 行目 1 列目"),
        ("1e999,1", "1 行目 1 列目"),
        ("1,2\nl,4\n5,6", "2 行目 1 列目.*ラベルなのか"),
        ("番,x1,x2\n1,5,6\n2,7,8", "2 行目 1 列目.*ラベルなのか"),
        ("0,1,2\n3,4,5", "1 行目 1 列目.*列の番号なのか"),
        ("1\t1,234\n2\t3", "1 行目 2 列目.*桁区切り"),
        ("1.234;0,5\n2;3", "1 行目 2 列目.*桁区切り"),
        ("1 2\n3 4 5\n6 7 8", "1 行目 3 列目"),
        ("1,2\n3,4\n5,6,7", "3 行目 3 列目.*多すぎ"),
        ("a,b,c\n1,2\n3,4", "2 行目 3 列目"),
        ("犬,1,2\nメモ\n骨,3,4", "2 行目 2 列目"),
        ("犬,1,2\n骨,3,4\n合計,4,6", "3 行目 1 列目.*合計"),
        ("[[1 2]\n ...\n [3 4]]", "2 行目"),
        ("犬,1²,2", "1 行目 2 列目"),
        ("a,b\n", "数の並んだ行"),
        (" \n", "空"),
        (b"1,2\n\x81,3", "2 行目を文字として"),
        (b"PK\x03\x04rest", "CSV として保存"),
        (b"\xd0\xcf\x11\xe0rest", "CSV として保存"),
    ],
)
def test_nothing_is_guessed(text, message):
    with pytest.raises(ValueError, match=message):
        parsed(text)


def test_keywords_settle_what_is_ambiguous():
    assert parsed("0,1,2\n3,4,5", header=False) == (None, [[0, 1, 2], [3, 4, 5]])
    assert parsed("0,1,2\n3,4,5", header=True) == (None, [[3, 4, 5]])
    assert parsed("1,2\nl,4\n5,6", labels=True) == (["1", "l", "5"], [[2], [4], [6]])


def test_large_and_missing_files(tmp_path):
    (tmp_path / "big.csv").write_bytes(b"1,2\n" * 250_001)
    for path, message in (
        (tmp_path / "big.csv", "1 MB"),
        (tmp_path / "no.csv", "見つかりません"),
        (tmp_path, "開けません"),
    ):
        with pytest.raises(ValueError, match=message):
            read_matrix(path)


@given(st.text('01.,;\t \n"([])-e犬、', max_size=25))
def test_any_text_gives_a_finite_matrix_or_a_refusal(text):
    try:
        labels, values = parsed(text)
    except ValueError as error:
        assert "行目" in str(error) or "空" in str(error)
    else:
        assert (
            np.isfinite(values).all() and np.size(values) and len(labels or values) == len(values)
        )
