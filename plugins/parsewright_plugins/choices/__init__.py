"""Parsers that pick one of a fixed set of options."""

from typing import Any

from parsewright import BaseOutputParser, hookimpl
from parsewright_plugins.choices.parsers import BooleanOutputParser, EnumOutputParser
from parsewright_plugins.choices.reader import read_boolean, read_option

__all__ = ["BooleanOutputParser", "EnumOutputParser", "read_boolean", "read_option"]


@hookimpl
def parsewright_parsers() -> list[type[BaseOutputParser[Any]]]:
    return [BooleanOutputParser, EnumOutputParser]
