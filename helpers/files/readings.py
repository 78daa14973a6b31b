"""The refusal of a table that can be read in more than one way."""

from collections.abc import Mapping
from typing import Any

from ..language import listed, prose, tr


class Ambiguous(ValueError):
    """`readings` has a name for each way to read the table, and the argument that picks it."""

    def __init__(self, question: ValueError, readings: Mapping[str, Mapping[str, Any]]) -> None:
        self.question, self.readings = str(question), readings
        choices = listed(
            tr("{argument}={value} ({reading})", argument=argument, value=value, reading=reading)
            for reading, arguments in readings.items()
            for argument, value in arguments.items()
        )
        advice = tr("Choose with an argument of read_matrix: {choices}.", choices=choices)
        super().__init__(prose(self.question, advice))
