"""How a value was read from a reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from parsewright.errors import Path


class Mend(NamedTuple):
    """One repair, conversion or ignored key."""

    name: str
    offset: int
    """Where in the reply it applies."""
    path: Path = ()


@dataclass(slots=True)
class Explanation[T]:
    value: T
    span: tuple[int, int]
    """`reply[start:end]` is the text that the value came from."""
    mends: Sequence[Mend] = ()
    is_fallback: bool = False
    """Whether nothing could be read, and the value is the one that the parser has for that."""

    def shift(self, distance: int) -> None:
        """Move each offset, as from a part of a text to the whole."""
        self.span = (self.span[0] + distance, self.span[1] + distance)
        self.mends = [mend._replace(offset=mend.offset + distance) for mend in self.mends]
