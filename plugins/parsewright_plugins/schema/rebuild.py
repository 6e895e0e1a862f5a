"""Builds a type from JSON Schema, by an allowlist. No text in a schema is run or imported."""

import enum
import json
import keyword
import re
import warnings
from collections.abc import Mapping
from typing import Annotated, Any, ForwardRef, Literal, NotRequired, Union

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, RootModel, TypeAdapter
from typing_extensions import TypeAliasType, TypedDict

from parsewright import SpecError
from parsewright.errors import Path, did_you_mean, excerpt
from parsewright_plugins.scalar import read_number
from parsewright_plugins.schema import keywords
from parsewright_plugins.schema.keywords import CONSTRAINTS, NOTES, Schema, properties_of

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "null": None}
_SIZES = {"int32", "int64", "float", "double"}
_EMAIL = r"^[^@\s]+@[^@\s]+\.[^@\s]+$"
# The types made here are known only at run time.
_typing: Any = type("Typing", (), {"Union": Union, "Literal": Literal, "Annotated": Annotated})


def rebuild(schema: Schema, classes: Mapping[str, Any]) -> tuple[Any, dict[str, str]]:
    """The type, with `classes` in place of their namesakes, and the classes still needed."""
    builder = _Builder(schema, classes)
    try:
        with warnings.catch_warnings(action="ignore"):
            return builder.build_root(), builder.needed
    except SpecError:
        raise
    except Exception as error:
        raise SpecError(f"not a usable schema: {excerpt(str(error), 300)}") from error


class _Builder:
    def __init__(self, root: Schema, classes: Mapping[str, Any]) -> None:
        self.needed: dict[str, str] = {}
        self._root = root
        self._classes = classes
        self._built: dict[int, Any] = {}
        self._recursive: dict[int, str] = {}
        self._namespace: dict[str, Any] = {}
        self._models: list[type[BaseModel]] = []

    def build_root(self) -> Any:
        target = self._shared(self._root, ())
        for model in self._models:
            model.model_rebuild(_types_namespace=self._namespace)
        if self._recursive and not isinstance(target, type):
            # Only a model can be given the names of its forward references.
            holder = RootModel[target]  # type: ignore[valid-type]
            holder.model_rebuild(_types_namespace=self._namespace)
            return _typing.Annotated[Any, _Resolved(holder)]
        TypeAdapter(target)
        return target

    def _shared(self, schema: Schema, path: Path) -> Any:
        """Build a schema that references may lead to, itself among them."""
        key = id(schema)
        if key not in self._built:
            # pydantic evaluates a forward reference, so its name never comes from the spec.
            name = f"Recursive{len(self._built)}"
            self._built[key] = ForwardRef(name)
            built = self._build(schema, path, is_named=bool(path))
            if key in self._recursive:
                if built == ForwardRef(name):
                    raise SpecError("this reference leads only to itself", path)
                built = built if isinstance(built, type) else TypeAliasType(name, built)  # type: ignore[misc]
                self._namespace[name] = built
            self._built[key] = built
        elif isinstance(self._built[key], ForwardRef):
            self._recursive[key] = self._built[key].__forward_arg__
        return self._built[key]

    def _build(self, schema: Any, path: Path, *, is_named: bool = False) -> Any:
        if schema is True:
            return Any
        if not isinstance(schema, dict):
            raise SpecError(f"expected a schema, found {excerpt(schema)}", path)
        title = str(schema.get("title") or (path[-1] if is_named else "Model"))
        is_class = "properties" in schema or schema.get("x-python") == "RootModel"
        is_class |= "enum" in schema and (is_named or "x-names" in schema)
        if is_class and title in self._classes:
            return _checked(self._classes[title], schema, path)
        if keywords.NEEDS_CLASS in schema:
            self.needed[title if is_class else "type"] = str(schema[keywords.NEEDS_CLASS])
            return Any
        built = self._bare(schema, path, title, is_class)
        if schema.get("x-python") == "RootModel":
            built = self._model(title, RootModel, {"__annotations__": {"root": built}})
        return _typing.Union[built, None] if schema.get("nullable") else built

    def _bare(self, schema: Schema, path: Path, title: str, is_class: bool) -> Any:
        if "$ref" in schema:
            _allow(schema, {"$ref"}, path)
            target = keywords.resolve(self._root, schema["$ref"])
            if target is None:
                reason = f"expected a reference into #/$defs, found {excerpt(schema['$ref'])}"
                raise SpecError(reason, (*path, "$ref"))
            return self._shared(target, tuple(schema["$ref"].split("/")[1:]))
        if "enum" in schema or "const" in schema:
            _allow(schema, {"enum", "const", "type", "x-names"}, path)
            return _options(schema, title if is_class else None, path)
        for word in ("anyOf", "oneOf", "allOf"):
            if word in schema:
                return self._union(schema, word, path)
        kind = schema.get("type") or _implied_type(schema)
        kinds = kind if isinstance(kind, list) else [kind]
        for each in kinds:
            if each is not None and each not in CONSTRAINTS:
                hint = did_you_mean(str(each), CONSTRAINTS)
                raise SpecError(f"unknown type {excerpt(each)}; {hint}", (*path, "type"))
        groups = [{*CONSTRAINTS.get(k, ()), *keywords.STRUCTURE.get(k, ())} for k in kinds]
        _allow(schema, {"type"}.union(*groups), path)
        return _typing.Union[tuple(self._typed(schema, each, path, title) for each in kinds)]

    def _typed(self, schema: Schema, kind: str | None, path: Path, title: str) -> Any:
        if kind is None:
            return Any
        rules = {
            argument: schema[word] if argument == "pattern" else _number(schema, word, path)
            for word, argument in CONSTRAINTS[kind].items()
            if word in schema
        }
        if kind == "array":
            built = self._array(schema, path, rules)
        elif kind == "object" and ("properties" in schema or "required" in schema):
            _allow(schema, {"type", *keywords.STRUCTURE[kind]} - {"propertyNames"}, path)
            built = self._record(schema, path, title)
        elif kind == "object":
            built = self._map(schema, path)
        else:
            built = _scalar(schema, kind, path, rules)
        return _typing.Annotated[built, Field(**rules)] if rules else built

    def _union(self, schema: Schema, word: str, path: Path) -> Any:
        _allow(schema, {word, "discriminator"}, path)
        listed = schema[word]
        if not isinstance(listed, list) or not listed or (word == "allOf" and len(listed) > 1):
            count = "one schema" if word == "allOf" else "schemas"
            raise SpecError(f"expected a list of {count}", (*path, word))
        members = [self._build(each, (*path, word, i)) for i, each in enumerate(listed)]
        union = _typing.Union[tuple(members)]
        if "discriminator" not in schema:
            return union
        tag = schema["discriminator"]["propertyName"]
        first = keywords.resolve(self._root, listed[0].get("$ref")) or listed[0]
        name = _attribute(tag, first.get("properties", {}).get(tag, {}), set())
        return _typing.Annotated[union, Field(discriminator=name)]

    def _array(self, schema: Schema, path: Path, rules: dict[str, Any]) -> Any:
        if "prefixItems" in schema:
            listed = enumerate(schema["prefixItems"])
            members = tuple(self._build(each, (*path, "prefixItems", i)) for i, each in listed)
            if schema.get("items") or set(rules.values()) - {len(members)}:
                raise SpecError("a tuple must have a fixed length", (*path, "prefixItems"))
            rules.clear()
            return tuple.__class_getitem__(members)
        item = self._build(schema.get("items", True), (*path, "items"))
        python = schema.get("x-python")
        if python in ("set", "frozenset"):
            return (set if python == "set" else frozenset).__class_getitem__(item)
        built = (
            tuple.__class_getitem__((item, ...))
            if python == "tuple"
            else list.__class_getitem__(item)
        )
        return (
            _typing.Annotated[built, AfterValidator(_unique)]
            if schema.get("uniqueItems")
            else built
        )

    def _map(self, schema: Schema, path: Path) -> Any:
        word = "x-keys" if "x-keys" in schema else "propertyNames"
        keys = schema.get(word, {})
        keys = {"type": "string", **keys} if "$ref" not in keys and "anyOf" not in keys else keys
        values = schema.get("additionalProperties", True)
        if values is False:
            return _typing.Annotated[dict[str, Any], Field(max_length=0)]
        arguments = (
            self._build(keys, (*path, word)),
            self._build(values, (*path, "additionalProperties")),
        )
        return dict.__class_getitem__(arguments)

    def _record(self, schema: Schema, path: Path, title: str) -> Any:
        required, extra = schema.get("required", []), schema.get("additionalProperties")
        if not isinstance(required, list) or not isinstance(schema.get("properties", {}), dict):
            raise SpecError("expected a mapping of properties and a list of required keys", path)
        properties = properties_of(schema)
        for key in required:
            if properties and key not in properties:
                reason = f"{excerpt(key)} is not a property; {did_you_mean(str(key), properties)}"
                raise SpecError(reason, (*path, "required"))
        options = {name: True for name in keywords.CONFIG if name in schema.get("x-config", ())}
        config: Any = ConfigDict(title=title, protected_namespaces=(), **options)  # type: ignore[typeddict-item]
        if extra is not None:
            config["extra"] = "forbid" if extra is False else "allow"
        is_dict = schema.get("x-python") == "TypedDict"
        annotations: dict[str, Any] = {}
        for key, member in (properties or dict.fromkeys(required, True)).items():
            built = self._build(member, (*path, "properties", key))
            notes = member if isinstance(member, dict) else {}
            name = notes.get("x-name", key) if is_dict else _attribute(key, notes, {*annotations})
            field: dict[str, Any] = {"description": notes.get("description")}
            field |= {"alias": key} if name != key else {}
            if key not in required and not is_dict:
                field["default"] = _default(built, notes.get("default"))
            built = _typing.Annotated[built, Field(**field)]
            annotations[name] = NotRequired[built] if is_dict and key not in required else built
        if is_dict:
            typed_dict: Any = TypedDict(_class_name(title), annotations)  # type: ignore[misc]
            typed_dict.__pydantic_config__ = config
            return typed_dict
        if isinstance(extra, dict) and extra:
            values = self._build(extra, (*path, "additionalProperties"))
            annotations["__pydantic_extra__"] = dict.__class_getitem__((str, values))
        return self._model(
            title, BaseModel, {"__annotations__": annotations, "model_config": config}
        )

    def _model(self, title: str, base: Any, body: dict[str, Any]) -> Any:
        body["model_config"] = {**body.get("model_config", {"title": title}), "defer_build": True}
        self._models.append(type(_class_name(title), (base,), {**body, "__module__": __name__}))
        return self._models[-1]


class _Resolved:
    """Lends a type the schema of a root model whose forward references are resolved."""

    def __init__(self, holder: Any) -> None:
        self._holder = holder

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler.resolve_ref_schema(handler.generate_schema(self._holder))["schema"]


def _allow(schema: Schema, allowed: set[str], path: Path) -> None:
    for word in schema:
        is_note = word in NOTES or (word.startswith("x-") and word not in keywords.KNOWN)
        if word in keywords.KNOWN and not (is_note or word in allowed):
            raise SpecError("this keyword cannot be enforced here", (*path, word))
        if not (is_note or word in allowed):
            raise SpecError(
                f"unknown keyword; {did_you_mean(word, allowed | NOTES)}", (*path, word)
            )


def _implied_type(schema: Schema) -> str | None:
    if "properties" in schema:
        return "object"
    return "array" if "items" in schema else None


def _number(schema: Schema, word: str, path: Path) -> int | float:
    """A bound. A YAML file keeps `0.50` as text, and a database may write `2` as `2.0`."""
    number = read_number(str(schema[word]))
    if number is None:
        raise SpecError(f"expected a number, found {excerpt(schema[word])}", (*path, word))
    return int(number) if number % 1 == 0 else number


def _scalar(schema: Schema, kind: str, path: Path, rules: dict[str, Any]) -> Any:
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


def _options(schema: Schema, title: str | None, path: Path) -> Any:
    values = schema["enum"] if "enum" in schema else [schema["const"]]
    if not (isinstance(values, list) and values) or any(isinstance(v, dict | list) for v in values):
        raise SpecError("expected a list of scalars", (*path, "enum"))
    if schema.get("type") == "string":
        values = [value if isinstance(value, str | None) else json.dumps(value) for value in values]
    if title is None:
        return _typing.Literal[tuple(values)]
    names = schema.get("x-names", [])
    if len(names) != len(values) or not all(re.fullmatch(r"[^\W\d_]\w*", name) for name in names):
        names = [f"OPTION_{number}" for number in range(1, len(values) + 1)]
    kinds = set(map(type, values))
    mixin: Any = {"type": kinds.pop()} if kinds in ({str}, {int}) else {}
    make_enum: Any = enum.Enum
    return make_enum(_class_name(title), list(zip(names, values, strict=True)), **mixin)


def _attribute(key: str, schema: Schema, taken: set[str]) -> str:
    """A name for a field that is safe on a model. The key becomes its alias if they differ."""
    name = re.sub(r"\W", "_", str(schema.get("x-name", key))).lstrip("_")
    name = name if name.isidentifier() else f"field_{name}"
    while name in taken or keyword.iskeyword(name) or name in _RESERVED:
        name += "_"
    return name


_RESERVED = {name for name in dir(BaseModel) if name.startswith("model_")} | {"Config"}


def _class_name(title: str) -> str:
    return re.sub(r"\W", "_", title)


def _default(built: Any, default: Any) -> Any:
    """A default as its field's type, or as written if it is no valid value, as None often is."""
    if default is None or type(default) is built or (default == [] and "list" in str(built)[:30]):
        return default
    try:
        return TypeAdapter(built).validate_json(json.dumps(default))
    except Exception:
        return default


def _checked(cls: Any, schema: Schema, path: Path) -> Any:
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


def _unique(items: Any) -> Any:
    if len(set(map(repr, items))) < len(items):
        raise ValueError("the items should all differ")
    return items
