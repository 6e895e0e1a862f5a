"""The shapes of single values."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from parsewright import NOTHING
from parsewright.errors import Path
from parsewright.text import is_same, unwrap
from parsewright_kit.scalar import Scalar
from parsewright_kit.typed import conversions
from parsewright_kit.typed.conversions import fold
from parsewright_kit.typed.shapes.base import Log, Shape, describe

if TYPE_CHECKING:
    from parsewright_kit.prose import Options

DATED = ("date", "datetime", "time")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[Tt _]\d\d:\d\d[\d:.,]*+(?:[Zz]|[-+][\d:]++)?)?|[-+\d.]++")


@dataclass(eq=False)
class Leaf(Shape):
    types: tuple[type, ...] = ()
    convert: Callable[[Any], Any] = lambda _: NOTHING

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        natural = value.value if type(value) is Scalar else value
        if type(natural) not in self.types:
            is_text = isinstance(value, Scalar) and not value.is_number and str in self.types
            natural = self.convert(value) if is_text or self.may_convert(log) else NOTHING
            if natural is NOTHING:
                return self.fit_only_item(value, path, log)
            log.mends.append((f"read as {self.expected}", path))
        if float in self.types and conversions.loses_as_float(natural, value):
            log.report(f"expected a number that a float can hold, found {describe(value)}", path)
        return natural


@dataclass(eq=False)
class Spelled(Shape):
    """A type that pydantic reads from text: a date, a UUID, a decimal."""

    kind: str = ""
    """Its name in pydantic's core schema."""

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        if isinstance(value, list | bool):
            return self.fit_only_item(value, path, log)
        is_no_date = self.kind in DATED and conversions.is_mistaken_for_timestamp(value)
        if is_no_date or (self.kind != "bytes" and conversions.says_nothing(value)):
            return self.refuse(value, path, log)
        if (
            isinstance(value, Scalar)
            and value.value is not None
            and repr(value.value) != value.text
        ):
            value = value.text
        if (
            isinstance(value, str)
            and self.may_convert(log)
            and (text := self._respelt(value)) != value
        ):
            log.mends.append((f"read as {self.expected}", path))
            return text
        return value

    def _respelt(self, text: str) -> str:
        if self.kind == "decimal":
            return conversions.plain_amount(text)
        if self.kind not in ("date", "datetime") or _ISO.fullmatch(text) or len(text) > 100:
            return text
        # Imported here, since most dates are written as pydantic reads them.
        from parsewright_kit.prose import Dates

        moment = Dates().read_alone(text)
        if moment is None:
            return text
        return moment.isoformat().removesuffix("T00:00:00" if self.kind == "date" else "")


@dataclass(eq=False)
class Choice(Shape):
    options: Sequence[Any] = ()
    is_open: bool = False
    """Whether the enum's own `_missing_` may know more values."""

    @cached_property
    def spelling(self) -> Options:
        from parsewright_kit.prose import Options

        return Options(self.options)

    @cached_property
    def _exact(self) -> set[tuple[type, Any]]:
        return {(type(each), each) for each in self.options if not isinstance(each, dict | list)}

    @cached_property
    def _folded(self) -> dict[Any, list[Any]]:
        found: dict[Any, list[Any]] = {}
        for kind, option in self._exact:
            found.setdefault(option if kind in (int, float) else fold(str(option)), []).append(
                option
            )
        return found

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        natural = value.value if isinstance(value, Scalar) else value
        if isinstance(natural, dict | list):
            is_option = any(is_same(natural, option) for option in self.options)
            return value if is_option or self.is_open else self.fit_only_item(value, path, log)
        if (type(natural), natural) in self._exact:
            return natural
        text = conversions.written(value)
        if isinstance(value, Scalar) and not value.is_number and (str, text) in self._exact:
            return text
        if self.may_convert(log) and text is not NOTHING and len(alike := self._alike(text)) == 1:
            log.mends.append(("option in another spelling", path))
            return alike[0]
        if not self.is_open:
            found = describe(value)
            log.report(f"expected {self.expected}, found {found}", path, (self.expected, found))
        return value

    def _alike(self, text: str) -> list[Any]:
        for spelling in (text, unwrap(text)):
            keys = (fold(spelling), conversions.to_number(spelling))
            if alike := [option for key in keys for option in self._folded.get(key, ())]:
                return alike
        return []
