"""The shapes of single values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from parsewright import NOTHING
from parsewright.errors import Path
from parsewright.text import is_same
from parsewright_kit.scalar import Scalar
from parsewright_kit.typed import conversions
from parsewright_kit.typed.conversions import fold
from parsewright_kit.typed.shapes.base import Log, Shape, describe

if TYPE_CHECKING:
    from parsewright_kit.prose import Options


@dataclass(eq=False)
class Leaf(Shape):
    types: tuple[type, ...] = ()
    convert: Callable[[Any], Any] = lambda _: NOTHING

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        natural = value.value if type(value) is Scalar else value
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
        if self.is_dated and conversions.is_mistaken_for_timestamp(value):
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

    @cached_property
    def spelling(self) -> "Options":
        from parsewright_kit.prose import Options

        return Options(self.options)

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        natural = value.value if isinstance(value, Scalar) else value
        for option in self.options:
            if type(option) is type(natural) and option == natural:
                return option
        text = conversions.written(value)
        if isinstance(value, Scalar) and not value.is_number and text in self.options:
            return text
        if self.may_convert(log) and text is not NOTHING:
            number = conversions.to_number(value)
            alike = [
                option
                for option in self.options
                if fold(str(option)) == fold(text) or is_same(option, number)
            ]
            if len(alike) == 1:
                log.mends.append(("option in another spelling", path))
                return alike[0]
        if not self.is_open:
            found = describe(value)
            log.report(f"expected {self.expected}, found {found}", path, (self.expected, found))
        return value
