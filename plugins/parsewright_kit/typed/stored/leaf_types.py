"""The parts of a rebuilt type that hold no other schema: scalars, options, names, defaults."""

import datetime
import decimal
import enum
import ipaddress
import json
import keyword
import pathlib
import re
import uuid
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, TypedDict

from pydantic import (
    UUID1,
    UUID3,
    UUID4,
    UUID5,
    AnyHttpUrl,
    AnyUrl,
    BaseModel,
    HttpUrl,
    PydanticUserError,
    TypeAdapter,
    ValidationError,
)
from pydantic_core import SchemaError, SchemaValidator, core_schema, to_jsonable_python

from parsewright import NOTHING, SpecError
from parsewright.errors import Path, excerpt
from parsewright_kit.scalar import read_number
from parsewright_kit.typed.conversions import to_boolean, to_number
from parsewright_kit.typed.stored.keywords import Schema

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

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "null": None}
_DECIMAL_KINDS = ("string", "number", "integer")
_EMAIL = r"^[^@\s]+@[^@\s]+\.[^@\s]+$"
_RESERVED = {name for name in dir(BaseModel) if name.startswith("model_")} | {"Config"}
_Literal: Any = Literal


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


def scalar_type(schema: Schema, kind: str, rules: dict[str, Any]) -> Any:
    name = str(schema.get("format"))
    if name not in (*FORMATS, "email") or kind not in (
        _DECIMAL_KINDS if name == "decimal" else ("string",)
    ):
        return _TYPES[kind]
    if name == "email":
        rules.setdefault("pattern", _EMAIL)
        return str
    if name == "uri":
        rules.pop("min_length", None)
        if schema.get("x-python") in URLS:
            rules.clear()
            return URLS[schema["x-python"]]
    return FORMATS[name]


def declared_options(schema: Schema, path: Path) -> list[Any]:
    values = schema["enum"] if "enum" in schema else [schema["const"]]
    if not isinstance(values, list):
        raise SpecError("expected a list of options", (*path, "enum"))
    return [_as_declared(value, schema.get("type"), (*path, "enum")) for value in values]


@lru_cache(256)
def is_usable_pattern(pattern: Any) -> bool:
    """Whether pydantic's engine has all that a pattern uses, such as look-around."""
    try:
        return bool(SchemaValidator(core_schema.str_schema(pattern=pattern)))
    except SchemaError:
        return False


def options_type(schema: Schema, title: str | None, path: Path) -> Any:
    values = declared_options(schema, path)
    if not values or any(isinstance(value, dict | list) for value in values):
        return Any
    # An enum would take 1 and true for one member.
    if title is None or len(set(values)) < len(values):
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


def typed_default(built: Any, schema: Schema, path: Path) -> Any:
    """A default as its field's type. Like pydantic, it need not meet the constraints."""
    default = schema.get("default")
    if "format" not in schema:
        # A default is a note, so one of the wrong type is no fault.
        with suppress(SpecError):
            default = _as_declared(default, schema.get("type"), (*path, "default"))
    if default is None or type(default) is built:
        return default
    try:
        return TypeAdapter(built).validate_json(json.dumps(default))
    except ValidationError, PydanticUserError:
        return default


def _as_declared(value: Any, kind: Any, path: Path) -> Any:
    """A YAML file gives `0.50` as text and `10001` as a number, whatever the type says."""
    if kind == "string" and isinstance(value, int | float):
        return json.dumps(value)
    if kind in ("integer", "number", "boolean") and isinstance(value, str):
        converted = to_boolean(value) if kind == "boolean" else to_number(value)
        if converted is NOTHING:
            raise SpecError(f"expected a value of type {kind}, found {excerpt(value)}", path)
        return converted
    return value


def flag(schema: Schema, word: str, path: Path) -> bool:
    value = schema.get(word, False)
    return bool(
        value if isinstance(value, bool) else _as_declared(str(value), "boolean", (*path, word))
    )


def extra_rule(schema: Schema, path: Path) -> Schema | bool | None:
    rule = schema.get("additionalProperties")
    is_flag = rule is not None and not isinstance(rule, dict)
    return flag(schema, "additionalProperties", path) if is_flag else rule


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
    if len({json.dumps(item, sort_keys=True) for item in to_jsonable_python(items)}) < len(items):
        raise ValueError("the items should all differ")
    return items


def typed_dict(title: str, annotations: dict[str, Any], config: Any) -> Any:
    make: Any = TypedDict
    built = make(class_name(title), annotations)
    built.__pydantic_config__ = config
    return built
