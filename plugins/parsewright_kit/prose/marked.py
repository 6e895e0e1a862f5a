"""Reads the slot of each marker, and decides between markers that differ."""

from typing import NamedTuple

from parsewright import OutputParserException
from parsewright.errors import excerpt
from parsewright.language import WordPattern
from parsewright.text import retractions
from parsewright_kit.prose.assertions import Assertion
from parsewright_kit.prose.markers import Marker, Weight, find_markers, sentence_before
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.spelling import Mention, Objection, agreed

_MOST_MARKERS = 200
_LONGEST_VERDICT = 3
"""More words than this after a label are a sentence, rather than a value that we lack."""
_NO_WORDS = WordPattern(r"\W*+(?:[:concluders:]\W*+)?")
_ANNOUNCES = WordPattern(r"\W*+[:announcing:]")
_SECOND_THOUGHT = WordPattern(rf"(?=[.!,(—\n。！，]),?{retractions.RETRACTION.source}")


class _Slot(NamedTuple):
    """What a marker's slot holds: a value, an objection to one, or only words."""

    marker: Marker
    is_last_line: bool
    mention: Mention | None = None
    objection: Objection | None = None
    words: str = ""


def read_marked(passage: Passage, label: str | None) -> Mention | None:
    text = passage.text
    # A model that is stuck repeats its markers.
    found = find_markers(text, passage.start, passage.end, label)
    markers = sorted({text[each.start : each.slot[1]]: each for each in found}.values())
    if len(markers) > _MOST_MARKERS:
        reason = f"expected one answer, found more than {_MOST_MARKERS} that are marked as one"
        raise OutputParserException(reason, offset=markers[0].start)
    slots = [
        _read(passage, marker) for marker in _innermost(markers, text) if _counts(passage, marker)
    ]
    chosen = _outranking([slot for slot in slots if slot.mention or slot.objection], text)
    for slot in slots:
        if _gives_other_verdict(slot, chosen, passage):
            reason = f"expected {passage.spelling.expected}, found {excerpt(slot.words)}"
            raise OutputParserException(reason, offset=slot.marker.slot[0])
    if chosen and chosen[-1].objection:
        raise chosen[-1].objection
    return agreed([slot.mention for slot in chosen if slot.mention])


def _innermost(markers: list[Marker], text: str) -> list[Marker]:
    """In "Final answer: The answer is B", the inner marker stands for both."""
    kept: list[Marker] = []
    for marker in markers:
        outer = kept[-1] if kept and not kept[-1].is_closed else None
        if outer and marker.is_spoken and _NO_WORDS.fullmatch(text, outer.slot[0], marker.start):
            kept[-1] = outer._replace(slot=marker.slot, weight=max(outer.weight, marker.weight))
        else:
            kept.append(marker)
    return kept


def _counts(passage: Passage, marker: Marker) -> bool:
    lead = "" if marker.opens_line else sentence_before(passage.text, marker.start)
    if lead.strip():
        judge = passage.judge_at(marker.start, passage.text[marker.start : marker.slot[0]])
        opens_sentence = marker.is_spoken and passage.text[marker.start].isupper()
        if not (opens_sentence or judge.lets_marker_count(lead, is_spoken=marker.is_spoken)):
            return False
    if marker.weight is Weight.TOPIC and passage.spelling.is_worked_out:
        # Anywhere else, "Total:" is a step of the working.
        return _is_first_line(passage, marker) or _is_last_line(passage, marker)
    return True


def _is_first_line(passage: Passage, marker: Marker) -> bool:
    return "\n" not in passage.text[passage.start : marker.start].lstrip()


def _is_last_line(passage: Passage, marker: Marker) -> bool:
    return "\n" not in passage.text[marker.slot[0] : passage.end].strip("*: \r\n`$\\]")


def _read(passage: Passage, marker: Marker) -> _Slot:
    slot, (start, end) = _Slot(marker, _is_last_line(passage, marker)), marker.slot
    if marker.is_closed and (exact := passage.spelling.exact(passage.text[start:end].strip())):
        exact.start, exact.end = start, end
        return slot._replace(mention=exact)
    sentences = [each for each in passage.part(start, end).sentences() if each.text.strip(":：")]
    if not sentences:
        return slot
    first, label = sentences[0], passage.text[marker.start : start]
    try:
        found = first.mentions and (
            Assertion(first.mentions[0], True)
            if first.is_only_value
            else passage.judge_at(start, label).asserted(first, is_slot=True)
        )
        if len(sentences) > 1 and all(each.is_only_value for each in sentences[:2]):
            agreed([each.mentions[0] for each in sentences[:2]])
    except Objection as objection:
        return slot._replace(objection=objection)
    if found:
        return slot._replace(mention=found.mention)
    if first.mentions and len(first.text.split()) <= 2 * _LONGEST_VERDICT:
        doubt = Objection(first.mentions[0], reason="the words around it change it")
        return slot._replace(objection=doubt)
    return slot._replace(words=first.text.strip(":： ."))


def _outranking(slots: list[_Slot], text: str) -> list[_Slot]:
    """The markers that count. If these differ, the reply is ambiguous."""
    if len(slots) < 2:
        return slots
    last = slots[-1]
    if any(slot.marker.weight > Weight.TOPIC for slot in slots):
        slots = [
            s for s in slots if s.marker.weight > Weight.TOPIC or (s is last and s.is_last_line)
        ]
    if last.is_last_line and last.marker.opens_line and last.marker.weight > Weight.TOPIC:
        slots = [slot for slot in slots if slot.marker.opens_line]
    slots = [slot for slot in slots if slot is last or not _is_taken_back(slot, last, text)]
    return [slot for slot in slots if slot.marker.weight is Weight.FINAL] or slots


def _is_taken_back(slot: _Slot, last: _Slot, text: str) -> bool:
    start = slot.marker.slot[0]
    return _SECOND_THOUGHT.search(text, start, min(start + 2000, last.marker.slot[1])) is not None


def _gives_other_verdict(slot: _Slot, chosen: list[_Slot], passage: Passage) -> bool:
    """Whether a marker gives a few words that are no value, and nothing outranks it."""
    marker, words = slot.marker, slot.words
    if not 0 < len(words.split()) <= _LONGEST_VERDICT or len(words) > 30 or _ANNOUNCES.match(words):
        return False
    if not chosen:
        return not marker.is_spoken or slot.is_last_line or _is_first_line(passage, marker)
    winner = chosen[-1].marker
    is_labelled = marker.weight is Weight.FINAL or (marker.opens_line and not marker.is_closed)
    is_as_strong = marker.weight >= max(winner.weight, Weight.ANSWER)
    return is_labelled and is_as_strong and marker.start > winner.start
