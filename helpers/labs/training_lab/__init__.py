"""8.3: watch gradient descent find W_Q and W_K."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...book.scenes import book_scene
from ...draw.table import Cell
from ...files.link import Record
from ...formula import Array
from ...labkit.cards import Question, among, trend, whether
from ...labkit.loading import with_arguments
from ...labkit.matrix import pick_in, read_scene, write_scene
from ...labkit.parts.arrows import Arrows
from ...labkit.parts.controls import Choice, Control, Number, settings_codec
from ...labkit.parts.editor import Editor
from ...labkit.parts.learning import Learning
from ...labkit.parts.quiz import Cards
from ...labkit.parts.sentence import Sentence
from ...labkit.parts.toolbar import Preset, Presets
from ...labkit.parts.uploads import Uploads
from ...labkit.spec import (
    Codec,
    LabSpec,
    SceneAccess,
    When,
)
from ...language import tr
from ...maths.scene import MAX_WIDTH, Scene
from .parts import Editing, Playback, Relearning
from .picture import training_sheet
from .run import (
    RATES,
    STEPS,
    STOPS,
    Run,
    change_scenes,
    restarted,
    scene_of,
    trained,
    with_scene,
)


def _codec(book: Run, controls: list[Control]) -> Codec[Run]:
    """While the matrices are being edited, the link is one to the 8.3 lab, on the same page."""

    def write(run: Run, whole: bool) -> Record:
        if run.editing and not whole:
            return write_scene(scene_of(run), whole)
        record = {
            **write_scene(run.example, whole),
            **settings_codec(run, controls).write(run, whole),
        }
        edits = [[write(source, whole), write_scene(scene, whole)] for source, scene in run.edits]
        return {**record, "edits": edits, "editing": run.editing} if whole else record

    def read(record: Record, language: str) -> Run:
        scene = partial(read_scene, book.example, language=language)
        run = settings_codec(Run(scene(record)), controls).read(record, language)
        edits = tuple(
            (read(source, language), scene(edited)) for source, edited in record.get("edits", ())
        )
        return replace(run, edits=edits, editing=record.get("editing") is True)

    return Codec(write, read, lambda run: "qkv" if run.editing else "")


def _default_pick(book: Scene, run: Run) -> Cell:
    if run.editing:
        return pick_in(Cell("Q", 2, 1), book, scene_of(run))
    return Cell("A", run.example.pronoun, run.target)


def _with_d_k(run: Run, d_k: Any) -> Run:
    return with_scene(run, replace(scene_of(run), d_k=d_k))


def _query(run: Run) -> Array:
    query: Array = scene_of(run).steps().Q[run.example.pronoun]
    return query


def _has_learned(run: Run) -> tuple[bool, bool]:
    """Whether the query, and whether the keys, have moved since step 0."""
    first = replace(run, step=0)
    keys, first_keys = (scene_of(each).steps().K for each in (run, first))
    return not np.allclose(_query(run), _query(first)), not np.allclose(keys, first_keys)


def training(**example: object) -> LabSpec[Run]:
    """Play or scrub through the steps. Takes the reader's own `tokens` and matrices."""
    scene = replace(book_scene(), scale=False)
    book, end = Run(scene), Run(scene, step=STEPS)
    cards = [
        Question(
            tr("Press “▶ Play” to train “it” to look at “fish”. What will change?"),
            among(
                {
                    tr("The query"): (True, False),
                    tr("The keys"): (False, True),
                    tr("Both"): (True, True),
                },
                _has_learned,
            ),
            tr(
                "Both. W_Q and W_K shift a little at each step, until the query matches the key of “fish” best."
            ),
            end,
            ring=["play"],
            view="picture",
        ),
        Question(
            tr(
                "Set the seed to 2, to train from a different random start. Will the query end up the same?"
            ),
            whether(
                tr("Much the same"),
                tr("Quite different"),
                lambda run: np.allclose(_query(run), _query(end), atol=0.3),
            ),
            tr(
                "The query only has to match the key of “fish” better than the other keys, and countless matrices do that."
            ),
            replace(end, seed=2),
            start=end,
        ),
        Question(
            tr("Keep seed 2, and set the learning rate to 100. What happens to the final loss?"),
            trend(lambda run: float(trained(run).loss[-1]), replace(end, seed=2)),
            tr(
                "Such a big step can throw all the weight onto the wrong word, where the slope vanishes and there is no way back. Some random starts get lucky."
            ),
            replace(end, seed=2, rate=100),
            start=replace(end, seed=2),
        ),
    ]
    presets = [
        Preset(
            tr("Train to the end"),
            tr(
                "The weight has moved to “fish”, though these matrices are not the ones in the lesson."
            ),
            end,
        ),
        Preset(
            tr("Aim at cat"),
            tr("From the same start, another target leads to other matrices."),
            replace(end, target=0),
        ),
        Preset(
            tr("Aim at “it” itself"),
            tr(
                "The loss is nearly 0, yet the weight is spread out: half “cat” and half “fish” give the same value."
            ),
            replace(end, target=2),
        ),
        Preset(
            tr("Lower the learning rate"),
            tr("After the same 300 steps, it is still on its way."),
            replace(end, rate=0.005),
        ),
    ]
    controls: list[Control] = [
        Number("step", tr("Step"), 0, STEPS, stops=STOPS),
        Choice("target", tr("Target"), lambda run: dict(enumerate(run.example.tokens))),
        Number("rate", tr("Learning rate"), 0.001, 100, 0.001, stops=RATES),
        Number("seed", tr("Random seed"), 0, 19),
    ]
    d_k = Number("d_k", "d_k", 1, MAX_WIDTH, get=lambda run: scene_of(run).d_k, put=_with_d_k)
    editor = Editor(list(scene.matrices), "W_Q")
    return LabSpec(
        book,
        training_sheet,
        default_pick=partial(_default_pick, scene),
        start=restarted(book, with_arguments(scene, example)),
        parts=[
            Editing(),
            When(lambda run: not run.editing, [Playback()]),
            Sentence(),
            Uploads(),
            When(lambda run: not run.editing, [*controls, Relearning()]),
            When(lambda run: run.editing, [d_k, editor, Arrows(), Learning()]),
            Presets(presets),
            Cards(cards),
        ],
        codec=_codec(book, controls),
        scene_access=SceneAccess(scene, get=scene_of, put=with_scene, change_all=change_scenes),
    )
