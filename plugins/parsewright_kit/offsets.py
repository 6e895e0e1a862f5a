"""Where the members of nested data were written."""

from typing import Any

from parsewright.errors import Path

__all__ = ["Offsets", "offset_at"]

Offsets = dict[tuple[int, Any], int]
"""Each member's offset, by its container's id and its key or index."""


def offset_at(path: Path, value: Any, offsets: Offsets, start: int) -> int:
    """The offset of the member at `path`, or else of the nearest one around it."""
    for step in path:
        if (id(value), step) in offsets:
            value, start = value[step], offsets[id(value), step]
    return start
