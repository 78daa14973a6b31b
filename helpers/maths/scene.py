"""A scene: the whole state of a matrix lab, as one immutable value."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from ..formula import Array
from ..language import tr, user_error
from .checked.attention import attention
from .checked.heads import MultiHead, multi_head
from .checked.inputs import as_labels, as_matrix, require_size, shape_of
from .steps import Steps, forward, naive

MAX_TOKENS = 12
MAX_WIDTH = 8
MAX_VALUE = 10_000
MOST_SHOWN = 60  # characters of one token

Rows = tuple[tuple[float, ...], ...]
HEAD = ("W_Q", "W_K", "W_V")
SECOND_HEAD = ("W_Q2", "W_K2", "W_V2")
KINDS = {
    "naive": ("X",),
    "self": ("X", *HEAD),
    "cross": ("Y", "X", *HEAD),
    "heads": ("X", *HEAD, *SECOND_HEAD, "W_O"),
}
PRONOUNS = ("それ", "it")  # in any language, so that a link means the same in both
D_K_WIDE = ("W_Q", "W_K", "W_Q2", "W_K2")


class Word(NamedTuple):
    rows: Rows  # one for each time that it occurs
    invented: bool


Vocabulary = Mapping[tuple[str, str, int], Word]  # by matrix ("X" or "Y"), spelling and width


def pronoun_in(tokens: Sequence[str]) -> int:
    """The place of それ or it, or else the last."""
    return next((tokens.index(word) for word in PRONOUNS if word in tokens), len(tokens) - 1)


def abridged(text: str) -> str:
    return text if len(text) <= MOST_SHOWN else f"{text[: MOST_SHOWN - 1]}…"


def resized(name: str, matrix: Array, rows: int, columns: int) -> Array:
    """Cut or extend a matrix. New entries are fixed, small and not zero, so that they matter."""
    i, j = np.indices((rows, columns))
    spare = np.array([0.2, -0.1, 0.3, -0.2, 0.1, -0.3, 0.4])
    result: Array = spare[(3 * i + (i + 1) * j + sum(name.encode())) % len(spare)]
    kept = matrix[:rows, :columns]
    result[: len(kept), : kept.shape[1]] = kept
    return result


def _starting_vector(word: str, width: int) -> tuple[float, ...]:
    """A vector from the spelling alone. All are about 1 long, so that none lies between two others,
    where no query could single it out."""
    vector = np.random.default_rng(list(map(ord, word))).normal(size=width)
    return tuple(((vector / np.linalg.norm(vector)).round(1) + 0.0).tolist())


def _require_within_limit(name: str, value: float) -> None:
    if not abs(value) <= MAX_VALUE:
        raise user_error(
            "{value:.16g} in {name} is too large. A lab takes values within ±{max_value}.",
            name=name,
            value=value,
            max_value=MAX_VALUE,
        )


def fitting(name: str, value: object) -> Array:
    """The value as a matrix, if its shape and its numbers are within a lab's limits."""
    matrix = as_matrix(value, name)
    most_rows = {"X": MAX_TOKENS, "Y": MAX_TOKENS, "W_O": 2 * MAX_WIDTH}.get(name, MAX_WIDTH)
    if len(matrix) > most_rows or matrix.shape[1] > MAX_WIDTH:
        raise user_error(
            "{name} is {shape}, but a lab takes up to {most_rows} rows and {max_width} columns. helpers.attention can compute with larger matrices.",
            name=name,
            shape=shape_of(matrix),
            most_rows=most_rows,
            max_width=MAX_WIDTH,
        )
    _require_within_limit(name, float(matrix.flat[np.abs(matrix).argmax()]))
    return matrix


def _stored(name: str, matrix: Array) -> Rows:
    if name in D_K_WIDE:
        matrix = resized(name, matrix, len(matrix), MAX_WIDTH)
    return tuple(map(tuple, matrix.tolist()))


def _tokens(labels: object, name: str, count: int) -> tuple[str, ...]:
    numbered = [tr("word{number}", number=i + 1) for i in range(count)]
    tokens = as_labels(numbered if labels is None else labels, count, name)
    if re.search("[\ud800-\udfff]", "".join(tokens)):
        raise user_error("A token of {name} has a broken character.", name=name)
    return tokens


@dataclass(frozen=True)
class Scene:
    """Make one with `Scene.of`. W_Q and W_K keep all eight columns; d_k says how many count."""

    tokens: tuple[str, ...]
    matrices: Mapping[str, Rows]
    d_k: int
    query_tokens: tuple[str, ...] = ()  # the rows of Y, in cross-attention
    scale: bool = True
    causal: bool = False
    head_1: bool = True
    head_2: bool = True
    invented: tuple[str, ...] = field(default=(), compare=False)  # tokens with arbitrary vectors
    # The file that it came from, which may hold more than this scene's lab uses.
    file: "Scene | None" = field(default=None, compare=False, repr=False)

    @classmethod
    def of(
        cls, tokens: object, given: Mapping[str, object], query_tokens: object = None
    ) -> "Scene":
        """A checked scene from the matrices of one of the KINDS."""
        if not any(set(given) == set(names) for names in KINDS.values()):
            raise user_error("No lab has this set of matrices: {names}.", names=", ".join(given))
        arrays = {name: fitting(name, value) for name, value in given.items()}
        d_k = arrays.get("W_Q", arrays["X"]).shape[1]
        for name in D_K_WIDE:
            if name in arrays:
                require_size(arrays[name], name, 0, arrays["X"].shape[1], "X")
                require_size(arrays[name], name, 1, d_k, "W_Q")
        if "Y" in arrays:
            require_size(arrays["Y"], "Y", 1, arrays["X"].shape[1], "X")
        scene = cls(
            _tokens(tokens, "X", len(arrays["X"])),
            MappingProxyType({name: _stored(name, array) for name, array in arrays.items()}),
            d_k,
            _tokens(query_tokens, "Y", len(arrays["Y"])) if "Y" in arrays else (),
        )
        if scene.kind == "heads":  # these refuse whatever else does not fit
            scene.multi_head()
        elif scene.kind != "naive":
            attention(arrays["X"], *(arrays[name] for name in HEAD))
        return scene

    @property
    def kind(self) -> str:
        return next(kind for kind, names in KINDS.items() if self.matrices.keys() == set(names))

    def shortened(self) -> "Scene":
        """The same numbers, with long words cut short."""
        fields = ("tokens", "query_tokens", "invented")
        short: dict[str, Any] = {name: tuple(map(abridged, getattr(self, name))) for name in fields}
        return replace(self, **short)

    @property
    def queries(self) -> tuple[str, ...]:
        """The tokens that look: the rows of A."""
        return self.query_tokens or self.tokens

    @property
    def pronoun(self) -> int:
        return pronoun_in(self.queries)

    @property
    def outline(self) -> tuple[object, ...]:
        """The tokens, and the shapes apart from d_k: what no slider changes."""
        shapes = [(len(rows), len(rows[0])) for rows in self.matrices.values()]
        return self.tokens, self.query_tokens, shapes

    @property
    def vocabulary(self) -> Vocabulary:
        words: dict[tuple[str, str, int], Word] = {}
        for name, tokens in (("X", self.tokens), ("Y", self.query_tokens)):
            for token, row in zip(tokens, self.matrices.get(name, ()), strict=True):
                key = (name, token, len(row))
                earlier = words[key].rows if key in words else ()
                words[key] = Word((*earlier, row), token in self.invented)
        return words

    def __getitem__(self, name: str) -> Array:
        matrix = np.array(self.matrices[name])
        return matrix[:, : self.d_k] if name in D_K_WIDE else matrix

    def steps(self) -> Steps:
        if "W_Q" not in self.matrices:
            return naive(self["X"])
        X, context = self["X"], None
        if "Y" in self.matrices:
            X, context = self["Y"], self["X"]
        W_Q, W_K, W_V = (self[name] for name in HEAD)
        return forward(X, W_Q, W_K, W_V, scale=self.scale, causal=self.causal, context=context)

    def multi_head(self) -> MultiHead:
        heads = [[self[name] for name in head] for head in (HEAD, SECOND_HEAD)]
        active = (self.head_1, self.head_2)
        return multi_head(self["X"], heads, self["W_O"], causal=self.causal, active=active)

    def with_values(self, **given: object) -> "Scene":
        """New values for matrices that keep their shapes. Columns beyond d_k stay as they are."""
        matrices = dict(self.matrices)
        for name, value in given.items():
            whole, part = np.array(matrices[name]), fitting(name, value)
            whole[:, : part.shape[1]] = part
            matrices[name] = tuple(map(tuple, whole.tolist()))
        return replace(self, matrices=MappingProxyType(matrices))

    def with_entry(self, name: str, row: int, column: int, value: float) -> "Scene":
        """Every slider move comes through here, so it avoids numpy, which is slower for one entry."""
        _require_within_limit(name, value)
        rows = list(self.matrices[name])
        rows[row] = (*rows[row][:column], float(value), *rows[row][column + 1 :])
        return replace(self, matrices=MappingProxyType({**self.matrices, name: tuple(rows)}))

    def with_tip(self, name: str, token: int, tip: tuple[float, float]) -> "Scene":
        """The smallest change (in sum of squares) to W_Q or W_K that sends a token to `tip`."""
        x, W = self["X"][token], self[name]
        if x @ x == 0:
            raise user_error(
                "The embedding of “{token}” is 0, so its arrow cannot move.",
                token=self.tokens[token],
            )
        moved = W + np.outer(x, tip - x @ W) / (x @ x)
        return self.with_values(**{name: moved.round(12)})

    def with_tokens(
        self, name: str, words: Sequence[str], known: Vocabulary | None = None
    ) -> "Scene":
        """Other rows for X or Y. A word that is here or `known` keeps its vector, and any other
        gets an arbitrary one."""
        if not 1 <= len(words) <= MAX_TOKENS:
            raise user_error(
                "A lab takes from 1 to {max_tokens} tokens, not {count}.",
                count=len(words),
                max_tokens=MAX_TOKENS,
            )
        known = {**(known or {}), **self.vocabulary}
        width = self[name].shape[1]
        others = self.tokens if name == "Y" else self.query_tokens
        invented = [word for word in others if word in self.invented]
        rows = []
        for place, word in enumerate(words):
            entry = known.get((name, word, width)) or Word((_starting_vector(word, width),), True)
            repeat = words[:place].count(word)  # a word's second use gets its second vector
            rows.append(entry.rows[repeat % len(entry.rows)])
            if entry.invented:
                invented.append(word)
        if name == "Y":
            new = self.with_example({name: rows}, query_tokens=words)
        else:
            new = self.with_example({name: rows}, tokens=words)
        return replace(new, invented=tuple(dict.fromkeys(invented)))

    def with_example(
        self, given: Mapping[str, object], tokens: object = None, query_tokens: object = None
    ) -> "Scene":
        """The reader's own matrices, of any shape that fits. The others are resized to match."""
        if unknown := [name for name in given if name not in self.matrices]:
            raise user_error(
                "This lab has no {name}. It takes the matrices {names}.",
                name=unknown[0],
                names=", ".join(self.matrices),
            )
        supplied = {name: fitting(name, value) for name, value in given.items()}
        arrays = {name: supplied.get(name, self[name]) for name in self.matrices}
        d_model = supplied.get("X", arrays.get("Y", arrays["X"])).shape[1]
        d_k = next((supplied[name].shape[1] for name in D_K_WIDE if name in supplied), self.d_k)
        for name in arrays.keys() - supplied.keys():
            whole = np.array(self.matrices[name])
            if name in ("X", "Y"):
                shape = (len(whole), d_model)
            elif name == "W_O":
                width = whole.shape[1] if d_model == self["X"].shape[1] else d_model
                shape = (arrays["W_V"].shape[1] + arrays["W_V2"].shape[1], width)
            else:
                shape = (d_model, d_k if name in D_K_WIDE else whole.shape[1])
            arrays[name] = resized(name, whole, *shape)
        if tokens is None and len(arrays["X"]) == len(self.tokens):
            tokens = self.tokens
        if query_tokens is None and len(arrays.get("Y", ())) == len(self.query_tokens):
            query_tokens = self.query_tokens
        new = Scene.of(tokens, arrays, query_tokens)
        matrices = dict(new.matrices)
        for name in matrices.keys() & set(D_K_WIDE) - supplied.keys():  # keep edits beyond d_k
            whole = resized(name, np.array(self.matrices[name]), d_model, MAX_WIDTH)
            matrices[name] = _stored(name, whole)
        return replace(
            self,
            tokens=new.tokens,
            query_tokens=new.query_tokens,
            matrices=MappingProxyType(matrices),
            d_k=new.d_k,
            invented=() if supplied.keys() & {"X", "Y"} else self.invented,
        )
