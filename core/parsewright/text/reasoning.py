"""Tells a model's reasoning and control tokens from its answer."""

import re
from collections.abc import Callable, Iterator

from parsewright.errors import TruncatedReplyError
from parsewright.language import WordPattern
from parsewright.text.markers import Marker, has_marker, marker_pattern, markers

Span = tuple[int, int]

# Text in which a marker is data: a string in its place between separators, code, or a
# marked section. These go by punctuation alone, since the answer's format is not known here.
_QUOTED = (
    r"(?:[{\[(,:，：]\s*+|(?:\A|\n)[ \t-]*+)"
    r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.|'')*+')"""
    r"(?=[^\w\n\"'<]{0,80}?(?:[,:，：}\])#/\n]|\Z))"
    r"""|[{\[,:]\s*+"(?:[^"\\\n]|\\.)*+\\?\Z"""
    r"|(?<!`)`[^`\n]{1,200}+`(?!`)"
    r"|<!\[\w++\[(?:[^\]]|\](?!\]>))*+"
)
_LANDMARK = WordPattern(
    lambda: (
        rf"(?s)(?P<marker>{marker_pattern()})|{_QUOTED}|(?P<fence>```+|~~~+)|[{{}}\[\]]"
        r"|<(?P<element>/?)(?P<name>[A-Za-z_][\w.:-]*+)[^<>]*+(?<!/)>"
    )
)
_OPENS_WITH_DATA = re.compile(
    r"""\s{0,9}(?:```\w*\s{0,9})?[{\[]\s{0,9}(?:["'{\[]|-?[\d.]++[, ]|\w++(?:,| ["']))"""
)
_DATA_LINE = re.compile(r"[ \t]+|(?:[-*+•]|\d+[.)]|[\w-]+:)[ \t]|.*,[ \t]*\Z")


def answer_spans(reply: str) -> list[Span]:
    """The parts of a reply that are neither reasoning nor control tokens."""
    start = int(reply.startswith("\ufeff"))
    if not has_marker(reply):
        return [(start, len(reply))]
    spans: list[Span] = []
    known, nesting = markers(), _Nesting(reply, start)
    position = start
    while found := _LANDMARK.search(reply, position):
        position = found.end()
        if not found["marker"]:
            nesting.note(found)
        elif not nesting.holds_as_data(found, marker := known.meaning(found[0])):
            spans.append((start, found.start()))
            if marker.kind == "opener":
                position = _end_of_reasoning(reply, found)
            elif marker.kind == "closer":
                spans.clear()
            start = position
            if not known.pattern.search(reply, start):
                break
            nesting = _Nesting(reply, start)
    return [*spans, (start, len(reply))]


class _Nesting:
    """What is open at a point in the answer, so far as that shows without knowing its format."""

    def __init__(self, reply: str, start: int) -> None:
        self._reply = reply
        self._start = start
        self._brackets = 0
        self._fenced = False
        self._elements: list[str] = []
        self._openers_in_data = 0

    def note(self, found: re.Match[str]) -> None:
        first = found[0][0]
        self._brackets = max(0, self._brackets + (first in "{[") - (first in "}]"))
        if found["fence"]:
            self._fenced = not self._fenced
        elif found["element"] == "":
            self._elements.append(found["name"])
        elif self._elements and self._elements[-1] == found["name"]:
            self._elements.pop()

    def holds_as_data(self, found: re.Match[str], marker: Marker) -> bool:
        before = self._reply[max(self._start, found.start() - 200) : found.start()]
        line = before.rpartition("\n")[2]
        on_data_line = bool(before.strip() and _DATA_LINE.match(line))
        if marker.kind == "closer":
            return self._holds_closer() or (on_data_line and line[-1] in " \t")
        if self._elements and found[0] == f"</{self._elements[-1]}>":
            self._elements.pop()
            return True
        if marker.kind == "token" and not self._reply[found.end() : found.end() + 200].strip():
            return False
        is_data = bool(self._brackets or self._fenced or self._elements or on_data_line)
        self._openers_in_data += is_data and marker.kind == "opener"
        return is_data

    def _holds_closer(self) -> bool:
        if self._openers_in_data:
            self._openers_in_data -= 1
            return True
        # Reasoning may leave anything open, but it does not begin as data does.
        return bool(self._brackets and _OPENS_WITH_DATA.match(self._reply, self._start))


def _end_of_reasoning(reply: str, opener: re.Match[str]) -> int:
    known = markers()
    reasoning = _Reasoning(known.meaning(opener[0]))
    for found in known.pattern.finditer(reply, opener.end()):
        if reasoning.ends_with(known.meaning(found[0])):
            return found.end()
    raise TruncatedReplyError(
        f"the reply ends inside its reasoning: {opener[0]} is never closed", offset=opener.start()
    )


class _Reasoning:
    def __init__(self, opener: Marker) -> None:
        self._families = opener.opens
        self._depth = 1

    def ends_with(self, marker: Marker) -> bool:
        self._depth += bool(marker.opens & self._families) - bool(marker.closes & self._families)
        return self._depth == 0


class ReasoningGate:
    """Keeps reasoning out of a stream, holding back text that may be the start of a marker."""

    def __init__(self) -> None:
        self._markers = markers()
        self.lets_pass: Callable[[str], bool] = self._markers.initials.isdisjoint
        """Whether a chunk needs no filtering."""
        self._held = ""
        self._reasoning: _Reasoning | None = None

    def filter(self, text: str, in_data: Callable[[], bool]) -> Iterator[str | None]:
        """Yield the answer's pieces, and None where all before turns out to be reasoning."""
        text, position = self._held + text, 0
        for found in self._markers.pattern.finditer(text):
            marker = self._markers.meaning(found[0])
            if self._reasoning:
                if self._reasoning.ends_with(marker):
                    self._reasoning = None
            else:
                yield text[position : found.start()]
                if in_data():
                    yield found[0]
                elif marker.kind == "opener":
                    self._reasoning = _Reasoning(marker)
                elif marker.kind == "closer":
                    yield None
            position = found.end()
        end = self._markers.unfinished_at(text, position)
        self._held = text[end:]
        if not self._reasoning:
            yield text[position:end]
        is_busy = self._held or self._reasoning
        self.lets_pass = (lambda _: False) if is_busy else self._markers.initials.isdisjoint
