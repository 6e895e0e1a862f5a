"""What a `strptime` format says about the reply."""

import re
from datetime import UTC, datetime
from functools import cached_property

_DIRECTIVE = re.compile(r"(%.)", re.DOTALL)
_WITH_FLAGS = re.compile(r"%[-_0^#:]*+\d*+[OE]?(.)", re.DOTALL)
# Which of these `strptime` knows depends on Python's version, and a spec must load on each.
_SYNONYMS = {
    "F": "%Y-%m-%d",
    "D": "%m/%d/%y",
    "T": "%H:%M:%S",
    "R": "%H:%M",
    "r": "%I:%M:%S %p",
    "e": "%d",
    "k": "%H",
    "l": "%I",
    "h": "%b",
    "P": "%p",
    "n": " ",
    "t": " ",
}
_SKETCHES = {
    "%Y": "YYYY",
    "%y": "YY",
    "%m": "MM",
    "%d": "DD",
    "%j": "DDD",
    "%%": "%",
    "%H": "hh",
    "%I": "hh",
    "%M": "mm",
    "%S": "ss",
    "%f": "ffffff",
    "%p": "AM/PM",
    "%B": "Month",
    "%b": "Mon",
    "%A": "Weekday",
    "%a": "Wkd",
    "%z": "±hhmm",
    "%Z": "UTC",
}
# In the order of `datetime`'s arguments.
_PADDED = {
    "%Y": "[0-9]{4}",
    "%m": "[0-9]{2}",
    "%d": "[0-9]{2}",
    "%H": "[01][0-9]|2[0-3]",
    "%M": "[0-9]{2}",
    "%S": "[0-9]{2}",
    "%f": "[0-9]{6}",
}
_OTHER_SHAPES = {
    **dict.fromkeys(("%I", "%y"), "[0-9]{1,2}"),
    **dict.fromkeys(("%B", "%b", "%p"), "[A-Za-z]{2,9}"),
}
_ISO = re.compile(r"%Y-%m-%d(?:[T ]%H:%M(?::%S(?:\.%f)?)?Z?)?")
_NUMERIC_DATE = re.compile(r"%([dmYy])([-/. ])%([dmYy])\2%([dmYy])")
_PACKED = re.compile(r"(?:%[YymdjHIMS]){2,}")
_SAMPLE = datetime(2001, 11, 22, 10, 33, 44, tzinfo=UTC)


class Format:
    def __init__(self, text: str) -> None:
        self.text = text = _WITH_FLAGS.sub(lambda each: _SYNONYMS.get(each[1], "%" + each[1]), text)
        self._pieces = _DIRECTIVE.split(text)
        directives = self._pieces[1::2]
        self.needs_zone = "%z" in directives
        self.has_hour = not {"%H", "%I", "%X", "%c"}.isdisjoint(directives)
        self.has_year = not {"%Y", "%y", "%G", "%c", "%x"}.isdisjoint(directives)
        self.is_utc = self._pieces[-1].endswith("Z")
        numeric = _NUMERIC_DATE.search(text)
        self.order = "".join(numeric.group(1, 3, 4)) if numeric else ""
        """Such as "dmY", if the format writes a date as three numbers."""
        self._is_iso = _ISO.fullmatch(text) is not None
        self._packed = _PACKED.findall(text.replace("%%", " "))
        fields = list(_PADDED)[: max(3, len(directives))]
        is_numeric = sorted(directives) == sorted(fields)
        self._groups = [directives.index(field) + 1 for field in fields] if is_numeric else []
        self._iso_template = "%s-%s-%sT%s:%s:%s.%s"[: 3 * len(fields) - 1]

    def check(self) -> None:
        """Raise `ValueError` unless `strptime` can read what this format writes."""
        if len(self._pieces) == 1:
            raise ValueError("expected a strptime format, such as '%Y-%m-%d'")
        try:
            self._strptime(_SAMPLE.strftime(self.text))
        except re.error:
            raise ValueError("the format repeats a directive") from None

    @property
    def sketch(self) -> str:
        """The format as people write it, such as YYYY-MM-DD."""
        return "".join(_SKETCHES.get(piece, piece) for piece in self._pieces)

    @cached_property
    def padded(self) -> re.Pattern[str]:
        """Matches a format of numbers alone, each at its full width. Otherwise, nothing."""
        return re.compile(self._pattern(_PADDED) if self._groups else "(?!)")

    @cached_property
    def shape(self) -> re.Pattern[str]:
        """Finds what may be in this format."""
        return re.compile(rf"(?<![0-9A-Za-z]){self._pattern(_PADDED | _OTHER_SHAPES)}(?![0-9])")

    def _pattern(self, shapes: dict[str, str]) -> str:
        return "".join(
            f"({shapes[piece]})" if piece in shapes else re.escape(piece) for piece in self._pieces
        )

    def read_padded(self, text: str) -> tuple[datetime, bool] | None:
        """A quicker `strptime` for what `padded` matches, in the shape of a parser's shortcut."""
        if not (found := self.padded.fullmatch(text)):
            return None
        try:
            if self._is_iso:
                return datetime.fromisoformat(text.removesuffix("Z")), False
            return datetime.fromisoformat(self._iso_template % found.group(*self._groups)), False
        except ValueError:
            return None

    def read(self, text: str) -> datetime | None:
        """The moment that `text` gives, if all of it is in this format."""
        try:
            moment = self._strptime(text)
        except ValueError:
            return None
        # With nothing between the numbers, strptime guesses where a short one ends.
        for numbers in map(moment.strftime, self._packed):
            # The same digits may stand elsewhere too, as 2001 does for a year and for 20:01.
            if text.count(numbers) < moment.strftime(self.text).count(numbers):
                return None
        # From Python 3.15, it also takes a missing zone.
        return None if self.needs_zone and moment.tzinfo is None else moment

    def _strptime(self, text: str) -> datetime:
        if self.has_year:
            return datetime.strptime(text, self.text)
        # Python deprecates a day with no year, so its default is spelt out.
        return datetime.strptime(f"1900|{text}", f"%Y|{self.text}")
