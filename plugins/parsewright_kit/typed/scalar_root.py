"""Reads a type that is one scalar, which a model writes as prose rather than as JSON."""

from collections.abc import Iterator
from typing import Any

from parsewright import (
    NOTHING,
    AmbiguousReplyError,
    Explanation,
    Mend,
    OutputParserException,
    TruncatedReplyError,
)
from parsewright.language import WordPattern
from parsewright.text import Answer, Candidate, blocks, choose, is_labelled, unwrap
from parsewright_kit.json import find_json, read_json
from parsewright_kit.native import WRAPPER_KEY
from parsewright_kit.scalar import Scalar
from parsewright_kit.typed.conversions import MAY_BE_THOUSANDS
from parsewright_kit.typed.shapes import (
    Choice,
    Items,
    Leaf,
    Log,
    Nullable,
    Shape,
    Spelled,
    Union,
    unwrapped,
)

_BETWEEN_OPTIONS = WordPattern(r" ?(?:[,;，、] ?(?:[:and:] )?|[:and:] ?)")
_TAGGED = WordPattern(r"(?s)<([:answer:])>((?:(?!</\1>).)*+)</\1>")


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
    if text[start] == "{" and WRAPPER_KEY in text[start : start + 40]:
        data = read_json(text[start:end], exact=True)
        if (
            isinstance(data, dict)
            and list(data) == [WRAPPER_KEY]
            and not isinstance(data[WRAPPER_KEY], dict)
        ):
            return Candidate(start, end, data[WRAPPER_KEY], mends=[Mend("wrapper removed", start)])
    if isinstance(shape, Nullable) and unwrap(text).lower() in ("null", "none"):
        return Candidate(start, end, None)
    root = unwrapped(shape)
    types = root.types if isinstance(root, Leaf) else ()
    if str in types:
        return _whole_text(text, start, end)
    is_decimal = isinstance(root, Spelled) and root.kind == "decimal"
    if isinstance(root, Choice) or bool in types or int in types or is_decimal:
        found = _read_short(answer, root, language)
    else:
        value = read_json(text)
        found = Explanation(Scalar.untyped(unwrap(text)), (start, end))
        if isinstance(value, str) and text[start] == '"':
            found.value = value
    return Candidate(*found.span, found.value, mends=found.mends)


def read_field(text: str, shape: Shape, language: str | None) -> Any:
    """A labelled value or a cell, as its field's shape reads it."""
    root, answer = unwrapped(shape), Answer(text)
    is_text = isinstance(root, Leaf) and str in root.types
    if is_text and language and text.count('"') == 2 and text[0] == text[-1] == '"':
        return text[1:-1]
    if is_text or (type(root) is Shape and not text.startswith(("{", "[", "```"))):
        return Scalar(text, None if isinstance(shape, Nullable) and text in ("", "null") else text)
    if not text:
        return None
    if not is_scalar(root) and text.startswith(("{", "[", "```")):
        return choose(answer, find_json(answer, exact=True), "JSON").value
    bare = Scalar.untyped(text.strip("*`"))
    shape.fit(bare, (), trial := Log())
    if isinstance(root, Items) and is_scalar(root.rest) and (trial.problems or trial.mends):
        return next((found.value for found in as_list(answer)), bare)
    # Only a language can tell what "12.500" is.
    is_prose = (trial.problems or MAY_BE_THOUSANDS.fullmatch(text)) and is_scalar(root)
    return read_scalar(answer, shape, language).value if is_prose and language else bare


def _read_short(answer: Answer, root: Shape, language: str) -> Explanation[Any]:
    # Imported here, since most types are no scalar.
    import parsewright_kit.prose as prose

    if isinstance(root, Choice):
        found = prose.read_short_answer(answer, root.spelling, language)
        found.value = root.options[found.value]
    elif isinstance(root, Leaf) and bool in root.types:
        found = prose.read_short_answer(answer, prose.yes_or_no(), language)
        found.value = bool(found.value)
    else:
        is_integer = isinstance(root, Leaf) and float not in root.types
        found = prose.read_short_answer(answer, prose.Numbers(integer=is_integer), language)
        found.value = Scalar.untyped(str(found.value))
    return found


def as_options(answer: Answer, options: Shape) -> Iterator[Candidate]:
    """Options in a row, if they are the whole answer or its labelled last line."""
    text = answer.text.rstrip()
    colon = max(text.rfind(":"), text.rfind("："))
    start = colon + 1 if "\n" not in text[colon:] and is_labelled(text, colon + 1) else 0
    if not isinstance(options, Choice) or "\n" in text[start:].strip():
        return
    row = unwrap(text[start:].strip("* "))
    items = [Scalar.untyped(item) for item in _BETWEEN_OPTIONS.split(row)]
    log = Log()
    for item in items:
        options.fit(item, (), log)
    if not (log.problems or any(_BETWEEN_OPTIONS.search(str(each)) for each in options.options)):
        answer.require_ending()
        yield Candidate(start, len(text), items, mends=[Mend("list read from text", start)])


def as_list(answer: Answer) -> Iterator[Candidate]:
    """A list of scalars in any style, if the answer has one."""
    from parsewright_kit.lists import read_list

    answer.require_ending()
    try:
        found = read_list(answer)
    except (AmbiguousReplyError, TruncatedReplyError):
        raise
    except OutputParserException:
        return
    # One bare phrase is as likely a remark as a list.
    if len(found.value) > 1 or found.mends:
        items = [*map(Scalar.untyped, found.value)]
        mends = [Mend("list read from text", found.span[0])]
        yield Candidate(*found.span, items, mends=mends)


def _whole_text(text: str, start: int, end: int) -> Candidate:
    """The answer as a string, less a fence, a tag or JSON's quotes around all of it."""
    whole = text[start:end]
    inner = _without_wrapper(whole)
    value = read_json(inner) if inner.startswith('"') else NOTHING
    mends = [] if inner == whole else [Mend("wrapper removed", start)]
    return Candidate(start, end, value if isinstance(value, str) else inner, mends=mends)


def _without_wrapper(text: str) -> str:
    if tagged := _TAGGED.fullmatch(text):
        text = tagged[2].strip()
    parts = blocks(text)
    if len(parts) == 1 and parts[0].language is not None:
        return text[parts[0].start : parts[0].end].strip("\r\n").rstrip()
    return text
