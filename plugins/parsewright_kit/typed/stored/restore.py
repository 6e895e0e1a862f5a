"""Moves a type between its two forms: a Python class, and the schema in a spec."""

import copy
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationInfo

from parsewright import SpecError, missing_context
from parsewright.errors import Path, excerpt
from parsewright_kit.typed.stored.keywords import NEEDS_CLASS, Schema, record_order


def restore(schema: Any, info: ValidationInfo, path: Path) -> tuple[Any, Schema, tuple[Any, ...]]:
    """The type for a stored schema, the schema in order, and the classes given as `models=`."""
    from parsewright_kit.typed.stored.export import classes_in, export
    from parsewright_kit.typed.stored.rebuild import rebuild

    if not isinstance(schema, dict):
        raise SpecError(f"expected a JSON Schema, found {excerpt(schema)}", path)
    schema = copy.deepcopy(schema)
    record_order(schema)
    models = (info.context or {}).get("models") or ()
    if not isinstance(models, list | tuple):
        raise SpecError(f"expected a list of classes as models=, found {excerpt(models)}")
    classes: dict[str, Any] = {}
    for model in map(checked_type, models):
        classes |= classes_in(model)
        if NEEDS_CLASS in schema and export(model) == schema:
            return model, schema, (model,)
    try:
        target, needed = rebuild(schema, classes)
    except SpecError as error:
        raise SpecError(error.reason, path + error.path) from None
    for name, rule in needed.items():
        missing_context(info, f"models=[{name}]", f"{name} had {rule} that a spec cannot hold")
    return target, schema, tuple(models)


def checked_type(target: Any) -> Any:
    try:
        if not isinstance(target, str | dict | list):
            TypeAdapter(target)
            return target
    except PydanticUserError:
        pass
    raise SpecError(
        f"expected a type that pydantic validates, found {excerpt(target)}; "
        "in a spec, give a JSON Schema as 'schema'"
    )
