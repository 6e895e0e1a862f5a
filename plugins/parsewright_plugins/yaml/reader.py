"""Builds data from PyYAML's events, keeping each plain scalar as it was written."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from parsewright import NOTHING
from parsewright.errors import (
    AmbiguousReplyError,
    OutputParserException,
    TruncatedReplyError,
    excerpt,
)
from parsewright.limits import MAX_ALIAS_GROWTH, MAX_DEPTH, LimitError, nested_too_deeply
from parsewright.text import is_same
from parsewright_plugins.places import Places
from parsewright_plugins.scalar import Phrase, Scalar, plain

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_LIST_MARKER = re.compile(r"\n[ \t]*+(?=- )")
_STANDARD_TAG = "tag:yaml.org,2002:"
_KNOWN_TAGS = {
    _STANDARD_TAG + name for name in ("str", "int", "float", "bool", "null", "map", "seq")
}


@dataclass
class Document:
    """Offsets count from the start of the text that was read."""

    start: int
    value: Any = None
    places: Places = field(default_factory=dict)


@dataclass
class _Level:
    container: Any
    anchor: str | None = None
    size_before: int = 0
    start: int = 0
    key: Any = NOTHING
    height: int = 0


def read_documents(text: str, reply_length: int) -> list[Document]:
    try:
        return _Builder(text, reply_length * MAX_ALIAS_GROWTH).build()
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        reason = " ".join(filter(None, [error.context, error.problem]))
        if offset >= len(text.rstrip()) and ("flow" in reason or "quoted" in reason):
            reason = "the reply is cut off: a YAML string or bracket is never closed"
            raise TruncatedReplyError(reason, offset=offset) from None
        raise OutputParserException(f"not valid YAML: {reason[:200]}", offset=offset) from None
    except (yaml.YAMLError, UnicodeError):
        raise OutputParserException(
            "found a character that YAML does not allow", offset=0
        ) from None


class _Builder:
    def __init__(self, text: str, room: int) -> None:
        self._text = text
        self._room = room
        self._size = 0
        self._documents: list[Document] = []
        self._levels: list[_Level] = []
        self._anchors: dict[str, tuple[Any, int, int]] = {}

    def build(self) -> list[Document]:
        event: Any
        for event in yaml.parse(self._text, _LOADER):
            kind, start = type(event), event.start_mark.index
            if getattr(event, "tag", None) and event.tag not in _KNOWN_TAGS:
                raise OutputParserException(f"unknown tag {excerpt(event.tag)}", offset=start)
            if kind is yaml.ScalarEvent:
                self._scalar(event, start)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                if len(self._levels) >= MAX_DEPTH:
                    raise nested_too_deeply(start)
                container: Any = {} if kind is yaml.MappingStartEvent else []
                self._levels.append(_Level(container, event.anchor, self._size, start))
                self._size += 1
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._close()
            elif kind is yaml.AliasEvent:
                self._alias(event.anchor, start)
            elif kind is yaml.DocumentStartEvent:
                self._documents.append(Document(start))
        return self._documents

    def _scalar(self, event: Any, start: int) -> None:
        value = text = event.value
        is_key = self._levels and self._levels[-1].key is NOTHING
        is_key = is_key and type(self._levels[-1].container) is dict
        if not (is_key or event.style or event.tag == _STANDARD_TAG + "str"):
            value = self._plain(text, start, event.end_mark.index)
        self._size += len(text) + 1
        if event.anchor:
            self._anchors[event.anchor] = (value, len(text) + 1, 0)
        self._add(value, start, 0)

    def _plain(self, text: str, start: int, end: int) -> Scalar:
        key = self._levels[-1].key if self._levels else None
        if text in ("...", "…") or (text[:1] == "<" and text == f"<{key}>"):
            reason = f"expected a value, found the placeholder {excerpt(text)}"
            raise OutputParserException(reason, offset=start)
        if end - start == len(text) and self._text.startswith(text, start):
            return Scalar(text, None) if text in _NULLS else Scalar.untyped(text)
        if marker := _LIST_MARKER.search(self._text, start, end):
            reason = "expected more text, found a list item that is not indented like the others"
            raise OutputParserException(reason, offset=marker.end())
        return Scalar(text, text, is_folded=True)

    def _close(self) -> None:
        level = self._levels.pop()
        value = level.container
        if type(value) is dict and "<<" in value:
            merged = value.pop("<<")
            for other in merged if isinstance(merged, list) else [merged]:
                if not isinstance(other, dict):
                    raise OutputParserException("expected a mapping to merge", offset=level.start)
                value.update({key: member for key, member in other.items() if key not in value})
        if type(value) is dict and len(value) == 1:
            value = self._phrase(value, level.start) or value
        if level.anchor:
            self._anchors[level.anchor] = (value, self._size - level.size_before, level.height + 1)
        self._add(value, level.start, level.height + 1)

    def _phrase(self, pair: dict[str, Any], start: int) -> Phrase | None:
        [(key, member)] = pair.items()
        is_item = bool(self._levels) and type(self._levels[-1].container) is list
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
        self._size += size
        if self._size > self._room:
            reason = f"aliases expand past the limit of {MAX_ALIAS_GROWTH} times the reply's size"
            raise LimitError(reason, offset=start)
        if len(self._levels) + height > MAX_DEPTH:
            raise nested_too_deeply(start)
        self._add(value, start, height)

    def _add(self, value: Any, start: int, height: int) -> None:
        document = self._documents[-1]
        if not self._levels:
            document.value, document.start = value, start
            return
        level = self._levels[-1]
        container, key = level.container, level.key
        level.height = max(level.height, height)
        if type(container) is list:
            document.places[id(container), len(container)] = start
            container.append(value)
        elif key is NOTHING:
            if not isinstance(value, str):
                raise OutputParserException("expected a plain key", offset=start)
            level.key = value
        elif key in container and not is_same(plain(container[key]), plain(value)):
            reason = f"the key {excerpt(key)} is given twice, with different values"
            raise AmbiguousReplyError(reason, offset=start)
        else:
            document.places[id(container), key] = start
            container[key], level.key = value, NOTHING
