"""Finds the markers that announce an answer: tags, boxes and labels."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from parsewright.language import WordPattern, phrases
from parsewright.manager import from_plugins
from parsewright_kit.prose.search import WordSearch

_NAME_PARTS = "final qualifiers answer verdicts option_names"
_NAMES = "answer verdicts scores overall topics option_names"
_REACH = 100
_LONGEST_SLOT = 400
_BRACES = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})"
# These need no words, and hold their whole slot.
_WORDLESS = re.compile(
    rf"\\(?:boxed|fbox)\s*+\{{({_BRACES}{{0,400}}+)\}}|\[\[([^\[\]\n]{{1,80}}+)\]\]"
    r"|####[ \t]++(?=[-$\d][^\s]*+[ \t\r]*+$)(\S++)",
    re.MULTILINE,
)
_OPEN_BOX = re.compile(rf"\\boxed\{{{_BRACES}*+(?:\{{[^{{}}]*+)?\Z")
_CLOSING_A = re.compile(r"\nA: ([^\n]++)\s*+\Z")
_OPENS_LINE = re.compile(r"(?:\A|\n)[^\w\n]*+(?:\d{1,2}[.)][^\w\n]*+)?\Z")
_ENDS_SENTENCE = re.compile(r"[.!?][\"”'’)]?(?=\s)|[\n。！？]")


class Weight(IntEnum):
    TOPIC = 1
    """It names a kind of thing, as "Category:" does, and so may answer another question."""
    ANSWER = 2
    FINAL = 3


class Marker(NamedTuple):
    start: int
    slot: tuple[int, int]
    weight: Weight = Weight.ANSWER
    is_closed: bool = False
    """Whether the slot ends where its span does. Otherwise it ends with its sentence."""
    opens_line: bool = False
    is_spoken: bool = False
    """Whether it is words of a sentence, such as "the answer is"."""


class _Labels:
    def __init__(self, names: str, spoken: str, openers: Iterable[str] = ()) -> None:
        """Any of `names` counts before a colon, and one of `spoken` before "is" too."""
        qualifiers = rf"(?:[:articles {_NAME_PARTS}:][ '*_]*+)*"
        self.qualified = WordPattern(rf"(?P<before>{qualifiers})\Z")
        label = WordPattern(
            rf"(?P<name>{names})(?P<after>(?: ?[:{_NAME_PARTS}:]){{0,2}})"
            r"(?:(?P<closer>[>\]】])[*:：]*+"
            r"|(?P<heading>[*_ \r]*+(?=\n))"
            r"|(?: [:about:](?: [\w'’-]++){1,12}?)??(?: ?[(（][^()（）\n]{1,40}[)）])?[*_\"']*+"
            r"(?: ?(?P<colon>[:：]|=(?!=)| [-–—] )|,? ?(?P<copula>[:copulas topic_marks:])))"
        )
        self.label = WordSearch(label, openers)
        self.spoken = WordPattern(spoken)


_FINAL = WordPattern("[:final overall:]")
_ANSWER = WordPattern("[:answer verdicts scores overall:]")
_OPENS_CLAUSE = WordPattern(r"(?:\A|[\n.!?,;:。！？，；：(（—]| --? |[:concluders:])[^\w\n]*+\Z")
_ARTICLE = WordPattern("[:articles qualifiers final:]")
_SPOKEN = (
    r"[:answer verdicts:]|[:qualifiers final:] ?[:option_names:]"
    r"|[:final overall:] ?[:scores topics:]"
)


@from_plugins
def _labels(label: str | None) -> _Labels:
    if label is None:
        return _Labels(f"[:{_NAMES}:]", _SPOKEN, phrases(_NAMES))
    name = rf"(?<![^\W_])(?i:{re.escape(label)})" if label.isascii() else f"(?i:{re.escape(label)})"
    return _Labels(name, name)


def find_markers(text: str, start: int, end: int, label: str | None) -> Iterator[Marker]:
    if label is None:
        for found in _WORDLESS.finditer(text, start, end):
            slot = found.span(found.lastindex or 0)
            yield Marker(
                found.start(), slot, is_closed=True, opens_line=_opens_line(text, found.start())
            )
        if found_a := _CLOSING_A.search(text, max(start, end - _REACH), end):
            yield Marker(found_a.start() + 1, found_a.span(1), Weight.TOPIC, opens_line=True)
    labels = _labels(label)
    for found in labels.label.finditer(text, start, end):
        if marker := _labelled(found, labels, start, end, is_own=label is not None):
            yield marker


def sentence_before(text: str, start: int) -> str:
    return _ENDS_SENTENCE.split(text[max(0, start - _REACH) : start])[-1]


def is_cut_in_box(text: str) -> bool:
    return _OPEN_BOX.search(text, max(0, len(text) - _LONGEST_SLOT)) is not None


def _opens_line(text: str, start: int) -> bool:
    return _OPENS_LINE.search(text[max(0, start - 20) : start]) is not None


def _labelled(
    found: re.Match[str], labels: _Labels, first: int, last: int, *, is_own: bool
) -> Marker | None:
    """A label is a marker only if all the words of its name are known: "Wrong answer" is none."""
    text = found.string
    qualified = labels.qualified.search(text, max(first, found.start() - 48), found.start())
    start = qualified.start() if qualified else found.start()
    name, before = text[start : found.end("after")], text[max(first, start - _REACH) : start]
    weight = Weight.ANSWER if is_own or _ANSWER.search(name) else Weight.TOPIC
    if _FINAL.search(name):
        weight = Weight.FINAL
    slot = found.end(), min(last, found.end() + _LONGEST_SLOT)
    marker = Marker(start, slot, weight, False, _opens_line(text, start))
    if found["closer"]:
        return _bracketed(marker, found, before)
    if found["copula"]:
        is_spoken = labels.spoken.search(name)
        is_owned = not (_ARTICLE.match(name) or _OPENS_CLAUSE.search(before))
        spoken = marker._replace(
            weight=max(weight, Weight.ANSWER), opens_line=False, is_spoken=True
        )
        return spoken if is_spoken and not is_owned else None
    if found["heading"] is not None:
        return marker if marker.opens_line and before.rstrip(" ").endswith(("#", "*")) else None
    return marker if _OPENS_CLAUSE.search(before) else None


def _bracketed(marker: Marker, found: re.Match[str], before: str) -> Marker | None:
    """`<answer>`, `[RESULT]` or `【答案】`."""
    opener = before.rstrip("_")[-1:]
    if opener + found["closer"] not in ("<>", "[]", "【】"):
        return None
    marker = marker._replace(weight=max(marker.weight, Weight.ANSWER))
    if opener != "<":
        return marker
    end = found.string.find("</", *marker.slot)
    return marker if end < 0 else marker._replace(slot=(marker.slot[0], end), is_closed=True)
