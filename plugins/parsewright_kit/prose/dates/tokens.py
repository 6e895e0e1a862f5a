"""Reads one date, time or zone that `words.TOKEN` has found. A bad one raises `ValueError`."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone

from parsewright import AmbiguousReplyError
from parsewright_kit.prose.dates import words

Token = re.Match[str]

_MERIDIEM = re.compile(r"([ap])\.?m", re.IGNORECASE)
_OFFSET = re.compile(r"([+−-])(\d\d?):?(\d\d)?\Z")


def read_date(token: Token, order: str) -> date:
    """`order` is the order of the numbers in the parser's format, if it has one."""
    text = token[0]
    if token.lastgroup == "numeric":
        return _read_numeric(text.split(token["gap"]), order)
    if token.lastgroup == "packed":
        return date.fromisoformat(text)
    if token.lastgroup == "chinese":
        return date(*_numbers(text))
    from dateutil.parser import parse

    day, year = sorted(_numbers(f"{text} {token['late_year'] or ''}"))
    return parse(f"{year} {words.MONTH_NAME.findall(text)[0]} {day:02}").date()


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


def is_part_of(token: Token, day: date) -> bool:
    """Whether a partial date, such as "March 2020", agrees with a whole one."""
    numbers = _numbers(token[0])
    if name := words.MONTH_NAME.search(token[0]):
        from dateutil.parser import parserinfo

        return parserinfo().month(name[0]) == day.month and numbers[0] in (day.day, day.year)
    return numbers in ([day.year], [day.year, day.month], [day.month, day.day])


def read_weekday(token: Token) -> int:
    name = token[0].lower()
    return words.WEEKDAYS.index(name[:3]) if name.isascii() else words.CHINESE_WEEKDAYS[name[-1]]


def read_time(token: Token, day_part: str | None) -> time:
    """The time of day, without its zone. `day_part` is a word such as "evening" nearby."""
    text = token[0].removesuffix(token["offset"] or "").lower()
    if (named := words.NAMED_HOURS.get(text.lstrip("012: "))) is not None:
        return time(named)
    if text.isdigit():
        return time.fromisoformat(text)
    hour, minute, second = [*_numbers(text.replace("半", "30")), 0, 0][:3]
    digits = words.NUMBER.findall(text)
    fraction = int(digits[3][:6].ljust(6, "0")) if len(digits) > 3 else 0
    if meridiem := _MERIDIEM.search(text):
        day_part = meridiem[1] + "m"
    elif token.string[token.start() - 1 : token.start()] == "T":
        day_part = None
    if day_part:
        hours = [hour] if hour > 12 else [hour % 12, hour % 12 + 12]
        fitting = [each for each in hours if each in words.DAY_PARTS[day_part]]
        if not fitting:
            raise ValueError(f"the hour does not go with {day_part!r}")
        hour = fitting[0]
    return time(hour, minute, second, fraction)


def read_zone(text: str) -> timezone:
    if offset := _OFFSET.search(text):
        sign, hours, minutes = offset.groups("0")
        if int(hours) > 14 or int(minutes) > 59:
            raise ValueError("there is no such offset")
        size = timedelta(hours=int(hours), minutes=int(minutes))
        return timezone(size if sign == "+" else -size)
    if text.upper() not in words.ZONES:
        raise ValueError("the zone's name does not settle its offset")
    return timezone(timedelta(hours=words.ZONES[text.upper()]))


def may_be_range(token: Token) -> bool:
    """Whether a time's offset may be the end of a range instead, as in "09:00-10:00"."""
    offset = token["offset"] or ""
    numbers = _numbers(token[0])
    is_iso = token.string[token.start() - 1 : token.start()] == "T"
    is_like_a_time = offset.startswith("-") and ":" in offset and len(numbers) == 4
    return is_like_a_time and not is_iso and numbers[2:] > numbers[:2]


def _numbers(text: str) -> list[int]:
    return [*map(_number, words.NUMBER.findall(text))]


def _number(numeral: str) -> int:
    tens, ten, units = numeral.translate(words.CHINESE_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(units or 0) if ten else int(tens)
