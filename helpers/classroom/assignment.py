"""Homework on the web, and the two links to it: the students' and the teacher's."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from itertools import islice

from ..files.link import BROKEN, packed, unpacked
from ..language import tr, user_error
from ..maths.checked.inputs import as_switch, as_whole
from ..maths.scene import Scene
from .problems import MOST_SHEETS, codes, problem

LONGEST_TITLE = 40
LARGEST_SEED = 10**15


@lru_cache(maxsize=4)
def _series(seed: int, masked: bool, balanced: bool) -> tuple[list[str], Iterator[str]]:
    """The codes drawn so far, and an iterator of the rest. Cached, since drawing them is slow."""
    return [], codes(seed, masked=masked, balanced=balanced)


@dataclass(frozen=True)
class Assignment:
    """Its values come from a link or a receipt, so they are checked when it is made."""

    title: str
    count: int
    seed: int
    masked: bool
    balanced: bool
    graded: bool  # the student gets no verdicts and no worked solution
    locked: bool = False  # only the teacher's link marks it

    def __post_init__(self) -> None:
        title = self.title
        if not isinstance(title, str) or len(title) > LONGEST_TITLE or not title.strip():
            raise user_error("The title needs 1 to {most} characters.", most=LONGEST_TITLE)
        if re.search("[\ud800-\udfff]", title):
            raise user_error(BROKEN)
        as_whole(self.count, tr("Students"), 1, MOST_SHEETS)
        as_whole(self.seed, tr("Random seed"), -LARGEST_SEED, LARGEST_SEED)
        for name in ("masked", "balanced", "graded", "locked"):
            as_switch(getattr(self, name), name)

    @classmethod
    def of(cls, link: str) -> "Assignment":
        record = {"locked": False, **unpacked("homework", link)}
        try:
            return cls(*(record[field.name] for field in fields(cls)))
        except KeyError:
            raise user_error(BROKEN) from None

    @property
    def _record(self) -> dict[str, object]:
        """Devices keep work under its link, so that of an unlocked assignment must stay the same."""
        return {name: value for name, value in asdict(self).items() if name != "locked" or value}

    @property
    def _key(self) -> str:
        """It follows from the settings, so a teacher who lost the link can make it again."""
        settings = f"{self.seed}:{self.count}:{self.title}"
        return hashlib.sha256(settings.encode()).hexdigest()[:12]

    @property
    def link(self) -> str:
        return packed("homework", self._record)

    @property
    def teachers_link(self) -> str:
        return packed("homework", self._record | {"key": self._key})

    def is_marked_through(self, link: str) -> bool:
        return not self.locked or (
            bool(link) and unpacked("homework", link).get("key") == self._key
        )

    def code(self, number: int) -> str:
        """That of the sheet which the `worksheet` command prints with this number."""
        known, coming = _series(self.seed, self.masked, self.balanced)
        known += islice(coming, max(0, number - len(known)))
        return known[number - 1]

    def problem(self, number: int) -> Scene:
        return problem(self.code(number))
