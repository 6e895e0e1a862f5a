"""Decides which option a reply chooses."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from parsewright import (
    AmbiguousReplyError,
    Explanation,
    Mend,
    OutputParserException,
    TruncatedReplyError,
)
from parsewright.errors import excerpt
from parsewright.text import Answer, Rank, unwrap
from parsewright_kit.prose import words
from parsewright_kit.prose.mentions import Mention, Stance, find_mentions
from parsewright_kit.prose.options import Options, boolean_options, spell

_SHOWN_OPTIONS = 12
_LONGEST_VERDICT = 3
"""More words than this after a label are a sentence, rather than an option that we lack."""


def read_option(answer: Answer, options: Sequence[Any]) -> Explanation[Any]:
    """The one of these JSON scalars that the answer chooses."""
    found = read_choice(answer, _numbered(tuple(map(spell, options))))
    found.value = options[found.value]
    return found


def read_boolean(answer: Answer) -> Explanation[bool]:
    """Whether the answer says yes (or true), rather than no (or false)."""
    return read_choice(answer, boolean_options())


@lru_cache(maxsize=256)
def _numbered(names: tuple[str, ...]) -> Options:
    return Options((name, index) for index, name in enumerate(names))


def read_choice(answer: Answer, options: Options) -> Explanation[Any]:
    text = answer.text.strip()
    start = answer.text.find(text)
    index = options.find_whole(text)
    if index is None:
        index = _find_in_object(answer, options)
    if index is not None:
        mends = [] if options.is_exact(text) else [Mend("option spelt another way", start)]
        return Explanation(options.results[index], (start, start + len(text)), mends)
    chosen = _Prose(answer, options).choice()
    mends = [Mend("option found in prose", chosen.start)]
    return Explanation(options.results[chosen.option], (chosen.start, chosen.end), mends)


def _find_in_object(answer: Answer, options: Options) -> int | None:
    """The option that is the only value of a JSON object, if the answer is such an object."""
    text = unwrap(answer.text)
    if not (text.startswith("{") and text[1:].lstrip().startswith('"')):
        return None
    if "}" not in text and answer.ending != "stopped":
        raise TruncatedReplyError("the reply ends inside an object", offset=len(answer.text))
    try:
        ((_, value),) = json.loads(text, object_pairs_hook=tuple)
    except ValueError:
        return None
    if isinstance(value, list | tuple):
        return None
    if (index := options.find_whole(spell(value))) is None:
        raise answer.lacks(_expected(options))
    return index


def _expected(options: Options) -> str:
    names = [*map(excerpt, options.names[:_SHOWN_OPTIONS])]
    return f"one of {', '.join(names)}{', …' * (len(options.names) > _SHOWN_OPTIONS)}"


class _Prose:
    """A reply that says more than the option's name."""

    def __init__(self, answer: Answer, options: Options) -> None:
        self._answer = answer
        self._text = answer.text
        self._expected = _expected(options)
        mentions = find_mentions(self._text, options)
        self._start = _last_retraction(self._text, mentions[0].end) if mentions else 0
        self._mentions = [mention for mention in mentions if mention.start >= self._start]
        self._live = [
            mention
            for mention in self._mentions
            if mention.setting.stance in (Stance.AFFIRMED, Stance.DOUBTED)
        ]

    def choice(self) -> Mention:
        labelled = self._labelled()
        if decisive := labelled[Rank.FINAL] or labelled[Rank.LABELLED]:
            later = [each for each in self._live if each.start > decisive[-1].start]
            return self._agreed(decisive, [each for each in later if each.setting.is_correction])
        affirmed = [each for each in self._live if each.setting.stance is Stance.AFFIRMED]
        if not affirmed or self._declines(affirmed[0]):
            if listed := [each for each in self._mentions if each.is_listed]:
                self._agreed(listed)
            raise self._answer.lacks(self._expected)
        opening = [each for each in affirmed[:1] if each.opens_reply and each.setting.stands]
        last = self._live[-1]
        if last is affirmed[-1] and last.setting.fills_line:
            return self._agreed([*opening, *(each for each in affirmed if each.setting.fills_line)])
        if not opening and (words.UNDECIDED.search(self._text) or self._breaks_off()):
            raise self._answer.lacks(self._expected)
        offered = opening + labelled[Rank.PROSE]
        offered += [each for each in affirmed if each.setting.is_stressed]
        if last is affirmed[-1] and last.setting.is_asserted:
            offered.append(last)
        rivals = [each for each in self._live if each.setting.stands or each.setting.is_asserted]
        if not offered:
            offered, rivals = [each for each in affirmed if not each.setting.is_passing], self._live
        if not offered or self._gives_another_verdict(offered[0]):
            raise self._answer.lacks(self._expected)
        return self._undenied(self._agreed(offered, rivals))

    def _declines(self, first: Mention) -> bool:
        if not self._answer.is_refusal:
            return False
        is_softened = first.setting.stands and words.REGRET.fullmatch(self._text, 0, first.start)
        return not is_softened or words.DECLINES.search(self._text) is not None

    def _breaks_off(self) -> bool:
        is_unfinished = words.UNFINISHED.search(self._text.rstrip()[-16:]) is not None
        return is_unfinished and self._answer.ending != "stopped"

    def _gives_another_verdict(self, chosen: Mention) -> bool:
        """Whether `chosen` only explains an opening verdict: "Critical. The load is high"."""
        first = self._mentions[0].start
        is_compared = words.COMPARED.search(self._text, max(0, chosen.start - 12), chosen.start)
        if is_compared and words.OPENING_NAME.match(self._text, 0, first):
            return True
        verdict = words.OPENING_VERDICT.match(self._text, 0, first)
        if not verdict:
            return False
        reasons = self._text[verdict.end() : chosen.start]
        return len(reasons.split()) > 1 and not words.CONCLUSION.search(reasons)

    def _labelled(self) -> dict[Rank, list[Mention]]:
        """The mentions that follow a label, by its rank. A label on anything else is an error."""
        found: dict[Rank, list[Mention]] = {Rank.FINAL: [], Rank.LABELLED: [], Rank.PROSE: []}
        strays: dict[tuple[Rank, bool], OutputParserException] = {}
        answered = set()
        starts = [mention.start for mention in self._mentions]
        for label in words.LABEL.finditer(self._text, self._start):
            is_firm = bool(label["answer"] or label["colon"])
            rank = Rank.FINAL if label["final"] else Rank.LABELLED if is_firm else Rank.PROSE
            kind = (rank, bool(label["answer"] and label["colon"]))
            value = words.LABELLED_WORDS.match(self._text, label.end())
            assert value is not None
            position = bisect_left(starts, label.end())
            if position == len(starts) or starts[position] >= value.end():
                if is_firm and kind not in strays and _is_verdict(value[0]):
                    reason = f"expected {self._expected}, found {excerpt(value[0].strip())}"
                    strays[kind] = OutputParserException(reason, offset=label.end())
                continue
            mention = self._mentions[position]
            if mention.start == label.end() and mention.setting.stance is Stance.AFFIRMED:
                found[rank].append(mention)
                answered.add(kind)
        best = max(answered, default=(Rank.ASIDE, False))
        for kind, error in strays.items():
            # "Category: shoes" beside "Sentiment: positive" answers another question.
            if kind > best or (kind == best and kind[1]):
                raise error
        return found

    def _agreed(self, chosen: list[Mention], rivals: Sequence[Mention] = ()) -> Mention:
        for other in [*chosen, *rivals]:
            if other.option != chosen[0].option:
                pair = sorted((chosen[0], other), key=lambda mention: mention.start)
                first, second = (excerpt(self._text[each.start : each.end]) for each in pair)
                reason = f"expected {self._expected}, found both {first} and {second}"
                raise AmbiguousReplyError(reason, offset=pair[1].start)
        return chosen[0]

    def _undenied(self, chosen: Mention) -> Mention:
        for other in self._mentions:
            is_denial = other.setting.stance is Stance.DENIED and other.option == chosen.option
            # "No positive words" does not take back a plain "Positive."
            if is_denial and (other.setting.stands or not chosen.setting.stands):
                name = excerpt(self._text[other.start : other.end])
                reason = f"expected {self._expected}, found {name} both given and denied"
                raise AmbiguousReplyError(reason, offset=other.start)
        return chosen


def _last_retraction(text: str, start: int) -> int:
    """Where the reply has taken back all that it said before, or 0."""
    found = words.RETRACTION.finditer(text, start)
    return max((each.end() for each in found if words.SECOND_THOUGHTS.search(each[0])), default=0)


def _is_verdict(text: str) -> bool:
    return 0 < len(text.split()) <= _LONGEST_VERDICT and not words.PRAISE.match(text)
