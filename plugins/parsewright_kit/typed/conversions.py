"""Lossless conversions of one scalar. Each returns NOTHING where there is none."""

import math
import re
import sys
from datetime import date, time
from decimal import Decimal
from typing import Any

from parsewright import NOTHING
from parsewright.language import phrases
from parsewright_kit.scalar import Phrase, Scalar, read_number

_TRUTHS = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
_SEPARATORS = re.compile(r"(?<=[^\W_])[\s_-]++(?=[^\W\d_])|(?<=[^\W\d_])[\s_-]++(?=\d)")
NUMERAL = re.compile(r"[-+]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)")
# "1,000" and "$1.000" have two readings. A sign for pounds or dollars, a second group or a
# fraction shows that a comma parts thousands.
_AMOUNT = re.compile(
    r"(?P<sign>-?)(?:[$£¥]|€(?![0-9]++[.,][0-9]{3}\Z)|(?=[0-9]++,[0-9]{3}[.,]))"
    r"(?P<digits>(?:[1-9][0-9]{0,2}(?:,[0-9]{3})++|[0-9]++)(?:\.(?![0-9]{3}\Z)[0-9]++)?)"
)
MAY_BE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_LARGEST_EXACT = 2**53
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
    text = _digits(value)
    number = None if text is NOTHING else read_number(text)
    return NOTHING if number is None else number


def to_integer(value: Any) -> Any:
    number = to_number(value)
    if not isinstance(number, float):
        return number
    text = _digits(value).lower()
    if MAY_BE_THOUSANDS.fullmatch(text) and not (isinstance(value, Scalar) and value.is_number):
        return NOTHING
    if not number.is_integer() or len(text.partition("e")[2]) > len("-308"):
        return NOTHING
    # The float may be rounded, so the digits decide.
    digits = Decimal(text)
    return int(digits) if digits == int(digits) else NOTHING


def plain_amount(text: str) -> str:
    """An amount without its currency sign and grouping, if it has only one reading."""
    amount = _AMOUNT.fullmatch(text.strip())
    return amount["sign"] + amount["digits"].replace(",", "") if amount else text.strip()


def _digits(value: Any) -> Any:
    text = written(value)
    return text if text is NOTHING else plain_amount(text)


def loses_as_float(number: Any, value: Any) -> bool:
    """Whether a float would round this integer, or has overflowed."""
    if isinstance(number, float):
        return math.isinf(number) and any(map(str.isdigit, str(written(value))))
    is_large: bool = abs(number) > _LARGEST_EXACT
    return is_large and (abs(number) > sys.float_info.max or float(number) != number)


def to_boolean(value: Any) -> Any:
    text = written(value)
    if text is NOTHING:
        return NOTHING
    if (word := text.strip().lower()) in _TRUTHS:
        return _TRUTHS[word]
    return word in phrases("yes") if word in phrases("yes no") else NOTHING


def to_null(value: Any) -> Any:
    text = written(value)
    is_null = text is not NOTHING and text.strip().lower() in ("null", "none")
    return None if is_null else NOTHING


def says_nothing(value: Any) -> bool:
    """Whether a text is empty, or a word such as "N/A" in any language."""
    text = written(value)
    word = "?" if text is NOTHING else text.strip().rstrip(".。").lower()
    return word in ("", "-", "null") or word in phrases("nothing")


def is_mistaken_for_timestamp(value: Any) -> bool:
    text = written(value)
    if text is NOTHING or not NUMERAL.fullmatch(text):
        return False
    return not any(low <= float(text) < high for low, high in _TIMESTAMPS)
