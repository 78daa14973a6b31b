"""The numbers that the chapter prints, read from printed.toml."""

import math
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from importlib.resources import files

import numpy as np

from ..formula import Array
from ..language import user_error

_DATA = tomllib.loads(files(__package__).joinpath("printed.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Result:
    """One printed table, as text, so that each cell keeps its precision."""

    section: str
    title: str
    inputs: list[str]
    printed: list[str]
    rows: str | list[str] | None = None
    columns: str | list[str] | None = None
    heat: bool = False  # weights, to be shaded

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.printed), len(self.printed[0].split())

    @property
    def cells(self) -> dict[tuple[int, int], str]:
        """Those that the chapter prints, by row and column."""
        return {
            (i, j): text
            for i, row in enumerate(self.printed)
            for j, text in enumerate(row.split())
            if text != "_"
        }

    @property
    def is_partial(self) -> bool:
        return len(self.cells) < math.prod(self.shape)


RESULTS = {key: Result(**entry) for key, entry in _DATA["results"].items()}


def given(name: str) -> Array:
    """A fresh copy of one of the chapter's inputs, such as "X" or "W_Q", free to edit."""
    if not isinstance(name, str) or name not in _DATA["inputs"]:
        raise user_error(
            "The book has no input {name!r}. It has {names}.",
            name=name,
            names=", ".join(_DATA["inputs"]),
        )
    entry = _DATA["inputs"][name]
    if isinstance(entry, list):
        return np.array([row.split() for row in entry], dtype=float)
    return np.array(entry.split() if isinstance(entry, str) else entry, dtype=float)


def decimals(printed: str) -> int:
    """The place of a printed number's last digit: 3 for 0.894, -6 for 4.85e8."""
    exponent = Decimal(printed).as_tuple().exponent
    return -exponent if isinstance(exponent, int) else 0


def agrees(value: float, printed: str, places: int) -> bool:
    """Whether a value rounds to the printed number."""
    return value == float(printed) or abs(value - float(printed)) <= 0.5 * 10.0**-places
