"""`parsewright schema`: a JSON Schema of every installed type's specs."""

import json
from collections import defaultdict
from typing import Any

import click
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from parsewright.base import SPEC_SCHEMA, declared_type
from parsewright.cli.terminal import note, show
from parsewright.cli.values import to_json
from parsewright.errors import PluginError
from parsewright.registry import ParserClass, parser_class, parser_types

ANY_SPEC = "#"


@click.command()
def schema() -> None:
    """Print a JSON Schema of all installed specs, for editors."""
    keys: dict[ParserClass, list[str]] = defaultdict(list)
    definitions = {}
    for key in parser_types():
        try:
            cls = parser_class(key)
            definitions[declared_type(cls)] = _spec_schema(cls)
        except PluginError as error:
            note(f"warning: {key!r} is left out: {error}")
        else:
            keys[cls].append(key)
    whole = {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": "parsewright spec",
        "type": "object",
        "required": ["_type"],
        "properties": {"_type": {"enum": sorted(key for each in keys.values() for key in each)}},
        "allOf": [_rule(cls, each) for cls, each in keys.items()],
        "$defs": definitions,
    }
    show(to_json(whole, indent=2))


def options_schema(cls: ParserClass) -> JsonSchemaValue:
    """The options that a spec may give a class. A nested parser refers to `ANY_SPEC`."""

    class Generator(GenerateJsonSchema):
        ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

        def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> JsonSchemaValue:
            return {}

    references = _reference(cls) + "/$defs/{model}"
    try:
        draft = cls.model_json_schema(ref_template=references, schema_generator=Generator)
    except Exception as error:
        raise PluginError(f"the options of {cls.__name__} have no schema: {error}") from error
    options: JsonSchemaValue = json.loads(json.dumps(draft), object_hook=_with_references)
    if reference := options.pop("$ref", None):  # The class refers to itself.
        name = reference.rpartition("/")[2]
        options |= options["$defs"][name]
        options["$defs"][name] = {"$ref": ANY_SPEC}
    return options


def _with_references(schema: JsonSchemaValue) -> JsonSchemaValue:
    return {"$ref": ANY_SPEC} if schema.get("required") == SPEC_SCHEMA["required"] else schema


def _spec_schema(cls: ParserClass) -> JsonSchemaValue:
    options = options_schema(cls)
    envelope = {"_type": {}, "$schema": {}, "_version": {"const": cls._version}}
    # No spec holds a live object, but LangChain writes null where one is absent.
    absent = {
        field.alias or name: {"type": "null"}
        for name, field in cls.model_fields.items()
        if field.default is None
    }
    # A spec file may take an option from another file.
    shared = {"type": "object", "required": ["$ref"]}
    given = {
        name: {"anyOf": [each, shared], "description": each.get("description", name)}
        if "$ref" in each
        else each
        for name, each in options["properties"].items()
    }
    return options | {"properties": envelope | absent | given}


def _rule(cls: ParserClass, keys: list[str]) -> JsonSchemaValue:
    """Apply a class's options to its specs, but for older ones, which a migration reads."""
    is_current = {
        "required": ["_type", "_version"] if cls._version > 1 else ["_type"],
        "properties": {"_type": {"enum": keys}, "_version": {"minimum": cls._version}},
    }
    return {"if": is_current, "then": {"$ref": _reference(cls)}}


def _reference(cls: ParserClass) -> str:
    return f"#/$defs/{declared_type(cls)}"
