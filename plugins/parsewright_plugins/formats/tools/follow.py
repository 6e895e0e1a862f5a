"""Tool calls as they arrive, from a message's chunks or from markers in the text."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from parsewright import NOTHING, Follower, OutputParserException
from parsewright.reply import OpenCall
from parsewright.text import Answer
from parsewright_kit.json import JsonFollower
from parsewright_plugins.formats.tools.calls import parts_of
from parsewright_plugins.formats.tools.markers import call_markers
from parsewright_plugins.formats.tools.runs import RunReader
from parsewright_plugins.formats.tools.splitter import CallSplitter

Partial = tuple[str, Any, dict[str, Any]]

# Only this many of the latest calls are watched for more text, so the cost stays linear.
_INTERLEAVED = 32
_LONGEST_OPENER = 400


@dataclass
class _Arriving:
    """One call's JSON, and the latest snapshot of it."""

    call: OpenCall | None = None
    follower: JsonFollower = field(default_factory=JsonFollower)
    pieces_read: int = 0
    latest: Any = NOTHING
    has_news: bool = False

    def feed(self, text: str) -> None:
        self.has_news |= self.follower.feed(text)

    def partials(self) -> list[Partial]:
        if self.has_news and (snapshot := self.follower.snapshot()) is not NOTHING:
            self.latest = snapshot
        self.has_news = False
        if self.call is not None:
            arguments = self.latest or self.call.decoded or {}
            is_shown = self.call.name and isinstance(arguments, dict)
            return [(self.call.name, self.call.id, arguments)] if is_shown else []
        entries = self.latest if isinstance(self.latest, list) else [self.latest]
        return [partial for entry in entries if (partial := _partial(entry))]


def _partial(entry: Any) -> Partial | None:
    name, _, arguments = parts_of(entry)
    if not (isinstance(name, str) and isinstance(arguments, dict) and len(entry) > 1):
        return None
    # The name is whole only once another key follows it.
    return None if next(reversed(entry)).endswith("name") else (name, None, arguments)


class ToolFollower(Follower):
    """Arguments in JSON grow as they come. Those in another syntax come when their call ends."""

    def __init__(self, present: Callable[[list[Partial]], Any]) -> None:
        self._present = present
        self._calls: list[_Arriving] = []
        self._in_text: list[_Arriving] = []
        self._splitter = CallSplitter()
        self._pending: list[str] = []
        """The text of the open call, until its arguments turn out to be JSON."""
        self._json: _Arriving | None = None

    @property
    def in_data(self) -> bool:  # type: ignore[override]
        return self._json.follower.in_data if self._json else bool(self._pending)

    def feed(self, text: str) -> bool:
        for place, piece in self._splitter.split(text):
            if self._json and (place == "inside" or self.in_data):
                self._json.feed(piece)
            elif place == "opener":
                self._json, self._pending = None, [piece]
            elif self._pending and piece:
                self._pending.append(piece)
                if place == "closer":
                    self._read_whole_call()
                elif len(self._pending) < _LONGEST_OPENER and ('"' in piece or "'" in piece):
                    self._look_for_json()
        return bool(self._in_text)

    def _look_for_json(self) -> None:
        text = "".join(self._pending)
        opening = call_markers().calls.match(text, 0)
        body = text[opening.end :] if opening else ""
        if opening and body.lstrip("`json[ \r\n").replace(" ", "").startswith(('{"', "{'", "{\n")):
            self._json = _Arriving(OpenCall(opening.name) if opening.name else None)
            self._in_text.append(self._json)
            self._json.feed(body)
            self._pending = []

    def _read_whole_call(self) -> None:
        with suppress(OutputParserException):
            for call in RunReader(Answer("".join(self._pending)), exact=False).read(0):
                self._in_text.append(_Arriving(OpenCall(call.name, decoded=call.arguments.value)))
        self._pending = []

    def feed_calls(self, calls: Sequence[OpenCall]) -> bool:
        first = max(0, len(self._calls) - _INTERLEAVED)
        self._calls += map(_Arriving, calls[len(self._calls) :])
        for arriving, call in zip(self._calls[first:], calls[first:], strict=True):
            for piece in () if call.is_free_text else call.pieces[arriving.pieces_read :]:
                arriving.feed(piece)
            arriving.pieces_read = len(call.pieces)
        return bool(self._calls)

    def snapshot(self) -> Any:
        arriving = self._calls or self._in_text
        partials = [partial for each in arriving for partial in each.partials()]
        self.weight = sum(each.follower.weight for each in arriving[-1:])
        self.weight += 32 * (len(arriving) + len(partials))
        return self._present(partials) if partials else NOTHING
