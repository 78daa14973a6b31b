"""What a lab asks, one card at a time: questions to predict, and goals that it checks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from html import escape
from typing import Any, Generic

from ...draw.sheet import View
from ...draw.text import fixed
from ...language import tr
from ...scene import Scene
from ..elements import button, flag
from ..plan import Event, Now, Part, Slots, State


@dataclass(frozen=True)
class Question(Generic[State]):
    ask: str
    answer: str
    shown: State  # where the answer can be seen
    _: KW_ONLY
    tab: str = ""  # the matrix to put under the sliders
    panel: str = ""  # the panel to bring into view


@dataclass(frozen=True)
class Goal(Generic[State]):
    """Met while `measure` is between the limits, and nothing but `only` has been changed."""

    ask: str
    hint: str
    answer: str
    shown: State  # one solution
    _: KW_ONLY
    only: Sequence[str]  # names of matrices or fields
    measure: Callable[[State], float]
    above: float = -math.inf
    below: float = math.inf
    tab: str = ""
    panel: str = ""


Card = Question[State] | Goal[State]


def weight(row: int, column: int) -> Callable[[Scene], float]:
    """The measure of most goals: a cell of A."""
    return lambda scene: float(scene.steps().A[row, column])


def _parts(state: Any) -> dict[str, object]:
    parts = {field.name: getattr(state, field.name) for field in fields(state) if field.compare}
    return {**parts.pop("matrices", {}), **parts}


def _verdict(goal: Goal[State], state: State, start: State) -> str:
    now, before = _parts(state), _parts(start)
    if any(now[name] != before[name] for name in now if name not in goal.only):
        broken = tr("✗ 動かしてはいけない値も変わっています。")
        return f'<span aria-live="polite">{broken}</span>'
    value = goal.measure(state)
    said, style = (
        (tr("✓ 達成！"), ' class="ac-met"')
        if goal.above < value < goal.below
        else (tr("まだです。"), "")
    )
    reading = tr("いま {value}", value=fixed(value, 3))
    return f'<span aria-live="polite"{style}>{said}</span><span>{reading}</span>'


def _elsewhere() -> str:
    """In place of the cards, while the lab shows another example than theirs."""
    note = tr("予想と挑戦は、もとの例で出題します。")
    return f'<span class="ac-note">{note}</span>' + button("card", tr("もとの例で始める"), 0)


def _card(cards: Sequence[Card[State]], state: State, start: State, view: View) -> str:
    at, card = view.card, cards[view.card]

    def teller(what: str, label: str) -> str:
        return button("tell", label, what, flag("pressed", view.told == what))

    if isinstance(card, Goal):
        kind, verdict = tr("挑戦"), _verdict(card, state, start)
        buttons = teller("hint", tr("ヒント")) + teller("answer", tr("解答例"))
    else:
        kind, verdict, buttons = tr("予想"), "", teller("answer", tr("答え"))
    back = tr("前の問題")
    return (
        f'<div class="ac-group"><b>{kind} {at + 1}/{len(cards)}</b>{buttons}'
        + button("card", "◀", (at - 1) % len(cards), f'aria-label="{back}"')
        + button("card", tr("次へ ▶"), (at + 1) % len(cards))
        + f'</div><p class="ac-ask">{escape(card.ask)}</p><p class="ac-verdict">{verdict}</p>'
        f'<p class="ac-told" aria-live="polite">{escape(getattr(card, view.told, ""))}</p>'
    )


@dataclass(frozen=True)
class Cards(Part):
    cards: Sequence[Card[Any]]

    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        book = now.plan.at_book
        match event:
            case {"type": "card", "value": number}:  # each begins afresh
                card = self.cards[int(number)]
                if now.state != book.state:
                    now = now.look(
                        message=tr("値を、問題の出発点に戻しました。「元に戻す」で取り消せます。")
                    )
                now = now.at(book).look(card=int(number), told="", page=(0, 0))
                return now.look(panel=card.panel, beside=card.panel, tab=card.tab or now.view.tab)
            case {"type": "tell", "value": what}:
                card = self.cards[now.view.card]
                now = now.look(told="" if now.view.told == what else what)
                # A solution is put on the board. So is an answer, if the reader has not tried yet.
                if now.view.told == "answer" and (
                    isinstance(card, Goal) or now.state == book.state
                ):
                    return now.having(card.shown)
        return now

    def show(self, now: Now[Any]) -> Slots:
        if now.baseline is not now.plan.at_book:
            return {"quiz": _elsewhere()}
        return {"quiz": _card(self.cards, now.state, now.baseline.state, now.view)}
