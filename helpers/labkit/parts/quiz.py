"""One card at a time: guess, make the move, and read why; or a goal that the lab checks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from typing import Any

from ...book.words import retold
from ...draw.text import fixed
from ...language import prose, tr
from ..cards import Card, Goal, Question, moved
from ..elements import button, flag
from ..spec import Event, LabSpec, Part, Slots, Snapshot


@dataclass(frozen=True)
class _Progress:
    guess: int | None = None
    right: int | None = None  # the true answer, once the move has been made
    told: str = ""  # "hint" or "answer", while that is on show
    peeked: bool = False  # at a goal's solution


def _start(card: Card[Any], lab: Snapshot[Any]) -> Any:
    return card.start or lab.spec.book


def _movable(card: Card[Any], lab: Snapshot[Any]) -> Sequence[str]:
    assert isinstance(card, Question | Goal)
    return card.only or moved(card.shown, _start(card, lab))


def _strayed(card: Card[Any], lab: Snapshot[Any]) -> bool:
    allowed = tuple(f"{name}:" for name in _movable(card, lab))
    return not all(f"{name}:".startswith(allowed) for name in moved(lab.state, _start(card, lab)))


def _outcome(question: Question[Any], state: Any) -> int | None:
    return next((at for at, holds in enumerate(question.choices.values()) if holds(state)), None)


def _made(question: Question[Any], lab: Snapshot[Any]) -> bool:
    if not question.only:
        return bool(lab.state == question.shown)
    tried = lab.state != _start(question, lab) and not _strayed(question, lab)
    return tried and _outcome(question, lab.state) == _outcome(question, question.shown)


def _met(text: str) -> str:
    return f'<b class="ac-met">{text}</b>'


def _question(card: Question[Any], lab: Snapshot[Any], progress: _Progress) -> tuple[str, str, str]:
    """The verdict, what is told, and the buttons."""
    labels = [retold(it, lab.view.names) for it in card.choices]
    if progress.guess is not None and progress.right is not None:
        verdict = (
            _met(tr("✓ 当たり"))
            if progress.guess == progress.right
            else "<b>" + escape(tr("✗ 正解は「{answer}」", answer=labels[progress.right])) + "</b>"
        )
        return verdict, card.answer, ""
    if progress.right is None and _strayed(card, lab):
        return "", "", button("card", tr("出発点の値に戻して始める"), lab.view.card)
    if progress.guess is None:
        choices = (button("choose", it, at, f'data-choice="{at}"') for at, it in enumerate(labels))
        return "", "", "".join(choices)
    said = tr("予想は「{guess}」。印の所を動かして確かめましょう。", guess=labels[progress.guess])
    return escape(said), "", button("tell", tr("動かして見せる"), "answer")


def _goal(card: Goal[Any], lab: Snapshot[Any], progress: _Progress) -> tuple[str, str, str]:
    def teller(what: str, label: str) -> str:
        return button("tell", label, what, flag("pressed", progress.told == what))

    buttons = teller("hint", tr("ヒント")) + teller("answer", tr("解答例"))
    told = getattr(card, progress.told, "")
    if _strayed(card, lab):
        again = button("card", tr("やり直す"), lab.view.card)
        return tr("✗ 動かしてはいけない値も変わっています。"), "", again
    value = card.measure(lab.state)
    if not card.above < value < card.below:
        said = tr("まだです。")
    elif progress.peeked:
        said = tr("解答例を見て届きました。")
    else:
        said = prose(_met(tr("✓ 達成！")), card.grade(lab.state))
    reading = tr("いま {value}", value=fixed(value, 3))
    return prose(said, f'<span aria-hidden="true">{reading}</span>'), told, buttons


@dataclass(frozen=True)
class Cards(Part):
    cards: Sequence[Card[Any]]
    example: Callable[[Any], object] | None = None  # what a card is about, if not the outline

    def _fits(self, lab: Snapshot[Any]) -> bool:
        card: Any = self.cards[lab.view.card]
        example = self.example or lab.spec.outline
        own = (example(_start(card, lab)), example(card.shown))
        return lab.baseline is lab.spec.at_book and example(lab.state) in own

    def turned_to(self, lab: Snapshot[Any], at: int) -> Snapshot[Any]:
        """Each card begins afresh, in the view and with the sliders that it speaks of."""
        card, spec = self.cards[at], lab.spec
        start = _start(card, lab)
        if lab.state != start and lab.state != spec.book:
            lab = lab.with_view(
                message=tr("値を、問題の出発点に戻しました。「元に戻す」で取り消せます。")
            )
        lab = lab.reset_to(spec.at_book).with_state(start).with_memory(_Progress())
        names = (name.partition(":")[0] for name in _movable(card, lab))
        matrices = getattr(start, "matrices", ())
        return lab.with_view(
            showing="tables" if card.panel else card.view or spec.view,
            card=at,
            panel=card.panel,
            tab=next((name for name in names if name in matrices), lab.view.tab),
            page=(0, 0),
            pick=spec.aim(start),
            word=card.word,
            traced=False,
        )

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        progress = lab.view.memory(_Progress)
        card: Any = self.cards[lab.view.card]
        match event:
            case {"type": "card", "value": number}:
                return self.turned_to(lab, int(number))
            case {"type": "reset" | "link"}:
                return lab.with_memory(_Progress(peeked=progress.peeked))
            case {"type": "choose", "value": number} if isinstance(card, Question):
                return lab.with_memory(
                    replace(progress, guess=range(len(card.choices))[int(number)])
                )
            case {"type": "tell", "value": what} if progress.told == what:
                return lab.with_memory(replace(progress, told=""))
            case {"type": "tell", "value": "hint"}:
                return lab.with_memory(replace(progress, told="hint"))
            case {"type": "tell", "value": "answer"}:
                told = "answer" if isinstance(card, Goal) else ""
                return lab.with_state(card.shown).with_memory(
                    replace(progress, told=told, peeked=True)
                )
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        progress, fits = lab.view.memory(_Progress), self._fits(lab)
        card = self.cards[lab.view.card]
        if fits and progress.right is None and isinstance(card, Question) and _made(card, lab):
            lab = lab.with_memory(replace(progress, right=_outcome(card, lab.state)))
        ringed = tuple(card.ring or _movable(card, lab)) if fits else ()
        return lab if ringed == lab.view.ringed else lab.with_view(ringed=ringed)

    def on_paper(self, lab: Snapshot[Any]) -> list[tuple[str, list[str]]]:
        """Each card's question, and the answers to choose from."""
        told = partial(retold, names=lab.view.names)
        return [(told(it.ask), list(map(told, getattr(it, "choices", ())))) for it in self.cards]

    def show(self, lab: Snapshot[Any]) -> Slots:
        progress = lab.view.memory(_Progress)
        at, count = lab.view.card, len(self.cards)
        if not self._fits(lab):
            note = tr("予想と挑戦は、もとの例で出題します。")
            again = button("card", tr("もとの例で始める"), at)
            return {
                "quiz": f'<div class="ac-quiz ac-group"><span class="ac-note">{note}</span>{again}</div>'
            }
        card: Any = self.cards[at]
        kind, fill = (tr("挑戦"), _goal) if isinstance(card, Goal) else (tr("予想"), _question)
        verdict, told, buttons = fill(card, lab, progress)
        back, on = (f'aria-label="{it}"' for it in (tr("前の問題"), tr("次の問題")))
        turning = button("card", "‹", (at - 1) % count, back) + button(
            "card", "›", (at + 1) % count, on
        )
        ask, told = (retold(it, lab.view.names) for it in (card.ask, told))
        answered = isinstance(card, Question) and told  # the answer takes the question's room
        return {
            "quiz": f'<div class="ac-quiz{" ac-answered" if answered else ""}" data-card="{at}"><span class="ac-turning">{turning}</span>'
            f'<b class="ac-kind">{kind} {at + 1}/{count}</b> '
            f'<p class="ac-ask">{"" if answered else escape(ask)}</p> '
            f'<span aria-live="polite"><p class="ac-verdict">{verdict}</p> <p class="ac-told">{escape(told)}</p></span>'
            f'<div class="ac-group">{buttons}</div></div>'
        }


def cards_of(spec: LabSpec[Any]) -> Cards | None:
    return next((part for part in spec.parts if isinstance(part, Cards)), None)
