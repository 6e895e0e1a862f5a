"""What a type expects of data, and the lossless steps that bring data to it.

Shapes convert and report. pydantic then checks constraints and builds the value.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from parsewright import NOTHING
from parsewright.errors import Path, excerpt
from parsewright.text import is_same
from parsewright_plugins.json_syntax import read_json
from parsewright_plugins.scalar import Scalar, plain
from parsewright_plugins.schema import leaves
from parsewright_plugins.schema.leaves import fold

IGNORED = "ignored key"
SCHEMA_KEYWORDS = {"type", "required", "title", "description", "additionalProperties", "$defs"}
SCHEMA_KEYWORDS |= {"properties", "$schema", "definitions"}
# Nothing, or a list in JSON that could not be read.
_NO_ITEM = re.compile(r"""\s*+(?:\Z|\[\s*+["'\d{\[])""")
ONE_OF = "one of"
_ONE_OF = f"expected {ONE_OF}"
_MAX_NOTES = 50


class Children(dict[str, Any]):
    """An XML element's children by tag. For a list field, one repeated tag is the list."""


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
class Leaf(Shape):
    types: tuple[type, ...] = ()
    convert: Callable[[Any], Any] = lambda _: NOTHING

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        natural = value.value if isinstance(value, Scalar) else value
        if type(natural) in self.types:
            return natural
        is_text = isinstance(value, Scalar) and not value.is_number and str in self.types
        if (is_text or self.may_convert(log)) and (converted := self.convert(value)) is not NOTHING:
            log.mends.append((f"read as {self.expected}", path))
            return converted
        return self.refuse(value, path, log)


@dataclass(eq=False)
class Spelled(Shape):
    """A type that pydantic reads from text: a date, a UUID, a decimal."""

    is_dated: bool = False

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        if self.is_dated and leaves.is_mistaken_for_timestamp(value):
            return self.refuse(value, path, log)
        if (
            isinstance(value, Scalar)
            and value.value is not None
            and repr(value.value) != value.text
        ):
            return value.text
        return self.refuse(value, path, log) if isinstance(value, bool) else value


@dataclass(eq=False)
class Choice(Shape):
    options: Sequence[Any] = ()
    is_open: bool = False
    """Whether the enum's own `_missing_` may know more values."""

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        natural = value.value if isinstance(value, Scalar) else value
        for option in self.options:
            if type(option) is type(natural) and option == natural:
                return option
        text = leaves.written(value)
        if isinstance(value, Scalar) and not value.is_number and text in self.options:
            return text
        if self.may_convert(log) and text is not NOTHING:
            number = leaves.to_number(value)
            alike = [
                option
                for option in self.options
                if fold(str(option)) == fold(text) or is_same(option, number)
            ]
            if len(alike) == 1:
                log.mends.append(("option in another spelling", path))
                return alike[0]
        return value if self.is_open else self.refuse(value, path, log)


@dataclass(eq=False)
class Items(Shape):
    """A list, set or tuple: `leading` shapes by position, then `rest`."""

    leading: Sequence[Shape] = ()
    rest: Shape = field(default_factory=Shape)

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        if not isinstance(value, list):
            value = self._as_list(self.unpacked(value, path, log), path, log)
            if not isinstance(value, list):
                return self.refuse(value, path, log)
        fitted = []
        for index, item in enumerate(value):
            shape = self.leading[index] if index < len(self.leading) else self.rest
            fitted.append(shape.fit(item, (*path, index), log))
        return fitted

    def _as_list(self, value: Any, path: Path, log: Log) -> Any:
        if isinstance(value, Children) and len(value) == 1:
            [(tag, inner)] = value.items()
            item = unwrapped(self.rest)
            if not (isinstance(item, Record) and item.field_for(tag)):
                return inner if isinstance(inner, list) else [inner]
        if isinstance(value, Scalar) and value.value == "":
            return []
        text = leaves.written(value)
        is_no_item = value is None or (text is not NOTHING and bool(_NO_ITEM.match(text)))
        is_no_item |= isinstance(value, Scalar) and (value.value is None or value.is_folded)
        if isinstance(value, list) or is_no_item or not self.may_convert(log):
            return value
        log.mends.append(("one value as a list", path))
        return [value]


@dataclass(eq=False)
class Entries(Shape):
    """A map with keys of the writer's choosing."""

    keys: Shape = field(default_factory=Shape)
    values: Shape = field(default_factory=Shape)

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        value = self.unpacked(value, path, log)
        if not isinstance(value, dict):
            return self.refuse(value, path, log)
        fitted, seen = {}, set()
        for key, member in value.items():
            here, key_log = (*path, key), log.branch()
            name = plain(self.keys.fit(Scalar.untyped(key), here, key_log))
            if name in seen:
                log.report(f"the key {excerpt(name)} is given twice", here)
            seen.add(name)
            name = name if isinstance(name, str) else key
            log.problems += key_log.problems
            if name != key:
                log.mends.append(("key in another spelling", here))
            fitted[name] = self.values.fit(member, here, log)
        return fitted


@dataclass(eq=False)
class Field:
    keys: list[str]
    """The keys that it is read from, the usual one first."""
    shape: Shape
    is_required: bool


@dataclass(eq=False)
class Record(Shape):
    """An object with named fields."""

    title: str = ""
    fields: list[Field] = field(default_factory=list)
    extra: str = "ignore"

    @cached_property
    def _by_key(self) -> dict[str, Field]:
        return {key: each for each in self.fields for key in each.keys}

    @cached_property
    def _by_folded_key(self) -> dict[str, Field | None]:
        found: dict[str, Field | None] = {}
        for key, each in self._by_key.items():
            found[fold(key)] = each if found.get(fold(key), each) is each else None
        return found

    def field_for(self, key: str) -> Field | None:
        exact = self._by_key.get(key)
        return exact if exact or self.is_strict else self._by_folded_key.get(fold(key))

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        if not isinstance(value, dict):
            value = self.unpacked(value, path, log)
            if not isinstance(value, dict):
                return self.refuse(value, path, log)
        if self._is_wrapped_like_a_schema(value):
            if all(map(_is_schema, value["properties"].values())):
                log.report("expected data, found a copy of the schema", path)
                return value
            log.mends.append(('unwrapped "properties"', path))
            value, path = value["properties"], (*path, "properties")
        fitted: dict[str, Any] = {}
        given: dict[Field, Any] = {}
        for key, member in value.items():
            here = (*path, key)
            known = self.field_for(key)
            is_exact = key in self._by_key
            if known is None or not (is_exact or value.keys().isdisjoint(known.keys)):
                self._note_extra(here, log)
                fitted[key] = member
                continue
            member = known.shape.fit(member, here, log)
            if not is_exact:
                log.mends.append(("key in another spelling", here))
                key = known.keys[0]
            if known in given and not is_same(given[known], member):
                log.report(f"{known.keys[0]!r} is given twice, with different values", here)
            fitted[key] = given[known] = member
        if len(given) < len(self.fields):
            self._note_missing(value, given, path, log)
        return fitted

    def _is_wrapped_like_a_schema(self, value: dict[str, Any]) -> bool:
        inner = value.get("properties")
        return (
            isinstance(inner, dict)
            and "properties" not in self._by_key
            and value.keys() <= SCHEMA_KEYWORDS
            and any(map(self.field_for, inner))
        )

    def _note_extra(self, path: Path, log: Log) -> None:
        if self.extra == "forbid":
            log.report(f"unexpected key; expected only {self._key_names()}", path)
        elif self.extra == "ignore":
            log.mends.append((IGNORED, path))

    def _note_missing(
        self, value: dict[str, Any], given: dict[Field, Any], path: Path, log: Log
    ) -> None:
        if value and not given:
            found = excerpt(list(value))
            log.report(f"expected an object with the keys {self._key_names()}, found {found}", path)
            return
        for each in self.fields:
            if each.is_required and each not in given:
                log.report(f"missing; expected {each.shape.expected}", (*path, each.keys[0]))

    def _key_names(self) -> str:
        return excerpt([each.keys[0] for each in self.fields], 200)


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


@dataclass(eq=False)
class Nullable(Wrapper):
    def fit(self, value: Any, path: Path, log: Log) -> Any:
        if value is None or (isinstance(value, Scalar) and value.value in (None, "")):
            return None
        if self.inner.may_convert(log) and leaves.to_null(value) is None:
            trial = log.branch()
            self.inner.fit(value, path, trial)
            if trial.problems or isinstance(unwrapped(self.inner), Items):
                log.mends.append(("read as null", path))
                return None
        return self.inner.fit(value, path, log)


@dataclass(eq=False)
class Union(Shape):
    members: Sequence[Shape] = ()

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        # Without this memory, a recursive union would be tried exponentially often.
        key = (id(self), id(value), path)
        if key not in log.unions:
            log.unions[key] = (*self._best(value, path, log), value)
        fitted, branch, _ = log.unions[key]
        log.merge(branch)
        return fitted

    def _best(self, value: Any, path: Path, log: Log) -> tuple[Any, Log]:
        trials = []
        for member in self.members:
            branch = log.branch()
            fitted = member.fit(value, path, branch)
            if not (branch.problems or branch.mends):
                return fitted, branch
            trials.append((fitted, branch))
        trials.sort(key=lambda trial: _cost(trial[1], path))
        fitted, branch = trials[0]
        rivals = (other for other, rival in trials[1:] if _cost(rival, path) == _cost(branch, path))
        is_tied = not branch.problems and not all(is_same(fitted, other) for other in rivals)
        if is_tied or any(place == path for _, place in branch.problems):
            branch = log.branch()
            return self.refuse(value, path, branch), branch
        if tag := next((each for each in branch.problems if each[0].startswith(_ONE_OF)), None):
            # No member has this tag, so name the tags of them all.
            wrong = (problem for _, log in trials for problem, at in log.problems if at == tag[1])
            expected = sorted({each.partition(", found ")[0] for each in wrong})
            found = tag[0].partition(", found ")[2]
            tags = " or ".join(each.removeprefix("expected ") for each in expected)
            branch.problems = [(f"expected {tags}, found {found}", tag[1])]
        return fitted, branch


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


def _cost(log: Log, path: Path) -> tuple[int, ...]:
    """Lower for the member of a union that the value was more likely meant as."""
    is_wrong_kind = any(place == path for _, place in log.problems)
    is_wrong_tag = any(problem.startswith(_ONE_OF) for problem, _ in log.problems)
    ignored = sum(name == IGNORED for name, _ in log.mends)
    return is_wrong_kind, is_wrong_tag, len(log.problems), ignored, len(log.mends)


def _is_schema(value: Any) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(("type", "$ref", "anyOf"))
