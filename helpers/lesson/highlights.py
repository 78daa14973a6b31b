"""While a cell is replayed, its tables learn here which numbers to mark."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from ..formula import Array

Places = Collection[tuple[int, int]]  # rows and columns

# The tables so far, the same tables for the starting values, and the entry that is being moved.
_replayed: ContextVar[tuple[list[Array], Sequence[Array], Array | None]] = ContextVar("replayed")


@contextmanager
def highlighting(before: Sequence[Array], entry: Array | None = None) -> Iterator[list[Array]]:
    """Gives the tables that the block shows. They are compared with those `before`, in order."""
    tables: list[Array] = []
    token = _replayed.set((tables, before, entry))
    try:
        yield tables
    finally:
        _replayed.reset(token)


def changed_in(table: Array) -> Places:
    """The cells that are new, or differ in their first three decimals. Call it once for a table."""
    tables, before, _ = _replayed.get(([], (), None))
    tables.append(table)
    if len(tables) > len(before):
        return set()
    old = dict(np.ndenumerate(before[len(tables) - 1].round(3)))
    return {(i, j) for (i, j), value in np.ndenumerate(table.round(3)) if value != old.get((i, j))}


def lit_in(matrix: object) -> Places:
    """Where the entry that is being moved is. X.T and X[:2] share X's memory, and so its entries."""
    *_, entry = _replayed.get(([], (), None))
    if entry is None or not isinstance(matrix, np.ndarray) or not np.shares_memory(matrix, entry):
        return set()
    rows = np.atleast_2d(matrix)
    return {
        (i, j) for i, j in np.ndindex(rows.shape) if np.shares_memory(rows[i, j : j + 1], entry)
    }
