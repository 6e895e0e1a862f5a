"""Finds the places where any of many phrases may begin, in one pass over a text."""

from collections.abc import Iterable
from operator import itemgetter

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

from parsewright.language import lowered

# More of a phrase would only make the automaton larger.
_LONGEST_OPENER = 10
# To count characters, a search takes eight bytes of memory for each that it reads.
_WINDOW = 1 << 16

BREAK = "[^a-z]"
"""What stands before a word. A search for that skips the letters, as a look behind cannot."""

Hit = tuple[int, int, int]
"""An opener's number, its start and its end."""
OPENER = itemgetter(0)


class WordSearch:
    """It finds too much, such as "sum" in "assume", so a pattern must confirm each place."""

    def __init__(self, *groups: Iterable[str]) -> None:
        numbered = [
            (each, number) for number, group in enumerate(groups) for each in _openers(group)
        ]
        # Those that lowered ASCII can hold come first, and so have one number in both automata.
        numbered.sort(key=lambda pair: not _is_plain(pair[0]))
        self._openers = [each for each, _ in numbered]
        self.groups = [
            frozenset(index for index, (_, own) in enumerate(numbered) if own == number)
            for number in range(len(groups))
        ]
        """The numbers of each group's openers."""
        plain = [each.encode() for each in filter(_is_plain, self._openers)]
        self._in_ascii = BytesAhoCorasick(plain, implementation=Implementation.DFA)
        self._in_text: AhoCorasick | None = None

    def hits(self, text: str) -> list[Hit]:
        """In the order of their ends."""
        if text.isascii():
            return self._in_ascii.find_matches_as_indexes(text.encode().lower(), True)
        if len(text) > _WINDOW + _LONGEST_OPENER:
            return [
                (opener, at + start, at + end)
                for at in range(0, len(text), _WINDOW)
                for opener, start, end in self.hits(text[at : at + _WINDOW + _LONGEST_OPENER])
                if start < _WINDOW
            ]
        if self._in_text is None:
            self._in_text = AhoCorasick(self._openers, implementation=Implementation.DFA)
        try:
            return self._in_text.find_matches_as_indexes(text, True)
        except UnicodeEncodeError:
            # Half of an emoji has no UTF-8.
            return self.hits(text.encode(errors="replace").decode())


def _is_plain(opener: str) -> bool:
    return opener.isascii() and opener == opener.lower()


def _openers(beginnings: Iterable[str]) -> list[str]:
    """Each in the cases that it is written in, since text that is not ASCII is slow to lower."""
    stems = {each[:_LONGEST_OPENER] for each in beginnings}
    stems |= {each.replace("'", "’") for each in stems}
    stems |= {cased(each) for each in stems for cased in (str.lower, str.capitalize, str.title)}
    stems |= {*map(str.swapcase, stems)}
    return [each for each in stems if stems.isdisjoint(each[:end] for end in range(len(each)))]


def after_break(text: str, start: int, end: int) -> str:
    """A stretch for a pattern that opens with `BREAK`: lowered, with the character before it."""
    return lowered(text[start - 1 : end] if start else " " + text[:end])
