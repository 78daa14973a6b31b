"""The GPT-2 lab's questions and goals."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...draw.table import Cell
from ...draw.text import fixed
from ...labkit.cards import Card, Goal, Question, among, trend
from ...language import tr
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
                "fish をいちばん強く推すヘッド 9.6（層 9 の 6 番）を止めます。fish の確率は、どうなるでしょうか。"
            ),
            among({tr("ほぼ 0"): 0, tr("半分に減る"): 1, tr("少し減るだけ"): 2}, how_much_is_left),
            tr(
                "{value} に減るだけです。同じ役目のヘッドが、ほかにもあるからです。",
                value=value(one_off),
            ),
            one_off,
            ring=partial(next_press, one_off),
        ),
        Question(
            tr("mouse を推すヘッド 9.6、9.9、10.0 を順に止めます。確率はどうなるでしょうか。"),
            trend(model.chance, mouse),
            tr(
                "{value} に上がります。あとの層のヘッドも変わるからです。10.2 や 11.2 が、代わりに強く推しています。",
                value=value(movers_off),
            ),
            movers_off,
            start=mouse,
            ring=partial(next_press, movers_off),
        ),
        Question(
            tr(
                "5.5 は、前の bird の次の語を見ています。これと 5.1、6.9、7.2、7.10 を順に選んで止めると、seed の確率はどうなるでしょうか。"
            ),
            trend(model.chance, word_list),
            tr(
                "{value} に落ちます。前に出た並びを探して続きを写すヘッドで、induction head と呼ばれます。",
                value=value(copiers_off),
            ),
            copiers_off,
            start=word_list,
            ring=partial(next_press, copiers_off),
        ),
        Goal(
            tr(
                "ヘッドの一覧のマスを選んで、直前の語 ate への重みが 0.9 より大きいヘッドを探してください。"
            ),
            tr("層 4 の、右のほうにあります。fish を直接は推さないので、一覧では目立ちません。"),
            tr(
                "ヘッド 4.11 です。各語に「1 つ前の語は何か」を書き込み、あとの層がそれを使います。"
            ),
            previous,
            only=["head"],
            measure=model.weight_on_previous,
            above=0.9,
        ),
        Goal(
            tr("止めるヘッドをなるべく少なくして、fish の確率を 0.3 より小さくしてください。"),
            tr("1 つでは届きません。青の濃いヘッドなら、3 つで届きます。"),
            tr(
                "0.10 と 2.0 の 2 つで、cat が 1 位になります。一覧では薄いヘッドも、あとの層を通して効いています。"
            ),
            replace(start, off=EARLY, head=EARLY[1]),
            only=["off"],
            ring=["switch"],
            measure=model.chance,
            below=0.3,
            grade=lambda prompt: tr(
                "止めたのは {count} 個で、最少は {least} 個です。",
                count=len(prompt.off),
                least=len(EARLY),
            ),
        ),
    ]
