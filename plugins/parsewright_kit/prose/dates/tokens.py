"""Finds and reads the parts of a moment: a date, a time, a zone. A bad one raises `ValueError`."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone

from parsewright import AmbiguousReplyError, OutputParserException
from parsewright.errors import excerpt
from parsewright.language import WordPattern, meanings

Token = re.Match[str]
DATES = ("numeric", "packed", "marked", "spelt")

# Hours east of UTC. Names with several meanings, such as CST, IST and BST, are left out.
_ZONES = {
    "Z": 0,
    "UTC": 0,
    "GMT": 0,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "EST": -5,
    "EDT": -4,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "HKT": 8,
    "SGT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
}

_SPACE = "[ \u00a0\u2009\u202f]"
_NUMERAL = r"(?:\d|[:numerals:])"
_DAY = r"\d\d?(?:[^\W\d]{1,3}(?<![aApP][mM])|º|°)??"
_YEAR = r"[12]\d{3}(?!\d|:\d)"
_MONTH = r"[:months:]\.?"
_OF = rf"(?:{_SPACE}[:date_glue:]){{0,2}}"
_CLOCK = r"\d\d?[:：]\d\d(?:[:：]\d\d(?:[.,]\d{1,9})?)?"
_MERIDIEM = rf"{_SPACE}?[aApP]\.? ?[mM](?![^\W_])(?:\.(?! [A-Z][a-z]))?"
_OFFSET = r"[+−-]\d\d(?::?\d\d)?(?![\d:])"
_KINDS = {
    "numeric": r"(?<![\d/])(?<!\d[.-])(?:\d{4}|\d\d?)(?P<gap>[-/.‐‑])\d\d?(?P=gap)(?:\d{4}|\d\d?)"
    r"(?!\d|(?P=gap)\d)",
    "packed": r"(?<!\d)\d{8}(?=T\d{4})",
    "marked": rf"{_NUMERAL}{{4}} ?[:year_marks:] ?{_NUMERAL}{{1,2}} ?[:month_marks:] ?"
    rf"{_NUMERAL}{{1,3}}(?: ?[:day_marks:]|(?!\w))",
    "spelt": rf"(?:{_MONTH}[\s-](?:[:articles:] )?{_DAY}(?:,{_SPACE}?|[ -]|{_OF} ){_YEAR}"
    rf"|(?<!\d){_DAY}{_OF}\.?[\s/-]{_MONTH},?{_OF}[\s/-]{_YEAR}"
    rf"|{_YEAR}[ /-]{_MONTH}[ /-]{_DAY}(?![\w:])"
    rf"|{_MONTH}  ?\d\d? (?P<late_clock>{_CLOCK})(?: (?P<late_zone>[A-Z]{{3}}))? {_YEAR})"
    r"(?: ?[:year_marks:])?",
    "time": rf"(?:12(?::00)? )?[:named_hours:]|(?:{_CLOCK}(?!\d)|(?<=\dT)\d{{4}}(?:\d\d)?)"
    rf"(?:{_MERIDIEM}| [:hour_marks:])?(?P<offset> ?{_OFFSET}(?!{_MERIDIEM}))?"
    rf"|(?<!\d)\d\d?(?:\.\d\d)?{_MERIDIEM}"
    rf"|(?<!\d){_NUMERAL}{{1,3}} ?[:hour_marks:]"
    rf"(?: ?{_NUMERAL}{{1,3}}[:minute_marks:](?:{_NUMERAL}{{1,3}}[:second_marks:])?"
    r"| ?[:half_past:])?",
    "zone": r"(?<![A-Za-z])(?:UTC|GMT)(?: ?[+−-]\d\d?(?::?\d\d)?)?(?![A-Za-z])|(?<=\d)[Zz]\b"
    rf"|(?<![A-Za-z])(?:{'|'.join(_ZONES)}|[A-Z]{{1,3}}[SD]T|[ECMP]T)(?![A-Za-z])|[:zones:]",
    "day_part": "[:day_parts:]",
    "weekday": r"[:weekdays:]\.??",
}
TOKEN = WordPattern("|".join(f"(?P<{kind}>{shape})" for kind, shape in _KINDS.items()))
HALF_A_DATE = WordPattern(
    r"(?:(?<![\d-])\d{4}-(?:\d|\d\d-\d?)?|\d\d-\d\dT\d?\d?|\d:\d?"
    r"|\d:\d\d(?:\.\d+)?[+-](?:\d|\d{3})?|(?<![\d/])\d\d?/\d\d?/(?:\d|\d{3})?"
    rf"|{_MONTH} {_DAY},(?: \d{{1,3}})?|\d {_MONTH} \d{{1,3}}|\d{{4}} [:at:]"
    r"|\d:\d\d [aApP]|\d[:year_marks:]\d\d?(?:[:month_marks:]\d)?)\Z"
)

_NUMBERS = WordPattern(f"{_NUMERAL}+")
_MONTH_NAME = WordPattern("[:months:]")
_NAMED_HOUR = WordPattern("[:named_hours:]")
_HALF_PAST = WordPattern(r"[:half_past:]\Z")
_HALF_OF_DAY = re.compile(r"([ap])\.? ?m", re.IGNORECASE)
_OFFSET_PARTS = re.compile(r"([+−-])(\d\d?):?(\d\d)?\Z")


def fault(token: Token, reason: object, kind: type = Exception) -> OutputParserException:
    error = AmbiguousReplyError if kind is AmbiguousReplyError else OutputParserException
    message = f"expected one complete date, found {excerpt(token[0].strip())}: {reason}"
    return error(message, offset=token.start())


def only[T](found: list[Token], read: Callable[[Token], T]) -> T:
    """The value on which all these tokens agree."""
    values: list[T] = []
    for token in {token[0]: token for token in found}.values():
        try:
            values.append(read(token))
        except (ValueError, OverflowError) as error:
            raise fault(token, error, type(error)) from None
        if values[-1] != values[0]:
            raise fault(token, f"it differs from {excerpt(found[0][0])}", AmbiguousReplyError)
    return values[0]


def read_date(token: Token, order: str) -> date:
    """`order` is the order of the numbers in the parser's format, if it has one."""
    text = token[0]
    if token.lastgroup == "numeric":
        return _read_numeric(text.split(token["gap"]), order)
    if token.lastgroup == "packed":
        return date.fromisoformat(text)
    if token.lastgroup == "marked":
        return date(*_numbers(text))
    day, year = sorted(_numbers(text.replace(token["late_clock"] or "\0", "")))
    month = next(_MONTH_NAME.finditer(text))[0]
    return date(year, int(_meaning("months", month)), day)


def _read_numeric(parts: list[str], order: str) -> date:
    if len(parts[0]) == 4:
        orders = ["Ydm" if order == "Ydm" else "Ymd"]
    elif len(parts[2]) == 4:
        orders = ["dmY", "mdY"]
    elif "y" in order:
        orders = [order]
    else:
        raise ValueError("the year has no century")
    readings = {}
    for each in orders:
        with suppress(ValueError):
            readings[each] = datetime.strptime(" ".join(parts), "%" + " %".join(each)).date()
    if not readings:
        raise ValueError("there is no such day")
    if (own := order.replace("y", "Y")) in readings:
        return readings[own]
    if len(set(readings.values())) > 1:
        raise AmbiguousReplyError("either the day or the month may come first")
    return readings.popitem()[1]


def read_weekday(token: Token) -> int:
    return int(_meaning("weekdays", token[0].rstrip("."))) - 1


def read_day_part(token: Token) -> range:
    """The hours that a word such as "evening" may mean."""
    first, last = map(int, _meaning("day_parts", token[0]).split("-"))
    return range(first, last + 1)


def read_time(token: Token, hours: range | None) -> time:
    """The time of day, without its zone. `hours` are those of a part of the day beside it."""
    text = (token["late_clock"] or token[0]).removesuffix(token["offset"] or "")
    if named := _NAMED_HOUR.search(text):
        return time(int(_meaning("named_hours", named[0])))
    if text.isdigit():
        # `time.fromisoformat` would take 2400 as the start of the same day.
        return time(int(text[:2]), int(text[2:4] or 0), int(text[4:] or 0))
    if _may_be_range(token):
        raise AmbiguousReplyError("it may be a range")
    hour, minute, second = [*_numbers(text), *([30] if _HALF_PAST.search(text) else []), 0, 0][:3]
    digits = re.findall(r"\d+", text)
    fraction = int(digits[3][:6].ljust(6, "0")) if len(digits) > 3 else 0
    if half := _HALF_OF_DAY.search(text):
        hours = range(12) if half[1] in "aA" else range(12, 24)
    if hours is not None and not _follows_t(token):
        fitting = [
            each for each in ([hour] if hour > 12 else [hour % 12, hour % 12 + 12]) if each in hours
        ]
        if not fitting:
            raise ValueError("the hour does not go with its part of the day")
        hour = fitting[0]
    return time(hour, minute, second, fraction)


def read_zone(token: Token) -> timezone:
    text = token["offset"] or token["late_zone"] or token[0]
    if offset := _OFFSET_PARTS.search(text):
        sign, hours, minutes = offset.groups("0")
        if int(hours) > 14 or int(minutes) > 59:
            raise ValueError("there is no such offset")
        size = timedelta(hours=int(hours), minutes=int(minutes))
        return timezone(size if sign == "+" else -size)
    east = _ZONES.get(text.upper(), meanings("zones").get(text.lower()))
    if east is None:
        raise ValueError("the zone's name does not settle its offset")
    return timezone(timedelta(hours=int(east)))


def _may_be_range(token: Token) -> bool:
    """Whether a time's offset may be the end of a range instead, as in "09:00-10:00"."""
    offset, numbers = token["offset"] or "", _numbers(token[0])
    is_like_a_time = offset.startswith("-") and ":" in offset and len(numbers) == 4
    return is_like_a_time and not _follows_t(token) and numbers[2:] > numbers[:2]


def _follows_t(token: Token) -> bool:
    return token.string[token.start() - 1 : token.start()] == "T"


def _meaning(role: str, word: str) -> str:
    if (meaning := meanings(role).get(word.lower().replace("’", "'"))) is None:
        raise ValueError("the word is not known")
    return meaning


def _numbers(text: str) -> list[int]:
    return [_number(found[0]) for found in _NUMBERS.finditer(text)]


def _number(numeral: str) -> int:
    """Digits, or numerals in which ten is a sign of its own."""
    values = [meanings("numerals").get(char, char) for char in numeral]
    if "10" not in values:
        return int("".join(values))
    tens, units = values[: values.index("10")], values[values.index("10") + 1 :]
    return int("".join(tens) or 1) * 10 + int("".join(units) or 0)
