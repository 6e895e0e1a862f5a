"""Finds the YAML documents in a reply, and the prose around them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from parsewright import Mend
from parsewright.errors import AmbiguousReplyError, OutputParserException, Path
from parsewright.limits import LimitError
from parsewright.text import (
    Answer,
    Block,
    Candidate,
    Rank,
    blocks,
    is_code,
    is_labelled,
    label_rank,
    words,
)
from parsewright_plugins.json_syntax import find_json
from parsewright_plugins.schema.shapes import Items, Record, Shape, unwrapped
from parsewright_plugins.yaml.mends import LOSES_TEXT, mended_lines
from parsewright_plugins.yaml.reader import Document, read_documents

_LINE = re.compile(r"(?m)^(?P<indent>[ \t]*+)(?P<content>\S[^\r\n]*+)")
_KEY = re.compile(
    r"""["']?(?P<name>[^\s"'*`:#\[{][^"':\n]{0,80}+)["']?:(?:[ \t]++(?P<value>.)|\s*\Z)"""
)
_MARKS = re.compile(r"-(?:[ \t]|\Z)|---|\.\.\.\s*\Z|%YAML")
_BRACKET_LINE = re.compile(r"(?m)\A\s*+[{\[]|^[{\[]|:\s*+[{\[]")


class YamlFinder:
    def __init__(self, answer: Answer, shape: Shape) -> None:
        self.locators: dict[int, Callable[[Path], int]] = {}
        """For each YAML candidate, by its start: the offset of the member at a path."""
        self._answer = answer
        self._text = answer.text
        self._root = unwrapped(shape)

    def candidates(self) -> Iterator[Candidate]:
        has_json = False
        seen: set[tuple[Rank, str]] = set()
        for block in blocks(self._text):
            if is_code(block.language):
                continue
            spans = list(self._spans(block))
            is_json = _BRACKET_LINE.search(self._text[block.start : block.end]) is not None
            has_json |= is_json and not spans
            for start, end in spans:
                is_fenced = block.language is not None
                labelled_at = block.opened_at if is_fenced and len(spans) == 1 else start
                rank = label_rank(self._text, labelled_at, Rank.FENCED if is_fenced else Rank.PROSE)
                if (rank, self._text[start:end]) not in seen:
                    seen.add((rank, self._text[start:end]))
                    yield from self._read(start, end, rank)
        if has_json:
            yield from find_json(self._answer, exact=True)

    def _spans(self, block: Block) -> Iterator[tuple[int, int]]:
        """From the first line of YAML to the last, less the talk before and after."""
        text = self._text[block.start : block.end]
        start = end = margin = None
        for line in _LINE.finditer(text):
            content, indent = line["content"], len(line["indent"])
            if margin is not None and start is not None and indent > margin:
                end = line.end()
            elif start is None and content[0] in "{[":
                return
            elif self._is_yaml(content, is_fenced=block.language is not None):
                if start is None:
                    start, margin = line.start(), indent
                end = line.end()
            elif start is not None and end is not None and not content.startswith("#"):
                if is_labelled(text, line.end()) or content.rstrip().endswith((":", "：")):
                    yield block.start + start, block.start + end
                    start = end = None
                elif text.count("\n", end, line.start()) == 1 and not words.CHATTER.match(content):
                    # It may be the rest of the value above, so it cannot just be dropped.
                    end = line.end()
        if start is not None and end is not None:
            rest = text[end : end + 2]
            yield block.start + start, block.start + end + len(rest) - len(rest.lstrip("\r\n"))

    def _is_yaml(self, content: str, *, is_fenced: bool) -> bool:
        key = _KEY.match(content)
        if key is None or _MARKS.match(content):
            return _MARKS.match(content) is not None
        name = key["name"].strip()
        if isinstance(self._root, Record) and self._root.field_for(name):
            return True
        if not is_fenced and (words.CHATTER.match(content) or is_labelled(content, len(content))):
            return False
        if is_fenced:
            return True
        if not key["value"]:
            # "Here is the data:" introduces YAML, and so does "Books:" before a list.
            return " " not in name and not (isinstance(self._root, Items) and name[0].isupper())
        return name.count(" ") <= 3

    def _read(self, start: int, end: int, rank: Rank) -> Iterator[Candidate]:
        source = _Source(self._text[start:end], start)
        try:
            documents = source.read(len(self._answer.reply))
        except LimitError as error:
            raise error.within(self._text, start) from None
        except OutputParserException as error:
            error.offset = source.offset_in_answer(error.offset or 0)
            keys = [key["name"] for key in map(_KEY.match, source.text.split("\n")) if key]
            is_foreign = isinstance(self._root, Record) and not any(map(self._root.field_for, keys))
            yield Candidate(start, end, None, Rank.ASIDE if is_foreign else rank, error=error)
            return
        documents = [each for each in documents if isinstance(each.value, dict | list)]
        starts = [source.offset_in_answer(document.start) for document in documents]
        for document, first, last in zip(documents, starts, [*starts[1:], end], strict=False):
            self.locators[first] = source.locator(document)
            yield Candidate(first, last, document.value, rank, source.mends)


class _Source:
    """A stretch of YAML, mended if it has to be."""

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.mends: list[Mend] = []
        self._start = start
        self._line_starts: tuple[list[int], list[int]] = ([0], [0])

    def read(self, reply_length: int) -> list[Document]:
        if not LOSES_TEXT.search(self.text):
            try:
                return read_documents(self.text, reply_length)
            except (LimitError, AmbiguousReplyError):
                raise
            except OutputParserException:
                pass
        lines, names = zip(*mended_lines(self.text), strict=True)
        written, mended = (
            [0, *accumulate(len(line) + 1 for line in each)]
            for each in (self.text.split("\n"), lines)
        )
        self._line_starts = written, mended
        self.mends = [Mend(n, self._start + at) for n, at in zip(names, written, strict=False) if n]
        return read_documents("\n".join(lines), reply_length)

    def offset_in_answer(self, offset: int) -> int:
        written, mended = self._line_starts
        line = bisect_right(mended, offset) - 1
        return self._start + min(written[line] + offset - mended[line], len(self.text))

    def locator(self, document: Document) -> Callable[[Path], int]:
        return lambda path: self.offset_in_answer(document.locate(path))
