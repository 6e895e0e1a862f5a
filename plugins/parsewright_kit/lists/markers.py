"""Groups lines into numbered or bulleted lists. Whole replies and streams both use it."""

import re
from dataclasses import dataclass, field
from string import ascii_uppercase
from textwrap import dedent

from parsewright.language import WordPattern, meanings
from parsewright.text import FENCE

MARKER = (
    r"(?P<indent>[ \t]*+)(?:(?:[-*+–](?=\s|\Z)|[•◦▪●·‣・･])"
    r"|(?:\#{1,6} )?(?P<bold>\*\*)?(?:[(（](?=\d+[)）]))?"
    r"(?:(?P<number>\d{1,7})(?:[.．](?![\d.])|[)）]|、(?!\d+、))|(?P<letter>[a-z][.)]|[A-Z]\))(?=\s))"
    r"(?P<unbold>(?(bold)\*\*))?)[ \t]*+"
)
_MARKER = re.compile(MARKER)
_RULE = re.compile(r"[ \t]*+([-*_=])(?: ?\1){2,}+\s*+|</?\w++>")
_FENCE = re.compile(rf"[ \t]*+{FENCE}")
_INLINE_MARKER = re.compile(
    r"(?=[(（\d•])(?:(?<![^\s,;，；。])[(（]?(\d{1,7})(?:[.)](?=\s|[^\x00-\x7f])|[、）])|•)"
)
_ODD_MARKER = WordPattern(
    r"(?:(?:> |[:counters:] )?(\d+)(?:[.:]| [-–]) |#(\d+)[.:]? |\[(\d+)\] |([A-Z])\. "
    r"|([①-⑳])|(\w)、|> [-*] |[■□○◆◇▶►▸➤➢]|[-*](?=[^\W\d][^*]*\Z)) *+(?=\S)"
)
_OPENING_SIGNS = re.compile(r"""(?:[^\n:：<]*+[:：])? *+(?:(?:<[^<>]++>|["“'「]) *+)++""")
_OPENING_TAG = re.compile(r"<([\w-]++)")
_SEQUENCES = (ascii_uppercase, "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳")
_COUNTED = WordPattern(r"(?P<article>[:articles:] )?[:counted:]\Z")
_LARGEST_FIRST_NUMBER = 999  # "1984. A good year" opens no list.


@dataclass(slots=True)
class Line:
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(slots=True)
class Marker:
    indent: int
    number: int | None
    """None for a bullet."""
    rest: str
    sign: str
    """Its first character."""


def read_marker(line: str) -> Marker | None:
    if not (found := _MARKER.match(line)):
        return None
    indent, bold, digits, letter, unbold = found.groups()
    rest, sign = line[found.end() :].rstrip(), line[len(indent)]
    if rest[:1] == sign and is_rule(line):
        return None
    if bold and not unbold:
        rest = "**" + rest
    number = int(digits) if digits else ord(letter[0].lower()) - ord("a") + 1 if letter else None
    return Marker(len(indent.expandtabs(4)), number, rest, sign)


def is_rule(line: str) -> bool:
    return _RULE.fullmatch(line) is not None


@dataclass(slots=True)
class MarkedList:
    start: int
    end: int
    first: Marker
    marker: Marker
    """That of the open item."""
    finished: list[str] = field(default_factory=list)
    below: list[str] = field(default_factory=list)
    """The open item's lines after its first."""
    has_inner_numbers: bool = False
    skips: int = 0
    """How often the numbering leaps."""
    hides_item: bool = False
    """Whether a number that it leaps over stands inside the item before."""

    def open_item(self) -> str:
        if not self.below:
            return self.marker.rest
        below = dedent("\n".join(self.below))
        return f"{self.marker.rest}\n{below}".strip()

    def items(self) -> list[str]:
        if not (self.finished or self.below):
            return split_inline(self.marker)
        return [*self.finished, self.open_item()]

    def is_next(self, marker: Marker) -> bool:
        """Whether a marker opens this list's next item."""
        last = self.marker
        is_nested = marker.indent > last.indent + 1
        if last.number is None or marker.number is None:
            return last.number is marker.number and not is_nested
        if is_nested:
            return marker.number == last.number + 1 and not self.has_inner_numbers
        return marker.number >= last.number

    def add(self, line: Line, marker: Marker | None, *, blanks: int) -> bool:
        """Take a line if it belongs here. `blanks` counts the empty lines above it."""
        if marker and self.is_next(marker):
            if blanks and marker.number is None and marker.sign != self.marker.sign:
                return False
            if marker.number and marker.number > (self.marker.number or 0) + 1:
                self.skips += 1
                self.hides_item |= len(split_inline(self.marker)) > 1
            self.finished.append(self.open_item())
            self.marker, self.below, self.has_inner_numbers = marker, [], False
        elif self._is_below(line.text, marker, blanks):
            self.below += [""] * blanks + [line.text]
            self.has_inner_numbers |= bool(marker and marker.number is not None)
        else:
            return False
        self.end = line.end
        return True

    def add_fence(self, line: Line, blanks: int) -> None:
        """Take a fenced block, which belongs to the item above it however it is indented."""
        self.below += [""] * blanks + line.text.replace("\r\n", "\n").split("\n")
        self.end = line.end

    def _is_below(self, text: str, marker: Marker | None, blanks: int) -> bool:
        indent = text[: len(text) - len(text.lstrip())]
        if len(indent.expandtabs(4)) > self.marker.indent + bool(blanks):
            return True
        is_bullet_under_number = marker and marker.number is None and self.marker.number is not None
        return bool(is_bullet_under_number) and not blanks


class LineGroups:
    """The marked lists in a text and the lines outside them, in order."""

    def __init__(self) -> None:
        self.parts: list[MarkedList | Line] = []
        self.open: MarkedList | None = None
        self._blanks = 0

    def add(self, line: Line) -> None:
        """Take a line that has no trailing space."""
        if not line.text:
            self._blanks += 1
            return
        marker, blanks, self._blanks = read_marker(line.text), self._blanks, 0
        if self.open and self.open.add(line, marker, blanks=blanks):
            return
        if marker and (marker.number or 0) <= _LARGEST_FIRST_NUMBER:
            self.open = MarkedList(line.start, line.end, marker, marker)
            self.parts.append(self.open)
        else:
            self.open = None
            self.parts.append(line)


def without_odd_markers(lines: list[str]) -> list[str] | None:
    """Lines less markers such as "Step 1:" or "A.", which count only if all are in sequence."""
    found = [match for line in lines if (match := _ODD_MARKER.match(line))]
    if len(found) < len(lines):
        return None
    counters = [match[match.lastindex] if match.lastindex else "" for match in found]
    counting = [str(number + 1) for number in range(len(lines))]
    in_digits = counters == counting
    in_digits |= [meanings("numerals").get(each) for each in counters] == counting
    if in_digits or any(sequence.startswith("".join(counters)) for sequence in _SEQUENCES):
        return [match.string[match.end() :] for match in found]
    return None


def is_fence(line: str) -> bool:
    return _FENCE.match(line) is not None


def has_inner_bullet(text: str, sign: str) -> bool:
    """Whether a list may begin after a sentence on the same line, as in "Fruits: - apple"."""
    bullet = f" {sign} "
    return bullet in text and any(stop + bullet in text for stop in ":：.!")


def hides_marker(line: str) -> bool:
    """Whether a line is an item but for the tags or quotes that open it."""
    signs = _OPENING_SIGNS.match(line)
    marker = read_marker(line[signs.end() :]) if signs else None
    return marker is not None and bool(marker.rest)


def closer_among(items: list[str], above: str) -> str | None:
    """The closer of a tag that opens the line above a list, if an item holds it alone."""
    if not (opener := _OPENING_TAG.match(above)) or (closer := f"</{opener[1]}>") in above:
        return None
    return closer if any(closer in item and opener[0] not in item for item in items) else None


def ends_in_outer_quote(value: str, text: str) -> bool:
    """Whether a value's last character may close a quote that opens the whole text."""
    is_unpaired = value.endswith('""') or (value.endswith('"') and value.count('"') % 2 == 1)
    return is_unpaired and text.lstrip().startswith('"')


def split_inline(first: Marker) -> list[str]:
    """The items of a list that is written on one line, such as "1. wash 2. dry"."""
    text, start = first.rest, 0
    if ("•" if first.number is None else str(first.number + 1)) not in text:
        return [text.strip()]
    items: list[str] = []
    for found in _INLINE_MARKER.finditer(text):
        wanted = None if first.number is None else str(first.number + len(items) + 1)
        if found[1] == wanted and found.start() > start:
            items.append(text[start : found.start()].strip().rstrip(",;，；"))
            start = found.end()
    # In "go to step 2. Wait", the number is part of the sentence.
    counted = _COUNTED.search(items[0][-24:]) if len(items) == 1 and first.number else None
    if counted and not counted["article"]:
        return [text]
    return [*items, text[start:].strip()]
