"""Parsers that give a list of strings."""

from typing import Any

from parsewright import BaseOutputParser, hookimpl
from parsewright_plugins.lists.parsers import (
    CommaSeparatedListOutputParser,
    ListOutputParser,
    MarkdownListOutputParser,
    NumberedListOutputParser,
)

__all__ = [
    "CommaSeparatedListOutputParser",
    "ListOutputParser",
    "MarkdownListOutputParser",
    "NumberedListOutputParser",
]


@hookimpl
def parsewright_parsers() -> list[type[BaseOutputParser[Any]]]:
    return [CommaSeparatedListOutputParser, MarkdownListOutputParser, NumberedListOutputParser]
