"""8.11: eight ways to break the formula, and what GPT-2 then writes."""

from dataclasses import dataclass, replace
from difflib import ndiff
from html import escape
from pathlib import Path
from typing import NamedTuple

from ..draw.pen import ROW, Pen
from ..draw.sheet import Sheet, View
from ..draw.table import Cell
from ..draw.text import clipped
from ..draw.writings import Rows, draw_prompt, text_of, writings_sheet
from ..files.shipped import section_of
from ..labkit.cards import Card, Choices, Question, among, whether
from ..labkit.elements import button
from ..labkit.parts.controls import Choice, Number, settings_codec
from ..labkit.parts.links import page_link
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import Event, LabSpec, Part, Slots, Snapshot
from ..language import N_, tr
from ..maths.checked.inputs import as_whole
from ..realmodel.gpt.edits import PROMPTS, RIGHT, Written, shipped, source_of

_PITCH = 3.2  # em, from one row to the next


class Experiment(NamedTuple):
    edit: str
    name: str
    ask: str
    answer: str
    page: str  # the section that explains it

    @property
    def section(self) -> str:
        return section_of(Path(self.page))


EXPERIMENTS = (
    Experiment(
        "unscaled",
        N_("割らない"),
        N_("√d_k で割るのをやめます。次の語は、どうなるでしょうか。"),
        N_(
            "1 位は保ちますが、確率は大きく下がります。スコアが 8 倍になり、多くのヘッドが、ほぼ 1 語しか見なくなるからです。"
        ),
        "8_04_scaling",
    ),
    Experiment(
        "by_d_k",
        N_("d_k で割る"),
        N_("√d_k ではなく d_k で割ります。次の語は、どうなるでしょうか。"),
        N_(
            "同じ語をくり返します。スコアが 8 分の 1 になり、重みがならされて、見る相手を選べません。"
        ),
        "8_04_scaling",
    ),
    Experiment(
        "swapped",
        N_("Q と K が逆"),
        N_("Q と K を入れ替えます。次の語は、どうなるでしょうか。"),
        N_(
            "崩れます。探す側と探される側は別々に学習されているので、入れ替えると別のスコアになります。"
        ),
        "8_03_query_key_value",
    ),
    Experiment(
        "by_column",
        N_("縦に softmax"),
        N_("softmax を、行ではなく列ごとにとります。次の語は、どうなるでしょうか。"),
        N_("崩れます。行の合計が 1 でなくなり、出力が重み付き平均ではなくなります。"),
        "8_06_worked_example",
    ),
    Experiment(
        "unmasked",
        N_("マスクなし"),
        N_("因果マスクを外します。次の語は、どうなるでしょうか。"),
        N_(
            "この文では、ほぼ同じです。最後の語には、もともと隠す未来がありません。ただし前の語の行は変わるので、続きはずれていきます。"
        ),
        "8_10_causal_mask",
    ),
    Experiment(
        "even",
        N_("重みが均等"),
        N_("スコアを捨てて、前の語を均等に混ぜます。次の語は、どうなるでしょうか。"),
        N_(
            "文に出た語を並べるだけになります。どの語があったかは届きますが、どれが大事かは届きません。"
        ),
        "8_02_naive_attention",
    ),
    Experiment(
        "window",
        N_("直近 4 語だけ"),
        N_("見る相手を、直近の 4 語に限ります。続きは、英語らしくなるでしょうか。"),
        N_(
            "近くの語は見えているのに、壊れます。多くのヘッドは余った重みを文頭の語に置いていて、その置き場がなくなるからです。"
        ),
        "8_07_heatmaps",
    ),
    Experiment(
        "window_and_first",
        N_("直近 4 語＋文頭"),
        N_("直近の 4 語に、文頭の The だけを足します。続きは、英語らしくなるでしょうか。"),
        N_("置き場が戻って、英語に戻ります。fish は直近の 4 語になく、別の食べ物を答えます。"),
        "8_07_heatmaps",
    ),
)


@dataclass(frozen=True)
class Bench:
    prompt: str = PROMPTS[0]
    tried: int = 0  # how many of the experiments show their results


def _picture(pen: Pen, prompt: str, rows: Rows, marked: int | None) -> None:
    y = draw_prompt(pen, prompt) + 1
    pen.text(0, y, pen.tables["chances"].title, "soft", "start")
    pen.text(40, y, tr("書いた続き（計算済み）"), "soft", "start")
    sections = ["", *(f"§{experiment.section}" for experiment in EXPERIMENTS)]
    for index, (name, written) in enumerate(rows.items()):
        top, tone = y + 2.2 + _PITCH * index, "k" if index == marked else "z"
        pen.heading(top, name, sections[index], tone if written or tone == "k" else "soft")
        if written:
            pen.bar(Cell("chances", index, 0), 18, top, 36, tone)
            pen.text(40, top + ROW / 2, clipped(text_of(written), 220), "", "start")
        else:
            pen.box(0, top, 36, ROW, "", 0.05, 'rx="4"')
            pen.text(18, top + ROW / 2, "?", "soft")
        pen.height = top + ROW + 0.2


def _sheet(bench: Bench, view: View) -> Sheet:
    prompt = bench.prompt
    rows: dict[str, Written | None] = {tr("正しい式"): shipped("right", prompt)}
    for number, experiment in enumerate(EXPERIMENTS):
        is_tried = number < bench.tried
        rows[tr(experiment.name)] = shipped(experiment.edit, prompt) if is_tried else None
    marked = view.card + 1 if view.ringed else None  # the row that the card asks about
    headline = tr("式を 1 か所変えると、GPT-2 の書く文が変わります")
    return writings_sheet(headline, prompt, rows, lambda pen: _picture(pen, prompt, rows, marked))


class _Edit(Part):
    """The lines that the card's experiment changes, and the button that tries it."""

    def active(self, lab: Snapshot[Bench]) -> list[Part]:
        return [self] if lab.baseline is lab.spec.at_book else []

    def react(self, lab: Snapshot[Bench], event: Event) -> Snapshot[Bench]:
        if event["type"] != "experiment":
            return lab
        return lab.with_state(replace(lab.state, tried=lab.view.card + 1))

    def show(self, lab: Snapshot[Bench]) -> Slots:
        experiment = EXPERIMENTS[lab.view.card]
        lines = ndiff(RIGHT.splitlines(), source_of(experiment.edit).splitlines())
        tags = {"-": "del", "+": "ins"}
        code = "".join(
            f"<{tag}>{escape(line[6:])}</{tag}>" for line in lines if (tag := tags.get(line[0]))
        )
        action = button("experiment", tr("試す"))
        if lab.state.tried > lab.view.card:
            section = experiment.section
            action += page_link(lab, experiment.page, tr("理由は {section} で →", section=section))
        return {"knobs": f'<pre class="ac-edit">{code}</pre><div class="ac-group">{action}</div>'}


def _choices(edit: str) -> Choices:
    right, broken = shipped("right", PROMPTS[0]), shipped(edit, PROMPTS[0])
    if edit.startswith("window"):
        return whether(tr("なる"), tr("同じ語をくり返す"), lambda _: len(set(broken.tokens)) > 1)
    outcome = "other"
    if broken.tokens[0] == right.tokens[0]:
        outcome = "same" if broken.chance > right.chance / 2 else "weaker"
    answers = {
        tr("ほぼ同じ"): "same",
        tr("fish だが、弱まる"): "weaker",
        tr("別の語になる"): "other",
    }
    return among(answers, lambda _: outcome)


def broken(*, tried: int = 0) -> LabSpec[Bench]:
    """`tried` is how many of the eight experiments show their results at the start."""
    cards: list[Card[Bench]] = [
        Question(
            tr(experiment.ask),
            _choices(experiment.edit),
            tr(experiment.answer),
            Bench(tried=number + 1),
            start=Bench(tried=number),
            ring=["experiment"],
        )
        for number, experiment in enumerate(EXPERIMENTS)
    ]
    everything = len(EXPERIMENTS)
    prompts = Choice("prompt", tr("文"), lambda _: {prompt: prompt for prompt in PROMPTS})
    preset = Preset(tr("全部の結果"), tr("文を替えて、比べてみましょう。"), Bench(tried=everything))
    return LabSpec(
        Bench(),
        _sheet,
        default_pick=lambda _: Cell("chances", 0, 0),
        parts=[_Edit(), prompts, Presets([preset]), Cards(cards, lambda bench: bench.prompt)],
        start=Bench(tried=as_whole(tried, "tried", 0, everything)),
        codec=settings_codec(Bench(), [prompts, Number("tried", "tried", 0, everything)]),
    )
