"""Reads a Markdown table, CSV or TSV line by line, for whole replies and for streams."""

import csv
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from parsewright import AmbiguousReplyError, OutputParserException, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright.language import WordPattern
from parsewright.text import retractions, words

_DELIMITERS = "|\t;,"
_RULE = re.compile(r"[ \t|:+]*+-[ \t|:+-]*+")
_PIPE = re.compile(r"(?<!\\)\|")
_FENCE = re.compile(r"\s*+(?:```|~~~)")
_SENTENCE = re.compile(r"[.!?:。！？：][*_)]*+\Z")
_TOTAL = WordPattern(r"\W*+[:totals:]\W*+")
_LEFT_OUT = {"...", "…"}


class Row(NamedTuple):
    start: int
    end: int
    cells: dict[str, str]
    error: OutputParserException | None = None


class Table:
    def __init__(self, is_column: Callable[[str], bool] | None) -> None:
        """`is_column` knows a type's columns. Without it, a header is told by what follows it."""
        self.columns: list[str] = []
        self.start = 0
        self._is_column = is_column
        self._delimiter = ""
        self._is_framed = self._is_apart = self._is_over = self._has_rows = False
        self._is_spaced = self._was_bold = False
        self._above = ""
        self._position = 0
        self._open_row: list[str] = []
        """The lines of a row whose quoted cell is still open."""

    def feed(self, line: str) -> Iterator[Row]:
        """Take one line, with its line break."""
        self._position += len(line)
        if self._open_row and line.count('"') % 2 == 0:
            self._open_row.append(line)
            return
        line, self._open_row = "".join([*self._open_row, line]), []
        start, text = self._position - len(line), line.rstrip("\r\n")
        if not (self.columns or self._begins_with(text, start)):
            return
        if not text.strip() or _FENCE.match(text):
            self._is_apart = True
            self._is_over |= bool(text.strip())
        elif not (self._delimiter == "|" and _RULE.fullmatch(text) and not self._has_rows):
            try:
                yield from self._row(text, start)
            except csv.Error as error:
                if "end of data" not in str(error):
                    yield self._bad(start, text, f"expected a row ({error}), found")
                else:
                    self._open_row = [line]

    def finish(self) -> None:
        if self._open_row:
            reason = "the reply is cut off: a quoted cell is never closed"
            raise TruncatedReplyError(reason, offset=self._position)

    def _begins_with(self, text: str, start: int) -> bool:
        """Look for the header, and say whether this line already follows it."""
        above, self._above = self._above, text
        header = text if self._is_column else above
        for delimiter in filter(f"{header}|".__contains__, _DELIMITERS):
            try:
                names = [name.strip().strip("*`") for name in _split(header, delimiter)]
                is_header = self._is_header(names, header, text, delimiter)
            except csv.Error:
                continue
            if is_header:
                if len(set(names)) < len(names):
                    raise AmbiguousReplyError("two columns have one name", offset=start)
                self.columns, self._delimiter = names, delimiter
                self._is_spaced = f"{delimiter} " in header
                self._is_framed = delimiter == "|" and header.rstrip().endswith("|")
                self.start = start if self._is_column else max(0, start - len(above) - 1)
                return not self._is_column
        return False

    def _is_header(self, names: list[str], header: str, below: str, delimiter: str) -> bool:
        if self._is_column:
            known = sum(map(self._is_column, names))
            return known * 2 >= len(names) and known > 0 and not _SENTENCE.search(header.strip())
        if delimiter == "|" and _RULE.fullmatch(below):
            return "|" in header
        is_prose = _SENTENCE.search(header.strip()) or words.CHATTER.match(header)
        # Clauses have a space after their commas, as names of several words seldom do.
        most_words = 1 if f"{delimiter} " in header and delimiter in ",;" else 4
        are_names = all(
            name and name.count(" ") < most_words and not name[0].isdigit() for name in names
        )
        return (
            are_names and not is_prose and len(names) > 1 and (delimiter in below or '"' in below)
        )

    def _row(self, text: str, start: int) -> Iterator[Row]:
        if self._is_talk(text):
            if retractions.RETRACTION.match(text):
                raise AmbiguousReplyError("the reply takes its rows back", offset=start)
            self._is_over = True
            return
        cells = _split(text, self._delimiter)
        if not any(cells):
            return
        is_header = [cell.strip("*`") for cell in cells] == self.columns
        is_rule = self._delimiter == "|" and _RULE.fullmatch(text) and "---" in text
        if self._is_over or is_header or is_rule:
            raise AmbiguousReplyError("expected one table, found more rows after it", offset=start)
        is_bold = all(cell.startswith("**") for cell in cells if cell)
        is_sum = _TOTAL.fullmatch(cells[0])
        stands_out = self._has_rows and (is_sum or (is_bold and not self._was_bold))
        self._is_apart, self._has_rows, self._was_bold = False, True, is_bold
        if self._is_framed and not text.rstrip().endswith("|"):
            yield self._bad(start, text, "the row is cut off:", TruncatedReplyError)
        elif len(cells) != len(self.columns):
            yield self._bad(start, text, f"expected {len(self.columns)} cells, found {len(cells)}:")
        elif stands_out:
            yield self._bad(start, text, "this may be a row, or a total:", AmbiguousReplyError)
        elif _LEFT_OUT.issuperset(cells):
            yield self._bad(start, text, "rows are left out at")
        else:
            yield Row(start, start + len(text), dict(zip(self.columns, cells, strict=True)))

    def _is_talk(self, text: str) -> bool:
        """A line that may be a row is never passed over."""
        if self._delimiter == "|" and (self._is_framed or len(self.columns) > 1):
            return "|" not in text and bool(self._is_apart or words.CHATTER.match(text))
        is_sentence = _SENTENCE.search(text.rstrip()) and " " in text
        is_unlike_header = not self._is_spaced and f"{self._delimiter} " in text
        if not (is_sentence and (self._is_apart or is_unlike_header)):
            return self._delimiter not in text and bool(self._is_over or words.SIGN_OFF.match(text))
        # A sentence has a space after each of its commas.
        is_spaced = self._delimiter not in text.replace(f"{self._delimiter} ", "")
        could_be_row = text.count(self._delimiter) == len(self.columns) - 1
        if is_spaced and could_be_row and not (self._is_over or words.CHATTER.match(text)):
            raise AmbiguousReplyError(
                "this line may be a row, or a remark", offset=self._position - 1
            )
        return is_spaced and (
            self._is_apart or could_be_row or words.CHATTER.match(text) is not None
        )

    def _bad(
        self,
        start: int,
        text: str,
        reason: str,
        kind: type[OutputParserException] = OutputParserException,
    ) -> Row:
        return Row(start, start + len(text), {}, kind(f"{reason} {excerpt(text)}", offset=start))


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter != "|":
        rows = csv.reader(
            [line.strip(" ")], delimiter=delimiter, skipinitialspace=True, strict=True
        )
        return [cell.strip().replace("\r\n", "\n") for cell in next(rows, [])]
    cells = _PIPE.split(line.strip())
    cells = cells[not cells[0] : len(cells) - (not cells[-1])]
    return [cell.strip().replace("\\|", "|") for cell in cells]
