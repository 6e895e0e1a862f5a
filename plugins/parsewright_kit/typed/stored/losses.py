"""What a type enforces, in a form that can be compared with its rebuilt copy."""

from decimal import Decimal
from enum import Enum
from operator import attrgetter
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from parsewright_kit.typed.compiler import (
    Node,
    accepted_keys,
    choices_of,
    extra_behavior,
    fields_of,
    has_own_missing,
)

_CLASSES = {"model", "dataclass", "typed-dict", "enum"}
_NO_BEARING = {"metadata", "ref", "serialization", "cls", "sub_type", "json_schema_input_schema"}
_NO_BEARING |= {"default_factory_takes_data", "from_attributes", "field_name"}
_CONFIG_WITH_NO_BEARING = {"title", "extra_fields_behavior", "validate_by_name", "from_attributes"}
_CONFIG_WITH_NO_BEARING |= {"validate_by_alias", "serialize_by_alias", "hide_input_in_errors"}
_RULE_NAMES = {
    "function": "a validator",
    "post_init": "a post-init hook",
    "_missing_": "a _missing_ hook",
    "strict": "strict mode",
    "default_factory": "a default factory",
    "computed": "a computed field",
    "serializer": "a serializer",
}


def class_title(node: Node) -> str:
    title = getattr(node["cls"], "model_config", {}).get("title")
    title = title or getattr(node["cls"], "__pydantic_config__", {}).get("title")
    return str(title or node["cls"].__name__)


def is_repeatable(factory: Any) -> bool:
    """Whether a default factory surely gives the same value each time."""
    if isinstance(factory, type) and issubclass(factory, BaseModel):
        return all(
            not field.is_required()
            and (not field.default_factory or is_repeatable(field.default_factory))
            for field in factory.model_fields.values()
        )
    return factory in (list, dict, set, frozenset, tuple, str, int, float, bool)


def rules_by_class(node: Node) -> dict[str, Any]:
    """Each class's own rules by its title, and under "" those outside any class."""
    reader = _RuleReader()
    enforced = reader.read(node, {})
    # A spec tells classes apart by title, so only the whole type can stand for namesakes.
    reader.found[""] = object() if reader.has_namesakes else enforced
    return reader.found


def losses(original: dict[str, Any], rebuilt: dict[str, Any]) -> dict[str, str]:
    """For each class that came back different, the kind of rule that it lost."""
    lost = {}
    for title, enforced in original.items():
        if enforced != rebuilt.get(title):
            before, after = repr(enforced), repr(rebuilt.get(title))
            named = (n for key, n in _RULE_NAMES.items() if before.count(key) > after.count(key))
            lost[title] = next(named, "a rule") + _changed_field(enforced, rebuilt.get(title))
    return lost


def _changed_field(before: Any, after: Any) -> str:
    if not (isinstance(before, _Fields) and isinstance(after, _Fields)):
        return ""
    changed = (field[0] for field in before.fields if field not in after.fields)
    return next((f" on {name!r}" for name in changed), "")


class _Fields(NamedTuple):
    rules: dict[str, Any]
    fields: list[tuple[Any, ...]]
    extra: tuple[str, Any]


class _RuleReader:
    def __init__(self) -> None:
        self.found: dict[str, Any] = {}
        self.has_namesakes = False
        self._definitions: dict[str, Node] = {}
        self._classes: dict[str, Any] = {}
        self._open: list[str] = []

    def read(self, node: Any, config: Node) -> Any:
        if isinstance(node, list | tuple):
            return [self.read(member, config) for member in node]
        if not isinstance(node, dict):
            return _constant(node)
        kind = node.get("type")
        if kind == "definitions":
            self._definitions.update({each["ref"]: each for each in node["definitions"]})
            return self.read(node["schema"], config)
        if kind == "definition-ref":
            return self._follow(node["schema_ref"], config)
        if _class_within(node) is not None:
            return self._class(node)
        if kind in ("union", "tagged-union"):
            node = {**node, "choices": choices_of(node), "discriminator": _tag(node)}
        if kind == "dict" and node.get("keys_schema") == {"type": "str"}:
            node = {**node, "keys_schema": None}
        if kind == "default":
            node = _with_default_as_data(node)
        enforced = {
            key: value if key == "default" else self.read(value, config)
            for key, value in node.items()
            if key not in _NO_BEARING and value is not None and value != {"type": "any"}
        }
        return {**enforced, "serializer": object()} if _has_own_serializer(node) else enforced

    def _follow(self, ref: str, config: Node) -> Any:
        node = self._definitions[ref]
        if _class_within(node) is not None:
            return self._class(node)
        if ref in self._open:
            return "itself"
        self._open.append(ref)
        enforced = self.read(node, config)
        self._open.pop()
        return enforced

    def _class(self, outer: Node) -> str:
        node = _class_within(outer)
        assert node is not None
        title = class_title(node)
        if self._classes.setdefault(title, node["cls"]) is not node["cls"]:
            self.has_namesakes = True
        elif title not in self.found:
            self.found[title] = None
            own = self._own_rules(node)
            is_plain = outer is node and not _has_own_serializer(node)
            rules = own if is_plain else [own, "function" if outer is not node else "serializer"]
            self.found[title] = rules
        return f"class {title}"

    def _own_rules(self, node: Node) -> Any:
        if node["type"] == "enum":
            values = [member.value for member in node["members"]]
            return [values, ["_missing_"] * has_own_missing(node), node.get("strict")]
        config = node.get("config", {})
        inner = node.get("schema", node)
        rules = {
            k: v for k, v in config.items() if k not in _CONFIG_WITH_NO_BEARING and v is not None
        }
        rules |= {key: True for key in ("post_init", "custom_init", "strict") if node.get(key)}
        if "fields" not in inner:
            return [rules, self.read(inner, config)]
        rules |= {"computed": True} if inner.get("computed_fields") else {}
        fields = [
            (
                name,
                accepted_keys(name, field, config),
                field.get("required", True),
                self.read(field["schema"], config),
            )
            for name, field in fields_of(inner).items()
        ]
        extras = self.read(inner.get("extras_schema"), config)
        extra = extra_behavior(inner, config)
        # A rebuilt model with no fields keeps unknown keys, and so loses nothing.
        return _Fields(
            rules, fields, ("allow" if not fields and extra == "ignore" else extra, extras)
        )


def _class_within(node: Node) -> Node | None:
    """The class that a node defines. A model's own validators wrap it and take over its ref."""
    has_ref = "ref" in node
    while has_ref and str(node.get("type")).startswith("function-") and "schema" in node:
        node = node["schema"]
    return node if str(node.get("type")) in _CLASSES and "cls" in node else None


def _tag(node: Node) -> Any:
    return node["discriminator"] if callable(node.get("discriminator")) else "discriminator" in node


def _with_default_as_data(node: Node) -> Node:
    rest = {key: value for key, value in node.items() if key != "default_factory"}
    factory = node.get("default_factory")
    if factory and not is_repeatable(factory):
        return {**rest, "default_factory": object()}
    default = factory() if factory else node.get("default")
    return {**rest, "default": to_jsonable_python(default, fallback=id, bytes_mode="hex")}


def _has_own_serializer(node: Node) -> bool:
    function = node.get("serialization", {}).get("function")
    return function is not None and not _is_pydantic(function)


def _is_pydantic(function: Any) -> bool:
    return str(getattr(function, "__module__", "")).startswith("pydantic")


def _constant(value: Any) -> Any:
    if isinstance(value, attrgetter):
        return repr(value)
    if isinstance(value, Enum):
        return f"a member of {type(value).__name__}"
    if isinstance(value, Decimal | float):
        return Decimal(str(value))
    if callable(value) and _is_pydantic(value) and hasattr(value, "__qualname__"):
        cells = getattr(value, "__closure__", None) or ()
        return [value.__qualname__, [repr(cell.cell_contents) for cell in cells]]
    return value
