"""The reader's example: as arguments, typed words, a saved scene or a matrix file."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from ..book.words import carried
from ..files.cells import counts
from ..files.matrix_file import LabelledMatrix, parse_matrix
from ..files.readings import Ambiguous
from ..files.scene_file import FORMAT, parse_scene
from ..files.text import as_text
from ..language import N_, listed, prose, tr, user_error
from ..maths.checked.inputs import as_words, own_labels, shape_of
from ..maths.scene import D_K_WIDE, MAX_TOKENS, Scene, Vocabulary, abridged

SWITCHES = {
    "scale": N_("Divide by √d_k"),
    "causal": N_("Causal mask"),
    "head_1": N_("Head 1"),
    "head_2": N_("Head 2"),
}


def with_words(scene: Scene, name: str, text: str, known: Vocabulary | None = None) -> Scene:
    whole = {abridged(token): token for token in scene.tokens + scene.query_tokens}
    words = [whole.get(word, word) for word in text.split()]
    if len(words) < 2:
        raise user_error("Write two or more words with spaces between them, such as “dog bone it”.")
    return scene.with_tokens(name, words, known)


def with_arguments(scene: Scene, example: Mapping[str, object]) -> Scene:
    """The scene with a lab call's arguments.

    Tokens without their matrix get vectors, but a list with one token for each row only renames.
    """
    given = dict(example)
    tokens = {"X": given.pop("tokens", None), "Y": given.pop("query_tokens", None)}
    for name in tokens.keys() & given.keys():
        if tokens[name] is None:
            tokens[name] = own_labels(given[name])[0]
    words = {
        name: as_words(value, tr("The token list of {name}", name=name))
        for name, value in tokens.items()
        if value is not None and name in scene.matrices
    }
    scene = scene.with_example(
        given, *(words.get(name) if name in given else None for name in "XY")
    )
    for name in sorted(words.keys() - given.keys()):
        if isinstance(text := tokens[name], str):
            scene = with_words(scene, name, text)
        elif len(words[name]) != len(scene[name]):
            scene = scene.with_tokens(name, words[name])
        else:
            field = "tokens" if name == "X" else "query_tokens"
            new = [word for word in words[name] if word not in getattr(scene, field)]
            changes: dict[str, Any] = {field: words[name], "invented": (*scene.invented, *new)}
            scene = replace(scene, **changes)
    return scene


def carried_scene(scene: Scene, source: str) -> Scene:
    """The same numbers, under this language's words for a ready-made example."""
    tokens, queries = carried(scene.tokens, source), carried(scene.query_tokens, source)
    twins = dict(zip(scene.tokens + scene.query_tokens, tokens + queries, strict=True))
    invented = tuple(twins.get(word, word) for word in scene.invented)
    return replace(scene, tokens=tokens, query_tokens=queries, invented=invented)


def note_on_reshaping(new: Scene, old: Scene, names: Collection[str]) -> str:
    """Names the matrices that had to be cut or extended, if any."""
    changed = listed(name for name in names if new[name].shape != old[name].shape)
    remark = tr(
        "To make the shapes fit, {changed} had spare entries dropped and missing ones filled with small numbers.",
        changed=changed,
    )
    return remark if changed else ""


def adopted(
    file: Scene, defaults: Scene, current: Scene, shown: Collection[str]
) -> tuple[Scene, str]:
    """The scene that a lab makes of a file, and a message on what it filled in or left unused."""
    used = {name: file.matrices[name] for name in defaults.matrices if name in file.matrices}
    scene = defaults.with_example({"X": file["X"]}, file.tokens)
    scene = replace(
        scene,
        matrices=MappingProxyType({**scene.matrices, **used}),
        query_tokens=file.query_tokens if "Y" in used else scene.query_tokens,
        d_k=file.d_k if used.keys() & D_K_WIDE else scene.d_k,
        file=file,
        **{field: getattr(current, field) for field in SWITCHES},
    ).with_example({})
    remarks = [note_on_reshaping(scene, file, used)]
    if lacking := listed(name for name in defaults.matrices if name not in used):
        remarks.append(
            tr("The file lacks {lacking}, so this lab’s starting values stand in.", lacking=lacking)
        )
    if unused := listed(name for name in file.matrices if name not in used):
        remarks.append(
            tr(
                "This lab does not use {unused}, but a file that you save keeps everything.",
                unused=unused,
            )
        )
    for field, label in SWITCHES.items() if "W_Q" in used else ():
        if field in shown:
            scene = replace(scene, **{field: getattr(file, field)})
        on, name = getattr(scene, field), tr(label)
        if on != getattr(current, field):
            remarks.append(
                tr("“{name}” is now on.", name=name)
                if on
                else tr("“{name}” is now off.", name=name)
            )
        elif on != getattr(file, field):
            remarks.append(
                tr("In this lab, “{name}” stays on.", name=name)
                if on
                else tr("In this lab, “{name}” stays off.", name=name)
            )
    return scene, prose(*remarks)


def to_save(scene: Scene, shown: Collection[str]) -> Scene:
    """The scene, together with the parts of its file that this lab does not use."""
    if (file := scene.file) is None:
        return scene
    aside = [field for field in SWITCHES if field not in shown and "W_Q" in file.matrices]
    return replace(
        scene,
        matrices=MappingProxyType({**file.matrices, **scene.matrices}),
        query_tokens=scene.query_tokens or file.query_tokens,
        d_k=file.d_k if scene.kind == "naive" else scene.d_k,
        **{field: getattr(file, field) for field in aside},
    )


def saved_scene(content: bytes) -> Scene:
    try:
        return parse_scene(content)
    except ValueError as error:
        hint = "" if FORMAT.encode() in content else tr("For a CSV file, use “Load a matrix”.")
        raise ValueError(prose(str(error), hint)) from None


def embeddings_for(tab: str) -> str:
    return "Y" if tab == "Y" else "X"


def _quoted(texts: Sequence[str]) -> str:
    shown = [tr("“{name}”", name=abridged(text)) for text in texts[: 2 * MAX_TOKENS]]
    return listed([*shown, "…"] if len(texts) > len(shown) else shown)


def _read_for(scene: Scene, tab: str, text: str, reading: Mapping[str, Any]) -> LabelledMatrix:
    """A W's shape settles a doubt, if just one reading has it. X may have any number of rows."""
    try:
        return parse_matrix(text, **reading)
    except Ambiguous as doubt:
        fitting = []
        for arguments in doubt.readings.values() if tab.startswith("W") else ():
            with suppress(ValueError):
                matrix = parse_matrix(text, **{**reading, **arguments})
                if matrix.values.shape == scene[tab].shape and not matrix.labels:
                    fitting.append(matrix)
        if len(fitting) != 1:
            raise
        return fitting[0]


def with_matrix(
    scene: Scene, tab: str, content: bytes | str, reading: Mapping[str, Any]
) -> tuple[Scene, str]:
    """The scene with one matrix replaced, and a message. Rows with names are taken as embeddings.

    `reading` holds the arguments of `read_matrix` that the reader has chosen.
    """
    if FORMAT in (text := as_text(content)):
        raise user_error("This file holds a lab’s state. Use “Open”.")
    matrix = _read_for(scene, tab, text, reading)
    numbers = [label.strip("[],:") for label in matrix.labels or ()]  # R prints [1,] or 1:
    name = embeddings_for(tab) if matrix.labels and not counts(numbers) else tab
    tokens = (matrix.labels if name == owner else None for owner in ("X", "Y"))
    try:
        new = scene.with_example({name: matrix.values}, *tokens)
    except ValueError as error:
        hint = "" if name in ("X", "Y") else tr("If these are embeddings, choose the X tab first.")
        raise ValueError(prose(str(error), hint)) from None
    shape = shape_of(matrix.values)
    remarks = [tr("{name} is now this {shape} matrix.", name=name, shape=shape)]
    if matrix.labels:
        remarks.append(tr("Its rows are {names}.", names=_quoted(matrix.labels)))
    if matrix.skipped:
        remarks.append(tr("Skipped: {parts}.", parts=_quoted(matrix.skipped)))
    others = [other for other in new.matrices if other != name]
    return new, prose(*remarks, note_on_reshaping(new, scene, others))
