"""How dates and times are written."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time

from parsewright import AmbiguousReplyError, OutputParserException, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright.language import WordPattern
from parsewright_kit.prose.dates import tokens
from parsewright_kit.prose.dates.formats import Format
from parsewright_kit.prose.dates.tokens import DATES, Token, fault, only
from parsewright_kit.prose.spelling import Mention, Spelling

_LONGEST = 200
# What may stand between the parts of one moment.
_GLUE = WordPattern(
    r"(?:[ \t,T@*()（），/–—-]|[:on at date_glue articles:])*+|[\s*-]*+[:time_labels:][*:： ]++"
)
_RANGE_BEFORE = WordPattern(r"\d[:ordinals:]? ?(?:[-–—~/]|[:or and ranges:]) ?(?:[:articles:] )?\Z")
_LEFT_OVER = WordPattern(
    r"[ ,T]*+(?:[-–—~+/.]|[:at or ranges:])? ?\d|,? [:at:] (?![:articles:])[a-z]"
)
_MAY_FOLLOW_TIME = WordPattern(
    r"[ \t]*+(?:[^\w \t]|\Z|[:common reasons because and on copulas_after particles afterwords:]"
    r"(?! (?:[\w.]++ ){0,2}[:time_labels:]))|[^\x00-\u2fff]"
)
_OTHER_ZONE = WordPattern(
    r"[ ,(\[]*+(?:[A-Z]{2,5}\b|[A-Z]\w+/[A-Z]|(?:\w++ ){1,3}[:time_labels:]\)?)"
)
_ZONE_BEFORE = WordPattern(r"[:vague_zones:]\W*+\Z")
_RELATIVE = WordPattern("[:relative_times:]")
_TODAY = WordPattern("[:today:]")


class Dates(Spelling):
    """A value is a `datetime`: in a `strptime` format, or in any complete, unambiguous spelling."""

    links = "on"
    is_worked_out = True

    def __init__(self, format: str = "%Y-%m-%dT%H:%M:%S") -> None:
        """Raises `ValueError` for a format that cannot be read back."""
        self._format = Format(format)
        self._format.check()
        self.sketch = self._format.sketch
        self.expected = f"a complete date, as {self.sketch}"
        self.read_padded = self._format.read_padded

    def exact(self, text: str) -> Mention | None:
        if len(text) > _LONGEST or not (moment := self._format.read(text)):
            return None
        found = Mention(0, 0, moment)
        if "%a" in self._format.text.lower() and self._format.has_year:
            try:
                _check_weekday(list(tokens.TOKEN.finditer(text)), moment.date())
            except OutputParserException as error:
                found.error = error
        return found

    def read_alone(self, text: str) -> datetime | None:
        """The moment that is all of a text, in any complete and unambiguous spelling."""
        text = text.strip().removesuffix(".")
        found = next(self.mentions(text, 0, len(text), ""), None)
        is_all = found and not found.error and (found.start, found.end) == (0, len(text))
        return found.value if found and is_all else None

    def check_whole(self, text: str) -> None:
        """Raise if a text ends in the middle of a date."""
        text = text.rstrip()
        half = tokens.HALF_A_DATE.search(text, max(0, len(text) - 40))
        if half and not self._format.padded.fullmatch(text.lstrip()):
            reason = f"the reply ends in the middle of a date: {excerpt(text[-30:])}"
            raise TruncatedReplyError(reason, partial=text, offset=len(text))

    def mentions(self, text: str, start: int, end: int, language: str) -> Iterator[Mention]:
        moments = [parts for parts in _moments(text, start, end) if _having(parts, *DATES)]
        for parts in moments:
            mention = Mention(parts[0].start(), parts[-1].end())
            try:
                _check_edges(parts, self._format)
                mention.value = self._in_zone(_moment(parts, self._format))
            except OutputParserException as error:
                mention.error = error
            yield mention
        # Only the format can find such as %Y%m%d or %H:%M.
        for found in () if moments else self._format.shape.finditer(text, start, end):
            if moment := self._format.read(found[0]):
                yield Mention(*found.span(), moment)

    def confirm(self, mention: Mention, text: str) -> None:
        """A time of day is applied or refused, never dropped."""
        if mention.error:
            return
        start, end = max(0, mention.start - _LONGEST), mention.end + _LONGEST
        found = [
            each
            for parts in _moments(text, start, end)
            if not _having(parts, *DATES)
            for each in parts
        ]
        is_in_format = self._format.read(text[mention.start : mention.end]) is not None
        has_time = is_in_format or any(
            token.lastgroup == "time" or token["late_clock"]
            for token in tokens.TOKEN.finditer(text, mention.start, mention.end)
        )
        if self._format.has_hour and not has_time:
            for token in _having(found, "time", "day_part"):
                raise fault(token, "it may or may not be the time on that day", AmbiguousReplyError)
        # Today's date is only where "in two weeks" counts from.
        if _TODAY.search(text, max(0, mention.start - 30), mention.start) and (
            later := _RELATIVE.search(text, mention.end, end)
        ):
            raise fault(later, "it changes the date in a way that is not read")

    def _in_zone(self, moment: datetime) -> datetime:
        if moment.tzinfo is None and self._format.needs_zone:
            raise OutputParserException("expected a time with its zone, found none")
        if moment.tzinfo is None or not self._format.is_utc:
            return moment
        try:
            return moment.astimezone(UTC).replace(tzinfo=None)
        except OverflowError:
            raise OutputParserException("in UTC, the date is out of range") from None


def _moments(text: str, start: int, end: int) -> Iterator[list[Token]]:
    """Each run of tokens with nothing but glue between them, and at most one date."""
    parts: list[Token] = []
    for token in tokens.TOKEN.finditer(text, start, end):
        is_second_date = token.lastgroup in DATES and _having(parts, *DATES)
        if parts and (is_second_date or not _GLUE.fullmatch(text, parts[-1].end(), token.start())):
            yield parts
            parts = []
        parts.append(token)
    if parts:
        yield parts


def _having(parts: list[Token], *kinds: str) -> list[Token]:
    return [token for token in parts if token.lastgroup in kinds]


def _moment(parts: list[Token], layout: Format) -> datetime:
    day = only(_having(parts, *DATES), lambda token: tokens.read_date(token, layout.order))
    _check_weekday(parts, day)
    times = [token for token in parts if token.lastgroup == "time" or token["late_clock"]]
    day_parts = _having(parts, "day_part")
    if not times:
        if day_parts and layout.has_hour:
            raise fault(day_parts[0], "it gives no hour")
        return datetime.combine(day, time())
    hours = only(day_parts, tokens.read_day_part) if day_parts else None
    clock = only(times, lambda token: tokens.read_time(token, hours))
    # An offset says all that a name beside it could.
    if not (
        zones := [token for token in times if token["offset"] or token["late_zone"]]
        or _having(parts, "zone")
    ):
        return datetime.combine(day, clock)
    return datetime.combine(day, clock, only(zones, tokens.read_zone))


def _check_weekday(parts: list[Token], day: date) -> None:
    for token in _having(parts, "weekday"):
        if only([token], tokens.read_weekday) != day.weekday():
            raise fault(token, f"{day} is a {day:%A}")


def _check_edges(parts: list[Token], layout: Format) -> None:
    """What clings to a moment is a range, or a time or zone in a spelling that we lack."""
    first, last = parts[0], parts[-1]
    before, after = (
        first.string[max(0, first.start() - 30) : first.start()],
        first.string[last.end() : last.end() + 60],
    )
    if _RANGE_BEFORE.search(before):
        raise fault(first, "it may be the end of a range", AmbiguousReplyError)
    if (left_over := _LEFT_OVER.match(after)) and (layout.has_hour or left_over[0][-1].isdigit()):
        raise fault(last, "a range or a time that is not read may follow it")
    if _RELATIVE.match(after.lstrip(" ,的の")):
        raise fault(last, "the words after it point to another day")
    if not _having(parts, "time"):
        return
    has_zone = _having(parts, "zone") or any(token["offset"] for token in parts)
    if not has_zone and (_OTHER_ZONE.match(after) or _ZONE_BEFORE.search(before)):
        raise fault(last, "its zone has no known offset")
    if last.lastgroup == "time" and not _MAY_FOLLOW_TIME.match(after):
        raise fault(last, "the word after it may change it")
