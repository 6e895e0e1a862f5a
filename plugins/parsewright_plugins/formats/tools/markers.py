"""The markers around tool calls in text, from every model family."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from parsewright.manager import from_plugins
from parsewright.models import ModelFamily, model_families
from parsewright.text import any_of

_PLACEHOLDER = re.compile(r"(\{name\}|\{key\}|\*| |(?<=>)(?=<)|(?=>\Z))")
_HEAD_END = re.compile("[>{* ]")
_MEANINGS = {
    "{name}": r"\s*+(?P<name>[\w.-]{1,200}+)\s*+",
    "{key}": r"\s*+(?P<name>[^<>\n]{1,200}?)\s*+",
    " ": r"\s*+",
    "": r"\s*+",
}
# A name that ends its opener is told from a word by the arguments that follow it.
_BEFORE_ARGUMENTS = r"(?=[<{`]|\Z)"


class Opening(NamedTuple):
    end: int
    name: str | None
    closer: str
    holds: str = ""
    """For a parameter: "untyped", "text" or "json"."""


class Openers:
    """Templates, found by their first words, so that more of them cost no more."""

    def __init__(self, rows: Iterable[tuple[str, ...]]) -> None:
        self._by_head: dict[str, list[tuple[str, ...]]] = {}
        for row in sorted(rows, key=lambda row: -len(row[0])):
            self._by_head.setdefault(_HEAD_END.split(row[0])[0], []).append(row)
        self.heads = list(self._by_head)
        self._head = re.compile(literals(self.heads))

    def match(self, text: str, position: int) -> Opening | None:
        head = self._head.match(text, position)
        for template, *rest in self._by_head[head[0]] if head else ():
            if found := _compiled(template).match(text, position):
                return Opening(found.end(), found.groupdict().get("name"), *rest)
        return None

    def is_in(self, text: str) -> bool:
        return any(self.match(text, head.start()) for head in self._head.finditer(text))


class CallMarkers:
    def __init__(self, families: Iterable[ModelFamily]) -> None:
        families = list(families)
        pairs = [pair for family in families for pair in family.tool_calls]
        self.calls = Openers(pairs)
        self.parameters = Openers(each for family in families for each in family.parameters)
        self.quotes = [quote for family in families for quote in family.quotes]
        self.closers = [*dict.fromkeys(closer for _, closer in pairs if closer)]
        self.symbols = [head for head in self.calls.heads if not head[0].isalpha()]
        """How each opener begins, less those in plain words, which count as no marker."""
        self.words = [head for head in self.calls.heads if head[0].isalpha()]
        self.closer = re.compile(literals(self.closers))
        self.tag = re.compile(f"{self.closer.pattern}|(?P<opener>{literals(self.symbols)})")


@from_plugins
def call_markers() -> CallMarkers:
    return CallMarkers(model_families())


def literals(texts: Iterable[str]) -> str:
    return any_of([*map(re.escape, text)] for text in texts)


@from_plugins
def _compiled(template: str) -> re.Pattern[str]:
    pieces = enumerate(_PLACEHOLDER.split(template))
    last_mark = re.escape(template.rpartition("*")[2])
    meanings = {**_MEANINGS, "*": rf"(?:(?!{last_mark})[^\n{{]){{0,120}}?"}
    source = "".join(meanings[piece] if index % 2 else re.escape(piece) for index, piece in pieces)
    return re.compile(source + _BEFORE_ARGUMENTS * template.endswith("{name}"))
