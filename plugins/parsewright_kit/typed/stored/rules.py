"""The whole of a stored schema, enforced by jsonschema-rs where a model cannot hold it all."""

import copy
import re
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from parsewright import SpecError
from parsewright.errors import Path, excerpt
from parsewright_kit.typed.stored import keywords, leaf_types
from parsewright_kit.typed.stored.keywords import NUMBERS, Schema

_SILENT = ("title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly")
_DRAFTS = {"2019-09": "Draft201909Validator", "2020-12": "Draft202012Validator"}


class SchemaRules:
    def __init__(self, schema: Schema, *, is_needed: bool) -> None:
        self.is_needed = is_needed
        """Whether the schema has rules that its model lacks."""
        self._schema = schema
        if is_needed:
            self._validator  # noqa: B018 (a faulty schema is refused as it loads)

    def faults(self, data: Any) -> list[tuple[str, Path]]:
        """What is wrong with data that the model has passed. The model judges the formats."""
        if not self.is_needed:
            return []
        try:
            errors = [] if self._validator.is_valid(data) else self._validator.iter_errors(data)
            return [
                (_shown(error.message), tuple(error.instance_path)) for error in islice(errors, 6)
            ]
        except ValueError as error:
            return [(_shown(str(error)), ())]

    def allow(self, data: Any) -> bool:
        """Whether data is valid as it stands."""
        with suppress(ValueError):
            return bool(self._validator_of_formats.is_valid(data))
        return False

    @cached_property
    def _validator(self) -> Any:
        return self._compile(validate_formats=False)

    @cached_property
    def _validator_of_formats(self) -> Any:
        return self._compile(validate_formats=True)

    def _compile(self, *, validate_formats: bool) -> Any:
        import jsonschema_rs

        schema = copy.deepcopy(self._schema)
        every = list(keywords.subschemas(schema))
        draft = _draft(str(schema.pop("$schema", "")), every)
        uses_ids = any(
            not str(each.get("$ref", "#")).startswith("#/") and each.get("$ref", "#") != "#"
            for each in every
        )
        for each in every:
            _standardise(
                each, keeps_id=uses_ids or "$dynamicRef" in each or keywords.has_scope(each)
            )
        try:
            make = getattr(jsonschema_rs, draft)
            return make(schema, validate_formats=validate_formats, offline=True)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            path = tuple(getattr(error, "instance_path", ()))
            raise SpecError(f"not a usable schema: {_shown(str(error))}", path) from None

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._schema, self.is_needed)


def _restored(schema: Schema, is_needed: bool) -> SchemaRules:
    return SchemaRules(schema, is_needed=is_needed)


def _draft(declared: str, every: list[Schema]) -> str:
    if named := next((name for year, name in _DRAFTS.items() if year in declared), None):
        return named
    is_old = re.search(r"draft-0\d", declared) and not any("prefixItems" in each for each in every)
    has_tuples = any(isinstance(each.get("items"), list) for each in every)
    return "Draft7Validator" if is_old or has_tuples else _DRAFTS["2020-12"]


def respelt(schema: Schema) -> Schema:
    """A copy that says in today's JSON Schema what draft 4, OpenAPI or untyped YAML said."""
    schema = copy.deepcopy(schema)
    for each in list(keywords.subschemas(schema)):
        _respell(each)
    return schema


def _standardise(schema: Schema, *, keeps_id: bool) -> None:
    """Respell a schema, and drop what asserts nothing."""
    for word in (*_SILENT, "$comment", "$schema", *(() if keeps_id else ("$id",))):
        schema.pop(word, None)
    if keeps_id and isinstance(schema.get("id"), str):
        schema.setdefault("$id", schema["id"])
    if schema.get("format") == "decimal":
        kinds = schema.get("type")
        has_null = isinstance(kinds, list) and ("null" in kinds or None in kinds)
        schema["type"] = ["number", "string", *["null"] * has_null]
    if not schema.get("type") or str(schema.get("format")) not in (*leaf_types.FORMATS, "email"):
        schema.pop("format", None)
    _respell(schema)


def _respell(schema: Schema) -> None:
    for word, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(schema.get(word), bool) and schema.pop(word) and bound in schema:
            schema[word] = schema.pop(bound)
    for word in schema.keys() & NUMBERS:
        schema[word] = leaf_types.bound(schema, word, ())
    for word in schema.keys() & {"uniqueItems", "additionalProperties"}:
        if isinstance(schema[word], str):
            schema[word] = leaf_types.flag(schema, word, ())
    if isinstance(schema.get("required"), list):
        schema["required"] = [*dict.fromkeys(map(str, schema["required"]))]
    if isinstance(schema.get("enum"), list):
        schema["enum"] = leaf_types.declared_options(schema, ())
    if isinstance(kinds := schema.get("type"), list):
        schema["type"] = [*dict.fromkeys(kind or "null" for kind in kinds)]
    elif kinds is None:
        schema.pop("type", None)
    if leaf_types.flag(schema, "nullable", ()):
        _allow_null(schema)
    schema.pop("nullable", None)


def _allow_null(schema: Schema) -> None:
    if "type" in schema:
        kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        schema["type"] = [*dict.fromkeys([*kinds, "null"])]
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    if "enum" in schema and None not in schema["enum"]:
        schema["enum"] = [*schema["enum"], None]
    for word in schema.keys() & {"$ref", "allOf", "oneOf", "anyOf"}:
        schema["anyOf"] = [{word: schema.pop(word)}, {"type": "null"}]


def _shown(message: str) -> str:
    return excerpt(message.partition("\n")[0], 300)[1:-1]
