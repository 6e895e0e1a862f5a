"""Finds the lists in a reply, and chooses the one that is the answer."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from parsewright import (
    AmbiguousReplyError,
    Explanation,
    Mend,
    OutputParserException,
    TruncatedReplyError,
)
from parsewright.errors import excerpt
from parsewright.text import Answer, Block, Candidate, Rank, blocks, choose, is_code, label_rank
from parsewright_kit.lists import commas, sentences
from parsewright_kit.lists.inline import Row, is_open_array, read_row
from parsewright_kit.lists.markers import (
    Line,
    LineGroups,
    MarkedList,
    is_rule,
    read_marker,
    without_odd_markers,
)

_LABEL_REACH = 64
_LONGEST_LONE_ITEM = 5
_NOT_ONE_ITEM = re.compile(r"\A[<(]|\t| [/•·] ")


def read_list(answer: Answer, style: str) -> Explanation[list[str]]:
    """`style` is the one that was asked for: "comma-separated", "numbered" or "bulleted"."""
    expected = f"a {style} list"
    finder = _Finder(answer, style)
    candidates = [found for block in blocks(answer.text) for found in finder.lists_in(block)]
    if finder.has_prose:
        # Beside prose, a lone phrase is as likely a title or a remark.
        candidates = [found for found in candidates if found.rank > Rank.ASIDE]
    if _declines(answer):
        candidates = [found for found in candidates if found.rank >= Rank.LABELLED]
    found: Explanation[list[str]] = choose(answer, candidates, expected)
    start, end = found.span
    if answer.text[:start].strip() or answer.text[end:].strip():
        found.mends = [*found.mends, Mend("text around the list ignored", start)]
    return found


def _declines(answer: Answer) -> bool:
    text = answer.text.strip()
    return answer.is_refusal and not (read_marker(text[:200]) or commas.split_clean(text))


class _Entry(NamedTuple):
    line: Line
    row: Row


class _Finder:
    def __init__(self, answer: Answer, style: str) -> None:
        self._answer = answer
        self._text = answer.text
        self._length = len(answer.text.rstrip())
        self._style = style
        # A model that is stuck repeats its lines.
        self._read_row = cache(read_row)
        self._rank_after = cache(lambda before, usual: label_rank(before, len(before), usual))
        self.has_prose = False

    def lists_in(self, block: Block) -> Iterator[Candidate]:
        groups = LineGroups()
        position = block.start
        for text in self._text[block.start : block.end].split("\n"):
            groups.add(Line(position, text.rstrip()))
            position += len(text) + 1
        parts = list(_join_wrapped(groups.parts, self._text))
        is_array = len(parts) == 1 and self._text[block.start : block.end].lstrip().startswith("[")
        if is_code(block.language) and not is_array:
            return
        for found in self._lists_among(_without_asides(parts)):
            if block.language is None:
                found.rank = self._rank(found.start, found.rank)
            elif found.rank is Rank.PROSE:
                found.rank = self._rank(block.opened_at, Rank.FENCED)
            if found.error and found.error.offset is None:
                found.error.offset = found.start
            yield found

    def _rank(self, start: int, usual: Rank) -> Rank:
        return self._rank_after(self._text[max(0, start - _LABEL_REACH) : start], usual)

    def _lists_among(self, parts: list[MarkedList | Line]) -> Iterator[Candidate]:
        run: list[_Entry] = []
        has_markers = any(isinstance(part, MarkedList) for part in parts)
        for part, following in pairwise([*parts, None]):
            assert part is not None
            found = (
                self._marked(part, following) if isinstance(part, MarkedList) else self._row(part)
            )
            if (
                isinstance(found, _Entry)
                and has_markers
                and sentences.may_be_sentence(found.line.text)
            ):
                found = None
            if isinstance(found, _Entry):
                run.append(found)
                continue
            if run:
                yield self._unmarked(run, following=part)
                run = []
            if found:
                yield found
        if run:
            yield self._unmarked(run, following=None)

    def _marked(self, marked: MarkedList, following: MarkedList | Line | None) -> Candidate:
        items = marked.items()
        style = "bulleted" if marked.marker.number is None else "numbered"
        found = self._candidate(marked.start, marked.end, items, style)
        if not items[-1] and self._may_be_cut(marked.end):
            reason = "the reply ends before its last item"
            found.error = TruncatedReplyError(reason, partial=items[:-1], offset=marked.end)
        elif not all(items) or items[-1] in ("...", "…"):
            found.error = OutputParserException("the list has an item with nothing in it")
        elif len(items) == 1 and self._style == "comma-separated" and ", " in items[0]:
            found.error = AmbiguousReplyError(f"{excerpt(items[0])} may be one item or several")
        elif isinstance(following, Line) and self._may_continue(marked.end, following):
            found.error = _stray(following)
        return found

    def _row(self, line: Line) -> _Entry | Candidate | None:
        text = line.text.strip()
        if is_rule(text):
            return None
        line = Line(line.end - len(text), text)
        try:
            row = self._read_row(text, is_closed=not self._may_be_cut(line.end))
        except OutputParserException as error:
            return Candidate(line.start, line.end, error=error)
        if row is None:
            self.has_prose |= not (
                sentences.is_chatter(text) or text.rstrip("*").endswith((":", "："))
            )
            return None
        if not row.is_whole:
            return _Entry(line, row)
        return self._candidate(line.start + row.start, line.end, row.items, "inline")

    def _unmarked(self, run: list[_Entry], following: MarkedList | Line | None) -> Candidate:
        """Lines with no markers: one line of items, or one item on each line."""
        (first, row), last = run[0], run[-1].line
        if len(run) == 1 and len(row.items) == 1:
            return self._lone(first)
        if len(row.items) > 1 and all(entry.row == row for entry in run):
            is_tidy = first.text in (", ".join(row.items), ",".join(row.items))
            style = "comma-separated" if is_tidy else "punctuated"
            return self._candidate(first.start, first.end, row.items, style)
        lines = [line.text for line, _ in run]
        bare = without_odd_markers(lines)
        found = self._candidate(first.start, last.end, bare or lines, "line-by-line")
        gaps = {self._is_next_line(above.line.end, below.line) for above, below in pairwise(run)}
        above = self._text[max(0, first.start - 200) : first.start].rstrip(" \t").split("\n")[-2:-1]
        if not bare and any(len(entry.row.items) > 1 for entry in run):
            found.error = AmbiguousReplyError("either commas or line breaks may separate the items")
        elif len(gaps) > 1:
            found.error = AmbiguousReplyError("a line that stands apart may or may not be an item")
        elif isinstance(following, Line) and self._may_be_item(last.end, following):
            found.error = _stray(following)
        elif above and _is_plain_prose(above[0].strip()):
            found.error = _stray(Line(first.start, above[0]))
        return found

    def _lone(self, line: Line) -> Candidate:
        """A single phrase, which is a list only if commas were asked for and it is all there is."""
        found = Candidate(line.start, line.end, rank=Rank.ASIDE)
        text = line.text[sentences.find_lead(line.text).end :].strip()
        try:
            found.value = commas.split_items(text)
        except OutputParserException as error:
            found.error = AmbiguousReplyError(error.reason)
            return found
        is_quoted_list = commas.SEPARATOR.search(text) and text[0] in "\"'“"
        is_long = len(text.split()) > _LONGEST_LONE_ITEM or _NOT_ONE_ITEM.search(text)
        if self._style != "comma-separated" or is_quoted_list or is_long:
            found.error = self._answer.lacks(f"a {self._style} list")
        return found

    def _candidate(self, start: int, end: int, items: list[str], style: str) -> Candidate:
        mends = [] if style == self._style else [Mend(f"{style} list read", start)]
        return Candidate(start, end, items, mends=mends)

    def _may_be_cut(self, end: int) -> bool:
        return end >= self._length and self._answer.ending != "stopped"

    def _is_next_line(self, end: int, line: Line) -> bool:
        return self._text.count("\n", end, line.start) == 1

    def _may_continue(self, end: int, line: Line) -> bool:
        """Whether a line just below a list may be the rest of its last item."""
        text = line.text.strip()
        is_sentence = text[0].isupper() and text.endswith((".", "!", "?"))
        is_apart = (
            is_sentence or is_rule(text) or sentences.is_chatter(text) or sentences.is_heading(text)
        )
        return self._is_next_line(end, line) and not is_apart

    def _may_be_item(self, end: int, line: Line) -> bool:
        return self._is_next_line(end, line) and _is_plain_prose(line.text.strip())


def _is_plain_prose(text: str) -> bool:
    """Whether a line beside unmarked items is nothing that sets it apart from them."""
    is_apart = sentences.is_chatter(text) or sentences.is_heading(text) or is_rule(text)
    return bool(text) and not is_apart and not text.startswith(("```", "~~~"))


def _stray(line: Line) -> OutputParserException:
    reason = f"{excerpt(line.text)} may or may not be part of the list"
    return AmbiguousReplyError(reason, offset=line.start)


def _without_asides(parts: list[MarkedList | Line]) -> list[MarkedList | Line]:
    """Leave out footnotes, a signature, and lists that only prepare an answer."""
    return [part for above, part in pairwise([None, *parts]) if part and not _is_aside(part, above)]


def _is_aside(part: MarkedList | Line, above: MarkedList | Line | None) -> bool:
    if isinstance(part, Line):
        return isinstance(above, Line) and sentences.is_valediction(above.text)
    if isinstance(above, Line):
        return sentences.is_preliminary(above.text)
    is_lone_star = part.marker.sign == "*" and part.marker.number is None and not part.finished
    return above is not None and is_lone_star and len(part.marker.rest.split()) > 2


def _join_wrapped(parts: list[MarkedList | Line], text: str) -> Iterator[MarkedList | Line]:
    """Make one line of an array that spans several, and of lines that end in a comma."""
    start: int | None = None
    in_array = False
    for part, following in pairwise([*parts, None]):
        if not isinstance(part, Line):
            assert part is not None
            yield part
            continue
        line = part.text.strip()
        if start is None:
            start, in_array = part.start, is_open_array(line) and "]" not in line
            closer = "]" if line.startswith("[") else "}"
        in_array = in_array and not line.rstrip(".;").endswith(closer)
        goes_on = in_array or (line.endswith((",", "，", "、")) and not sentences.is_chatter(line))
        if not (goes_on and isinstance(following, Line)):
            yield Line(start, text[start : part.end].replace("\n", " ").replace("\r", " "))
            start = None
