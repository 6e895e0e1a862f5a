"""Rewrites a JSON Schema to meet the rules of a provider's structured output."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from parsewright import SpecError
from parsewright.errors import Path, format_path

__all__ = ["WRAPPER_KEY", "Dialect"]

Schema = dict[str, Any]

WRAPPER_KEY = "result"
"""Holds a value whose schema may not stand at the root."""

_STRUCTURE = {"type", "description", "enum", "required", "$ref"}
_SILENT = {"title", "examples", "discriminator", "propertyOrdering", "nullable", "deprecated"}
_NULL = {"type": "null"}
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}


@dataclass(frozen=True)
class Dialect:
    """What a provider accepts. Any other rule moves into the description."""

    provider: str
    keywords: Collection[str]
    formats: Collection[str] = ()
    is_closed: bool = True
    """Whether each object must list all its keys, and each value have a type."""
    requires_all: bool = False
    """Whether each key must be given. An optional one may then be null."""
    recursion: str = "any"
    """Where a type may hold itself: "any", "optional" (under an optional key) or "none"."""
    unsafe_pattern: str = "(?!)"
    """Finds what the provider's regular expressions lack."""
    most: Mapping[str, int] = field(default_factory=dict)
    """Its limits, on "properties", "levels", "options" and "characters"."""

    def convert(self, schema: Schema) -> Schema:
        """The schema with an object at its root, or a `SpecError` that names the field."""
        return _Conversion(self, schema).root()


class _Conversion:
    def __init__(self, dialect: Dialect, source: Schema) -> None:
        self._dialect = dialect
        self._source = source
        self._names: dict[str, str] = {}
        self._definitions: dict[str, Schema] = {}
        self._open: dict[str, int] = {}
        """For each reference that is being converted, how many optional keys lead to it."""
        self._optional = 0
        self._counts: Counter[str] = Counter()

    def root(self) -> Schema:
        source = self._merged(self._source, follows=True)
        if not source.keys() - _SILENT - {"$defs", "definitions"}:
            source = {"type": "object"}
        if source.get("type") != "object" or "anyOf" in source or "oneOf" in source:
            source = {"type": "object", "properties": {WRAPPER_KEY: source}}
            source["required"] = [WRAPPER_KEY]
        converted = self._convert(source, ())
        return {**converted, "$defs": self._definitions} if self._definitions else converted

    def _convert(self, source: Any, path: Path) -> Schema:
        schema = self._merged(source if isinstance(source, dict) else {})
        if "const" in schema:
            schema["enum"] = [schema.pop("const")]
        if "$ref" in schema:
            target = {"$ref": self._reference(schema.pop("$ref"), path)}
            # No provider takes keywords beside a reference.
            notes = self._described(schema, {})
            return {"anyOf": [target], **notes} if notes else target
        members = schema.pop("anyOf", None) or schema.pop("oneOf", None)
        if members and not schema.keys() & {"properties", "items"}:
            shared = {"type": schema.pop("type")} if "type" in schema else {}
            members = [{**shared, **each} if isinstance(each, dict) else shared for each in members]
            converted = {"anyOf": [self._convert(each, path) for each in members]}
            return self._described(schema, converted)
        schema |= {"anyOf": members} if members else {}
        if isinstance(kinds := schema.get("type"), list) and "enum" not in schema:
            about = {"description": schema.pop("description")} if "description" in schema else {}
            each = [_NULL if kind == "null" else {**schema, "type": kind} for kind in kinds]
            return {"anyOf": [self._convert(member, path) for member in each], **about}
        return self._described(schema, self._structure(schema, path))

    def _structure(self, schema: Schema, path: Path) -> Schema:
        """Take from `schema` the keywords that say what kind of value it is."""
        kind = schema.pop("type", None) or _implied_type(schema)
        if kind is None and self._dialect.is_closed:
            raise self._cannot("a value of any type", path)
        converted: Schema = {"type": kind} if kind else {}
        if "enum" in schema:
            converted["enum"] = schema.pop("enum")
            self._count(path, options=len(converted["enum"]))
            self._count(path, characters=sum(len(str(each)) for each in converted["enum"]))
        if kind == "object":
            converted |= self._object(schema, path)
        elif kind == "array":
            converted |= self._array(schema, path)
        return converted

    def _object(self, schema: Schema, path: Path) -> Schema:
        properties, required = schema.pop("properties", None), schema.pop("required", [])
        extra = schema.pop("additionalProperties", True)
        if sum(isinstance(step, str) for step in path) >= self._dialect.most.get("levels", 999):
            raise self._cannot(f"more than {self._dialect.most['levels']} levels", path)
        is_map = properties is None or isinstance(extra, dict) or "patternProperties" in schema
        is_map &= extra is not False or "patternProperties" in schema
        if is_map and self._dialect.is_closed:
            raise self._cannot("a map with keys of the model's choosing", path)
        self._count(path, properties=len(properties or ()))
        self._count(path, characters=sum(map(len, properties or ())))
        members = {
            key: self._member(member, (*path, key), key in required)
            for key, member in (properties or {}).items()
        }
        converted: Schema = {} if is_map and not members else {"properties": members}
        if "properties" in converted:
            listed = [key for key in members if self._dialect.requires_all or key in required]
            converted["required"] = listed
        if isinstance(extra, dict) and extra:
            return {**converted, "additionalProperties": self._member(extra, path, False)}
        return {**converted, "additionalProperties": is_map}

    def _member(self, schema: Any, path: Path, is_required: bool) -> Schema:
        self._optional += not is_required
        converted = self._convert(schema, path)
        self._optional -= not is_required
        if is_required or not self._dialect.requires_all:
            return converted
        about = {"description": converted.pop("description")} if "description" in converted else {}
        members = converted.get("anyOf", [converted])
        return {"anyOf": members if _NULL in members else [*members, _NULL], **about}

    def _array(self, schema: Schema, path: Path) -> Schema:
        leading, items = schema.get("prefixItems"), schema.pop("items", {})
        if not leading:
            return {"items": self._convert(items, (*path, 0))}
        members = [self._convert(each, (*path, index)) for index, each in enumerate(leading)]
        if "prefixItems" in self._dialect.keywords:
            del schema["prefixItems"]
            return {"prefixItems": members}
        distinct = list({json.dumps(each): each for each in members}.values())
        return {"items": distinct[0] if len(distinct) == 1 else {"anyOf": distinct}}

    def _reference(self, ref: str, path: Path) -> str:
        if ref in self._open:
            is_optional = self._optional > self._open[ref]
            if self._dialect.recursion not in ("any", "optional" if is_optional else "any"):
                raise self._cannot("a type that holds itself", path)
        elif ref not in self._names:
            name = re.sub(r"[^\w.-]", "_", ref.rpartition("/")[2]).replace("#", "") or "root"
            taken = name in self._names.values()
            self._names[ref] = f"{name}{len(self._names)}" if taken else name
            self._open[ref] = self._optional
            self._definitions[self._names[ref]] = self._convert(self._target(ref), path)
            del self._open[ref]
        return f"#/$defs/{self._names[ref]}"

    def _target(self, ref: str) -> Any:
        from parsewright_kit.typed.stored.keywords import resolve

        return resolve(self._source, ref)

    def _merged(self, schema: Schema, *, follows: bool = False) -> Schema:
        """A copy with the parts of `allOf`, and perhaps a reference's target, written into it."""
        merged = dict(schema)
        parts = merged.pop("allOf", [])
        if follows and "$ref" in merged:
            parts = [self._target(merged.pop("$ref")), *parts]
        for each in (each for each in parts if isinstance(each, dict)):
            part = self._merged(each, follows=follows or len(parts) > 1 or "properties" in merged)
            for word in ("properties", "required"):
                if word in merged and word in part:
                    own, other = merged[word], part[word]
                    merged[word] = {**other, **own} if word == "properties" else [*other, *own]
            merged = {**part, **merged}
        return merged

    def _described(self, rest: Schema, converted: Schema) -> Schema:
        """Add the rules that are left: as keywords where they are accepted, or else in words."""
        notes = [str(rest["description"])] if rest.get("description") else []
        for word, value in _rules(rest):
            if "type" in converted and self._accepts(word, value):
                converted[word] = value
            else:
                notes.append(f"{word}: {json.dumps(value, ensure_ascii=False)}")
        return {**converted, "description": "; ".join(notes)} if notes else converted

    def _accepts(self, word: str, value: Any) -> bool:
        dialect = self._dialect
        if word == "format":
            return value in dialect.formats
        if word == "pattern" and re.search(dialect.unsafe_pattern, value):
            return False
        return word in dialect.keywords or f"{word}={value}" in dialect.keywords

    def _count(self, path: Path, **amounts: int) -> None:
        self._counts.update(amounts)
        for what, most in self._dialect.most.items():
            if self._counts[what] > most:
                raise self._cannot(f"more than {most:,} {what} in one schema", path)

    def _cannot(self, what: str, path: Path) -> SpecError:
        place = format_path(path) if path else "the whole value"
        return SpecError(f"{self._dialect.provider} cannot be asked for {what}, as in {place}")


def _rules(schema: Schema) -> Iterator[tuple[str, Any]]:
    for word, value in schema.items():
        is_silent = word in _SILENT or word in _STRUCTURE or word.startswith(("$", "x-"))
        if not (is_silent or word == "definitions" or (word == "default" and value is None)):
            yield word, value


def _implied_type(schema: Schema) -> Any:
    if "enum" in schema:
        kinds = sorted({_JSON_TYPES.get(type(each), "object") for each in schema["enum"]})
        return kinds[0] if len(kinds) == 1 else kinds
    return "object" if "properties" in schema else "array" if "items" in schema else None
