"""The fast paths of lists: a reply that is nothing but plain items, as they were asked for."""

import re

from parsewright.language import WordPattern, phrases
from parsewright.manager import from_plugins
from parsewright.text import has_marker, preamble_pattern

# Latin, Greek and Cyrillic.
_WORD = r"[A-Za-z0-9À-ÖØ-öø-ӿ]++"
_ITEM = rf"{_WORD}(?:[ .'/-]{_WORD})*+\+*+#?"
_NOT_A_YEAR = r"(?!\d{4}(?:(?<=[a-z] \d, ....)|(?<=[a-z] \d\d, ....)))"
_ROW = rf"{_ITEM}(?:, {_NOT_A_YEAR}{_ITEM})++|[A-Za-z]++(?:,[A-Za-z]++)++"
_PLAIN_ROW = WordPattern(lambda: rf"(?!{preamble_pattern()})(?:{_ROW})")
_TELLING_ROLES = (
    "verbs statement_openers interjections assent and or contrasts regrets softeners et_cetera "
    "name_endings listing no_items"
)
_TELLING_PHRASES = "chatter farewells and_more"

_LINE = r" (?:\*\*)?\w[^\n<`~]*+(?<!\s)"
_PLAIN_NUMBERS = re.compile(rf"1\.{_LINE}(?:\n\d++\.{_LINE})++")
_PLAIN_BULLETS = re.compile(rf"-{_LINE}(?:\n-{_LINE})++")
_COUNTING = tuple(f"{number}." for number in range(1, 100))


@from_plugins
def _telling_words() -> frozenset[str]:
    """A row with none of these words is neither a sentence nor has one around it."""
    roles = f"{_TELLING_ROLES} {_TELLING_PHRASES} wishes"
    return frozenset(re.split("[ ,!*]", phrase)[0] for phrase in phrases(roles))


def split_plain_row(text: str) -> list[str] | None:
    if _PLAIN_ROW.fullmatch(text) and _telling_words().isdisjoint(
        text.lower().replace(",", " ").split()
    ):
        return text.split(", " if " " in text else ",")
    return None


def split_plain_lines(text: str, style: str) -> list[str] | None:
    is_numbered = style == "numbered"
    if not (_PLAIN_NUMBERS if is_numbered else _PLAIN_BULLETS).fullmatch(text) or has_marker(text):
        return None
    markers, _, items = zip(*(line.partition(" ") for line in text.split("\n")), strict=True)
    is_in_order = not is_numbered or markers == _COUNTING[: len(markers)]
    return list(items) if is_in_order else None
