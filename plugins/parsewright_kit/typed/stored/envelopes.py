"""The wrappers that providers and tool protocols put around a schema."""

from typing import Any

_INNER = ("json_schema", "function", "format")
_SCHEMA_KEYS = ("schema", "parameters", "input_schema", "inputSchema")
_KINDS = (None, "json_schema", "function", "custom")


def opened(schema: Any) -> Any:
    """The schema itself, titled and described as its envelope is."""
    if isinstance(schema, bool):
        return {} if schema else {"not": {}}
    if not isinstance(schema, dict) or schema.get("type") not in _KINDS or "properties" in schema:
        return schema
    for key in _INNER:
        if isinstance(schema.get(key), dict) and schema.keys() <= {key, "type"}:
            return opened(schema[key])
    key = next((key for key in _SCHEMA_KEYS if isinstance(schema.get(key), dict)), "")
    if not (
        key and (isinstance(schema.get("name"), str) or "type" in schema or "strict" in schema)
    ):
        return schema
    about = {"title": schema.get("name"), "description": schema.get("description")}
    return {**schema[key], **{word: text for word, text in about.items() if text}}
