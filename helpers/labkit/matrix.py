"""The spec of a lab whose state is a scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from ..draw.sheet import Sheet, Showing, View
from ..draw.table import Cell
from ..files.link import Record, recorded_scene, scene_record
from ..files.scene_file import dump_scene, parse_scene
from ..language import spoken, tr
from ..maths.scene import MAX_WIDTH, Scene
from .loading import SWITCHES, carried_scene, with_arguments
from .parts.arrows import Arrows
from .parts.controls import Control, Number, Switch, with_settings
from .parts.editor import Editor
from .parts.learning import Learning
from .parts.sentence import Sentence
from .parts.uploads import Uploads
from .spec import Codec, LabSpec, Part, SceneAccess


def write_scene(scene: Scene, whole: bool) -> Record:
    """A reload also keeps the file that the scene came from, which may hold more than the lab uses."""
    file = {"file": dump_scene(scene.file).decode()} if whole and scene.file else {}
    return {**scene_record(scene), **file}


def read_scene(like: Scene, record: Record, language: str) -> Scene:
    file = parse_scene(str(record["file"])) if "file" in record else None
    scene = replace(recorded_scene(record, like), file=file)
    return scene if language == spoken() else carried_scene(scene, language)


def pick_in(pick: Cell, book: Scene, scene: Scene) -> Cell:
    """`pick` suits the book's words. In another sentence, the pronoun's row is picked."""
    same = (scene.tokens, scene.queries) == (book.tokens, book.queries)
    return pick if same else Cell(pick.key, scene.pronoun, 0)


def matrix_lab(
    book: Scene,
    draw: Callable[[Scene, View], Sheet],
    *,
    example: Mapping[str, object],
    tab: str,
    pick: Cell,
    parts: Sequence[Part],
    fields: Sequence[str] = (),
    tabs: Sequence[str] = (),
    view: Showing = "picture",
    start: Scene | None = None,
) -> LabSpec[Scene]:
    """A lab with sliders for its matrices, arrows to drag, and the reader's own words and files.

    `example` holds the reader's tokens, matrices and settings, which replace those of `book`.
    `tab` is the matrix that is open at first, among `tabs` (by default, all of them).
    `fields` are the settings that get a control.
    """
    controls: list[Control] = [
        Switch(field, tr(SWITCHES[field]))
        if field in SWITCHES
        else Number(field, field, 1, MAX_WIDTH)
        for field in fields
    ]
    matrices = {name: value for name, value in example.items() if name not in fields}
    editor = Editor(tabs or list(book.matrices), tab)
    return LabSpec(
        book,
        draw,
        default_pick=partial(pick_in, pick, book),
        parts=[Sentence(), Uploads(), *controls, editor, Arrows(), Learning(), *parts],
        start=with_settings(with_arguments(start or book, matrices), controls, example),
        view=view,
        from_book=book.kind != "cross",
        codec=Codec(write_scene, partial(read_scene, book)),
        scene_access=SceneAccess(book, fields),
    )
