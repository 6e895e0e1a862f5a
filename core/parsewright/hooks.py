"""The hook that a parser package implements."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from parsewright.base import BaseOutputParser

hookspec = pluggy.HookspecMarker("parsewright")
hookimpl = pluggy.HookimplMarker("parsewright")


@hookspec
def parsewright_parsers() -> "Iterable[type[BaseOutputParser[Any]]]":
    """Return the parser classes that this plugin provides."""
    raise NotImplementedError
