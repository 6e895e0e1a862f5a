"""Reads one run of calls: an opener, all that it holds, and its closer."""

import re
from typing import Any

from parsewright.text import Answer, Candidate
from parsewright_plugins.formats.tools.arguments import ArgumentReader
from parsewright_plugins.formats.tools.calls import Call, checked, is_plainly_a_call, parts_of
from parsewright_plugins.formats.tools.markers import call_markers

PYTHON_CALL = r"(?P<name>[^\W\d][\w.-]{0,200}?)(?:\.call)?(?=\()"

_GAP = re.compile(r"(?:[\s;,]|```\w*+)*+")
_SURPLUS = re.compile(r"[\s}\]]*+")
_CALL = re.compile(PYTHON_CALL)
_CALL_LIST = re.compile(rf"\[\s*+(?={PYTHON_CALL})")
_LIST_END = re.compile(r"\]")
_ENTRY = re.compile(r"[{\[]")
# Without a closer to come, only what opens as a call does is one more.
_NEXT_ENTRY = re.compile(rf"""\[?\s*+(?:\{{\s*+(?:["']|\Z)|{PYTHON_CALL}\((?:\w++=|\)))""")


class RunReader(ArgumentReader):
    def __init__(self, answer: Answer, *, exact: bool) -> None:
        super().__init__(answer, exact=exact)
        self.is_plain = True
        """Whether each JSON entry of the last run would be a call even without markers."""
        self._calls: list[Call] = []

    def read(self, start: int) -> list[Call]:
        """The calls from `start`, where an opener or an unmarked call stands."""
        self.position, self._calls, self.is_plain = start, [], True
        closers: list[str] = []
        has_sections = False
        while True:
            if opening := call_markers().calls.match(self.text, self.position):
                # The same opener again begins the next call, after one that lost its closer.
                if closers[-1:] == [opening.closer] and self._calls:
                    return self._calls
                has_sections |= bool(closers)
                self.position = opening.end
                if opening.name:
                    self._named(opening.name, opening.closer)
                else:
                    closers.append(opening.closer)
            elif closers and closers[-1] and self.text.startswith(closers[-1], self.position):
                self.position += len(closers.pop())
            elif not self._entry(closers[-1] if closers else ""):
                return self._ended(closers, has_sections)
            if not closers and opening is not None:
                return self._calls
            end = self.position
            self.take(_GAP)
            if not (any(closers) or not self._calls or _NEXT_ENTRY.match(self.text, self.position)):
                self.position = end
                return self._calls

    def _ended(self, closers: list[str], has_sections: bool) -> list[Call]:
        """A server may strip the last closer. In a section, more calls may have been coming."""
        is_whole = self.answer.ending == "stopped" or not has_sections
        if not self._calls:
            self.fail("a tool call")
        if self.position < len(self.text) or not is_whole:
            self.fail(closers[-1] if closers else "a tool call")
        return self._calls

    def _named(self, name: str, closer: str) -> None:
        self.take(_GAP)
        start, self.mends = self.position, ()
        is_object = self.text.startswith("{", start)
        if not (is_object or closer):
            self.fail("a JSON object as the arguments")
        self._add(name, None, self.object(closer) if is_object else self.tags(), start)
        if not closer:
            return
        self.take(_SURPLUS)
        self.take(_GAP)
        if self.text.startswith(closer, self.position):
            self.position += len(closer)
        elif self.position < len(self.text) or not (is_object or self.answer.ending == "stopped"):
            self.fail(closer)

    def _entry(self, closer: str) -> bool:
        """Read a Python call, a list of them, or JSON, if one stands here."""
        start = self.position
        if self.take(_CALL_LIST):
            while self._python_call():
                self.take(_GAP)
            return bool(self.take(_LIST_END) or self.fail("a call or ']'"))
        if not _ENTRY.match(self.text, start):
            return self._python_call()
        value = self.json(closer)
        for entry in value if isinstance(value, list) and value else [value]:
            self.is_plain &= is_plainly_a_call(entry)
            self._add(*parts_of(entry), start)
        if closer:
            self.take(_SURPLUS)
        return True

    def _python_call(self) -> bool:
        if call := self.take(_CALL):
            self.mends = ()
            self._add(call["name"], None, self.literals("="), call.end())
        return call is not None

    def _add(self, name: Any, call_id: Any, arguments: Any, start: int) -> None:
        candidate = Candidate(start, self.position, arguments, mends=self.mends)
        self._calls.append(checked(name, call_id, candidate, exact=self._exact))
