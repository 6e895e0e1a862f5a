"""The enum and boolean parsers."""

from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, overload

from pydantic import (
    ConfigDict,
    Field,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from parsewright import AnswerParser, Explanation, SpecError, hookimpl
from parsewright.errors import excerpt
from parsewright.text import Answer
from parsewright_kit.prose import Options, ShortAnswerParser, read_short_answer, yes_or_no

# A longer reply is not worth hashing, and `read` gives the same value.
_LONGEST_BARE_REPLY = 100


class _ChoiceParser[T = Any](ShortAnswerParser[T]):
    _judges_cut_replies: ClassVar[bool] = True

    @cached_property
    def results(self) -> list[Any]:
        """What each option stands for."""
        return [False, True]

    @cached_property
    def _bare_replies(self) -> dict[str, tuple[Any, bool]]:
        assert isinstance(self.spelling, Options)
        replies = self.spelling.bare_replies().items()
        return {reply: (self.results[index], is_mended) for reply, (index, is_mended) in replies}

    def read(self, answer: Answer) -> Explanation[Any]:
        found = read_short_answer(answer, self.spelling, self.language, self._label)
        found.value = self.results[found.value]
        return found

    def shortcut(self, text: str) -> tuple[Any, bool] | None:
        # A message may have been cut off, which `read` judges.
        may_be_bare = len(text) < _LONGEST_BARE_REPLY and type(text) is str
        return self._bare_replies.get(text) if may_be_bare else None


class EnumOutputParser[T = Any](_ChoiceParser[T]):
    """Reads one option: a member of `enum`, or else one of `values`."""

    model_config = ConfigDict(json_schema_extra={"required": ["values"]})

    _type: ClassVar[str] = "enum"

    enum: type[Enum] | str | None = None
    """A spec holds the class's name, which `load(spec, models=[...])` turns back into the class."""
    values: list[Any] = Field(default=[], validate_default=True, json_schema_extra={"minItems": 1})
    descriptions: list[str] | None = Field(default=None, exclude_if=lambda texts: texts is None)
    """One for each option. It is shown in the instructions, and accepted as the answer."""

    if TYPE_CHECKING:

        @overload
        def __init__(self, *, enum: type[T], **options: Any) -> None: ...
        @overload
        def __init__(self, *, values: Sequence[T], **options: Any) -> None: ...
        @overload
        def __init__(self: EnumOutputParser[Any], **options: Any) -> None: ...
        def __init__(self, **options: Any) -> None: ...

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

    @model_validator(mode="after")
    def _check_descriptions(self) -> Self:
        if self.descriptions is not None and len(self.descriptions) != len(self.values):
            reason = f"expected one for each of {len(self.values)} options"
            raise SpecError(f"{reason}, found {len(self.descriptions)}", ("descriptions",))
        return self

    @field_serializer("enum")
    def _name_class(self, enum: type[Enum] | str | None) -> str | None:
        return enum.__name__ if isinstance(enum, type) else enum

    @cached_property
    def spelling(self) -> Options:
        return Options(self.values, self.descriptions or ())

    @cached_property
    def results(self) -> list[Any]:
        return [*map(self.enum, self.values)] if isinstance(self.enum, type) else [*self.values]

    def json_schema(self) -> dict[str, Any]:
        described = zip(self.spelling.names, self.descriptions or (), strict=False)
        about = "; ".join(f"{name}: {text}" for name, text in described)
        kind = {"type": "string"} if all(isinstance(each, str) for each in self.values) else {}
        return {**kind, "enum": [*self.values], **({"description": about} if about else {})}

    def request(self) -> str:
        names = self.spelling.names
        separator = " | " if any("," in name for name in names) else ", "
        described = zip(names, self.descriptions or (), strict=False)
        lines = (f"{name}: {' '.join(text.split())}" for name, text in described)
        return "\n".join([self.wording("enum", options=separator.join(names)), *lines])


class BooleanOutputParser(_ChoiceParser[bool]):
    """Reads yes or no, or another pair of words."""

    _type: ClassVar[str] = "boolean"
    _aliases: ClassVar[tuple[str, ...]] = ("boolean_output_parser",)

    true_val: str = "YES"
    false_val: str = "NO"

    @model_validator(mode="after")
    def _check_words(self) -> Self:
        if Options([_checked(self.true_val)]).exact(_checked(self.false_val).strip()):
            raise ValueError("true_val and false_val must be different words")
        return self

    @property
    def spelling(self) -> Options:
        return yes_or_no(self.true_val, self.false_val)

    def json_schema(self) -> dict[str, Any]:
        if (self.true_val.lower(), self.false_val.lower()) in (("yes", "no"), ("true", "false")):
            return {"type": "boolean"}
        return {"type": "string", "enum": [self.true_val, self.false_val]}

    def request(self) -> str:
        return self.wording("boolean", yes=self.true_val, no=self.false_val)


def _checked(value: Any) -> Any:
    if not isinstance(value, str | int | float | None) or not str(value).strip():
        raise ValueError(f"expected a word, a number, a boolean or null, found {excerpt(value)}")
    return value


@hookimpl
def parsewright_parsers() -> list[type[AnswerParser[Any]]]:
    return [BooleanOutputParser, EnumOutputParser]
