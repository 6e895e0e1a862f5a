"""What all shapes share."""

import json
from dataclasses import dataclass, field
from typing import Any

from parsewright import NOTHING
from parsewright.errors import Path, excerpt
from parsewright_plugins.json_syntax import read_json
from parsewright_plugins.scalar import Scalar

IGNORED = "ignored key"
ONE_OF = "one of"
_MAX_NOTES = 50


@dataclass(slots=True)
class Log:
    """What happened while fitting one value."""

    spares_validators: bool = False
    """Whether data that a user's validator will see first is left as it was written."""
    is_gentle: bool = False
    mends: list[tuple[str, Path]] = field(default_factory=list)
    problems: list[tuple[str, Path]] = field(default_factory=list)
    unions: dict[tuple[int, int, Path], Any] = field(default_factory=dict)

    def branch(self) -> "Log":
        return Log(self.spares_validators, self.is_gentle, unions=self.unions)

    def merge(self, branch: "Log") -> None:
        self.mends += branch.mends
        self.problems += branch.problems

    def report(self, problem: str, path: Path) -> None:
        if not self.is_gentle and len(self.problems) < _MAX_NOTES:
            self.problems.append((problem, path))


@dataclass(eq=False)
class Shape:
    """Any value at all."""

    expected: str = "a value"
    is_strict: bool = False

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        return value

    def may_convert(self, log: Log) -> bool:
        return not (self.is_strict or log.is_gentle)

    def refuse(self, value: Any, path: Path, log: Log) -> Any:
        log.report(f"expected {self.expected}, found {describe(value)}", path)
        return value

    def unpacked(self, value: Any, path: Path, log: Log) -> Any:
        """The list or object that a string holds as JSON, or else the value itself."""
        is_json = isinstance(value, str) and value.lstrip()[:1] in ("{", "[")
        if is_json and self.may_convert(log) and (data := read_json(value)) is not NOTHING:
            log.mends.append(("JSON inside a string", path))
            return data
        return value


@dataclass(eq=False)
class Wrapper(Shape):
    """Stands for a shape that is defined later, or that has a user's validator around it."""

    inner: Shape = field(default_factory=Shape)
    sees_raw_data: bool = False

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        was_gentle = log.is_gentle
        log.is_gentle |= self.sees_raw_data and log.spares_validators
        value = self.inner.fit(value, path, log)
        log.is_gentle = was_gentle
        return value


def unwrapped(shape: Shape) -> Shape:
    while isinstance(shape, Wrapper):
        shape = shape.inner
    return shape


def describe(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, Scalar) and not value.text:
        return "nothing"
    return json.dumps(value) if value is None or isinstance(value, bool) else excerpt(value)
