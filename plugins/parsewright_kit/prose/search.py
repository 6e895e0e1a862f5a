"""Finds a pattern that begins with a known word, without trying it at every character."""

import re
from collections.abc import Iterable
from operator import itemgetter

from ahocorasick_rs import AhoCorasick, Implementation

from parsewright.language import WordPattern

# More of a phrase would only make the automaton larger.
_LONGEST_OPENER = 12
_START = itemgetter(1)


class WordSearch:
    def __init__(self, pattern: WordPattern, openers: Iterable[str]) -> None:
        """Each match of the pattern begins with one of the phrases in `openers`."""
        words = {
            _lower_ascii(cased(each.partition("*")[0][:_LONGEST_OPENER]).replace("'", apostrophe))
            for each in openers
            for cased in (str, str.lower, str.upper, str.capitalize, str.title)
            for apostrophe in "'’"
        }
        shortest = [w for w in words if words.isdisjoint(w[:end] for end in range(len(w)))]
        self._pattern = pattern
        self._automaton = (
            None if "" in words else AhoCorasick(shortest, implementation=Implementation.DFA)
        )

    def findall(self, text: str, start: int, end: int) -> list[re.Match[str]]:
        if self._automaton is None:
            return list(self._pattern.finditer(text, start, end))
        hits = self._automaton.find_matches_as_indexes(_lower_ascii(text[start:end]), True)
        hits.sort(key=_START)
        match, matches, position = self._pattern.match, [], start
        for _, place, _ in hits:
            if start + place >= position and (found := match(text, start + place, end)):
                matches.append(found)
                position = found.end()
        return matches


def _lower_ascii(text: str) -> str:
    """Unlike `str.lower`, this is quick in any script, and keeps each character in its place."""
    return text.encode(errors="replace").lower().decode()
