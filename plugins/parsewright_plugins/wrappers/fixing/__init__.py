"""Parsers that ask a model again when their child cannot read its reply."""

from typing import Any

from parsewright import BaseOutputParser, hookimpl
from parsewright_plugins.wrappers.fixing.parsers import (
    OutputFixingParser,
    RetryOutputParser,
    RetryWithErrorOutputParser,
)

__all__ = [
    "OutputFixingParser",
    "RetryOutputParser",
    "RetryWithErrorOutputParser",
]


@hookimpl
def parsewright_parsers() -> list[type[BaseOutputParser[Any]]]:
    return [OutputFixingParser, RetryOutputParser, RetryWithErrorOutputParser]
