"""Decides between the markers of a reply, reading them from the last."""

import re

from parsewright import OutputParserException
from parsewright.errors import excerpt
from parsewright.language import WordPattern
from parsewright.text import retractions
from parsewright_kit.prose.labels import ANSWER, FINAL, TOPIC
from parsewright_kit.prose.markers import Marker, last_marker
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.slots import LONGEST_VERDICT, narrow, read_slot
from parsewright_kit.prose.spelling import Mention, Objection, agree, agreed

_MOST_MARKERS = 200
_ANNOUNCES = WordPattern(r"\W*+[:announcing:]")
_SECOND_THOUGHT = WordPattern(rf"(?=[.!,(—\n。！，]),?{retractions.RETRACTION.source}")
_ONE_LINE = re.compile(r'[*: \r\n`"$\\\]]*+[^\n]*+[*: \r\n`"$\\\]]*+(?:</\w++>)?')


def read_marked(passage: Passage) -> Mention | None:
    """Markers are read from the last, and those that are outranked go unread."""
    chosen: list[Marker] = []
    wordy: list[Marker] = []
    seen: dict[str, Marker] = {}
    last, least, must_open_line = None, TOPIC, False
    unread, end = len(passage.hits), passage.end
    while unread and (marker := last_marker(passage, unread, end, least, must_open_line)):
        unread, end = marker.hits_before, marker.start
        if marker.weight == TOPIC and _is_working(passage, marker):
            continue
        if marker.slot_end - marker.slot_start > passage.spelling.longest:
            narrow(passage, marker)
        if (last or wordy) and _is_repeat(passage, marker, seen):
            continue
        marker.content = read_slot(passage, marker)
        if type(marker.content) is str:
            wordy.append(marker)
        elif last is None:
            last, chosen, least = marker, [marker], marker.weight
            if unread and marker.label.opens_line and least > TOPIC:
                must_open_line = _is_last_line(passage, marker)
        elif _adds_nothing(marker, chosen[0]) or _is_taken_back(marker, last, passage.text):
            continue
        elif marker.weight > least:
            # A topic on the last line is a rival to all but a final answer.
            stays = marker.weight < FINAL and _is_last_line(passage, last)
            chosen, least = [*chosen[:stays], marker], marker.weight
        else:
            chosen.append(marker)
        if least == FINAL and not _may_have_final(passage, unread, end):
            break
    if len(chosen) == 1 and not wordy and type(only := chosen[0].content) is Mention:
        return only
    return _verdict(chosen, wordy, passage)


def _verdict(chosen: list[Marker], wordy: list[Marker], passage: Passage) -> Mention | None:
    """Of the markers that count, and those with only words. Each list has the last first."""
    for marker in wordy:
        if _gives_other_verdict(marker, chosen, passage):
            reason = f"expected {passage.spelling.expected}, found {excerpt(marker.content)}"
            raise OutputParserException(reason, offset=marker.slot_start)
    if chosen and isinstance(objection := chosen[0].content, Objection):
        raise objection
    return agreed([each.content for each in chosen[::-1] if isinstance(each.content, Mention)])


def _may_have_final(passage: Passage, unread: int, end: int) -> bool:
    kinds, hits = passage.landmarks.kinds, passage.hits
    return passage.landmarks.is_own or any(
        kinds[hits[index][0]].is_final and hits[index][1] < end for index in reversed(range(unread))
    )


def _adds_nothing(marker: Marker, later: Marker) -> bool:
    first, second = marker.content, later.content
    is_same = isinstance(first, Mention) and isinstance(second, Mention) and agree(first, second)
    return is_same and marker.weight == later.weight


def _is_working(passage: Passage, marker: Marker) -> bool:
    """Anywhere but on the first or last line, "Total:" is a step of the working."""
    return passage.spelling.is_worked_out and not (
        _is_last_line(passage, marker) or _is_first_line(passage, marker)
    )


def _is_repeat(passage: Passage, marker: Marker, seen: dict[str, Marker]) -> bool:
    """A model that is stuck repeats its markers."""
    first = seen.setdefault(passage.text[marker.start : marker.slot_end], marker)
    if len(seen) >= _MOST_MARKERS:
        reason = f"expected one answer, found more than {_MOST_MARKERS} that are marked as one"
        raise OutputParserException(reason, offset=marker.start)
    return first is not marker


def _is_first_line(passage: Passage, marker: Marker) -> bool:
    return passage.text.find("\n", passage.start, marker.start) < 0


def _is_last_line(passage: Passage, marker: Marker) -> bool:
    text, start, end = passage.text, marker.slot_start, passage.end
    return text.find("\n", start, end) < 0 or _ONE_LINE.fullmatch(text, start, end) is not None


def _is_taken_back(marker: Marker, last: Marker, text: str) -> bool:
    start = marker.slot_start
    return _SECOND_THOUGHT.search(text, start, min(start + 2000, last.slot_end)) is not None


def _gives_other_verdict(marker: Marker, chosen: list[Marker], passage: Passage) -> bool:
    """Whether a marker gives a few words that are no value, and nothing outranks it."""
    words = str(marker.content)
    if not 0 < len(words.split()) <= LONGEST_VERDICT or len(words) > 30 or _ANNOUNCES.match(words):
        return False
    # Among options, "Tone: 4/5" scores something else.
    if marker.weight == TOPIC and not (
        passage.spelling.is_worked_out or any(map(str.isalpha, words))
    ):
        return False
    if not chosen:
        is_at_edge = _is_last_line(passage, marker) or _is_first_line(passage, marker)
        return is_at_edge or not marker.label.is_spoken
    winner = chosen[0]
    is_labelled = marker.weight == FINAL or (marker.label.opens_line and not marker.is_closed)
    is_as_strong = marker.weight >= max(winner.weight, ANSWER)
    return is_labelled and is_as_strong and marker.start > winner.start
