"""Counts the keys that a validated value was read from, as its type tells."""

from collections.abc import Callable
from typing import Any

from parsewright_kit.typed.compiler import (
    HOOKS,
    SCALAR_KINDS,
    Node,
    accepted_keys,
    choices_of,
    extra_behavior,
)

KeyCount = int | Callable[[Any], int]
"""The number of keys, or a function that finds it in a value."""

_MAY_BE_ABSENT = {"default", "definition-ref"}
_RECURSIVE = {"type": "recursive"}


class UncountableError(Exception):
    """The value may not show what it was read from, or may nest without end."""


def key_counter(node: Node, definitions: dict[str, Node]) -> Callable[[Any], int] | None:
    try:
        return _as_function(_Planner(definitions).plan(node))
    except UncountableError:
        return None


class _Planner:
    def __init__(self, definitions: dict[str, Node]) -> None:
        self._unvisited = dict(definitions)
        self._planned: dict[str, KeyCount] = {}

    def plan(self, node: Node) -> KeyCount:
        match node:
            case {"type": kind} if kind in SCALAR_KINDS:
                return 0
            case {"type": "definitions" | "default", "schema": inner} if "on_error" not in node:
                return self.plan(inner)
            case {"type": "definition-ref", "schema_ref": ref}:
                if ref not in self._planned:
                    self._planned[ref] = self.plan(self._unvisited.pop(ref, _RECURSIVE))
                return self._planned[ref]
            case {"type": "nullable", "schema": inner}:
                return _unless_null(self.plan(inner))
            case {"type": "list" | "set" | "frozenset", "items_schema": item}:
                return _total(self.plan(item))
            case {"type": "dict", "values_schema": member}:
                within = _as_function(_total(self.plan(member)))
                return lambda entries: len(entries) + within(entries.values())
            case {"type": "union"} if not any(map(self.plan, choices_of(node))):
                return 0
            case {"type": "model", "schema": {"type": "model-fields"}} if _is_transparent(node):
                return self._model(node["schema"]["fields"])
        raise UncountableError

    def _model(self, fields: dict[str, Node]) -> KeyCount:
        parts = {name: self.plan(field["schema"]) for name, field in fields.items()}
        nested = [(name, _as_function(part)) for name, part in parts.items() if part]
        if not nested and _MAY_BE_ABSENT.isdisjoint(f["schema"]["type"] for f in fields.values()):
            return len(fields)

        def count(model: Any) -> int:
            given = model.__pydantic_fields_set__
            total = len(given)
            for name, within in nested:
                if name in given:
                    total += within(model.__dict__[name])
            return total

        return count


def _is_transparent(model: Node) -> bool:
    """Whether each field that is set stands for one key, and nothing else is kept or changed."""
    fields, config = model["schema"]["fields"], model.get("config", {})
    accepted = [accepted_keys(name, field, config) for name, field in fields.items()]
    keys = [key for own, _ in accepted for key in own]
    return (
        len(set(keys)) == len(keys)
        and all(is_direct for _, is_direct in accepted)
        and extra_behavior(model["schema"], config) != "allow"
        and not any(map(model.get, HOOKS))
    )


def _total(each: KeyCount) -> KeyCount:
    if callable(each):
        return lambda items: sum(map(each, items))
    return (lambda items: each * len(items)) if each else 0


def _unless_null(inner: KeyCount) -> KeyCount:
    count = _as_function(inner)
    return (lambda value: 0 if value is None else count(value)) if inner else 0


def _as_function(keys: KeyCount) -> Callable[[Any], int]:
    return keys if callable(keys) else lambda _: keys
