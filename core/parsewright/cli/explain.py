"""Shows places in a reply, as a compiler shows them in source code."""

import re
import unicodedata
from bisect import bisect_right
from typing import Any

from parsewright.cli.terminal import printable
from parsewright.errors import format_path
from parsewright.explanation import Explanation, Mend

_CONTEXT = 36
"""How many characters are shown on each side of a place."""


class Listing:
    """A reply with numbered lines."""

    def __init__(self, reply: str) -> None:
        self._reply = reply
        self._line_starts = [0, *(newline.end() for newline in re.finditer("\n", reply))]

    def describe(self, explanation: Explanation[Any]) -> str:
        start, end = explanation.span
        count = len(explanation.mends)
        span = f"{self._name(start)} to {self._name(max(start, end - 1))}"
        heading = f"read from {span}, with {count or 'no'} mend{'' if count == 1 else 's'}"
        return "\n".join([heading, *map(self._describe_mend, explanation.mends)])

    def point_at(self, offset: int) -> str:
        """The line around `offset`, with a caret beneath it."""
        line, column = self._place(offset)
        before = self._reply[offset - min(column - 1, _CONTEXT) : offset]
        after = self._reply[offset : offset + _CONTEXT + 1].partition("\n")[0]
        if column - 1 > _CONTEXT:
            before = f"…{before}"
        if len(after) > _CONTEXT:
            after = f"{after[:_CONTEXT]}…"
        before, after = (printable(part).replace("\t", " ") for part in (before, after))
        number = f"{line:4}"
        return f"{number} | {before}{after}\n{' ' * len(number)} | {' ' * _width(before)}^"

    def _describe_mend(self, mend: Mend) -> str:
        field = f" at {format_path(mend.path)}" if mend.path else ""
        return f"{self._name(mend.offset)}: {mend.name}{field}\n{self.point_at(mend.offset)}"

    def _name(self, offset: int) -> str:
        line, column = self._place(offset)
        return f"line {line}, column {column}"

    def _place(self, offset: int) -> tuple[int, int]:
        # `line_and_column` counts from the start each time: quadratic, with many mends.
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


def _width(text: str) -> int:
    """How many terminal cells the text takes."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )
