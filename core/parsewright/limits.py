"""Sizes past which a reply or a spec is refused at once."""

from parsewright.errors import OutputParserException

__all__ = [
    "MAX_ALIAS_GROWTH",
    "MAX_DEPTH",
    "MAX_DIGITS",
    "REGEX_SECONDS",
    "LimitError",
    "nested_too_deeply",
]

MAX_REPLY_LENGTH = 16 * 1024 * 1024
# Far past real data, and shallow enough for recursive code on Python's default stack.
MAX_DEPTH = 200
# Python's own limit, past which converting digits takes quadratic time.
MAX_DIGITS = 4300
MAX_ALIAS_GROWTH = 100
REGEX_SECONDS = 1.0

MAX_SPEC_LENGTH = 1024 * 1024
MAX_SPEC_DEPTH = 64


class LimitError(OutputParserException):
    """The reply is past a limit, so no other part of it is tried."""


def reply_too_long() -> LimitError:
    return LimitError(f"the reply is longer than the limit of {MAX_REPLY_LENGTH:,} characters")


def nested_too_deeply(offset: int | None = None) -> LimitError:
    return LimitError(f"nesting goes past the limit of {MAX_DEPTH} levels", offset=offset)
