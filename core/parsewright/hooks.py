"""The hooks that a plugin implements. Each has the entry-point group `parsewright.<kind>`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from parsewright.base import BaseOutputParser
    from parsewright.language import Language
    from parsewright.models import ModelFamily
    from parsewright.reply import Provider

hookspec = pluggy.HookspecMarker("parsewright")
hookimpl = pluggy.HookimplMarker("parsewright")


@hookspec
def parsewright_parsers() -> Iterable[type[BaseOutputParser[Any]]]:
    """Return parser classes."""
    raise NotImplementedError


@hookspec
def parsewright_languages() -> Iterable[Language]:
    """Return the tables of human languages."""
    raise NotImplementedError


@hookspec
def parsewright_models() -> Iterable[ModelFamily]:
    """Return the markers that families of models write."""
    raise NotImplementedError


@hookspec
def parsewright_providers() -> Iterable[Provider]:
    """Return readers of providers' messages."""
    raise NotImplementedError
