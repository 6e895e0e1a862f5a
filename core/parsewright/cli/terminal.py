"""All output: UTF-8 whatever the locale, and never a control character."""

import re
import sys
from enum import IntEnum
from typing import NoReturn, TextIO

# Controls but tab and line feed, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Status(IntEnum):
    BAD_REPLY = 1
    BAD_CALL = 2
    # What a shell reports for SIGINT and SIGPIPE.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def printable(text: str) -> str:
    """Escape what a terminal would obey. The escapes are JSON's, so JSON keeps its meaning."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def show(text: str) -> None:
    """Print a result on standard output."""
    _write_line(sys.stdout, text)


def note(text: str) -> None:
    """Print a remark on standard error."""
    _write_line(sys.stderr, text)


def fail(message: str, status: Status = Status.BAD_CALL) -> NoReturn:
    note(f"error: {message}")
    sys.exit(status)


def _write_line(stream: TextIO, text: str) -> None:
    stream.buffer.write(f"{printable(text)}\n".encode())
    stream.buffer.flush()
