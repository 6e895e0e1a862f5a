"""Reads the slots of the markers from the last, and decides between those that differ."""

import re
from dataclasses import dataclass

from parsewright import OutputParserException
from parsewright.errors import excerpt
from parsewright.language import WordPattern
from parsewright.text import retractions
from parsewright_kit.prose.assertions import Judge
from parsewright_kit.prose.labels import ANSWER, FINAL, TOPIC
from parsewright_kit.prose.markers import Marker, Markers
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.sentences import STRESSED, VALUE, Sentence
from parsewright_kit.prose.spelling import Mention, Objection, agree, agreed

_MOST_MARKERS = 200
_LONGEST_VERDICT = 3
"""More words than this after a label are a sentence, rather than a value that we lack."""
_ANNOUNCES = WordPattern(r"\W*+[:announcing:]")
_SECOND_THOUGHT = WordPattern(rf"(?=[.!,(—\n。！，]),?{retractions.RETRACTION.source}")
_GOES_ON = WordPattern(rf"[=≈×÷]|\+ ?{VALUE}|(?![A-Z])[:or and ranges:]")
_ONE_LINE = re.compile(r'[*: \r\n`"$\\\]]*+[^\n]*+[*: \r\n`"$\\\]]*+')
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
class _Slot:
    """What a marker's slot holds: a value, an objection to one, or only words."""

    marker: Marker
    mention: Mention | None = None
    objection: Objection | None = None
    words: str = ""


def read_marked(passage: Passage, label: str | None) -> Mention | None:
    chosen, wordy = _outranking(passage, Markers(passage, label))
    for slot in wordy:
        if _gives_other_verdict(slot, chosen, passage):
            reason = f"expected {passage.spelling.expected}, found {excerpt(slot.words)}"
            raise OutputParserException(reason, offset=slot.marker.slot_start)
    if not chosen:
        return None
    if chosen[0].objection:
        raise chosen[0].objection
    if len(chosen) == 1:
        return chosen[0].mention
    return agreed([slot.mention for slot in reversed(chosen) if slot.mention])


def _outranking(passage: Passage, markers: Markers) -> tuple[list[_Slot], list[_Slot]]:
    """From the last: the slots that count, and those with only words. The outranked go unread."""
    chosen: list[_Slot] = []
    wordy: list[_Slot] = []
    seen: set[str] = set()
    last = None
    while marker := markers.previous():
        if marker.weight == TOPIC and _is_working(passage, marker):
            continue
        if marker.slot_end - marker.slot_start > passage.spelling.longest:
            _narrow(passage, marker)
        if (last or wordy) and _is_repeat(passage, marker, seen):
            continue
        slot = _read(passage, marker)
        if not (slot.mention or slot.objection):
            wordy.append(slot)
        elif last is None:
            last, chosen = marker, [slot]
            is_own_line = marker.opens_line and marker.weight > TOPIC
            markers.require(
                marker.weight, opening_line=is_own_line and _is_last_line(passage, marker)
            )
        elif _repeats(slot, chosen, markers.least) or not _is_taken_back(
            marker, last, passage.text
        ):
            if marker.weight > markers.least:
                # A topic on the last line is a rival to all but a final answer.
                stays = marker.weight < FINAL and _is_last_line(passage, last)
                chosen = chosen[:1] if stays else []
                markers.require(marker.weight)
            chosen.append(slot)
    return chosen, wordy


def _repeats(slot: _Slot, chosen: list[_Slot], weight: int) -> bool:
    first, second = slot.mention, chosen[0].mention
    return slot.marker.weight == weight and bool(first and second and agree(first, second))


def _is_working(passage: Passage, marker: Marker) -> bool:
    """Anywhere but on the first or last line, "Total:" is a step of the working."""
    return passage.spelling.is_worked_out and not (
        _is_last_line(passage, marker) or _is_first_line(passage, marker)
    )


def _narrow(passage: Passage, marker: Marker) -> None:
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


def _is_repeat(passage: Passage, marker: Marker, seen: set[str]) -> bool:
    """A model that is stuck repeats its markers."""
    count = len(seen)
    seen.add(passage.text[marker.start : marker.slot_end])
    if len(seen) >= _MOST_MARKERS:
        reason = f"expected one answer, found more than {_MOST_MARKERS} that are marked as one"
        raise OutputParserException(reason, offset=marker.start)
    return len(seen) == count


def _is_first_line(passage: Passage, marker: Marker) -> bool:
    return passage.text.find("\n", passage.start, marker.start) < 0


def _is_last_line(passage: Passage, marker: Marker) -> bool:
    return _ONE_LINE.fullmatch(passage.text, marker.slot_start, passage.end) is not None


def _is_taken_back(marker: Marker, last: Marker, text: str) -> bool:
    start = marker.slot_start
    return _SECOND_THOUGHT.search(text, start, min(start + 2000, last.slot_end)) is not None


def _read(passage: Passage, marker: Marker) -> _Slot:
    text, spelling, start, end = passage.text, passage.spelling, marker.slot_start, marker.slot_end
    bare = _BARE.fullmatch(text, start, end)
    if (
        bare
        and (exact := spelling.exact(bare["value"]))
        and (marker.is_closed or not exact.is_faint)
    ):
        exact.start, exact.end = bare.span("whole")
        return _Slot(marker, exact)
    sentences = [each for each in passage.part(start, end).sentences() if each.text.strip(":：")]
    if not sentences:
        return _Slot(marker)
    while len(sentences) > 1 and _goes_on(*sentences[:2]):
        above, below = sentences[:2]
        sentences[:2] = [Sentence(f"{above.text} {below.text}", above.mentions + below.mentions)]
    first = sentences[0]
    try:
        if first.mentions and (found := _asserted(passage, marker, sentences)):
            return _Slot(marker, found)
    except Objection as objection:
        return _Slot(marker, objection=objection)
    if first.mentions and len(first.text.split()) <= 2 * _LONGEST_VERDICT:
        doubt = Objection(first.mentions[0], reason="the words around it change it")
        return _Slot(marker, objection=doubt)
    return _Slot(marker, words=first.text.strip(":： ."))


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
    is_alone = len(first.mentions) == 1 and not first.is_question
    if (
        is_alone
        and first.mentions[0].is_heading
        and first.text.lstrip(f":： {STRESSED}")[0] == VALUE
    ):
        return first.mentions[0]
    if marker.language:
        judge = Judge(passage.spelling, marker.language)
    else:
        judge = passage.judge_at(marker.slot_start, passage.text[marker.start : marker.slot_start])
    found = judge.asserted(first, is_slot=True)
    return found.mention if found else None


def _gives_other_verdict(slot: _Slot, chosen: list[_Slot], passage: Passage) -> bool:
    """Whether a marker gives a few words that are no value, and nothing outranks it."""
    marker, words = slot.marker, slot.words
    if not 0 < len(words.split()) <= _LONGEST_VERDICT or len(words) > 30 or _ANNOUNCES.match(words):
        return False
    if not chosen:
        is_at_edge = _is_last_line(passage, marker) or _is_first_line(passage, marker)
        return is_at_edge or not marker.is_spoken
    winner = chosen[0].marker
    is_labelled = marker.weight == FINAL or (marker.opens_line and not marker.is_closed)
    is_as_strong = marker.weight >= max(winner.weight, ANSWER)
    return is_labelled and is_as_strong and marker.start > winner.start
