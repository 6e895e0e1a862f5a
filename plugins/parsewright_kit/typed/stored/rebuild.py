"""Builds a type from what a model can hold of a JSON Schema. No text in it is run or imported."""

import itertools
import re
import warnings
from collections.abc import Mapping
from types import GenericAlias
from typing import (
    Annotated,
    Any,
    ForwardRef,
    NamedTuple,
    NotRequired,
    TypeAliasType,
    Union,
    is_typeddict,
)

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, RootModel, TypeAdapter

from parsewright import SpecError
from parsewright.errors import Path, excerpt
from parsewright_kit.patterns import unrolled_size
from parsewright_kit.typed.stored import keywords, leaf_types
from parsewright_kit.typed.stored.keywords import ASSERTIONS, CONSTRAINTS, Schema, properties_of

# These take arguments that are known only at run time.
_Union: Any = Union
_Annotated: Any = Annotated
# typing caches forward references by name, so no name is used twice.
_serial = itertools.count()

# Past these, a part is plain data that the schema's own rules check.
_MOST_MODELS = 200
_MOST_LEVELS = 24
_MOST_PARTS_OF_AN_ALIAS = 300
_MOST_PATTERN_PARTS = 600
_WIDE_CLASS = re.compile(r"\\[wWdDpP]")
# Rules that a model holds only roughly, since Python's numbers are not JSON's.
_ROUGH = {"multipleOf", "uniqueItems"}
_OPENING = {*keywords.IN_PLACE, "patternProperties", "dependentRequired", "dependentSchemas"}
_OPENING |= {"dependencies", "minProperties", "$ref"}


class Rebuilt(NamedTuple):
    target: Any
    needed: dict[str, str]
    """The classes that `models=` must still give, and why."""
    replaced: dict[int, Any]
    """The classes that stand for parts of the schema, by each part's id."""
    is_partial: bool
    """Whether the schema has rules that the type lacks."""


def rebuild(schema: Schema, classes: Mapping[str, Any]) -> Rebuilt:
    builder = _Builder(schema, classes)
    try:
        with warnings.catch_warnings(action="ignore"):
            target = builder.build_root()
    except SpecError:
        raise
    except Exception as error:
        if builder.replaced or builder.needed:
            raise SpecError(f"not a usable schema: {excerpt(str(error), 300)}") from error
        return Rebuilt(Any, {}, {}, is_partial=True)
    return Rebuilt(target, builder.needed, builder.replaced, builder.is_partial)


class _Builder:
    def __init__(self, root: Schema, classes: Mapping[str, Any]) -> None:
        self.needed: dict[str, str] = {}
        self.replaced: dict[int, Any] = {}
        self.is_partial = False
        self._root = root
        self._classes = classes
        self._built: dict[int, Any] = {}
        self._sizes: dict[int, int] = {}
        self._recursive: set[int] = set()
        self._namespace: dict[str, Any] = {}
        self._models: list[type[BaseModel]] = []
        self._records = self._parts = self._levels = self._pattern_parts = 0
        inner = itertools.islice(keywords.subschemas(root), 1, None)
        self._has_scopes = any(map(keywords.has_scope, inner))

    def build_root(self) -> Any:
        target = self._shared(self._root, ())
        for model in self._models:
            model.model_rebuild(_types_namespace=self._namespace)
            model.model_config["defer_build"] = False
        if self._recursive and (is_typeddict(target) or not isinstance(target, type)):
            # Only a model can be given the names of its forward references.
            holder = RootModel[target]  # type: ignore[valid-type]
            holder.model_rebuild(_types_namespace=self._namespace)
            return _Annotated[Any, _Resolved(holder)]
        TypeAdapter(target).rebuild()
        return target

    def _shared(self, schema: Schema, path: Path) -> Any:
        """Build a schema that references may lead to, itself among them."""
        key = id(schema)
        if key not in self._built:
            # pydantic evaluates a forward reference, so its name never comes from the spec.
            name, parts = f"Recursive{next(_serial)}", self._parts
            self._built[key] = ForwardRef(name)
            built = self._build(schema, path, is_named=bool(path))
            # A class is built once, but any other type is written out wherever it is used.
            self._sizes[key] = 1 if isinstance(built, type) else self._parts - parts
            self._parts = parts
            if path and self._sizes[key] > _MOST_PARTS_OF_AN_ALIAS:
                built, self._sizes[key] = self._left_to_rules(), 1
            if key in self._recursive:
                built = built if isinstance(built, type) else TypeAliasType(name, built)
                self._namespace[name] = built
            self._built[key] = built
        elif isinstance(self._built[key], ForwardRef):
            self._recursive.add(key)
        self._parts += self._sizes.get(key, 1)
        return self._built[key]

    def _left_to_rules(self, loose: Any = Any) -> Any:
        self.is_partial = True
        return loose

    def _hold(self, schema: Schema, held: set[str]) -> None:
        self.is_partial |= bool((schema.keys() & ASSERTIONS) - held)

    def _build(self, schema: Any, path: Path, *, is_named: bool = False) -> Any:
        if schema is True:
            return Any
        self._parts += 1
        if schema is False or self._levels >= _MOST_LEVELS:
            return self._left_to_rules()
        if not isinstance(schema, dict):
            raise SpecError(f"expected a schema, found {excerpt(schema)}", path)
        title = str(schema.get("title") or (path[-1] if is_named else "Model"))
        is_class = "properties" in schema or schema.get("x-python") == "RootModel"
        is_class |= "enum" in schema and (is_named or "x-names" in schema)
        if is_class and title in self._classes:
            self.replaced[id(schema)] = self._classes[title]
            return leaf_types.checked_class(self._classes[title], schema, path)
        if keywords.NEEDS_CLASS in schema:
            self.needed[title if is_class else "<the whole type>"] = str(
                schema[keywords.NEEDS_CLASS]
            )
            return Any
        self._levels += 1
        built = self._bare(schema, path, title, is_class)
        self._levels -= 1
        if schema.get("x-python") == "RootModel":
            built = self._model(title, RootModel, {"__annotations__": {"root": built}})
        return _Union[built, None] if leaf_types.flag(schema, "nullable", path) else built

    def _bare(self, schema: Schema, path: Path, title: str, is_class: bool) -> Any:
        if "$ref" in schema and "properties" not in schema:
            self._hold(schema, {"$ref"})
            target = keywords.resolve(self._root, schema["$ref"])
            if target is None or self._has_scopes:
                return self._left_to_rules()
            return self._shared(target, tuple(schema["$ref"].split("/")[1:]))
        if "enum" in schema or "const" in schema:
            self._hold(
                schema,
                {
                    "enum" if "enum" in schema else "const",
                    *({"type"} if _fits_type(schema) else ()),
                },
            )
            built = leaf_types.options_type(schema, title if is_class else None, path)
            return self._left_to_rules() if built is Any else built
        if "allOf" in schema and (merged := self._merged(schema)):
            return self._left_to_rules(self._bare(merged, path, title, is_class))
        for word in () if "properties" in schema else ("anyOf", "oneOf", "allOf"):
            if word in schema and (word != "allOf" or "type" not in schema):
                return self._union(schema, word, path)
        kind = schema.get("type") or leaf_types.implied_type(schema)
        kinds: list[Any] = [each or "null" for each in kind] if isinstance(kind, list) else [kind]
        groups = [{*CONSTRAINTS.get(k, ()), *keywords.STRUCTURE.get(k, ())} for k in kinds]
        self._hold(
            schema, {"type", "format"}.union(*groups) - (set() if "x-python" in schema else _ROUGH)
        )
        return _Union[tuple(self._typed(schema, each, path, title) for each in kinds)]

    def _merged(self, schema: Schema) -> Schema | None:
        """One object with the properties of all the parts of `allOf`, if there are any."""
        parts = [schema, *schema["allOf"]]
        parts = [
            keywords.resolve(self._root, p["$ref"]) if isinstance(p, dict) and "$ref" in p else p
            for p in parts
        ]
        objects = [part for part in parts if isinstance(part, dict)]
        properties = {key: each for part in objects for key, each in properties_of(part).items()}
        if not properties or (len(parts) == 2 and "properties" not in schema):
            return None
        required = [key for part in objects for key in part.get("required", ())]
        return {"properties": properties, "required": required, "additionalProperties": True}

    def _typed(self, schema: Schema, kind: str | None, path: Path, title: str) -> Any:
        if kind is None:
            return Any
        rules = self._rules(schema, kind, path)
        if kind == "array":
            built = self._array(schema, path, rules)
        elif kind == "object" and ("properties" in schema or "required" in schema):
            self._hold(schema, ASSERTIONS - {"propertyNames", *CONSTRAINTS[kind]})
            return self._record(schema, path, title)
        elif kind == "object":
            built = self._map(schema, path)
        else:
            built = leaf_types.scalar_type(schema, kind, rules)
            # Rules for text cannot be put on the date or the UUID that is read from it.
            if (
                rules
                and kind == "string"
                and built not in (str, bytes)
                and schema["format"] != "uri"
            ):
                return self._left_to_rules(built)
            if "pattern" in rules and built is not str:
                return self._left_to_rules(built)
        return _Annotated[built, Field(**rules)] if rules else built

    def _rules(self, schema: Schema, kind: str, path: Path) -> dict[str, Any]:
        rules: dict[str, Any] = {}
        for word in filter(schema.__contains__, CONSTRAINTS[kind]):
            is_rough = (
                word == "multipleOf"
                and kind == "integer"
                and leaf_types.bound(schema, word, path) % 1
            )
            if (
                is_rough
                or isinstance(schema[word], bool)
                or (word == "pattern" and not self._can_hold(schema[word]))
            ):
                self.is_partial = True
            else:
                value = schema[word] if word == "pattern" else leaf_types.bound(schema, word, path)
                rules[CONSTRAINTS[kind][word]] = value
        return rules

    def _can_hold(self, pattern: Any) -> bool:
        """pydantic compiles `\\w` for all of Unicode, at some 60 KB each time that it repeats."""
        if not isinstance(pattern, str):
            return False
        self._pattern_parts += unrolled_size(pattern) // (1 if _WIDE_CLASS.search(pattern) else 50)
        return self._pattern_parts <= _MOST_PATTERN_PARTS and leaf_types.is_usable_pattern(pattern)

    def _union(self, schema: Schema, word: str, path: Path) -> Any:
        listed = schema[word]
        if not isinstance(listed, list) or not listed:
            raise SpecError("expected a list of schemas", (*path, word))
        tag = schema.get("discriminator")
        is_tagged = isinstance(tag, dict) and "mapping" in tag and self._all_have(listed, tag)
        is_exact = word == "anyOf" or len(listed) == 1 or is_tagged
        self._hold(schema, {word} if is_exact else set())
        listed = listed[:1] if word == "allOf" else listed
        if isinstance(kind := schema.get("type"), str):
            listed = [
                {"type": kind, **each} if isinstance(each, dict) and "$ref" not in each else each
                for each in listed
            ]
        union = _Union[tuple(self._build(each, (*path, word, i)) for i, each in enumerate(listed))]
        if not (is_tagged and tag):
            return union
        first = keywords.resolve(self._root, listed[0].get("$ref")) or listed[0]
        key = tag["propertyName"]
        name = leaf_types.field_name(key, first.get("properties", {}).get(key, {}), set())
        return _Annotated[union, Field(discriminator=name)]

    def _all_have(self, members: list[Any], tag: Schema) -> bool:
        """Whether each member has fixed values under the tag's key."""
        schemas = [keywords.resolve(self._root, each.get("$ref")) or each for each in members]
        tags = [each.get("properties", {}).get(tag["propertyName"], {}) for each in schemas]
        return all(each.keys() & {"const", "enum"} for each in tags)

    def _array(self, schema: Schema, path: Path, rules: dict[str, Any]) -> Any:
        if isinstance(schema.get("items"), list):
            return self._left_to_rules(list[Any])
        if "prefixItems" in schema:
            size = len(schema["prefixItems"])
            is_closed = rules.get("max_length") == size or schema.get("items") is False
            if not (is_closed and rules.get("min_length") == size):
                return self._left_to_rules(list[Any])
            rules.clear()
            listed = enumerate(schema["prefixItems"])
            members = tuple(self._build(each, (*path, "prefixItems", i)) for i, each in listed)
            return GenericAlias(tuple, members)
        item = self._build(schema.get("items", True), (*path, "items"))
        python = schema.get("x-python")
        if python in ("set", "frozenset"):
            return GenericAlias((set if python == "set" else frozenset), item)
        built = GenericAlias(tuple, (item, ...)) if python == "tuple" else GenericAlias(list, item)
        is_unique = leaf_types.flag(schema, "uniqueItems", path)
        return _Annotated[built, AfterValidator(leaf_types.require_unique)] if is_unique else built

    def _map(self, schema: Schema, path: Path) -> Any:
        word = "x-keys" if "x-keys" in schema else "propertyNames"
        keys = schema.get(word, {})
        if "patternProperties" in schema or not isinstance(keys, dict):
            return self._left_to_rules(dict[str, Any])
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
        self._records += 1
        if self._records > _MOST_MODELS:
            return self._left_to_rules(dict[str, Any])
        properties = properties_of(schema)
        is_open = not schema.keys().isdisjoint(_OPENING)
        if "patternProperties" in schema or (is_open and extra is None):
            extra = True
        if undeclared := [str(key) for key in required if str(key) not in properties]:
            self.is_partial |= extra not in (None, True)
        options = {name: True for name in keywords.CONFIG if name in schema.get("x-config", ())}
        config: Any = ConfigDict(title=title, protected_namespaces=(), **options)  # type: ignore[typeddict-item]
        # An object that declares no properties keeps all its keys.
        if extra is not None or not properties:
            config["extra"] = "forbid" if extra is False else "allow"
        is_dict = schema.get("x-python") == "TypedDict"
        annotations: dict[str, Any] = {}
        for key, member in (properties | dict.fromkeys(undeclared, True)).items():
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


def _fits_type(schema: Schema) -> bool:
    """Whether the options are all of the declared type, so that it adds nothing."""
    kinds = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}
    wanted = kinds.get(str(schema.get("type")), ())
    return all(type(each) in wanted for each in leaf_types.declared_options(schema, ()))


class _Resolved:
    """Lends a type the schema of a root model whose forward references are resolved."""

    def __init__(self, holder: Any) -> None:
        self._holder = holder

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler.resolve_ref_schema(handler.generate_schema(self._holder))["schema"]
