"""Finds all of the value that follows each label, as in `Action: Search`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest

import regex

from parsewright import AmbiguousReplyError
from parsewright.errors import excerpt
from parsewright.text import Candidate, Rank, blocks, label_rank, words
from parsewright_kit.lists import ends_in_abbreviation, ends_in_outer_quote

_HEADING = (
    r"(?:\*\*)?(?<![^\W_\p{Han}\p{Hiragana}\p{Katakana}])(\L<labels>)"
    r"(?:\*\*[:：]|[:：](?:\*\*(?=\s))?)"
)
# A line that opens with some other label, such as "Observation:".
_OTHER_HEADING = re.compile(r"\n[*#> -]*+[A-Z][\w]*+(?: \w++){0,2}\**[:：](?:\*\*)?(?=\s|\Z)")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_BEFORE_NEXT_LABEL = re.compile(r"\n[ \t]*+(?:[-*•>#]++|\d++[.)])[ \t]*+\Z")
# A stop ends a sentence only right after a word, so `git add .` keeps its own.
_FULL_STOP = re.compile(r"(?<=[\w)\"'”%])[.。]\Z")


class LabelledValues:
    def __init__(self, labels: Iterable[str]) -> None:
        self._headings = regex.compile(_HEADING, labels=sorted(set(labels)))

    def find(self, text: str) -> dict[str, list[Candidate]]:
        found = defaultdict(list)
        headings = list(self._headings.finditer(text))
        for heading, following in zip_longest(headings, headings[1:]):
            end = following.start() if following else len(text)
            candidate = _value(text, heading.end(), end, is_last=following is None)
            candidate.rank = label_rank(text, candidate.start, Rank.PROSE)
            found[heading[1]].append(candidate)
        return found


def _value(text: str, start: int, end: int, *, is_last: bool) -> Candidate:
    source = _BEFORE_NEXT_LABEL.sub("", text[start:end])
    start += len(source) - len(source.lstrip())
    source, is_inline = source.strip(), not is_last and "\n" not in source
    if source.startswith("```") and (parts := blocks(source)):
        return Candidate(
            start, start + parts[0].end, source[parts[0].start : parts[0].end].strip("\n")
        )
    if "```" not in source and (other := _OTHER_HEADING.search(source)):
        source, is_last = source[: other.start()].rstrip(), False
    source = _without_closing_lines(source)
    found = Candidate(start, start + len(source), source)
    if is_last and "```" not in source and (gap := _BLANK_LINE.search(source)):
        reason = f"{excerpt(source[gap.end() :])} may or may not be part of the value above it"
        found.error = AmbiguousReplyError(reason, offset=start + gap.end())
    elif is_last and ends_in_outer_quote(source, text):
        found.error = AmbiguousReplyError(f"the quote in {excerpt(source)} may close the reply")
    elif is_inline and source.endswith((",", ";", "，", "；")):
        found.value = source[:-1]
    elif "\n" not in source and not ends_in_abbreviation(source[:-1]):
        found.value = _FULL_STOP.sub("", source)
    return found


def _without_closing_lines(source: str) -> str:
    """A value less any sign-off, and less the end of a fence that is around the whole reply."""
    lines = source.split("\n")
    while len(lines) > 1 and (not lines[-1].strip() or words.CHATTER.match(lines[-1])):
        lines.pop()
    if len(lines) > 1 and lines[-1].strip() == "```" and source.count("```") % 2:
        lines.pop()
    return "\n".join(lines).rstrip()
