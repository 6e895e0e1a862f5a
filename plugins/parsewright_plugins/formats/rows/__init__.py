"""Rows in any common layout, as a list."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, overload

from parsewright import NOTHING, BadItem, Explanation, Follower, OutputParserException, hookimpl
from parsewright.text import Answer, Candidate
from parsewright_kit.json import find_json, read_json
from parsewright_kit.typed import Fitter, Outline, TypedParser
from parsewright_plugins.formats.rows.table import Row, Table

_MARKED_NUMBER = re.compile(r"-?\d{1,3}(?:\.\d{3})++(?:,\d++)?|-?\d++,\d\d?").fullmatch
_STYLES = {
    "markdown": "Markdown",
    "csv": "CSV",
    "tsv": "TSV",
    "jsonl": "JSON Lines",
    "json": "JSON",
}


class RowsOutputParser[T = Any](TypedParser[list[T]]):
    """Reads a Markdown table, CSV, TSV, JSON Lines or an array. `pydantic_object` is one row."""

    _type: ClassVar[str] = "rows"
    _syntax: ClassVar[str] = "a table or JSON"
    _needs_type: ClassVar[bool] = False

    style: Literal["markdown", "csv", "tsv", "jsonl", "json"] = "markdown"
    """What the instructions ask for. Any style is read."""

    if TYPE_CHECKING:

        @overload
        def __init__(self, *, pydantic_object: type[T], **options: Any) -> None: ...
        @overload
        def __init__(self: RowsOutputParser[Any], **options: Any) -> None: ...
        def __init__(self, **options: Any) -> None: ...

    def candidates(self, answer: Answer) -> Iterable[Candidate]:
        return find_json(answer, exact=True)

    def read(self, answer: Answer) -> Explanation[list[T]]:
        answer = answer.unframed(anywhere=True)
        table, lines = self._table(), io.StringIO(answer.text, newline="").readlines()
        is_json = any(line.lstrip().startswith(("{", "[")) for line in lines[:3])
        rows = (
            []
            if is_json and "|-" not in answer.text.replace(" ", "")
            else [row for line in lines for row in table.feed(line)]
        )
        table.finish()
        if table.columns:
            span = (table.start, rows[-1].end if rows else len(answer.text))
            found = [self._fitted(row, answer.explaining) for row in rows]
        else:
            data = self._any_rows.choose_among(answer, list(self.candidates(answer)), self._syntax)
            span = data.span
            found = [
                self._checked(Candidate(*span, each), answer.explaining) for each in data.value
            ]
            found += [Explanation(NOTHING, span, data.mends)]
        values = [each.value for each in found if each.value is not NOTHING]
        return Explanation(values, span, [mend for each in found for mend in each.mends])

    @cached_property
    def _any_rows(self) -> Fitter:
        return Fitter.of_list_as_written()

    def _table(self) -> Table:
        return Table(self.fitter.has_field if self.fitter.kind == "record" else None)

    def _fitted(self, row: Row, explaining: bool = False) -> Explanation[Any]:
        return self._checked(
            Candidate(row.start, row.end, row.cells, error=row.error), explaining, is_text=True
        )

    def _checked(
        self, row: Candidate, explaining: bool, *, is_text: bool = False
    ) -> Explanation[Any]:
        try:
            if row.error:
                raise row.error
            if is_text and self.pydantic_object is not None:
                row.value = {key: self._cell(key, text) for key, text in row.value.items()}
            return self.fitter.fit_candidate(row, explaining=explaining)
        except OutputParserException as error:
            error.offset = row.start
            if not self.spares_items:
                raise
            return Explanation(BadItem(error), (row.start, row.end))

    def _cell(self, key: str, text: str) -> Any:
        """A cell is never prose, but a number's marks are those of the parser's language."""
        return self.fitter.data_for(key, text, self.language if _MARKED_NUMBER(text) else None)

    def sparing_items(self, at: tuple[str, ...]) -> RowsOutputParser[T]:
        return self.marked_as_sparing()

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        return Follower() if at else _RowFollower(self._stream_reader())

    def _stream_reader(self) -> Callable[[str], Iterator[Any]]:
        table = self._table()

        def read_line(line: str) -> Iterator[Any]:
            if "</" in line or (line.lstrip().startswith("<") and not line.rstrip().endswith(">")):
                raise OutputParserException("a tag may be around all the rows")
            if table.columns or not line.startswith(("{", "[")):
                yield from (self._fitted(row).value for row in table.feed(line))
            elif isinstance(data := read_json(line), dict):
                yield self._checked(Candidate(0, len(line), data), False).value
            else:
                raise OutputParserException("the rest is read at the end")

        return read_line

    def json_schema(self) -> dict[str, Any]:
        row = super().json_schema() or {"type": "object"}
        definitions: dict[str, Any] = {
            word: row.pop(word) for word in ("$defs", "definitions") if word in row
        }
        return {"type": "array", "items": row, **definitions}

    def sketch(self, outline: Outline) -> str:
        if self.style in ("json", "jsonl"):
            return f"[{outline.as_json()}]" if self.style == "json" else outline.as_json()
        keys = [field.key for field in outline.parts]
        notes = [f"{each.key}: {each.inline}{each.comment('; ')}" for each in outline.parts]
        if self.style == "markdown":
            header = f"| {' | '.join(keys)} |\n|{'---|' * len(keys)}"
        else:
            header = {"csv": ",", "tsv": "\t"}[self.style].join(keys)
        return "\n".join([header, "", *notes])

    def get_format_instructions(self) -> str:
        request = self.wording("rows", syntax=_STYLES[self.style])
        if self.pydantic_object is None:
            return request
        return f"{request}\n{self.sketch(self.outline(self.language))}"


class _RowFollower(Follower):
    def __init__(self, read_line: Callable[[str], Iterator[Any]]) -> None:
        self._read_line = read_line
        self._line: list[str] = []
        self._finished: list[Any] = []
        self._is_in_doubt = False

    def feed(self, text: str) -> bool:
        self._line.append(text)
        if "\n" in text and not self._is_in_doubt:
            *lines, rest = "".join(self._line).split("\n")
            self._line = [rest]
            try:
                for line in lines:
                    self._finished += self._read_line(f"{line}\n")
            except OutputParserException:
                self._is_in_doubt = True
        return bool(self._finished)

    def take_items(self) -> Sequence[Any]:
        items, self._finished = self._finished, []
        return items


@hookimpl
def parsewright_parsers() -> list[type[RowsOutputParser]]:
    return [RowsOutputParser]
