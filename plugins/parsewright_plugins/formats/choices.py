"""The enum and boolean parsers."""

from enum import Enum
from functools import cached_property
from typing import Any, ClassVar, Self

from pydantic import Field, ValidationInfo, field_serializer, field_validator, model_validator

from parsewright import AnswerParser, Explanation, hookimpl
from parsewright.errors import excerpt
from parsewright.text import Answer
from parsewright_kit.prose import Options, boolean_options, fold, read_choice, spell


class EnumOutputParser(AnswerParser[Any]):
    """Reads one option: a member of `enum`, or else one of `values`."""

    _type: ClassVar[str] = "enum"

    enum: type[Enum] | str | None = None
    """A spec holds the class's name, which `load(spec, models=[...])` turns back into the class."""
    values: list[Any] = Field(default=[], validate_default=True)

    @field_validator("enum", mode="before")
    @classmethod
    def _find_class(cls, enum: Any, info: ValidationInfo) -> Any:
        if isinstance(enum, list):
            raise ValueError("a list of options goes in 'values'")
        models = (info.context or {}).get("models") or ()
        enums = (model for model in models if isinstance(model, type(Enum)))
        return next((model for model in enums if model.__name__ == enum), enum)

    @field_validator("values")
    @classmethod
    def _check_values(cls, values: list[Any], info: ValidationInfo) -> list[Any]:
        if isinstance(enum := info.data.get("enum"), type(Enum)):
            own = [member.value for member in enum.__members__.values()]
            if unknown := [value for value in values if value not in own]:
                raise ValueError(f"{enum.__name__} has no member with the value {unknown[0]!r}")
            values = values or list(dict.fromkeys(map(_checked, own)))
        if not values:
            raise ValueError("expected at least one option, in enum or in values")
        return [*map(_checked, values)]

    @field_serializer("enum")
    def _name_class(self, enum: type[Enum] | str | None) -> str | None:
        return enum.__name__ if isinstance(enum, type) else enum

    @cached_property
    def options(self) -> Options:
        enum = self.enum
        results = map(enum, self.values) if isinstance(enum, type) else self.values
        return Options(zip(map(spell, self.values), results, strict=True))

    def shortcut(self, text: str) -> tuple[Any, bool] | None:
        return self.options.clean_replies.get(text)

    def read(self, answer: Answer) -> Explanation[Any]:
        return read_choice(answer, self.options)

    def get_format_instructions(self) -> str:
        names = self.options.names
        separator = " | " if any("," in name for name in names) else ", "
        return self.wording("enum", options=separator.join(names))


class BooleanOutputParser(AnswerParser[bool]):
    """Reads yes or no, or another pair of words."""

    _type: ClassVar[str] = "boolean"
    _aliases: ClassVar[tuple[str, ...]] = ("boolean_output_parser",)

    true_val: str = "YES"
    false_val: str = "NO"

    @model_validator(mode="after")
    def _check_words(self) -> Self:
        if fold(_checked(self.true_val)) == fold(_checked(self.false_val)):
            raise ValueError("true_val and false_val must be different words")
        return self

    @cached_property
    def options(self) -> Options:
        return boolean_options(self.true_val, self.false_val)

    def shortcut(self, text: str) -> tuple[bool, bool] | None:
        return self.options.clean_replies.get(text)

    def read(self, answer: Answer) -> Explanation[bool]:
        return read_choice(answer, self.options)

    def get_format_instructions(self) -> str:
        return self.wording("boolean", yes=self.true_val, no=self.false_val)


def _checked(value: Any) -> Any:
    if not isinstance(value, str | int | float | None) or not spell(value):
        raise ValueError(f"expected a word, a number, a boolean or null, found {excerpt(value)}")
    return value


@hookimpl
def parsewright_parsers() -> list[type[AnswerParser[Any]]]:
    return [BooleanOutputParser, EnumOutputParser]
