"""Reads what stands in one marker's slot."""

import re

from parsewright.language import WordPattern
from parsewright_kit.prose.assertions import Judge
from parsewright_kit.prose.markers import Marker
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.sentences import VALUE, Sentence, sentences_in
from parsewright_kit.prose.spelling import Mention, Objection, agreed, all_agree

LONGEST_VERDICT = 3
"""More words than this after a label are a sentence, rather than a value that we lack."""
_GOES_ON = WordPattern(rf"[=≈×÷]|(?![A-Z])(?:[:or:]|(?:\+|[:and ranges:]) ?{VALUE}\W*+\Z)")
_STEP = re.compile(r"([\W_]{0,24}?)(\d{1,2})[.)][ *_]++\S")
_LATER_STEP = re.compile(r"\n[ *_#(]*+(\d{1,2})[.)] ")
_STEP_REACH = 4000
_LINES = re.compile(
    r"(?:\W|(?<=[</])\w++>)*+(?P<first>(?:[^\n.]++|(?<=[a-z])\.|\.(?![* ]++[A-Z]))*+\.?)"
    r"(?P<surely_over>(?<=[)*]\.)|(?<=\.)(?=[* \r]*+\n))?+"
    r"\W*+(?P<next>[^\n.!?。！？]*+)[^\n]*+\W*+[^\n]*+"
)
_PADDING = r'[\s:：]*+(?:|(?:(?:\*\*|"""|</?[A-Za-z]++>)[\s:：]*+)++)'
_PIECE = r"[^\s*()<.。]++"
_BARE = re.compile(
    rf"{_PADDING}((?:(\()|)({_PIECE}(?:|(?:[. ]\b{_PIECE})++))(?(2)\)))(?:\*\*|)[.。]?+{_PADDING}"
)
_BEFORE_VALUE = ' \t\r\n:：*"`'
_AFTER_HEADING = WordPattern("(?![* ]*+(?=[a-z])[:copulas:] )[^?？]*+")
_AFTER_VALUE = WordPattern(
    rf"(?: ?[:units particles:]|)(?: ?\((?!\W*+[:or:])[^()?？]*+\)|)(?:\*\*|)[.。]?+{_PADDING}"
)


def narrow(passage: Passage, marker: Marker) -> None:
    """What follows a slot's first sentence matters only after a colon, or if a value comes soon."""
    text, spelling = passage.text, passage.spelling
    if not (lines := _LINES.match(text, marker.slot_start, marker.slot_end)):
        return
    end, marker.slot_end = lines.end("first"), lines.end()
    # After a full stop, only a sentence that is just a value could be a rival.
    if lines["surely_over"] is not None and len(lines["next"]) > spelling.longest:
        marker.slot_end = end
    elif end < marker.slot_end and not lines["first"].rstrip("* \r").endswith((":", "：")):
        soon = min(marker.slot_end, lines.start("next") + spelling.longest)
        mentions = [*spelling.mentions(text, marker.slot_start, soon, passage.language)]
        # What changes a value, such as "million", may stand on the next line.
        if not mentions or (mentions[-1].end <= end and not mentions[-1].error):
            marker.slot_end = end


def read_slot(passage: Passage, marker: Marker) -> Mention | Objection | str:
    text, spelling, start, end = passage.text, passage.spelling, marker.slot_start, marker.slot_end
    step = spelling.is_worked_out and _STEP.match(text, start, passage.end)
    if step and (instead := _instead_of_step(step, passage)) is not None:
        return instead
    if bare := _BARE.fullmatch(text, start, end):
        exact = spelling.exact(bare[3])
        if exact and (marker.is_closed or not exact.is_faint):
            exact.start, exact.end = bare.span(1)
            exact.is_last = end == passage.end
            return exact
    mentions = [*spelling.mentions(text, start, end, passage.language)]
    if mentions and _fills_slot(mentions, text, start, end):
        return mentions[0]
    sentences = [
        each for each in sentences_in(text, start, end, mentions) if each.text.strip(":：")
    ]
    if not sentences:
        return ""
    while len(sentences) > 1 and _goes_on(*sentences[:2]):
        above, below = sentences[:2]
        sentences[:2] = [Sentence(f"{above.text} {below.text}", above.mentions + below.mentions)]
    first = sentences[0]
    try:
        if first.mentions and (found := _asserted(passage, marker, sentences)):
            return found
    except Objection as objection:
        return objection
    if first.mentions and len(first.text.split()) <= 2 * LONGEST_VERDICT:
        return Objection(first.mentions[0], reason="the words around it change it")
    return first.text.strip(":： .")


def _instead_of_step(step: re.Match[str], passage: Passage) -> Objection | str | None:
    """Steps leave a slot empty, but "1. Paris" may be an option and "1. Mai" a date."""
    spelling, (before, number) = passage.spelling, step.groups()
    reach = min(passage.end, step.end() + _STEP_REACH)
    counts_on = str(int(number) + 1) in _LATER_STEP.findall(passage.text, step.end(), reach)
    opens_list = number == "1" and before.rstrip(" *_#").endswith("\n")
    if spelling.has_headings:
        is_doubtful = opens_list and counts_on
    elif opens_list and counts_on:
        return ""
    else:
        is_doubtful = (opens_list or counts_on) and spelling.exact(number) is not None
    return Objection(Mention(*step.span(2)), reason="it may number a step") if is_doubtful else None


def _fills_slot(mentions: list[Mention], text: str, start: int, end: int) -> bool:
    """A unit or a remark may follow a value, and a text of its own a heading like "(B)"."""
    first = mentions[0]
    follows = _AFTER_HEADING if first.is_heading else _AFTER_VALUE
    return (
        not text[start : first.start].strip(_BEFORE_VALUE)
        and follows.fullmatch(text, first.end, end) is not None
        and (len(mentions) == 1 or all_agree(first, mentions))
    )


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
    if marker.label.language:
        judge = Judge(passage.spelling, marker.label.language)
    else:
        judge = passage.judge_at(marker.slot_start, passage.text[marker.start : marker.slot_start])
    found = judge.asserted(first, is_slot=True)
    return found.mention if found else None
