"""A JSON object with named keys, described without a model class."""

import re
from functools import cached_property
from types import GenericAlias
from typing import Any, ClassVar, Self, TypedDict, cast

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, field_validator, with_config

from parsewright_kit.typed import Fitter, JsonParser, Outline

_ENFORCED: dict[str, Any] = {
    **dict.fromkeys(["int", "integer"], int),
    **dict.fromkeys(["float", "number", "double"], float),
    **dict.fromkeys(["bool", "boolean"], bool),
}
_LIST = re.compile(r"(?:list|array)(?:\s*[\[<(]\s*(.*?)\s*[\]>)]| of (\w+?)s?)?|(\w+)\[\]")


class ResponseSchema(BaseModel):
    """One key of a structured reply."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: str
    description: str
    type: str = "string"


class StructuredOutputParser(JsonParser[dict[str, Any]]):
    """A dict that has every key in `response_schemas`."""

    _type: ClassVar[str] = "structured"

    response_schemas: list[ResponseSchema] = Field(min_length=1)

    @classmethod
    def from_response_schemas(cls, response_schemas: list[ResponseSchema], **options: Any) -> Self:
        return cls(response_schemas=response_schemas, **options)

    @field_validator("response_schemas")
    @classmethod
    def _check_names(cls, schemas: list[ResponseSchema]) -> list[ResponseSchema]:
        if len({schema.name for schema in schemas}) < len(schemas):
            raise ValueError("each response schema needs a name of its own")
        return schemas

    @cached_property
    def json_fitter(self) -> Fitter:
        fields = {schema.name: _python_type(schema.type) for schema in self.response_schemas}
        reply = cast("Any", TypedDict)("Reply", fields)
        return Fitter.of(with_config(ConfigDict(extra="allow"))(reply), gives_data=True)

    def json_schema(self) -> dict[str, Any]:
        properties = {
            schema.name: {
                **TypeAdapter(_python_type(schema.type, str)).json_schema(),
                "description": schema.description,
            }
            for schema in self.response_schemas
        }
        return {"type": "object", "properties": properties, "required": [*properties]}

    def get_format_instructions(self, only_json: bool = False) -> str:
        properties = {
            schema.name: {"type": schema.type, "description": schema.description}
            for schema in self.response_schemas
        }
        outline = Outline.of({"properties": properties, "required": [*properties]}, self.language)
        request = [] if only_json else [self.wording("typed", syntax=self._syntax)]
        return "\n".join([*request, self.sketch(outline)])


def _python_type(declared: str, otherwise: Any = Any) -> Any:
    """The type to enforce. `string` and free text leave the value as it was written."""
    declared = declared.strip().lower()
    if listed := _LIST.fullmatch(declared):
        return GenericAlias(
            list, _python_type(listed[1] or listed[2] or listed[3] or "", otherwise)
        )
    return _ENFORCED.get(declared, otherwise)
