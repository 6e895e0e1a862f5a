"""The JSON Schema that a spec may hold. The `x-` keywords keep what only Python can tell."""

import copy
import datetime
import decimal
import ipaddress
import pathlib
import uuid
from collections.abc import Iterator
from typing import Any

from pydantic import UUID1, UUID3, UUID4, UUID5, AnyHttpUrl, AnyUrl, HttpUrl

Schema = dict[str, Any]

ORDER = "propertyOrdering"
NEEDS_CLASS = "x-needs-class"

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

FORMATS: dict[str, Any] = {
    "date": datetime.date,
    "date-time": datetime.datetime,
    "time": datetime.time,
    "duration": datetime.timedelta,
    "decimal": decimal.Decimal,
    "uuid": uuid.UUID,
    "uuid1": UUID1,
    "uuid3": UUID3,
    "uuid4": UUID4,
    "uuid5": UUID5,
    "uri": AnyUrl,
    "ipv4": ipaddress.IPv4Address,
    "ipv6": ipaddress.IPv6Address,
    "path": pathlib.Path,
    "binary": bytes,
}
URLS = {"HttpUrl": HttpUrl, "AnyHttpUrl": AnyHttpUrl}
CONFIG = ("frozen", "validate_by_name", "use_enum_values")


def subschemas(schema: Any) -> Iterator[Schema]:
    """A schema and every schema in it."""
    if not isinstance(schema, dict):
        return
    yield schema
    for keyword in ("properties", "$defs", "definitions"):
        if isinstance(members := schema.get(keyword), dict):
            for member in members.values():
                yield from subschemas(member)
    for keyword in ("anyOf", "oneOf", "allOf", "prefixItems"):
        if isinstance(members := schema.get(keyword), list):
            for member in members:
                yield from subschemas(member)
    for keyword in ("items", "additionalProperties", "propertyNames", "x-keys"):
        yield from subschemas(schema.get(keyword))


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
    """The target of a local reference, or None."""
    if ref == "#":
        return root
    section, _, name = str(ref).removeprefix("#/").partition("/")
    is_local = str(ref).startswith("#/") and section in ("$defs", "definitions")
    definitions = root.get(section) if is_local else None
    name = name.replace("~1", "/").replace("~0", "~")
    return definitions.get(name) if isinstance(definitions, dict) else None


def plain_schema(schema: Schema) -> Schema:
    """A copy in standard JSON Schema, with none of our own keywords."""
    plain = copy.deepcopy(schema)
    plain.setdefault("title", (resolve(plain, plain.get("$ref")) or {}).get("title"))
    for each in list(subschemas(plain)):
        if "enum" in (
            keys := resolve(plain, each.get("x-keys", {}).get("$ref")) or each.get("x-keys", {})
        ):
            each["propertyNames"] = {"enum": [*map(str, keys["enum"])]}
        if each.get("format") == "decimal":
            del each["format"]
        for word in [word for word in each if word.startswith("x-") or word == ORDER]:
            del each[word]
        if each.pop("nullable", False) is True:
            inner = {word: each.pop(word) for word in list(each) if word not in NOTES}
            each["anyOf"] = [inner, {"type": "null"}]
    return {word: value for word, value in plain.items() if value is not None or word != "title"}
