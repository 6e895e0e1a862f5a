"""Hands out each tool call as soon as it is complete."""

from collections.abc import Callable, Sequence
from typing import Any

from parsewright import Follower, OutputParserException, Reply
from parsewright.reply import OpenCall
from parsewright_plugins.formats.tools.tags import TagSplitter


class ToolItemFollower(Follower):
    """Parses a tagged call once its tag closes, and a message's call once the next one begins."""

    def __init__(self, parse: Callable[[str], list[Any]]) -> None:
        self._parse = parse
        self._pending: list[str] = []
        self._splitter = TagSplitter()
        self._calls_read = 0
        self._finished: list[Any] = []
        self._is_in_doubt = False
        self._is_in_call = False

    @property
    def in_data(self) -> bool:  # type: ignore[override]
        return self._is_in_call

    def feed(self, text: str) -> bool:
        for piece, tag in self._splitter.split(text):
            self._pending.append(piece)
            if tag:
                self._is_in_call = tag == "opener"
            if tag == "closer":
                self._read("".join(self._pending))
                self._pending.clear()
        return bool(self._finished)

    def feed_calls(self, calls: Sequence[OpenCall]) -> bool:
        for call in calls[self._calls_read : -1]:
            reply = Reply()
            reply.tool_calls = [call.whole()]
            self._calls_read += 1
            # Empty arguments may be those of a call that is interleaved with the next.
            self._is_in_doubt |= not reply.tool_calls[0].arguments
            self._read(reply)
        return bool(self._finished)

    def take_items(self) -> Sequence[Any]:
        items, self._finished = self._finished, []
        return items

    def _read(self, reply: str) -> None:
        try:
            self._finished += [] if self._is_in_doubt else self._parse(reply)
        except OutputParserException:
            self._is_in_doubt = True
