"""What a reply says after its answer may take it back, or close on another."""

import re
from collections.abc import Callable
from itertools import islice

from parsewright.language import WordPattern, ends_with
from parsewright.text import retractions
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.spelling import Mention, Objection, agreed, all_agree
from parsewright_kit.prose.unmarked import asserted_in, without_talk

_LONGEST_CLOSING = 200
_MOST_SECOND_THOUGHTS = 8

_SECOND_THOUGHT = WordPattern(
    r"[.!,(—\n。！，][\s*_]{0,20}+(?P<words>[:hesitations retractions denials:])"
)
_DENIAL = WordPattern("[:denials:]")
_NEXT_SENTENCE = re.compile(r"(?:[.!?](?=[\s*])|[\n。])\W*+")
_QUALIFIED = WordPattern(r"(?: [^\W\d]++)?? [:bounds copulas:]")
_CONTRAST = WordPattern("[:contrasts:]")
_CONCLUDER = WordPattern("[:concluders:]")
_BUT_SO = WordPattern(r"(?s)[:contrasts:].*[:concluders:][^.!?]*+\W*+\Z")
_NAMES_ANSWER = WordPattern("[:articles:] [:answer topics:]")


def unless_taken_back(
    found: Mention, passage: Passage, read: Callable[[Passage], Mention | None]
) -> Mention:
    """After "Wait", the reply must not give another value unless it withdraws this one."""
    text = passage.text
    thoughts = _SECOND_THOUGHT.finditer(text, found.end - 1, passage.end)
    for thought in islice(thoughts, _MOST_SECOND_THOUGHTS):
        # In "No. That is wrong", it is the question that is wrong.
        is_reply = _DENIAL.fullmatch(thought["words"]) and found.start < passage.start + 3
        if thought.start() < found.end - 1 or is_reply:
            continue
        rest = passage.part(thought.end() + 1, passage.end)
        later = read(rest)
        if not retractions.RETRACTION.match(text, thought.start("words")):
            agreed([found, later or _last_option(rest) or found])
        elif later is None:
            raise Objection(found, reason="the reply then takes it back")
        found = later or found
    return found


def _last_option(passage: Passage) -> Mention | None:
    """The option that a passage ends on. Numbers are too common there to tell anything."""
    end = passage.part(passage.end - _LONGEST_CLOSING, passage.end)
    sentences = [] if passage.spelling.is_worked_out else end.sentences()
    return sentences[-1].mentions[-1] if sentences and sentences[-1].mentions else None


def _reverses(found: Mention, passage: Passage, later: int) -> bool:
    """As in "Yes, it seems so. But 7 divides it, so it is not"."""
    text, end = passage.text, passage.end
    return (
        ends_with(text[max(later, end - 20) : end], "negations")
        and _BUT_SO.search(text, max(later, end - _LONGEST_CLOSING), end) is not None
        and not ends_with(text[found.start : found.end], "negations")
    )


def check_closing(found: Mention, passage: Passage) -> None:
    """Object if a reply goes on from its answer to close on another.

    An option must be chosen there. Working is full of numbers, so one must be concluded, and
    after "but" or after an answer that was qualified.
    """
    text, spelling = passage.text, passage.spelling
    later = _NEXT_SENTENCE.search(text, found.end - 1, passage.end)
    if later is None or later.end() == passage.end:
        return
    if _reverses(found, passage, later.end()):
        raise Objection(found, reason="the reply then concludes that it is not so")
    is_qualified = spelling.is_worked_out and _QUALIFIED.match(text, found.end)
    if spelling.is_worked_out and not (is_qualified or _CONTRAST.match(text, later.end())):
        return
    ending = passage.part(max(later.end(), passage.end - _LONGEST_CLOSING), passage.end)
    if all_agree(found, ending.mentions()):
        return
    sentences = without_talk(ending.sentences()[ending.start > later.end() :])
    # A labelled line, such as "Runner-up: B", speaks of something else.
    if not sentences or sentences[-1].has_colon or all_agree(found, sentences[-1].mentions):
        return
    if not (closing := asserted_in(passage, sentences[-1])):
        return
    last = sentences[-1].text
    is_concluded = _CONCLUDER.search(last) or (is_qualified and _NAMES_ANSWER.search(last))
    if is_concluded if spelling.is_worked_out else closing.is_chosen:
        agreed([found, closing.mention])
