"""The part of streaming that every format shares. It does no I/O."""

import marshal
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Final

from pydantic_core import SchemaSerializer, core_schema

from parsewright.errors import OutputParserException, excerpt
from parsewright.reply import OpenCall, Transcript
from parsewright.text.gate import ReasoningGate
from parsewright.text.reasoning import AsksFor

NOTHING: Final[Any] = type("Nothing", (), {"__bool__": lambda _: False})()
"""Stands for "no value yet", since None is a value."""

# A snapshot copies what is still open. Each character pays for this much copying,
# so a huge value gets fewer snapshots and a stream's cost stays linear.
_COPIES_PER_CHARACTER = 64

_plain = SchemaSerializer(core_schema.any_schema()).to_python


class BadItem:
    """Stands in a list for an item that could not be read."""

    def __init__(self, error: OutputParserException) -> None:
        self.error = error

    def __repr__(self) -> str:
        return "BadItem(…)"


@contextmanager
def closing_early(chunks: Any) -> Iterator[None]:
    """Close a stream's source if its reader stops before the end."""
    try:
        yield
    except BaseException:
        if hasattr(chunks, "close"):
            chunks.close()
        raise


@asynccontextmanager
async def aclosing_early(chunks: Any) -> AsyncIterator[None]:
    try:
        yield
    except BaseException:
        close = getattr(chunks, "aclose", None) or getattr(chunks, "close", None)
        if close and isinstance(closed := close(), Awaitable):
            await closed
        raise


class Follower:
    """Reads a reply as it arrives. What it finds is provisional: `parse` has the last word."""

    in_data = False
    """True while a reasoning marker would be part of the answer, as inside a string."""
    is_inside = False
    """True within a value that any marker would break, so that snapshots need no filtering."""
    weight = 0
    """About how many references the last snapshot copied."""

    def feed(self, text: str) -> bool:
        """Take more text, and say whether there may be news."""
        return False

    def feed_calls(self, calls: Sequence[OpenCall]) -> bool:
        """Look at the tool calls so far, and say whether there may be news."""
        return False

    def snapshot(self) -> Any:
        """The value so far, sharing nothing that will change, or NOTHING."""
        return NOTHING

    def take_items(self) -> Sequence[Any]:
        """The items that were finished since the last call."""
        return ()


class _Stream:
    def __init__(self, follow: Callable[[], Follower], asks_for: AsksFor) -> None:
        self.transcript = Transcript()
        self.follower = follow()
        self._follow = follow
        self._gate = ReasoningGate(asks_for)

    def _feed_with_care(self, text: str) -> bool:
        """Feed a chunk that may hold reasoning or tool calls."""
        news = False
        for piece in self._gate.filter(text, lambda: self.follower.in_data):
            if piece is None:
                self._start_again()
                news = False
            elif self.follower.feed(piece):
                news = True
        return self.follower.feed_calls(self.transcript.calls) or news

    def _start_again(self) -> None:
        self.follower = self._follow()


class SnapshotStream(_Stream):
    def __init__(
        self, follow: Callable[[], Follower], asks_for: AsksFor, view: Callable[[Any], Any] | None
    ) -> None:
        super().__init__(follow, asks_for)
        self._view = view
        self._last: Any = NOTHING
        self._paid_up_to = 0
        self._overdue = False

    def feed(self, chunk: Any) -> Any:
        text = self.transcript.add(chunk)
        is_plain = self.follower.is_inside and not self._gate.is_busy
        if text is not chunk or (not is_plain and self._gate.needs_care(text)):
            news = self._feed_with_care(text)
        else:
            news = self.follower.feed(text)
        if not (news or self._overdue):
            return NOTHING
        length = self.transcript.length
        self._overdue = self.follower.weight > (length - self._paid_up_to) * _COPIES_PER_CHARACTER
        if self._overdue:
            return NOTHING
        self._paid_up_to = length
        snapshot = self.follower.snapshot()
        if self._view and snapshot is not NOTHING:
            snapshot = self._view(snapshot)
        if snapshot is NOTHING or snapshot == self._last:
            return NOTHING
        self._last = snapshot
        return snapshot

    def finish(self, value: Any) -> Sequence[Any]:
        is_known = type(value) is type(self._last) and _written(value) == _written(self._last)
        return () if is_known else (value,)


def _written(value: Any) -> bytes | str:
    """Unlike the value itself, this tells `true` from `1` and takes NaN as itself."""
    try:
        # Several times as quick as `repr`. Later versions depend on which objects are shared.
        return marshal.dumps(value, 2)
    except ValueError:
        return repr(value)


class ItemStream(_Stream):
    """Hands out items, and remembers only a fingerprint of them."""

    def __init__(
        self, follow_items: Callable[[tuple[str, ...]], Follower], at: str, asks_for: AsksFor
    ) -> None:
        self._at = tuple(at.split(".")) if at else ()
        super().__init__(lambda: follow_items(self._at), asks_for)
        self._count = 0
        self._fingerprint = 0

    def feed(self, chunk: Any) -> Sequence[Any]:
        text = self.transcript.add(chunk)
        if text is not chunk or self._gate.needs_care(text):
            if not self._feed_with_care(text):
                return ()
        elif not self.follower.feed(text):
            return ()
        items = self.follower.take_items()
        self._count += len(items)
        self._fingerprint = _fingerprint(items, self._fingerprint)
        return items

    def finish(self, value: Any, reply: str) -> Sequence[Any]:
        """The items of the final value that have not been handed out."""
        items = _list_at(value, self._at, reply)
        if _fingerprint(items[: self._count]) != self._fingerprint:
            raise OutputParserException(
                "later text in the reply replaced items that were already handed out",
                llm_output=str(reply),
            )
        return items[self._count :]

    def _start_again(self) -> None:
        self.follower = Follower() if self._count else self._follow()


def good_items(
    items: Sequence[Any], on_error: Callable[[OutputParserException], Any] | None
) -> Iterable[Any]:
    for item in items:
        if on_error and isinstance(item, BadItem):
            on_error(item.error)
        else:
            yield item


def _fingerprint(items: Sequence[Any], start: int = 0) -> int:
    for item in items:
        # Defaults are left out, because a default such as uuid4 differs each time.
        start = hash((start, repr(_plain(item, exclude_unset=True, warnings=False))))
    return start


def _list_at(value: Any, at: tuple[str, ...], reply: str) -> list[Any]:
    for key in at:
        value = _fields(value).get(key, NOTHING)
    if getattr(value, "__pydantic_root_model__", False):
        value = value.root
    if not isinstance(value, list | tuple | set | frozenset):
        place = f"at {'.'.join(at)!r}" if at else "(pass at= for a list inside the value)"
        found = "nothing" if value is NOTHING else excerpt(value)
        raise OutputParserException(
            f"expected a list {place}, found {found}", llm_output=str(reply), path=at
        )
    return list(value)


def _fields(value: Any) -> Mapping[Any, Any]:
    """A value's members, a model's under their aliases too."""
    if isinstance(value, Mapping):
        return value
    members = getattr(value, "__dict__", {})
    fields = getattr(type(value), "__pydantic_fields__", {})
    return {field.alias: members.get(name) for name, field in fields.items()} | members
