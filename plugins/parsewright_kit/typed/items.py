"""Validates the items of one list in a type, one at a time."""

import json
from typing import Any

from pydantic_core import SchemaValidator

from parsewright import OutputParserException
from parsewright.errors import format_path
from parsewright_kit.scalar import plain
from parsewright_kit.typed.compiler import Node, accepted_keys, fields_of
from parsewright_kit.typed.fitter import Fitter
from parsewright_kit.typed.misfit import Misfit

_TRANSPARENT = {"definitions", "default", "nullable", "model", "dataclass"}


class TypedItems:
    """The rules for the items of a list in a typed value."""

    def __init__(self, items: Fitter, keys: list[list[str]]) -> None:
        self._items = items
        self.keys = keys
        """For each step of the way to the list, the keys that it is read from."""

    @classmethod
    def at(cls, whole: Fitter, at: tuple[str, ...]) -> TypedItems | None:
        """None where there is no such list, or a validator might replace its items."""
        if whole.rules and whole.rules.is_needed:
            return None
        node, keys = whole.node, list(at)
        config: Any = {}
        steps: list[list[str]] = []
        while node["type"] != "list" or keys:
            kind, config = node["type"], node.get("config", config)
            if kind == "definition-ref":
                node = whole.definitions[node["schema_ref"]]
            elif kind in _TRANSPARENT or (kind == "function-after" and keys):
                node = node["schema"]
            elif "fields" in node and keys and (found := _field(node, keys.pop(0), config)):
                node = found[0]["schema"]
                steps.append(found[1])
            else:
                return None
        bare: Any = {"type": "list", "items_schema": node.get("items_schema", {"type": "any"})}
        if whole.definitions:
            definitions = list(whole.definitions.values())
            bare = {"type": "definitions", "schema": bare, "definitions": definitions}
        validator = SchemaValidator(bare, config)
        items = Fitter({**bare, "config": config}, validator, gives_data=whole.gives_data)
        return cls(items.with_context(whole.context), steps)

    def decode(self, array: str) -> list[Any] | None:
        found = self._items.direct.from_well_formed(array)
        return list(found[0]) if found else None

    def convert(self, item: Any) -> Any:
        try:
            return self._items.fit([item])[0][0]
        except Misfit as misfit:
            text, path = misfit.problems[0].text, misfit.problems[0].path[1:]
            reason = f"{format_path(path)}: {text}" if path else text
            written = json.dumps(plain(item), ensure_ascii=False, default=str)
            raise OutputParserException(reason, llm_output=written, path=path) from None


def _field(node: Node, key: str, config: Node) -> tuple[Node, list[str]] | None:
    for name, field in fields_of(node).items():
        if key in (*(keys := accepted_keys(name, field, config)[0]), name):
            return field, keys
    return None
