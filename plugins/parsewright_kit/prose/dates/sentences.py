"""Puts together the date, time and zone that one sentence gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import groupby, pairwise
from typing import TypeVar

from parsewright import AmbiguousReplyError, OutputParserException
from parsewright.errors import excerpt
from parsewright.text import is_labelled
from parsewright_kit.prose.dates import tokens, words
from parsewright_kit.prose.dates.tokens import Token

T = TypeVar("T")

DATES = ("numeric", "packed", "chinese", "spelt")


def fault(token: Token, reason: object, kind: type[Exception] = Exception) -> OutputParserException:
    error = AmbiguousReplyError if kind is AmbiguousReplyError else OutputParserException
    message = f"expected one complete date, found {excerpt(token[0].strip())}: {reason}"
    return error(message, offset=token.start())


@dataclass(slots=True)
class Sentence:
    tokens: list[Token]

    def having(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.lastgroup in kinds]

    @property
    def span(self) -> tuple[int, int]:
        parts = self.having(*DATES, "time", "zone") or self.tokens
        return parts[0].start(), parts[-1].end()

    def moment(self, order: str) -> datetime:
        """What a sentence with a date says, provided that nothing in it is left unread."""
        day = _only(self.having(*DATES), lambda token: tokens.read_date(token, order))
        self._check_date(day)
        self._check_leftovers(day)
        times = self.having("time")
        if not times:
            return datetime.combine(day, time())
        day_parts = self.having("day_part")
        day_part = _only(day_parts, lambda token: token[0].lower()) if day_parts else None
        clock = _only(times, lambda token: tokens.read_time(token, day_part))
        self._check_zones(times)
        # An offset says all that a name beside it could.
        offsets = [token for token in times if token["offset"]]
        if not (zones := offsets or self.having("zone")):
            return datetime.combine(day, clock)
        zone = _only(zones, lambda token: tokens.read_zone(token["offset"] or token[0]))
        return datetime.combine(day, clock, zone)

    def check_weekday(self, day: date) -> None:
        for token in self.having("weekday"):
            if tokens.read_weekday(token) != day.weekday():
                raise fault(token, f"{day} is a {day:%A}")

    def check_not_relative(self) -> None:
        for token in self.having("vague"):
            raise fault(token, "it changes the date or time in a way that is not read")

    def _check_date(self, day: date) -> None:
        self.check_weekday(day)
        self.check_not_relative()
        for token in self.having(*DATES):
            if words.NOT_THE_DATE.search(_before(token)):
                raise fault(token, "the words before it point to another day")
        for token in self.having("partial"):
            if not tokens.is_part_of(token, day):
                raise fault(token, "it is part of another date", AmbiguousReplyError)

    def _check_leftovers(self, day: date) -> None:
        """A number that clings to a date or time is a range, or a time in a spelling we lack."""
        for pair in pairwise(self.tokens):
            left, right = pair
            number, other = pair if left.lastgroup == "number" else (right, left)
            if number.lastgroup != "number" or number[0] == str(day.year):
                continue
            is_glued = words.GLUE.fullmatch(left.string, left.end(), right.start())
            if is_glued and other.lastgroup in (*DATES, "time", "zone", "day_part"):
                raise fault(number, "it may be part of a range or a time")
        for token in [] if self.having("time") else self.having("number"):
            if words.AT.search(_before(token)):
                raise fault(token, "it may be a time")

    def _check_zones(self, times: list[Token]) -> None:
        for token in times:
            if tokens.may_be_range(token):
                raise fault(token, "it may be a range", AmbiguousReplyError)
        if self.having("zone") or any(token["offset"] for token in times):
            return
        for token in self.having(*DATES, "time"):
            other = words.OTHER_ZONE.match(token.string, token.end(), token.end() + 60)
            if other or words.CHINESE_ZONE.search(_before(token)):
                raise fault(token, "its zone has no known offset")


def find_sentences(text: str) -> Iterator[Sentence]:
    """Each sentence's tokens. A label such as "Answer:" begins a new sentence."""
    found = words.TOKEN.finditer(text.translate(words.PLAIN_CHARACTERS))
    for is_stop, run in groupby(found, key=lambda token: token.lastgroup == "stop"):
        if is_stop:
            continue
        sentence = Sentence([])
        for token in run:
            if token.lastgroup in DATES and sentence.tokens and is_labelled(text, token.start()):
                yield sentence
                sentence = Sentence([])
            sentence.tokens.append(token)
        yield sentence


def _only(found: list[Token], read: Callable[[Token], T]) -> T:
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


def _before(token: Token) -> str:
    return token.string[max(0, token.start() - 30) : token.start()]
