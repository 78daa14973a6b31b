"""Try a learner's function on an exercise's inputs, and say why it gave no numbers to compare."""

import dis
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from types import FrameType
from typing import Any

import numpy as np

from .. import formula
from ..formula import Array
from ..language import N_, listed, tr
from ..maths.checked.attention import AllMaskedError
from ..maths.checked.inputs import shape_of
from .exercises import Exercise
from .slips import DIAGNOSES

Function = Callable[..., object]

_HINTS = {  # a pattern in the error's message, and the hint for it
    "not aligned|mismatch in its core dimension": N_(
        "行列の積では、左の列の数と、右の行の数が同じでなければなりません。転置（.T）の付け忘れや、掛ける行列の選び方を確かめてください。"
    ),
    "^matmul: .* not have enough dimensions|for @: ": N_(
        "@ は、行列やベクトルどうしの積です。1 個の数を掛けるときは、* を使います。"
    ),
    "could not be broadcast": N_(
        "行列の積は * ではなく @ です。行の合計で割るなら、合計に [:, None] を付けます。表の大きさや d_k は、決まった数で書かず、.shape から取り出します（d_k は K.shape[1]）。"
    ),
    "no attribute 't'": N_("転置は、大文字の .T です。"),
    "converted to Python scalars": N_(
        "配列には、math.exp や math.sqrt ではなく、np.exp や np.sqrt を使います。"
    ),
    "bitwise_xor": N_("べき乗は ^ ではなく ** です。指数は np.exp で求められます。"),
    "name '(e|exp|sqrt)' is not": N_("指数は np.exp(S)、平方根は np.sqrt(d_k) のように書きます。"),
    "name 'd_k' is not": N_(
        "d_k は、関数の中で求めます。キーの列の数なので、d_k = K.shape[1] です。"
    ),
    "^invalid (non-printable )?character": N_("全角の記号か空白があります。半角に直してください。"),
    " nan ": N_("合計が 0 の行で割るなど、0 ÷ 0 になる計算がないか、確かめてください。"),
    r"stack\(\) takes": N_("np.hstack([Z1, Z2]) のように、行列を [ ] でまとめて渡します。"),
}


class TrialError(Exception):
    """Its arguments are the lines to show."""


class _ShapeNamingArray(np.ndarray[Any, Any]):
    """Its `@` calls `np.dot`, whose error names both shapes where that of `@` does not."""

    def __matmul__(self, other: Any) -> Any:
        return np.dot(self, other)

    def __rmatmul__(self, other: Any) -> Any:
        return np.dot(other, self)


def _with_shapes(error: Exception, function: Function, case: list[Array]) -> Exception:
    """After `@` has refused two shapes, run the function again only to learn what they were."""
    if "mismatch in its core dimension" in str(error):
        try:
            with redirect_stdout(StringIO()), np.errstate(all="ignore"):
                function(*(matrix.view(_ShapeNamingArray) for matrix in case))
        except Exception as named:
            return named if "not aligned" in str(named) else error
    return error


@contextmanager
def _ready_made_calls() -> Iterator[set[str]]:
    """Collects the ready-made functions that run, whatever they are wrapped in or renamed to."""
    names: set[str] = set()

    def note(frame: FrameType, *_: object) -> None:
        module, name = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        if module == formula.__name__ or (module.startswith("scipy.") and name == "softmax"):
            names.add(name)

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        yield names
    finally:
        sys.setprofile(before if callable(before) else None)  # cProfile cannot be put back


def _instructions(function: Function) -> list[tuple[str, object]]:
    return [(step.opname, step.argval) for step in dis.get_instructions(function)]


def is_unwritten(function: Function) -> bool:
    """Whether its body is still the notebook's `return None`, or as empty as that."""
    empty = (_instructions(lambda: None), _instructions(lambda: ...))
    return inspect.isfunction(function) and _instructions(function) in empty


def about_inputs(function: Function) -> list[str]:
    """Say that the inputs are not the notebook's, and name any of its variables that were used."""
    used = inspect.getclosurevars(function).globals if inspect.isfunction(function) else {}
    names = sorted(name for name, value in used.items() if isinstance(value, np.ndarray | int))
    tried = tr("答え合わせでは、ノートブックの値とは別の、大きさの違う入力を引数に渡しています。")
    if not names:
        return [tried]
    return [
        tr(
            "関数の中で、ノートブックの変数 {names} を使っています。引数だけから計算してください。",
            names=listed(names),
        ),
        tried,
    ]


def about_nan(exercise: Exercise) -> list[str]:
    cause = (
        tr(
            "0 × (−∞) や、−∞ − (−∞) は NaN になります。マスクは掛け算で作らず、np.full や np.where で −∞ を直接入れてください。"
        )
        if "unmasked" in exercise.slips
        else tr(
            "0 ÷ 0、∞ ÷ ∞、負の数の平方根や対数が、よくある原因です。np.sqrt に渡す値と、割る数を確かめてください。"
        )
    )
    return [tr("計算の途中で、NaN（数として決まらない値）が出ています。"), cause]


def hints_for(error: BaseException) -> list[str]:
    return [tr(hint) for pattern, hint in _HINTS.items() if re.search(pattern, str(error))]


def _about_error(error: Exception) -> list[str]:
    text = str(error)
    shapes = [
        shape_of(np.broadcast_to(0, [int(size) for size in re.findall(r"\d+", shape)]))
        for shape in re.findall(r"\(\d+,[\d,]*\)", text)
    ]
    if "not aligned" in text:
        message = tr("「{left}」に「{right}」は掛けられません。", left=shapes[0], right=shapes[1])
    elif text.startswith("operands could not be broadcast"):
        message = tr(
            "「{left}」と「{right}」は形が合わないので、成分ごとの計算ができません。",
            left=shapes[0],
            right=shapes[1],
        )
    else:
        message = tr("エラーになりました。{kind}: {text}", kind=type(error).__name__, text=text)
    return [message, *hints_for(error)]


def _result(function: Function, case: list[Array], exercise: Exercise) -> Array:
    invalid: list[str] = []
    try:
        with (
            np.errstate(all="ignore", invalid="call", call=lambda kind, _: invalid.append(kind)),
            _ready_made_calls() as called,
        ):
            value = function(*(matrix.copy() for matrix in case))
    except Exception as error:  # the learner's own code may raise anything
        if isinstance(error, AllMaskedError) and "diagonal" in exercise.slips:
            raise TrialError(tr(DIAGNOSES["diagonal"])) from None
        if invalid and " nan " in str(error):  # helpers.softmax refused a NaN
            raise TrialError(*about_nan(exercise)) from None
        lines = _about_error(_with_shapes(error, function, case))
        raise TrialError(*lines, *about_inputs(function)) from None
    if called.difference(exercise.borrowable):
        raise TrialError(
            tr(
                "できあいの関数に、計算を任せています。この問題では、その中身を自分で書いてください。"
            )
        )
    if value is None:
        raise TrialError(
            tr(
                "関数が値を返していません。結果は return で返してください。print は表示するだけで、値を返しません。"
            )
        )
    try:
        return np.asarray(value, float)
    except (TypeError, ValueError, OverflowError):
        raise TrialError(
            tr(
                "関数が返したのは {kind} です。数の表（配列）を 1 つだけ、return で返してください。",
                kind=type(value).__name__,
            )
        ) from None


def tried(function: Function, exercise: Exercise) -> list[Array]:
    return [_result(function, case, exercise) for case in exercise.cases()]
