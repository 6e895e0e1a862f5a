"""Reads a type that is one scalar, which a model writes as prose rather than as JSON."""

from collections.abc import Callable, Iterator
from decimal import Decimal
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

_ShortReader = Callable[[Answer, str], Explanation[Any]]


def is_scalar(shape: Shape) -> bool:
    shape = unwrapped(shape)
    if isinstance(shape, Union):
        return all(map(is_scalar, shape.members))
    return isinstance(shape, Leaf | Choice | Spelled)


class ScalarRoot:
    def __init__(self, shape: Shape) -> None:
        self._shape, root = shape, unwrapped(shape)
        types = root.types if isinstance(root, Leaf) else ()
        self._is_text = str in types
        self._read_short = None if self._is_text else _short_reader(root, types)

    def read(self, answer: Answer, language: str) -> Explanation[Any]:
        """A number in prose is a `Decimal`, of which `as_data` makes what the shapes take."""
        text = answer.text
        if not (whole := text.strip()):
            raise answer.lacks(self._shape.expected)
        if whole[0] == "{" and (data := _in_wrapper(whole)) is not NOTHING:
            return _all_of(text, data, mend="wrapper removed")
        if type(self._shape) is Nullable and unwrap(text).lower() in ("null", "none"):
            return _all_of(text, None)
        if self._read_short:
            return self._read_short(answer, language)
        inner = _without_wrapper(whole) if self._is_text else whole
        value = read_json(inner) if inner.startswith('"') else NOTHING
        if not isinstance(value, str):
            value = inner if self._is_text else Scalar.untyped(unwrap(text))
        return _all_of(text, value, mend="" if inner == whole else "wrapper removed")


def as_data(value: Any) -> Any:
    return Scalar.untyped(str(value)) if type(value) is Decimal else value


def _all_of(text: str, value: Any, mend: str = "") -> Explanation[Any]:
    start = len(text) - len(text.lstrip())
    return Explanation(value, (start, len(text.rstrip())), [Mend(mend, start)] if mend else [])


def _in_wrapper(text: str) -> Any:
    data = read_json(text) if WRAPPER_KEY in text[:40] else NOTHING
    is_wrapper = isinstance(data, dict) and list(data) == [WRAPPER_KEY]
    return data[WRAPPER_KEY] if is_wrapper and not isinstance(data[WRAPPER_KEY], dict) else NOTHING


def _short_reader(root: Shape, types: tuple[type, ...]) -> _ShortReader | None:
    """How an option, a boolean or a number is read."""
    is_decimal = isinstance(root, Spelled) and root.kind == "decimal"
    if not (isinstance(root, Choice) or bool in types or int in types or is_decimal):
        return None
    # Imported here, since most types are no scalar.
    from parsewright_kit.prose import Numbers, read_short_answer, yes_or_no

    def read_option(answer: Answer, language: str) -> Explanation[Any]:
        choice = root if isinstance(root, Choice) else None
        found = read_short_answer(answer, choice.spelling if choice else yes_or_no(), language)
        found.value = choice.options[found.value] if choice else bool(found.value)
        return found

    if isinstance(root, Choice) or bool in types:
        return read_option
    numbers = Numbers(integer=int in types and float not in types)
    return lambda answer, language: read_short_answer(answer, numbers, language)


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
    return (
        as_data(ScalarRoot(shape).read(answer, language).value) if is_prose and language else bare
    )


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
    except AmbiguousReplyError, TruncatedReplyError:
        raise
    except OutputParserException:
        return
    # One bare phrase is as likely a remark as a list.
    if len(found.value) > 1 or found.mends:
        items = [*map(Scalar.untyped, found.value)]
        mends = [Mend("list read from text", found.span[0])]
        yield Candidate(*found.span, items, mends=mends)


def _without_wrapper(text: str) -> str:
    """A string, less a fence or a tag around all of it."""
    if tagged := _TAGGED.fullmatch(text):
        text = tagged[2].strip()
    parts = blocks(text)
    if len(parts) == 1 and parts[0].language is not None:
        return text[parts[0].start : parts[0].end].strip("\r\n").rstrip()
    return text
