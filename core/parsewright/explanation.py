"""How a value was read from a reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from parsewright.errors import Path

T = TypeVar("T")


class Mend(NamedTuple):
    """One repair, conversion or ignored key."""

    name: str
    offset: int
    """Where in the reply it applies."""
    path: Path = ()


@dataclass(slots=True)
class Explanation(Generic[T]):
    value: T
    span: tuple[int, int]
    """`reply[start:end]` is the text that the value came from."""
    mends: Sequence[Mend] = ()
