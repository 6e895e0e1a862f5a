"""The markers that a family of models writes around its answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from parsewright.manager import from_plugins, provided

__all__ = ["ModelFamily", "model_families"]

Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class ModelFamily:
    """A `*` in a marker stands for a short run of text."""

    name: str
    reasoning: Pairs = ()
    """Openers and closers of reasoning, in any letter case. Any of the closers ends it."""
    tokens: Sequence[str] = ()
    """Control tokens, which are no part of an answer."""
    tool_calls: Pairs = ()
    """Openers and closers of calls. An opener may hold `{name}`, and a closer may be empty."""
    parameters: Sequence[tuple[str, str, Literal["untyped", "text", "json"]]] = ()
    """Tagged arguments: an opener that holds `{key}`, a closer, and what stands between them."""
    quotes: Sequence[str] = ()
    """Marks on both sides of a string, among arguments with bare keys."""
    preambles: Pairs = ()
    """Openers and closers of reasoning in plain words. They count only from a reply's start."""
    frames: Pairs = ()
    """Tags around the whole answer, right after reasoning."""
    unless_asked_for: str | None = None
    """A tag's name. A parser that asks for that tag gets this family's reasoning as text."""
    ends: Sequence[str] = ()
    """Those of `tokens` that end a turn, so that text after one may be no part of the answer."""
    starts: Sequence[str] = ()
    """Tokens such as <s>, which count only where they open a reply."""

    def __post_init__(self) -> None:
        groups = [*self.reasoning, *self.tool_calls, *self.parameters, *self.preambles]
        groups += self.frames
        if any(isinstance(each, str) for each in (self.tokens, self.quotes, self.starts, *groups)):
            raise TypeError("expected a list of tokens, and lists of (opener, closer) pairs")
        if stray := {*self.ends} - {*self.tokens}:
            raise ValueError(f"expected an end that is among the tokens, found {min(stray)!r}")
        paired = [marker for pair in self.reasoning for marker in pair]
        for marker in [*self.tokens, *self.starts, *paired]:
            if len(marker) < 2 or marker[0].isalnum() or marker[0] in "* \n":
                raise ValueError(f"expected a marker that begins with a symbol, found {marker!r}")
        for opener, *_ in [*self.tool_calls, *self.parameters, *self.preambles]:
            if len(opener) < 2 or opener[0] in "*{ \n":
                raise ValueError(f"expected an opener that begins with text, found {opener!r}")


@from_plugins
def model_families() -> tuple[ModelFamily, ...]:
    """Every installed family. A reply does not say which one wrote it, so all apply."""
    return tuple(provided("models", ModelFamily))
