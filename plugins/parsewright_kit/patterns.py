"""A user's own regular expression, compiled and run within limits."""

import time

import regex

from parsewright.errors import excerpt
from parsewright.limits import REGEX_SECONDS, LimitError

__all__ = ["compile_pattern", "find_all"]

# The regex module writes out each required repeat as it compiles, with no limit of its own.
_MAX_UNROLLED_SIZE = 100_000
_PATTERN_PART = regex.compile(r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]?|\{(\d++)(?:,\d*+)?\}|.")


def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """Compile a user's pattern, or raise `ValueError`."""
    if _unrolls_too_far(pattern):
        raise ValueError(f"{excerpt(pattern)} repeats past {_MAX_UNROLLED_SIZE:,} parts in all")
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"{excerpt(pattern)} is not a valid pattern: {error}") from None


def _unrolls_too_far(pattern: str) -> bool:
    group_starts: list[int] = []
    size = last_start = 0
    for part in _PATTERN_PART.finditer(pattern):
        if part[1]:
            size += (size - last_start) * max(int(part[1]) - 1, 0)
        elif part[0] == "(":
            group_starts.append(size)
        elif part[0] == ")" and group_starts:
            last_start = group_starts.pop()
        else:
            last_start, size = size, size + 1
        if size > _MAX_UNROLLED_SIZE:
            return True
    return False


def find_all(compiled: regex.Pattern[str], text: str) -> list[regex.Match[str]]:
    """Every match, or a `LimitError` if finding them takes too long."""
    deadline = time.process_time() + REGEX_SECONDS
    matches = []
    try:
        for match in compiled.finditer(text, timeout=REGEX_SECONDS):
            matches.append(match)
            if time.process_time() > deadline:
                raise TimeoutError
    except (TimeoutError, MemoryError):
        raise LimitError(
            f"the pattern {excerpt(compiled.pattern)} ran past the limit of {REGEX_SECONDS:g} s"
        ) from None
    return matches
