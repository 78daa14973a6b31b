"""8.9: two heads, Concat and W_O."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...book.scenes import book_scene
from ...draw.attention_sheet import followed, idle_for_query
from ...draw.planes import arrows
from ...draw.sheet import Sheet, Step, View
from ...draw.stages import attention_steps, attention_tables, factor, input_tables, most_seen
from ...draw.table import Cell, Formula, Table
from ...draw.text import clipped
from ...draw.trace import product
from ...labkit.cards import Card, Goal, Question, among, changes
from ...labkit.matrix import matrix_lab
from ...labkit.parts.quiz import Cards
from ...labkit.parts.toolbar import Preset, Presets
from ...labkit.spec import Event, LabSpec, Part, Snapshot
from ...language import tr
from ...maths.scene import HEAD, Scene
from .picture import two_heads

_SUFFIXES = ("", "2")
# The head that each table belongs to.
_HEAD_OF = {
    name + suffix: head
    for head, suffix in enumerate(_SUFFIXES)
    for name in (*HEAD, "Q", "K", "V", "QK", "S", "SM", "A", "Z")
}


@dataclass(frozen=True)
class _ShownHead:
    head: int = 0  # there is room for Q, K, V and the scores of only one head at a time


def _sheet(scene: Scene, view: View) -> Sheet:
    head = view.memory(_ShownHead).head
    result, tokens = scene.multi_head(), scene.tokens
    on = (scene.head_1, scene.head_2)
    one, two = heads = [
        {
            name: replace(
                table,
                title=tr("{name} of head {number}", number=index + 1, name=name),
                tab=f"{name}{'₁₂'[index]}",
                off=not on[index],
            )
            for name, table in attention_tables(steps, scene, _SUFFIXES[index]).items()
        }
        for index, steps in enumerate(result.heads)
    ]
    shown_tables, width = heads[head], result.heads[0].Z.shape[1]

    def joined(i: int, j: int) -> Formula:
        index, source = (0, Cell("Z", i, j)) if j < width else (1, Cell("Z2", i, j - width))
        if on[index]:
            return Formula(
                [[source]], tr("Head {number}’s output, copied as it is.", number=index + 1)
            )
        return Formula(
            [[source, "×0"]], tr("Head {number} is off, so this is 0.", number=index + 1)
        )

    mix = product(
        "Concat",
        "W_O",
        result.concat.shape[1],
        tr("The dot product of a row of Concat and a column of W_O."),
    )
    by_token = partial(Table, rows=tokens, places=3, by_query=True)
    concat = by_token("Concat", "Concat", result.concat, symbol="c", explain=joined)
    output = by_token(
        "output",
        tr("Output = Concat W_O"),
        result.output,
        tab=tr("Output"),
        symbol="o",
        explain=mix,
        colour="z",
    )
    row, inputs = followed(scene, view), input_tables(scene)
    given = {table.key: table for table in inputs}
    early = attention_steps(given | shown_tables, scene, _SUFFIXES[head])[:-2]
    shares = [
        Step(tables["A"], tables.get("S+M", tables["S"]), arrow="softmax", line=None)
        for tables in heads
    ]
    late = [Step(tables["Z"], tables["A"], tables["V"]) for tables in heads]
    word = tr("“{name}”", name=clipped(tokens[row], 80))
    seen = [most_seen(steps.A[row], scene, row) for steps in result.heads]
    if all(on):
        headline = tr(
            "{word} looks at {one} in head 1, and at {two} in head 2",
            word=word,
            one=seen[0],
            two=seen[1],
        )
    elif any(on):
        headline = tr(
            "{word} looks at {other}, in head {number} alone",
            word=word,
            number=1 + on[1],
            other=seen[on[1]],
        )
    else:
        headline = tr("Both heads are off, so the output is 0")
    plane = None
    if view.tab.startswith(("W_Q", "W_K")):  # the arrows that the open sliders move
        own, suffix = result.heads[_HEAD_OF[view.tab]], _SUFFIXES[_HEAD_OF[view.tab]]
        plane = partial(arrows, own.Q, own.K, tokens, row, own.X, view.window, (), suffix)
    return Sheet(
        headline,
        lambda pen: two_heads(pen, tokens, row),
        [
            *(replace(step, line=None) for step in early),
            *shares,
            *late,
            Step(concat),
            Step(output, concat, factor(given["W_O"])),
        ],
        main="output",
        plane=plane,
        idle=dict.fromkeys(("W_Q", "W_Q2"), idle_for_query(scene, row)),
        unlisted=[*inputs, *one.values(), *two.values()],
    )


class _ShowTouchedHead(Part):
    """The early tables are those of the head that the reader last touched."""

    def react(self, lab: Snapshot[Scene], event: Event) -> Snapshot[Scene]:
        if event["type"] != "pick":
            return lab
        key, _, column = Cell.parse(event["value"])
        width = lab.state["W_V"].shape[1]
        source_heads = {_HEAD_OF[key]} if key in _HEAD_OF else set()
        if key == "Concat":
            source_heads = {int(column >= width)}
        elif key == "output":
            source_heads = {int(row >= width) for row in lab.state["W_O"][:, column].nonzero()[0]}
        return lab.with_memory(_ShownHead(source_heads.pop())) if len(source_heads) == 1 else lab

    def settle(
        self, lab: Snapshot[Scene], before: Snapshot[Scene], event: Event
    ) -> Snapshot[Scene]:
        opened = event["type"] in ("open", "card") or lab.view.tab != before.view.tab
        if opened and lab.view.tab in _HEAD_OF:
            return lab.with_memory(_ShownHead(_HEAD_OF[lab.view.tab]))
        return lab


def _cards(book: Scene) -> list[Card[Scene]]:
    apart = book
    for row in (0, 1):
        apart = apart.with_entry("W_Q2", row, 0, 2).with_entry("W_Q2", row, 1, 0)
    return [
        Question(
            tr("Turn off “Head 2”. Which components of the output become 0?"),
            among(
                {tr("Left two"): [0, 1], tr("Right two"): [2, 3], tr("None"): []},
                lambda scene: (scene.multi_head().output == 0).all(axis=0).nonzero()[0].tolist(),
            ),
            tr(
                "With this W_O, the right two come from head 2 alone. A W_O that mixes both heads into each component would leave none at 0."
            ),
            replace(book, head_2=False),
        ),
        Question(
            tr("Move W_Q2, the matrix that makes head 2’s queries. Do head 1’s shares change?"),
            changes(lambda scene: scene.multi_head().heads[0].A, book),
            tr("The heads know nothing of each other until their results are joined."),
            book.with_entry("W_Q2", 0, 0, -2),
            only=["W_Q2"],
        ),
        Goal(
            tr("Drag head 2’s query ●, which changes W_Q2, until its “it → cat” is above 0.8."),
            tr("Point it the same way as cat’s key □, and make it long."),
            tr(
                "Rows 1 and 2 are now (2, 0). “it” looks at fish with head 1 and at cat with head 2, both at once."
            ),
            apart,
            only=["W_Q2"],
            ring=["tip:W_Q2:2"],
            measure=lambda scene: float(scene.multi_head().heads[1].A[2, 0]),
            above=0.8,
            word=2,
        ),
        Goal(
            tr("Using only W_O, get component 3 of the output of “it” above 2.5."),
            tr("Column 3 of W_O is the recipe for component 3. Rows 1 and 2 belong to head 1."),
            tr("Row 2, column 3 is now 1. What head 1 took from fish goes into component 3 too."),
            book.with_entry("W_O", 1, 2, 1),
            only=["W_O"],
            measure=lambda scene: float(scene.multi_head().output[2, 2]),
            above=2.5,
            word=2,
        ),
    ]


def heads(**example: object) -> LabSpec[Scene]:
    """Head 2's matrices are W_Q2, W_K2 and W_V2. Takes the reader's own `tokens` and matrices."""
    book = book_scene("heads")
    presets = [
        Preset(
            tr("Skip the mixing"),
            tr("W_O is now the identity matrix, so the output is just the two results, joined."),
            book.with_values(W_O=np.eye(4)),
        ),
        Preset(
            tr("Turn head 2 off"),
            tr("Only head 1’s share is left in the output."),
            replace(book, head_2=False),
        ),
        Preset(
            tr("Make the heads alike"),
            tr("The same table appears twice, and adds nothing new."),
            book.with_values(W_Q2=book["W_Q"], W_K2=book["W_K"], W_V2=book["W_V"]),
        ),
    ]
    return matrix_lab(
        book,
        _sheet,
        example=example,
        tab="W_O",
        pick=Cell("output", 1, 0),  # the row where the two heads disagree
        fields=["head_1", "head_2", "causal", "d_k"],
        parts=[Presets(presets), Cards(_cards(book)), _ShowTouchedHead()],
    )
