"""Lossless conversions of one scalar. Each returns NOTHING where there is none."""

import re
from datetime import date, time
from decimal import Decimal
from typing import Any

from parsewright import NOTHING
from parsewright.language import phrases
from parsewright_kit.scalar import Phrase, Scalar, read_number

_TRUTHS = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
_SEPARATORS = re.compile(r"(?<=[^\W_])[\s_-]++(?=[^\W\d_])|(?<=[^\W\d_])[\s_-]++(?=\d)")
NUMERAL = re.compile(r"[-+]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)")
# Seconds or milliseconds from 2001 to 2033. Other numbers are more likely `2024` or `20240315`.
_TIMESTAMPS = ((1e9, 2e9), (1e12, 2e12))


def fold(name: str) -> str:
    """A key or option without its letter case and separators."""
    return _SEPARATORS.sub("", name.strip()).casefold()


def written(value: Any) -> Any:
    """A string, number or date as the text that it was written as."""
    if isinstance(value, Scalar):
        return NOTHING if value.value is None else value.text
    if isinstance(value, Phrase):
        return value.text
    if isinstance(value, str):
        return value
    if type(value) in (int, float, Decimal):
        return str(value)
    return value.isoformat() if isinstance(value, date | time) else NOTHING


def to_number(value: Any) -> Any:
    text = written(value)
    number = None if text is NOTHING else read_number(text.strip())
    return NOTHING if number is None else number


def to_integer(value: Any) -> Any:
    number = to_number(value)
    if not isinstance(number, float):
        return number
    text = written(value).strip().lower()
    if not number.is_integer() or len(text.partition("e")[2]) > len("-308"):
        return NOTHING
    # The float may be rounded, so the digits decide.
    digits = Decimal(text)
    return int(digits) if digits == int(digits) else NOTHING


def to_boolean(value: Any) -> Any:
    text = written(value)
    if text is NOTHING:
        return NOTHING
    if (word := text.strip().lower()) in _TRUTHS:
        return _TRUTHS[word]
    return word in phrases("yes") if word in phrases("yes no") else NOTHING


def to_null(value: Any) -> Any:
    text = written(value)
    return None if text is not NOTHING and text.strip().lower() in ("null", "none") else NOTHING


def is_mistaken_for_timestamp(value: Any) -> bool:
    text = written(value)
    if text is NOTHING or not NUMERAL.fullmatch(text):
        return False
    return not any(low <= float(text) < high for low, high in _TIMESTAMPS)
