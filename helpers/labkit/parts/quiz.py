"""One card at a time: guess, make the move, and read why; or a goal that the lab checks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from html import escape
from typing import Any, NamedTuple

from ...files.link import BROKEN
from ...language import prose, tr, user_error
from ...maths.rounding import fixed
from ..cards import Card, Goal, Question, has_reached, moved
from ..elements import button, flag
from ..spec import Event, LabSpec, Part, Slots, Snapshot


@dataclass(frozen=True)
class _Progress:
    guess: int | None = None
    right: int | None = None  # the true answer, once the move has been made
    told: str = ""  # "hint" or "answer", while that is on show
    peeked: bool = False  # whether the reader has seen the solution


@dataclass(frozen=True)
class _Answered:
    """By card, the reader's guess once it has been judged, or 0 for a goal that was met unaided."""

    guesses: Mapping[int, int] = field(default_factory=dict)

    def without(self, number: int) -> "_Answered":
        return _Answered({card: guess for card, guess in self.guesses.items() if card != number})


class _Body(NamedTuple):
    verdict: str = ""  # markup
    explanation: str = ""  # plain text
    buttons: str = ""


def _start(card: Card[Any], lab: Snapshot[Any]) -> Any:
    return card.start or lab.spec.book


def _movable(card: Card[Any], lab: Snapshot[Any]) -> Sequence[str]:
    assert isinstance(card, Question | Goal)
    return card.only or moved(card.solution, _start(card, lab))


def _controls_to_ring(card: Card[Any], lab: Snapshot[Any]) -> Sequence[str]:
    return card.ring(lab.state) if callable(card.ring) else card.ring or _movable(card, lab)


def _moved_too_much(card: Card[Any], lab: Snapshot[Any]) -> bool:
    allowed = tuple(f"{name}:" for name in _movable(card, lab))
    return not all(f"{name}:".startswith(allowed) for name in moved(lab.state, _start(card, lab)))


def _true_choice(question: Question[Any], state: Any) -> int | None:
    tests = question.choices.values()
    return next((number for number, is_true in enumerate(tests) if is_true(state)), None)


def _move_is_made(question: Question[Any], lab: Snapshot[Any]) -> bool:
    start = _start(question, lab)
    if question.only:
        tried = lab.state != start and not _moved_too_much(question, lab)
    else:
        tried = has_reached(lab.state, start, question.solution)
    return tried and _true_choice(question, lab.state) == _true_choice(question, question.solution)


def _explanation(question: Question[Any], lab: Snapshot[Any]) -> str:
    """While the move stands, a number in it is the one on the screen."""
    if isinstance(question.answer, str):
        return question.answer
    return question.answer(lab.state if _move_is_made(question, lab) else question.solution)


def _success(text: str) -> str:
    return f'<b class="ac-met">{text}</b>'


def _is_met(goal: Goal[Any], lab: Snapshot[Any]) -> bool:
    return not _moved_too_much(goal, lab) and goal.above < goal.measure(lab.state) < goal.below


def _recalled(card: Question[Any], lab: Snapshot[Any], guess: int) -> _Body:
    judged = _question(card, lab, _Progress(guess, _true_choice(card, card.solution)))
    return judged._replace(buttons=button("card", tr("Try it again"), lab.view.card))


def _question(card: Question[Any], lab: Snapshot[Any], progress: _Progress) -> _Body:
    labels = list(card.choices)
    if progress.guess is not None and progress.right is not None:
        if progress.guess == progress.right:
            return _Body(_success(tr("✓ Correct!")), _explanation(card, lab))
        verdict = tr("✗ Not quite. The answer is “{answer}”.", answer=labels[progress.right])
        return _Body(f"<b>{escape(verdict)}</b>", _explanation(card, lab))
    if progress.right is None and _moved_too_much(card, lab):
        return _Body(buttons=button("card", tr("Reset the values and start"), lab.view.card))
    if progress.guess is None:
        choices = (
            button("choose", label, number, f'data-choice="{number}"')
            for number, label in enumerate(labels)
        )
        return _Body(buttons="".join(choices))
    prompt = tr(
        "You said “{guess}”. Use the control with the orange outline to find out.",
        guess=labels[progress.guess],
    )
    return _Body(escape(prompt), buttons=button("tell", tr("Show me"), "answer"))


def _goal(card: Goal[Any], lab: Snapshot[Any], progress: _Progress) -> _Body:
    if _moved_too_much(card, lab):
        again = button("card", tr("Reset the values and start"), lab.view.card)
        return _Body(tr("Something that this task needs unchanged has been moved."), buttons=again)
    if not _is_met(card, lab):
        was_met = lab.view.card in lab.view.memory(_Answered).guesses
        verdict = tr("✓ You have done this before.") if was_met else tr("Not yet.")
    elif progress.peeked:
        verdict = tr("Done, with help from the solution.")
    else:
        verdict = prose(_success(tr("✓ Done!")), card.grade(lab.state))
    reading = tr("Now {value}", value=fixed(card.measure(lab.state), 3))
    buttons = "".join(
        button("tell", label, what, flag("pressed", progress.told == what))
        for what, label in (("hint", tr("Hint")), ("answer", tr("Solution")))
    )
    explanation = {"": "", "hint": card.hint, "answer": card.answer}[progress.told]
    return _Body(prose(verdict, f'<span aria-hidden="true">{reading}</span>'), explanation, buttons)


def _turning(number: int, count: int) -> str:
    previous, following = tr("Previous question"), tr("Next question")
    back = button("card", "‹", (number - 1) % count, f'aria-label="{previous}"')
    onward = button("card", "›", (number + 1) % count, f'aria-label="{following}"')
    return f'<span class="ac-turning">{back}{onward}</span>'


@dataclass(frozen=True)
class Cards(Part):
    cards: Sequence[Card[Any]]
    # What makes two states the same example. By default, that is their tokens and shapes.
    example: Callable[[Any], object] | None = None

    def _applies(self, lab: Snapshot[Any]) -> bool:
        """Whether the lab is still on the example that the card was written for."""
        card: Any = self.cards[lab.view.card]
        example = self.example or lab.spec.outline
        written_for = (example(_start(card, lab)), example(card.solution))
        return lab.baseline is lab.spec.at_book and example(lab.state) in written_for

    def turned_to(self, lab: Snapshot[Any], number: int) -> Snapshot[Any]:
        """Each card begins afresh, in the view and with the sliders that it speaks of."""
        card, spec = self.cards[number], lab.spec
        start = _start(card, lab)
        if lab.state != start and lab.state != spec.book:
            lab = lab.with_view(
                message=tr("The values have been reset for this question. Undo brings yours back.")
            )
        lab = lab.reset_to(spec.at_book).with_state(start).with_memory(_Progress())
        names = (name.partition(":")[0] for name in _movable(card, lab))
        matrices = getattr(start, "matrices", ())
        return lab.with_view(
            showing="tables" if card.panel else card.view or spec.view,
            card=number,
            panel=card.panel,
            tab=next((name for name in names if name in matrices), lab.view.tab),
            page=(0, 0),
            pick=spec.default_pick(start),
            word=card.word,
            traced=False,
        )

    def _turn(self, lab: Snapshot[Any], number: int) -> Snapshot[Any]:
        """Numbers that the reader did not set for the last card are theirs, and stay."""
        card, progress = self.cards[lab.view.card], lab.view.memory(_Progress)
        turned = self.turned_to(lab, number)
        if number == lab.view.card:  # the reader has asked to start this one again
            return turned.with_memory(lab.view.memory(_Answered).without(number))
        was_tried = progress.guess is not None or (isinstance(card, Goal) and _is_met(card, lab))
        is_for_card = was_tried and not _moved_too_much(card, lab)
        if is_for_card or lab.state in (_start(card, lab), lab.spec.book) or not self._applies(lab):
            return turned
        return replace(lab, view=replace(turned.view, message=""))

    def _answered(self, guesses: Mapping[str, object]) -> _Answered:
        """Of a device's guesses, those that the cards have a choice for."""
        known = {}
        for number, card in enumerate(self.cards):
            guess, count = guesses.get(str(number)), len(getattr(card, "choices", [0]))
            if type(guess) is int and guess in range(count):
                known[number] = guess
        return _Answered(known)

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        progress = lab.view.memory(_Progress)
        card: Any = self.cards[lab.view.card]
        match event:
            case {"type": "card", "value": number}:
                return self._turn(lab, int(number))
            case {"type": "answered", "value": guesses}:  # those that the device has kept
                return lab.with_memory(self._answered(guesses))
            case {"type": "reset" | "link" as kind}:  # a teacher's link asks its questions afresh
                answered = lab.view.memory(_Answered).without(lab.view.card)
                lab = lab.with_memory(answered if kind == "reset" else _Answered())
                return lab.with_memory(_Progress(peeked=progress.peeked))
            case {"type": "choose", "value": number} if isinstance(card, Question):
                if any(name.startswith("tip:") for name in lab.view.ringed):  # its arrow must show
                    lab = lab.with_view(word=card.word, pick=lab.spec.default_pick(lab.state))
                return lab.with_memory(
                    replace(progress, guess=range(len(card.choices))[int(number)])
                )
            case {"type": "tell", "value": what} if progress.told == what:
                return lab.with_memory(replace(progress, told=""))
            case {"type": "tell", "value": "hint"}:
                return lab.with_memory(replace(progress, told="hint"))
            case {"type": "tell", "value": "answer"}:
                told = "answer" if isinstance(card, Goal) else ""
                return lab.with_state(card.solution).with_memory(
                    replace(progress, told=told, peeked=True)
                )
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        progress = lab.view.memory(_Progress)
        applies = self._applies(lab)
        card = self.cards[lab.view.card]
        if (
            applies
            and progress.right is None
            and isinstance(card, Question)
            and _move_is_made(card, lab)
        ):
            progress = replace(progress, right=_true_choice(card, lab.state))
            lab = lab.with_memory(progress)
        guess = None if progress.right is None else progress.guess
        if applies and isinstance(card, Goal) and not progress.peeked and _is_met(card, lab):
            guess = 0
        if guess is not None:
            guesses = lab.view.memory(_Answered).guesses
            lab = lab.with_memory(_Answered({**guesses, lab.view.card: guess}))
        ringed = tuple(_controls_to_ring(card, lab)) if applies else ()
        return lab if ringed == lab.view.ringed else lab.with_view(ringed=ringed)

    def on_paper(self) -> list[tuple[str, list[str]]]:
        """Each card's question, and the answers to choose from."""
        return [(card.ask, list(getattr(card, "choices", ()))) for card in self.cards]

    def show(self, lab: Snapshot[Any]) -> Slots:
        progress = lab.view.memory(_Progress)
        number, count = lab.view.card, len(self.cards)
        if not self._applies(lab):
            note = tr("The questions and tasks are about the original example.")
            again = button("card", tr("Go to that example"), number)
            return {
                "quiz": f'<div class="ac-quiz ac-group"><span class="ac-note">{note}</span>{again}</div>'
            }
        card: Any = self.cards[number]
        guess = lab.view.memory(_Answered).guesses.get(number)
        if isinstance(card, Goal):
            kind, body = tr("Task"), _goal(card, lab, progress)
        elif guess is not None and progress.guess is None:
            kind, body = tr("Guess first"), _recalled(card, lab, guess)
        else:
            kind, body = tr("Guess first"), _question(card, lab, progress)
        answered = isinstance(card, Question) and body.explanation
        ask = "" if answered and not body.buttons else card.ask  # a new answer needs its room
        kept = "" if guess is None else f' data-guess="{guess}"'
        return {
            "quiz": f'<div class="ac-quiz{" ac-answered" if answered else ""}" data-card="{number}"{kept}>'
            f'{_turning(number, count)}<span aria-live="polite"><b class="ac-kind">{kind} {number + 1}/{count}</b> '
            f'<p class="ac-ask">{escape(ask)}</p> '
            f'<p class="ac-verdict">{body.verdict}</p> <p class="ac-told">{escape(body.explanation)}</p>'
            f'</span><div class="ac-group">{body.buttons}</div></div>'
        }


def cards_of(spec: LabSpec[Any]) -> Cards | None:
    return next((part for part in spec.parts if isinstance(part, Cards)), None)


def answer_of(lab: Snapshot[Any]) -> dict[str, Any]:
    """How far the reader has got with the card on show. It is empty until they guess or ask."""
    progress = lab.view.memory(_Progress)
    return asdict(progress) if replace(progress, right=None) != _Progress() else {}


def with_answer(lab: Snapshot[Any], answer: Any) -> Snapshot[Any]:
    """`answer` may come from anyone, so it is checked against the card."""
    progress, cards = _Progress(**answer), cards_of(lab.spec)
    choices = getattr(cards.cards[lab.view.card], "choices", ()) if cards else ()
    allowed = (None, *range(len(choices)))
    for choice in (progress.guess, progress.right):
        if choice not in allowed or isinstance(choice, float):
            raise user_error(BROKEN)
    if progress.told not in ("", "hint", "answer"):
        raise user_error(BROKEN)
    return lab.with_memory(progress)
