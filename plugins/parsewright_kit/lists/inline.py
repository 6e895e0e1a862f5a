"""Reads the items that one unmarked line, or one array, holds."""

import json
import re
from typing import Any, NamedTuple

from parsewright import AmbiguousReplyError, OutputParserException, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright_kit.lists import commas, sentences, words
from parsewright_kit.lists.markers import read_marker, split_inline

_WRAPPED = re.compile(
    r"(?:(?P<mark>`|\*\*|\*)((?:(?!(?P=mark)).)++)(?P=mark)|<\w+>([^<>]++)</\w+>"
    r"|\(([^()]++)\)|\{([^{}]++)\})[.。]?"
)
_ARRAY = re.compile(r"(\[(?:[^\[\]]*+|\s*+[\"'].*[\"'],?\s*+)\]|\{\s*+\".*\})[.;]?", re.DOTALL)
_OPEN_ARRAY = re.compile(r"\[[^\]]*+|\{\s*+(?:\"[^}]*+)?|\[\s*+[\"'].*", re.DOTALL)
_SEMICOLON = re.compile("; |；")


class Row(NamedTuple):
    """The items on a line. A line of talk has no row."""

    items: list[str]
    start: int = 0
    """Where in the line they begin."""
    is_whole: bool = False
    """They are a list by themselves, rather than one item or a part of one list."""


def read_row(line: str, *, is_closed: bool) -> Row | None:
    if clean := commas.split_clean(line):
        return Row(clean)
    if (array := _read_array(line)) is not None:
        return Row(array, is_whole=True)
    if sentences.is_heading(line) or words.NOTE.match(line):
        return None
    if line.startswith("|") or " | " in line:
        raise OutputParserException(f"expected a list, found a table: {excerpt(line)}")
    lead = sentences.find_lead(line)
    text = line[lead.end :].strip()
    start = line.find(text, lead.end)
    if (marker := read_marker(text)) and len(items := split_inline(marker)) > 1:
        return Row(items, start, is_whole=True)
    text = sentences.without_sign_off(text)
    if (array := _read_array(text)) is not None:
        return Row(array, start, is_whole=True)
    if wrapped := _WRAPPED.fullmatch(text):
        text, is_closed = wrapped[wrapped.lastindex or 0].strip(), True
    elif text.startswith("`") and text.count("`") == 1:
        raise TruncatedReplyError("the reply ends inside backticks")
    if sentences.is_prose(text) or words.NO_ITEMS.fullmatch(text[:100]):
        return None
    visible = commas.hide_enclosed(text)
    if not (commas.SEPARATOR.search(visible) or _SEMICOLON.search(visible)):
        return _read_lone(line, text, lead)
    if lead.is_doubtful:
        reason = f"the words before the colon may be a label or part of an item: {excerpt(line)}"
        raise AmbiguousReplyError(reason)
    if _SEMICOLON.search(visible):
        if commas.SEPARATOR.search(text):
            raise AmbiguousReplyError(f"commas or semicolons may separate {excerpt(text)}")
        text = _SEMICOLON.sub(", ", text)
    items = commas.split_items(text, is_sentence=lead.is_sentence, is_closed=is_closed)
    return Row(items, start, is_whole=bool(lead.end))


def _read_lone(line: str, text: str, lead: sentences.Lead) -> Row | None:
    """A line with no separator is one item, unless a sentence leads up to a pair."""
    if not lead.is_sentence:
        return None if lead.end and sentences.is_chatter(line) else Row([line])
    halves = commas.without_stop(text).split(" and ")
    is_pair = len(halves) == 2 and all(len(half.split()) <= 2 for half in halves)
    return Row(halves, lead.end, is_whole=True) if is_pair else None


def is_open_array(text: str) -> bool:
    return text.startswith(("[", "{")) and not text.rstrip(".;").endswith(("]", "}"))


def _read_array(text: str) -> list[str] | None:
    """The items of a JSON or Python array, or of one that is an object's only value."""
    if not (found := _ARRAY.fullmatch(text)):
        if is_open_array(text) and _OPEN_ARRAY.fullmatch(text):
            raise TruncatedReplyError("the reply ends inside an array")
        return None
    source = found[1]
    try:
        value: Any = json.loads(source, parse_int=str, parse_float=str, object_pairs_hook=tuple)
    except ValueError:
        if source.startswith("[") and "\\" not in source and "{" not in source:
            return commas.split_items(source[1:-1].strip(), is_closed=True)
        value = None
    if isinstance(value, tuple) and len(value) == 1:
        value = value[0][1]
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise OutputParserException(f"expected a list of strings, found {excerpt(source)}")
    return value
