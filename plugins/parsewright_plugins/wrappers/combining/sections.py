"""Shares a reply's paragraphs out among parsers.

With more paragraphs than parsers, the split in which they read the most of the reply wins.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from pydantic import BaseModel

from parsewright import (
    AmbiguousReplyError,
    BaseOutputParser,
    Explanation,
    OutputParserException,
    TruncatedReplyError,
)
from parsewright.errors import excerpt
from parsewright.limits import LimitError
from parsewright.text import blocks, is_same, words
from parsewright_kit.wrapping import Request

Span = tuple[int, int]
Parser = BaseOutputParser[Any]

_PARAGRAPH = re.compile(r"\S(?:[^\n]*+\n(?=[^\S\n]*+\S))*+[^\n]*+")
# Trying every split is quadratic, so the search may read only this many characters in all.
_SEARCH_BUDGET = 2_000_000
_BUDGET_PER_CHARACTER = 4
_COST_OF_A_TRY = 200
_LONGEST_COARSE = 64_000
_KEPT_APART = 2


def find_sections(answer: Request, parsers: Sequence[Parser]) -> list[Span]:
    """One stretch of `answer.text` for each parser. No model is asked."""
    text = answer.text
    paragraphs = list(_paragraphs(text, inside_fences=False))
    if _count_ends(text, paragraphs) < len(parsers):
        paragraphs = list(_paragraphs(text, inside_fences=True))
    count = _count_ends(text, paragraphs)
    if not count or (count < len(parsers) and answer.is_refusal):
        raise answer.lacks(f"{len(parsers)} sections")
    if count < len(parsers):
        kind = TruncatedReplyError if answer.ending == "cut" else OutputParserException
        reason = f"expected {len(parsers)} sections with blank lines between them, found {count}"
        raise kind(reason, offset=len(text))
    if len(paragraphs) == len(parsers):
        return paragraphs
    try:
        return _Search(answer, paragraphs).best_split(parsers)
    except LimitError:
        if len(text) > _LONGEST_COARSE:
            raise
        return _Search(answer, paragraphs).coarse_split(parsers)


def fields_of(value: Any) -> Mapping[str, Any]:
    if isinstance(value, BaseModel):
        return dict(value)
    if isinstance(value, Mapping):
        return value
    raise OutputParserException(f"expected a section with named fields, found {excerpt(value)}")


def _paragraphs(text: str, *, inside_fences: bool) -> Iterator[Span]:
    for block in blocks(text):
        if block.language is None or inside_fences:
            for found in _PARAGRAPH.finditer(text, block.start, block.end):
                yield found.start(), found.start() + len(found[0].rstrip())
        else:
            yield block.opened_at, block.closed_at(text)


def _introduces(text: str, paragraph: Span) -> bool:
    """Whether a paragraph is one line that leads into the next, so it cannot end a section."""
    line = text[slice(*paragraph)]
    return "\n" not in line and line.rstrip("*_").endswith((":", "："))


def _count_ends(text: str, paragraphs: list[Span]) -> int:
    return len(paragraphs) - sum(_introduces(text, paragraph) for paragraph in paragraphs[:-1])


@dataclass(frozen=True)
class _Split:
    """The first few sections of the reply, and how well they were read."""

    sections: tuple[Span, ...] = ()
    values: tuple[Any, ...] = ()
    unread: int = 0
    """How many are left to a model to fix, or to a default."""
    covered: int = 0
    mends: int = 0
    has_rival: bool = False

    @property
    def merit(self) -> tuple[int, int, int]:
        return -self.unread, self.covered, -self.mends

    def then(self, text: str, section: Span, found: Explanation[Any]) -> _Split:
        source = text[slice(*section)][slice(*found.span)]
        return _Split(
            (*self.sections, section),
            (*self.values, found.value),
            self.unread + found.is_fallback,
            self.covered + sum(map(len, source.split())),
            self.mends + len(found.mends),
            self.has_rival,
        )

    def or_better(self, other: _Split) -> _Split:
        if self.merit != other.merit:
            return max(self, other, key=lambda split: split.merit)
        agree = not other.has_rival and all(map(is_same, self.values, other.values, strict=False))
        return self if agree else replace(self, has_rival=True)


class _Search:
    def __init__(self, answer: Request, paragraphs: list[Span]) -> None:
        self._answer = answer
        self._paragraphs = paragraphs
        self._budget = _SEARCH_BUDGET + _BUDGET_PER_CHARACTER * len(answer.text)

    def best_split(self, parsers: Sequence[Parser]) -> list[Span]:
        total = len(self._paragraphs)
        splits = {0: _Split()}
        for left, parser in zip(reversed(range(len(parsers))), parsers, strict=True):
            stops = range(1, total - left + 1) if left else range(total, total + 1)
            splits = self._extend(splits, parser, stops)
        best = splits[total]
        if best.has_rival:
            raise AmbiguousReplyError(
                f"the reply can be split into {len(parsers)} sections in ways that differ; "
                "leave blank lines only between sections",
                offset=best.sections[0][1],
            )
        return list(best.sections)

    def coarse_split(self, parsers: Sequence[Parser]) -> list[Span]:
        """For too many paragraphs: no section begins deep in a run that no parser can read."""
        readers, apart = [parser.offline() for parser in parsers], self._paragraphs
        self._paragraphs = list(self._with_unread_joined(readers))
        sections = self.best_split(parsers)
        for pair, (above, below) in zip(pairwise(readers), pairwise(sections), strict=True):
            values = self._values(pair, above, below)
            # If a border can move and change a value, a better one may lie inside a run.
            first = bisect_left(apart, (below[0], 0))
            for at in {max(first - 1, 1), min(first + 1, len(apart) - 1)}:
                moved = self._values(pair, (above[0], apart[at - 1][1]), (apart[at][0], below[1]))
                if moved is not None and not is_same(moved, values):
                    raise _too_many(len(apart))
        return sections

    def _values(self, readers: Sequence[Parser], *sections: Span) -> list[Any] | None:
        try:
            return [self._try(*each).value for each in zip(readers, sections, strict=True)]
        except LimitError:
            raise
        except OutputParserException:
            return None

    def _with_unread_joined(self, readers: list[Parser]) -> Iterator[Span]:
        for is_read, group in groupby(self._paragraphs, partial(self._is_read, readers)):
            run = list(group)
            if is_read or len(run) <= 2 * _KEPT_APART + len(readers):
                yield from run
            else:
                deep = run[_KEPT_APART][0], run[-_KEPT_APART - 1][1]
                yield from [*run[:_KEPT_APART], deep, *run[-_KEPT_APART:]]

    def _is_read(self, readers: list[Parser], paragraph: Span) -> bool:
        for reader in readers:
            try:
                if not self._try(reader, paragraph).is_fallback:
                    return True
            except LimitError:
                raise
            except OutputParserException:
                continue
        return False

    def _extend(self, splits: dict[int, _Split], parser: Parser, stops: range) -> dict[int, _Split]:
        """The best split that ends before each paragraph, once `parser` has had its section."""
        text = self._answer.text
        longer: dict[int, _Split] = {}
        errors = []
        for first, split in splits.items():
            for stop in range(max(first + 1, stops.start), stops.stop):
                self._spend(1)
                if stop < len(self._paragraphs) and _introduces(text, self._paragraphs[stop - 1]):
                    continue
                try:
                    extended = split.then(text, *self._read(parser, first, stop))
                except LimitError:
                    raise
                except OutputParserException as error:
                    errors.append(error)
                else:
                    longer[stop] = longer.get(stop, extended).or_better(extended)
        if longer:
            return longer
        # A fault inside a value says most; failing that, the longest stretch was tried last.
        missing = OutputParserException("a section is missing", offset=len(text))
        raise max(reversed(errors), key=lambda error: len(error.path), default=missing)

    def _read(self, parser: Parser, first: int, stop: int) -> tuple[Span, Explanation[Any]]:
        reader = parser.offline()
        whole = self._paragraphs[first][0], self._paragraphs[stop - 1][1]
        try:
            return whole, self._try(reader, whole)
        except LimitError:
            raise
        except OutputParserException:
            bare = self._without_talk(first, stop)
            if bare != whole:
                try:
                    return bare, self._try(reader, bare)
                except OutputParserException:
                    pass
            if reader == parser:
                raise
        return whole, Explanation(None, (0, whole[1] - whole[0]), is_fallback=True)

    def _try(self, parser: Parser, section: Span) -> Explanation[Any]:
        self._spend(_COST_OF_A_TRY + section[1] - section[0])
        try:
            found = parser.explain(self._answer.part(*section))
            return replace(found, value=dict(fields_of(found.value)))
        except OutputParserException as error:
            error.offset = section[0] + (error.offset or 0)
            error.within(self._answer.reply, self._answer.start)
            raise

    def _without_talk(self, first: int, stop: int) -> Span:
        while stop - first > 1 and self._is_talk(self._paragraphs[first]):
            first += 1
        while stop - first > 1 and self._is_talk(self._paragraphs[stop - 1]):
            stop -= 1
        return self._paragraphs[first][0], self._paragraphs[stop - 1][1]

    def _is_talk(self, paragraph: Span) -> bool:
        text = self._answer.text
        line = text[slice(*paragraph)]
        is_chatter = len(line) < 200 and "\n" not in line and words.CHATTER.match(line)
        return bool(is_chatter) or _introduces(text, paragraph)

    def _spend(self, cost: int) -> None:
        self._budget -= cost
        if self._budget < 0:
            raise _too_many(len(self._paragraphs))


def _too_many(count: int) -> LimitError:
    return LimitError(f"{count:,} paragraphs are too many to share out")
