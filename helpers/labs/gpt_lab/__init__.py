"""8.10: a real GPT-2 predicts the next word, and its heads can be switched off."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ...draw.grid import grid
from ...draw.sheet import Sheet, View
from ...draw.table import Cell
from ...draw.text import clipped, fixed
from ...files.disk import as_path
from ...files.link import Record
from ...formula import softmax
from ...labkit.cards import Card, Goal, Question, among, trend
from ...labkit.elements import box, button, flag
from ...labkit.parts.computing import Computing, Waiting
from ...labkit.parts.controls import Number
from ...labkit.parts.quiz import Cards
from ...labkit.parts.toolbar import Preset, Presets
from ...labkit.spec import Codec, Event, LabSpec, Part, Slots, Snapshot
from ...language import N_, prose, tr
from ...maths.checked.inputs import as_switch, as_whole
from ...realmodel import source
from ...realmodel.api import checked_string
from ...realmodel.gpt.api import checked_head, checked_off
from ...realmodel.gpt.extract import (
    COPIERS,
    EARLY,
    EVERY_HEAD,
    FISH,
    LIST,
    MARY,
    MOUSE,
    MOVERS,
    Off,
)
from ...realmodel.gpt.forecast import BARS, TEMPERATURES, Forecast
from ...realmodel.gpt.model import HEADS, WORDS, Head
from ...realmodel.gpt.runner import MOST_TOKENS, Request, Runner
from .sheet import Focus, gpt_sheet, label, named

_LONGEST = 1000  # characters
_GLOSSES = {
    FISH: N_("訳: 猫は魚を見つけた。そして猫が食べたのは？（fish は魚）"),
    MOUSE: N_("訳: 猫はネズミを見つけた。そして猫が食べたのは？（mouse はネズミ）"),
    MARY: N_("訳: Mary と John が店に行ったとき、John が飲み物を渡した相手は？"),
    LIST: N_("訳: 猫 魚 犬 骨 鳥 種 猫 魚 犬 骨 鳥 の次は？（seed は種）"),
}


@dataclass(frozen=True)
class Prompt:
    text: str
    off: Off = ()
    added: tuple[int, ...] = ()
    temperature: float = 1
    # What the reader looks at. It travels in a link, but is no move on a card and no step to undo.
    word: int | None = field(default=None, compare=False)  # the intact model's favourite, if None
    head: Head | None = field(default=None, compare=False)  # that which pushes it most, if None
    following: bool = field(default=False, compare=False)

    @property
    def request(self) -> Request:
        return Request(self.text, self.added, self.off)


def _seen_as(prompt: Prompt, other: Prompt) -> Prompt:
    return replace(
        prompt, temperature=other.temperature, head=other.head, following=other.following
    )


class _Model:
    def __init__(self, folder: source.Folder) -> None:
        self.runner = Runner(folder)

    def known(self, prompt: Prompt) -> Forecast | None:
        return self.runner.known(prompt.request)

    def run(self, prompt: Prompt) -> Iterator[float]:
        self.runner.ids(prompt.request)  # refuses a long one at once
        intact = self.known(replace(prompt, off=()))
        asked = [
            *(intact.ranked[:BARS] if intact else ()),
            *([] if prompt.word is None else [prompt.word]),
        ]
        return self.runner.run(prompt.request, asked)

    def focus(self, prompt: Prompt) -> Focus:
        """A prompt that has to wait is drawn only on its way there, unseen: as the first one."""
        now = self.known(prompt) or self.known(Prompt(FISH))
        assert now
        intact = self.known(replace(prompt, off=())) or now
        word = next(
            it
            for it in (prompt.word, intact.ranked[0], now.ranked[0])
            if it is not None and now.explains(it)
        )
        pushes = (intact if intact.explains(word) else now).pushing(word)
        head = prompt.head or divmod(int(pushes.argmax()), HEADS)
        before = None if intact is now else intact
        return Focus(now, before, prompt.off, prompt.temperature, word, head, prompt.following)

    def sheet(self, prompt: Prompt, view: View) -> Sheet:
        return gpt_sheet(self.focus(prompt))

    def chance(self, prompt: Prompt) -> float:
        """Of the word that the intact model likes best."""
        focus = self.focus(replace(prompt, word=None))
        return focus.now.chance(focus.word, prompt.temperature)

    def backwards(self, prompt: Prompt) -> float:
        """The chosen head's weight on the word before the last."""
        focus = self.focus(prompt)
        return float(softmax(focus.now.S[focus.head])[-2])


def _checked(text: object) -> str:
    if len(text := checked_string(text).strip()) > _LONGEST:
        raise ValueError(
            tr("長すぎます（{most_characters:,} 文字まで）。", most_characters=_LONGEST)
        )
    return text


@dataclass(frozen=True)
class _Heads(Part):
    """The map of the heads, and the switch of the chosen one."""

    model: _Model

    def react(self, lab: Snapshot[Prompt], event: Event) -> Snapshot[Prompt]:
        prompt, focus = lab.state, self.model.focus(lab.state)
        match event:
            case {"type": "pick", "value": value}:
                key, row, column = Cell.parse(value)
                if key == "push":
                    again = prompt.following and focus.head == (row, column)
                    return lab.with_state(replace(prompt, head=(row, column), following=not again))
                if key in ("chances", "points"):
                    return lab.with_state(replace(prompt, word=focus.words[row]))
            case {"type": "switch"}:
                waiting = lab.view.memory(Waiting)
                base = (
                    waiting.state if waiting.steps else prompt
                )  # presses add up while it computes
                off = tuple(sorted({*base.off} ^ {focus.head}))
                return lab.with_state(replace(_seen_as(base, prompt), off=off, head=focus.head))
            case {"type": "unfollow"}:
                return lab.with_state(replace(prompt, following=False))
            case {"type": "restore"}:
                return lab.with_state(replace(prompt, off=()))
        return lab

    def settle(
        self, lab: Snapshot[Prompt], before: Snapshot[Prompt], event: Event
    ) -> Snapshot[Prompt]:
        """A press on the map shows the head, and opens no formula over it."""
        (key, _, column), focus = lab.view.pick, self.model.focus(lab.state)
        if key == "push":
            return lab.with_view(pick=Cell(key, *focus.head), traced=lab.view.showing == "tables")
        if key in ("chances", "points"):
            return lab.with_view(pick=Cell(key, focus.words.index(focus.word), column))
        return lab

    def show(self, lab: Snapshot[Prompt]) -> Slots:
        focus, push = self.model.focus(lab.state), lab.sheet.tables["push"]
        head, off = named(focus.head), focus.head in focus.off
        switch = (
            tr("ヘッド {head} を戻す", head=head)
            if off
            else tr("ヘッド {head} を止める", head=head)
        )
        restore = button("restore", tr("全部戻す")) if len(focus.off) > off else ""
        restore += button("unfollow", tr("弧の図へ")) if focus.following else ""
        row, heads = focus.words.index(focus.word), float(push.values.sum())
        logit = lab.sheet.tables["points"].values[row, 0]
        total = tr(
            "点数 {logit} ≈ ヘッド {heads} + 残り {rest}",
            logit=fixed(logit, 2),
            heads=fixed(heads, 2),
            rest=fixed(logit - heads, 2),
        )
        chart = (
            f'<div class="ac-editor ac-map">{grid(push, lab.trace[1])}'
            f'<button data-cell="{Cell("points", row, 0)}">{total}</button></div>'
        )
        return {
            "tabs": f'<div class="ac-group">{button("switch", switch, "", flag("pressed", off))}{restore}</div>',
            "editor": chart if lab.view.showing == "picture" else "",
        }


@dataclass(frozen=True)
class _Text(Part):
    """The prompt's box, and one more word."""

    model: _Model

    def react(self, lab: Snapshot[Prompt], event: Event) -> Snapshot[Prompt]:
        prompt = replace(lab.state, word=None)
        match event:
            case {"type": "type", "control": "own", "value": text}:
                return lab.with_state(replace(prompt, text=_checked(text), added=(), off=()))
            case {"type": "append"} if not lab.view.memory(Waiting).steps:
                return lab.with_state(
                    replace(prompt, added=(*prompt.added, self.model.focus(lab.state).word))
                )
        return lab

    def show(self, lab: Snapshot[Prompt]) -> Slots:
        prompt, focus = lab.state, self.model.focus(lab.state)
        wanted = lab.view.memory(Waiting).state or prompt
        added = self.model.runner.supply.vocabulary().text(*prompt.added) if prompt.added else ""
        text = wanted.text + (added if wanted.text == prompt.text else "").replace("\n", " ")
        name, word = tr("文"), clipped(label(focus.now.text(focus.word)), 84)
        typed = box("own", name, text, lab.view, tr("英語で入力して Enter"))
        foreign = tr(
            "GPT-2 が知っているのは、英語だけです。日本語は、バイトの切れ端（\\xe7 など）になります。"
        )
        gloss = tr(_GLOSSES[prompt.text]) if prompt.text in _GLOSSES and not prompt.added else ""
        if any(
            it.startswith("·")
            for key in ("A", "chances")
            for it in lab.sheet.tables[key].rows or ()
        ):
            gloss = prose(gloss, tr("「·」は、前の語の続きです。"))
        return {
            "knobs": f'<label class="ac-wide">{name}{typed}</label>'
            + button(
                "append",
                tr("「{word}」を足す ▶", word=word),
                "",
                flag("disabled", bool(lab.view.memory(Waiting).steps)),
            ),
            "remark": foreign
            if re.search("[\u3040-\u9fff]", wanted.text)
            else gloss
            if wanted is prompt
            else "",
        }


def _cards(model: _Model) -> list[Card[Prompt]]:
    start, mouse, listed = Prompt(FISH), Prompt(MOUSE), Prompt(LIST, head=(5, 5), following=True)
    one, movers, copiers, early = (
        replace(it, off=off)
        for it, off in ((start, MOVERS[:1]), (mouse, MOVERS), (listed, COPIERS), (start, EARLY))
    )
    previous = replace(start, head=(4, 11), following=True)

    def value(prompt: Prompt) -> str:
        return fixed(model.chance(prompt), 2)

    def left(prompt: Prompt) -> int:
        return int(np.digitize(model.chance(prompt) / model.chance(start), (0.25, 0.75)))

    return [
        Question(
            tr("fish をいちばん強く押すヘッド 9.6 を止めます。fish の確率は、どうなるでしょうか。"),
            among({tr("ほぼ 0"): 0, tr("半分に減る"): 1, tr("少し減るだけ"): 2}, left),
            tr(
                "{value} に減るだけです。同じ役目のヘッドが、ほかにもあるからです。",
                value=value(one),
            ),
            one,
            ring=["switch"],
        ),
        Question(
            tr(
                "mouse を強く押す 9.6、9.9、10.0 を、地図で順に選んで止めます。mouse の確率は、どうなるでしょうか。"
            ),
            trend(model.chance, mouse),
            tr(
                "{value} に上がります。あとの層のヘッドも変わるからです。10.2 や 11.2 が、代わりに強く押しています。",
                value=value(movers),
            ),
            movers,
            start=mouse,
            ring=["switch"],
        ),
        Question(
            tr(
                "5.5 は、前の bird の次の語を見ています。これと 5.1、6.9、7.2、7.10 を順に選んで止めると、seed の確率は？"
            ),
            trend(model.chance, listed),
            tr(
                "{value} に落ちます。前に出た並びを探して続きを写すヘッドで、induction head と呼ばれます。",
                value=value(copiers),
            ),
            copiers,
            start=listed,
            ring=["switch"],
        ),
        Goal(
            tr(
                "地図のマスを選んで、直前の語 ate への重みが 0.9 より大きいヘッドを探してください。"
            ),
            tr("層 4 の、右のほうにあります。fish を直接は押さないので、地図では目立ちません。"),
            tr(
                "ヘッド 4.11 です。各語に「1 つ前の語は何か」を書き込み、あとの層がそれを使います。"
            ),
            previous,
            only=["head"],
            ring=["switch"],
            measure=model.backwards,
            above=0.9,
        ),
        Goal(
            tr("止めるヘッドをなるべく少なくして、fish の確率を 0.3 より小さくしてください。"),
            tr("1 つでは届きません。地図の濃い青のヘッドなら、3 つで届きます。"),
            tr(
                "0.10 と 2.0 の 2 つで、cat が 1 位になります。地図では薄いヘッドも、あとの層を通して効いています。"
            ),
            replace(early, head=EARLY[1]),
            only=["off"],
            ring=["switch"],
            measure=model.chance,
            below=0.3,
            grade=lambda it: tr(
                "止めたのは {count} 個で、最少は {least} 個です。",
                count=len(it.off),
                least=len(EARLY),
            ),
        ),
    ]


def _codec(temperature: Number) -> Codec[Prompt]:
    def read(record: Record, language: str) -> Prompt:
        head, word = record["head"], record["chosen"]
        prompt = Prompt(
            _checked(record["text"]),
            checked_off(record["off"]),
            tuple(as_whole(it, "added", 0, WORDS - 1) for it in record["added"][: MOST_TOKENS + 1]),
            word=None if word is None else as_whole(word, "chosen", 0, WORDS - 1),
            head=None if head is None else checked_head(head),
            following=as_switch(record["following"], "following"),
        )
        changed: Prompt = temperature.changed(
            prompt, temperature.checked(prompt, record["temperature"])
        )
        return changed

    def write(prompt: Prompt, whole: bool) -> Record:
        fields = ("text", "off", "added", "temperature", "head", "following")
        return {name: getattr(prompt, name) for name in fields} | {"chosen": prompt.word}

    return Codec(write, read)


def gpt(*, folder: source.Folder = None) -> LabSpec[Prompt]:
    """Downloads nothing until the reader asks. `folder` holds the model, if it is not cached."""
    model = _Model(None if folder is None else as_path(folder, "folder"))
    presets = [
        Preset(
            tr("Mary と John"),
            tr("2 回出た John ではなく、1 回だけの Mary を選びます。"),
            Prompt(MARY),
        ),
        Preset(
            tr("ネズミの文"), tr("fish のときと同じヘッドが、mouse を押します。"), Prompt(MOUSE)
        ),
        Preset(
            tr("くり返す語の列"), tr("意味のない並びでも、2 回目は続きを写します。"), Prompt(LIST)
        ),
        Preset(
            tr("全部のヘッドを止める"),
            tr("最後の語が、前の語を何も読めなくなります。"),
            Prompt(FISH, EVERY_HEAD),
        ),
    ]
    temperature = Number(
        "temperature", tr("温度"), TEMPERATURES[0], TEMPERATURES[-1], 0.1,
        put=lambda prompt, value: replace(prompt, temperature=round(value, 1)),
    )  # fmt: skip
    return LabSpec(
        Prompt(FISH),
        model.sheet,
        aim=lambda _: Cell("chances", 0, 0),
        parts=[
            Computing(model.runner.supply, model.known, model.run, _seen_as),
            _Heads(model),
            _Text(model),
            temperature,
            Presets(presets),
            Cards(_cards(model), lambda it: (it.text, it.added)),
        ],
        from_book=False,
        codec=_codec(temperature),
    )
