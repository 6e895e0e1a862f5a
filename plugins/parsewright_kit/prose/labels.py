"""Whether the words of a label make it a marker, and of what weight."""

from functools import lru_cache
from typing import NamedTuple

from parsewright.language import WordPattern
from parsewright.manager import on_change
from parsewright_kit.prose.assertions import is_example, is_own_statement
from parsewright_kit.prose.languages import languages_of

TOPIC, ANSWER, FINAL = range(3)
"""The weights. A topic, such as "Category:", may answer another question."""

LONGEST_OPENING = 48
NAME_PARTS = "final overall qualifiers answer verdicts option_names"
QUALIFIERS = rf"(?:[:articles {NAME_PARTS}:][ '*_]*+)*"

_QUALIFIED = WordPattern(rf"(?<![a-z]){QUALIFIERS}\Z|\Z")
_OPENS_CLAUSE = WordPattern(r"(?:\A|[.!?,;:，；：(（—]| --? |[:concluders:])\W*+\Z")
_IN_OTHER_LABEL = WordPattern(r"[:answer verdicts scores overall topics:] ?[(（][^)）]*+\Z")
_FINAL = WordPattern("[:final overall:]")
_ANSWER = WordPattern("[:answer verdicts scores overall:]")
_ARTICLE = WordPattern("[:articles qualifiers final overall:]")
_SPOKEN = WordPattern(
    r"[:answer verdicts:]|[:qualifiers final:] ?[:option_names:]"
    r"|[:final overall:] ?[:scores topics:]"
)


class Label(NamedTuple):
    qualifiers: int
    """How many characters before its name belong to it."""
    weight: int
    language: str | None


def names_answer(name: str) -> bool:
    return _ANSWER.search(name) is not None


# Models word their labels in few ways.
@lru_cache(maxsize=1024)
def judge_label(lead: str, name: str, kind: str, is_own: bool, preferred: str) -> Label | None:
    """`lead` is the sentence before the name, and `kind` a bracket or what else comes after it.

    A label is a marker only if all its words are known: "Wrong answer" is none.
    """
    qualifiers = _QUALIFIED.search(lead, len(lead) - LONGEST_OPENING)[0]  # type: ignore[index]
    lead, name = lead.removesuffix(qualifiers), qualifiers + name
    weight, language = ANSWER, None
    if kind == "copula":
        if not (is_own or _SPOKEN.search(name)):
            return None
        if not (_ARTICLE.match(name) or _OPENS_CLAUSE.search(lead)):
            return None
        codes = languages_of(lead + name, preferred) or languages_of(name, preferred)
        language = codes[0] if codes else None
        counts = name[0].isupper() or is_own_statement(lead, language)
    elif kind in ("colon", "heading"):
        weight = ANSWER if is_own or names_answer(name) else TOPIC
        is_heading = lead.rstrip(" ").endswith(("#", "*"))
        opens_clause = is_heading if kind == "heading" else _OPENS_CLAUSE.search(lead)
        counts = bool(opens_clause) and not (is_example(lead) or _IN_OTHER_LABEL.search(lead))
    else:
        counts = lead.rstrip("_")[-1:] + kind in ("<>", "[]", "【】") and not is_example(lead)
    weight = FINAL if _FINAL.search(name) else weight
    return Label(len(qualifiers), weight, language) if counts else None


on_change(judge_label.cache_clear)
