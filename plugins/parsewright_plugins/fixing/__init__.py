"""Parsers that ask a model again when their child cannot read its reply."""

from typing import Any

from parsewright import BaseOutputParser, hookimpl
from parsewright_plugins.fixing.parsers import (
    AskingParser,
    OutputFixingParser,
    RetryOutputParser,
    RetryWithErrorOutputParser,
    innermost,
)

__all__ = [
    "AskingParser",
    "OutputFixingParser",
    "RetryOutputParser",
    "RetryWithErrorOutputParser",
    "innermost",
]


@hookimpl
def parsewright_parsers() -> list[type[BaseOutputParser[Any]]]:
    return [OutputFixingParser, RetryOutputParser, RetryWithErrorOutputParser]
