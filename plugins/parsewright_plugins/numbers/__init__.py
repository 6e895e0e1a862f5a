"""Reads the one number that prose gives as its answer."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from parsewright import AmbiguousReplyError, Explanation
from parsewright.errors import excerpt
from parsewright.text import Answer, Candidate, Rank, choose, label_rank, unwrap
from parsewright_plugins.choices.mentions import Setting, Stance, around, judge
from parsewright_plugins.numbers import words
from parsewright_plugins.scalar import Scalar

_LONGEST_WORD = 40
_LABEL_REACH = 64
_BOXES = (("\\boxed{", "}"), ("[[", "]]"))


def read_prose_number(answer: Answer, expected: str, *, is_whole: bool) -> Explanation[Any]:
    """`is_whole` says that no fraction is wanted, so a lone "8/10" is a score."""
    return choose(answer, _Finder(answer, is_whole).candidates(), expected)


class _Finder:
    def __init__(self, answer: Answer, is_whole: bool) -> None:
        self._answer = answer
        self._text = answer.text
        self._is_whole = is_whole
        self._has_opening = False
        # A model that is stuck repeats its settings too.
        self._judge = cache(judge)
        self._label_rank = cache(lambda before, usual: label_rank(before, len(before), usual))

    def candidates(self) -> Iterator[Candidate]:
        text = self._text
        if len(text) < _LONGEST_WORD and (word := unwrap(text).lower()) in words.SPELT:
            yield Candidate(0, len(text), Scalar.untyped(str(words.SPELT[word])))
        numbers = [found for found in words.NUMBER.finditer(text) if found["digits"]]
        for number in numbers:
            before, after = around(text, *number.span())
            setting = self._judge(before, number[0], after, True) or Setting(Stance.DOUBTED)
            rank = self._rank(before, after, setting, is_last=number is numbers[-1])
            if rank < Rank.LABELLED and self._answer.is_refusal:
                continue
            reason = self._distortion(number, before, after)
            if not (reason or _is_boxed(before, after)):
                reason = _stance_objection(before, setting)
            if not reason and rank is Rank.PROSE:
                reason = self._objection(number, before, after, setting)
            error = _doubt(number, reason) if reason else None
            yield Candidate(*number.span(), _value(number["digits"]), rank, error=error)

    def _distortion(self, number: re.Match[str], before: str, after: str) -> str:
        """Why the digits may not be the whole value, if they may not."""
        if words.CHANGES.match(after) or words.BOUNDS.search(before[-12:]):
            return "the words around it change it"
        if number["scale"] and not self._is_score(number, before):
            return "it may be a score or a fraction"
        return ""

    def _is_score(self, number: re.Match[str], before: str) -> bool:
        is_offered_whole = self._is_whole and ("/" not in number[0] or not before.strip("* \r\n"))
        looks_like_one = is_offered_whole or "." in number["digits"] or words.RATES.search(before)
        is_within = 0 <= float(_value(number["digits"]).text) <= int(number["scale"])
        return bool(looks_like_one and is_within)

    def _rank(self, before: str, after: str, setting: Setting, *, is_last: bool) -> Rank:
        score = words.SCORE.search(before[-_LABEL_REACH:])
        if _is_boxed(before, after) or (score and score["overall"]):
            return Rank.LABELLED
        opens = setting.fills_line and not (before.strip("* \r\n") or after.startswith((".", ")")))
        self._has_opening |= opens or score is not None
        is_set_off = is_last and (setting.is_stressed or setting.fills_line)
        closes = is_set_off and not words.IN_A_COLUMN.search(before)
        concludes = setting.is_correction or is_set_off or (is_last and setting.is_asserted)
        stands_out = score or opens or closes or (concludes and self._has_opening)
        is_offered = stands_out and setting.stance is Stance.AFFIRMED
        lead = before[-_LABEL_REACH:].rstrip("$€£¥")
        return self._label_rank(lead, Rank.FENCED if is_offered else Rank.PROSE)

    def _objection(self, number: re.Match[str], before: str, after: str, setting: Setting) -> str:
        """Why a number in a sentence may not be the answer, if it may not."""
        before = before[-_LABEL_REACH:]
        if words.NAMES.search(before) and words.GOES_ON.match(after):
            return "it may be part of a name"
        if setting.is_stressed or not self._spelt or words.STATES.search(before):
            return ""
        # A sentence gives its news last, unless that is only when or where.
        start = 0 if words.SETS_THE_SCENE.search(before) else number.end()
        value = _value(number["digits"]).value
        has_rival = any(at >= start and other != value for other, at in self._spelt.items())
        return "the answer may be a number in words" if has_rival else ""

    @cached_property
    def _spelt(self) -> dict[int | None, int]:
        """Where each number in words last stands."""
        found = words.IN_WORDS.finditer(self._text)
        return {words.SPELT.get(word[0].lower()): word.start() for word in found}


def _is_boxed(before: str, after: str) -> bool:
    return any(before.endswith(left) and after.startswith(right) for left, right in _BOXES)


def _stance_objection(before: str, setting: Setting) -> str:
    is_meant = setting.stance is Stance.AFFIRMED or words.COMPUTES.search(before[-32:])
    return "" if is_meant else "it is denied, doubted or only supposed"


def _doubt(number: re.Match[str], reason: str) -> AmbiguousReplyError:
    message = f"expected a plain number, found {excerpt(number[0])}: {reason}"
    return AmbiguousReplyError(message, offset=number.start())


def _value(number: str) -> Scalar:
    digits = number.replace(",", "").replace("−", "-")
    return Scalar.untyped(re.sub(r"^(-?)\.", r"\g<1>0.", digits))
