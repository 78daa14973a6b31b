"""Reading a matrix from a file or from pasted text."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import labs, read_matrix
from helpers.files.matrix_file import parse_matrix
from tests.support import DATA
from tests.support.board import send, status

INPUTS = DATA / "inputs"
PASTED = INPUTS.with_name("pasted")
EXPECTED = json.loads((PASTED / "expected.json").read_bytes())
LABELS, VALUES = ["犬", "骨", "それ"], [[1, 0, 0.5, 0], [0, 1, 0, -1.5], [1, 1, 0, 0]]
CLEAN = (INPUTS / "clean.csv").read_text(encoding="utf-8")


def parsed(text, **options):
    matrix = parse_matrix(text if isinstance(text, bytes) else text.encode(), **options)
    return matrix.labels, matrix.values.tolist()


@pytest.mark.parametrize("name", sorted(path.name for path in INPUTS.glob("[!r]*")))
def test_files_are_read_as_people_save_them(name):
    matrix = read_matrix(INPUTS / name)
    assert (matrix.labels, matrix.values.tolist()) == (LABELS, VALUES)


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_what_other_programs_print_is_read(name, end):
    text = (PASTED / name).read_text(encoding="utf-8").replace("\n", end)
    assert len(EXPECTED) == 10 and parsed(text) == tuple(EXPECTED[name].values())


@given(
    st.lists(
        st.sampled_from(["犬", "それ", "表", "ソ", "ｲﾇ", "①", "髙", "cat"]), min_size=1, max_size=3
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "cp932", "utf-16", "utf-32"]),
    st.sampled_from(",\t "),
)
def test_the_encoding_of_even_a_tiny_file_is_found(words, encoding, mark):
    text = "\n".join(f"{word}{mark}-2" for word in words)
    assert parsed(text.encode(encoding)) == (words, [[-2]] * len(words))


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


@pytest.mark.parametrize("mark", [",", ", ", "\t", ";", " ", "   ", "，", "、", "；", "　"])
def test_every_delimiter_is_read(mark):
    assert parsed(CLEAN.replace(",", mark).encode("cp932")) == (LABELS, VALUES)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16", "utf-16-le", "utf-16-be"]
)
def test_every_encoding_is_read_with_every_line_end(encoding):
    for end, mark in (("\n", ","), ("\r\n", "\t"), ("\r", "、")):
        text = CLEAN.replace(",", mark).replace("\n", end)
        assert parsed(text.encode(encoding)) == (LABELS, VALUES)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("1,0.5\n-2,3", None),
        ("X（2×2）\n犬       1     0.5\n見つけた -2    3", ["犬", "見つけた"]),
        ("...,1,0.5\n?,-2,3", ["...", "?"]),
        ("x1,x2\n1,0.5\n-2,3", None),
        (",0,1\n0,1.0,0.5\n1,-2.0,3.0\n", ["0", "1"]),  # pandas
        ("     0    1\n犬  1.0  0.5\n骨 -2.0  3.0", ["犬", "骨"]),  # print(frame)
        ("     a    b\n犬  1.0  0.5\n骨 -2.0  3.0", ["犬", "骨"]),
        ("     a    b\n0  1.0  0.5\n1 -2.0  3.0", ["0", "1"]),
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
        ("Parameter containing:\ntensor([[ 1.0, 0.5],\n [-2.0, 3.0]], requires_grad=True)", None),
        (
            "tensor([[1, .5], [-2, 3]], device='cuda:0',\n  dtype=torch.bfloat16, grad_fn=<TBackward0>)",
            None,
        ),
        ("W_Q2 tensor([[[[1, .5], [-2, 3]]]])", None),
        ("torch.Size([2, 2])\ntensor([[1, .5], [-2, 3]])", None),
        ("tf.Tensor(\n[[ 1.   0.5]\n [-2.   3. ]], shape=(2, 2), dtype=float32)", None),
        ("[\n  [1, 0.5,],\n  [-2, 3],\n]", None),
        ('[["犬", 1, 0.5], ["骨", -2, 3]]', ["犬", "骨"]),
        ("A = [1, 0.5;\n  -2, 3];", None),
        ("X =\n\n    1.0000    0.5000\n   -2.0000    3.0000\n", None),
        ('"a"\t"b"\n"4"\t1\t0.5\n"9"\t-2\t3', ["4", "9"]),
        ('"","V1","V2"\n"1",1,0.5\n"2",-2,3', ["1", "2"]),
        ("  V1  V2\n1  1 0.5\n2 -2 3.0", ["1", "2"]),
        ("     [,1] [,2]\n[1,]    1  0.5\n[2,]   -2  3.0", ["[1,]", "[2,]"]),
        ('",1,0.5\n",-2,3', ['"', '"']),
        ('"the\ntoken"\tx\ty\n""""\t1\t0.5\na\t-2\t3', ['"', "a"]),
        ("2 2\n, 1 0.5 \n7 -2 3 \n", [",", "7"]),
        (", 1 0.5\n; -2 3", [",", ";"]),
        ("表 1\na,b (1, 0.5)\n骨 (-2, 3)", ["a,b", "骨"]),
        ("犬,1,0.5,主語 (名詞)\n骨,-2,3,目的語 (名詞)", ["犬", "骨"]),
        ("token,x1,x2,memo\n犬,1,0.5,\n骨,-2,3,", ["犬", "骨"]),
        ("```csv\n1,0.5\n-2,3\n```", None),
        ("  token    0    1\n0     犬  1.0  0.5\n1     骨 -2.0  3.0", ["犬", "骨"]),
        ("     a    b token\n0  1.0  0.5     犬\n1 -2.0  3.0     骨", ["犬", "骨"]),
        ("     0    1 token\n0  1.0  0.5     犬\n1 -2.0  3.0     骨", ["犬", "骨"]),
        ("[1, 0.5; -2 3]", None),
        ("X = [1 0.5\n    -2 3]", None),
        ("犬［１，０．５］\n骨［－２，３］", ["犬", "骨"]),
        ("2026/12/25\n語,次元 1,次元 2\n犬,1,0.5\n骨,-2,3", ["犬", "骨"]),
        ("  token x1  x2\n1    犬  1 0.5\n2    骨 -2 3.0", ["犬", "骨"]),
        ("         0    1\ntoken\n犬      1.0  0.5\n骨     -2.0  3.0", ["犬", "骨"]),
        (r"\begin{tabular}{rr}\toprule 0 & 1 \\ \midrule 1 & 0.5 \\ -2 & 3 \end{tabular}", None),
        (r"\begin{array}{rr}1 & 0.5 \\ \hline -2 & 3 \end{array}", None),
        (",x1,x2,label\n犬,1,0.5,動物\n骨,-2,3,物", ["犬", "骨"]),
        ("1,0.5,犬\n-2,3,骨", ["犬", "骨"]),
        (",0,1,word\n0,1,0.5,犬\n1,-2,3,骨", ["犬", "骨"]),
        ("1,犬,1,0.5\n2,骨,-2,3", ["犬", "骨"]),
        ("犬,1,0.5,主語\n骨,-2,3", ["犬", "骨"]),
        ("語,品詞,x1,x2,メモ\n犬,名詞,1,0.5,\n骨,名詞,-2,3,目的語", ["犬", "骨"]),
        ("word,no,index\n犬,1,0.5\n骨,-2,3", ["犬", "骨"]),
        ("pos,word,pos,neg\n1,犬,1,0.5\n2,骨,-2,3", ["犬", "骨"]),
        (",2020,2021\n犬,1,0.5\n骨,-2,3", ["犬", "骨"]),
        ("           is big  x\nice cream       1 .5\ntea            -2  3", ["ice cream", "tea"]),
        ('token,embedding\n犬,"[1, 0.5]"\n骨,"[-2, 3]"', ["犬", "骨"]),
        ("表 2\n\n語 | 1 | 2\n:-|-:|-:\n**犬** | $1$ | 0.5\na\\|b | -2 | 3", ["犬", "a|b"]),
        ("|   0 |   1 |\n|----:|----:|\n|   1 | 0.5 |\n|  -2 |   3 |", None),
        ("| 語 | 埋め込み |\n|---|---|\n| 犬 | $(1, 0.5)$ |\n| 骨 | $(-2, 3)$ |", ["犬", "骨"]),
        ("| 1 | 0.5 |\n| -2 | 3 |", None),
        (
            "$$\nQ = XW_Q \\approx \\begin{bmatrix} 1 & 0.5 \\\\[2pt] -2 & \\mathbf{3} \\\\ \\end{bmatrix}\n$$",
            None,
        ),
        (
            r"X=\left(\begin{array}{cc}1&0.5\\-2&3\end{array}\right)"
            r"\begin{matrix}\leftarrow\text{犬}\\\leftarrow\mathrm{そ}\mathrm{れ}\end{matrix}",
            ["犬", "それ"],
        ),
        (
            r"\begin{tabular}{l|rr} & 1 & 2 \\ \hline a\_b & $1$ & 0.5 \\ c & -2 & 3 \end{tabular}",
            ["a_b", "c"],
        ),
    ],
)
def test_one_matrix_is_read_from_many_layouts(text, labels):
    assert parsed(text) == (labels, [[1, 0.5], [-2, 3]])


@given(st.integers(1, 6), st.integers(1, 30), st.integers(0, 999))
def test_what_numpy_writes_is_read_back(height, width, seed):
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
        ("#REF!,1\n#REF!,2", "1 行目 1 列目"),
        ("犬 1,0,2\n骨 0,1,2", "1 行目 1 列目.*ラベルの一部"),
        ("語,x1,x2\n犬,,\n鳥,1,1\n魚,0,1", "2 行目 2 列目.*値がありません"),
        ("犬,1/2,1/2\n猫,0,1\n鳥,1,0", "1 行目 2 列目.*1/2"),
        ("犬\t100%\t0%\n猫\t0.5\t0.5", "1 行目 2 列目"),
        ("犬　１　０\n猫,0,1\n鳥,1,1", "1 行目"),
        ("犬、1、0\n猫 0 1\n鳥 1 1", "1 行目"),
        ("犬 (1, 0)。\n猫 (0, 1)\n鳥 (1, 1)", "1 行目"),
        ("犬 (1/2, 1/2)\n猫 (0, 1)\n鳥 (1, 1)", "1 行目"),
        ("a,1 2 3\nb,4 5 6", "ラベルの一部"),
        ("a\t1 0 2\nb\t0 1 2", "1 行目 2 列目.*1 0 2"),
        ("[[1 234, 2], [3 456, 4]]", "1 行目 1 列目.*1 234"),
        ("犬\t1,0\n猫\t0,1", "2 つの数"),
        ("犬\t1,0,2\n猫\t0,1,3", "1 つのマスに"),
        ("|犬|0|1|\n|-|-|-|\n|猫|1|0|", "見出しなのか"),
        ("1/2,0\n1/3,1", "1 行目 1 列目.*1/2"),
        ("犬 = (1, 0)、猫 = (0, 1)", "1 行に 1 つずつ"),
        ("犬,▲0.5,1\n猫,▲0.2,1", "1 行目 2 列目"),
        ("犬 0.1 0.2 ...\n猫 0.3 0.4 ...", "1 行目.*省略"),
        ("[1. 0.\n 0. 1.]", "; を付け"),
        ("犬,1,0\n猫,0,1\n出典: 教科書", "3 行目.*この行を消して"),
        ("nan,1\n2,3", "1 行目 1 列目"),
        ("犬,1,nan\n骨,2,nan", "1 行目 3 列目.*nan"),
        ("犬,1,50%\n骨,2,1/2", "1 行目 3 列目.*50%"),
        ("犬,1,TRUE\n骨,2,FALSE", "1 行目 3 列目"),
        ("[[nan, 1], [nan, 2]]", "1 行目 1 列目"),
        ("| 犬 | 1 | 0 |\n|-|-|-|\n| 骨 | 0 | 1 |", "1 行目 1 列目.*見出しなのか"),
        ("5 2\n犬 1 2\n骨 3 4", "語の数が 5.*2 行.*1 行目を消して"),
        ("tensor([[[1, 2]],\n\n[[3, 4]]])", r"3 行目.*X\[0\]"),
        ("[[1, 2]]\n[[3, 4]]", "2 行目.*2 つ以上"),
        ("[[1, 2],\n [3, 4]", "2 行目.*最後まで"),
        ("2 * [[1, 2]]", r"「2 \*」"),
        ("np.array([[1, 2]]).T", r"\)\.T"),
        ("[1 2; 3 4]'", "「'」"),
        ("[1 2; 3]", "2 列必要"),
        ("1.0e+03 *\n1.5 2\n3 4", "倍率.*format long g"),
        (r"\frac12\begin{pmatrix}1&2\end{pmatrix}", "frac"),
        (r"\begin{pmatrix}1&2\end{pmatrix}^\top", "top"),
        (r"\begin{pmatrix}1&2\end{pmatrix},B=\begin{pmatrix}3&4\end{pmatrix}", "1 つだけ"),
        (r"\begin{pmatrix}1&\frac{1}{2}\end{pmatrix}", "1 行目 2 列目"),
        (r"\begin{pmatrix}1&2\\3", "最後まで"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "テキストのファイルではありません"),
        ("1e999,1", "1 行目 1 列目"),
        ("1,2\nl,4\n5,6", "2 行目 1 列目.*ラベルなのか"),
        ("番,x1,x2\n1,5,6\n2,7,8", "2 行目 1 列目.*ラベルなのか"),
        ("1\t1,234\n5\t3", "1 行目 2 列目.*桁区切り"),
        ("1.234;0,5\n2;3", "1 行目 2 列目.*桁区切り"),
        ("1 2\n3 4 5\n6 7 8", "1 行目 3 列目"),
        ("1,2\n3,4\n5,6,7", "3 行目 3 列目.*多すぎ"),
        ("a,b,c\n1,2\n3,4", "2 行目 3 列目"),
        ("犬,1,2\nメモ\n骨,3,4", "2 行目 2 列目"),
        ("犬,1,2\n骨,3,4\n合計,4,6", "3 行目 1 列目.*合計"),
        ("[[1 2]\n ...\n [3 4]]", "2 行目.*省略"),
        ("犬,1²,2", "1 行目 2 列目"),
        ("np.transpose([[1, 2], [3, 4]])", "1 行目.*np.transpose"),
        ("np.transpose(\n[[1, 2], [3, 4]])", "1 行目.*np.transpose"),
        ("softmax(np.array([[1, 2]]))", "1 行目.*softmax"),
        ("X = inv([1 2; 3 4])", "1 行目.*inv"),
        ("X @ [[1, 2]]", "1 行目.*@"),
        ("X = -[[1, 2]]", "1 行目.*= -"),
        ("tensor(1.00000e-02 *\n       [[1.2, 0.1],\n        [0.2, 0.5]])", "1 行目.*e-02"),
        ("dog = 2 * (1, 2)\ncat = (3, 4)", r"1 行目.*2 \*"),
        ("dog (1, 2)\ncat -(3, 4)", "2 行目.*cat -"),
        ("(×10^-3)\n1 2\n3 4", "1 行目.*×10"),
        ("重み ×100\n\n|a|b|\n|-|-|\n|1|2|", "1 行目.*×100"),
        ("a  b  c\n1     3\n   5  6", "2 行目.*空欄"),
        ("犬  1     3\n猫     5  6", "1 行目.*空欄"),
        ("cat,,\nfish,0,1\nit,1,1", "1 行目 2 列目.*値がありません"),
        ("token,a,b\ndog,?,?\ncat,1,2", "2 行目 2 列目"),
        ("token,a,b\ndog,x,y\ncat,1,2", "2 行目 2 列目"),
        ("token a b\ndog x y\ncat 1 2", "2 行目 2 列目"),
        ("dog,1,2,½\ncat,3,4,¼", "1 行目 4 列目.*½"),
        ("dog,1,2,*\ncat,3,4,*", "1 行目 4 列目"),
        (r"\begin{pmatrix}&\\3&4\end{pmatrix}", "1 行目 1 列目.*空欄"),
        ("[[], [3, 4]]", "1 行目 1 列目.*空欄"),
        (str(pd.DataFrame(np.ones((2, 40)))), "1 行目.*省略"),
        (str(pd.DataFrame(np.ones((90, 2)))), "7 行目.*省略"),
        (pd.DataFrame(np.ones((2, 9))).to_string(line_width=30), "1 行目.*折り返"),
        ("X =\n\n  Columns 1 through 2\n\n  1  2\n\n  Column 3\n\n  3", "3 行目.*折り返"),
        ("     [,1] [,2]\n[1,]    1    2\n     [,3]\n[1,]    3", "3 行目.*折り返"),
        ("a,b\n", "数の並んだ行"),
        (" \n", "空"),
        (b"1,2\n\x81,3", "2 行目を文字として"),
        (b"PK\x03\x04rest", "CSV として保存"),
        (b"\xd0\xcf\x11\xe0rest", "CSV として保存"),
    ],
)
def test_unclear_text_is_refused_with_the_place_and_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        parsed(text)


@pytest.mark.parametrize(
    "text", ["語, x1\n犬, 3", "第3回 演習\n犬;3", "表 1\n犬 (3)", "2026年, 春\n犬、3"]
)
def test_a_title_does_not_decide_the_delimiter_of_a_single_row(text):
    assert parsed(text) == (["犬"], [[3]])


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("犬,1,2", ()),
        ("表 1\n語,x1,x2,メモ\n犬,1,2,主語", ("表 1", "語 x1 x2 メモ", "4 列目（主語 など）")),
        ("重み\nW = tensor([[1, 2]], device='cpu')", ("重み", "W =", "tensor(…, device='cpu')")),
        ("表 2\n|a|b|\n|-|-|\n|1|2|", ("表 2", "a b")),
        (r"$X = \begin{pmatrix}1&2\end{pmatrix}$", ("X=",)),
    ],
)
def test_the_result_and_a_lab_say_what_was_skipped(text, skipped):
    assert parse_matrix(text).skipped == skipped
    send(lab := labs.naive(), "paste", value=text)
    assert "1×2" in status(lab) and all(f"「{part}」" in status(lab) for part in skipped)
    assert ("名前は 「犬」" in status(lab)) == ("犬" in text)


def test_a_single_column_of_decimal_commas_needs_the_keyword(tmp_path):
    (path := tmp_path / "a.txt").write_text("a\t0,5\nb\t-1,25")
    with pytest.raises(ValueError, match="decimal_comma=True"):
        read_matrix(path)
    assert read_matrix(path, decimal_comma=True).values.tolist() == [[0.5], [-1.25]]
    assert parsed("0,5\n1,234", decimal_comma=True) == (None, [[0.5], [1.234]])


def test_keywords_settle_what_is_ambiguous():
    assert parsed("0,1,2\n3,4,5", header=False) == (None, [[0, 1, 2], [3, 4, 5]])
    assert parsed("0,1,2\n3,4,5", header=True) == (None, [[3, 4, 5]])
    assert parsed("1,2\nl,4\n5,6", labels=True) == (["1", "l", "5"], [[2], [4], [6]])


@pytest.mark.parametrize(
    ("refused", "advice", "mended", "first_row"),
    [
        ("5 2\n犬 5 6\n骨 7 8", "1 行目を消して", "犬 5 6\n骨 7 8", [5, 6]),
        ("[5 6\n7 8]", "行の終わりに ; を付け", "[5 6;\n7 8]", [5, 6]),
        ("[5 6\n7 8]", "1 行にして", "[5 6 7 8]", [5, 6, 7, 8]),
        ("[[5 6]\n ...]", "print(X.tolist())", str(np.array([[5.0, 6]]).tolist()), [5, 6]),
    ],
)
def test_following_a_refusals_advice_mends_the_text(refused, advice, mended, first_row):
    with pytest.raises(ValueError) as refusal:
        parsed(refused)
    assert advice in str(refusal.value) and parsed(mended)[1][0] == first_row


@pytest.mark.parametrize("skip_columns", [[9], [0], 1, "1"])
def test_only_columns_that_exist_can_be_skipped(skip_columns):
    with pytest.raises(ValueError, match="skip_columns"):
        read_matrix(INPUTS / "clean.csv", skip_columns=skip_columns)


def test_large_and_missing_files_are_refused(tmp_path):
    (tmp_path / "big.csv").write_bytes(b"1,2\n" * 250_001)
    for path, message in (
        (tmp_path / "big.csv", "1 MB"),
        (tmp_path / "no.csv", "見つかりません"),
        (tmp_path, "開けません"),
    ):
        with pytest.raises(ValueError, match=message):
            read_matrix(path)


@given(
    st.lists(
        st.sampled_from(
            [*'01.,;\t \n"([])-e犬、|&', "\\\\", "\\begin{matrix}", "\\end{matrix}", "|-|\n"]
        ),
        max_size=25,
    ).map("".join)
)
def test_any_text_gives_a_finite_matrix_or_a_refusal(text):
    try:
        labels, values = parsed(text)
    except ValueError as error:
        assert "行目" in str(error) or "空" in str(error)
    else:
        assert np.isfinite(values).all() and np.size(values)
        assert len(labels or values) == len(values)
