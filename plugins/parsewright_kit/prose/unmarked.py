"""The slots of a reply with no marker: its opening, its last line and its closing sentence."""

import re
from collections.abc import Iterator

from parsewright.language import WordPattern, lowered
from parsewright.text import Answer, words
from parsewright_kit.prose.assertions import Assertion, may_open
from parsewright_kit.prose.cues import cues_for
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.sentences import ONLY_VALUE, STRESSED, VALUE, Sentence
from parsewright_kit.prose.spelling import Mention, Objection, agree, agreed

# How much of each end of a long reply is read.
_EDGE = 1500
_LONGEST_EXAMPLE = 4

_SMALL_TALK = WordPattern(rf"\W*{VALUE}\W*+[:small_talk:]")
_PLEASANTRY = WordPattern(r"\W*+(?:[:assent wishes:]\W*+\Z|[:apologies small_talk:])")
_OTHER_HEADING = WordPattern(
    r"(?!.*[:answer verdicts scores overall topics copulas choosing yields concluders:]\W*+\Z)"
    r"(?:\S++ ){0,2}\S+[:：]\Z"
)
# "Critical." or "The priority is critical.", where that is no option.
_OTHER_VERDICT = WordPattern(r"(?:[:articles:] [:topics:] [:copulas:] )?[^\W\d]{2,20}\.")
# A heading whose last word is a topic, as in "Triage level: low".
_NAMED_TOPIC = WordPattern(
    rf"(?!.*[:rejections negations example others:])(?:\w++ ?){{0,2}}?\w*?[:topics scores:] ?[:：]"
    rf"\s*+{ONLY_VALUE.source}"
)
_GIVES_EXAMPLE = WordPattern(r"\W*+[:examples:]")
_DENIES = WordPattern("[:negations bounds:]")
_NUMBER_SIGN = WordPattern(r"[:number_signs:]\. ?\d")
_ENDS_WHOLE = re.compile(r"[.!?。！？:)\]]\Z")


def read_unmarked(passage: Passage, answer: Answer) -> Mention | None:
    everything = _edges(passage)
    sentences = without_talk(everything)
    if not (count := sum(len(sentence.mentions) for sentence in sentences)):
        return None
    standing = list(_standing(passage, sentences))
    if standing and count == 1:
        return standing[0]
    closing = asserted_in(passage, sentences[-1], raises=len(sentences) == 1 and not standing)
    verdict = [closing.mention] if closing and closing.is_verdict else []
    if len(sentences) > 1 and not standing and answer.is_refusal:
        return None
    if standing or verdict:
        return agreed(standing + verdict)
    if _OTHER_VERDICT.fullmatch(sentences[0].text) and not passage.spelling.is_worked_out:
        return None
    # What follows "for example" may be supposed, until a sentence concludes.
    if any(_GIVES_EXAMPLE.match(each.text) for each in sentences[-_LONGEST_EXAMPLE:-1]):
        closing = None
    if closing:
        earlier = (
            _headline(passage, sentences)
            if passage.spelling.is_worked_out
            else _verdicts(passage, sentences)
        )
        return agreed([*earlier, closing.mention])
    # A reply that breaks off may have been about to give another value.
    is_whole = sentences[-1] is not everything[-1] or _ENDS_WHOLE.search(sentences[-1].text)
    if not is_whole or not (
        found := agreed([*_headline(passage, sentences), *_verdicts(passage, sentences)])
    ):
        return None
    # An ending that is not understood may well be the real verdict.
    other = None if passage.spelling.is_worked_out else _last_word(sentences[-1])
    return agreed([other, found]) if other and not _DENIES.search(sentences[-1].text) else found


def _last_word(sentence: Sentence) -> Mention | None:
    return sentence.mentions[-1] if sentence.text.rstrip(".。!").endswith(VALUE) else None


def _edges(passage: Passage) -> list[Sentence]:
    start, end = passage.start, passage.end
    if end - start <= 2 * _EDGE:
        return passage.sentences() if passage.mentions() else []
    head, tail = passage.part(start, start + _EDGE), passage.part(end - _EDGE, end)
    has_value = head.mentions() or tail.mentions()
    return head.sentences()[:-1] + tail.sentences()[1:] if has_value else []


def without_talk(sentences: list[Sentence]) -> list[Sentence]:
    start, end = 0, len(sentences)
    while start < end and _is_talk(sentences[start]):
        start += 1
    while start < end - 1 and _is_talk(sentences[end - 1]):
        end -= 1
    return sentences[start:end]


def _is_talk(sentence: Sentence) -> bool:
    text = sentence.text
    if sentence.is_question:
        return not text.startswith(VALUE)
    if sentence.mentions:
        return False
    return not any(map(str.isalnum, text)) or bool(
        words.CHATTER.match(text) or _PLEASANTRY.match(text)
    )


def _standing(passage: Passage, sentences: list[Sentence]) -> Iterator[Mention]:
    """An opening verdict and a last line that is only the value, with any value in their column."""
    if opening := _opening(passage, sentences):
        yield opening
        below = next((n + 1 for n, each in enumerate(sentences[:-1]) if each.ends_line), 0)
        if below and (opening.is_heading or sentences[below].is_only_value):
            yield from filter(None, [_opening(passage, sentences[below:])])
    if len(sentences) > 1 and sentences[-1].is_only_value:
        above, last = sentences[-2:]
        is_apart = above.ends_line or above.is_question or not passage.spelling.is_worked_out
        if is_apart and not _OTHER_HEADING.match(above.text):
            yield from last.mentions + (above.mentions if above.is_only_value else [])


def _opening(passage: Passage, sentences: list[Sentence]) -> Mention | None:
    first = sentences[0]
    if not first.mentions or _SMALL_TALK.match(" ".join(each.text for each in sentences[:2])):
        return None
    mention = first.mentions[0]
    if _NUMBER_SIGN.match(passage.text, mention.start):
        return None
    if first.is_only_value:
        opens_list = passage.spelling.is_worked_out and passage.text.startswith("1.", mention.start)
        return (
            None
            if opens_list and len(sentences) > 1 and mention.end == mention.start + 1
            else mention
        )
    if _names_topic(first):
        is_alone = not any(map(_names_topic, sentences[1:]))
        return (
            mention
            if is_alone and not (passage.spelling.is_worked_out and _has_value(sentences[1:]))
            else None
        )
    if mention.is_heading and _is_ruled_out(first, sentences[1:]):
        return None
    return passage.judge_at(mention.start).opening(first) if may_open(first) else None


def _is_ruled_out(first: Sentence, later: list[Sentence]) -> bool:
    """An option's text may say anything, but this one rejects, and the reply ends on another."""
    last = _last_word(later[-1]) if later else None
    is_other = last is not None and not agree(last, first.mentions[0])
    return is_other and cues_for(None, "").rejection.search(lowered(first.text)) is not None


def _names_topic(sentence: Sentence) -> bool:
    return sentence.has_colon and _NAMED_TOPIC.fullmatch(sentence.text) is not None


def _headline(passage: Passage, sentences: list[Sentence]) -> list[Mention]:
    """A value that the opening sentence asserts and stresses."""
    found = asserted_in(passage, sentences[0]) if STRESSED in sentences[0].text else None
    return [found.mention] if found else []


def _verdicts(passage: Passage, sentences: list[Sentence]) -> Iterator[Mention]:
    """What the opening sentence asserts, and any verdict that only explanation follows."""
    valued = [index for index, sentence in enumerate(sentences) if _has_value([sentence])]
    # A number with others after it is a step of the working.
    first = valued[-1] if valued and passage.spelling.is_worked_out else 0
    for index, sentence in enumerate(sentences[first:-1], first):
        if (found := asserted_in(passage, sentence)) and (found.is_verdict or index == 0):
            yield found.mention


def _has_value(sentences: list[Sentence]) -> bool:
    return any(not mention.is_faint for each in sentences for mention in each.mentions)


def asserted_in(passage: Passage, sentence: Sentence, *, raises: bool = False) -> Assertion | None:
    if not sentence.mentions:
        return None
    try:
        return passage.judge_at(sentence.mentions[0].start).asserted(sentence)
    except Objection:
        if raises:
            raise
        return None
