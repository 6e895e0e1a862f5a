"""Values that stand side by side in a reply."""

import re
from collections.abc import Iterator
from typing import Any

from parsewright import AmbiguousReplyError, Explanation, Mend, TruncatedReplyError
from parsewright.errors import Path
from parsewright.text import Candidate, Rank

# Lines, commas, list markers, fences, and the marks between YAML documents.
_GAP = re.compile(r"(?:[\s,;]|(?:```|~~~)\w*+|(?<![^\n])(?:---|\.\.\.|[-*]|\d++[.)]))*+")
_ENDS_LINE = re.compile(r"(?<=\n)|[ .,;`\r]*+(?:\n|\Z)")


def as_lists(found: list[Candidate], text: str) -> list[Candidate]:
    """For a list type: each run of records side by side, as one list."""
    runs: list[list[Candidate]] = []
    for candidate in found:
        last = runs[-1][-1] if runs else None
        if (
            last
            and _is_record(last)
            and _is_record(candidate)
            and _are_adjacent(last, candidate, text)
        ):
            runs[-1].append(candidate)
        else:
            runs.append([candidate])
    lists = [run[0] if len(run) == 1 else _joined(run) for run in runs]
    # With prose between them, records may be the items of one list, or drafts of one item.
    records = [each for run, each in zip(runs, lists, strict=True) if _is_record(run[0])]
    offered = [each for each in records if each.rank >= Rank.PROSE]
    if len(offered) > 1 and all(each.rank < Rank.LABELLED for each in lists):
        reason = "expected one list, found records with text between them; put them in one array"
        for each in offered:
            each.error = each.error or AmbiguousReplyError(reason, offset=offered[1].start)
    return lists


def not_replaced_by(
    chosen: Explanation[Any], found: list[Candidate], text: str
) -> Iterator[Candidate]:
    """The other values that the chosen one is no correction of: its siblings, and later ones."""
    own = next(each for each in found if each.start == chosen.span[0])
    for other in found:
        if other is own or other.error or other.rank < Rank.PROSE:
            continue
        # One that a sentence goes on to talk about is not offered.
        is_offered = _ENDS_LINE.match(text, other.end) is not None
        is_later = other.start > own.start and own.rank < Rank.LABELLED and is_offered
        is_beside = _are_adjacent(other, own, text) or _are_adjacent(own, other, text)
        if is_later or (is_beside and other.rank == own.rank):
            yield other


def _is_record(candidate: Candidate) -> bool:
    return bool(candidate.error) or isinstance(candidate.value, dict)


def _are_adjacent(first: Candidate, second: Candidate, text: str) -> bool:
    return first.end <= second.start and _GAP.fullmatch(text, first.end, second.start) is not None


def _joined(run: list[Candidate]) -> Candidate:
    def locate(path: Path) -> int:
        record = run[path[0]] if path and isinstance(path[0], int) else run[0]
        return record.locate(path[1:]) if record.locate else record.start

    errors = sorted(
        (each.error for each in run if each.error),
        key=lambda e: not isinstance(e, TruncatedReplyError),
    )
    mends = [Mend("records read as a list", run[0].start), *(m for each in run for m in each.mends)]
    values = [each.value for each in run]
    return Candidate(
        run[0].start, run[-1].end, values, run[0].rank, mends, next(iter(errors), None), locate
    )
