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

    def __init__(self, *groups: Iterable[str]) -> None:
        openers: list[bytes] = []
        self.groups = []
        """The numbers of each group's openers."""
        for phrases in groups:
            own = _openers(phrases)
            shortest = [each for each in own if own.isdisjoint(_beginnings(each))]
            self.groups.append(frozenset(range(len(openers), len(openers) + len(shortest))))
            openers += shortest
        self._lengths = [len(each.decode()) for each in openers]
        automaton = BytesAhoCorasick(openers, implementation=Implementation.DFA)
        self._find = automaton.find_matches_as_indexes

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
    return [opener[:end] for end in range(len(opener))]


def _lowered(text: str) -> bytes:
    """Only ASCII is lowered, which is quick in any script and keeps the count of characters."""
    return text.encode("utf-8", "replace").lower()
