"""The markers that a family of models writes around its answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from parsewright.manager import from_plugins, provided

__all__ = ["ModelFamily", "model_families"]


@dataclass(frozen=True)
class ModelFamily:
    """Each marker begins with a symbol, and a `*` in one stands for a short run of text."""

    name: str
    reasoning: Sequence[tuple[str, str]] = ()
    """Openers and closers of reasoning, in any letter case. Any of the closers ends it."""
    tokens: Sequence[str] = ()
    """Control tokens, which are no part of an answer."""
    tool_calls: Sequence[tuple[str, str]] = ()
    """Openers and closers of a tool call in JSON."""

    def __post_init__(self) -> None:
        pairs = [*self.reasoning, *self.tool_calls]
        if isinstance(self.tokens, str) or any(isinstance(pair, str) for pair in pairs):
            raise TypeError("expected a list of tokens, and lists of (opener, closer) pairs")
        for marker in [*self.tokens, *(marker for pair in pairs for marker in pair)]:
            if len(marker) < 2 or marker[0].isalnum() or marker[0] in "* \n":
                raise ValueError(f"expected a marker that begins with a symbol, found {marker!r}")


@from_plugins
def model_families() -> tuple[ModelFamily, ...]:
    """Every installed family. A reply does not say which one wrote it, so all apply."""
    return tuple(provided("models", ModelFamily))
