"""Reads what stands in one marker's slot."""

import re
from dataclasses import dataclass

from parsewright.language import WordPattern
from parsewright_kit.prose.assertions import Judge
from parsewright_kit.prose.markers import Marker
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.sentences import STRESSED, VALUE, Sentence
from parsewright_kit.prose.spelling import Mention, Objection, agreed

LONGEST_VERDICT = 3
"""More words than this after a label are a sentence, rather than a value that we lack."""
_GOES_ON = WordPattern(rf"[=≈×÷]|(?![A-Z])(?:[:or:]|(?:\+|[:and ranges:]) ?{VALUE}\W*+\Z)")
_OPENS_STEPS = re.compile(r"\W{0,20}?\n1[.)] (?:[^\n]*+\n){1,12}?2[.)] ")
_LINES = re.compile(
    r"(?:\W|(?<=[</])\w++>)*+(?P<first>(?:[^\n.]++|(?<=[a-z])\.|\.(?![* ]++[A-Z]))*+\.?)"
    r"\W*+(?P<next>[^\n]*+)\W*+[^\n]*+"
)
_PADDING = r'(?:[\s:：]|\*\*|"""|</?[A-Za-z]++>)*+'
_BARE = re.compile(
    rf"{_PADDING}(?P<whole>(\()?(?P<value>(?:[^\s*()<.。]++|[. ](?=\w))++)(?(2)\)))"
    rf"(?:\*\*)?[.。]?{_PADDING}"
)


@dataclass(slots=True)
class Slot:
    """What a marker's slot holds: a value, an objection to one, or only words."""

    marker: Marker
    mention: Mention | None = None
    objection: Objection | None = None
    words: str = ""


def narrow(passage: Passage, marker: Marker) -> None:
    """What follows a slot's first sentence matters only after a colon, or if a value comes soon."""
    text, spelling = passage.text, passage.spelling
    if not (lines := _LINES.match(text, marker.slot_start, marker.slot_end)):
        return
    end, marker.slot_end = lines.end("first"), lines.end()
    if end < marker.slot_end and not lines["first"].rstrip("* \r").endswith((":", "：")):
        soon = min(marker.slot_end, lines.start("next") + spelling.longest)
        mentions = spelling.mentions(text, marker.slot_start, soon, passage.language)
        if all(mention.end <= end for mention in mentions):
            marker.slot_end = end


def read_slot(passage: Passage, marker: Marker) -> Slot:
    text, spelling, start, end = passage.text, passage.spelling, marker.slot_start, marker.slot_end
    bare = _BARE.fullmatch(text, start, end)
    exact = spelling.exact(bare["value"]) if bare else None
    if bare and exact and (marker.is_closed or not exact.is_faint):
        exact.start, exact.end = bare.span("whole")
        return Slot(marker, exact)
    if spelling.is_worked_out and _OPENS_STEPS.match(text, start, passage.end):
        return Slot(marker)
    sentences = [each for each in passage.part(start, end).sentences() if each.text.strip(":：")]
    if not sentences:
        return Slot(marker)
    while len(sentences) > 1 and _goes_on(*sentences[:2]):
        above, below = sentences[:2]
        sentences[:2] = [Sentence(f"{above.text} {below.text}", above.mentions + below.mentions)]
    first = sentences[0]
    try:
        if first.mentions and (found := _asserted(passage, marker, sentences)):
            return Slot(marker, found)
    except Objection as objection:
        return Slot(marker, objection=objection)
    if first.mentions and len(first.text.split()) <= 2 * LONGEST_VERDICT:
        doubt = Objection(first.mentions[0], reason="the words around it change it")
        return Slot(marker, objection=doubt)
    return Slot(marker, words=first.text.strip(":： ."))


def _goes_on(above: Sentence, below: Sentence) -> bool:
    """Whether a line is the rest of the one above, as "or x = -3" and "= 30" are."""
    is_open = above.mentions and below.mentions and not above.text.endswith((".", "。"))
    return bool(is_open and _GOES_ON.match(below.text))


def _asserted(passage: Passage, marker: Marker, sentences: list[Sentence]) -> Mention | None:
    first = sentences[0]
    if first.is_only_value:
        if len(sentences) > 1 and sentences[1].is_only_value:
            agreed(first.mentions + sentences[1].mentions)
        return first.mentions[0]
    # Any text may follow a heading such as "(B)".
    is_alone = len(first.mentions) == 1 and not first.is_question
    if is_alone and first.mentions[0].is_heading and first.text.lstrip(STRESSED)[0] == VALUE:
        return first.mentions[0]
    if marker.language:
        judge = Judge(passage.spelling, marker.language)
    else:
        judge = passage.judge_at(marker.slot_start, passage.text[marker.start : marker.slot_start])
    found = judge.asserted(first, is_slot=True)
    return found.mention if found else None
