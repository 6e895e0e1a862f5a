"""Format instructions for a schema: a compact sketch of the type, with quoted keys.

A model copies what it is shown, so the sketch holds no sample data and no JSON Schema.
"""

import json
from typing import Any

from parsewright_plugins.schema import keywords
from parsewright_plugins.schema.keywords import Schema, properties_of

_REQUESTS = {
    "json": {
        "en": "Reply with only JSON of this form, filled in:",
        "zh": "请只输出如下格式的 JSON，并用中文填写内容：",
    },
    "yaml": {
        "en": "Reply with only YAML that has this structure, filled in:",
        "zh": "请只输出如下结构的 YAML，并用中文填写内容：",
    },
    "xml": {
        "en": "Reply with only XML of this form, filled in:",
        "zh": "请只输出如下格式的 XML，并用中文填写内容：",
    },
}
_WORDS = {
    "en": {
        "optional": "optional",
        "repeat": "repeat for each",
        "unique": "no repeats",
        "or": " or ",
    },
    "zh": {"optional": "可选", "repeat": "可重复", "unique": "不重复", "or": " 或 "},
}
_RULES = {
    "minimum": (">= {}", ">= {}"),
    "maximum": ("<= {}", "<= {}"),
    "exclusiveMinimum": ("> {}", "> {}"),
    "exclusiveMaximum": ("< {}", "< {}"),
    "multipleOf": ("multiple of {}", "{} 的倍数"),
    "minLength": ("at least {} characters", "至少 {} 个字符"),
    "maxLength": ("at most {} characters", "最多 {} 个字符"),
    "pattern": ("matches {}", "匹配 {}"),
    "minItems": ("at least {} items", "至少 {} 项"),
    "maxItems": ("at most {} items", "最多 {} 项"),
    "x-decimal-places": ("at most {} decimal places", "最多 {} 位小数"),
}
_FORMATS = {"date": "YYYY-MM-DD", "date-time": "YYYY-MM-DDThh:mm:ss", "time": "hh:mm:ss"}


def instructions(schema: Schema, language: str, syntax: str = "json") -> str:
    writer = _Sketch(schema, language)
    if syntax == "xml":
        body = "\n".join(writer.xml(schema, writer.title(schema), ""))
    else:
        body = "\n".join(writer.yaml(schema, "")) if syntax == "yaml" else writer.json(schema, "")
    about = _one_line(writer.resolved(schema).get("description") or "")
    return "\n".join(filter(None, [about, _REQUESTS[syntax][language], body]))


def sketch(schema: Schema, language: str) -> str:
    """A type's description and its JSON form, with no request around them."""
    writer = _Sketch(schema, language)
    about = _one_line(writer.resolved(schema).get("description") or "")
    return f"({about}) {writer.json(schema, '')}" if about else writer.json(schema, "")


class _Sketch:
    def __init__(self, root: Schema, language: str) -> None:
        self._root = root
        self._language = language
        self._open: list[int] = []
        # A schema that uses one definition many times over must not make the text explode.
        self._room = 2000

    def resolved(self, schema: Any) -> Schema:
        for _ in range(16):
            if not isinstance(schema, dict):
                break
            if "$ref" not in schema and "allOf" not in schema:
                return schema
            schema = (
                keywords.resolve(self._root, schema["$ref"])
                if "$ref" in schema
                else schema["allOf"][0]
            )
        return {}

    def title(self, schema: Any) -> str:
        return _one_line(self.resolved(schema).get("title", "result"))

    def json(self, schema: Any, indent: str) -> str:
        schema = self.resolved(schema)
        if not self._enter(schema):
            return f"<{self.title(schema)}, as above>" if self._language == "en" else "<同上>"
        form = self._json(schema, indent)
        self._open.pop()
        return form

    def _json(self, schema: Schema, indent: str) -> str:
        if "enum" in schema or "const" in schema:
            return " | ".join(map(_quoted, schema.get("enum") or [schema.get("const")]))
        if members := schema.get("anyOf") or schema.get("oneOf"):
            return " | ".join(dict.fromkeys(self.json(member, indent) for member in members))
        if properties := self._fields(schema):
            lines = []
            for number, (key, member) in enumerate(properties.items(), 1):
                comma = "," if number < len(properties) else ""
                line = f"{indent}  {_quoted(key)}: {self.json(member, indent + '  ')}{comma}"
                lines.append(_noted(line, " //", self._notes(member, key, schema)))
            return "\n".join(["{", *lines, indent + "}"])
        if "prefixItems" in schema:
            return f"[{', '.join(self.json(item, indent) for item in schema['prefixItems'])}]"
        kinds = schema.get("type", "array" if "items" in schema else "any")
        kinds = kinds if isinstance(kinds, list) else [kinds]
        return " | ".join(self._kind(schema, kind, indent) for kind in kinds)

    def _kind(self, schema: Schema, kind: str, indent: str) -> str:
        if kind == "array":
            return f"[{self.json(schema.get('items'), indent)}]"
        if kind == "object":
            keys = self.json(schema.get("x-keys", {"type": "string"}), indent)
            return f"{{{keys}: {self.json(schema.get('additionalProperties'), indent)}}}"
        return kind

    def yaml(self, schema: Any, indent: str) -> list[str]:
        inner = self._without_null(schema)
        is_nested = "properties" in inner or "items" in inner
        if not (is_nested and self._enter(inner)):
            return [indent + " ".join(self.json(schema, "").split())]
        lines = []
        if "items" in inner:
            first, *rest = self.yaml(inner["items"], indent + "  ")
            lines = [f"{indent}- {first.lstrip()}", *rest]
        for key, member in self._fields(inner).items():
            below = self.yaml(member, indent + "  ")
            shape = self._without_null(member)
            inline = "" if "properties" in shape or "items" in shape else " " + below.pop().lstrip()
            name = key if key.isidentifier() else _quoted(key)
            lines += [
                _noted(f"{indent}{name}:{inline}", " #", self._notes(member, key, inner)),
                *below,
            ]
        self._open.pop()
        return lines

    def xml(self, schema: Any, tag: str, indent: str, notes: str = "") -> list[str]:
        inner = self._without_null(schema)
        if "items" in inner and indent and self._enter(inner):
            repeat = _WORDS[self._language]["repeat"]
            lines = self.xml(inner["items"], tag, indent, "; ".join(filter(None, [notes, repeat])))
            self._open.pop()
            return lines
        comment = f" <!-- {notes} -->" if notes else ""
        members = self._fields(inner) or ({"item": inner} if "items" in inner else {})
        if not members or ("properties" in inner and not self._enter(inner)):
            return [f"{indent}<{tag}>{' '.join(self.json(schema, '').split())}</{tag}>{comment}"]
        lines = [f"{indent}<{tag}>{comment}"]
        for key, member in members.items():
            lines += self.xml(member, key, indent + "  ", self._notes(member, key, inner))
        if "properties" in inner:
            self._open.pop()
        return [*lines, f"{indent}</{tag}>"]

    def _fields(self, schema: Schema) -> dict[str, Any]:
        return {key: self._with_options_noted(each) for key, each in properties_of(schema).items()}

    def _with_options_noted(self, member: Any) -> Any:
        """Move a field's choice of words into its note: a small model copies `"a" | "b"` whole."""
        inner = self._without_null(member)
        options = inner.get("enum", ())
        if len(options) < 2 or not all(isinstance(option, str) for option in options):
            return member
        choice = _WORDS[self._language]["or"].join(map(_quoted, options))
        about = _one_line(member.get("description") or "")
        is_nullable = {"type": "null"} in self.resolved(member).get("anyOf", [])
        return {
            "type": ["string", "null"] if is_nullable else "string",
            "description": f"{about}; {choice}" if about else choice,
        }

    def _enter(self, schema: Schema) -> bool:
        self._room -= 1
        if id(schema) in self._open or (self._room < 0 and "$ref" in str(schema)):
            return False
        self._open.append(id(schema))
        return True

    def _without_null(self, schema: Any) -> Schema:
        schema = self.resolved(schema)
        members = [each for each in schema.get("anyOf", []) if each != {"type": "null"}]
        return self.resolved(members[0]) if len(members) == 1 else schema

    def _notes(self, member: Any, key: str, owner: Schema) -> str:
        """A field's description and constraints."""
        words, schema = _WORDS[self._language], self._without_null(member)
        notes = [_one_line(member.get("description") or "")] if isinstance(member, dict) else []
        for each in (schema, self._without_null(schema.get("items"))):
            if each.get("type") == "string" and "format" in each:
                notes.append(_FORMATS.get(each["format"]) or each["format"])
            notes += [
                wording[self._language == "zh"].format(_bound(each[word]))
                for word, wording in _RULES.items()
                if word in each and "prefixItems" not in each
            ]
        notes += [words["unique"]] if schema.get("uniqueItems") else []
        if "properties" in owner and key not in owner.get("required", ()):
            notes.append(words["optional"])
        return "; ".join(filter(None, notes))


def _noted(line: str, marker: str, notes: str) -> str:
    return f"{line}{marker} {notes}" if notes else line


def _quoted(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _bound(value: Any) -> Any:
    """A database may turn 2.0 into 2, and the text must not change with it."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _one_line(text: Any) -> str:
    return " ".join(str(text).split())
