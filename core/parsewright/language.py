"""Human languages as tables of words and texts, and patterns that are made from them.

A reply may be in any language, so reading uses every table. Writing uses the parser's own.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from parsewright.errors import PluginError, did_you_mean
from parsewright.manager import from_plugins, on_change, provided
from parsewright.phrases import expand, lower_case_pattern_for, lowered, pattern_for

__all__ = [
    "NOT_IN_WORD",
    "Language",
    "LazyPattern",
    "LowerCasePattern",
    "WordPattern",
    "ends_with",
    "language_codes",
    "last_phrases",
    "lowered",
    "meanings",
    "phrases",
    "wording",
]

DEFAULT = "en"
"""The language whose table names every role and text, and stands in for a text that is missing."""

NOT_IN_WORD = "(?![a-z ](?<=[a-z].))"
"""One look that spares a search all its branches inside a word and at the space after it."""

_METHODS = ("match", "fullmatch", "search", "finditer", "split", "sub")
_ROLE = re.compile(r"\[:([a-z_. ]+):\]")


@dataclass(frozen=True, eq=False)
class Language:
    """A language's table. Tables with the same code add up."""

    code: str
    words: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Comma-separated phrases, by the role that they play in a reply."""
    texts: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Format strings for instructions and retry prompts, by name."""


@from_plugins
def _tables() -> list[Language]:
    tables = provided("languages", Language)
    for part in ("words", "texts"):
        known = {name for table in tables if table.code == DEFAULT for name in getattr(table, part)}
        for table in tables:
            for name in getattr(table, part).keys() - known:
                hint = did_you_mean(name, known)
                raise PluginError(
                    f"the {part} of the language {table.code!r} have {name!r}; {hint}"
                )
    return tables


@from_plugins
def language_codes() -> tuple[str, ...]:
    """The code of each installed language."""
    return tuple(sorted({table.code for table in _tables()}))


@from_plugins
def wording(code: str, name: str) -> str:
    """A text in a language, or else in the default one."""
    for wanted in (code, DEFAULT):
        for table in _tables():
            if table.code == wanted and name in table.texts:
                return table.texts[name]
    raise PluginError(f"no installed language has the text {name!r}")


@from_plugins
def meanings(roles: str, code: str | None = None) -> dict[str, str]:
    """What follows the `=` of each phrase in these roles, in any language or in one."""
    tables = [table for table in reversed(_tables()) if code in (None, table.code)]
    found = {}
    for entry in _entries(tables, roles.split()):
        phrase, _, meaning = entry.partition("=")
        found[phrase] = meaning
    return found


@from_plugins
def phrases(roles: str, code: str | None = None) -> frozenset[str]:
    """The phrases in these space-separated roles (`*` for all), in any language or in one."""
    return frozenset(meanings(roles, code))


def _entries(tables: list[Language], roles: list[str]) -> Iterator[str]:
    for table in tables:
        for role in table.words if roles == ["*"] else roles:
            try:
                yield from expand(table.words.get(role, ""))
            except (TypeError, ValueError) as error:
                place = f"the {role!r} words of the language {table.code!r}"
                raise PluginError(f"{place} cannot be read: {error}") from None


@from_plugins
def _any_phrase(roles: str, code: str | None, is_lowered: bool) -> str:
    return (lower_case_pattern_for if is_lowered else pattern_for)(phrases(roles, code))


def ends_with(text: str, roles: str) -> bool:
    """Whether a text's last words are a phrase of these roles. A search for that is far slower."""
    return _backwards(r"[\W_]*+{}", roles).match(text[::-1]) is not None


def last_phrases(text: str, roles: str) -> str:
    """The end of a text that is only phrases of these roles, with spaces or emphasis after each."""
    found = _backwards("(?:[ '*_]*+{})*+", roles).match(text[::-1])
    return text[len(text) - found.end() :]  # type: ignore[union-attr]


@from_plugins
def _backwards(form: str, roles: str) -> re.Pattern[str]:
    words = (re.sub(r"[^\w*]+\Z", "", each)[::-1] for each in phrases(roles))
    return re.compile(form.format(pattern_for(filter(None, words))))


class LazyPattern:
    """A regular expression that is compiled when one of its methods is first used."""

    # Python finds a slot several times as quickly as what is added to an instance later.
    __slots__ = ("__dict__", *_METHODS)

    match: Callable[..., re.Match[str] | None]
    fullmatch: Callable[..., re.Match[str] | None]
    search: Callable[..., re.Match[str] | None]
    finditer: Callable[..., Iterator[re.Match[str]]]
    split: Callable[..., list[str]]
    sub: Callable[..., str]
    pattern: str

    def __init__(self, source: str | Callable[[], str]) -> None:
        self._source = source
        self._compiled: re.Pattern[str] | None = None

    @property
    def source(self) -> str:
        """The expression as it was written, to build another from."""
        return self._source if isinstance(self._source, str) else self._source()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        compiled = self._compiled = self._compiled or re.compile(self._expanded())
        setattr(self, name, member := getattr(compiled, name))
        return member

    def _expanded(self) -> str:
        return self.source


class WordPattern(LazyPattern):
    """A pattern in which `[:role:]` matches any phrase of that role, in any case."""

    _is_lowered = False

    def __init__(self, source: str | Callable[[], str], code: str | None = None) -> None:
        """`source` is a function if it depends on plugins in another way too."""
        super().__init__(source)
        self._code = code
        on_change(self._forget)

    def _expanded(self) -> str:
        return _ROLE.sub(
            lambda role: _any_phrase(role[1], self._code, self._is_lowered), self.source
        )

    def _forget(self) -> None:
        self.__dict__ = {"_source": self._source, "_code": self._code, "_compiled": None}
        for name in _METHODS:
            with suppress(AttributeError):
                delattr(self, name)


class LowerCasePattern(WordPattern):
    """A `WordPattern` for text that is `lowered`. It compiles and runs up to twice as fast."""

    _is_lowered = True
