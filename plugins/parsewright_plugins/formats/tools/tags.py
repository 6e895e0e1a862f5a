"""The markers around a tool call in text, from every model family."""

import re
from collections.abc import Iterator

from parsewright.language import WordPattern
from parsewright.models import model_families


def call_tags() -> dict[str, str]:
    """Each opener's closer."""
    return {opener: closer for family in model_families() for opener, closer in family.tool_calls}


def any_opener() -> str:
    return "|".join(map(_loosely, sorted(call_tags(), key=len, reverse=True))) or "(?!)"


def any_closer() -> str:
    return "|".join(map(re.escape, call_tags().values())) or "(?!)"


def _loosely(tag: str) -> str:
    """A pattern for a tag, which may have a space before its last character."""
    return rf"{re.escape(tag[:-1])}\s*+{re.escape(tag[-1])}"


_TAG = WordPattern(lambda: f"(?P<opener>{any_opener()})|(?P<closer>{any_closer()})")


class TagSplitter:
    """Splits a stream after each tag, wherever the chunks end."""

    def __init__(self) -> None:
        self._recent = ""
        self._reach = max(map(len, [*call_tags(), *call_tags().values()]), default=1)

    def split(self, chunk: str) -> Iterator[tuple[str, str | None]]:
        """Each piece of the chunk, with "opener" or "closer" if it ends in one."""
        text, position, end = self._recent + chunk, len(self._recent), 0
        for tag in _TAG.finditer(text):
            yield text[position : tag.end()], tag.lastgroup
            position = end = tag.end()
        self._recent = text[end:][-self._reach :]
        yield text[position:], None
