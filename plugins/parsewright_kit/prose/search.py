"""Finds a pattern that begins with a known word, without trying it at every character."""

import re
from collections.abc import Iterable, Iterator
from string import ascii_letters

from parsewright.language import WordPattern

_ONLY_LETTERS = bytes(
    ord(char.lower()) if char in ascii_letters else ord(" ") for char in map(chr, range(256))
)
_FIRST_WORD = re.compile(r"[a-z]*+\*?")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")


class WordSearch:
    def __init__(self, pattern: WordPattern, openers: Iterable[str]) -> None:
        """Each match of the pattern begins with one of the phrases in `openers`."""
        in_ascii = [each for each in openers if each.isascii()]
        words = {found[0].encode() for found in map(_FIRST_WORD.match, in_ascii) if found}
        self._pattern = pattern
        self._is_usable = bool(words) and words.isdisjoint((b"", b"*"))
        self._stems = [word[:-1] for word in words if word.endswith(b"*")]
        self._words = frozenset(words)

    def finditer(self, text: str, start: int, end: int) -> Iterator[re.Match[str]]:
        piece = text[start:end]
        is_plain = piece.isascii() or not any(map(str.isalpha, _NOT_ASCII.findall(piece)))
        if not (is_plain and self._is_usable):
            yield from self._pattern.finditer(text, start, end)
            return
        letters = piece.encode("ascii", "replace").translate(_ONLY_LETTERS)
        places = []
        for word in [*self._words.intersection(letters.split()), *self._stems]:
            place = -1
            while (place := letters.find(word, place + 1)) >= 0:
                places.append(start + place)
        for place in sorted(places):
            if place >= start and (found := self._pattern.match(text, place, end)):
                start = found.end()
                yield found
