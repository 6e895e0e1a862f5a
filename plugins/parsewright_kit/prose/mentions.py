"""Finds where prose names an option, and how it is meant there."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from parsewright_kit.prose import words
from parsewright_kit.prose.options import Options

# Only this much text on each side is looked at, so that the cost stays linear.
_REACH = 120
_DECORATION = words.MARKS + " \t\r\n#().!。！"


class Stance(Enum):
    AFFIRMED = auto()
    DOUBTED = auto()
    """Cannot be the answer, but keeps another option from being so."""
    DENIED = auto()
    IGNORED = auto()


class Setting(NamedTuple):
    stance: Stance
    stands: bool = False
    """It ends its phrase, unlike "negative" in "some negative remarks"."""
    is_asserted: bool = False
    """It is what the sentence concludes: "so it is negative"."""
    is_passing: bool = False
    """It describes some other thing, as in "some negative remarks"."""
    is_stressed: bool = False
    fills_line: bool = False
    is_correction: bool = False


@dataclass(slots=True)
class Mention:
    option: int
    start: int
    end: int
    setting: Setting
    opens_reply: bool
    is_listed: bool = False


def find_mentions(text: str, options: Options) -> list[Mention]:
    judged = cache(judge)  # A model that is stuck repeats its settings too.
    opening = len(text) - len(text.lstrip(_DECORATION + "-"))
    mentions = []
    for found in options.occurrences(text):
        if (option := options.find(found[0])) is None:
            continue
        start, end = found.span()
        before, after = around(text, start, end)
        setting = judged(before, found[0], after, options.is_exact(found[0]))
        if setting:
            mentions.append(Mention(option, start, end, setting, start <= opening))
    _mark_lists(text, mentions, len(options.names))
    return mentions


def around(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - _REACH) : start], text[end : end + _REACH]


def judge(before: str, name: str, after: str, is_exact: bool) -> Setting | None:
    """How a name is meant between these two texts, or None if it is no option there."""
    sentence = _after_last(words.SENTENCE_BREAK, before)
    stands = words.STANDS.match(after) is not None
    if _is_mere_word(sentence, name, after, stands=stands, is_exact=is_exact):
        return None
    clause = _after_last(words.CLAUSE_BREAK, sentence)
    line = before.rpartition("\n")[2] + after.partition("\n")[0]
    return Setting(
        _stance(sentence, clause, after, stands=stands),
        stands,
        is_asserted=bool(
            words.ENDORSED.match(after) or (stands and words.ASSERTION.search(clause))
        ),
        is_passing=not stands and _is_passing(sentence, name, after),
        is_stressed=before.endswith("**") and after.lstrip(".").startswith("**"),
        fills_line=not line.strip(_DECORATION),
        is_correction=stands and words.CORRECTION.search(before[-40:]) is not None,
    )


def _is_mere_word(sentence: str, name: str, after: str, *, stands: bool, is_exact: bool) -> bool:
    if sentence.endswith("-") and sentence[-2:-1].isalnum():
        return not sentence.lower().endswith("non-")
    if after.startswith("-") and after[1:2].isalnum():
        return not words.TOPIC_AFTER_HYPHEN.match(after)
    if words.IDIOM.match(name + after) or words.CONFIDENCE_BEFORE.search(sentence[-32:]):
        return True
    if name == "No" and sentence[-2:-1].isalpha() and words.NUMBERS_SOMETHING.match(after):
        return True
    if not stands and words.SPEAKER.search(sentence[-32:]):
        return True
    if sequel := words.EVERYDAY.get(name.lower()):
        is_letter_inside_sentence = name == "A" and sentence.rstrip()[-1:].isalpha()
        is_shouted = len(name) > 1 and name.isupper() and not after[:3].isupper()
        if not (stands or sequel.match(after) or is_letter_inside_sentence or is_shouted):
            return True
    # In another case, a short name such as "IT" or "B" is a word or an initial.
    is_short = len(name) <= 2 and name.isascii() and name.islower() and name != "no"
    is_set_off = stands and (not sentence[-2:].strip().isalpha() or sentence.endswith(" is "))
    return is_short and not is_exact and not is_set_off


def _stance(sentence: str, clause: str, after: str, *, stands: bool) -> Stance:
    ending = words.SENTENCE_BREAK.search(after)
    is_question = ending is not None and ending[0] in "?？"
    is_reply_then_question = stands and not clause.strip(_DECORATION) and after[:1] in ",，"
    if (is_question and not is_reply_then_question) or words.SUPPOSITION.search(clause):
        return Stance.IGNORED
    contrast = words.CONTRAST.match(after)
    is_outgrown = contrast and words.FIRST_IMPRESSION.search(sentence + contrast[0])
    if is_outgrown or _is_quoted(sentence, after):
        return Stance.IGNORED
    if words.REJECTED.match(after):
        return Stance.DENIED
    negations = list(words.NEGATION.finditer(clause))
    if len(negations) == 1 and words.NEGATION_REACH.fullmatch(clause, negations[0].end()):
        return Stance.DENIED
    if negations and negations[-1][0].lower() == "nor":
        return Stance.DENIED
    is_hedged = words.HEDGE.search(clause) or words.UNDERCUT.match(after)
    if negations or is_hedged or words.CONDITION.match(sentence):
        return Stance.DOUBTED
    is_set_aside = contrast and words.IMPRESSION.search(clause)
    return Stance.DOUBTED if is_set_aside or words.LOW_SCORE.match(after) else Stance.AFFIRMED


def _is_passing(sentence: str, name: str, after: str) -> bool:
    is_plain_word = name.isalpha() and not name.isupper()
    is_before_noun = is_plain_word and words.OTHER_NOUN.match(after) is not None
    return is_before_noun and not words.PREDICATE.search(sentence[-48:])


def _is_quoted(sentence: str, after: str) -> bool:
    """Whether a name is among somebody else's words. Quotes around it alone only stress it."""
    if words.REPORTED.search(sentence[-32:]):
        return True
    opening = words.OPEN_QUOTE.search(sentence)
    closing = opening and words.CLOSE_QUOTE.match(after)
    return bool(opening and closing and (opening["words"] + closing["words"]).strip(".,!"))


def _after_last(boundary: re.Pattern[str], text: str) -> str:
    return boundary.split(text)[-1]


def _mark_lists(text: str, mentions: list[Mention], option_count: int) -> None:
    """Options side by side are no choice: all of them echo the prompt, and some of them hedge."""
    runs = [mentions[:1]]
    for left, right in pairwise(mentions):
        joiner = words.JOINER.fullmatch(text, left.end, right.start)
        if joiner and left.option != right.option and left.setting.stance is not Stance.DENIED:
            runs[-1].append(right)
        else:
            runs.append([right])
    for run in runs:
        if len(run) < 2:
            continue
        is_echo = len({mention.option for mention in run}) == option_count
        is_echo = is_echo and not (run[0].opens_reply and " and " in text[: run[-1].start])
        is_ignored = is_echo or run[0].setting.stance is Stance.IGNORED
        setting = Setting(Stance.IGNORED if is_ignored else Stance.DOUBTED, run[-1].setting.stands)
        for mention in run:
            mention.setting, mention.is_listed = setting, True
