"""The fast paths of lists: a plain row of items, and plain lists with prose around them."""

import re

from parsewright.language import WordPattern, phrases
from parsewright.manager import from_plugins
from parsewright.text import preamble_pattern
from parsewright_kit.lists.commas import COMMAS
from parsewright_kit.lists.markers import MARKER, has_inner_bullet, read_marker, split_inline

# Latin, Greek and Cyrillic.
_WORD = r"[A-Za-z0-9À-ÖØ-öø-ӿ]++"
_ITEM = rf"{_WORD}(?:[ .'/-]{_WORD})*+\+*+#?"
_NOT_A_YEAR = r"(?!\d{4}(?:(?<=[a-z] \d, ....)|(?<=[a-z] \d\d, ....)))"
_ROW = rf"{_ITEM}(?:, {_NOT_A_YEAR}{_ITEM})++|[A-Za-z]++(?:,[A-Za-z]++)++"
_PLAIN_ROW = WordPattern(lambda: rf"(?!{preamble_pattern()})(?:{_ROW})")
_TELLING_ROLES = (
    "verbs statement_openers interjections assent and or contrasts regrets softeners et_cetera "
    "name_endings listing no_items chatter farewells and_more wishes"
)

_ANY_MARKER = re.sub(r"\(\?P<\w+>|\(\?\(\w+\)", "(?:", MARKER)  # Groups slow each branch down.
# A line that is no item, and that `UnmarkedLists` would not take for a rival to one. A property
# test holds the two together.
_PROSE = (
    r"(?:(?:|#++ |\*\*)[^\W\d_]\w"
    rf"|(?=\S|\A \S)(?![-*•] |1\. |{_ANY_MARKER}| ?[\[{{](?:.*\"|\s|\Z)"
    r"""| ?(?:[\ufeff<]|["“'「]++ ?[-*+•–<\d])))"""
    rf"(?:.*+(?<=[.!?。])|(?!.*: ).*+|[^\n{COMMAS}]*+(?!.)|.*[.!?。][* ]*+\r?(?!.))"
)
_TEXT = r" ++(?:[^\s.…*-]|\*\*?+[^\s*]).*+"
_SECTION = WordPattern(
    rf"(?m)(?P<prose>(?:^{_PROSE}\s*+)*+)(?:\Z|^(?P<list>(?:\A |)(?:"
    rf"(?P<sign>[-*•]){_TEXT}(?:\s*+^(?P=sign){_TEXT})*+"
    rf"|(?P<first>[1-9])[.)]{_TEXT}(?:\s*+^[0-9]{{1,3}}+[.)]{_TEXT})*+))"
    r"(?:\s*+\Z|\n[ \t\r]*+\n\s*+))"
)
_MOST_LISTS = 100
_COUNTING = [*map(str, range(200))]
_ITEM_NUMBER = re.compile(r"\n([0-9]++)[.)]")

PlainList = tuple[int, int, str, list[str]]
"""Its start, end, style and unstripped items."""


@from_plugins
def _telling_words() -> frozenset[str]:
    """A row with none of these words is neither a sentence nor has one around it."""
    return frozenset(re.split("[ ,!*]", phrase)[0] for phrase in phrases(_TELLING_ROLES))


def split_plain_row(text: str) -> list[str] | None:
    if _PLAIN_ROW.fullmatch(text) and _telling_words().isdisjoint(
        text.lower().replace(",", " ").split()
    ):
        return text.split(", " if " " in text else ",")
    return None


def plain_lists(text: str) -> list[PlainList]:
    """A reply's lists, if each item is one line and any prose is set apart."""
    lists: list[PlainList] = []
    position, has_code = 0, "`" in text
    while position < len(text):
        if not (found := _SECTION.match(text, position)):
            return []
        prose, source, sign, first = found.groups()
        if (has_code and "`" in prose) or (position and not prose):
            return []
        if source:
            if len(lists) == _MOST_LISTS or ("\n" not in source and _has_inline_items(source)):
                return []
            start, rest = position + len(prose), source.lstrip()[2:]
            if sign:
                if sign in prose and has_inner_bullet(prose, sign):
                    return []
                style, items = "bulleted", rest.split("\n" + sign)
            else:
                pieces = _ITEM_NUMBER.split(rest)
                if not _counts_up(pieces[1::2], int(first), bool(lists)):
                    return []
                style, items = "numbered", pieces[::2]
            lists.append((start, start + len(source.rstrip()), style, items))
        position = found.end()
    has_fence = (has_code and "```" in text) or ("~" in text and "~~~" in text)
    return [] if has_fence else lists


def _has_inline_items(line: str) -> bool:
    marker = read_marker(line)
    return marker is not None and len(split_inline(marker)) > 1


def _counts_up(numbers: list[str], first: int, follows_list: bool) -> bool:
    """Whether no number is missing. Before a first list that begins at 2, an item may be."""
    is_in_order = numbers == _COUNTING[first + 1 : first + 1 + len(numbers)]
    return is_in_order and (first != 2 or follows_list)
