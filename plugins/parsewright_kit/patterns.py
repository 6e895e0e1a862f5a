"""A user's own regular expression, compiled and run within limits."""

import time
from collections.abc import Iterable

import regex

from parsewright.errors import excerpt
from parsewright.limits import REGEX_SECONDS, LimitError

__all__ = ["compile_pattern", "find_all", "unrolled_size"]

# The regex module writes out each required repeat as it compiles, with no limit of its own.
_MAX_UNROLLED_SIZE = 100_000
_PATTERN_PART = regex.compile(
    r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]?|\{(\d{1,9}+)(?:,(\d{0,9}+))?\}|."
)


def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """Compile a user's pattern, or raise `ValueError`."""
    if unrolled_size(pattern, at_most=False) > _MAX_UNROLLED_SIZE:
        raise ValueError(f"{excerpt(pattern)} repeats past {_MAX_UNROLLED_SIZE:,} parts in all")
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"{excerpt(pattern)} is not a valid pattern: {error}") from None


def unrolled_size(pattern: str, *, at_most: bool = True) -> int:
    """A pattern's parts, with each counted repeat written out to its greatest or least count."""
    group_starts: list[int] = []
    size = last_start = 0
    for part in _PATTERN_PART.finditer(pattern):
        if part[1]:
            count = int((at_most and part[2]) or part[1])
            size = min(size + (size - last_start) * max(count - 1, 0), 10**12)
        elif part[0] == "(":
            group_starts.append(size)
        elif part[0] == ")" and group_starts:
            last_start = group_starts.pop()
        else:
            last_start, size = size, size + 1
    return size


def find_all(compiled: regex.Pattern[str], text: str) -> list[regex.Match[str]]:
    """Every match, or a `LimitError` if finding them takes this thread too long."""
    timeout = REGEX_SECONDS
    while True:
        deadline = time.thread_time() + REGEX_SECONDS
        try:
            return _find_before(deadline, compiled.finditer(text, timeout=timeout))
        except (TimeoutError, MemoryError) as error:
            if isinstance(error, MemoryError) or time.thread_time() > deadline - REGEX_SECONDS / 10:
                reason = f"ran past the limit of {REGEX_SECONDS:g} s"
                raise LimitError(f"the pattern {excerpt(compiled.pattern)} {reason}") from None
        # The module's own clock counts every thread's time, so others may have used it up.
        timeout *= 4


def _find_before(deadline: float, found: Iterable[regex.Match[str]]) -> list[regex.Match[str]]:
    matches = []
    for match in found:
        matches.append(match)
        if time.thread_time() > deadline:
            raise TimeoutError
    return matches
