"""Reads a type that is one scalar, which a model writes as prose rather than as JSON."""

from typing import Any

from parsewright import NOTHING, Explanation
from parsewright.text import Answer, Candidate, blocks, unwrap
from parsewright_kit.json import read_json
from parsewright_kit.scalar import Scalar
from parsewright_kit.typed.shapes import (
    Choice,
    Leaf,
    Nullable,
    Shape,
    Spelled,
    Union,
    unwrapped,
)


def is_scalar(shape: Shape) -> bool:
    shape = unwrapped(shape)
    if isinstance(shape, Union):
        return all(map(is_scalar, shape.members))
    return isinstance(shape, Leaf | Choice | Spelled)


def read_scalar(answer: Answer, shape: Shape, language: str) -> Candidate:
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
    if isinstance(root, Choice) or bool in types or int in types:
        found = _read_short(answer, root, language)
    else:
        value = read_json(text)
        found = Explanation(Scalar.untyped(unwrap(text)), (start, end))
        if isinstance(value, str) and text[start] == '"':
            found.value = value
    return Candidate(*found.span, found.value, mends=found.mends)


def _read_short(answer: Answer, root: Shape, language: str) -> Explanation[Any]:
    # Imported here, since most types are no scalar.
    from parsewright_kit.prose import Numbers, read_short_answer, yes_or_no

    if isinstance(root, Choice):
        found = read_short_answer(answer, root.spelling, language)
        found.value = root.options[found.value]
    elif isinstance(root, Leaf) and bool in root.types:
        found = read_short_answer(answer, yes_or_no(), language)
        found.value = bool(found.value)
    else:
        is_integer = isinstance(root, Leaf) and float not in root.types
        found = read_short_answer(answer, Numbers(integer=is_integer), language)
        found.value = Scalar.untyped(str(found.value))
    return found


def _whole_text(text: str) -> Any:
    parts = blocks(text)
    source = text[parts[0].start : parts[0].end].strip() if len(parts) == 1 else ""
    value = read_json(source) if source.startswith('"') else NOTHING
    return value if isinstance(value, str) else text.strip()
