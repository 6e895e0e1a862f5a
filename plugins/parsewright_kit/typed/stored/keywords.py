"""The JSON Schema that a spec may hold. The `x-` keywords keep what only Python can tell."""

import copy
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from parsewright.errors import Path

Schema = dict[str, Any]

ORDER = "propertyOrdering"
NEEDS_CLASS = "x-needs-class"
OWN_RULES = "x-own-rules"
"""Marks a schema whose rules hold even where a class stands in for a part of it."""

NOTES = {"title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly"}
NOTES |= {"$schema", "$id", "$comment", "$defs", "definitions", "nullable"}
NOTES |= {"x-name", "x-python", "x-config", NEEDS_CLASS}

_BOUNDS = {
    "minimum": "ge",
    "maximum": "le",
    "exclusiveMinimum": "gt",
    "exclusiveMaximum": "lt",
    "multipleOf": "multiple_of",
}
# By JSON type: each constraint, and the argument of pydantic's `Field` that enforces it.
CONSTRAINTS: dict[str, dict[str, str]] = {
    "string": {"minLength": "min_length", "maxLength": "max_length", "pattern": "pattern"},
    "integer": _BOUNDS,
    "number": {**_BOUNDS, "x-max-digits": "max_digits", "x-decimal-places": "decimal_places"},
    "array": {"minItems": "min_length", "maxItems": "max_length"},
    "object": {"minProperties": "min_length", "maxProperties": "max_length"},
    "boolean": {},
    "null": {},
}
NUMBERS = {word for rules in CONSTRAINTS.values() for word in rules} - {"pattern"}
STRUCTURE = {
    "string": {"format"},
    "integer": {"format"},
    "number": {"format"},
    "array": {"items", "prefixItems", "uniqueItems"},
    "object": {"properties", "required", "additionalProperties", "propertyNames", "x-keys", ORDER},
}
COMPOSITION = {
    "$ref",
    "type",
    "enum",
    "const",
    "anyOf",
    "oneOf",
    "allOf",
    "discriminator",
    "x-names",
}
KNOWN = NOTES.union(COMPOSITION, *CONSTRAINTS.values(), *STRUCTURE.values())
"""The keywords that a model can hold, and so all that `dict()` writes for a class."""

IN_PLACE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else")
_BY_NAME = {"properties", "patternProperties", "dependentSchemas", "dependencies"}
_BY_NAME |= {"$defs", "definitions"}
_APPLICATORS = {*IN_PLACE, "items", "prefixItems", "additionalItems", "unevaluatedItems"}
_APPLICATORS |= {"contains", "additionalProperties", "unevaluatedProperties"}
_APPLICATORS |= {"propertyNames", "x-keys"}
ASSERTIONS = (KNOWN | _BY_NAME | _APPLICATORS) - NOTES - {ORDER, "discriminator", "x-names"}
ASSERTIONS |= {"minContains", "maxContains", "dependentRequired", "$dynamicRef", "$recursiveRef"}

CONFIG = ("frozen", "validate_by_name", "use_enum_values")


def subschemas(schema: Any) -> Iterator[Schema]:
    """A schema and every schema in it."""
    return (each for each, _ in placed_subschemas(schema))


def placed_subschemas(root: Any) -> Iterator[tuple[Schema, Path]]:
    """The same with their paths. One that only a reference leads to comes last."""
    pending: list[tuple[Any, Path]] = [(root, ())]
    seen: set[int] = set()
    referred: list[tuple[Any, Path]] = []
    while pending or referred:
        schema, path = (pending or referred).pop()
        if not isinstance(schema, dict) or id(schema) in seen:
            continue
        seen.add(id(schema))
        yield schema, path
        pending += reversed([(each, (*path, *steps)) for each, steps in _members(schema)])
        if isinstance(ref := schema.get("$ref"), str):
            referred.append((resolve(root, ref), tuple(ref.split("/")[1:])))


def _members(schema: Schema) -> Iterator[tuple[Any, Path]]:
    for word, value in schema.items():
        if word in _BY_NAME and isinstance(value, dict):
            yield from ((member, (word, key)) for key, member in value.items())
        elif word in _APPLICATORS and isinstance(value, list):
            yield from ((member, (word, index)) for index, member in enumerate(value))
        elif word in _APPLICATORS:
            yield value, (word,)


def has_scope(schema: Schema) -> bool:
    return "$id" in schema and not schema.keys().isdisjoint(("$defs", "definitions"))


def is_by_hand(schema: Schema) -> bool:
    return (
        ORDER not in schema
        if "properties" in schema
        else "x-names" not in schema and "enum" in schema
    )


def properties_of(schema: Schema) -> dict[str, Any]:
    """An object's properties in the order that the spec gives them."""
    properties: dict[str, Any] = schema.get("properties", {})
    return {key: properties[key] for key in schema.get(ORDER, ()) if key in properties} | properties


def record_order(schema: Schema) -> None:
    """Write each object's field order into a list, which a database will not reorder."""
    for each in subschemas(schema):
        order = each.get(ORDER, [])
        is_sound = isinstance(order, list) and all(isinstance(key, str) for key in order)
        if isinstance(each.get("properties"), dict) and is_sound:
            each["properties"] = properties_of(each)
            each[ORDER] = list(each["properties"])


def resolve(root: Schema, ref: Any) -> Any:
    """The target of a pointer into the schema itself, or None."""
    if not (isinstance(ref, str) and (ref == "#" or ref.startswith("#/"))):
        return None
    found: Any = root
    for step in unquote(ref).split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        if isinstance(found, list) and key.isdecimal() and int(key) < len(found):
            found = found[int(key)]
        else:
            found = found.get(key) if isinstance(found, dict) else None
    return found


def plain_schema(schema: Schema) -> Schema:
    """A copy in standard JSON Schema, with none of our own keywords."""
    plain = copy.deepcopy(schema)
    if isinstance(root := resolve(plain, plain.get("$ref")), dict):
        plain.setdefault("title", root.get("title"))
    for each in list(subschemas(plain)):
        keys = each["x-keys"] if isinstance(each.get("x-keys"), dict) else {}
        if "enum" in (keys := resolve(plain, keys.get("$ref")) or keys):
            each["propertyNames"] = {"enum": [*map(str, keys["enum"])]}
        if each.get("format") == "decimal":
            del each["format"]
        for word in [word for word in each if word.startswith("x-") or word == ORDER]:
            del each[word]
    return {word: value for word, value in plain.items() if value is not None or word != "title"}
