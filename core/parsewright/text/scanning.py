"""Where a value stands in a reply: fenced, labelled, on lines of its own or in a sentence."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from parsewright.language import NOT_IN_WORD, WordPattern, ends_with
from parsewright.text.candidates import Candidate, Rank
from parsewright.text.fences import FENCE, is_code
from parsewright.text.repeats import Repeats
from parsewright.text.retractions import DISOWNS, SUPPOSES, asks_for_input
from parsewright.text.words import REFUSAL

_LABEL = WordPattern(
    rf"{NOT_IN_WORD}(?:(?P<final>[:final:] ?[:answer verdicts result:]|[:answer result:] [:final:])"
    r"|[:answer verdicts:]|(?P<example>[:example:]))"
    r"(?: [:answer result:])?(?: ?[:copulas:])?[\s*_`:：,，]*+\Z"
    r"|(?:\A|[\n.!。，])[ *_]*+[:corrected:][*_]*+[:：][*_ \r]*+\n[\s*_`]*+\Z"
    r"|<[:answer:]>\s*+\Z"
)
_LAST_WORDS = "answer verdicts result final example copulas corrected"
_LABEL_REACH = 48
_FENCE = re.compile(FENCE)
_ENDS_LINE = re.compile(r"[^\S\r\n]*+(?:[\r\n]|```|~~~|\Z)")


class Place(NamedTuple):
    """The setting of a value that may begin at `start`."""

    text: str
    start: int
    gap_start: int
    """Where the text since the previous value or fence begins."""
    language: str | None
    """The tag of the enclosing fence, or None outside one."""

    @property
    def lead(self) -> str:
        """The end of the text before the value, on its line."""
        before = self.text[max(self.gap_start, self.start - 80) : self.start]
        return before.rpartition("\n")[2]

    def stands_alone(self, end: int) -> bool:
        """Whether a value that ends at `end` has its lines to itself."""
        return not self.lead.strip() and _ENDS_LINE.match(self.text, end) is not None


def label_rank(text: str, start: int, usual: Rank) -> Rank:
    """The rank of a value at `start`, given the label before it, if there is one."""
    reach = max(0, start - _LABEL_REACH)
    if not (
        ends_with(text[reach:start], _LAST_WORDS) and (label := _LABEL.search(text, reach, start))
    ):
        return usual
    if label["example"]:
        return Rank.EXAMPLE
    return Rank.FINAL if label["final"] else Rank.LABELLED


def is_labelled(text: str, start: int) -> bool:
    return label_rank(text, start, Rank.PROSE) > Rank.PROSE


def scan(text: str, opener: str, read: Callable[[Place], Candidate | int]) -> Iterator[Candidate]:
    """Find and rank self-delimiting values, such as JSON, from left to right.

    `read` is called wherever the pattern `opener` matches. It returns a candidate, or the
    offset at which to go on. Fences count only between values, so one in a string is data.
    """
    search = _Landmarks(text, opener).search
    position = gap_start = 0
    fence: re.Match[str] | None = None
    repeats = Repeats(text)
    while found := search(position):
        if distance := repeats.skippable(found.start(), fence and fence.start()):
            position, gap_start = found.start() + distance, gap_start + distance
            continue
        if found.re is _FENCE:
            closes = fence and not found["language"] and found["fence"].startswith(fence["fence"])
            fence = None if closes else found
            position = gap_start = found.end()
            continue
        language = (fence["language"] or "") if fence else None
        place = Place(text, found.start(), gap_start, language)
        candidate = read(place)
        if isinstance(candidate, int):
            position = candidate
            continue
        position = max(candidate.end, found.end())
        gap_start = position
        if (rank := _rank(place, position, fence)) is not None:
            candidate.rank = rank if candidate.rank is Rank.PROSE else candidate.rank
            yield candidate


def _rank(place: Place, end: int, fence: re.Match[str] | None) -> Rank | None:
    """The rank that a value's setting gives it, or None if it cannot be the answer."""
    text, lead = place.text, place.lead.rstrip(" *`")
    if fence:
        # In a program, only a value that is all there is counts.
        is_first = place.gap_start == fence.end() and not text[fence.end() : place.start].strip()
        if is_code(place.language) and not (is_first and place.stands_alone(end)):
            return None
        return label_rank(text, fence.start(), Rank.FENCED)
    if not lead or lead.endswith((":", "：")):
        return label_rank(text, place.start, Rank.PROSE)
    if DISOWNS.search(lead):
        return None
    is_aside = (SUPPOSES.search(lead) and asks_for_input(text)) or REFUSAL.match(text[:300])
    return label_rank(text, place.start, Rank.ASIDE if is_aside else Rank.PROSE)


class _Landmarks:
    """Fences and openers in order. Each search alone can skip ahead, and one for both cannot."""

    def __init__(self, text: str, opener: str) -> None:
        self._text, self._has_tildes = text, "~~~" in text
        self._fence = self._next_fence(0)
        self._opener = re.compile(opener).search(text)

    def _next_fence(self, position: int) -> re.Match[str] | None:
        if self._has_tildes:
            return _FENCE.search(self._text, position)
        start = self._text.find("```", position)
        return _FENCE.match(self._text, start) if start >= 0 else None

    def search(self, position: int) -> re.Match[str] | None:
        if (fence := self._fence) and fence.start() < position:
            fence = self._fence = self._next_fence(position)
        if (opener := self._opener) and opener.start() < position:
            opener = self._opener = opener.re.search(self._text, position)
        return fence if fence and not (opener and opener.start() < fence.start()) else opener
