"""A set of options, and the ways in which each may be spelt."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any, Final

from parsewright.text import answer_spans, unwrap
from parsewright_kit.spelling import CJK

_FORMS: Final = ("NFC", "NFD")
_YES_AND_NO: Final = {"true": 0, "false": 1, "是": 0, "否": 1, "不是": 1}
_LETTER = r"[^\W\d_]"
_ALPHANUMERIC = rf"[^\W_{CJK}]"
# A sign ("A-", "-1") or a dash between digits ("1-2") is part of the name.
_SEPARATOR = re.compile(rf"(?<={_LETTER})[\s_-]++(?=[^\W_])|(?<=\d)[\s_-]++(?={_LETTER})")
_WORD_BREAK = re.compile(rf"{_SEPARATOR.pattern}|(?<=[a-z])(?=[A-Z])")
_IS_CJK = re.compile(f"[{CJK}]").fullmatch

_NAME_START = rf"(?<!{_ALPHANUMERIC})(?<!{_ALPHANUMERIC}[_'’])"
_NUMBER_START = rf"{_NAME_START}(?<![-−$#.])(?<!\d[,:/])(?<!out of )"
_NAME_END = rf"(?!(?:[_'’]|\\_)?{_ALPHANUMERIC}|[+#%]|[-−](?![\w-])|(?<=\d)[.,:]\d)"
# Chinese has no spaces, and a single character is most often part of a longer word.
_CHARACTER_START = rf"(?:(?<![{CJK}])|(?<=[为是选]))"
_CHARACTER_END = rf"(?=的?(?![{CJK}]))"


def spell(value: Any) -> str:
    """An option as a reply would write it."""
    return value.strip() if isinstance(value, str) else json.dumps(value)


def fold(name: str) -> str:
    """A name without its case and separators."""
    plain = unicodedata.normalize("NFC", name).replace("’", "'").replace("\\_", "_")
    return _SEPARATOR.sub("", plain).casefold()


class Options:
    """Names and the results that they stand for. An option is known by its index."""

    def __init__(
        self, options: Iterable[tuple[str, Any]], synonyms: Iterable[tuple[str, int]] = ()
    ) -> None:
        pairs = list(options)
        self.names = [name for name, _ in pairs]
        self.results = [result for _, result in pairs]
        self._exact: dict[str, int] = {}
        self._folded: dict[str, set[int]] = {}
        for name, index in [*((name, i) for i, name in enumerate(self.names)), *synonyms]:
            if self._exact.setdefault(name, index) == index:
                self._folded.setdefault(fold(name), set()).add(index)

    def is_exact(self, name: str) -> bool:
        return name in self._exact

    def find(self, name: str) -> int | None:
        """The option that has this name, or else the only one that folds as it does."""
        if name in self._exact:
            return self._exact[name]
        alike = self._folded.get(fold(name), ())
        return next(iter(alike)) if len(alike) == 1 else None

    def find_whole(self, text: str) -> int | None:
        """The option that is all of `text`, but for any quotes or emphasis."""
        index = self.find(text)
        return self.find(unwrap(text)) if index is None else index

    def occurrences(self, text: str) -> Iterator[re.Match[str]]:
        """Each name that stands in `text` as whole words, the longest where they overlap."""
        return self._pattern.finditer(text)

    @cached_property
    def clean_replies(self) -> dict[str, tuple[Any, bool]]:
        """The usual replies, each with its result and whether it needs a mend."""
        replies = (
            spelling + ending
            for name in self._exact
            for spelling in (name, name.lower(), name.upper(), name.capitalize())
            for ending in ("", ".", "\n")
            if "<" not in name and answer_spans(name) == [(0, len(name))]
        )
        return {
            reply: (self.results[index], not self.is_exact(reply.strip()))
            for reply in replies
            if (index := self.find_whole(reply.strip())) is not None
        }

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        forms = {unicodedata.normalize(form, name) for name in self._exact for form in _FORMS}
        names = sorted(filter(None, forms), key=lambda name: (-len(name), name))
        initials = re.escape("".join({name[0] for name in names})) or r"^\s\S"
        return re.compile(f"(?=[{initials}])(?:{'|'.join(map(_name_pattern, names))})", re.I)


def _name_pattern(name: str) -> str:
    body = r"(?:[ _-]|\\_)?".join(map(re.escape, _WORD_BREAK.split(name))).replace("'", "['’]")
    if _IS_CJK(name):
        return _CHARACTER_START + body + _CHARACTER_END
    start = _NUMBER_START if name[0].isdigit() else "" if _IS_CJK(name[0]) else _NAME_START
    return start + body + ("" if _IS_CJK(name[-1]) else _NAME_END)


@lru_cache(maxsize=64)
def boolean_options(true_word: str = "YES", false_word: str = "NO") -> Options:
    is_default = (fold(true_word), fold(false_word)) == ("yes", "no")
    synonyms = _YES_AND_NO.items() if is_default else ()
    return Options([(spell(true_word), True), (spell(false_word), False)], synonyms)
