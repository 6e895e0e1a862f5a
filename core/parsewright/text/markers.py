"""Every model family's markers, as one search."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from parsewright.manager import from_plugins
from parsewright.models import ModelFamily, model_families

# What a `*` in a marker may stand for, and so how much of a stream is ever held back.
_LONGEST_GAP = 120


class Marker(NamedTuple):
    kind: Literal["opener", "closer", "token"]
    """What it is outside reasoning."""
    opens: frozenset[str]
    closes: frozenset[str]
    """The families whose reasoning it opens and closes."""


class Markers:
    def __init__(self, families: Iterable[ModelFamily]) -> None:
        self._families = list(families)
        written = {marker: True for family in self._families for marker in _paired(family)}
        written |= {token: False for family in self._families for token in family.tokens}
        # An exact marker comes before one with a gap that would match it too.
        self._written = sorted(written, key=lambda marker: ("*" in marker, -len(marker)))
        self.initials = frozenset(marker[0] for marker in written)
        self._patterns = {marker: _pattern(marker, written[marker]) for marker in self._written}
        self.pattern = re.compile("|".join(self._patterns.values()) or "(?!)")
        heads = {marker.partition("*")[0].lower() for marker in written}
        self._beginnings = {head[:end] for head in heads for end in range(1, len(head) + 1)}
        self._gapped = tuple(each.partition("*")[0].lower() for each in written if "*" in each)
        self._longest = max(map(len, written), default=0) + _LONGEST_GAP
        self._start = re.compile(f"[{re.escape(''.join(self.initials))}]" if written else "(?!)")
        self._known: dict[str, Marker] = {}

    def meaning(self, text: str) -> Marker:
        """What a match of `pattern` is."""
        marker = text if text in self._patterns else self._written_as(text)
        if marker not in self._known:
            opens, closes = (
                frozenset(f.name for f in self._families if marker in _paired(f, side))
                for side in (0, 1)
            )
            is_token = any(marker in family.tokens for family in self._families)
            kind: Literal["opener", "closer", "token"]
            kind = "opener" if opens else "token" if is_token else "closer"
            self._known[marker] = Marker(kind, opens, closes)
        return self._known[marker]

    def unfinished_at(self, text: str, start: int) -> int:
        """Where the end of a text may be the beginning of a marker, or else its length."""
        for found in self._start.finditer(text, max(start, len(text) - self._longest)):
            rest = text[found.start() :].lower()
            if rest in self._beginnings or (rest.startswith(self._gapped) and "\n" not in rest):
                return found.start()
        return len(text)

    def _written_as(self, text: str) -> str:
        return next(each for each, shape in self._patterns.items() if re.fullmatch(shape, text))


@from_plugins
def markers() -> Markers:
    return Markers(model_families())


def marker_initials() -> str:
    """The characters that markers begin with, escaped for a pattern's set."""
    return re.escape("".join(sorted(markers().initials)))


def marker_pattern() -> str:
    """A regular expression for any marker."""
    return markers().pattern.pattern


def has_marker(text: str) -> bool:
    """Whether a text holds a marker of reasoning or a control token, as data or not."""
    known = markers()
    for initial in known.initials:
        if initial in text:
            return known.pattern.search(text) is not None
    return False


def _paired(family: ModelFamily, side: int | None = None) -> Iterator[str]:
    for pair in family.reasoning:
        yield from pair if side is None else [pair[side]]


def _pattern(marker: str, ignores_case: bool) -> str:
    # With its first character plain, a search can skip ahead to it.
    rest = f".{{1,{_LONGEST_GAP}}}?".join(map(re.escape, marker[1:].split("*")))
    return f"{re.escape(marker[0])}(?{'i' * ignores_case}-s:{rest})"
