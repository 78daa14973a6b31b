"""Print-ready worksheets and their worked key: one A4 page a student."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from ..draw.show import show
from ..draw.table import html_row, html_table
from ..draw.text import fixed
from ..draw.working import working
from ..files.disk import discard_drafts, write_whole
from ..formula import Array
from ..language import prose, tr, user_error
from ..maths.checked.inputs import as_whole
from ..maths.scene import HEAD, Scene
from .paper import document, page
from .problems import DOTS, MOST_SHEETS, codes, problem
from .short_key import about_rounding, marking_files


def _code_line(code: str) -> str:
    typed = f"<code>{code}</code>"
    line = tr(
        "問題コード {code}　8.6 のラボの「ファイル」に入力すると、途中の値を確かめられます。",
        code=typed,
    )
    return f"<p>{line}</p>"


def _inputs(scene: Scene) -> str:
    return show("X", scene["X"], scene.tokens).html + "".join(
        show(name, scene[name]).html for name in HEAD
    )


def _headings(scene: Scene) -> list[str]:
    masking = (
        tr("割ったあと、未来のトークンのスコアは −∞ にします（因果マスク）。")
        if scene.causal
        else ""
    )
    steps = (
        tr("Q = X W_Q、K = X W_K、V = X W_V を求めます。"),
        prose(tr("QKᵀ を求め、√2 で割ります。"), masking),
        tr("指数をとり、行の合計で割って、重み A を求めます（小数第 3 位まで）。"),
        tr("出力 Z = AV を求めます。"),
    )
    return [f"<h2>{number}. {text}</h2>" for number, text in enumerate(steps, 1)]


def _sheet(number: int, code: str, *, with_code: bool) -> str:
    scene = problem(code)
    tokens = scene.tokens
    pair = ("1", "2")

    def blank(title: str, columns: tuple[str, ...]) -> str:
        rows = [html_row(token, [("", "")] * len(columns)) for token in tokens]
        return f'<span class="blank">{html_table(title, ["", *columns], rows)}</span>'

    lookup = show(
        tr("計算用の表（いちばん上の行は内積）"),
        [DOTS / np.sqrt(2), np.exp(DOTS / np.sqrt(2))],
        ["÷ √2", tr("その指数")],
        DOTS,
        places=2,
    )
    blanks = (
        "".join(blank(name, pair) for name in "QKV"),
        blank("QKᵀ", tokens) + blank("S + M" if scene.causal else "S", tokens),
        f"{lookup.html}<br>" + blank(tr("指数"), (*tokens, tr("合計"))) + blank("A", tokens),
        blank("Z", pair) + tr("「それ」がいちばん強く見るトークン：＿＿＿＿＿＿"),
    )
    body = _inputs(scene) + "".join(map("".join, zip(_headings(scene), blanks, strict=True)))
    body += _code_line(code) if with_code else ""
    return page(
        tr("attention の手計算　No. {number}", number=number),
        tr("名前 ＿＿＿＿＿＿＿＿＿＿＿＿"),
        body,
    )


def _softmax_lines(scene: Scene, exps: Array, A: Array) -> str:
    def joined(values: Array, places: int, between: str) -> str:
        return between.join(fixed(value, places) for value in values.tolist())

    return "".join(
        "<div>"
        + tr(
            "{token}の行: 分母は {terms} ≈ {total}、これで各指数を割って ({weights})",
            token=token,
            terms=joined(row, 2, " + "),
            total=fixed(row.sum(), 2),
            weights=joined(weights, 3, ", "),
        )
        + "</div>"
        for token, row, weights in zip(scene.tokens, exps, A, strict=True)
    )


def _key(number: int, code: str) -> str:
    scene = problem(code)
    steps = scene.steps()
    tokens = scene.tokens
    S = steps.S + steps.M
    results = {"Q": steps.Q, "K": steps.K, "V": steps.V}
    answers = (
        "".join(working(name.lower(), steps.X, scene[f"W_{name}"]).html for name in results)
        + "<br>"
        + "".join(show(name, values, tokens).html for name, values in results.items()),
        working("(QKᵀ)", steps.Q, steps.K.T).html
        + show("QKᵀ", steps.scores, tokens, tokens).html
        + show("S + M" if scene.causal else "S", S, tokens, tokens, places=2).html,
        show(tr("指数"), np.exp(S), tokens, tokens, places=2).html
        + show("A", steps.A, tokens, tokens, places=3).html
        + _softmax_lines(scene, np.exp(S), steps.A),
        working("z", steps.A.round(3), steps.V).html
        + show(tr("Z（途中で丸めない値）"), steps.Z, tokens, places=3).html
        + f"<p>{about_rounding([scene])}</p>",
    )
    body = _inputs(scene) + "".join(map("".join, zip(_headings(scene), answers, strict=True)))
    top = f"<b>{tokens[steps.A[2].argmax()]}</b>"
    winner = tr("「それ」→ {token} {weight}", token=top, weight=fixed(steps.A[2].max(), 3))
    return page(tr("解答　No. {number}", number=number), winner, body + _code_line(code), "key")


def _numbered_with_progress(title: str, chosen: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Number the codes from 1. A long run prints how far it has come."""
    for number, code in enumerate(chosen, 1):
        yield number, code
        last = number == len(chosen)
        if len(chosen) > 50 and (last or number % 10 == 0):
            print(f"\r{title} {number} / {len(chosen)}", end="\n" if last else "", flush=True)


def write_worksheets(
    folder: Path, count: int, seed: int, *, masked: bool, balanced: bool, with_code: bool
) -> list[Path]:
    """Write the sheets and their keys. If any would replace a different file, none is written."""
    endless = codes(seed, masked=masked, balanced=balanced)
    chosen = list(islice(endless, as_whole(count, "--count", 1, MOST_SHEETS)))
    sheets = (
        _sheet(number, code, with_code=with_code)
        for number, code in _numbered_with_progress(tr("問題"), chosen)
    )
    keys = (_key(number, code) for number, code in _numbered_with_progress(tr("解答"), chosen))
    contents = {
        "worksheets.html": document(tr("attention の手計算"), sheets),
        "key.html": document(tr("解答"), keys),
        **marking_files(chosen),
    }
    files = {folder / name: content for name, content in contents.items()}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise user_error(
                "{path} が、別の内容ですでにあります。上書きはしないので、--out に別のフォルダを指定してください。",
                path=path,
            )
    folder.mkdir(parents=True, exist_ok=True)
    discard_drafts(folder)
    for path, content in files.items():
        if not path.exists():
            write_whole(path, content)
    return list(files)
