"""The shapes of lists and maps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from parsewright import NOTHING
from parsewright.errors import Path, excerpt
from parsewright_kit.scalar import Scalar, plain
from parsewright_kit.typed import conversions
from parsewright_kit.typed.shapes.base import Log, Shape, unwrapped
from parsewright_kit.typed.shapes.records import Record

# A list that could not be read, or text with separators, bullets or a fence.
_SEVERAL = re.compile(r"""\A\s*+(?:\[\s*+["'\d{\[]|[-*•] |\d++[.)] |```)|[,;，；、،\n]| \| """)


class Children(dict[str, Any]):
    """An XML element's children by tag. For a list field, one repeated tag is the list."""


@dataclass(eq=False)
class Items(Shape):
    """A list, set or tuple: `leading` shapes by position, then `rest`."""

    is_list: ClassVar[bool] = True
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
        if isinstance(value, list) or not (self.may_convert(log) and self._can_only_be_item(value)):
            return value
        log.mends.append(("one value as a list", path))
        return [value]

    def _can_only_be_item(self, value: Any) -> bool:
        if value is None or (
            isinstance(value, Scalar) and (value.value is None or value.is_folded)
        ):
            return False
        if (text := conversions.written(value)) is not NOTHING:
            return not (conversions.says_nothing(text) or _SEVERAL.search(text))
        item = unwrapped(self.rest)
        # An object may hold the list, under a key that is no field of the items.
        is_field = item.field_for if isinstance(item, Record) else lambda _: False
        members = value.items() if isinstance(value, dict) else ()
        return not any(
            isinstance(each, list | Children) and not is_field(key) for key, each in members
        )


@dataclass(eq=False)
class Entries(Shape):
    """A map with keys of the writer's choosing."""

    keys: Shape = field(default_factory=Shape)
    values: Shape = field(default_factory=Shape)

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        value = self.unpacked(value, path, log)
        if not isinstance(value, dict):
            return self.fit_only_item(value, path, log)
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
