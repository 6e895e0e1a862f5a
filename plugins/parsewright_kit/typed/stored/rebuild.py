"""Builds a type from JSON Schema, by an allowlist. No text in a schema is run or imported."""

import itertools
import warnings
from collections.abc import Mapping
from types import GenericAlias
from typing import Annotated, Any, ForwardRef, NotRequired, Union

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, RootModel, TypeAdapter
from typing_extensions import TypeAliasType

from parsewright import SpecError
from parsewright.errors import Path, did_you_mean, excerpt
from parsewright_kit.typed.stored import keywords, leaf_types
from parsewright_kit.typed.stored.keywords import CONSTRAINTS, Schema, properties_of

# These take arguments that are known only at run time.
_Union: Any = Union
_Annotated: Any = Annotated
# typing caches forward references by name, so no name is used twice.
_serial = itertools.count()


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
        self._recursive: set[int] = set()
        self._unnested: set[int] = set()
        """The schemas that led to the current one through no list or object."""
        self._namespace: dict[str, Any] = {}
        self._models: list[type[BaseModel]] = []

    def build_root(self) -> Any:
        target = self._shared(self._root, ())
        for model in self._models:
            model.model_rebuild(_types_namespace=self._namespace)
            model.model_config["defer_build"] = False
        if self._recursive and not isinstance(target, type):
            # Only a model can be given the names of its forward references.
            holder = RootModel[target]  # type: ignore[valid-type]
            holder.model_rebuild(_types_namespace=self._namespace)
            return _Annotated[Any, _Resolved(holder)]
        TypeAdapter(target).rebuild()
        return target

    def _shared(self, schema: Schema, path: Path) -> Any:
        """Build a schema that references may lead to, itself among them."""
        key = id(schema)
        if key in self._unnested:
            raise SpecError("this reference leads back to itself", path)
        if key not in self._built:
            # pydantic evaluates a forward reference, so its name never comes from the spec.
            name = f"Recursive{next(_serial)}"
            self._built[key] = ForwardRef(name)
            self._unnested.add(key)
            built = self._build(schema, path, is_named=bool(path))
            self._unnested.remove(key)
            if key in self._recursive:
                built = built if isinstance(built, type) else TypeAliasType(name, built)
                self._namespace[name] = built
            self._built[key] = built
        elif isinstance(self._built[key], ForwardRef):
            self._recursive.add(key)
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
            return leaf_types.checked_class(self._classes[title], schema, path)
        if keywords.NEEDS_CLASS in schema:
            self.needed[title if is_class else "<the whole type>"] = str(
                schema[keywords.NEEDS_CLASS]
            )
            return Any
        built = self._bare(schema, path, title, is_class)
        if schema.get("x-python") == "RootModel":
            built = self._model(title, RootModel, {"__annotations__": {"root": built}})
        return _Union[built, None] if leaf_types.flag(schema, "nullable", path) else built

    def _bare(self, schema: Schema, path: Path, title: str, is_class: bool) -> Any:
        if "$ref" in schema:
            leaf_types.check_keywords(schema, {"$ref"}, path)
            target = keywords.resolve(self._root, schema["$ref"])
            if target is None:
                reason = f"expected a reference into #/$defs, found {excerpt(schema['$ref'])}"
                raise SpecError(reason, (*path, "$ref"))
            return self._shared(target, tuple(schema["$ref"].split("/")[1:]))
        if "enum" in schema or "const" in schema:
            leaf_types.check_keywords(schema, {"enum", "const", "type", "x-names"}, path)
            return leaf_types.options_type(schema, title if is_class else None, path)
        for word in ("anyOf", "oneOf", "allOf"):
            if word in schema:
                return self._union(schema, word, path)
        kind = schema.get("type") or leaf_types.implied_type(schema)
        kinds: list[Any] = kind if isinstance(kind, list) else [kind]
        for each in kinds:
            if each is not None and each not in CONSTRAINTS:
                hint = did_you_mean(str(each), CONSTRAINTS)
                raise SpecError(f"unknown type {excerpt(each)}; {hint}", (*path, "type"))
        groups = [{*CONSTRAINTS.get(k, ()), *keywords.STRUCTURE.get(k, ())} for k in kinds]
        leaf_types.check_keywords(schema, {"type"}.union(*groups), path)
        return _Union[tuple(self._typed(schema, each, path, title) for each in kinds)]

    def _typed(self, schema: Schema, kind: str | None, path: Path, title: str) -> Any:
        if kind is None:
            return Any
        rules: dict[str, Any] = {
            argument: schema[word]
            if argument == "pattern"
            else leaf_types.bound(schema, word, path)
            for word, argument in CONSTRAINTS[kind].items()
            if word in schema
        }
        around, self._unnested = self._unnested, set()
        if kind == "array":
            built = self._array(schema, path, rules)
        elif kind == "object" and ("properties" in schema or "required" in schema):
            leaf_types.check_keywords(
                schema, {"type", *keywords.STRUCTURE[kind]} - {"propertyNames"}, path
            )
            built = self._record(schema, path, title)
        elif kind == "object":
            built = self._map(schema, path)
        else:
            built = leaf_types.scalar_type(schema, kind, path, rules)
        self._unnested = around
        return _Annotated[built, Field(**rules)] if rules else built

    def _union(self, schema: Schema, word: str, path: Path) -> Any:
        leaf_types.check_keywords(schema, {word, "discriminator"}, path)
        listed = schema[word]
        if not isinstance(listed, list) or not listed or (word == "allOf" and len(listed) > 1):
            count = "one schema" if word == "allOf" else "schemas"
            raise SpecError(f"expected a list of {count}", (*path, word))
        members = [self._build(each, (*path, word, i)) for i, each in enumerate(listed)]
        union = _Union[tuple(members)]
        if "discriminator" not in schema:
            return union
        tag = schema["discriminator"]["propertyName"]
        first = keywords.resolve(self._root, listed[0].get("$ref")) or listed[0]
        name = leaf_types.field_name(tag, first.get("properties", {}).get(tag, {}), set())
        return _Annotated[union, Field(discriminator=name)]

    def _array(self, schema: Schema, path: Path, rules: dict[str, Any]) -> Any:
        if "prefixItems" in schema:
            listed = enumerate(schema["prefixItems"])
            members = tuple(self._build(each, (*path, "prefixItems", i)) for i, each in listed)
            if schema.get("items") or set(rules.values()) - {len(members)}:
                raise SpecError("a tuple must have a fixed length", (*path, "prefixItems"))
            rules.clear()
            return GenericAlias(tuple, members)
        item = self._build(schema.get("items", True), (*path, "items"))
        python = schema.get("x-python")
        if python in ("set", "frozenset"):
            return GenericAlias((set if python == "set" else frozenset), item)
        built = GenericAlias(tuple, (item, ...)) if python == "tuple" else GenericAlias(list, item)
        return (
            _Annotated[built, AfterValidator(leaf_types.require_unique)]
            if leaf_types.flag(schema, "uniqueItems", path)
            else built
        )

    def _map(self, schema: Schema, path: Path) -> Any:
        word = "x-keys" if "x-keys" in schema else "propertyNames"
        keys = schema.get(word, {})
        keys = {"type": "string", **keys} if "$ref" not in keys and "anyOf" not in keys else keys
        values = leaf_types.extra_rule(schema, path)
        values = True if values is None else values
        if values is False:
            return _Annotated[dict[str, Any], Field(max_length=0)]
        arguments = (
            self._build(keys, (*path, word)),
            self._build(values, (*path, "additionalProperties")),
        )
        return GenericAlias(dict, arguments)

    def _record(self, schema: Schema, path: Path, title: str) -> Any:
        required, extra = schema.get("required", []), leaf_types.extra_rule(schema, path)
        if not isinstance(required, list) or not isinstance(schema.get("properties", {}), dict):
            raise SpecError("expected a mapping of properties and a list of required keys", path)
        properties = properties_of(schema)
        for key in required:
            if properties and key not in properties:
                reason = f"{excerpt(key)} is not a property; {did_you_mean(str(key), properties)}"
                raise SpecError(reason, (*path, "required"))
        options = {name: True for name in keywords.CONFIG if name in schema.get("x-config", ())}
        config: Any = ConfigDict(title=title, protected_namespaces=(), **options)  # type: ignore[typeddict-item]
        # An object that declares no properties keeps all its keys.
        if extra is not None or not properties:
            config["extra"] = "forbid" if extra is False else "allow"
        is_dict = schema.get("x-python") == "TypedDict"
        annotations: dict[str, Any] = {}
        for key, member in (properties or dict.fromkeys(required, True)).items():
            built = self._build(member, (*path, "properties", key))
            notes = member if isinstance(member, dict) else {}
            name = (
                notes.get("x-name", key)
                if is_dict
                else leaf_types.field_name(key, notes, {*annotations})
            )
            field: dict[str, Any] = {"description": notes.get("description")}
            field |= {"alias": key} if name != key else {}
            if key not in required and not is_dict:
                field["default"] = leaf_types.typed_default(
                    built, notes, (*path, "properties", key)
                )
            built = _Annotated[built, Field(**field)]
            annotations[name] = NotRequired[built] if is_dict and key not in required else built
        if is_dict:
            return leaf_types.typed_dict(title, annotations, config)
        if isinstance(extra, dict) and extra:
            values = self._build(extra, (*path, "additionalProperties"))
            annotations["__pydantic_extra__"] = GenericAlias(dict, (str, values))
        return self._model(
            title, BaseModel, {"__annotations__": annotations, "model_config": config}
        )

    def _model(self, title: str, base: Any, body: dict[str, Any]) -> Any:
        body["model_config"] = {**body.get("model_config", {"title": title}), "defer_build": True}
        self._models.append(
            type(leaf_types.class_name(title), (base,), {**body, "__module__": __name__})
        )
        return self._models[-1]


class _Resolved:
    """Lends a type the schema of a root model whose forward references are resolved."""

    def __init__(self, holder: Any) -> None:
        self._holder = holder

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler.resolve_ref_schema(handler.generate_schema(self._holder))["schema"]
