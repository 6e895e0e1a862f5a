"""Whether two keys may be names for the same thing."""

import re
from difflib import SequenceMatcher

_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])|[^\W_]++")
_LONGEST = 64


def may_be_same(first: str, second: str) -> bool:
    """Whether one name contains, abbreviates or misspells the other."""
    words = [[word.lower() for word in _WORD.findall(name[:_LONGEST])] for name in (first, second)]
    (short, short_words), (long, long_words) = sorted(
        (("".join(each), each) for each in words), key=lambda name: len(name[0])
    )
    if not short:
        return False
    is_contained = set(short_words) <= set(long_words) or (
        short in long and (len(short) > 3 or not short.isascii())
    )
    return is_contained or _abbreviates(short, long, long_words) or _misspells(short, long)


def _abbreviates(short: str, long: str, words: list[str]) -> bool:
    """As "qty" does "quantity", and "dob" does "date_of_birth"."""
    if len(short) < 2 or short[0] != long[0]:
        return False
    letters = iter(long)
    is_in_order = all(letter in letters for letter in short)
    is_usual = long.startswith(short) or not set(short[1:]) & set("aeiou") or len(words) > 1
    return is_in_order and (is_usual or len(short) <= 3)


def _misspells(short: str, long: str) -> bool:
    if len(short) < 3 or len(long) - len(short) > 3:
        return False
    return sorted(short) == sorted(long) or SequenceMatcher(None, short, long).ratio() >= 0.8
