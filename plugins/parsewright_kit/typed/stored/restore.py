"""Turns the schema in a spec into a type."""

import copy
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import PydanticUserError, TypeAdapter, ValidationInfo

from parsewright import SpecError, missing_context
from parsewright.errors import excerpt
from parsewright_kit.typed.stored import keywords
from parsewright_kit.typed.stored.keywords import NEEDS_CLASS, OWN_RULES, Schema

if TYPE_CHECKING:
    from parsewright_kit.typed.stored.rules import SchemaRules


class Restored(NamedTuple):
    target: Any
    schema: Schema
    """The schema with its order recorded."""
    models: tuple[Any, ...]
    """The classes given as `models=` that it uses."""
    rules: SchemaRules | None


def restore(given: Any, info: ValidationInfo) -> Restored:
    try:
        return _restore(given, info)
    except SpecError as error:
        raise error.under(("schema",)) from None
    except RecursionError:
        raise SpecError("its references lead through too many levels", ("schema",)) from None


def _restore(given: Any, info: ValidationInfo) -> Restored:
    from parsewright_kit.typed.stored import envelopes, export, lint, rebuild, rules

    schema = envelopes.opened(copy.deepcopy(given))
    if not isinstance(schema, dict):
        raise SpecError(f"expected a JSON Schema, found {excerpt(schema)}")
    lint.check_schema(schema)
    models = (info.context or {}).get("models") or ()
    if not isinstance(models, list | tuple):
        raise SpecError(f"expected a list of classes as models=, found {excerpt(models)}")
    classes: dict[str, Any] = {}
    for model in map(checked_type, models):
        classes |= export.classes_in(model)
    # What `dict()` wrote has its order recorded, and gives way to the class that it came from.
    by_hand = [each for each in keywords.subschemas(schema) if keywords.is_by_hand(each)]
    keywords.record_order(schema)
    for model in models if NEEDS_CLASS in schema else ():
        if export.export(model) == schema:
            return Restored(model, schema, (model,), None)
    built = rebuild.rebuild(schema, classes)
    for name, rule in built.needed.items():
        missing_context(info, f"models=[{name}]", f"{name} had {rule} that a spec cannot hold")
    if any(id(each) in built.replaced for each in by_hand):
        schema[OWN_RULES] = True
    is_needed = built.is_partial or OWN_RULES in schema
    checker = (
        rules.SchemaRules(schema, is_needed=is_needed) if is_needed or not built.replaced else None
    )
    return Restored(built.target, schema, tuple(dict.fromkeys(built.replaced.values())), checker)


def checked_type(target: Any) -> Any:
    if any(base.__module__.startswith("pydantic.v1") for base in getattr(target, "__mro__", ())):
        raise SpecError(f"{target.__name__} is a pydantic 1 model; base it on pydantic.BaseModel")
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
