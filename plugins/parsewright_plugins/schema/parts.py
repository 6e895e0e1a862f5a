"""The parts of a rebuilt type that hold no other schema: scalars, options, names, defaults."""

import enum
import json
import keyword
import re
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter
from typing_extensions import TypedDict

from parsewright import SpecError
from parsewright.errors import Path, did_you_mean, excerpt
from parsewright_plugins.scalar import read_number
from parsewright_plugins.schema import keywords
from parsewright_plugins.schema.keywords import NOTES, Schema

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "null": None}
_SIZES = {"int32", "int64", "float", "double"}
_EMAIL = r"^[^@\s]+@[^@\s]+\.[^@\s]+$"
_RESERVED = {name for name in dir(BaseModel) if name.startswith("model_")} | {"Config"}
_Literal: Any = Literal


def check_keywords(schema: Schema, allowed: set[str], path: Path) -> None:
    for word in schema:
        is_note = word in NOTES or (word.startswith("x-") and word not in keywords.KNOWN)
        if word in keywords.KNOWN and not (is_note or word in allowed):
            raise SpecError("this keyword cannot be enforced here", (*path, word))
        if not (is_note or word in allowed):
            raise SpecError(
                f"unknown keyword; {did_you_mean(word, allowed | NOTES)}", (*path, word)
            )


def implied_type(schema: Schema) -> str | None:
    if "properties" in schema:
        return "object"
    return "array" if "items" in schema else None


def bound(schema: Schema, word: str, path: Path) -> int | float:
    """A bound. A YAML file keeps `0.50` as text, and a database may write `2` as `2.0`."""
    number = read_number(str(schema[word]))
    if number is None:
        raise SpecError(f"expected a number, found {excerpt(schema[word])}", (*path, word))
    return int(number) if number % 1 == 0 else number


def scalar_type(schema: Schema, kind: str, path: Path, rules: dict[str, Any]) -> Any:
    name = schema.get("format")
    if name is None or name in _SIZES or kind in ("boolean", "null"):
        return _TYPES[kind]
    if name == "email":
        rules.setdefault("pattern", _EMAIL)
        return str
    if name not in keywords.FORMATS:
        hint = did_you_mean(str(name), [*keywords.FORMATS, "email"])
        raise SpecError(f"unknown format {excerpt(name)}; {hint}", (*path, "format"))
    if name == "uri":
        rules.pop("min_length", None)
        if schema.get("x-python") in keywords.URLS:
            rules.clear()
            return keywords.URLS[schema["x-python"]]
    return keywords.FORMATS[name]


def options_type(schema: Schema, title: str | None, path: Path) -> Any:
    values = schema["enum"] if "enum" in schema else [schema["const"]]
    if not (isinstance(values, list) and values) or any(isinstance(v, dict | list) for v in values):
        raise SpecError("expected a list of scalars", (*path, "enum"))
    if schema.get("type") == "string":
        values = [value if isinstance(value, str | None) else json.dumps(value) for value in values]
    if title is None:
        return _Literal[tuple(values)]
    names = schema.get("x-names", [])
    if len(names) != len(values) or not all(re.fullmatch(r"[^\W\d_]\w*", name) for name in names):
        names = [f"OPTION_{number}" for number in range(1, len(values) + 1)]
    kinds = set(map(type, values))
    mixin: Any = {"type": kinds.pop()} if kinds in ({str}, {int}) else {}
    make_enum: Any = enum.Enum
    return make_enum(class_name(title), list(zip(names, values, strict=True)), **mixin)


def field_name(key: str, schema: Schema, taken: set[str]) -> str:
    """A name for a field that is safe on a model. The key becomes its alias if they differ."""
    name = re.sub(r"\W", "_", str(schema.get("x-name", key))).lstrip("_")
    name = name if name.isidentifier() else f"field_{name}"
    while name in taken or keyword.iskeyword(name) or name in _RESERVED:
        name += "_"
    return name


def class_name(title: str) -> str:
    return re.sub(r"\W", "_", title)


def typed_default(built: Any, default: Any) -> Any:
    """A default as its field's type, or as written if it is no valid value, as None often is."""
    if default is None or type(default) is built:
        return default
    try:
        return TypeAdapter(built).validate_json(json.dumps(default))
    except Exception:
        return default


def checked_class(cls: Any, schema: Schema, path: Path) -> Any:
    """A user's class, if it has the fields that the spec's instructions ask the model for."""
    if fields := getattr(cls, "__pydantic_fields__", None):
        given = {
            m.get("x-name", k) for k, m in schema.get("properties", {}).items() if m is not True
        }
        known = {*fields, *(field.alias for field in fields.values())}
        missing = [n for n, f in fields.items() if f.is_required() and not given & {n, f.alias}]
        if "properties" in schema and (differing := [*sorted(given - known), *missing]):
            reason = f"the class {cls.__name__} in models= differs from the spec in {differing}"
            raise SpecError(reason, path)
    return cls


def require_unique(items: Any) -> Any:
    if len(set(map(repr, items))) < len(items):
        raise ValueError("the items should all differ")
    return items


def typed_dict(title: str, annotations: dict[str, Any], config: Any) -> Any:
    make: Any = TypedDict
    built = make(class_name(title), annotations)
    built.__pydantic_config__ = config
    return built
