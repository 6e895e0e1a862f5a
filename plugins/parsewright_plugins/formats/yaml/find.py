"""Finds the YAML documents in a reply, and the prose around them."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from parsewright import AmbiguousReplyError, OutputParserException
from parsewright.errors import excerpt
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
from parsewright_kit.json import find_json
from parsewright_kit.scalar import Scalar
from parsewright_kit.typed import Fitter
from parsewright_plugins.formats.yaml.source import Source

Line = re.Match[str]

# Any line but a comment. An indented `#` may be text in a block scalar.
_LINE = re.compile(r"(?m)^(?!#)(?P<indent>[ \t]*+)(?P<content>\S[^\r\n]*+)\r?\n?")
_SURE_LINES = re.compile(r"(?:(?P<last>(?:[ \t]++|- ++)\S[^\r\n]*+)\r?\n)++")
_KEY = re.compile(
    r"""(?P<name>"[^"\n]*+"|'[^'\n]*+'|[^\s"'*`:#\[{](?:[^:\n]|:(?=\S))*+)"""
    r":(?:[^\S\n]++(?P<value>.)|\s*\Z)"
)
# YAML wants a plain colon and a plain space.
_LOOSE_KEY = re.compile(r"(?P<name>[\w-]++)[:：]\s*+\S")
_MARKS = re.compile(r"-(?:[ \t]|\Z)|---|\.\.\.\s*\Z|%YAML")
_NAME = re.compile(r"[\w.-]++(?: [A-Z\d][\w.-]*+)?")
_BLOCK_HEADER = re.compile(r": +[|>][+-]?\Z")
_BRACKET_LINE = re.compile(r"(?m)\A\s*+[{\[]|^[{\[]|:\s*+[{\[]")


class YamlFinder:
    def __init__(self, answer: Answer, fitter: Fitter) -> None:
        self._answer = answer
        self._text = answer.text
        self._fitter = fitter

    def candidates(self) -> Iterator[Candidate]:
        has_json = False
        seen: set[tuple[Rank, str]] = set()
        for block in blocks(self._text):
            if is_code(block.language):
                continue
            spans = list(self._spans(block))
            if not spans and _BRACKET_LINE.search(self._text[block.start : block.end]):
                has_json = True
            for start, end in spans:
                is_fenced = block.language is not None
                labelled_at = block.opened_at if is_fenced else start
                rank = label_rank(self._text, labelled_at, Rank.FENCED if is_fenced else Rank.PROSE)
                if (rank, self._text[start:end]) not in seen:
                    seen.add((rank, self._text[start:end]))
                    yield from self._read(start, end, rank)
        if has_json:
            yield from find_json(self._answer, exact=True)

    def _spans(self, block: Block) -> Iterator[tuple[int, int]]:
        """The inside of a fence, or each stretch from a first line of YAML to its last."""
        text = self._text[block.start : block.end]
        if block.language is not None:
            first = _LINE.search(text)
            if first and first["content"][0] not in "{[":
                yield block.start, block.end
            return
        run: list[Line] = []
        below = _LINE.search(text)
        while line := below:
            content, below = line["content"].rstrip(), _LINE.search(text, line.end())
            if not run and content[0] in "{[":
                return
            if self._belongs(line, below, run):
                # Only the first line and the last are kept, so sure lines can be passed at once.
                if (
                    sure := _SURE_LINES.match(text, line.end())
                    if run and not run[0]["indent"]
                    else None
                ):
                    line = _LINE.match(text, sure.start("last")) or line
                    below = _LINE.search(text, line.end())
                run[1:] = [line]
            elif run and (content.endswith((":", "：")) or is_labelled(text, line.end())):
                yield _span(block, run)
                run = []
        if run:
            yield _span(block, run)

    def _belongs(self, line: Line, below: Line | None, run: list[Line]) -> bool:
        """Whether an unfenced line is data. One that cannot be told from data is never dropped."""
        content, key = line["content"], _KEY.match(line["content"])
        if _MARKS.match(content) or (run and len(line["indent"]) > len(run[0]["indent"])):
            return True
        if self._names_field(line, key, below) or (
            key and self._is_plain_key(key, line, below, run)
        ):
            return True
        if _is_talk(content, key):
            return False
        if run and line.start() == run[-1].end():
            return True
        return key is not None and self._opens_entry(key, line, below)

    def _names_field(self, line: Line, key: re.Match[str] | None, below: Line | None) -> bool:
        """A field's line is data even if its colon is faulty or missing."""
        if loose := key or _LOOSE_KEY.match(line["content"]):
            return self._fitter.has_field(_name(loose))
        first = line["content"].split()[0]
        is_attached = below is not None and below.start() == line.end()
        return is_attached and first.islower() and self._fitter.knows_key(first)

    def _is_plain_key(
        self, key: re.Match[str], line: Line, below: Line | None, run: list[Line]
    ) -> bool:
        """Whether a short key such as "Note" stands as one, even if it looks like talk."""
        if self._fitter.kind == "list" or not _NAME.fullmatch(_name(key)):
            return False
        is_inside = bool(run) and line.start() == run[-1].end()
        is_map_entry = self._fitter.kind != "record" and _holds_block(line, below)
        return bool(key["value"]) or is_inside or is_map_entry

    def _opens_entry(self, key: re.Match[str], line: Line, below: Line | None) -> bool:
        """Whether a line that stands apart and has a colon is an entry, and not a sentence."""
        name = _name(key)
        if self._fitter.kind == "record":
            return name.count(" ") <= (3 if key["value"] else 0)
        if self._fitter.kind == "list" and name and not name.islower():
            return False
        if key["value"] or below is None:
            return bool(key["value"])
        return _holds_block(line, below) or (
            below.start() == line.end() and _is_written_as_key(key)
        )

    def _read(self, start: int, end: int, rank: Rank) -> Iterator[Candidate]:
        source = Source(self._text[start:end], start, len(self._answer.reply))
        try:
            documents = source.read()
        except LimitError as error:
            raise error.within(self._text, start) from None
        except OutputParserException as error:
            error.offset = source.offset_in_answer(error.offset or 0)
            keys = [
                _name(key)
                for key in map(_KEY.match, re.split(r"[\r\n]\s*", source.text.strip()))
                if key
            ]
            is_foreign = self._fitter.kind == "record" and not any(
                map(self._fitter.has_field, keys)
            )
            yield Candidate(start, end, None, Rank.ASIDE if is_foreign else rank, error=error)
            return
        kept = [n for n, each in enumerate(documents) if isinstance(each.value, dict | list)]
        starts = [source.offset_in_answer(documents[number].start) for number in kept]
        for number, first, last in zip(kept, starts, [*starts[1:], end], strict=False):
            value, locate = documents[number].value, partial(source.locate, number)
            found = Candidate(first, last, value, rank, source.mends, locate=locate)
            found.error = self._rest_of_a_value(found)
            yield found

    def _rest_of_a_value(self, found: Candidate) -> OutputParserException | None:
        """An unknown key under a block of text, or a clause under any text, may be its rest."""
        if self._fitter.kind != "record" or not isinstance(found.value, dict):
            return None
        for (_, above), (key, _) in pairwise(found.value.items()):
            is_clause = (
                isinstance(above, Scalar) and above.value == above.text and key.count(" ") > 2
            )
            may_go_on = isinstance(above, str) or is_clause
            if may_go_on and not self._fitter.has_field(key) and found.locate:
                offset = self._text.rfind("\n", 0, found.locate((key,)))
                line_above = self._text[self._text.rfind("\n", 0, offset) + 1 : offset].strip()
                if line_above and (
                    is_clause or above.endswith("\n") or _BLOCK_HEADER.search(line_above)
                ):
                    reason = f"{excerpt(key)} may be a key, or more of the text above it"
                    return AmbiguousReplyError(reason, offset=offset + 1)
        return None


def _name(key: re.Match[str]) -> str:
    return key["name"].strip(" \"'")


def _is_written_as_key(key: re.Match[str]) -> bool:
    return key[0][0] in "\"'" or (_name(key).isidentifier() and _name(key).islower())


def _holds_block(line: Line, below: Line | None) -> bool:
    if below is None:
        return False
    return len(below["indent"]) > len(line["indent"]) or _MARKS.match(below["content"]) is not None


def _is_talk(content: str, key: re.Match[str] | None) -> bool:
    is_chatter = words.CHATTER.match(content) and not (key and _is_written_as_key(key))
    return bool(is_chatter) or is_labelled(content, len(content))


def _span(block: Block, run: list[Line]) -> tuple[int, int]:
    return block.start + run[0].start(), block.start + run[-1].end()
