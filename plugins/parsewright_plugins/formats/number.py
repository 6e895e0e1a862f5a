"""The number parser."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, overload

from pydantic import Field, model_validator

from parsewright import AnswerParser, Explanation, OutputParserException, SpecError, hookimpl
from parsewright.errors import excerpt
from parsewright.text import Answer
from parsewright_kit.prose import Numbers, ShortAnswerParser

Bound = int | float | None


class NumberOutputParser[T = Any](ShortAnswerParser[T]):
    """Reads one number: a float, or with `integer` an int."""

    _type: ClassVar[str] = "number"

    integer: bool = False
    minimum: Bound = Field(default=None, allow_inf_nan=False)
    maximum: Bound = Field(default=None, allow_inf_nan=False)

    if TYPE_CHECKING:

        @overload
        def __init__(
            self: NumberOutputParser[int], *, integer: Literal[True], **options: Any
        ) -> None: ...
        @overload
        def __init__(self: NumberOutputParser[float], **options: Any) -> None: ...
        def __init__(self, **options: Any) -> None: ...

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise SpecError(f"it is less than the minimum, {self.minimum}", ("maximum",))
        return self

    @cached_property
    def spelling(self) -> Numbers:
        return Numbers(integer=self.integer, top_score=self.maximum)

    def read(self, answer: Answer) -> Explanation[Any]:
        found: Explanation[Any] = super().read(answer)
        digits, is_whole = found.value, found.value == found.value.to_integral_value()
        found.value = int(digits) if self.integer and is_whole else float(digits)
        if self.integer and not is_whole:
            expected = "an integer"
        elif not self.integer and (math.isinf(found.value) or _is_rounded_integer(digits)):
            expected = "a number that a float can hold"
        elif self.minimum is not None and found.value < self.minimum:
            expected = f"at least {self.minimum}"
        elif self.maximum is not None and found.value > self.maximum:
            expected = f"at most {self.maximum}"
        else:
            return found
        reason = f"expected {expected}, found {excerpt(str(digits))}"
        raise OutputParserException(reason, offset=found.span[0])

    def json_schema(self) -> dict[str, Any]:
        bounds = {"minimum": self.minimum, "maximum": self.maximum}
        given = {word: _tidy(bound) for word, bound in bounds.items() if bound is not None}
        return {"type": "integer" if self.integer else "number", **given}

    def request(self) -> str:
        bounds = [(">=", self.minimum), ("<=", self.maximum)]
        rules = ", ".join(f"{sign} {_tidy(bound)}" for sign, bound in bounds if bound is not None)
        request = self.wording("integer" if self.integer else "number")
        return f"{request} ({rules})" if rules else request


def _is_rounded_integer(digits: Any) -> bool:
    return bool(digits.as_tuple().exponent == 0 and float(digits) != digits)


def _tidy(bound: float) -> float:
    """A database may turn 2.0 into 2, and the text must not change with it."""
    return int(bound) if bound % 1 == 0 else bound


@hookimpl
def parsewright_parsers() -> list[type[AnswerParser[Any]]]:
    return [NumberOutputParser]
