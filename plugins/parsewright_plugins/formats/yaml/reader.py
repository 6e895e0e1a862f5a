"""Builds data from PyYAML's events, keeping each plain scalar as it was written."""

import math
import re
from dataclasses import dataclass
from datetime import date
from typing import Any

import yaml
from yaml.events import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)

from parsewright import NOTHING, AmbiguousReplyError, OutputParserException, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright.limits import MAX_ALIAS_GROWTH, MAX_DEPTH, LimitError, nested_too_deeply
from parsewright.text import is_same
from parsewright_kit.offsets import Offsets
from parsewright_kit.scalar import Phrase, Scalar, plain
from parsewright_plugins.formats.yaml.mends import has_unmeant_escape

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_LIST_MARKER = re.compile(r"\n[ \t]*+(?=- )")
_ELLIPSES = {"...", "…"}
_KNOWN_TAGS = {
    f"tag:yaml.org,2002:{name}": name
    for name in ("str", "int", "float", "bool", "null", "timestamp", "map", "seq")
}
_SPECIAL_NUMBERS = {".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf, ".nan": math.nan}


@dataclass
class Document:
    """Offsets count from the start of the text that was read."""

    start: int
    value: Any
    offsets: Offsets | None


@dataclass(slots=True)
class _Level:
    container: Any
    start: int = 0
    anchor: str | None = None
    expanded_before: int = 0
    height: int = 1
    key: Any = None
    """None in a list, and NOTHING while a mapping waits for a key."""


def read_documents(text: str, reply_length: int, *, with_offsets: bool = False) -> list[Document]:
    try:
        return _Builder(text, reply_length * MAX_ALIAS_GROWTH, with_offsets).build()
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        reason = " ".join(filter(None, [error.context, error.problem]))
        if offset >= len(text.rstrip()) and ("flow" in reason or "quoted" in reason):
            reason = "the reply is cut off: a YAML string or bracket is never closed"
            raise TruncatedReplyError(reason, offset=offset) from None
        raise OutputParserException(f"not valid YAML: {reason[:200]}", offset=offset) from None
    except yaml.YAMLError, UnicodeError:
        raise OutputParserException(
            "found a character that YAML does not allow", offset=0
        ) from None


class _Builder:
    def __init__(self, text: str, room: int, with_offsets: bool) -> None:
        self._text = text
        self._room = room
        self._expanded = 0
        """How many characters the aliases so far stand for."""
        self._offsets: Offsets | None = {} if with_offsets else None
        self._starts: list[int] = []
        # Records repeat their keys and many of their values, which can then share one object.
        self._keys: dict[str, str] = {}
        self._scalars: dict[str, Scalar] = {}
        self._level = _Level([])
        """The innermost open collection, or the list of documents."""
        self._outer: list[_Level] = []
        self._anchors: dict[str, tuple[Any, int, int]] = {}

    def build(self) -> list[Document]:
        event: Any
        for event in iter(_LOADER(self._text).get_event, None):
            kind = type(event)
            if kind is ScalarEvent:
                self._scalar(event)
            elif kind is MappingEndEvent or kind is SequenceEndEvent:
                self._close(event.end_mark.index)
            elif kind is MappingStartEvent or kind is SequenceStartEvent:
                self._open(event, is_mapping=kind is MappingStartEvent)
            elif kind is AliasEvent:
                self._alias(event.anchor, event.start_mark.index)
        roots = zip(self._starts, self._level.container, strict=True)
        return [Document(start, root, self._offsets) for start, root in roots]

    def _scalar(self, event: Any) -> None:
        value, level = event.value, self._level
        tag = event.tag and _known_tag(event)
        if level.key is NOTHING:
            level.key = self._keys.setdefault(value, value)
        else:
            start, end = event.start_mark.index, event.end_mark.index
            if tag and tag != "str":
                value = _tagged(event)
            elif not (tag or event.style):
                value = self._plain(value, start, end)
            elif event.style == '"' and has_unmeant_escape(self._text[start:end]):
                reason = "this string's backslashes may be literal: put it in single quotes"
                raise OutputParserException(reason, offset=start)
            self._add(value, start)
        if event.anchor:
            self._anchors[event.anchor] = (value, len(event.value) + 1, 0)

    def _plain(self, text: str, start: int, end: int) -> Scalar:
        if text in _ELLIPSES or ("<" in text and text == f"<{self._level.key}>"):
            reason = f"expected a value, found the placeholder {excerpt(text)}"
            raise OutputParserException(reason, offset=start)
        if not text and self._lacks_colon(start):
            reason = f"expected ':' after the key {excerpt(self._level.key)}, or quotes around it"
            raise OutputParserException(reason, offset=start)
        if self._text.endswith(text, start, end):
            if text in _NULLS or (text[0] in ".+-" and text.lower() in _SPECIAL_NUMBERS):
                return Scalar(text, _SPECIAL_NUMBERS.get(text.lower()))
            return self._scalars.get(text) or self._scalars.setdefault(text, Scalar.untyped(text))
        if marker := _LIST_MARKER.search(self._text, start, end):
            reason = "expected more text, found a list item that is not indented like the others"
            raise OutputParserException(reason, offset=marker.end())
        return Scalar(text, text, is_folded=True)

    def _lacks_colon(self, offset: int) -> bool:
        """In braces, the words after a comma are a key, though they were meant as more text."""
        key = self._level.key
        before = self._text[max(0, offset - 80) : offset].rstrip().rstrip("\"'")
        return bool(key) and before.endswith(key[-40:]) and not key.endswith(":")

    def _open(self, event: Any, *, is_mapping: bool) -> None:
        start = event.start_mark.index
        if event.tag:
            _known_tag(event)
        if len(self._outer) >= MAX_DEPTH:
            raise nested_too_deeply(start)
        self._outer.append(self._level)
        self._level = _Level({} if is_mapping else [], start, event.anchor, self._expanded)
        self._level.key = NOTHING if is_mapping else None

    def _close(self, end: int) -> None:
        level, self._level = self._level, self._outer.pop()
        value = level.container
        if type(value) is dict:
            if "<<" in value:
                _merge(value, level.start)
            if len(value) == 1:
                value = self._phrase(value, level.start) or value
        if level.anchor:
            size = end - level.start + self._expanded - level.expanded_before
            self._anchors[level.anchor] = (value, size, level.height)
        self._add_node(value, level.start, level.height)

    def _phrase(self, pair: dict[str, Any], start: int) -> Phrase | None:
        [(key, member)] = pair.items()
        is_item = bool(self._outer) and type(self._level.container) is list
        # `- name: x` is meant as a record, whatever the type says.
        if not (is_item and isinstance(member, Scalar)) or (key.isidentifier() and key.islower()):
            return None
        phrase = Phrase(pair)
        phrase.text = f"{key}: {member.text}"
        return phrase if self._text.startswith(phrase.text, start) else None

    def _alias(self, name: str, start: int) -> None:
        if name not in self._anchors:
            raise OutputParserException(f"the alias {excerpt(name)} has no anchor", offset=start)
        value, size, height = self._anchors[name]
        self._expanded += size
        if self._expanded > self._room:
            reason = f"aliases expand past the limit of {MAX_ALIAS_GROWTH} times the reply's size"
            raise LimitError(reason, offset=start)
        if len(self._outer) + height > MAX_DEPTH:
            raise nested_too_deeply(start)
        self._add_node(value, start, height)

    def _add_node(self, value: Any, start: int, height: int) -> None:
        """Add a collection or an alias, which may stand where a key should."""
        level = self._level
        if height >= level.height:
            level.height = height + 1
        if level.key is not NOTHING:
            self._add(value, start)
        elif isinstance(value, str | Scalar):
            level.key = value if isinstance(value, str) else value.text
        else:
            raise OutputParserException("expected a plain key", offset=start)

    def _add(self, value: Any, start: int) -> None:
        level = self._level
        container, key = level.container, level.key
        if self._offsets is not None:
            self._offsets[id(container), len(container) if key is None else key] = start
        if key is None:
            container.append(value)
            if not self._outer:
                self._starts.append(start)
        elif key in container and not is_same(plain(container[key]), plain(value)):
            reason = f"the key {excerpt(key)} is given twice, with different values"
            raise AmbiguousReplyError(reason, offset=start)
        else:
            container[key], level.key = value, NOTHING


def _tagged(event: Any) -> Scalar:
    """A scalar whose tag says what it is."""
    node = yaml.ScalarNode(event.tag, event.value)
    try:
        value = yaml.constructor.SafeConstructor().construct_object(node)
    except ValueError, LookupError, AttributeError, yaml.YAMLError:
        reason = f"{excerpt(event.value)} is no !!{_known_tag(event)}"
        raise OutputParserException(reason, offset=event.start_mark.index) from None
    return Scalar(event.value, event.value if isinstance(value, date) else value)


def _known_tag(event: Any) -> str:
    if event.tag not in _KNOWN_TAGS:
        reason = f"unknown tag {excerpt(event.tag)}"
        raise OutputParserException(reason, offset=event.start_mark.index)
    return _KNOWN_TAGS[event.tag]


def _merge(mapping: dict[str, Any], start: int) -> None:
    merged = mapping.pop("<<")
    for other in merged if isinstance(merged, list) else [merged]:
        if not isinstance(other, dict):
            raise OutputParserException("expected a mapping to merge", offset=start)
        mapping.update({key: member for key, member in other.items() if key not in mapping})
