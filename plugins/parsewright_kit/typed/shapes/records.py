"""The shape of an object with named fields."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from parsewright.errors import Path, excerpt
from parsewright.text import is_same
from parsewright_kit.typed.conversions import fold
from parsewright_kit.typed.lookalikes import may_be_same
from parsewright_kit.typed.shapes.base import Log, Shape, unwrapped

SCHEMA_KEYWORDS = {"type", "required", "title", "description", "additionalProperties", "$defs"}
SCHEMA_KEYWORDS |= {"properties", "$schema", "definitions"}


@dataclass(eq=False)
class Field:
    name: str
    keys: list[str]
    """The keys that it is read from, the usual one first."""
    shape: Shape
    is_required: bool


@dataclass(eq=False)
class Record(Shape):
    """An object with named fields."""

    title: str = ""
    fields: list[Field] = field(default_factory=list)
    extra: str | None = None
    """The model's own setting, if it has one."""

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
            if isinstance(value, list) and self._is_one_list and self.may_convert(log):
                return self._fit_bare_list(value, path, log)
            if not isinstance(value, dict):
                return self.fit_only_item(value, path, log)
        if "properties" in value and self._is_wrapped_like_a_schema(value):
            if all(map(is_schema, value["properties"].values())):
                log.report("expected data, found a copy of the schema", path)
                return value
            log.mends.append(("wrapper removed", (*path, "properties")))
            value, path = value["properties"], (*path, "properties")
        fitted: dict[str, Any] = {}
        given: dict[Field, Any] = {}
        by_key = self._by_key
        for key, member in value.items():
            here = (*path, key)
            if member is None and self._stands_for_absent(self.field_for(key), log):
                log.mends.append(("null as the default", here))
                continue
            if known := by_key.get(key):
                member = known.shape.fit(member, here, log)
            elif (known := self.field_for(key)) and (
                self.extra is None or value.keys().isdisjoint(known.keys)
            ):
                key, member = known.keys[0], known.shape.fit(member, here, log)
                log.mends.append(("key in another spelling", here))
            else:
                self._note_extra(here, log)
                fitted[key] = member
                continue
            if known in given and not is_same(given[known], member):
                log.report(f"{known.keys[0]!r} is given twice, with different values", here)
            fitted[key] = given[known] = member
        if len(given) < len(self.fields):
            if self.extra is None and len(given) < len(value):
                self._note_lookalikes(value, given, path, log)
            self._note_missing(value, given, path, log)
        return fitted

    def _stands_for_absent(self, known: Field | None, log: Log) -> bool:
        """Where every key must be given, a model writes null for one that it would leave out."""
        if known is None or known.is_required or log.leaves_as_written:
            return False
        known.shape.fit(None, (), trial := log.branch())
        return bool(trial.problems)

    @cached_property
    def _is_one_list(self) -> bool:
        return len(self.fields) == 1 and unwrapped(self.fields[0].shape).is_list

    def _fit_bare_list(self, items: list[Any], path: Path, log: Log) -> Any:
        [only] = self.fields
        if len(items) == 1 and isinstance(items[0], dict) and any(map(self.field_for, items[0])):
            return self.fit_only_item(items, path, log)
        log.mends.append(("list as the only field", path))
        return {only.keys[0]: only.shape.fit(items, path, log)}

    def _note_lookalikes(
        self, value: dict[str, Any], given: dict[Field, Any], path: Path, log: Log
    ) -> None:
        """An unknown key must not be dropped if it may be a field that would get its default."""
        absent = [each for each in self.fields if not (each.is_required or each in given)]
        for key in (key for key in value if absent and not self.field_for(key)):
            inner = value[key] if isinstance(value[key], dict) else {}
            meant = self.lookalikes(key) | {*map(self.field_for, inner)}
            if wanted := next((each for each in absent if each in meant), None):
                log.report(f"unknown key, which may stand for {wanted.keys[0]!r}", (*path, key))

    @cached_property
    def lookalikes(self) -> Callable[[str], set[Field]]:
        # The items of a list have the same keys over and over.
        return lru_cache(256)(
            lambda key: {each for each in self.fields if may_be_same(key, each.keys[0])}
        )

    def _is_wrapped_like_a_schema(self, value: dict[str, Any]) -> bool:
        inner = value["properties"]
        return (
            isinstance(inner, dict)
            and "properties" not in self._by_key
            and value.keys() <= SCHEMA_KEYWORDS
            and any(map(self.field_for, inner))
        )

    def _note_extra(self, path: Path, log: Log) -> None:
        if self.extra == "forbid":
            log.report(f"unexpected key; expected only {self._key_names()}", path)
        elif self.extra != "allow":
            log.ignored_keys.append(path)

    def _note_missing(
        self, value: dict[str, Any], given: dict[Field, Any], path: Path, log: Log
    ) -> None:
        if log.is_full:
            return
        if not (given or all(map(self.field_for, value))):
            found = excerpt(list(value))
            log.report(f"expected an object with the keys {self._key_names()}, found {found}", path)
            return
        for each in self.fields:
            if each.is_required and each not in given and not log.is_full:
                log.report(f"missing; expected {each.shape.expected}", (*path, each.keys[0]))

    def _key_names(self) -> str:
        return excerpt([each.keys[0] for each in self.fields], 200)


def is_schema(value: Any) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(("type", "$ref", "anyOf"))
