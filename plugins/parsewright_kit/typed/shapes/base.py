"""What all shapes share."""

import json
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from parsewright import NOTHING
from parsewright.errors import Path, excerpt
from parsewright.text import blocks
from parsewright_kit.json import read_json
from parsewright_kit.scalar import Scalar

_MOST_PROBLEMS = 50


class Problem(NamedTuple):
    text: str
    path: Path
    wrong_option: tuple[str, str] | None = None
    """For a value that is none of its options: what was expected, and what was found."""


@dataclass(slots=True)
class Log:
    """What happened while fitting one value."""

    spares_validators: bool = False
    """Whether data that a user's validator will see first is left as it was written."""
    leaves_as_written: bool = False
    """True inside such data."""
    mends: list[tuple[str, Path]] = field(default_factory=list)
    ignored_keys: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unions: dict[tuple[int, int, Path], Any] = field(default_factory=dict)

    @property
    def is_full(self) -> bool:
        return self.leaves_as_written or len(self.problems) >= _MOST_PROBLEMS

    def branch(self) -> Log:
        return Log(self.spares_validators, self.leaves_as_written, unions=self.unions)

    def merge(self, branch: Log) -> None:
        self.mends += branch.mends
        self.ignored_keys += branch.ignored_keys
        self.problems += branch.problems

    def report(self, text: str, path: Path, wrong_option: tuple[str, str] | None = None) -> None:
        if not self.is_full:
            self.problems.append(Problem(text, path, wrong_option))


@dataclass(eq=False)
class Shape:
    """Any value at all."""

    expected: str = "a value"
    is_strict: bool = False
    is_list: ClassVar[bool] = False

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        return value

    def may_convert(self, log: Log) -> bool:
        return not (self.is_strict or log.leaves_as_written)

    def refuse(self, value: Any, path: Path, log: Log) -> Any:
        log.report(f"expected {self.expected}, found {describe(value)}", path)
        return value

    def fit_only_item(self, items: Any, path: Path, log: Log) -> Any:
        """Fit the item of a list of one, where a value was wanted. Refuse anything else."""
        if not (isinstance(items, list) and len(items) == 1 and self.may_convert(log)):
            return self.refuse(items, path, log)
        log.mends.append(("list of one as its value", path))
        return self.fit(items[0], (*path, 0), log)

    def unpacked(self, value: Any, path: Path, log: Log) -> Any:
        """The list or object that a string holds as JSON, or else the value itself."""
        text = _unfenced(value) if isinstance(value, str) else ""
        is_json = text.startswith(("{", "["))
        if is_json and self.may_convert(log) and (data := read_json(text)) is not NOTHING:
            log.mends.append(("JSON inside a string", path))
            return data
        return value


@dataclass(eq=False)
class Wrapper(Shape):
    """Stands for a shape that is defined later, or that has a user's validator around it."""

    inner: Shape = field(default_factory=Shape)
    sees_raw_data: bool = False

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        was_leaving = log.leaves_as_written
        log.leaves_as_written |= self.sees_raw_data and log.spares_validators
        value = self.inner.fit(value, path, log)
        log.leaves_as_written = was_leaving
        return value


def unwrapped(shape: Shape) -> Shape:
    while isinstance(shape, Wrapper):
        shape = shape.inner
    return shape


def _unfenced(text: str) -> str:
    """A text without any fence that is around all of it."""
    parts = blocks(text)
    return (text[parts[0].start : parts[0].end] if len(parts) == 1 else text).strip()


def describe(value: Any, *, with_keys: bool = False) -> str:
    if with_keys and isinstance(value, dict):
        return f"the keys {excerpt(list(value))}" if value else "an empty object"
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, Scalar) and not value.text:
        return "nothing"
    return json.dumps(value) if value is None or isinstance(value, bool) else excerpt(value)
