"""Finds the markers that announce an answer: tags, boxes and labels."""

import re
from dataclasses import dataclass

from parsewright.language import WordPattern, ends_with, phrases
from parsewright.manager import from_plugins
from parsewright_kit.prose.assertions import is_example
from parsewright_kit.prose.labels import (
    ANSWER,
    FINAL,
    LONGEST_OPENING,
    NAME_PARTS,
    QUALIFIERS,
    TOPIC,
    judge_label,
    names_answer,
)
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.search import WordSearch

_REACH = 100
_LONGEST_NAME = 28
_LONGEST_SLOT = 400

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

_TERM_BEFORE = re.compile(r"(?:[-−^/\d]|[+×] ?|\\(?:cdot|times|sqrt|frac|pm)[ {]?)\Z")
_TERM_AFTER = re.compile(r" ?(?:[+×] ?\w++|\^\{?\d|/\d++|\\(?:pi|cdot|times|sqrt|frac)\b)")

_ANSWERS = "answer verdicts scores"
_CONNECTOR = (
    r"(?:(?P<closer>[>\]】])[*:：]*+"
    r"|(?P<heading>[*_ \r]*+(?=\n))"
    r"|(?: [:about:](?: [\w'’-]++){1,12}?)??(?: ?[(（][^()（）\n]{1,40}[)）])?[*_\"']*+"
    r"(?: ?(?P<colon>[:：]|=(?!=)| [-–—] )|,?+ ?+(?P<copula>[:copulas topic_marks:])))"
)
_LINE_OPENING = WordPattern(rf"\W{{0,20}}+(?:\d{{1,2}}[.)]\W*+)?{QUALIFIERS}")
_LAST_SENTENCE = re.compile(r"(?s).*[.!?\n。！？](?:(?<![.!?])|[\"”'’)]?(?=\s))|")
_WORDS_ON_LINE = re.compile(r"\s*+[^\n]{0,400}?[^\W\d_]")
# A part's number or letter, as in "Part A:" or "(b)", is no sentence.
_PART = re.compile(r"[^:：]{0,14}(?:[)\d]|\b[A-Za-z]|\b[IVX]++)[:：]\W*+|\W*+\w{1,3}\)\W*+")
_NO_WORDS = WordPattern(r"\W*+(?:[:concluders:]\W*+)?")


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


class _Names:
    """The usual labels and signs, or else only a parser's own label."""

    def __init__(self, own: str | None) -> None:
        self.is_own = own is not None
        if own is None:
            name, signs = f"[:{_ANSWERS} overall option_names topics:]", f"|{_WORDLESS}"
            others = [phrases(role) for role in ("overall", "final", "option_names", "topics")]
            self.search = WordSearch([*phrases(_ANSWERS), *_SIGNS], *others)
        else:
            name, signs = r"(?<![^\W_])" * own.isascii() + f"(?i:{re.escape(own)})", ""
            self.search = WordSearch([own], (), (), (), ())
        label = rf"(?<!</)(?P<name>{name}(?: ?+[:{NAME_PARTS}:]){{0,2}}+){_CONNECTOR}"
        self.match = WordPattern(label + signs).match
        self.answers, overall, self.final, self.options, _ = self.search.groups
        self.strong, self.weighty = self.answers | overall, self.final | overall


_names = from_plugins(_Names)


class Markers:
    """A passage's markers from the last, less those that the later ones outrank."""

    __slots__ = ("_end", "_hits", "_names", "_passage", "least", "must_open_line")

    def __init__(self, passage: Passage, label: str | None) -> None:
        self._passage, self._end = passage, passage.end
        self._names = _names(label)
        self._hits = self._names.search.hits(passage.text, passage.start, passage.end)
        self.least = TOPIC
        self.must_open_line = False

    def previous(self) -> Marker | None:
        following = -1
        while self._hits:
            opener, place, _ = self._hits.pop()
            is_skipped = (
                place >= self._end
                or opener in self._names.final
                or (self.least > TOPIC and not self._may_count(opener, place, following))
            )
            following = opener
            if is_skipped or not (marker := self._at(opener, place)):
                continue
            self._end = marker.start
            if marker.is_spoken and self._hits:
                marker = self._with_outer(marker)
            if marker.weight >= self.least and (marker.opens_line or not self.must_open_line):
                return marker
        return None

    def _may_count(self, opener: int, place: int, following: int) -> bool:
        """A glance that spares most words a reading, once a topic can no longer count."""
        text, names = self._passage.text, self._names
        if self.must_open_line and place - text.rfind("\n", 0, place) > LONGEST_OPENING:
            return False
        if opener in names.strong or following in names.weighty or text[place - 1] in "<[【_":
            return True
        follows_final = self._hits and self._hits[-1][0] in names.weighty
        return bool(follows_final or opener in names.options) and _is_qualified(text, place)

    def _with_outer(self, inner: Marker) -> Marker:
        """In "Final answer: The answer is B", the outer marker takes the inner one's slot."""
        outer = None
        # The words of the inner label may be hits too.
        for opener, place, _ in reversed(self._hits[-4:]):
            if 0 < inner.start - place < LONGEST_OPENING and opener not in self._names.final:
                outer = self._at(opener, place)
                break
        if not outer or outer.is_closed:
            return inner
        if not _NO_WORDS.fullmatch(self._passage.text, outer.slot_start, inner.start):
            return inner
        self._end, outer.weight = outer.start, max(outer.weight, inner.weight)
        outer.slot_start, outer.slot_end = inner.slot_start, inner.slot_end
        return outer

    def _at(self, opener: int, place: int) -> Marker | None:
        passage, text, names = self._passage, self._passage.text, self._names
        if (found := names.match(text, place, passage.end)) is None:
            return None
        kind, name, end = found.lastgroup or "", found["name"], found.end()
        if not name:
            return _wordless(found, kind, passage)
        is_spoken = kind == "copula"
        if is_spoken and opener not in names.answers and not _is_qualified(text, place):
            return None
        opens_line = not is_spoken and _opens_line(text, place)
        if (kind == "heading" and not opens_line) or (
            not names.is_own and _is_remark(found, passage)
        ):
            return None
        lead, kind = _sentence_before(passage, place), found["closer"] or kind
        if not (label := judge_label(lead, name, kind, names.is_own, passage.language)):
            return None
        qualifiers, weight, language = label
        # "Updated total:" replaces what came before it, but may be a step towards a later answer.
        if weight == FINAL and self.least == ANSWER and not names_answer(name):
            weight = ANSWER
        start, slot_end = place - qualifiers, min(passage.end, end + _LONGEST_SLOT)
        if kind == ">" and (closing_tag := text.find("</", end, slot_end)) >= 0:
            return Marker(start, end, closing_tag, weight, opens_line, is_closed=True)
        return Marker(
            start, end, slot_end, weight, opens_line, is_spoken=is_spoken, language=language
        )


def _wordless(found: re.Match[str], kind: str, passage: Passage) -> Marker | None:
    start = found.start()
    if kind == "closing_a":
        return Marker(start + 1, *found.span(kind), TOPIC, opens_line=True)
    lead = _sentence_before(passage, start)
    opens_line = _opens_line(passage.text, start) or _PART.fullmatch(lead) is not None
    if not opens_line and is_example(lead):
        return None
    slot = _with_expression(found) if kind == "box" else found.span(kind)
    return Marker(start, *slot, ANSWER, opens_line, is_closed=True)


def _sentence_before(passage: Passage, place: int) -> str:
    before = _LAST_SENTENCE.match(passage.text, max(passage.start, place - _REACH), place)
    return passage.text[before.end() : place]  # type: ignore[union-attr]


def _with_expression(box: re.Match[str]) -> tuple[int, int]:
    """A box's slot, which takes in the formula if the box is only a term of it."""
    before = _TERM_BEFORE.search(box.string, max(0, box.start() - 12), box.start())
    after = _TERM_AFTER.match(box.string, box.end())
    return before.start() if before else box.start("box"), after.end() if after else box.end("box")


def is_cut_in_box(text: str) -> bool:
    return "\\boxed{" in (end := text[-_LONGEST_SLOT:]) and _OPEN_BOX.search(end) is not None


def _is_remark(label: re.Match[str], passage: Passage) -> bool:
    """A "Note:" gives a score in French, but in English the words after it are a remark."""
    word = label["name"].lower()
    if word not in phrases("notes") or not _WORDS_ON_LINE.match(label.string, label.end()):
        return False
    return not any(
        word in phrases("scores", code) for code in passage.languages_at(label.end())[:1]
    )


def _is_qualified(text: str, start: int) -> bool:
    return ends_with(text[max(0, start - _LONGEST_NAME) : start], "qualifiers final overall")


def _opens_line(text: str, start: int) -> bool:
    line = text.rfind("\n", 0, start) + 1
    return start - line < LONGEST_OPENING and bool(_LINE_OPENING.fullmatch(text, line, start))
