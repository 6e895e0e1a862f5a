"""Turns a pydantic core schema into shapes."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from parsewright.errors import excerpt
from parsewright_kit.typed import conversions
from parsewright_kit.typed.shapes import (
    DATED,
    SCHEMA_KEYWORDS,
    Choice,
    Entries,
    Field,
    Items,
    Leaf,
    Nullable,
    Record,
    Shape,
    Spelled,
    Union,
    Wrapper,
    unwrapped,
)

Node = Mapping[str, Any]

_LEAVES: dict[str, tuple[str, tuple[type, ...], Any]] = {
    "str": ("a string", (str,), conversions.written),
    "int": ("an integer", (int,), conversions.to_integer),
    "float": ("a number", (int, float), conversions.to_number),
    "bool": ("true or false", (bool,), conversions.to_boolean),
    "none": ("null", (type(None),), conversions.to_null),
}
_SPELLED = {
    "date": "a date",
    "datetime": "a date and time",
    "time": "a time",
    "timedelta": "a duration",
    "decimal": "a decimal number",
    "uuid": "a UUID",
    "url": "a URL",
    "bytes": "a string",
}
HOOKS = ("custom_init", "post_init")
SCALAR_KINDS = {*_LEAVES, *_SPELLED, "literal", "enum"}
_LISTS = {"list", "set", "frozenset", "deque", "generator"}
_MAPS = {"dict", "ordered-dict", "counter", "frozendict"}
_SAME_IN_JSON = {*_LEAVES, "any", "literal", "list", "dict", "nullable", "union", "tagged-union"}
_SAME_IN_JSON |= {"default", "definitions", "definition-ref", "function-after"}
_SAME_IN_JSON |= {"model", "model-fields", "typed-dict"}

_QUOTED_NUMBER = f'"{conversions.NUMERAL.pattern}"'
_BARE_REAL = r"[0-9][.eE][-+0-9]"
_BARE_BOOLEAN = r"true|false"
_ODD_NUMERIC_KEY = r'"(?:[-+0 ]|[0-9]++[^"0-9])[^"]*+"\s*:'


class Compiler:
    """Builds the shapes of one type, and notes what direct validation must know."""

    def __init__(self) -> None:
        self.definitions: dict[str, Node] = {}
        self.lax_spellings: set[str] = set()
        """Patterns for text that pydantic would convert where the shapes refuse or keep digits."""
        self.is_plain_data = True
        """Whether decoded JSON already has the types that strict validation wants."""
        self.minds_unknown_keys = False
        """Whether a key that is no field's may still change the value, by being misspelt."""
        self.has_open_records = False
        self.drops_keys = False
        self.has_floats = False
        self.is_recursive = self.has_unions = False
        self.most_fields = 0
        self.titles: set[str] = set()
        self.text_fields: dict[str, bool] = {}
        """Whether every field with a folded key is a string."""
        self.has_raw_validators = False
        self.scalar_nodes: dict[Shape, Any] = {}
        self._shapes: dict[str, Shape] = {}

    def compile(self, node: Node, config: Node) -> Shape:
        shape = self._compile(node, config)
        if node["type"] in SCALAR_KINDS:
            self.scalar_nodes[shape] = node
        return shape

    def _compile(self, node: Node, config: Node) -> Shape:
        kind = node["type"]
        self.is_plain_data &= kind in _SAME_IN_JSON
        config = node.get("config", config)
        strict = bool(node.get("strict", config.get("strict")))
        if kind in _LEAVES:
            self.has_floats |= kind == "float"
            expected, types, convert = _LEAVES[kind]
            return Leaf(expected, strict, types, convert)
        if kind in _SPELLED:
            self.lax_spellings |= {_QUOTED_NUMBER} if kind in DATED else set()
            self.lax_spellings |= {_BARE_REAL} if kind == "decimal" else set()
            return Spelled(_SPELLED[kind], strict, kind)
        if kind in ("literal", "enum"):
            return self._choice(node, strict)
        if kind in _LISTS:
            return Items("a list", strict, rest=self._part(node, "items_schema", config))
        if kind == "tuple":
            shapes = [self.compile(item, config) for item in node.get("items_schema", [])]
            rest = shapes.pop() if "variadic_item_index" in node else Shape()
            return Items("a list", strict, shapes, rest)
        if kind in _MAPS:
            return self._entries(node, config, strict)
        if kind in ("model-fields", "typed-dict", "dataclass-args"):
            return self._record(node, config, strict)
        if kind in ("union", "tagged-union"):
            return self._union(node, config)
        return self._indirect(node, config)

    def _indirect(self, node: Node, config: Node) -> Shape:
        kind = node["type"]
        if kind == "definitions":
            self.definitions.update({each["ref"]: each for each in node["definitions"]})
        if kind == "definition-ref":
            return self._reference(node["schema_ref"], config)
        if kind == "json-or-python":
            return self.compile(node["json_schema"], config)
        if kind == "lax-or-strict":
            return self.compile(node["lax_schema"], config)
        if "schema" not in node or kind == "json":
            return Shape()
        inner = self.compile(node["schema"], config)
        if kind == "nullable":
            return Nullable(f"{inner.expected} or null", inner=inner)
        if kind in ("function-before", "function-wrap") or node.get("custom_init"):
            self.has_raw_validators = True
            return Wrapper(inner.expected, inner=inner, sees_raw_data=True)
        return inner

    def _reference(self, ref: str, config: Node) -> Shape:
        if ref not in self._shapes:
            self._shapes[ref] = later = Wrapper("an object")
            self._shapes[ref] = later.inner = self.compile(self.definitions[ref], config)
        elif isinstance(shape := self._shapes[ref], Wrapper) and type(shape.inner) is Shape:
            self.is_recursive = True
        return self._shapes[ref]

    def _part(self, node: Node, key: str, config: Node) -> Shape:
        return self.compile(node[key], config) if key in node else Shape()

    def _choice(self, node: Node, strict: bool) -> Shape:
        given = node.get("members") or node.get("expected", [])
        options = to_jsonable_python(given, fallback=str)
        self.is_plain_data &= all(type(option) in (str, int, bool) for option in given)
        if not all(isinstance(option, str) for option in options):
            self.lax_spellings |= {_BARE_BOOLEAN, "[01]"} if True in options else {_BARE_BOOLEAN}
        return Choice(f"one of {excerpt(options, 200)}", strict, options, has_own_missing(node))

    def _entries(self, node: Node, config: Node, strict: bool) -> Shape:
        keys = self._part(node, "keys_schema", config)
        if node.get("keys_schema", {}).get("type") in (None, "str", "any"):
            keys = Leaf("a string", strict, (str,), conversions.written)
        else:
            self.is_plain_data = False
            is_boolean = isinstance(keys, Leaf) and bool in keys.types
            self.lax_spellings.add(":" if is_boolean else _ODD_NUMERIC_KEY)
        return Entries("an object", strict, keys, self._part(node, "values_schema", config))

    def _record(self, node: Node, config: Node, strict: bool) -> Shape:
        fields = []
        self.titles.add(conversions.fold(config.get("title", "")))
        for name, field in fields_of(node).items():
            keys, is_direct = accepted_keys(name, field, config)
            schema = self.definitions.get(field["schema"].get("schema_ref")) or field["schema"]
            is_required = field.get("required", True) and schema["type"] != "default"
            self.minds_unknown_keys |= not is_required
            self.lax_spellings |= {_other_keys(keys)} if len(keys) > 1 else set()
            shape = self.compile(field["schema"], config) if is_direct else Shape()
            fields.append(Field(name, keys, shape, is_required))
            is_text = isinstance(leaf := unwrapped(shape), Leaf) and str in leaf.types
            for key in map(conversions.fold, keys):
                self.text_fields[key] = self.text_fields.get(key, True) and is_text
        self.minds_unknown_keys |= all(each.keys[0] in SCHEMA_KEYWORDS for each in fields)
        self.most_fields = max(self.most_fields, len(fields))
        extra = node.get("extra_behavior") or config.get("extra_fields_behavior")
        self.has_open_records |= extra == "allow"
        self.drops_keys |= extra in (None, "ignore")
        return Record("an object", strict, config.get("title", ""), fields, extra)

    def _union(self, node: Node, config: Node) -> Shape:
        members = [self.compile(choice, config) for choice in choices_of(node)]
        if not all(isinstance(each, Leaf | Choice) for each in members):
            self.minds_unknown_keys, self.is_plain_data, self.has_unions = True, False, True
        return Union(" or ".join(dict.fromkeys(m.expected for m in members)), members=members)


def _other_keys(keys: list[str]) -> str:
    """A pattern for any of a field's other keys, one of which pydantic might drop."""
    return "|".join(re.escape(f'"{key}"') for key in keys[1:])


def adapter_for(target: Any) -> TypeAdapter[Any]:
    """An adapter whose schema is built, even for a model that defers that."""
    adapter = TypeAdapter(target)
    adapter.rebuild()
    return adapter


def has_own_missing(node: Node) -> bool:
    """Whether an enum has a `_missing_` hook, and so may accept more than its values."""
    bases = getattr(node.get("cls"), "__mro__", ())
    return any("_missing_" in vars(base) for base in bases if base is not Enum)


def fields_of(node: Node) -> dict[str, Node]:
    fields = node["fields"]
    return dict(fields) if isinstance(fields, dict) else {each["name"]: each for each in fields}


def choices_of(node: Node) -> list[Node]:
    choices = node["choices"]
    listed = choices.values() if isinstance(choices, dict) else choices
    nodes = [choice[0] if isinstance(choice, tuple) else choice for choice in listed]
    return list({id(choice): choice for choice in nodes}.values())


def extra_behavior(node: Node, config: Node) -> str:
    return str(node.get("extra_behavior") or config.get("extra_fields_behavior") or "ignore")


def accepted_keys(name: str, field: Node, config: Node) -> tuple[list[str], bool]:
    """The keys that a field is read from, and whether each holds the field's value itself."""
    alias = field.get("validation_alias")
    if alias is None or not config.get("validate_by_alias", True):
        return [name], True
    paths = (
        [[alias]] if isinstance(alias, str) else alias if isinstance(alias[0], list) else [alias]
    )
    keys = [path[0] for path in paths] + [name] * bool(config.get("validate_by_name"))
    return list(dict.fromkeys(keys)), all(len(path) == 1 for path in paths)
