"""Tells which table's language a stretch of text is in."""

import re
from collections import Counter, defaultdict
from itertools import chain
from string import ascii_lowercase

from parsewright.language import language_codes, phrases
from parsewright.manager import from_plugins
from parsewright.phrases import is_spaced

# A word of a spaced script, or one character of another. A LaTeX command is no word.
_WORD = re.compile(r"\\[a-zA-Z]++|([A-Za-zÀ-ÖØ-öø-\u0dff]++|[^\W\d_])")
_ONLY_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))
_VARIABLES = frozenset(ascii_lowercase)
_LEAST_SHARE = 0.25


@from_plugins
def _speakers() -> dict[str, set[str]]:
    """The languages that have each word."""
    found = defaultdict(set)
    for code in language_codes():
        for word in _WORD.findall(" ".join(phrases("*", code))):
            found[word].add(code)
    return dict(found)


def languages_of(text: str, preferred: str, *, least: int = 2) -> list[str]:
    """The languages that know most of a text's words, or none if it has no table.

    `preferred` is the only one if the text gives no sign of another. Beside unknown
    words, a language must know at least `least`.
    """
    speakers = _speakers()
    distinct = _words_in(text)
    spoken = [*filter(None, map(speakers.get, map(str.lower, distinct)))]
    # Names and variables tell nothing against a language.
    words = len([word for word in distinct - _VARIABLES if not word[0].isupper()])
    own = len([codes for codes in spoken if preferred in codes])
    known = {preferred: own} if own == len(spoken) else Counter(chain.from_iterable(spoken))
    most = max(known.values(), default=0)
    if most < words * _LEAST_SHARE or (most < least and words > most + (least < 3)):
        return []
    if own == len(spoken):
        return [preferred]
    tied = (code for code, count in known.items() if count == most)
    return sorted(tied, key=lambda code: (code != preferred, code))


def _words_in(text: str) -> set[str]:
    if text.isascii() and "\\" not in text:
        return set(text.encode().translate(_ONLY_LETTERS).decode().split())
    return set(_WORD.findall(text)) - {""}


def is_in_alphabet(word: str, code: str | None) -> bool:
    """Whether a word may be of a language, so far as its letters show."""
    if code is None:
        return False
    return word.isascii() or all(
        char in _letters(code) or not (char.isalpha() and is_spaced(char)) for char in word.lower()
    )


@from_plugins
def _letters(code: str) -> frozenset[str]:
    return frozenset("".join(phrases("*", code)) + ascii_lowercase)
