"""JSON as it arrives: growing snapshots, or the finished items of one list."""

import re
from collections.abc import Sequence
from typing import Any, Protocol

from parsewright import NOTHING, Follower, OutputParserException
from parsewright.text import Rank, label_rank
from parsewright_kit.json.reader import JsonReader
from parsewright_kit.json.strict import well_formed_prefix

_OPENER = re.compile(r"[{\[]")
_CLOSER = re.compile("}")
_SET_APART = re.compile(r"(?:\A|[\n:：>]|```\w*)[ \t]*\Z")
_LINE_START = re.compile(r"(?:\n|```\w*)[ \t]*\Z")
# Past this size, a token that is still open is looked at again only once it has grown.
_SMALL = 2048


class JsonFollower(Follower):
    """Follows the first value that stands out from the prose, then any that starts a line."""

    def __init__(self, openers: str = "{[", *, is_typed: bool = False) -> None:
        self._openers = openers
        self._is_typed = is_typed
        self._reader: JsonReader | None = None
        self._finished: Any = NOTHING
        self._has_followed = False
        self._prose = ""
        self._queue: list[str] = []
        self._queued = 0

    @property
    def in_data(self) -> bool:  # type: ignore[override]
        self._flush()
        return self._reader is not None and self._reader.in_string

    def feed(self, text: str) -> bool:
        reader = self._reader
        if reader is None:
            return self._seek(text) or self._finished is not NOTHING
        if len(reader.text) > _SMALL or self._queue:
            self._queue.append(text)
            self._queued += len(text)
            return self._queued * 64 > len(reader.text) - reader.position and self._flush()
        return self._read(reader, text)

    def snapshot(self) -> Any:
        reader = self._reader
        if reader is None:
            finished, self._finished = self._finished, NOTHING
            return finished
        snapshot = reader.snapshot()
        self.weight = reader.copied
        return snapshot

    def _flush(self) -> bool:
        text = "".join(self._queue)
        self._queue.clear()
        self._queued = 0
        return self._reader is not None and self._read(self._reader, text)

    def _read(self, reader: JsonReader, text: str) -> bool:
        try:
            has_grown = reader.feed(text)
        except OutputParserException:
            self._reader, self.is_inside = None, False
            self._has_followed |= bool(reader.top) or len(reader.stack) > 1
            return False
        if not reader.is_done:
            return has_grown
        self._reader, self._finished, self._has_followed = None, reader.root[0], True
        self.is_inside = False
        self._prose = "." + reader.text[reader.position :][-40:]
        # A typed stream is about to end with the validated value, which says the same.
        return not self._is_typed

    def _seek(self, text: str) -> bool:
        for opener in _OPENER.finditer(text):
            lead = (self._prose + text[max(0, opener.start() - 40) : opener.start()])[-40:]
            if opener[0] in self._openers and self._stands_out(opener[0], lead):
                self._reader, self.is_inside = self._new_reader(lead), True
                return self._read(self._reader, text[opener.start() :])
        self._prose = (self._prose + text)[-40:]
        return False

    def _stands_out(self, opener: str, lead: str) -> bool:
        if self._has_followed:
            return _LINE_START.search(lead) is not None and lead.rpartition("\n")[2][:1] != " "
        return opener == "{" or _SET_APART.search(lead) is not None

    def _new_reader(self, lead: str) -> JsonReader:
        return JsonReader()


class ItemRules(Protocol):
    """What a parser makes of the items of a list."""

    def decode(self, array: str) -> list[Any] | None:
        """The items of a well-formed array, or None to have them read one by one."""

    def convert(self, item: Any) -> Any:
        """One item, or raise `OutputParserException`."""


class _ItemReader(JsonReader):
    """Keeps the items of the list at one path out of the value, and hands them over instead."""

    def __init__(self, at: tuple[str, ...] | None, rules: ItemRules, items: list[Any]) -> None:
        super().__init__(exact=True)
        self._at, self._rules, self._items = at, rules, items
        self.watched: list[Any] | None = None
        self.awaited = ""
        """Nothing can happen until this arrives."""

    @property
    def _is_in_list(self) -> bool:
        return self.top is self.watched

    def _member(self) -> bool:
        if self.watched is None and self.closer == "]" and self.path[:-1] == self._at:
            self.watched = self.top
        self.awaited = ""
        if not self._is_in_list or self._next() != "{":
            return super()._member()
        text, start = self.text, self.position
        for closer in _CLOSER.finditer(text, start, start + _SMALL):
            source = f"[{text[start : closer.end()]}]"
            if (items := self._rules.decode(source)) is not None:
                self._items += items
                self.position, self._step = closer.end(), self._separator
                self.top[:] = [NOTHING]
                return True
            length, is_closed = well_formed_prefix(source)
            if is_closed or length < len(source) - 1:
                return super()._member()
        if len(text) - start >= _SMALL:
            return super()._member()
        self.awaited = "}"
        return False

    def _put(self, value: Any) -> bool:
        if self._is_in_list:
            self._items.append(self._rules.convert(value))
            self.top.clear()
            value = NOTHING
        return super()._put(value)


class JsonItemFollower(JsonFollower):
    def __init__(self, at: tuple[str, ...], rules: ItemRules) -> None:
        super().__init__()
        self._at, self._rules = at, rules
        self._items: list[Any] = []
        self._item_reader: _ItemReader | None = None
        self._has_given = False
        self._awaited = ""

    @property
    def in_data(self) -> bool:  # type: ignore[override]
        return bool(self._awaited) or super().in_data

    def feed(self, text: str) -> bool:
        if self._awaited not in text:
            self._queue.append(text)
            return False
        if self._reader is None:
            if not self._has_given:
                self._seek(text)
        elif self._awaited:
            self._queue.append(text)
            self._flush()
        else:
            super().feed(text)
        self._awaited = self._item_reader.awaited if self._reader and self._item_reader else ""
        return bool(self._items)

    def take_items(self) -> Sequence[Any]:
        items, self._has_given = self._items.copy(), True
        self._items.clear()
        return items

    def _new_reader(self, lead: str) -> JsonReader:
        is_example = label_rank(lead, len(lead), Rank.PROSE) is Rank.EXAMPLE
        self._item_reader = _ItemReader(None if is_example else self._at, self._rules, self._items)
        return self._item_reader
