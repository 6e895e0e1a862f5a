"""Reads a type that is one scalar, which a model writes as prose rather than as JSON."""

import re
from collections.abc import Iterator
from typing import Any

from parsewright import NOTHING, AmbiguousReplyError, Explanation
from parsewright.text import Answer, Candidate, Rank, blocks, choose, label_rank, unwrap, words
from parsewright_plugins.json_syntax import read_json
from parsewright_plugins.scalar import Scalar
from parsewright_plugins.schema.shapes import (
    Choice,
    Leaf,
    Nullable,
    Shape,
    Spelled,
    Union,
    unwrapped,
)

_NUMBER = re.compile(
    rf"{words.WORD_START}(?<![.,])[-−]?(?:\d{{1,3}}(?:,\d{{3}})++(?!\d)|\d++|(?=\.\d))"
    r"(?:\.\d++)?(?:[eE][-+]?\d++)?"
)
_CHANGES_NUMBER = re.compile(
    r"(?i)[A-Za-z]|,\d|\s*+(?:[%‰^万亿千百]"
    r"|(?:k|hundred|thousand|[mb]illion|trillion|percent|and a)\b)"
)
_HEDGES_NUMBER = re.compile(
    r"(?i)(?:\b(?:not|isn['’]t|than|over|under|least|most|minus|negative)|不是|[<>≤≥负^])\s*\Z"
    r"|[-–—−][$€£¥]?\Z"
)


def is_scalar(shape: Shape) -> bool:
    shape = unwrapped(shape)
    if isinstance(shape, Union):
        return all(map(is_scalar, shape.members))
    return isinstance(shape, Leaf | Choice | Spelled)


def read_scalar(answer: Answer, shape: Shape) -> Candidate:
    text = answer.text
    if not text.strip():
        raise answer.lacks(shape.expected)
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    if isinstance(shape, Nullable) and unwrap(text).lower() in ("null", "none"):
        return Candidate(start, end, None)
    root = unwrapped(shape)
    types = root.types if isinstance(root, Leaf) else ()
    if str in types:
        return Candidate(start, end, _whole_text(text))
    if isinstance(root, Choice) or bool in types:
        from parsewright_plugins.choices import read_boolean, read_option

        found = (
            read_option(answer, root.options) if isinstance(root, Choice) else read_boolean(answer)
        )
    elif int in types:
        found = choose(answer, _numbers(answer), shape.expected)
    else:
        value = read_json(text)
        found = Explanation(Scalar.untyped(unwrap(text)), (start, end))
        if isinstance(value, str) and text[start] == '"':
            found.value = value
    return Candidate(*found.span, found.value, mends=found.mends)


def _whole_text(text: str) -> Any:
    parts = blocks(text)
    source = text[parts[0].start : parts[0].end].strip() if len(parts) == 1 else ""
    value = read_json(source) if source.startswith('"') else NOTHING
    return value if isinstance(value, str) else text.strip()


def _numbers(answer: Answer) -> Iterator[Candidate]:
    text = answer.text
    for found in _NUMBER.finditer(text):
        start, end = found.span()
        rank = label_rank(text, start, Rank.PROSE)
        if rank < Rank.LABELLED and answer.is_refusal:
            continue
        digits = found[0].replace(",", "").replace("−", "-")
        value = Scalar.untyped(re.sub(r"^(-?)\.", r"\g<1>0.", digits))
        candidate = Candidate(start, end, value, rank)
        if _CHANGES_NUMBER.match(text, end) or _HEDGES_NUMBER.search(
            text, max(0, start - 12), start
        ):
            reason = "expected a plain number, found one that the words around it change"
            candidate.error = AmbiguousReplyError(reason, offset=start)
        yield candidate
