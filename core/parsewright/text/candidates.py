"""Chooses the answer among the values that a reply holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from operator import attrgetter
from typing import Any

from pydantic import BaseModel

from parsewright.errors import (
    AmbiguousReplyError,
    OutputParserException,
    Path,
    TruncatedReplyError,
    excerpt,
)
from parsewright.explanation import Explanation, Mend
from parsewright.limits import LimitError
from parsewright.text.answer import Answer
from parsewright.text.retractions import RETRACTION
from parsewright.text.words import REFUSAL

_RANK = attrgetter("rank")


class Rank(IntEnum):
    """How plainly a value is offered as the answer."""

    ASIDE = 0
    EXAMPLE = 1
    PROSE = 2
    FENCED = 3
    LABELLED = 4
    FINAL = 5


@dataclass(slots=True)
class Candidate:
    """A stretch of the answer that may be the value, with what was read or why that failed."""

    start: int
    end: int
    value: Any = None
    rank: Rank = Rank.PROSE
    mends: Sequence[Mend] = ()
    error: OutputParserException | None = None
    locate: Callable[[Path], int] | None = None
    """Gives the offset of the member at a path in the value, for errors and mends."""


def choose(
    answer: Answer,
    candidates: Iterable[Candidate],
    expected: str,
    fit: Callable[[Candidate], Explanation[Any]] | None = None,
) -> Explanation[Any]:
    """The one value of the highest rank, among those that `fit` accepts.

    A cut-off candidate is always an error. So is a broken one, unless a sound one outranks it.
    """
    distinct: dict[tuple[Rank, str], Candidate] = {}
    text, retracted = answer.text, None
    for candidate in candidates:
        if isinstance(candidate.error, TruncatedReplyError):
            raise candidate.error
        if answer.ending == "cut" and _is_in_running_text(candidate, text):
            continue
        if candidate.rank > Rank.ASIDE and RETRACTION.match(text, candidate.end):
            distinct.clear()
            reason = f"expected {expected}, found an answer that the reply then takes back"
            retracted = AmbiguousReplyError(reason, offset=candidate.end)
        elif _is_meant(candidate, answer):
            distinct.setdefault((candidate.rank, text[candidate.start : candidate.end]), candidate)
    misfit = None
    for rank, peers in groupby(sorted(distinct.values(), key=_RANK, reverse=True), key=_RANK):
        if misfit and rank <= Rank.EXAMPLE:
            break
        chosen, error = _choose_among(peers, text, fit)
        if chosen:
            return chosen
        misfit = misfit or error
        if rank >= Rank.LABELLED:
            break
    raise misfit or retracted or answer.lacks(expected)


def _is_in_running_text(candidate: Candidate, text: str) -> bool:
    """In a reply that was cut off, such a value may be a draft."""
    before = text[max(0, candidate.start - 200) : candidate.start]
    return candidate.rank < Rank.LABELLED and bool(
        text[candidate.end : candidate.end + 80].strip(" \t\r\n`~.")
        and before.rpartition("\n")[2].strip(" \t`")
    )


def _is_meant(candidate: Candidate, answer: Answer) -> bool:
    """A reply that declines, or asks for its input, may still show what an answer is like."""
    if candidate.rank > Rank.EXAMPLE:
        return True
    asks = candidate.rank is Rank.ASIDE and answer.asks_for_input
    return not (asks or answer.is_refusal or REFUSAL.match(answer.text, candidate.end))


def _choose_among(
    peers: Iterable[Candidate], text: str, fit: Callable[[Candidate], Explanation[Any]] | None
) -> tuple[Explanation[Any] | None, OutputParserException | None]:
    chosen = misfit = None
    for peer in peers:
        if peer.error:
            raise peer.error
        try:
            found = (
                fit(peer) if fit else Explanation(peer.value, (peer.start, peer.end), peer.mends)
            )
        except LimitError, AmbiguousReplyError:
            raise
        except OutputParserException as error:
            # A fault inside a value says more than a value of the wrong kind.
            misfit = error if misfit is None or len(error.path) > len(misfit.path) else misfit
            continue
        if chosen and not is_same(chosen.value, found.value):
            first, second = (excerpt(text[slice(*each.span)]) for each in (chosen, found))
            reason = f"expected one answer, found several that differ: {first} and {second}"
            raise AmbiguousReplyError(reason, offset=peer.start)
        chosen = chosen or found
    return chosen, misfit


def is_same(first: Any, second: Any) -> bool:
    """Equality that tells `true` from `1`, and takes NaN as itself."""
    if first is second:
        return True
    if isinstance(first, BaseModel) and type(first) is type(second):
        first, second = dict(first), dict(second)
    if isinstance(first, dict) and isinstance(second, dict):
        members = map(second.__getitem__, first)
        return first.keys() == second.keys() and all(
            map(is_same, first.values(), members, strict=True)
        )
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(is_same, first, second, strict=True))
    if isinstance(first, bool) != isinstance(second, bool):
        return False
    return bool(first == second or (first != first and second != second))
