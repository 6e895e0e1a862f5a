"""Writes a type as JSON Schema, and notes each class whose rules the schema cannot hold."""

import copy
import json
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, NoDefault
from pydantic_core import to_jsonable_python

from parsewright import SpecError
from parsewright_kit.typed.compiler import adapter_for, fields_of
from parsewright_kit.typed.stored import keywords
from parsewright_kit.typed.stored.keywords import NEEDS_CLASS, Schema
from parsewright_kit.typed.stored.losses import class_title, is_repeatable, losses, rules_by_class
from parsewright_kit.typed.stored.rebuild import rebuild


def describe_type(target: Any) -> Schema:
    """The schema of a type, with the keywords that a spec may hold and no others."""
    with warnings.catch_warnings(action="ignore"):
        schema = adapter_for(target).json_schema(schema_generator=_Generator)
    for each in keywords.subschemas(schema):
        for word in each.keys() - keywords.KNOWN:
            del each[word]
    keywords.record_order(schema)
    return dict(json.loads(json.dumps(schema)))


def export(target: Any) -> Schema:
    """The schema for a spec. It is rebuilt here and now, to see what would be lost."""
    schema = describe_type(target)
    original = rules_by_class(adapter_for(target).core_schema)
    try:
        lost = losses(original, rules_by_class(adapter_for(rebuild(schema, {}).target).core_schema))
    except SpecError:
        lost = dict.fromkeys(original if len(original) == 1 else original.keys() - {""}, "a rule")
    classes = {each.get("title"): each for each in (*schema.get("$defs", {}).values(), schema)}
    for title, rule in lost.items():
        root = keywords.resolve(schema, schema.get("$ref")) or schema
        (classes.get(title) or root)[NEEDS_CLASS] = rule
    return schema


def classes_in(target: Any) -> dict[str, Any]:
    """The models, dataclasses and enums that a type is made of, by title."""
    return {class_title(node): node["cls"] for node in _nodes(adapter_for(target).core_schema)}


def with_classes(stored: Schema, classes: tuple[Any, ...]) -> Schema:
    """A stored schema in which each of these classes is described as it is today."""
    schema = copy.deepcopy(stored)
    for cls in classes:
        current = describe_type(cls)
        definitions = current.pop("$defs", {})
        current = keywords.resolve({"$defs": definitions}, current.get("$ref")) or current
        known = {**schema.get("$defs", {})}
        known |= {
            key: current for key, each in known.items() if each.get("title") == current.get("title")
        }
        schema = current if schema.get("title") == current.get("title") else schema
        schema = {**schema, "$defs": known | definitions} if known or definitions else schema
    return schema


def _nodes(node: Any) -> Iterator[Mapping[str, Any]]:
    if isinstance(node, dict):
        if node.get("type") in ("model", "dataclass", "typed-dict", "enum") and "cls" in node:
            yield node
        node = [value for key, value in node.items() if key not in ("default", "metadata")]
    if isinstance(node, list | tuple):
        for member in node:
            yield from _nodes(member)


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> Schema:
        return {}

    def get_default_value(self, schema: Any) -> Any:
        factory = schema.get("default_factory")
        default = factory() if is_repeatable(factory) else schema.get("default", NoDefault)
        try:
            json.dumps(to_jsonable_python(default), allow_nan=False)
        except ValueError:
            return NoDefault
        return default

    def decimal_schema(self, schema: Any) -> Schema:
        rules = keywords.CONSTRAINTS["number"].items()
        bounds = {word: schema[name] for word, name in rules if schema.get(name) is not None}
        numbers = {word: int(n) if n % 1 == 0 else float(n) for word, n in bounds.items()}
        return {"type": "number", "format": "decimal", **numbers}

    def url_schema(self, schema: Any) -> Schema:
        is_http = schema.get("allowed_schemes") == ["http", "https"]
        name = "HttpUrl" if schema.get("max_length") else "AnyHttpUrl"
        return {"type": "string", "format": "uri", **({"x-python": name} if is_http else {})}

    def enum_schema(self, schema: Any) -> Schema:
        return {**super().enum_schema(schema), "x-names": [each.name for each in schema["members"]]}

    def set_schema(self, schema: Any) -> Schema:
        return {**super().set_schema(schema), "x-python": "set"}

    def frozenset_schema(self, schema: Any) -> Schema:
        return {**super().frozenset_schema(schema), "x-python": "frozenset"}

    def tuple_schema(self, schema: Any) -> Schema:
        return {**super().tuple_schema(schema), "x-python": "tuple"}

    def dict_schema(self, schema: Any) -> Schema:
        with_text_keys: Any = {**schema, "keys_schema": {"type": "str"}}
        written = super().dict_schema(with_text_keys)
        keys = self.generate_inner(schema.get("keys_schema", {"type": "any"}))
        return written if keys in ({}, {"type": "string"}) else {**written, "x-keys": keys}

    def model_schema(self, schema: Any) -> Schema:
        written = super().model_schema(schema)
        given = {**schema["cls"].model_config, **schema.get("config", {})}
        if config := [name for name in keywords.CONFIG if given.get(name)]:
            written["x-config"] = config
        return {**written, "x-python": "RootModel"} if schema.get("root_model") else written

    def model_fields_schema(self, schema: Any) -> Schema:
        return _with_names(super().model_fields_schema(schema), schema)

    def dataclass_args_schema(self, schema: Any) -> Schema:
        return _with_names(super().dataclass_args_schema(schema), schema)

    def typed_dict_schema(self, schema: Any) -> Schema:
        return {**_with_names(super().typed_dict_schema(schema), schema), "x-python": "TypedDict"}


def _with_names(written: Schema, node: Any) -> Schema:
    """Keep the Python name of each field that has an alias."""
    properties, names = written["properties"], fields_of(node)
    if len(properties) == len(names):
        for key, name in zip(list(properties), names, strict=True):
            if key != name:
                properties[key] = {**properties[key], "x-name": name}
    return written
