"""JSON replies: as plain data, as a typed value, or as a dict with named keys."""

from typing import Any

from parsewright import AnswerParser, hookimpl
from parsewright_plugins.formats.json.parsers import JsonOutputParser, PydanticOutputParser
from parsewright_plugins.formats.json.structured import ResponseSchema, StructuredOutputParser

__all__ = ["JsonOutputParser", "PydanticOutputParser", "ResponseSchema", "StructuredOutputParser"]


@hookimpl
def parsewright_parsers() -> list[type[AnswerParser[Any]]]:
    return [JsonOutputParser, PydanticOutputParser, StructuredOutputParser]
