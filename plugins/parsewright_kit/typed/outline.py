"""A type as format instructions describe it, in no particular syntax.

A model copies what it is shown, so an outline holds no sample data and no JSON Schema.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from parsewright.language import wording
from parsewright_kit.typed.stored.keywords import Schema, properties_of, resolve

_BOUNDS = {"minimum": ">=", "maximum": "<=", "exclusiveMinimum": ">", "exclusiveMaximum": "<"}
_WORDED_RULES = (
    *("multipleOf", "minLength", "maxLength", "pattern"),
    *("minItems", "maxItems", "x-decimal-places"),
)
_FORMATS = {"date": "YYYY-MM-DD", "date-time": "YYYY-MM-DDThh:mm:ss", "time": "hh:mm:ss"}
_NESTING = {"properties", "items", "prefixItems", "additionalProperties", "anyOf", "oneOf"}
_NULL = {"type": "null"}
# A schema that uses one definition many times over must not make the text explode.
_MOST_PARTS = 2000


@dataclass(frozen=True)
class Outline:
    kind: Literal["value", "record", "list", "tuple", "map", "union"]
    name: str = ""
    """A value's type, such as "integer", or an object's title."""
    parts: Sequence[Outline] = ()
    """A record's fields, a list's item, a map's key and value, or a tuple's or union's members."""
    key: str = ""
    """A field's key, or the whole type's title."""
    notes: str = ""
    """The description and constraints, on one line."""

    @classmethod
    def of(cls, schema: Schema, language: str) -> Outline:
        builder = _Builder(schema, language)
        root = builder.resolved(schema)
        about = _one_line(root.get("description") or "")
        return replace(builder.build(root), key=_title(root), notes=about)

    @property
    def without_null(self) -> Outline:
        """What an optional value is when it is given."""
        members = [part for part in self.parts if part.name != "null"]
        return members[0] if self.kind == "union" and len(members) == 1 else self

    @property
    def inline(self) -> str:
        """The form on one line."""
        return " ".join(self.as_json().split())

    def as_json(self, indent: str = "") -> str:
        if self.kind == "record":
            lines = [
                f"{indent}  {_quoted(field.key)}: {field.as_json(indent + '  ')}"
                + "," * (field is not self.parts[-1])
                + field.comment(" // ")
                for field in self.parts
            ]
            return "\n".join(["{", *lines, indent + "}"])
        forms = [part.as_json(indent) for part in self.parts]
        if self.kind == "union":
            return " | ".join(dict.fromkeys(forms))
        if self.kind == "map":
            return f"{{{': '.join(forms)}}}"
        return self.name if self.kind == "value" else f"[{', '.join(forms)}]"

    def comment(self, opener: str) -> str:
        """The notes after a comment's opener, if there are any."""
        return opener + self.notes if self.notes else ""


class _Builder:
    def __init__(self, root: Schema, language: str) -> None:
        self._root = root
        self._language = language
        self._open: list[int] = []
        self._room = _MOST_PARTS

    def resolved(self, schema: Any) -> Schema:
        for _ in range(16):
            if not isinstance(schema, dict):
                break
            if "$ref" not in schema and "allOf" not in schema:
                return schema
            if "properties" in schema:
                return schema
            if "$ref" in schema:
                schema = resolve(self._root, schema["$ref"])
            else:
                parts = [self.resolved(each) for each in schema["allOf"]]
                schema = _joined(parts) if len(parts) > 1 else next(iter(parts), {})
        return {}

    def build(self, schema: Any) -> Outline:
        schema = self.resolved(schema)
        self._room -= 1
        if id(schema) in self._open or (self._room < 0 and schema.keys() & _NESTING):
            return Outline("value", self._text("as above", _title(schema)))
        self._open.append(id(schema))
        outline = self._build(schema)
        self._open.pop()
        return outline

    def _build(self, schema: Schema) -> Outline:
        if "enum" in schema or "const" in schema:
            options = schema.get("enum") or [schema.get("const")]
            return Outline("value", " | ".join(map(_quoted, options)))
        members = schema.get("anyOf") or schema.get("oneOf")
        if members and not schema.get("properties"):
            return Outline("union", parts=[*map(self.build, members)])
        if properties := properties_of(schema):
            fields = [self._field(key, member, schema) for key, member in properties.items()]
            return Outline("record", str(schema.get("title", "")), fields)
        if isinstance(leading := schema.get("prefixItems", schema.get("items")), list):
            return Outline("tuple", parts=[*map(self.build, leading)])
        kind = schema.get("type", "array" if "items" in schema else "any")
        if isinstance(kind, list):
            return Outline("union", parts=[self._of_kind(schema, each or "null") for each in kind])
        return self._of_kind(schema, kind)

    def _of_kind(self, schema: Schema, kind: str) -> Outline:
        if kind == "array":
            return Outline("list", parts=[self.build(schema.get("items"))])
        if kind == "object":
            sides = schema.get("x-keys", {"type": "string"}), schema.get("additionalProperties")
            return Outline("map", str(schema.get("title", "")), [*map(self.build, sides)])
        return Outline("value", kind)

    def _field(self, key: str, member: Any, owner: Schema) -> Outline:
        notes = [_one_line(member.get("description") or "")] if isinstance(member, dict) else []
        schema = self._without_null(member)
        options = schema.get("enum", ())
        if len(options) > 1 and all(isinstance(option, str) for option in options):
            # A small model copies `"a" | "b"` whole, so the choice goes into the notes.
            notes.append(self._text("or").join(map(_quoted, options)))
            is_nullable = _NULL in self.resolved(member).get("anyOf", [])
            member = {"type": ["string", "null"] if is_nullable else "string"}
        else:
            notes += [*self._rules(schema), *self._rules(self._without_null(schema.get("items")))]
        if schema.get("uniqueItems"):
            notes.append(self._text("uniqueItems"))
        form = self.build(member)
        if form.kind == "union" and any(part.kind != "value" for part in form.parts):
            # A small model copies `{...} | null` whole, so the other forms go into the notes.
            form, *others = sorted(form.parts, key=lambda part: part.name == "null")
            is_implied = key not in owner.get("required", ())
            shown = [part.inline for part in others if not (is_implied and part.name == "null")]
            notes.append("".join(self._text("or") + each for each in shown).strip())
        if key not in owner.get("required", ()):
            notes.append(self._text("optional"))
        return replace(form, key=key, notes="; ".join(filter(None, notes)))

    def _rules(self, schema: Schema) -> list[str]:
        if "prefixItems" in schema:
            return []
        form = schema.get("format", "") if schema.get("type") == "string" else ""
        return [
            _FORMATS.get(str(form), str(form)),
            *(
                f"{sign} {_bound(schema[word])}"
                for word, sign in _BOUNDS.items()
                if type(schema.get(word, True)) is not bool
            ),
            *(self._text(word, _bound(schema[word])) for word in _WORDED_RULES if word in schema),
        ]

    def _without_null(self, schema: Any) -> Schema:
        schema = self.resolved(schema)
        members = [each for each in schema.get("anyOf", []) if each != _NULL]
        return self.resolved(members[0]) if len(members) == 1 else schema

    def _text(self, name: str, value: Any = None) -> str:
        return wording(self._language, f"outline.{name}").format(value=value)


def _joined(parts: list[Schema]) -> Schema:
    joined = {word: value for part in reversed(parts) for word, value in part.items()}
    joined["properties"] = {
        key: each for part in parts for key, each in properties_of(part).items()
    }
    joined["required"] = [key for part in parts for key in part.get("required", ())]
    return joined


def _title(schema: Schema) -> str:
    return _one_line(schema.get("title", "result"))


def _quoted(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _bound(value: Any) -> Any:
    """A database may turn 2.0 into 2, and the text must not change with it."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _one_line(text: Any) -> str:
    return " ".join(str(text).split())
