"""Snapshots of a stream as objects that are named and typed as the model's fields are."""

import json
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from pydantic_core import SchemaValidator

from parsewright_kit.typed.fitter import Fitter
from parsewright_kit.typed.shapes import (
    Choice,
    Entries,
    Items,
    Leaf,
    Log,
    Record,
    Shape,
    Spelled,
    Union,
    unwrapped,
)


class Partial(SimpleNamespace):
    """A model so far. A field that has not come, or is unfinished, is None."""


class PartialModels:
    def __init__(self, fitter: Fitter) -> None:
        self._fitter = fitter
        self._validators: dict[Shape, SchemaValidator] = {}
        # Snapshots share what is closed, so each part is converted once.
        self._closed: dict[tuple[int, Shape], tuple[Any, Any]] = {}

    def __call__(self, snapshot: Any) -> Any:
        return self._convert(snapshot, self._fitter.shape, is_last=True)

    def _part(self, data: Any, shape: Shape, *, is_last: bool) -> Any:
        if is_last:
            return self._convert(data, shape, is_last=True)
        if (key := (id(data), shape)) not in self._closed:
            self._closed[key] = self._convert(data, shape, is_last=False), data
        return self._closed[key][0]

    def _convert(self, data: Any, shape: Shape, *, is_last: bool) -> Any:
        shape = unwrapped(shape)
        if isinstance(shape, Union):
            members = [unwrapped(member) for member in shape.members]
            shape = max(members, key=lambda member: _likeness(data, member))
        last = len(data) - 1 if is_last and isinstance(data, list | dict) else -1
        if isinstance(shape, Record) and isinstance(data, dict):
            values = dict.fromkeys(field.name for field in shape.fields)
            for at, (key, member) in enumerate(data.items()):
                if field := shape.field_for(key):
                    values[field.name] = self._part(member, field.shape, is_last=at == last)
            return Partial(**values)
        if isinstance(shape, Items) and isinstance(data, list):
            shapes = [*shape.leading, *[shape.rest] * len(data)]
            return [
                self._part(each, shapes[at], is_last=at == last) for at, each in enumerate(data)
            ]
        if isinstance(shape, Entries) and isinstance(data, dict):
            pairs = enumerate(data.items())
            return {k: self._part(v, shape.values, is_last=at == last) for at, (k, v) in pairs}
        return data if type(shape) is Shape else self._scalar(data, shape, is_last=is_last)

    def _scalar(self, data: Any, shape: Shape, *, is_last: bool) -> Any:
        if isinstance(shape, Leaf) and type(data) in shape.types and float not in shape.types:
            return data
        is_unfinished = is_last and isinstance(data, str)
        if is_unfinished or not isinstance(shape, Leaf | Spelled | Choice):
            return None
        fitted = shape.fit(data, (), log := Log())
        if shape not in self._validators:
            self._validators[shape] = SchemaValidator(self._fitter.scalar_nodes[shape])
        with suppress(ValueError, TypeError):
            return (
                None if log.problems else self._validators[shape].validate_json(json.dumps(fitted))
            )
        return None


def _likeness(data: Any, shape: Shape) -> int:
    if isinstance(shape, Record) and isinstance(data, dict):
        fields = [(shape.field_for(key), value) for key, value in data.items()]
        tags = [(unwrapped(field.shape), value) for field, value in fields if field]
        return 1 + sum(
            1 if not isinstance(tag, Choice) or value in tag.options else -9 for tag, value in tags
        )
    if isinstance(data, list | dict):
        return isinstance(shape, Items if isinstance(data, list) else Entries)
    shape.fit(data, (), log := Log())
    return -len(log.problems) * 2 - len(log.mends)
