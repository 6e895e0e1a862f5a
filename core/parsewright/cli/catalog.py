"""`parsewright types`: what is installed."""

import inspect
from collections.abc import Sequence
from typing import Any

import click

from parsewright.base import declared_type
from parsewright.cli.schema import ANY_SPEC, options_schema
from parsewright.cli.terminal import note, show
from parsewright.cli.values import to_json
from parsewright.errors import PluginError
from parsewright.registry import parser_class, parser_types


@click.command()
@click.argument("key", metavar="[TYPE]", required=False)
def types(key: str | None) -> None:
    """List each parser type with its package, or one type's options."""
    if key is not None:
        show(_describe_type(key))
        return
    rows = [(key, ", ".join(packages), _summary(key)) for key, packages in parser_types().items()]
    show(_table(rows))


def _summary(key: str) -> str:
    try:
        cls = parser_class(key)
    except PluginError as error:
        note(f"warning: {error}")
        return "(cannot be loaded)"
    if declared_type(cls) != key:
        return f"Another name for {declared_type(cls)}."
    return inspect.cleandoc(cls.__doc__ or cls.__name__).partition("\n")[0]


def _describe_type(key: str) -> str:
    cls = parser_class(key)
    schema = options_schema(cls)
    definitions = schema.get("$defs", {})
    rows = [("option", "type", "default", "")]
    for name, option in schema["properties"].items():
        default = to_json(option["default"]) if "default" in option else ""
        if name in schema.get("required", ()):
            default = "(required)"
        rows.append((name, _kind(option, definitions), default, option.get("description", "")))
    heading = f"{declared_type(cls)}: {cls.__module__}.{cls.__name__}, spec version {cls._version}"
    return "\n\n".join(filter(None, [heading, inspect.cleandoc(cls.__doc__ or ""), _table(rows)]))


def _kind(schema: dict[str, Any], definitions: dict[str, Any]) -> str:
    """A few words for the values that an option takes."""
    match schema:
        case {"$ref": reference} if reference == ANY_SPEC:
            return "spec"
        case {"$ref": reference}:
            # With no definitions to follow, a recursive one ends.
            return _kind(definitions.get(reference.rpartition("/")[2], {}), {})
        case {"anyOf": choices} | {"oneOf": choices}:
            return " | ".join(dict.fromkeys(_kind(choice, definitions) for choice in choices))
        case {"enum": values}:
            return " | ".join(map(to_json, values))
        case {"items": dict(items)}:
            return f"[{_kind(items, definitions)}, ...]"
        case {"properties": names}:
            return f"{{{', '.join(names)}}}"
    return str(schema.get("type", "any"))


def _table(rows: Sequence[Sequence[str]]) -> str:
    # One long cell, such as a prompt, must not push every other row off the screen.
    widths = [min(max(map(len, column)), 32) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)
