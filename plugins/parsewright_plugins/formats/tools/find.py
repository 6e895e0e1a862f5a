"""Finds the tool calls that a reply makes, and passes over those that it only speaks of."""

import re
from collections.abc import Callable, Collection

from parsewright import AmbiguousReplyError, OutputParserException, TruncatedReplyError
from parsewright.language import WordPattern
from parsewright.text import Answer, retractions
from parsewright_plugins.formats.tools.calls import Call, from_message
from parsewright_plugins.formats.tools.markers import call_markers, literals
from parsewright_plugins.formats.tools.runs import PYTHON_CALL, RunReader

_UNMARKED = (
    r"""\[?\s{0,9}\{\s*+["'](?:name|tool_name|type|id|function|arguments|parameters)["']"""
    rf"|\[?\s{{0,9}}{PYTHON_CALL}\(\s*+(?:\w++\s*+=|\))"
)
_START = WordPattern(
    lambda: (
        rf"(?P<marker>{literals(call_markers().symbols)})|(?P<closer>{call_markers().closer.pattern})"
        rf"|(?m:^)[ \t]*+(?=(?P<bare>{literals(call_markers().words)}|{_UNMARKED}))"
    )
)
# What follows a marker that a sentence only names.
_NAMED = WordPattern(r"[^\s>\]]*+[>\]]?(?:`|[.,;:!?)]\s|[ \t]++(?:[:tag_names:]|\w++[ ,.]))")
_SENTENCE_GOES_ON = re.compile(r"`|[ \t]*+[a-z,]")
_AROUND_ALL = re.compile(r"(?:\s|```\w*+|Thought:.*+|Observation:\s*+\Z)*+")
_ARGUMENTS_END = re.compile(r"[}\]>)]\s*+\Z")


def find_calls(answer: Answer, allowed: Collection[str], *, exact: bool) -> list[Call]:
    given = getattr(answer.reply, "tool_calls", ())
    calls = [from_message(call, answer, exact=exact) for call in given]
    calls = calls or _Finder(answer, allowed, exact).calls()
    if not calls:
        raise answer.lacks("a tool call")
    return calls


class AnswerWithCalls(Answer):
    def set_reasoning_aside(self, asks_for: Callable[[str], bool] = lambda _: False) -> None:
        try:
            super().set_reasoning_aside(asks_for)
        except TruncatedReplyError as error:
            if (span := _calls_in_open_reasoning(self.reply, error.offset or 0)) is None:
                raise
            self.start, self.text = span[0], self.reply[slice(*span)]


def _calls_in_open_reasoning(reply: str, start: int) -> tuple[int, int] | None:
    """Some models go from their reasoning to a call without closing it. Calls end such a reply."""
    markers, answer = call_markers(), Answer(reply)
    first = _START.search(reply, start)
    while first and not (first["marker"] and reply[first.start() - 1] in "\n.>"):
        first = _START.search(reply, first.end() + 1)
    if first is None or answer.ending == "cut":
        return None
    reader, position = RunReader(answer, exact=False), first.start()
    try:
        while markers.calls.match(reply, position):
            reader.read(position)
            position = _AROUND_ALL.match(reply, reader.position).end()  # type: ignore[union-attr]
    except OutputParserException:
        return None
    rest = Answer(reply[position:])
    rest.set_reasoning_aside()
    return None if rest.text.strip() else (first.start(), position)


class _Finder:
    def __init__(self, answer: Answer, allowed: Collection[str], exact: bool) -> None:
        self._text = answer.text
        self._allowed = allowed
        self._reader = RunReader(answer, exact=exact)
        self._calls: list[Call] = []
        self._doubtful: int | None = None
        """Where a call with no marker stands that neither is the answer nor names a tool."""
        self._beginning = _AROUND_ALL.match(self._text).end()  # type: ignore[union-attr]

    def calls(self) -> list[Call]:
        text, position = self._text, 0
        while found := _START.search(text, position):
            if found["bare"]:
                position = self._unmarked(found.end())
            elif found["marker"]:
                position = self._marked(found)
            elif _ARGUMENTS_END.search(text, max(0, found.start() - 80), found.start()):
                reason = "expected each call between an opening and a closing tag"
                raise OutputParserException(reason, offset=found.start())
            else:
                position = found.end()
        if self._calls and self._doubtful is not None:
            raise AmbiguousReplyError("this may be one more tool call", offset=self._doubtful)
        rest = text[max(position, len(text) - 40) :].rstrip()
        heads = call_markers().symbols if "<" in rest or "[" in rest else ()
        if any(rest.endswith(head[:size]) for head in heads for size in range(3, len(head))):
            raise TruncatedReplyError("the reply is cut off inside a tag", offset=len(text))
        return self._calls

    def _marked(self, found: re.Match[str]) -> int:
        text, start = self._text, found.start()
        line = text[max(0, start - 200) : start].rpartition("\n")[2]
        if line.strip() and _NAMED.match(text, found.end() - 1):
            return found.end()
        if not call_markers().calls.match(text, start):
            self._reader.position = start
            self._reader.fail("the opener of a tool call")
        run, end = self._reader.read(start), self._reader.position
        is_in_sentence = line.endswith((" ", "`")) and line.strip()
        is_mentioned = is_in_sentence and _SENTENCE_GOES_ON.match(text, end)
        if not (is_mentioned or retractions.DISOWNS.search(line)):
            self._accept(run, end)
        return end

    def _unmarked(self, start: int) -> int:
        reader, is_first = self._reader, start == self._beginning
        try:
            run = reader.read(start)
        except OutputParserException as error:
            opening = self._text[start : start + 300]
            names_a_tool = any(word in self._allowed for word in re.findall(r"[\w.-]+", opening))
            if names_a_tool or (
                isinstance(error, TruncatedReplyError) and (is_first or self._calls)
            ):
                raise
            return max(start + 1, reader.position, error.offset or 0)
        end = reader.position
        is_all = is_first and _AROUND_ALL.fullmatch(self._text, end)
        if "Observation:" in self._text[end : end + 40] and not _AROUND_ALL.fullmatch(
            self._text, end
        ):
            raise AmbiguousReplyError("the reply makes up its call's result", offset=end)
        if reader.is_plain and (is_all or any(call.name in self._allowed for call in run)):
            self._accept(run, end)
        elif reader.is_plain:
            self._doubtful = start
        return end

    def _accept(self, run: list[Call], end: int) -> None:
        if not retractions.RETRACTION.match(self._text, end):
            self._calls += run
        elif self._calls or len(run) > 1:
            raise AmbiguousReplyError("the reply takes back one of several calls", offset=end)
