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
from ..plan import Event, Now, Part, Plan, Slots


@dataclass(frozen=True)
class _Progress:
    guess: int | None = None
    right: int | None = None  # the true answer, once the move has been made
    told: str = ""  # "hint" or "answer", while that is on show
    peeked: bool = False  # at a goal's solution


def _start(card: Card[Any], now: Now[Any]) -> Any:
    return card.start or now.plan.book


def _movable(card: Card[Any], now: Now[Any]) -> Sequence[str]:
    assert isinstance(card, Question | Goal)
    return card.only or moved(card.shown, _start(card, now))


def _strayed(card: Card[Any], now: Now[Any]) -> bool:
    allowed = tuple(f"{name}:" for name in _movable(card, now))
    return not all(f"{name}:".startswith(allowed) for name in moved(now.state, _start(card, now)))


def _outcome(question: Question[Any], state: Any) -> int | None:
    return next((at for at, holds in enumerate(question.choices.values()) if holds(state)), None)


def _made(question: Question[Any], now: Now[Any]) -> bool:
    if not question.only:
        return bool(now.state == question.shown)
    tried = now.state != _start(question, now) and not _strayed(question, now)
    return tried and _outcome(question, now.state) == _outcome(question, question.shown)


def _met(text: str) -> str:
    return f'<b class="ac-met">{text}</b>'


def _question(card: Question[Any], now: Now[Any], progress: _Progress) -> tuple[str, str, str]:
    """The verdict, what is told, and the buttons."""
    labels = [retold(it, now.view.names) for it in card.choices]
    if progress.guess is not None and progress.right is not None:
        verdict = (
            _met(tr("✓ 当たり"))
            if progress.guess == progress.right
            else "<b>" + escape(tr("✗ 正解は「{answer}」", answer=labels[progress.right])) + "</b>"
        )
        return verdict, card.answer, ""
    if progress.right is None and _strayed(card, now):
        return "", "", button("card", tr("出発点の値に戻して始める"), now.view.card)
    if progress.guess is None:
        choices = (button("choose", it, at, f'data-choice="{at}"') for at, it in enumerate(labels))
        return "", "", "".join(choices)
    said = tr("予想は「{guess}」。印の所を動かして確かめましょう。", guess=labels[progress.guess])
    return escape(said), "", button("tell", tr("動かして見せる"), "answer")


def _goal(card: Goal[Any], now: Now[Any], progress: _Progress) -> tuple[str, str, str]:
    def teller(what: str, label: str) -> str:
        return button("tell", label, what, flag("pressed", progress.told == what))

    buttons = teller("hint", tr("ヒント")) + teller("answer", tr("解答例"))
    told = getattr(card, progress.told, "")
    if _strayed(card, now):
        again = button("card", tr("やり直す"), now.view.card)
        return tr("✗ 動かしてはいけない値も変わっています。"), "", again
    value = card.measure(now.state)
    if not card.above < value < card.below:
        said = tr("まだです。")
    elif progress.peeked:
        said = tr("解答例を見て届きました。")
    else:
        said = prose(_met(tr("✓ 達成！")), card.grade(now.state))
    reading = tr("いま {value}", value=fixed(value, 3))
    return prose(said, f'<span aria-hidden="true">{reading}</span>'), told, buttons


@dataclass(frozen=True)
class Cards(Part):
    cards: Sequence[Card[Any]]
    example: Callable[[Any], object] | None = None  # what a card is about, if not the outline

    def _fits(self, now: Now[Any]) -> bool:
        card: Any = self.cards[now.view.card]
        example = self.example or now.plan.outline
        own = (example(_start(card, now)), example(card.shown))
        return now.baseline is now.plan.at_book and example(now.state) in own

    def turned_to(self, now: Now[Any], at: int) -> Now[Any]:
        """Each card begins afresh, in the view and with the sliders that it speaks of."""
        card, plan = self.cards[at], now.plan
        start = _start(card, now)
        if now.state != start and now.state != plan.book:
            now = now.look(
                message=tr("値を、問題の出発点に戻しました。「元に戻す」で取り消せます。")
            )
        now = now.at(plan.at_book).having(start).noting(_Progress())
        names = (name.partition(":")[0] for name in _movable(card, now))
        matrices = getattr(start, "matrices", ())
        return now.look(
            showing="tables" if card.panel else card.view or plan.view,
            card=at,
            panel=card.panel,
            tab=next((name for name in names if name in matrices), now.view.tab),
            page=(0, 0),
            pick=plan.aim(start),
            word=card.word,
            traced=False,
        )

    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        progress = now.view.note(_Progress)
        card: Any = self.cards[now.view.card]
        match event:
            case {"type": "card", "value": number}:
                return self.turned_to(now, int(number))
            case {"type": "reset" | "link"}:
                return now.noting(_Progress(peeked=progress.peeked))
            case {"type": "choose", "value": number} if isinstance(card, Question):
                return now.noting(replace(progress, guess=range(len(card.choices))[int(number)]))
            case {"type": "tell", "value": what} if progress.told == what:
                return now.noting(replace(progress, told=""))
            case {"type": "tell", "value": "hint"}:
                return now.noting(replace(progress, told="hint"))
            case {"type": "tell", "value": "answer"}:
                told = "answer" if isinstance(card, Goal) else ""
                return now.having(card.shown).noting(replace(progress, told=told, peeked=True))
        return now

    def settle(self, now: Now[Any], before: Now[Any], event: Event) -> Now[Any]:
        progress, fits = now.view.note(_Progress), self._fits(now)
        card = self.cards[now.view.card]
        if fits and progress.right is None and isinstance(card, Question) and _made(card, now):
            now = now.noting(replace(progress, right=_outcome(card, now.state)))
        ringed = tuple(card.ring or _movable(card, now)) if fits else ()
        return now if ringed == now.view.ringed else now.look(ringed=ringed)

    def on_paper(self, now: Now[Any]) -> list[tuple[str, list[str]]]:
        """Each card's question, and the answers to choose from."""
        told = partial(retold, names=now.view.names)
        return [(told(it.ask), list(map(told, getattr(it, "choices", ())))) for it in self.cards]

    def show(self, now: Now[Any]) -> Slots:
        progress = now.view.note(_Progress)
        at, count = now.view.card, len(self.cards)
        if not self._fits(now):
            note = tr("予想と挑戦は、もとの例で出題します。")
            again = button("card", tr("もとの例で始める"), at)
            return {
                "quiz": f'<div class="ac-quiz ac-group"><span class="ac-note">{note}</span>{again}</div>'
            }
        card: Any = self.cards[at]
        kind, fill = (tr("挑戦"), _goal) if isinstance(card, Goal) else (tr("予想"), _question)
        verdict, told, buttons = fill(card, now, progress)
        back, on = (f'aria-label="{it}"' for it in (tr("前の問題"), tr("次の問題")))
        turning = button("card", "‹", (at - 1) % count, back) + button(
            "card", "›", (at + 1) % count, on
        )
        ask, told = (retold(it, now.view.names) for it in (card.ask, told))
        answered = isinstance(card, Question) and told  # the answer takes the question's room
        return {
            "quiz": f'<div class="ac-quiz{" ac-answered" if answered else ""}" data-card="{at}"><span class="ac-turning">{turning}</span>'
            f'<b class="ac-kind">{kind} {at + 1}/{count}</b> '
            f'<p class="ac-ask">{"" if answered else escape(ask)}</p> '
            f'<span aria-live="polite"><p class="ac-verdict">{verdict}</p> <p class="ac-told">{escape(told)}</p></span>'
            f'<div class="ac-group">{buttons}</div></div>'
        }


def cards_of(plan: Plan[Any]) -> Cards | None:
    return next((part for part in plan.parts if isinstance(part, Cards)), None)
