"""The fast paths of lists: a plain row of items, and plain lists with prose around them."""

import re

from parsewright.language import WordPattern, phrases
from parsewright.manager import from_plugins
from parsewright.text import has_marker, preamble_pattern, retractions
from parsewright_kit.lists.commas import COMMAS
from parsewright_kit.lists.markers import MARKER, read_marker, split_inline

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

# A line that is no item, and that `UnmarkedLists` would not take for a rival to one. A property
# test holds the two together.
_PROSE = (
    rf"(?:[^\W\d_]\w|(?=\S|\A \S)(?![-*•] |1\. |{MARKER}| ?[\[{{](?:[^\n]*\"|\s|\Z)|\ufeff))"
    rf"(?:[^\n]*+(?<=[.!?。])|(?![^\n]*: )[^\n]*+|[^\n{COMMAS}]*+(?![^\n]))"
)
_TEXT = r" ++(?:\*\*[^\s*]|[^\s.…*-])[^\n]*+"
# A list that begins at 2 may have its first item in the prose.
_SECTION = WordPattern(
    rf"(?P<prose>(?:{_PROSE}\n*+)*+)(?:\Z|(?P<list>(?:\A )?(?:"
    rf"(?P<sign>[-*•]){_TEXT}(?:\n++(?P=sign){_TEXT})*+"
    rf"|(?P<first>[13-9])[.)]{_TEXT}(?:\n++[0-9]{{1,3}}[.)]{_TEXT})*+))(?:\n\n++|\s*+\Z))"
)
_COUNTING = [*map(str, range(200))]
_ITEM_NUMBER = re.compile(r"\n([0-9]++)[.)]")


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
    """The items of a reply that is only a plain list in that style."""
    found = read_plain_list(text, style)
    return found[0] if found and not found[1] else None


def read_plain_list(text: str, style: str) -> tuple[list[str], bool] | None:
    """The items of a reply's only list, and whether it has prose around it or another style."""
    sections = plain_sections(text, most=1)
    if not sections or has_marker(text):
        return None
    [section] = sections
    has_more = section.end() < len(text)
    if has_more and retractions.RETRACTION.match(text, section.end("list")):
        return None
    is_mended = has_more or bool(section["prose"]) or style_of(section) != style
    return items_of(section["list"]), is_mended


def plain_sections(text: str, most: int = 100) -> list[re.Match[str]]:
    """Each list, if a reply has only lists of one-line items and prose that is set apart."""
    sections: list[re.Match[str]] = []
    position, has_code = 0, "`" in text
    while position < len(text):
        found = _SECTION.match(text, position)
        if not found or (has_code and "`" in found["prose"]):
            return []
        if found["list"]:
            is_apart = found["prose"] or not position
            if len(sections) == most or not (is_apart and _is_whole(found)):
                return []
            sections.append(found)
        position = found.end()
    return [] if (has_code and "```" in text) or "~~~" in text else sections


def style_of(section: re.Match[str]) -> str:
    return "bulleted" if section["sign"] else "numbered"


def items_of(plain_list: str) -> list[str]:
    sign, _, rest = plain_list.lstrip().partition(" ")
    items = rest.split("\n" + sign) if len(sign) == 1 else _ITEM_NUMBER.split(rest)[::2]
    return [*map(str.strip, items)]


def _is_whole(section: re.Match[str]) -> bool:
    """Whether no item can be hiding in the prose, nor any number be missing."""
    lone = "\n" not in section["list"] and read_marker(section["list"])
    if lone and len(split_inline(lone)) > 1:
        return False
    if sign := section["sign"]:
        return f" {sign} " not in section["prose"].rstrip().rpartition("\n")[2]
    numbers = _ITEM_NUMBER.findall(section.string, *section.span("list"))
    second = int(section["first"]) + 1
    return numbers == _COUNTING[second : second + len(numbers)]
