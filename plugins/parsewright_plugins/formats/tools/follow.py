"""Tool calls as they arrive, from a message's chunks or from tags in the text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from parsewright import NOTHING, Follower
from parsewright.reply import OpenCall
from parsewright_kit.json import JsonFollower
from parsewright_plugins.formats.tools.calls import name_and_arguments
from parsewright_plugins.formats.tools.tags import TagSplitter

Partial = tuple[str, Any, dict[str, Any]]

# Only this many of the latest calls are watched for more text, so the cost stays linear.
_INTERLEAVED = 32


@dataclass
class _Arriving:
    """One call's JSON, and the latest snapshot of it."""

    call: OpenCall | None = None
    follower: JsonFollower = field(default_factory=lambda: JsonFollower("{"))
    pieces_read: int = 0
    latest: Any = NOTHING
    has_news: bool = False

    def feed(self, text: str) -> None:
        self.has_news |= self.follower.feed(text)

    def partial(self) -> Partial | None:
        if self.has_news and (snapshot := self.follower.snapshot()) is not NOTHING:
            self.latest = snapshot
        self.has_news = False
        if self.call is not None:
            arguments = self.latest or self.call.decoded or {}
            return (self.call.name, self.call.id, arguments) if self.call.name else None
        name, arguments = name_and_arguments(self.latest)
        # The name is whole only once another key follows it.
        if isinstance(name, str) and isinstance(arguments, dict) and len(self.latest) > 1:
            return (name, None, arguments) if next(reversed(self.latest)) != "name" else None
        return None


class ToolFollower(Follower):
    def __init__(self, present: Callable[[list[Partial]], Any]) -> None:
        self._present = present
        self._calls: list[_Arriving] = []
        self._tagged: list[_Arriving] = []
        self._splitter = TagSplitter()

    @property
    def in_data(self) -> bool:  # type: ignore[override]
        return bool(self._tagged) and self._tagged[-1].follower.in_data

    def feed(self, text: str) -> bool:
        for piece, tag in self._splitter.split(text):
            if self._tagged:
                self._tagged[-1].feed(piece)
            if tag == "opener" and not self.in_data:
                self._tagged.append(_Arriving())
        return bool(self._tagged)

    def feed_calls(self, calls: Sequence[OpenCall]) -> bool:
        first = max(0, len(self._calls) - _INTERLEAVED)
        self._calls += map(_Arriving, calls[len(self._calls) :])
        for arriving, call in zip(self._calls[first:], calls[first:], strict=True):
            for piece in call.pieces[arriving.pieces_read :]:
                arriving.feed(piece)
            arriving.pieces_read = len(call.pieces)
        return bool(self._calls)

    def snapshot(self) -> Any:
        arriving = self._calls or self._tagged
        partials = [partial for each in arriving if (partial := each.partial())]
        self.weight = sum(each.follower.weight for each in arriving[-1:]) + 32 * len(arriving)
        return self._present(partials) if partials else NOTHING
