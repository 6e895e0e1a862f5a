"""The four syntaxes of a call's arguments: JSON, tags, Python keywords and bare keys."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from parsewright import NOTHING, Mend, OutputParserException, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright.text import Answer
from parsewright_kit.json import JsonReader, read_json
from parsewright_kit.scalar import Scalar
from parsewright_plugins.formats.tools.markers import call_markers

_SPACE = re.compile(r"\s*+")
_PYTHON_STRING = r"""[rRuU]?(?P<quote>\"\"\"|'''|["'])(?:(?!(?P=quote))[^\\]|\\.)*+(?P=quote)"""
_LITERAL = re.compile(
    rf"(?s)\s*+(?:(?P<string>{_PYTHON_STRING})|(?P<key>[^\W\d][\w-]*+)\s*+(?P<sign>[=:])"
    r"|(?P<atom>[-+]?\.?\d(?:[eE][-+]|[\w.])*+|(?:[Tt]rue|[Ff]alse|None|null)\b)"
    r"|(?P<opener>[(\[{])|(?P<closer>[)\]}])|[,:])"
)
_BARE_KEY = re.compile(r"\{\s*+[\w-]++:")
_HARMLESS = {"trailing comma", "tuple", "literal", "number form"}
_ONE_LINE_BREAK = re.compile(r"\A\r?\n|\r?\n\Z")


class ArgumentReader:
    """A place in an answer. Each method reads from it, and moves it on."""

    def __init__(self, answer: Answer, *, exact: bool) -> None:
        self.answer = answer
        self.text = answer.text
        self.position = 0
        self.mends: Sequence[Mend] = ()
        self._exact = exact
        self._markers = call_markers()

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        self.position = found.end() if found else self.position
        return found

    def json(self, closer: str) -> Any:
        explaining = self.answer.explaining
        reader = JsonReader(
            self.text, self.position, exact=self._exact, explaining=explaining, fence=closer
        )
        value = reader.read(has_stopped=self.answer.ending == "stopped")
        self.position, self.mends = reader.position, reader.mends
        return value

    def object(self, closer: str) -> Any:
        """JSON, or bare keys with strings between a family's own marks."""
        end = self.text.find(closer, self.position) if closer else -1
        if end > 0 and _BARE_KEY.match(self.text, self.position):
            body = self.text[self.position : end]
            if any(quote in body for quote in self._markers.quotes):
                return self.literals(":")
        return self.json(closer)

    def tags(self) -> dict[str, Any]:
        arguments: dict[str, Any] = {}
        while self.take(_SPACE) and (
            tag := self._markers.parameters.match(self.text, self.position)
        ):
            if tag.name in arguments:
                self.fail("each parameter only once")
            self.position = tag.end
            text = self._up_to(tag.closer)
            # A parameter that lost its closer must not swallow the next.
            if self._markers.parameters.is_in(text):
                self.position = tag.end
                self.fail(f"{tag.closer} before the next parameter")
            arguments[str(tag.name)] = self._as_declared(text, tag.holds)
        return arguments

    def literals(self, sign: str) -> Any:
        """Bracketed `key=value` or `key:value` pairs. They are respelt as JSON, and never run."""
        start, depth = self.position, 0
        pieces: list[str] = []
        while depth or not pieces:
            if (text := self._marked_string()) is not None:
                pieces.append(json.dumps(text))
                continue
            token = self.take(_LITERAL) or self.fail("a literal value")
            depth += bool(token["opener"]) - bool(token["closer"])
            if token["key"] and (token["sign"] != sign or (sign == "=" and depth > 1)):
                self.position = token.start()
                self.fail("a literal value")
            pieces.append(self._as_json(token))
        source = " ".join(["{", *pieces[1:-1], "}"])
        reader = JsonReader(source, exact=self._exact, explaining=True)
        try:
            value = reader.read()
        except OutputParserException:
            value = NOTHING
        if value is NOTHING or not _HARMLESS.issuperset(mend.name for mend in reader.mends):
            self.position = start
            self.fail("arguments with a name and one literal value each")
        return value

    def fail(self, expected: str) -> NoReturn:
        rest = self.text[self.position : self.position + 60].strip()
        if not rest:
            reason = f"the reply is cut off inside a tool call: expected {expected}"
            raise TruncatedReplyError(reason, offset=len(self.text))
        reason = f"expected {expected}, found {excerpt(rest)}"
        raise OutputParserException(reason, offset=self.position)

    def _as_json(self, token: re.Match[str]) -> str:
        if not token["string"]:
            return f'"{token["key"]}":' if token["key"] else token[0]
        try:
            # Python warns of an escape that it does not know, and keeps its backslash.
            with warnings.catch_warnings(action="ignore"):
                return json.dumps(ast.literal_eval(token["string"]))
        except SyntaxError, ValueError:
            self.position = token.start()
            self.fail("a Python string")

    def _marked_string(self) -> str | None:
        self.take(_SPACE)
        for quote in self._markers.quotes:
            if self.text.startswith(quote, self.position):
                self.position += len(quote)
                return self._up_to(quote)
        if self.text.startswith(("'", '"'), self.position) and not _LITERAL.match(
            self.text, self.position
        ):
            self.position = len(self.text)
        return None

    def _up_to(self, closer: str) -> str:
        """Raw text, from the reply itself: what looks like a marker in it is data."""
        start, end = self.position, self.text.find(closer, self.position)
        self.position = end + len(closer) if end >= 0 else len(self.text)
        if end < 0:
            self.fail(closer)
        return self.answer.reply[self.answer.start + start : self.answer.start + end]

    def _as_declared(self, text: str, holds: str) -> Any:
        if holds == "json":
            value = read_json(text.strip(), exact=self._exact)
            return self.fail("JSON in the parameter before this") if value is NOTHING else value
        if holds == "text":
            return text
        text = _ONE_LINE_BREAK.sub("", text)
        # Only a tool's type can tell whether `3` is a number.
        return Untyped(text) if self._exact else text


class Untyped(str):
    """An argument that was written as bare text, whatever its type."""

    def for_field(self, *, is_text: bool) -> Any:
        if self.strip() in ("null", "None"):
            return Scalar(self, None)
        if is_text:
            return str(self)
        data = read_json(self) if self.lstrip()[:1] in "[{" else NOTHING
        return Scalar.untyped(self.strip()) if data is NOTHING else data
