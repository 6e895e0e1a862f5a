"""Turns lines of a JSON Lines file into lines of results. It does no I/O."""

import json
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from parsewright.base import BaseOutputParser
from parsewright.cli.terminal import printable
from parsewright.cli.values import to_json
from parsewright.errors import OutputParserException, excerpt

RESULT_KEYS = ("line", "value", "error")


class InvalidLineError(ValueError):
    """A line that is not JSON in UTF-8."""


class MissingFieldError(ValueError):
    """A line with nothing at a path."""


class Chunk(NamedTuple):
    first_line: int
    lines: list[bytes]
    may_wait: bool = False
    """Whether the next may be long in coming, so that no result should be held back."""


@dataclass
class Tally:
    clean: int = 0
    mended: int = 0
    failed: Counter[str] = field(default_factory=Counter)
    """Lines, by the name of their error."""
    first_faults: dict[str, str] = field(default_factory=dict)
    lacking: Counter[str] = field(default_factory=Counter)
    """Lines, by the kept field that they lack."""

    def __iadd__(self, other: Self) -> Self:
        self.clean += other.clean
        self.mended += other.mended
        self.failed += other.failed
        self.first_faults = other.first_faults | self.first_faults
        self.lacking += other.lacking
        return self

    def __str__(self) -> str:
        failed = self.failed.total()
        total = self.clean + self.mended + failed
        counts = f"{self.clean:,} clean, {self.mended:,} mended, {failed:,} failed"
        lines = [f"{total:,} line{'' if total == 1 else 's'}: {counts}"]
        for cause, count in self.failed.most_common():
            lines.append(f"  {count:,} {cause}, first on {self.first_faults[cause]}")
        lines += [
            f"warning: {count:,} had no {path!r} to keep" for path, count in self.lacking.items()
        ]
        return "\n".join(lines)


class Results(NamedTuple):
    output: bytes
    tally: Tally
    bytes_read: int


@dataclass(frozen=True)
class Job:
    parser: BaseOutputParser[Any]
    reply_path: str
    kept_paths: Sequence[str]

    def run(self, chunk: Chunk) -> Results:
        tally = Tally()
        results = [
            self._result(number, text, tally)
            for number, line in enumerate(chunk.lines, chunk.first_line)
            if (text := line.removeprefix(BOM_UTF8).strip())
        ]
        output = printable("\n".join([*results, ""])).encode()
        return Results(output, tally, sum(map(len, chunk.lines)))

    def _result(self, number: int, line: bytes, tally: Tally) -> str:
        kept: dict[str, Any] = {}
        try:
            record = _decode(line)
            for path in self.kept_paths:
                try:
                    kept[path] = _look_up(record, path)
                except MissingFieldError:
                    tally.lacking[path] += 1
            value, mended = self.parser.parse_noting_mends(_look_up(record, self.reply_path))
            result = to_json({"line": number, "value": value, **kept})
        except Exception as error:  # Even a plugin's bug costs one line, not the run.
            cause = type(error).__name__
            tally.failed[cause] += 1
            tally.first_faults.setdefault(cause, f"line {number}: {error}")
            return _failure(number, error, kept)
        if mended:
            tally.mended += 1
        else:
            tally.clean += 1
        return result


def _decode(line: bytes) -> Any:
    try:
        return json.loads(line.decode())
    except UnicodeDecodeError:
        raise InvalidLineError("the line is not UTF-8 text; save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        found = excerpt(line.decode())
        raise InvalidLineError(
            f"expected one JSON value a line, found {found} ({reason})"
        ) from None


def _look_up(record: Any, path: str) -> Any:
    """Follow a path such as `choices.0.message`. A flattened record has it as one key."""
    if isinstance(record, dict) and path in record:
        return record[path]
    for step in path.split("."):
        try:
            record = record[int(step) if isinstance(record, list) else step]
        except LookupError, TypeError, ValueError:
            found = (
                f"the keys {excerpt([*record], 200)}" if type(record) is dict else excerpt(record)
            )
            raise MissingFieldError(
                f"no field {path!r}: expected {step!r}, found {found}"
            ) from None
    return record


def _failure(number: int, error: Exception, kept: dict[str, Any]) -> str:
    details: dict[str, Any] = {"type": type(error).__name__, "message": str(error)}
    if isinstance(error, OutputParserException) and error.path:
        details["path"] = error.path
    try:
        return to_json({"line": number, "error": details, **kept})
    except ValueError, RecursionError:  # A kept field is nested too deeply to write.
        return to_json({"line": number, "error": details})
