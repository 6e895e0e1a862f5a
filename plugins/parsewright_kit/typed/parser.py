"""The options that every typed parser shares."""

import builtins
import copy
from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

from pydantic import ConfigDict, Field, InstanceOf, ValidationInfo, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from parsewright import AnswerParser, BaseOutputParser, Explanation, SpecError
from parsewright.text import Answer, Candidate
from parsewright_kit.typed.fitter import Fitter
from parsewright_kit.typed.items import TypedItems
from parsewright_kit.typed.outline import Outline
from parsewright_kit.typed.stored.keywords import OWN_RULES, Schema, plain_schema
from parsewright_kit.typed.stored.restore import checked_type, restore


@dataclass(frozen=True)
class Context:
    """Holds what `with_context` was given. No spec can make one."""

    value: Any


def _require_schema(options: Schema, cls: Any) -> None:
    if cls._needs_type:
        options["required"] = [*options.get("required", ()), "schema"]
        options["properties"]["schema"] = {"type": ["object", "boolean"]}


class TypedParser[T](AnswerParser[T]):
    """A parser whose result has a type: `pydantic_object` in code, `schema` in a spec.

    A subclass names its `_syntax`, and writes `candidates` and `sketch`.
    """

    model_config = ConfigDict(json_schema_extra=_require_schema)

    _syntax: ClassVar[str]
    _request: ClassVar[str] = "typed"
    """The name of the text that comes before the sketch."""
    _needs_type: ClassVar[bool] = True
    _reads_with: ClassVar[tuple[str, ...]] = ("read", "candidates")

    pydantic_object: Annotated[SkipJsonSchema[Any], Field(exclude=True)] = None
    stored_schema: Annotated[Schema | None, Field(alias="schema", repr=False)] = None
    models: Annotated[SkipJsonSchema[tuple[Any, ...]], Field(exclude=True, repr=False)] = ()
    schema_rules: Annotated[SkipJsonSchema[Any], Field(exclude=True, repr=False)] = None
    held_context: Annotated[
        SkipJsonSchema[InstanceOf[Context] | None], Field(exclude=True, repr=False)
    ] = None

    @abstractmethod
    def candidates(self, answer: Answer) -> Iterable[Candidate]:
        """Each stretch of the answer that may be the value, with its data or its error."""

    @abstractmethod
    def sketch(self, outline: Outline) -> str:
        """The type's form in this syntax, for the instructions."""

    def read(self, answer: Answer) -> Explanation[T]:
        return self.fitter.choose(answer, self.candidates(answer), self._syntax, self.language)

    def get_format_instructions(self) -> str:
        outline = self.outline(self.language)
        request = self.wording(self._request, syntax=self._syntax)
        return "\n".join(filter(None, [outline.notes, request, self.sketch(outline)]))

    def with_context(self, context: Any) -> Self:
        other = self.model_copy(update={"held_context": Context(context)})
        # Compiling the type again for each request would cost more than the parsing.
        for name in ("fitter", "json_fitter"):
            if isinstance(fitter := getattr(self, name, None), Fitter):
                vars(other)[name] = fitter.with_context(context)
        return other

    def fitter_for(self, target: Any, *, gives_data: bool = False) -> Fitter:
        fitter = Fitter.of(target, gives_data=gives_data, rules=self.schema_rules)
        return fitter.with_context(self.held_context and self.held_context.value)

    def partial_view(self) -> Callable[[Any], Any] | None:
        from parsewright_kit.typed.partial import PartialModels

        return None if self.pydantic_object is None else PartialModels(self.fitter)

    def sparing_items(self, at: tuple[str, ...]) -> BaseOutputParser[Any]:
        from parsewright_kit.typed.sparing import SparingParser

        if (items := TypedItems.at(getattr(self, "json_fitter", None) or self.fitter, at)) is None:
            return self
        return SparingParser(whole=self, items=items, at=at)

    def json_schema(self) -> Schema:
        return plain_schema(self.described)

    def outline(self, language: str) -> Outline:
        return Outline.of(self.described, language)

    @model_validator(mode="before")
    @classmethod
    def _restore_type(cls, options: Any, info: ValidationInfo) -> Any:
        if not isinstance(options, dict):
            return options
        if options.get("schema_rules") is not None:
            raise SpecError("this is made from the schema, and cannot be given", ("schema_rules",))
        if options.get("schema") is None:
            parameters = cls.__pydantic_generic_metadata__["args"]
            return {"pydantic_object": parameters[0], **options} if parameters else options
        if options.get("pydantic_object") is not None:
            raise SpecError("give either pydantic_object or schema, not both")
        target, schema, models, rules = restore(options["schema"], info)
        made = {"pydantic_object": target, "schema": schema, "models": models}
        return {**options, **made, "schema_rules": rules}

    @field_validator("pydantic_object")
    @classmethod
    def _check_type(cls, target: Any) -> Any:
        return None if target is None else checked_type(target)

    @model_validator(mode="after")
    def _require_type(self) -> Self:
        if self._needs_type and self.pydantic_object is None:
            raise SpecError("this option is required (in code, pydantic_object)", ("schema",))
        return self

    @cached_property
    def fitter(self) -> Fitter:
        return self.fitter_for(Any if self.pydantic_object is None else self.pydantic_object)

    @cached_property
    def described(self) -> Schema:
        """The schema that the format instructions are written from."""
        from parsewright_kit.typed.stored.export import describe_type, with_classes
        from parsewright_kit.typed.stored.rules import respelt

        if self.stored_schema and self.models and OWN_RULES not in self.stored_schema:
            return respelt(with_classes(self.stored_schema, self.models))
        if self.stored_schema is not None or self.pydantic_object is None:
            return respelt(self.stored_schema or {})
        return describe_type(self.pydantic_object)

    def spec_options(self) -> builtins.dict[str, Any]:
        from parsewright_kit.typed.stored.export import export

        schema = copy.deepcopy(self.stored_schema)
        if schema is None and self.pydantic_object is not None:
            schema = export(self.pydantic_object)
        return {**super().spec_options(), "schema": schema}

    def model_copy(self, *, update: Any = None, deep: bool = False) -> Self:
        if update and "pydantic_object" in update:
            update = {**update, "stored_schema": None, "schema_rules": None, "models": ()}
        return super().model_copy(update=update, deep=deep)

    def _identity(self) -> Any:
        return _TypeIdentity(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """A rebuilt class cannot be pickled, so its schema goes instead."""
        if self.stored_schema is None:
            return super().__reduce__()
        return from_options, (type(self), self.spec_options(), self.models, self.held_context)


def from_options(
    cls: Any, options: dict[str, Any], models: tuple[Any, ...], held: Context | None
) -> Any:
    parser = cls.model_validate(options, context={"models": models})
    return parser.with_context(held.value) if held else parser


class _TypeIdentity:
    """A rebuilt class is new each time, so where there is one the spec decides."""

    def __init__(self, parser: TypedParser[Any]) -> None:
        self.parser = parser

    def __eq__(self, other: Any) -> bool:
        pair = self.parser, other.parser
        if all(each.stored_schema is None for each in pair):
            return bool(AnswerParser._identity(pair[0]) == AnswerParser._identity(pair[1]))
        classes = [set(each.models) for each in pair if each.stored_schema is not None]
        is_alike = classes[0] == classes[-1] and pair[0].held_context == pair[1].held_context
        return is_alike and pair[0].spec_options() == pair[1].spec_options()
