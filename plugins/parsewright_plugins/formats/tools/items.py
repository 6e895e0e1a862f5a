"""Hands out each tool call as soon as it is complete."""

from collections.abc import Callable, Sequence
from typing import Any

from parsewright import Follower, OutputParserException, Reply
from parsewright.reply import OpenCall
from parsewright_plugins.formats.tools.splitter import CallSplitter

_LONGEST_OPENER = 80


class ToolItemFollower(Follower):
    """Parses a call in text at the next marker, and a message's call once the next one begins."""

    def __init__(self, parse: Callable[[str], list[Any]]) -> None:
        self._parse = parse
        self._pending: list[str] = []
        self._splitter = CallSplitter()
        self._calls_read = 0
        self._finished: list[Any] = []

    @property
    def in_data(self) -> bool:  # type: ignore[override]
        return self._splitter.is_in_call and not "".join(self._pending[-3:]).endswith("}")

    def feed(self, text: str) -> bool:
        for place, piece in self._splitter.split(text):
            if place == "inside" or (place == "closer" and self._pending):
                self._pending += [piece] if piece else []
            if place in ("opener", "closer"):
                self._read_pending(is_closed=place == "closer")
                self._pending = [piece] if place == "opener" else []
        return bool(self._finished)

    def feed_calls(self, calls: Sequence[OpenCall]) -> bool:
        for call in calls[self._calls_read : -1]:
            reply = Reply()
            reply.tool_calls = [call.whole()]
            self._calls_read += 1
            # Empty arguments may be those of a call that is interleaved with the next.
            self._splitter.is_in_doubt |= not reply.tool_calls[0].arguments
            self._read(reply)
        return bool(self._finished)

    def take_items(self) -> Sequence[Any]:
        items, self._finished = self._finished, []
        return items

    def _read_pending(self, *, is_closed: bool) -> None:
        text = "".join(self._pending)
        is_section = len(text) < _LONGEST_OPENER and text.rstrip().endswith(">") and not is_closed
        if text and not is_section:
            self._read(text)

    def _read(self, reply: str) -> None:
        try:
            self._finished += [] if self._splitter.is_in_doubt else self._parse(reply)
        except OutputParserException:
            self._splitter.is_in_doubt = True
