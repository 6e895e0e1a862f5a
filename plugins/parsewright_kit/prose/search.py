"""Finds the places where any of many phrases may begin, in one pass over a text."""

from collections.abc import Iterable
from operator import itemgetter

from ahocorasick_rs import BytesAhoCorasick, Implementation

# More of a phrase would only make the automaton larger.
_LONGEST_OPENER = 12
_PLACE = itemgetter(1)

Hit = tuple[int, int, int]
"""An opener's number, its start and its end."""


class WordSearch:
    """It finds too much, such as "sum" in "assume", so a pattern must confirm each place."""

    def __init__(self, phrases: Iterable[str]) -> None:
        openers = _openers(phrases)
        self._openers = [each for each in openers if openers.isdisjoint(_beginnings(each)[:-1])]
        self._lengths = [len(each.decode()) for each in self._openers]
        automaton = BytesAhoCorasick(self._openers, implementation=Implementation.DFA)
        self._find = automaton.find_matches_as_indexes

    def numbers_of(self, phrases: Iterable[str]) -> frozenset[int]:
        """The openers by which these phrases are found."""
        wanted = {part for each in _openers(phrases) for part in _beginnings(each)}
        return frozenset(number for number, each in enumerate(self._openers) if each in wanted)

    def hits(self, text: str, start: int, end: int) -> list[Hit]:
        data = _lowered(text[start:end])
        hits = self._find(data, True)
        hits.sort(key=_PLACE)
        if not start and len(data) == end:
            return hits
        placed, counted = [], 0
        for number, offset, _ in hits:
            start += len(data[counted:offset].decode())
            counted = offset
            placed.append((number, start, start + self._lengths[number]))
        return placed


def _openers(phrases: Iterable[str]) -> set[bytes]:
    stems = {each.partition("*")[0][:_LONGEST_OPENER] or each[:1] for each in phrases}
    stems |= {each.replace("'", "’") for each in stems}
    cases = (str.lower, str.upper, str.capitalize, str.title)
    stems |= {cased(each) for each in stems if not each.isascii() for cased in cases}
    return {*map(_lowered, stems)}


def _beginnings(opener: bytes) -> list[bytes]:
    return [opener[: end + 1] for end in range(len(opener))]


def _lowered(text: str) -> bytes:
    """Only ASCII is lowered, which is quick in any script and keeps the count of characters."""
    return text.encode("utf-8", "replace").lower()
