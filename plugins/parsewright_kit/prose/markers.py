"""Finds the markers that announce an answer: tags, boxes and labels."""

import re
from dataclasses import dataclass

from parsewright.language import WordPattern, ends_with, phrases
from parsewright_kit.prose.labels import (
    ANSWER,
    FINAL,
    LONGEST_OPENING,
    TOPIC,
    Label,
    judge_label,
    judge_sign,
    lead_before,
)
from parsewright_kit.prose.landmarks import ANSWER_NAME, OPTION_NAME, SIGN, Kind
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.sentences import sentences_in
from parsewright_kit.prose.spelling import Mention, Objection, all_agree

_LONGEST_NAME = 28
_LONGEST_SLOT = 400

_BRACES = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})"
_OPEN_BOX = re.compile(rf"\\boxed\{{{_BRACES}*+(?:\{{[^{{}}]*+)?\Z")
# These need no words, and hold their whole slot.
_WORDLESS = re.compile(
    rf"\\(?:boxed|fbox)\s*+\{{(?P<box>{_BRACES}{{0,400}}+)\}}"
    r"|\[\[(?P<brackets>[^\[\]\n]{1,80}+)\]\]"
    r"|####[ \t]++(?=[-$\d]\S*+[ \t\r]*+(?m:$))(?P<hashes>\S++)"
    r"|\nA: (?P<closing_a>[^\n]{1,96}+)(?=\s*+\Z)"
)

_TERM_BEFORE = re.compile(r"(?:[-−^/\d]|[+×] ?|\\(?:cdot|times|sqrt|frac|pm)[ {]?)\Z")
_TERM_AFTER = re.compile(r" ?(?:[+×] ?\w++|\^\{?\d|/\d++|\\(?:pi|cdot|times|sqrt|frac)\b)")

_TWO_LINES = re.compile(r"[^\n]*+\W*+[^\n]*+\W*+")
_WORDS_ON_LINE = re.compile(r"\s*+[^\n]{0,400}?[^\W\d_]")
_SENTENCE_AND_MORE = re.compile(r"\s*+(?:[^\s<]++ ){3}[^\n]*?(?:\. |[\n。])\s*+\S")
_CONCLUDES = WordPattern(r"\W*+[:concluders:]")
_NO_WORDS = WordPattern(r"\W*+(?:[:concluders:]\W*+)?")


@dataclass(slots=True)
class Marker:
    label: Label
    weight: int
    """Its label's, unless the markers around it change that."""
    start: int
    slot_start: int
    slot_end: int
    is_closed: bool = False
    """Whether the slot ends where its span does. Otherwise it ends with its sentence."""
    content: Mention | Objection | str = ""
    """What its slot was found to hold: a value, an objection to one, or only words."""
    hits_before: int = 0


def last_marker(
    passage: Passage, unread: int, end: int, least: int, must_open_line: bool
) -> Marker | None:
    """The last marker before `end` that is not outranked, among the first `unread` hits."""
    text, hits, kinds = passage.text, passage.hits, passage.landmarks.kinds
    kind = SIGN
    while unread:
        unread -= 1
        opener, place, stop = hits[unread]
        kind, following = kinds[opener], kind
        if kind.is_weak:
            # Such a name is a mere word unless it is in brackets, has a weighty word on either
            # side, may be the strongest label so far, or is a qualified option.
            if not (
                text[place - 1] in "<[【_"
                or following.is_final
                or (
                    unread
                    and kinds[hits[unread - 1][0]].is_weighty
                    and place - hits[unread - 1][1] < _LONGEST_NAME
                )
                or (least == TOPIC and _may_be_topic(passage, place))
                or (
                    kind is OPTION_NAME
                    and (not must_open_line or text[stop : stop + 1] in ">]】")
                    and _is_qualified(text, place)
                )
            ):
                continue
        elif not kind.is_strong:
            continue
        if place >= end or (must_open_line and not _is_near_line_start(text, place)):
            continue
        if (marker := _marker_at(passage, kind, place, least)) is None:
            continue
        if (
            unread
            and marker.label.is_spoken
            and marker.start - hits[unread - 1][1] < LONGEST_OPENING
        ):
            marker = _with_outer(passage, marker, unread, least)
        if marker.weight >= least and (not must_open_line or marker.label.opens_line):
            marker.hits_before = unread
            return marker
        end = marker.start
    return None


def _with_outer(passage: Passage, inner: Marker, unread: int, least: int) -> Marker:
    """In "Final answer: The answer is B", the outer marker takes the inner one's slot."""
    before = passage.text[max(0, inner.start - LONGEST_OPENING) : inner.start].rstrip()
    if before.endswith((".", "。")) and not before.endswith(".."):
        return inner
    outer = None
    # The words of the inner label may be hits too.
    for opener, place, _ in passage.hits[max(0, unread - 4) : unread][::-1]:
        kind = passage.landmarks.kinds[opener]
        if 0 < inner.start - place < LONGEST_OPENING and (kind.is_strong or kind.is_weak):
            outer = _marker_at(passage, kind, place, least)
            break
    if not outer or outer.is_closed:
        return inner
    if not _NO_WORDS.fullmatch(passage.text, outer.slot_start, inner.start):
        return inner
    outer.weight = max(outer.weight, inner.weight)
    outer.slot_start, outer.slot_end = inner.slot_start, inner.slot_end
    return outer


def _marker_at(passage: Passage, kind: Kind, place: int, least: int) -> Marker | None:
    text, last, landmarks = passage.text, passage.end, passage.landmarks
    if kind is SIGN:
        return _wordless(passage, place)
    if (found := landmarks.label.match(text, place, last)) is None:
        return None
    form, end = found.lastgroup, found.end()
    if form == "copula" and kind is not ANSWER_NAME and not _is_qualified(text, place):
        return None
    lead = lead_before(text, passage.start, place)
    if (label := judge_label(lead, found[1], form, landmarks.is_own, passage.language)) is None:
        return None
    if label.may_be_remark and _is_remark(found, passage):
        return None
    slot_end = last if last - end < _LONGEST_SLOT else end + _LONGEST_SLOT
    marker = Marker(label, label.weight, place - label.qualifiers, end, slot_end)
    if least == ANSWER and label.weight == FINAL:
        lowest = TOPIC if passage.spelling.is_worked_out else ANSWER
        marker.weight = max(label.weight_before_answer, lowest)
    if form != "tag":
        return marker
    if (closer := text.find("</", end, slot_end)) >= 0:
        marker.slot_end, marker.is_closed = closer, True
    may_decide = least == TOPIC and passage.spelling.is_worked_out
    return None if may_decide and _holds_working(passage, marker) else marker


def _holds_working(passage: Passage, tag: Marker) -> bool:
    """Whether a tag's first value is a step towards a conclusion. If it may be, that is raised."""
    text, start, end = passage.text, tag.slot_start, tag.slot_end
    if not _SENTENCE_AND_MORE.match(text, start, end):
        return False
    mentions = [*passage.spelling.mentions(text, start, end, passage.language)]
    sentences = sentences_in(text, start, end, mentions)
    if not (sentences and sentences[0].mentions):
        return False
    first = sentences[0].mentions[-1]
    others = [each for each in sentences[1:] if not all_agree(first, each.mentions)]
    if any(_CONCLUDES.match(each.text) for each in others):
        return True
    if len(others) > 1 and sentences[0].ends_line:
        raise Objection(first, reason="it may be a step of the working")
    return False


def _is_near_line_start(text: str, place: int) -> bool:
    return place < LONGEST_OPENING or "\n" in text[place - LONGEST_OPENING : place]


def _may_be_topic(passage: Passage, place: int) -> bool:
    """False only where a place is surely amid the working, in which "Total:" is a step."""
    text, end = passage.text, passage.end
    return (
        not passage.spelling.is_worked_out
        or "\n" not in text[max(passage.start, place - _LONGEST_SLOT) : place]
        or _TWO_LINES.fullmatch(text, place, min(end, place + _LONGEST_SLOT)) is not None
    )


def _wordless(passage: Passage, start: int) -> Marker | None:
    if (found := _WORDLESS.match(passage.text, start, passage.end)) is None:
        return None
    kind = found.lastgroup or ""
    if kind == "closing_a":
        return Marker(Label(opens_line=True, weight=TOPIC), TOPIC, start + 1, *found.span(kind))
    opens_line = judge_sign(lead_before(passage.text, passage.start, start))
    if opens_line is None:
        return None
    slot = _with_expression(found) if kind == "box" else found.span(kind)
    return Marker(Label(opens_line), ANSWER, start, *slot, is_closed=True)


def _with_expression(box: re.Match[str]) -> tuple[int, int]:
    """A box's slot, which takes in the formula if the box is only a term of it."""
    before = _TERM_BEFORE.search(box.string, max(0, box.start() - 12), box.start())
    after = _TERM_AFTER.match(box.string, box.end())
    return before.start() if before else box.start("box"), after.end() if after else box.end("box")


def is_cut_in_box(text: str) -> bool:
    return _OPEN_BOX.search(text, len(text) - _LONGEST_SLOT) is not None


def _is_remark(label: re.Match[str], passage: Passage) -> bool:
    """A "Note:" gives a score in French, but in English the words after it are a remark."""
    name, end = label[1], label.end()
    return _WORDS_ON_LINE.match(passage.text, end) is not None and not any(
        name.lower() in phrases("scores", code) for code in passage.languages_at(end)[:1]
    )


def _is_qualified(text: str, start: int) -> bool:
    return ends_with(text[max(0, start - _LONGEST_NAME) : start], "qualifiers final overall")
