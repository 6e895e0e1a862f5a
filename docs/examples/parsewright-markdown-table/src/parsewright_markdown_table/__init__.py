"""Reads a Markdown table as a list of rows."""

import re
from collections.abc import Iterator
from typing import ClassVar

from pydantic import Field

from parsewright import (
    AnswerParser,
    Explanation,
    Mend,
    OutputParserException,
    TruncatedReplyError,
    hookimpl,
)
from parsewright.errors import excerpt
from parsewright.text import Answer, Candidate, Rank, blocks, choose, is_code, label_rank

Rows = list[dict[str, str]]

INSTRUCTIONS = {
    "en": ("Reply with one Markdown table. Write a | inside a cell as \\|.", "Use this header:"),
    "zh": ("请只回复一个 Markdown 表格。单元格中的 | 请写成 \\|。", "请使用以下表头："),
}

_LINES_WITH_PIPES = re.compile(r"(?:^[^|\n]*+\|.*+\n?)++", re.MULTILINE)
_LINE = re.compile(r".+")
_PIPE = re.compile(r"(?<!\\)\|")
_RULE_CELL = re.compile(r":?-+:?")


class MarkdownTableOutputParser(AnswerParser[Rows]):
    """Reads a Markdown table as one dict for each row."""

    _type: ClassVar[str] = "markdown-table"

    columns: list[str] = Field(default=[], description="Headings that the table must have.")

    def read(self, answer: Answer) -> Explanation[Rows]:
        return choose(answer, _tables(answer.text), "a Markdown table", self._fit)

    def _fit(self, table: Candidate) -> Explanation[Rows]:
        """Key each row by its headings, spelt as in `columns`."""
        headings, *rows = table.value
        spelling = {column.casefold(): column for column in self.columns}
        names = [spelling.get(heading.casefold(), heading) for heading in headings]
        if missing := [column for column in self.columns if column not in names]:
            reason = f"expected the column {missing[0]!r}, found {excerpt(headings)}"
            raise OutputParserException(reason, offset=table.start)
        if len(set(names)) < len(names):
            reason = f"expected headings that differ, found {excerpt(headings)}"
            raise OutputParserException(reason, offset=table.start)
        mends = [] if names == headings else [Mend("heading in another case", table.start)]
        value = [dict(zip(names, row, strict=True)) for row in rows]
        return Explanation(value, (table.start, table.end), mends)

    def get_format_instructions(self) -> str:
        request, lead = INSTRUCTIONS.get(self.language, INSTRUCTIONS["en"])
        if not self.columns:
            return request
        header = " | ".join(column.replace("|", "\\|") for column in self.columns)
        return f"{request}\n{lead}\n| {header} |\n|{' --- |' * len(self.columns)}"


def _tables(text: str) -> Iterator[Candidate]:
    """Every table outside program code, ranked by how plainly it is offered."""
    for block in blocks(text):
        if is_code(block.language):
            continue
        for run in _LINES_WITH_PIPES.finditer(text, block.start, block.end):
            lines = list(_LINE.finditer(text, *run.span()))
            rule = next((n for n, line in enumerate(lines) if n and _is_rule(line[0])), None)
            if rule is None:
                continue
            table = _table(lines[rule - 1], lines[rule + 1 :], run.end())
            if block.language is None:
                table.rank = label_rank(text, table.start, Rank.PROSE)
            else:
                table.rank = label_rank(text, block.opened_at, Rank.FENCED)
            yield table


def _table(header: re.Match[str], body: list[re.Match[str]], end: int) -> Candidate:
    table = Candidate(header.start(), end, [_cells(header[0])])
    width = len(table.value[0])
    for line in body:
        cells = _cells(line[0])
        is_open = len(cells) < width or (_is_closed(header[0]) and not _is_closed(line[0]))
        if is_open and line.end() == len(line.string):
            reason = "the reply stops in the middle of a row"
            table.error = TruncatedReplyError(reason, offset=end, partial=table.value)
        elif _is_rule(line[0]) and "---" in line[0]:
            reason = "expected one table, found the header of another"
            table.error = OutputParserException(reason, offset=line.start())
        elif len(cells) != width:
            reason = f"expected {width} cells, found {len(cells)}"
            table.error = OutputParserException(reason, offset=line.start())
        if table.error:
            break
        table.value.append(cells)
    return table


def _cells(line: str) -> list[str]:
    cells = _PIPE.split(line.strip().removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in (cells if cells[-1] else cells[:-1])]


def _is_closed(line: str) -> bool:
    return not _PIPE.split(line)[-1].strip()


def _is_rule(line: str) -> bool:
    return "-" in line and all(map(_RULE_CELL.fullmatch, _cells(line)))


@hookimpl
def parsewright_parsers() -> list[type[MarkdownTableOutputParser]]:
    return [MarkdownTableOutputParser]
