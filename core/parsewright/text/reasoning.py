"""Tells a model's reasoning and control tokens from its answer."""

import re
from collections.abc import Callable, Iterator

from parsewright.errors import TruncatedReplyError

Span = tuple[int, int]

_TAG = r"(?i:think|thinking)"
_HEADER = r"(?:\|start\|>assistant<)?\|channel\|>"
_MARKER = re.compile(
    rf"<(?:(?P<open>{_TAG}>)|(?P<close>/{_TAG}>)"
    rf"|(?P<analysis>{_HEADER}analysis<\|message\|>)"
    rf"|(?P<final>{_HEADER}[^<]{{1,80}}(?:<\|constrain\|>[^<]{{1,20}})?<\|message\|>)"
    r"|(?P<token>\|(?:im_end|eot_id|eom_id|end|endoftext|end_of_text|return|call)\|>"
    r"|\|im_start\|>assistant|｜end▁of▁sentence｜>|end_of_turn>|eos>|/s>))"
)
_LONGEST_MARKER = 160
_MARKER_START = re.compile(r"<(?:/?\w{0,12}|[|｜][^\n]*)\Z")

# Text in which a marker is data: a string in its place between separators, code or CDATA.
_QUOTED = (
    r"(?:[{\[(,:，：]\s*+|(?:\A|\n)[ \t-]*+)"
    r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.|'')*+')"""
    r"(?=[^\w\n\"'<]{0,80}?(?:[,:，：}\])#/\n]|\Z))"
    r"""|[{\[,:]\s*+"(?:[^"\\\n]|\\.)*+\\?\Z"""
    r"|(?<!`)`[^`\n]{1,200}+`(?!`)"
    r"|<!\[CDATA\[(?:[^\]]|\](?!\]>))*+"
)
_LANDMARK = re.compile(
    rf"{_MARKER.pattern}|(?P<quoted>{_QUOTED})|(?P<fence>```+|~~~+)|[{{}}\[\]]"
    r"|<(?P<element>/?)(?P<name>[A-Za-z_][\w.:-]*+)[^<>]*+(?<!/)>",
    re.DOTALL,
)
_OPENS_WITH_JSON = re.compile(
    r"""\s{0,9}(?:```\w*\s{0,9})?[{\[]\s{0,9}(?:["'{\[]|(?:-?[\d.]++|(?i:true|false|null))[, ])"""
)
_DATA_LINE = re.compile(r"[ \t]+|(?:[-*+•]|\d+[.)]|[\w-]+:)[ \t]|.*,[ \t]*\Z")


def has_marker(text: str) -> bool:
    """Whether a text holds a marker of reasoning or a control token, as data or not."""
    return "<" in text and _MARKER.search(text) is not None


def answer_spans(reply: str) -> list[Span]:
    """The parts of a reply that are neither reasoning nor control tokens."""
    start = int(reply.startswith("\ufeff"))
    if not has_marker(reply):
        return [(start, len(reply))]
    spans: list[Span] = []
    nesting = _Nesting(reply, start)
    position = start
    while found := _LANDMARK.search(reply, position):
        position = found.end()
        kind = found.lastgroup
        if kind not in _MARKER.groupindex:
            nesting.note(found)
        elif not nesting.holds_as_data(found):
            spans.append((start, found.start()))
            if kind in ("open", "analysis"):
                position = _end_of_reasoning(reply, found)
            elif kind == "close":
                spans.clear()
            start = position
            if not _MARKER.search(reply, start):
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
        self._data_tags = 0

    def note(self, found: re.Match[str]) -> None:
        first = found[0][0]
        self._brackets = max(0, self._brackets + (first in "{[") - (first in "}]"))
        if found["fence"]:
            self._fenced = not self._fenced
        elif found["element"] == "":
            self._elements.append(found["name"])
        elif self._elements and self._elements[-1] == found["name"]:
            self._elements.pop()

    def holds_as_data(self, marker: re.Match[str]) -> bool:
        kind, position = marker.lastgroup, marker.start()
        before = self._reply[max(self._start, position - 200) : position]
        line = before.rpartition("\n")[2]
        on_data_line = bool(before.strip() and _DATA_LINE.match(line))
        if kind == "close":
            # Reasoning may leave anything open, but it does not begin as JSON does.
            opens_with_json = _OPENS_WITH_JSON.match(self._reply, self._start)
            is_data = self._data_tags > 0 or bool(self._brackets and opens_with_json)
            is_data = is_data or (on_data_line and line[-1] in " \t")
            self._data_tags = max(0, self._data_tags - 1)
            return is_data
        if marker[0] == "</s>" and "s" in self._elements[-1:]:
            self._elements.pop()
            return True
        if kind == "token" and not self._reply[marker.end() : marker.end() + 200].strip():
            return False
        is_data = bool(self._brackets or self._fenced or self._elements or on_data_line)
        self._data_tags += is_data and kind == "open"
        return is_data


def _end_of_reasoning(reply: str, opener: re.Match[str]) -> int:
    reasoning = _Reasoning(opener)
    for marker in _MARKER.finditer(reply, opener.end()):
        if reasoning.ends_with(marker):
            return marker.end()
    raise TruncatedReplyError(
        f"the reply ends inside its reasoning: {opener[0]} is never closed", offset=opener.start()
    )


class _Reasoning:
    def __init__(self, opener: re.Match[str]) -> None:
        self._is_channel = opener.lastgroup == "analysis"
        self._depth = 1

    def ends_with(self, marker: re.Match[str]) -> bool:
        if self._is_channel:
            return marker.lastgroup == "final" or marker[0] == "<|end|>"
        self._depth += (marker.lastgroup == "open") - (marker.lastgroup == "close")
        return self._depth == 0


class ReasoningGate:
    """Keeps reasoning out of a stream, holding back text that may be the start of a marker."""

    def __init__(self) -> None:
        self.is_busy = False
        self._held = ""
        self._reasoning: _Reasoning | None = None

    def filter(self, text: str, in_data: Callable[[], bool]) -> Iterator[str | None]:
        """Yield the answer's pieces, and None where all before turns out to be reasoning."""
        text, self._held = self._held + text, ""
        position = 0
        for marker in _MARKER.finditer(text):
            if self._reasoning:
                if self._reasoning.ends_with(marker):
                    self._reasoning = None
            else:
                yield text[position : marker.start()]
                if in_data():
                    yield marker[0]
                elif marker.lastgroup in ("open", "analysis"):
                    self._reasoning = _Reasoning(marker)
                elif marker.lastgroup == "close":
                    yield None
            position = marker.end()
        if unfinished := _MARKER_START.search(text, max(position, len(text) - _LONGEST_MARKER)):
            text, self._held = text[: unfinished.start()], unfinished[0]
        if not self._reasoning:
            yield text[position:]
        self.is_busy = bool(self._held or self._reasoning)
