"""Follows a list as it arrives. Where it is in doubt, it leaves the rest to `parse`."""

import io
from collections.abc import Sequence
from typing import Any

from parsewright import NOTHING, Follower
from parsewright.text import Rank, label_rank
from parsewright_kit.lists import commas, rows, sentences
from parsewright_kit.lists.markers import (
    Line,
    LineGroups,
    MarkedList,
    hides_marker,
    is_fence,
    read_marker,
)

# Text is looked at again with each chunk only up to this length, so the cost stays linear.
_WINDOW = 400
_MARKER_LENGTH = 16


class ListFollower(Follower):
    """Follows the reply's first list, unless that is offered as an example."""

    def __init__(self, *, follows_commas: bool) -> None:
        self._follows_commas = follows_commas
        self._groups = LineGroups()
        self._marked: MarkedList | None = None
        self._line = io.StringIO()
        self._head = ""
        self._is_example = False
        self._row = _RowFollower()
        self._finished: list[str] = []
        self._taken = 0
        self._is_over = False

    def feed(self, text: str) -> bool:
        if self._is_over:
            return False
        *ended, rest = text.split("\n")
        for piece in ended:
            self._extend_line(piece)
            self._end_line()
            if self._is_over:
                return True
        self._extend_line(rest)
        return bool(self._marked or self._finished or self._head)

    @property
    def has_row_items(self) -> bool:
        return bool(self._finished) and self._marked is None

    def take_items(self) -> Sequence[str]:
        items, self._taken = self._finished[self._taken :], len(self._finished)
        return items

    def snapshot(self) -> Any:
        items = self._finished + self._unfinished()
        below = len(self._marked.below) if self._marked else 0
        characters = self._line.tell() + (len(items[-1]) if items else 0)
        self.weight = len(items) + 64 * below + characters // 8
        return items or NOTHING

    def _unfinished(self) -> list[str]:
        marked = self._marked
        if marked is None and self._finished:
            return self._row.unfinished()
        items = (
            [marked.open_item()] if marked and len(self._finished) == len(marked.finished) else []
        )
        if not items and not self._is_over and (marker := read_marker(self._line.getvalue())):
            # A lone "-" or "1." may yet turn out to be a rule or a number.
            return [marker.rest] if marker.rest.strip("-* ") or marked else []
        return items

    def _extend_line(self, text: str) -> None:
        self._line.write(text)
        if len(self._head) < _MARKER_LENGTH:
            self._head += text[:_MARKER_LENGTH]
            self._look_for_next_item()
        if self._follows_commas and not self._marked and not self._is_example:
            self._finished += self._row.feed(text)

    def _look_for_next_item(self) -> None:
        """The open item is complete as soon as the next one has begun."""
        marked = self._marked
        if not marked or len(self._finished) > len(marked.finished):
            return
        marker = read_marker(self._head)
        if marker and marker.rest.strip("-* ") and marked.is_next(marker):
            self._finished.append(marked.open_item())

    def _end_line(self) -> None:
        line = self._line.getvalue().rstrip()
        self._line, self._head = io.StringIO(), ""
        if self._finished and not self._marked:
            self._is_over = True
            return
        self._row = _RowFollower()
        self._groups.add(Line(0, line))
        self._groups.parts.clear()
        if self._marked and self._groups.open is not self._marked:
            self._is_over = True
        elif self._groups.open:
            self._marked = self._groups.open
            self._is_over = self._is_example
            self._finished += self._marked.finished[len(self._finished) :]
        elif line and not is_fence(line):
            self._is_over = hides_marker(line)
            self._is_example = label_rank(line, len(line), Rank.PROSE) is Rank.EXAMPLE
            # Below anything but an introduction, a line may be the middle of the list.
            self._follows_commas &= sentences.is_heading(line) or sentences.is_chatter(line)


def streams_as_items(lead: str) -> bool:
    """Whether a stream may have handed out the start of a text, so that it cannot be a lead-in."""
    follower, position = ListFollower(follows_commas=True), 0
    for separator in commas.SEPARATOR.finditer(lead, 0, 4 * _WINDOW):
        follower.feed(lead[position : separator.end()])
        position = separator.end()
    return follower.has_row_items


class _RowFollower:
    """Follows the comma-separated items on one line."""

    def __init__(self) -> None:
        self._pending = ""
        self._has_begun = False
        self._is_over = False

    def unfinished(self) -> list[str]:
        return [self._pending.strip().lstrip("\"“'")]

    def feed(self, text: str) -> list[str]:
        """The items that `text` completes."""
        if self._is_over:
            return []
        self._pending += text
        items: list[str] = []
        if commas.SEPARATOR.search(self._pending) and (self._has_begun or self._begin()):
            items, end, may_go_on = rows.settled_items(self._pending)
            self._pending, self._is_over = self._pending[end:], not may_go_on
        self._is_over |= len(self._pending) > _WINDOW
        return items

    def _begin(self) -> bool:
        line = self._pending.lstrip()
        if (start := rows.row_start(line)) is not None:
            self._pending, self._has_begun = line[start:], True
        return self._has_begun
