"""Lossless conversions of one scalar. Each returns NOTHING where there is none."""

import re
from decimal import Decimal
from typing import Any

from parsewright import NOTHING
from parsewright.limits import MAX_DIGITS
from parsewright_plugins.scalar import Phrase, Scalar, read_number

_TRUTHS = {
    **dict.fromkeys(["true", "yes", "on", "1", "是"], True),
    **dict.fromkeys(["false", "no", "off", "0", "否"], False),
}
_SEPARATORS = re.compile(r"(?<=[^\W_])[\s_-]++(?=[^\W\d_])|(?<=[^\W\d_])[\s_-]++(?=\d)")
# Smaller numbers are years or compact dates, which pydantic would take for seconds in 1970.
_EARLIEST_TIMESTAMP = 10**8


def fold(name: str) -> str:
    """A key or option without its letter case and separators."""
    return _SEPARATORS.sub("", name.strip()).casefold()


def written(value: Any) -> Any:
    """A string or number as the text that it was written as."""
    if isinstance(value, Scalar):
        return NOTHING if value.value is None else value.text
    if isinstance(value, Phrase):
        return value.text
    if isinstance(value, str):
        return value
    return repr(value) if type(value) in (int, float) else NOTHING


def to_number(value: Any) -> Any:
    text = written(value)
    number = None if text is NOTHING else read_number(text.strip())
    return NOTHING if number is None else number


def to_integer(value: Any) -> Any:
    number = to_number(value)
    if isinstance(number, float):
        if not number.is_integer() or len(written(value)) > MAX_DIGITS:
            return NOTHING
        digits = Decimal(written(value).strip()) if number or "e" not in written(value) else None
        return int(digits) if digits is not None and digits == int(digits) else NOTHING
    return number


def to_boolean(value: Any) -> Any:
    text = written(value)
    return NOTHING if text is NOTHING else _TRUTHS.get(text.strip().lower(), NOTHING)


def to_null(value: Any) -> Any:
    text = written(value)
    return None if text is not NOTHING and text.strip().lower() in ("null", "none") else NOTHING


def is_mistaken_for_timestamp(value: Any) -> bool:
    text = written(value)
    is_numeric = text is not NOTHING and re.fullmatch(r"[-+]?\d*\.?\d+", text) is not None
    return is_numeric and not _EARLIEST_TIMESTAMP <= abs(float(text)) < 10**14
