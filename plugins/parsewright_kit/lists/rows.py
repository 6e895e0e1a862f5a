"""Reads the items that one unmarked line, or one array, holds."""

import re
from typing import Any, NamedTuple

from parsewright import AmbiguousReplyError, OutputParserException, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright.language import WordPattern, phrases
from parsewright.limits import LimitError
from parsewright_kit.json import JsonReader
from parsewright_kit.lists import commas, sentences
from parsewright_kit.lists.markers import read_marker, split_inline
from parsewright_kit.scalar import Scalar

_WRAPPED = re.compile(
    r"(?:(?P<mark>`|\*\*|\*)((?:(?!(?P=mark)).)++)(?P=mark)|<\w+>([^<>]++)</\w+>"
    r"|\(([^()]++)\)|\{([^{}]++)\}|\[([^\[\]]++)\])[.。]?"
)
_SURELY_ARRAY = re.compile(r"""\[\s*+["'{\[]|\{\s*+["']|[\[{]\s*+\Z""")
_AFTER_ARRAY = re.compile(r"[.;]?[ \t\r]*+(?=\n|\Z)")
_SEMICOLON = re.compile("; |；|؛")
_PAIR = WordPattern(r"(\S++(?: \S++)??) [:and:] (\S++(?: \S++)?)")
_LONGEST_OPENING_ITEM = 4


class Row(NamedTuple):
    """The items on a line. A line of talk has no row."""

    items: list[str]
    start: int = 0
    """Where in the line they begin."""
    is_whole: bool = False
    """They are a list by themselves, rather than one item or a part of one list."""


def read_array(text: str, start: int, *, is_closed: bool) -> tuple[list[str], int] | None:
    """The items and the end of an array, or of an object that holds only one, that ends a line."""
    reader = JsonReader(text, start, exact=True)
    try:
        value = reader.read(has_stopped=is_closed)
    except OutputParserException as error:
        if isinstance(error, LimitError | TruncatedReplyError) or _SURELY_ARRAY.match(text, start):
            raise
        return None
    if not (after := _AFTER_ARRAY.match(text, reader.position)):
        return None
    if isinstance(value, dict) and len(value) == 1:
        [value] = value.values()
    if isinstance(value, list) and None not in (items := [*map(_as_text, value)]):
        return [item or "" for item in items], after.end()
    if _SURELY_ARRAY.match(text, start):
        found = excerpt(text[start : reader.position])
        raise OutputParserException(f"expected a list of strings, found {found}", offset=start)
    return None


def _as_text(item: Any) -> str | None:
    if isinstance(item, Scalar):
        return item.text
    return str(item) if type(item) in (str, int, float) else None


def read_row(line: str, *, is_closed: bool) -> Row | None:
    if sentences.is_heading(line) or sentences.is_note(line):
        return None
    if line.startswith("|") or " | " in line:
        raise OutputParserException(f"expected a list, found a table: {excerpt(line)}")
    lead = sentences.find_lead(line)
    text = line[lead.end :].strip()
    start = line.find(text, lead.end)
    if (marker := read_marker(text)) and len(items := split_inline(marker)) > 1:
        if sentences.has_inner_stop(items[-1]):
            raise AmbiguousReplyError(f"{excerpt(items[-1])} may be an item and a remark")
        return Row(items, start, is_whole=True)
    text = sentences.without_sign_off(text)
    if text.startswith(("[", "{")) and (array := read_array(text, 0, is_closed=is_closed)):
        return Row(array[0], start, is_whole=True)
    if wrapped := _WRAPPED.fullmatch(text):
        text, is_closed = wrapped[wrapped.lastindex or 0].strip(), True
    elif text.startswith("`") and text.count("`") == 1:
        raise TruncatedReplyError("the reply ends inside backticks")
    if sentences.is_prose(text):
        return None
    visible = commas.hide_enclosed(text)
    if not (commas.SEPARATOR.search(visible) or _SEMICOLON.search(visible)):
        return _read_lone(line, text, lead)
    if lead.is_doubtful:
        raise AmbiguousReplyError(f"the first words may be a lead-in or an item: {excerpt(line)}")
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
    pair = _PAIR.fullmatch(commas.without_stop(text))
    return Row([pair[1], pair[2]], lead.end, is_whole=True) if pair else None


def settled_items(text: str) -> tuple[list[str], int, bool]:
    """The items at the start of an unfinished row that more text cannot change.

    Returns them, where the rest begins, and whether more may yet be settled.
    """
    items: list[str] = []
    position, is_spaced = 0, ", " in text
    for piece in commas.pieces(text, is_spaced=True):
        sequel = text[piece.end + 1 : piece.end + 5]
        may_be_number = (
            piece.text[-1:].isdigit() and len(sequel) < 4 and not sequel.strip("0123456789")
        )
        may_be_quoted = not piece.is_quoted and piece.text.startswith(("'", "‘", "「", "«", "`"))
        if piece.end == len(text) or piece.is_open or may_be_number or may_be_quoted:
            break
        has_digit_group = "," in commas.hide_enclosed(piece.text) and not is_spaced
        is_unsure = not piece.text or has_digit_group or sentences.may_be_sentence(piece.text)
        if is_unsure and not piece.is_quoted:
            return items, position, False
        items.append(piece.text)
        position = piece.end + 1
    return items, position, True


def row_start(line: str) -> int | None:
    """Where the items of a line begin, once its start shows that it is a row and no sentence."""
    lead = sentences.find_lead(line)
    text = line[lead.end :].lstrip()
    if lead.is_doubtful or sentences.is_note(line) or read_marker(text) or text[:1] in "[{(`*#|<":
        return None
    items, end, _ = settled_items(text)
    # A full-width comma parts clauses more often than items.
    if not items or text.startswith('"""') or "，" in text[:end]:
        return None
    opening = items[0].lower().split()
    is_short = 0 < len(opening) <= _LONGEST_OPENING_ITEM and len(items[0]) < 30
    if not is_short or opening[0] in phrases("interjections assent clause_openers"):
        return None
    # A sentence opens with a capital, so after one it takes a second item to tell.
    return len(line) - len(text) if lead.end or items[0][0].islower() or len(items) > 1 else None
