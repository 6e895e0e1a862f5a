"""The options that every typed parser shares."""

import builtins
import copy
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import Field, ValidationInfo, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from parsewright import AnswerParser, SpecError
from parsewright_plugins.schema.fitter import Fitter
from parsewright_plugins.schema.keywords import Schema
from parsewright_plugins.schema.stored import checked_type, restore

T = TypeVar("T")


class TypedParser(AnswerParser[T]):
    """A parser whose result has a type: `pydantic_object` in code, `schema` in a spec."""

    _needs_type: ClassVar[bool] = False

    pydantic_object: Annotated[SkipJsonSchema[Any], Field(exclude=True)] = None
    stored_schema: Annotated[Schema | None, Field(alias="schema", repr=False)] = None
    models: Annotated[SkipJsonSchema[tuple[Any, ...]], Field(exclude=True, repr=False)] = ()

    @model_validator(mode="before")
    @classmethod
    def _restore_type(cls, options: Any, info: ValidationInfo) -> Any:
        if not isinstance(options, dict):
            return options
        if options.get("schema") is None:
            parameters = cls.__pydantic_generic_metadata__["args"]
            return {"pydantic_object": parameters[0], **options} if parameters else options
        if options.get("pydantic_object") is not None:
            raise SpecError("give either pydantic_object or schema, not both")
        target, schema, models = restore(options["schema"], info, ("schema",))
        return {**options, "pydantic_object": target, "schema": schema, "models": models}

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
    def fitter(self) -> Fitter | None:
        return None if self.pydantic_object is None else Fitter.of(self.pydantic_object)

    @cached_property
    def described(self) -> Schema | None:
        """The schema that the format instructions are written from."""
        from parsewright_plugins.schema.export import describe_type

        if self.stored_schema is not None or self.pydantic_object is None:
            return self.stored_schema
        return describe_type(self.pydantic_object)

    def spec_options(self) -> builtins.dict[str, Any]:
        from parsewright_plugins.schema.export import export

        schema = copy.deepcopy(self.stored_schema)
        if schema is None and self.pydantic_object is not None:
            schema = export(self.pydantic_object)
        return {**super().spec_options(), "schema": schema}

    def model_copy(self, *, update: Any = None, deep: bool = False) -> Self:
        if update and "pydantic_object" in update:
            update = {**update, "stored_schema": None}
        return super().model_copy(update=update, deep=deep)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, TypedParser) and (self.stored_schema or other.stored_schema):
            mine, theirs = ((type(p), p.spec_options(), p.models) for p in (self, other))
            return mine == theirs
        return super().__eq__(other)

    __hash__ = AnswerParser.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        """A rebuilt class cannot be pickled, so its schema goes instead."""
        if self.stored_schema is None:
            return super().__reduce__()
        return from_options, (type(self), self.spec_options(), self.models)


def from_options(cls: Any, options: dict[str, Any], models: tuple[Any, ...]) -> Any:
    return cls.model_validate(options, context={"models": models})
