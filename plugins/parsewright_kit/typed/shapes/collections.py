"""The shapes of lists and maps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from parsewright import NOTHING
from parsewright.errors import Path, excerpt
from parsewright_kit.scalar import Scalar, plain
from parsewright_kit.typed import conversions
from parsewright_kit.typed.shapes.base import Log, Shape, unwrapped
from parsewright_kit.typed.shapes.records import Record

# Nothing, or a list in JSON that could not be read.
_NO_ITEM = re.compile(r"""\s*+(?:\Z|\[\s*+["'\d{\[])""")


class Children(dict[str, Any]):
    """An XML element's children by tag. For a list field, one repeated tag is the list."""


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
        text = conversions.written(value)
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
