"""Whether the words of a label make it a marker, and of what weight."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from parsewright.language import LowerCasePattern, last_phrases, lowered, phrases
from parsewright.manager import on_change
from parsewright_kit.prose.assertions import is_example, is_own_statement
from parsewright_kit.prose.languages import languages_of

TOPIC, ANSWER, FINAL = range(3)
"""The weights. A topic, such as "Category:", may answer another question."""

LONGEST_OPENING = 48
NAME_PARTS = "final overall qualifiers answer verdicts option_names"

_REACH = 100
_QUALIFIERS = f"articles {NAME_PARTS}"
_OPENERS = {"tag": "<", "bracket": "[", "lenticular": "【"}

_TAG = "<[:answer topics:]>"
_LAST_SENTENCE = re.compile(r"(?s).*[.!?\n。！？](?:(?<![.!?])|[\"”'’)]?(?=\s))|")
_LINE_OPENING = LowerCasePattern(
    rf"(?:{_TAG})?+\W{{0,20}}+(?:\d{{1,2}}[.)]\W*+)?+(?:[:{_QUALIFIERS}:][ '*]*+)*+"
)
# A part's number or letter, as in "Part A:" or "(b)", is no sentence.
_PART = re.compile(r"[^:：]{0,14}(?:[)\d]|\b[A-Za-z]|\b[IVX]++)[:：]\W*+|\W*+\w{1,3}\)\W*+")
_OPENS_CLAUSE = LowerCasePattern(rf"(?:\A|[.!?,;:，；：(（—]| --? |[:concluders:]|{_TAG})\W*+\Z")
_IN_OTHER_LABEL = LowerCasePattern(r"[:answer verdicts scores overall topics:] ?[(（][^)）]*+\Z")
_FINAL = LowerCasePattern("[:final overall:]")
_REVISION = LowerCasePattern("[:revisions:]")
_ANSWER = LowerCasePattern("[:answer verdicts scores overall:]")
_ARTICLE = LowerCasePattern("[:articles qualifiers final overall:]")
_SPOKEN = LowerCasePattern(
    r"[:answer verdicts:]|[:qualifiers final:] ?[:option_names:]"
    r"|[:final overall:] ?[:scores topics:]"
)


@dataclass(slots=True, frozen=True)
class Label:
    opens_line: bool
    weight: int = ANSWER
    weight_before_answer: int = ANSWER
    """Its weight if an answer follows: "Final total:" is then a rival, "Updated total:" a step."""
    qualifiers: int = 0
    """How many characters before its name belong to it."""
    is_spoken: bool = False
    """Whether it is words of a sentence, such as "the answer is"."""
    language: str | None = None
    """That of its sentence, if it is spoken."""
    may_be_remark: bool = False


def lead_before(text: str, start: int, place: int) -> str:
    """A short line up to a place, with its line break, or else what follows its last full stop."""
    first = place - _REACH if place - start > _REACH else start
    line = text.rfind("\n", first, place) + 1 or first
    if place - line < LONGEST_OPENING:
        return text[line - 1 : place] if line > first else "\n" + text[line:place]
    stop = text.rfind(". ", line, place) + 1 or text.rfind("。", line, place) + 1
    return text[stop or line : place]


def _last_sentence(text: str) -> str:
    return text[_LAST_SENTENCE.match(text).end() :]  # type: ignore[union-attr]


def _opens_line(lead: str) -> bool:
    return lead.startswith("\n") and _LINE_OPENING.fullmatch(lowered(lead), 1) is not None


def judge_sign(lead: str) -> bool | None:
    """Whether a marker that needs no words opens its line. None if it is only an example."""
    if _opens_line(lead) or _PART.fullmatch(sentence := _last_sentence(lead)):
        return True
    return None if is_example(sentence) else False


# Models word their labels in few ways.
@lru_cache(maxsize=1024)
def judge_label(lead: str, name: str, kind: str, is_own: bool, preferred: str) -> Label | None:
    """`lead` is what `lead_before` gives for the name, and `kind` what comes after it.

    A label is a marker only if all its words are known: "Wrong answer" is none.
    """
    is_spoken = kind == "copula"
    opens_line = not is_spoken and _opens_line(lead)
    if kind == "heading" and not opens_line:
        return None
    sentence = _last_sentence(lead)
    qualifiers = last_phrases(sentence[-LONGEST_OPENING:], _QUALIFIERS)
    lead, whole = sentence.removesuffix(qualifiers), qualifiers + name
    if not is_spoken and (not _stands_as_label(lead, kind) or is_example(lead)):
        return None
    words, language = _weigh(whole, preferred), None
    if is_spoken:
        if not (is_own or words.may_be_spoken):
            return None
        if not (words.has_article or _OPENS_CLAUSE.search(lowered(lead))):
            return None
        codes = words.languages
        if len(codes) != 1:
            codes = languages_of(lead + whole, preferred) or codes
        language = codes[0] if codes else None
        if not (whole[0].isupper() or is_own_statement(lead, language)):
            return None
    weight, before_answer = words.weight, words.weight_before_answer
    if weight == TOPIC and (is_own or kind not in ("colon", "heading")):
        weight = before_answer = ANSWER
    may_be_remark = not is_own and name.lower() in phrases("notes")
    return Label(
        opens_line, weight, before_answer, len(qualifiers), is_spoken, language, may_be_remark
    )


class _Words(NamedTuple):
    weight: int
    weight_before_answer: int
    has_article: bool
    may_be_spoken: bool
    languages: list[str]


@lru_cache(maxsize=256)
def _weigh(label: str, preferred: str) -> _Words:
    words = lowered(label)
    weight = before_answer = ANSWER if _ANSWER.search(words) else TOPIC
    if _FINAL.search(words):
        before_answer = FINAL if weight == ANSWER else TOPIC if _REVISION.search(words) else ANSWER
        weight = FINAL
    has_article, may_be_spoken = bool(_ARTICLE.match(words)), bool(_SPOKEN.search(words))
    codes = languages_of(label, preferred)
    return _Words(weight, before_answer, has_article, may_be_spoken, codes)


def _stands_as_label(lead: str, kind: str) -> bool:
    if kind in _OPENERS:
        return lead.rstrip("_").endswith(_OPENERS[kind])
    is_heading = lead.rstrip(" ").endswith(("#", "*"))
    lead = lowered(lead)
    opens_clause = is_heading if kind == "heading" else _OPENS_CLAUSE.search(lead)
    return bool(opens_clause) and not _IN_OTHER_LABEL.search(lead)


def forget_labels() -> None:
    judge_label.cache_clear()
    _weigh.cache_clear()


on_change(forget_labels)
