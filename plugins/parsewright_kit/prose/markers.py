"""Finds the markers that announce an answer: tags, boxes and labels."""

import re
from dataclasses import dataclass
from functools import lru_cache

from parsewright.language import WordPattern, phrases
from parsewright.manager import from_plugins, on_change
from parsewright_kit.prose.assertions import is_example, is_own_statement
from parsewright_kit.prose.languages import languages_of
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.search import WordSearch

TOPIC, ANSWER, FINAL = range(3)
"""A marker's weight. A topic, such as "Category:", may answer another question."""

_REACH = 100
_LONGEST_SLOT = 400
_REMEMBERED_WORDINGS = 1024

_BRACES = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})"
_OPEN_BOX = re.compile(rf"\\boxed\{{{_BRACES}*+(?:\{{[^{{}}]*+)?\Z")
# These need no words, and hold their whole slot.
_SIGNS = ("\\boxed", "\\fbox", "[[", "####", "\nA: ")
_WORDLESS = (
    rf"\\(?:boxed|fbox)\s*+\{{(?P<box>{_BRACES}{{0,400}}+)\}}"
    r"|\[\[(?P<brackets>[^\[\]\n]{1,80}+)\]\]"
    r"|####[ \t]++(?=[-$\d]\S*+[ \t\r]*+(?m:$))(?P<hashes>\S++)"
    r"|\nA: (?P<closing_a>[^\n]{1,96}+)(?=\s*+\Z)"
)

_NAMES = "answer verdicts scores overall topics option_names"
_NAME_PARTS = "final qualifiers answer verdicts option_names"
_AFTER_NAME = (
    r"(?:(?P<closer>[>\]】])[*:：]*+"
    r"|(?P<heading>[*_ \r]*+(?=\n))"
    r"|(?: [:about:](?: [\w'’-]++){1,12}?)??(?: ?[(（][^()（）\n]{1,40}[)）])?[*_\"']*+"
    r"(?: ?(?P<colon>[:：]|=(?!=)| [-–—] )|,? ?(?P<copula>[:copulas topic_marks:])))"
)
_QUALIFIERS = rf"(?:[:articles {_NAME_PARTS}:][ '*_]*+)*"
_QUALIFIED = WordPattern(rf"{_QUALIFIERS}\Z")
_LINE_OPENING = WordPattern(rf"\W{{0,20}}+(?:\d{{1,2}}[.)]\W*+)?{_QUALIFIERS}")
_LAST_SENTENCE = re.compile(r"(?s).*(?:[.!?][\"”'’)]?(?=\s)|[\n。！？])|")
_NO_WORDS = WordPattern(rf"\W*+(?:[:concluders:]\W*+)?{_QUALIFIERS}")
_OPENS_CLAUSE = WordPattern(r"(?:\A|[.!?,;:，；：(（—]| --? |[:concluders:])\W*+\Z")
_FINAL = WordPattern("[:final overall:]")
_ANSWER = WordPattern("[:answer verdicts scores overall:]")
_ARTICLE = WordPattern("[:articles qualifiers final:]")
_SPOKEN = WordPattern(
    r"[:answer verdicts:]|[:qualifiers final:] ?[:option_names:]"
    r"|[:final overall:] ?[:scores topics:]"
)


@dataclass(slots=True)
class Marker:
    start: int
    slot_start: int
    slot_end: int
    weight: int
    opens_line: bool
    is_closed: bool = False
    """Whether the slot ends where its span does. Otherwise it ends with its sentence."""
    is_spoken: bool = False
    """Whether it is words of a sentence, such as "the answer is"."""
    language: str | None = None
    """That of its sentence, if it is spoken."""


class Labels:
    """Finds the usual labels and signs, or else only a parser's own label."""

    def __init__(self, own: str | None) -> None:
        self._is_own = own is not None
        if own is None:
            name, signs, openers = f"[:{_NAMES}:]", f"|{_WORDLESS}", [*phrases(_NAMES), *_SIGNS]
        else:
            name = r"(?<![^\W_])" * own.isascii() + f"(?i:{re.escape(own)})"
            signs, openers = "", [own]
        label = rf"(?P<name>{name}(?: ?[:{_NAME_PARTS}:]){{0,2}}){_AFTER_NAME}"
        self.findall = WordSearch(WordPattern(label + signs), openers).findall

    def take_last(
        self, found: list[re.Match[str]], passage: Passage, *, must_open_line: bool
    ) -> Marker | None:
        """Take the last match off the list, and give the marker that it is, if it is one."""
        last = found.pop()
        # In "Final answer: The answer is B", the outer marker takes the inner one's slot.
        is_inner = (
            found
            and last.lastgroup == "copula"
            and _NO_WORDS.fullmatch(passage.text, found[-1].end(), last.start())
        )
        if not is_inner:
            return self._marker(last, passage, must_open_line)
        inner, outer = self._marker(last, passage), self._marker(found[-1], passage)
        if inner is None or outer is None or outer.is_closed:
            return None if must_open_line else inner
        found.pop()
        outer.slot_start, outer.slot_end = inner.slot_start, inner.slot_end
        outer.weight = max(outer.weight, inner.weight)
        return outer if outer.opens_line or not must_open_line else None

    def _marker(
        self, found: re.Match[str], passage: Passage, must_open_line: bool = False
    ) -> Marker | None:
        text, kind, (start, end) = passage.text, found.lastgroup or "", found.span()
        if kind == "closing_a":
            return Marker(start + 1, *found.span(kind), TOPIC, opens_line=True)
        opens_line = kind != "copula" and _opens_line(text, start)
        if not opens_line and (must_open_line or kind == "heading"):
            return None
        lead = "" if opens_line and not found["name"] else _sentence_before(passage, start)
        if not found["name"]:
            is_meant = opens_line or not is_example(lead)
            return Marker(start, *found.span(kind), ANSWER, opens_line, True) if is_meant else None
        ending = found["closer"] or kind
        worded = judge_wording(lead, found["name"], ending, self._is_own, passage.language)
        if not worded:
            return None
        qualifiers, weight, language = worded
        slot_end = min(passage.end, end + _LONGEST_SLOT)
        closing_tag = text.find("</", end, slot_end) if found["closer"] == ">" else -1
        if closing_tag >= 0:
            return Marker(start - qualifiers, end, closing_tag, weight, opens_line, True)
        is_spoken = kind == "copula"
        return Marker(
            start - qualifiers, end, slot_end, weight, opens_line, False, is_spoken, language
        )


labels_for = from_plugins(Labels)


@lru_cache(_REMEMBERED_WORDINGS)  # Models word their markers in few ways.
def judge_wording(
    lead: str, name: str, kind: str, is_own: bool, preferred: str
) -> tuple[int, int, str | None] | None:
    """How much of `lead` belongs to the name, the marker's weight, and its language.

    A label is a marker only if all the words of its name are known: "Wrong answer" is none.
    """
    qualifiers = _QUALIFIED.search(lead, max(0, len(lead) - 48))[0]  # type: ignore[index]
    lead, name = lead.removesuffix(qualifiers), qualifiers + name
    weight, language = ANSWER, None
    if kind == "copula":
        is_owned = not (_ARTICLE.match(name) or _OPENS_CLAUSE.search(lead))
        if is_owned or not (is_own or _SPOKEN.search(name)):
            return None
        codes = languages_of(lead + name, preferred) or languages_of(name, preferred)
        language = codes[0] if codes else None
        counts = name[0].isupper() or is_own_statement(lead, language)
    elif kind in ("colon", "heading"):
        weight = ANSWER if is_own or _ANSWER.search(name) else TOPIC
        is_heading = lead.rstrip(" ").endswith(("#", "*"))
        opens_clause = is_heading if kind == "heading" else _OPENS_CLAUSE.search(lead)
        counts = bool(opens_clause) and not is_example(lead)
    else:
        counts = lead.rstrip("_")[-1:] + kind in ("<>", "[]", "【】") and not is_example(lead)
    weight = FINAL if _FINAL.search(name) else weight
    return (len(qualifiers), weight, language) if counts else None


on_change(judge_wording.cache_clear)


def is_cut_in_box(text: str) -> bool:
    return "\\boxed{" in (end := text[-_LONGEST_SLOT:]) and _OPEN_BOX.search(end) is not None


def _opens_line(text: str, start: int) -> bool:
    return _LINE_OPENING.fullmatch(text, text.rfind("\n", 0, start) + 1, start) is not None


def _sentence_before(passage: Passage, start: int) -> str:
    before = _LAST_SENTENCE.match(passage.text, max(passage.start, start - _REACH), start)
    return passage.text[before.end() : start]  # type: ignore[union-attr]
