"""Lists with no markers: an array, a row of items, or one item on each line."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from parsewright import AmbiguousReplyError, Mend, OutputParserException
from parsewright.errors import excerpt
from parsewright.text import Answer, Block, Candidate, Rank, is_labelled
from parsewright_kit.lists import commas, sentences
from parsewright_kit.lists.markers import Line, MarkedList, is_rule, without_odd_markers
from parsewright_kit.lists.rows import Row, read_array, read_row, row_start

_LONGEST_LONE_ITEM = 5
_NOT_ONE_ITEM = re.compile(r"\A[<(]|\t| [/•·] ")
_GOES_ON = tuple(commas.COMMAS)


class _Entry(NamedTuple):
    line: Line
    row: Row


def stray(line: Line) -> OutputParserException:
    reason = f"{excerpt(line.text)} may or may not be part of the list"
    return AmbiguousReplyError(reason, offset=line.start)


class UnmarkedLists:
    def __init__(self, answer: Answer, style: str, *, beside_markers: bool) -> None:
        self._answer = answer
        self._text = answer.text
        self._style = style
        self._beside_markers = beside_markers
        self.has_prose = False

    def among(self, parts: list[MarkedList | Line], block: Block) -> Iterator[Candidate]:
        lines = [part for part in parts if isinstance(part, Line)]
        if self._beside_markers and block.language is None:
            self.has_prose = True
            lines = [line for line in lines if self._may_rival_markers(line)]
        if not lines:
            return
        run: list[_Entry] = []
        for found in self._read_lines(lines, block.end):
            if isinstance(found, _Entry):
                run.append(found)
                continue
            if run:
                yield self._from_run(run, found if isinstance(found, Line) else None)
                run = []
            if isinstance(found, Candidate):
                yield found
        if run:
            yield self._from_run(run, None)

    def _may_rival_markers(self, line: Line) -> bool:
        """A marked list outranks every sentence. Only bare items may be the answer too."""
        text = line.text.lstrip()
        if text.startswith(("[", "{")):
            return '"' in text or len(text) == 1
        if not commas.SEPARATOR.search(text):
            return False
        if (
            self._style == "comma-separated"
            and not sentences.ends_as_sentence(text)
            and row_start(text) is not None
        ):
            return True
        label, colon, _ = text.partition(": ")
        return (
            bool(colon)
            and is_labelled(text, len(label) + 2)
            and not sentences.ends_as_sentence(text)
        )

    def _read_lines(self, lines: list[Line], end: int) -> Iterator[_Entry | Candidate | Line]:
        """Each line as a list by itself, as a part of one, or else as it is."""
        read = cache(read_row)  # A model that is stuck repeats its lines.
        text, used = self._text[:end], 0
        for line in _join_wrapped(lines, text):
            if line.start < used:
                continue
            try:
                is_closed = self._answer.ending == "stopped" or bool(
                    self._text[line.end : line.end + 80].strip()
                )
                if line.text[0] in "[{" and (
                    array := read_array(
                        text, line.start, is_closed=self._answer.ending == "stopped"
                    )
                ):
                    used = array[1]
                    yield self._candidate(line.start, used, array[0], "inline")
                else:
                    yield self._from_row(
                        line, None if is_rule(line.text) else read(line.text, is_closed=is_closed)
                    )
            except OutputParserException as error:
                error.offset = line.start
                yield Candidate(line.start, line.end, error=error)
                if line.text[0] in "[{":
                    return

    def _from_row(self, line: Line, row: Row | None) -> _Entry | Candidate | Line:
        if row and not (self._answer.is_refusal and not self._is_plainly_offered(line, row)):
            if row.is_whole:
                return self._candidate(line.start + row.start, line.end, row.items, "inline")
            return _Entry(line, row)
        self.has_prose |= _is_plain_prose(line.text)
        return line

    def _is_plainly_offered(self, line: Line, row: Row) -> bool:
        """In a reply that opens as a refusal does."""
        is_all = line.text == self._text.strip() and line.text == ", ".join(row.items)
        return (is_all and len(row.items) > 2) or is_labelled(self._text, line.start + row.start)

    def _from_run(self, run: list[_Entry], following: Line | None) -> Candidate:
        """One line of items, or one item on each line."""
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
        elif (
            following
            and self._is_next_line(last.end, following)
            and _is_plain_prose(following.text)
        ):
            found.error = stray(following)
        elif above and _is_plain_prose(above[0].strip()):
            found.error = stray(Line(first.start, above[0]))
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

    def _is_next_line(self, end: int, line: Line) -> bool:
        return self._text.count("\n", end, line.start) == 1


def _is_plain_prose(text: str) -> bool:
    """Whether a line beside unmarked items has nothing that sets it apart from them."""
    is_apart = sentences.is_chatter(text) or sentences.is_heading(text) or is_rule(text)
    return bool(text) and not is_apart and not text.startswith(("```", "~~~"))


def _join_wrapped(lines: list[Line], text: str) -> Iterator[Line]:
    """Make one line of lines that end in a comma, and leave out a signature."""
    start, is_signature = None, False
    for line, following in pairwise([*lines, None]):
        assert line is not None
        words = line.text.lstrip()
        start = line.end - len(words) if start is None else start
        goes_on = words.endswith(_GOES_ON) and not sentences.is_chatter(words)
        if not (goes_on and following and not text[line.end : following.start].strip()):
            if not is_signature:
                yield Line(start, text[start : line.end].replace("\n", " ").replace("\r", " "))
            start, is_signature = None, sentences.is_valediction(words)
