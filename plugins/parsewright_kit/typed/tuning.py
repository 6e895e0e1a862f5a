"""Validators for a type that accept what pydantic's own does, or less, at a lower cost."""

from collections.abc import Callable
from typing import Any

from pydantic_core import SchemaValidator

from parsewright_kit.typed.compiler import Node, choices_of, fields_of

_UNTAGGED = "\0"
_LAST_EXACT_INTEGER = 2**53 - 1


def with_tags(root: Node, definitions: dict[str, Node]) -> Any:
    """A schema in which constant fields tell the members of each union apart.

    Left to itself, pydantic tries every member at every level, which takes exponential time.
    """
    return _rewritten(root, "union", _Tagger(definitions).tagged)


def with_exact_floats(root: Node) -> Any:
    """A schema that refuses any number so large that a float may have rounded it."""

    def bounded(node: dict[str, Any]) -> dict[str, Any]:
        least = max(node.get("ge", -_LAST_EXACT_INTEGER), -_LAST_EXACT_INTEGER)
        return {
            **node,
            "ge": least,
            "le": min(node.get("le", _LAST_EXACT_INTEGER), _LAST_EXACT_INTEGER),
        }

    return _rewritten(root, "float", bounded)


def validator_of(schema: Any) -> SchemaValidator:
    # A model's ready-made validator would know nothing of the changes.
    return SchemaValidator(schema, schema.get("config"), _use_prebuilt=False)


def _rewritten(node: Any, kind: str, change: Callable[[dict[str, Any]], Any]) -> Any:
    if type(node) in (list, tuple):
        return type(node)(_rewritten(each, kind, change) for each in node)
    if type(node) is not dict:
        return node
    is_schema = isinstance(node.get("type"), str)
    kept = ("default", "metadata", "expected", "members", "serialization") if is_schema else ()
    copy = {k: each if k in kept else _rewritten(each, kind, change) for k, each in node.items()}
    return change(copy) if copy.get("type") == kind else copy


class _Tagger:
    def __init__(self, definitions: dict[str, Node]) -> None:
        self._definitions = definitions

    def tagged(self, union: dict[str, Any]) -> dict[str, Any]:
        members = choices_of(union)
        constants = [*map(self._constants, members)]
        for key in set(constants[0]).intersection(*constants):
            pairs = [
                (tag, each)
                for each, own in zip(members, constants, strict=True)
                for tag in own[key]
            ]
            if len(choices := dict(pairs)) == len(pairs):
                ref = {"ref": union.pop("ref")} if "ref" in union else {}
                find_tag = _TagFinder(key, frozenset(choices))
                choices[_UNTAGGED] = union
                return {
                    "type": "tagged-union",
                    "discriminator": find_tag.find,
                    "choices": choices,
                    **ref,
                }
        return union

    def _constants(self, member: Node) -> dict[str, list[str]]:
        """The options of each field that has only fixed text."""
        while member["type"] in ("definition-ref", "model", "function-after"):
            member = self._definitions.get(member.get("schema_ref", "")) or member["schema"]
        found = {}
        for name, field in fields_of(member).items() if "fields" in member else ():
            schema = (
                field["schema"]["schema"]
                if field["schema"]["type"] == "default"
                else field["schema"]
            )
            key, options = field.get("validation_alias", name), schema.get("expected")
            if options and isinstance(key, str) and all(type(each) is str for each in options):
                found[key] = options
        return found


class _TagFinder:
    def __init__(self, key: str, tags: frozenset[str]) -> None:
        self._key = key
        self._tags = tags

    def find(self, data: Any) -> str:
        tag = data.get(self._key) if isinstance(data, dict) else None
        return tag if isinstance(tag, str) and tag in self._tags else _UNTAGGED
