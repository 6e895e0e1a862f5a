"""A scalar that remembers how it was written, until a field's type says what it is."""

import re
from dataclasses import dataclass
from typing import Any

from parsewright.limits import MAX_DIGITS

__all__ = ["Phrase", "Scalar", "plain"]

_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]*)(?P<real>(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)")
_BOOLEANS = {"true": True, "false": False}


@dataclass(slots=True)
class Scalar:
    text: str
    value: Any
    """What it is where no type is asked for."""
    is_number: bool = False
    """Whether its syntax makes it a number, as in JSON. In YAML and XML it may as well be text."""
    is_folded: bool = False
    """Whether it was joined from several lines, which may have been meant as a list."""

    @classmethod
    def untyped(cls, text: str) -> Scalar:
        if text[:1].isalpha():
            return cls(text, _BOOLEANS.get(text.lower(), text))
        number = read_number(text)
        return cls(text, text if number is None else number)

    @classmethod
    def number(cls, digits: str) -> Scalar:
        """A real number that keeps its digits, for a `Decimal` or a string field."""
        return cls(digits, float(digits), is_number=True)

    def __repr__(self) -> str:
        return self.text if self.is_number else repr(self.text)


class Phrase(dict[str, Any]):
    """A YAML item such as `Fix: a crash`: a mapping, unless its field wants the text."""

    text: str


def read_number(text: str) -> int | float | None:
    """The number that a text is, if it is plainly one."""
    number = _NUMBER.fullmatch(text) if len(text) <= MAX_DIGITS else None
    if number is None:
        return None
    return float(text) if number["real"] else int(text)


def plain(value: Any) -> Any:
    """Data with each `Scalar` replaced by its value."""
    if isinstance(value, dict):
        return dict(zip(value, map(plain, value.values()), strict=True))
    if isinstance(value, list):
        return list(map(plain, value))
    return value.value if isinstance(value, Scalar) else value
