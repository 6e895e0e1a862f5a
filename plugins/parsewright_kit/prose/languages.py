"""Tells which table's language a stretch of text is in."""

import re
from string import ascii_lowercase

from parsewright.language import language_codes, lowered, phrases
from parsewright.manager import from_plugins
from parsewright.phrases import is_spaced

# A word of a spaced script, or one character of another. A LaTeX command is no word.
_WORD = re.compile(r"\\[a-zA-Z]++|([A-Za-zÀ-ÖØ-öø-\u0dff]++|[^\W\d_])")
_ONLY_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))
_VARIABLES = frozenset(ascii_lowercase)
_LEAST_SHARE = 0.25


@from_plugins
def _vocabulary(code: str | None) -> frozenset[str]:
    """The words of one language's table, or of all."""
    if code is None:
        return frozenset().union(*map(_vocabulary, language_codes()))
    return frozenset(_WORD.findall(lowered(" ".join(phrases("*", code)))))


def languages_of(text: str, preferred: str, *, least: int = 2) -> list[str]:
    """The languages that know most of a text's words, or none if it has no table.

    `preferred` is the only one if the text gives no sign of another. Beside unknown
    words, a language must know at least `least`.
    """
    words = _words_in(text)
    lower = lowered(words).split()
    spoken = _vocabulary(None).intersection(lower)
    if spoken <= _vocabulary(preferred):
        most, codes = len(spoken), [preferred]
    else:
        known = {code: len(spoken & _vocabulary(code)) for code in (preferred, *language_codes())}
        most = max(known.values())
        codes = [code for code in known if known[code] == most]
    # Names, variables and repeats tell nothing against a language, but take time to leave out.
    is_likely = _is_enough(most, len(lower), least) or _is_enough(
        most, len({*lower}.intersection(words.split()) - _VARIABLES), least
    )
    return codes if is_likely else []


def _is_enough(known: int, words: int, least: int) -> bool:
    return known >= words * _LEAST_SHARE and (known >= least or words <= known + (least < 3))


def _words_in(text: str) -> str:
    if text.isascii() and "\\" not in text:
        return text.encode().translate(_ONLY_LETTERS).decode()
    return " ".join(_WORD.findall(text))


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
