"""The GPT-2 lab's questions and goals."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...draw.table import Cell
from ...labkit.cards import Card, Goal, Question, among, trend
from ...language import tr
from ...maths.rounding import fixed
from ...realmodel.gpt.extract import COPIERS, EARLY, FISH, LIST, MOUSE, MOVERS
from .prompt import Gpt, Prompt


def cards(model: Gpt) -> list[Card[Prompt]]:
    start = Prompt(FISH)
    mouse = Prompt(MOUSE)
    word_list = Prompt(LIST, head=(5, 5), following=True)
    one_off = replace(start, off=MOVERS[:1])
    movers_off = replace(mouse, off=MOVERS)
    copiers_off = replace(word_list, off=COPIERS)
    previous = replace(start, head=(4, 11), following=True)

    def value(prompt: Prompt) -> str:
        return fixed(model.chance(prompt), 2)

    def how_much_is_left(prompt: Prompt) -> int:
        """0 for less than a quarter of the chance at the start, 2 for over three quarters, else 1."""
        return int(np.digitize(model.chance(prompt) / model.chance(start), (0.25, 0.75)))

    def next_press(solution: Prompt, prompt: Prompt) -> list[str]:
        """The switch acts on the chosen head, so until that is the right one, ring it on the map."""
        chosen = model.focus(prompt).head
        if stray := set(prompt.off) - set(solution.off):
            return ["switch" if chosen in stray else "restore"]
        left = [head for head in solution.off if head not in prompt.off]
        return ["switch"] if chosen in left else [str(Cell("push", *head)) for head in left[:1]]

    return [
        Question(
            tr(
                "Head 9.6 (layer 9, head 6) pushes hardest for “fish”. If you switch it off, what happens to the word’s probability?"
            ),
            among({tr("Falls to 0"): 0, tr("Halves"): 1, tr("Dips a little"): 2}, how_much_is_left),
            tr(
                "It only falls to {value}, since other heads do the same job.",
                value=value(one_off),
            ),
            one_off,
            ring=partial(next_press, one_off),
        ),
        Question(
            tr("Switch off 9.6, 9.9 and 10.0, which push for “mouse”. What happens to it?"),
            trend(model.chance, mouse),
            tr(
                "It rises to {value}. Each layer reads what the earlier ones wrote. With those three silent, later heads such as 10.2 and 11.2 push harder, and more than make up for them.",
                value=value(movers_off),
            ),
            movers_off,
            start=mouse,
            ring=partial(next_press, movers_off),
        ),
        Question(
            tr(
                "Head 5.5 looks at the word after the first “bird”. Switch it off, then 5.1, 6.9, 7.2 and 7.10. What happens to “seed”?"
            ),
            trend(model.chance, word_list),
            tr(
                "It drops to {value}. These are induction heads: they find the same word earlier, and copy what came next.",
                value=value(copiers_off),
            ),
            copiers_off,
            start=word_list,
            ring=partial(next_press, copiers_off),
        ),
        Goal(
            tr(
                "Search the grid for a head that gives the previous word, “ate”, a weight above 0.9."
            ),
            tr(
                "Try the right end of layer 4. This head does not push for “fish” directly, so it does not stand out."
            ),
            tr("Head 4.11. It tells each word which word came before it, for later layers to use."),
            previous,
            only=["head"],
            view="picture",
            measure=model.weight_on_previous,
            above=0.9,
        ),
        Goal(
            tr("Get “fish” below 0.3 by switching off as few heads as you can."),
            tr("No single head is enough, but three of the bluest are."),
            tr(
                "With just 0.10 and 2.0 off, “cat” wins. A head that looks pale in the grid can still act through later layers."
            ),
            replace(start, off=EARLY, head=EARLY[1]),
            only=["off"],
            ring=["switch"],
            measure=model.chance,
            below=0.3,
            grade=lambda prompt: tr(
                "You switched off {count}. It can be done with {least}.",
                count=len(prompt.off),
                least=len(EARLY),
            ),
        ),
    ]
