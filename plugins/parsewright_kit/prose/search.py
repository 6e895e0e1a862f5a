"""Finds the places where any of many phrases may begin, in one pass over a text."""

from collections.abc import Iterable

from ahocorasick_rs import BytesAhoCorasick, Implementation

from parsewright.language import lowered, phrases
from parsewright.manager import from_plugins

# More of a phrase would only make the automaton larger.
_LONGEST_OPENER = 10

Hit = tuple[int, int, int]
"""An opener's number, its start and its end."""


class WordSearch:
    """It finds too much, such as "sum" in "assume", so a pattern must confirm each place."""

    def __init__(self, *groups: Iterable[str]) -> None:
        openers: list[bytes] = []
        self.groups: list[int] = []
        """The number of each opener's group."""
        for number, beginnings in enumerate(groups):
            own = _openers(beginnings)
            self.groups += [number] * len(own)
            openers += own
        self._lengths = [len(each.decode()) for each in openers]
        automaton = BytesAhoCorasick(openers, implementation=Implementation.DFA)
        self._find = automaton.find_matches_as_indexes

    def hits(self, text: str) -> list[Hit]:
        """In the order of their ends."""
        # Only ASCII is lowered, which is quick in any script and keeps the count of characters.
        if text.isascii():
            return self._find(text.encode().lower(), True)
        data = text.encode("utf-8", "replace").lower()
        hits = self._find(data, True)
        # Most hits are near the end, so less is decoded by counting from there.
        index, end, counted = len(hits), len(text), len(data)
        while index:
            index -= 1
            opener, _, offset = hits[index]
            end -= len(data[offset:counted].decode())
            counted = offset
            hits[index] = opener, end - self._lengths[opener], end
        return hits


def beginnings(roles: str) -> set[str]:
    """Each phrase up to any wildcard."""
    return {each.partition("*")[0] or each[0] for each in phrases(roles)}


@from_plugins
def search_for(roles: str) -> WordSearch:
    return WordSearch(beginnings(roles))


def _openers(beginnings: Iterable[str]) -> list[bytes]:
    stems = {each[:_LONGEST_OPENER] for each in beginnings}
    stems |= {each.replace("'", "’") for each in stems}
    cases = (str.lower, str.upper, str.capitalize, str.title)
    own = {cased(each).encode().lower() for each in stems for cased in cases}
    return [each for each in own if own.isdisjoint(each[:end] for end in range(len(each)))]


def after_break(text: str, start: int, end: int) -> str:
    """A stretch for a pattern that checks where a word begins: lowered, with what precedes it."""
    return lowered(text[start - 1 : end] if start else " " + text[:end])
