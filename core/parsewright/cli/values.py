"""Any parser's value as strict JSON, with nothing lost."""

import json
import math
from typing import Any

import pydantic_core
from pydantic_core import PydanticSerializationError, SchemaSerializer, core_schema

_without_models = SchemaSerializer(core_schema.any_schema()).to_python


def to_json(value: Any, indent: int | None = None) -> str:
    """Models go under their aliases; NaN and infinities, which JSON lacks, become strings."""
    try:
        text = pydantic_core.to_json(value, indent=indent, by_alias=True, inf_nan_mode="strings")
    except PydanticSerializationError:
        return _with_care(value, indent)
    # A model writes its own NaN as null, whatever it is asked.
    return _with_care(value, indent) if b"null" in text else text.decode()


def _with_care(value: Any, indent: int | None) -> str:
    """The slower way, which also takes lone surrogates and classes that pydantic lacks."""
    data = _plain(_without_models(value, by_alias=True, warnings=False))
    separators = (",", ": " if indent else ":")
    return json.dumps(data, ensure_ascii=False, indent=indent, separators=separators)


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    if isinstance(value, dict):
        return {_key(key): _plain(member) for key, member in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [*map(_plain, value)]
    return pydantic_core.to_jsonable_python(value, serialize_unknown=True)


def _key(key: Any) -> str:
    return key if isinstance(key, str) else next(iter(pydantic_core.to_jsonable_python({key: 0})))
