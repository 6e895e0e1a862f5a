"""Reads the one number that prose gives as its answer."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from parsewright import AmbiguousReplyError, Explanation
from parsewright.errors import excerpt
from parsewright.text import Answer, Candidate, Rank, choose, unwrap
from parsewright_kit.prose.mentions import Stance, around
from parsewright_kit.prose.numbers import words
from parsewright_kit.prose.numbers.context import Context, read_context
from parsewright_kit.scalar import Scalar

_LONGEST_WORD = 40
_AS_ONES = str.maketrans("023456789", "1" * 9)


def read_prose_number(answer: Answer, expected: str, *, is_whole: bool) -> Explanation[Any]:
    """`is_whole` says that no fraction is wanted, so a lone "8/10" is a score."""
    if (bare := words.NUMBER.fullmatch(answer.text)) and bare[0] == bare["digits"]:
        return Explanation(_value(bare), bare.span())
    return choose(answer, _Finder(answer, is_whole).candidates(), expected)


class _Finder:
    def __init__(self, answer: Answer, is_whole: bool) -> None:
        self._answer = answer
        self._text = answer.text
        self._is_whole = is_whole
        self._is_headed = False

    def candidates(self) -> Iterator[Candidate]:
        text = self._text
        if len(text) < _LONGEST_WORD and (word := unwrap(text).lower()) in words.SPELT:
            yield Candidate(0, len(text), Scalar.untyped(str(words.SPELT[word])))
        numbers = [found for found in words.NUMBER.finditer(text) if found["digits"]]
        # A model that is stuck repeats its contexts, even while it counts.
        context_of, masked = cache(read_context), text.translate(_AS_ONES)
        for number in numbers:
            before, after = around(masked, *number.span())
            context = context_of(before, after)
            rank = self._rank(context, is_last=number is numbers[-1])
            if rank < Rank.LABELLED and self._answer.is_refusal:
                continue
            candidate = Candidate(*number.span(), _value(number), rank)
            if objection := self._objection(number, before, context, rank):
                reason = f"expected a plain number, found {excerpt(number[0])}: {objection}"
                candidate.error = AmbiguousReplyError(reason, offset=number.start())
            yield candidate

    def _rank(self, context: Context, *, is_last: bool) -> Rank:
        self._is_headed |= context.heads_reply
        setting = context.setting
        if context.label is not Rank.PROSE or setting.stance is not Stance.AFFIRMED:
            return context.label
        closes = is_last and context.is_set_off and not context.is_in_a_column
        concludes = setting.is_correction or (
            is_last and (context.is_set_off or setting.is_asserted)
        )
        stands_out = context.heads_reply or closes or (concludes and self._is_headed)
        return Rank.FENCED if stands_out else Rank.PROSE

    def _objection(self, number: re.Match[str], before: str, context: Context, rank: Rank) -> str:
        if context.objection:
            return context.objection
        if number["scale"] and not self._is_score(number, before):
            return "it may be a score or a fraction"
        if rank is not Rank.PROSE:
            return ""
        if context.is_in_a_name:
            return "it may be part of a name"
        has_rival = not context.is_set_off and self._has_rival_in_words(number, before[-24:])
        return "the answer may be a number in words" if has_rival else ""

    def _is_score(self, number: re.Match[str], before: str) -> bool:
        is_offered_whole = self._is_whole and ("/" not in number[0] or not before.strip("* \r\n"))
        looks_like_one = is_offered_whole or "." in number["digits"] or words.RATES.search(before)
        return bool(looks_like_one) and 0 <= float(_value(number).text) <= int(number["scale"])

    def _has_rival_in_words(self, number: re.Match[str], before: str) -> bool:
        if not self._spelt or words.STATES.search(before):
            return False
        # A sentence gives its news last, unless that is only when or where.
        start = 0 if words.SETS_THE_SCENE.search(before) else number.end()
        value = _value(number).value
        return any(at >= start and other != value for other, at in self._spelt.items())

    @cached_property
    def _spelt(self) -> dict[int | None, int]:
        """Where each number in words last stands."""
        found = words.IN_WORDS.finditer(self._text)
        return {words.SPELT.get(word[0].lower()): word.start() for word in found}


def _value(number: re.Match[str]) -> Scalar:
    digits = number["digits"].replace(",", "").replace("−", "-")
    lacks_zero = digits.lstrip("-").startswith(".")
    return Scalar.untyped(digits.replace(".", "0.") if lacks_zero else digits)
