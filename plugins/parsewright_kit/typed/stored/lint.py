"""Finds what is wrong with a schema, all at once, before anything is built from it."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from parsewright import SpecError
from parsewright.errors import Path, did_you_mean, excerpt
from parsewright_kit.patterns import unrolled_size
from parsewright_kit.typed.stored import keywords, leaf_types
from parsewright_kit.typed.stored.keywords import ASSERTIONS, CONSTRAINTS, NOTES, NUMBERS, Schema

_MOST_IN_PLACE = 20_000
_MOST_PATTERN_PARTS = 200_000
_UNICODE_CLASS_COST = 200
_BY_LETTERS = {word.lower(): word for word in ASSERTIONS if not word.startswith(("x-", "$"))}


def check_schema(root: Schema) -> None:
    placed = list(keywords.placed_subschemas(root))
    targets = {id(keywords.resolve(root, schema.get("$ref"))) for schema, _ in placed}
    faults = [fault for each in placed for fault in _faults(*each, targets)]
    if faults:
        raise SpecError.of_all(faults[:50])
    _InPlace(root).check(placed)
    patterns = (each for schema, _ in placed for each in _patterns(schema))
    if sum(map(_pattern_cost, set(patterns))) > _MOST_PATTERN_PARTS:
        raise SpecError(f"the patterns repeat past the limit of {_MOST_PATTERN_PARTS:,} parts")


def _faults(schema: Schema, path: Path, targets: set[int]) -> Iterator[SpecError]:
    for word, value in schema.items():
        try:
            reason = (
                _fault(schema, word, value, is_root=not path) if id(value) not in targets else None
            )
            if word in NUMBERS and not (word.startswith("exclusive") and isinstance(value, bool)):
                leaf_types.bound(schema, word, path)
        except SpecError as error:
            reason = error.reason
        if reason:
            yield SpecError(reason, (*path, word))


def _fault(schema: Schema, word: str, value: Any, *, is_root: bool) -> str | None:
    if word == "type":
        kinds = value if isinstance(value, list) else [value]
        unknown = [kind for kind in kinds if kind is not None and str(kind) not in CONSTRAINTS]
        hint = unknown and did_you_mean(str(unknown[0]), CONSTRAINTS)
        return f"unknown type {excerpt(unknown[0])}; {hint}" if unknown else None
    if word == "patternProperties" and value and not isinstance(value, dict):
        return f"expected an object, found {excerpt(value)}"
    if word == "required":
        return _fault_in_required(schema, value)
    if word in ASSERTIONS or word in NOTES or word.startswith("x-"):
        return None
    is_field = isinstance(value, dict) and str(value.get("type")) in CONSTRAINTS
    if (meant := _meant(word)) and meant not in schema:
        return f"unknown keyword; did you mean {meant!r}?"
    is_bare = schema.keys().isdisjoint({*ASSERTIONS, "contentSchema"} - {"type", "required"})
    if is_field and is_bare and is_root:
        return "unknown keyword; a field belongs under 'properties'"
    return None


def _fault_in_required(schema: Schema, required: Any) -> str | None:
    if not isinstance(required, list):
        return "name a required property in its object's list, `required: [...]`"
    properties = schema.get("properties")
    if not isinstance(properties, dict) or not schema.keys().isdisjoint(keywords.IN_PLACE):
        return None
    spare = [key for key in properties if key not in set(map(str, required))][:200]
    for key in [str(key) for key in required if str(key) not in properties][:20]:
        if meant := get_close_matches(key, spare, 1, 0.75):
            return f"{excerpt(key)} is not a property; did you mean {excerpt(meant[0])}?"
    return None


@lru_cache(1024)
def _meant(word: str) -> str | None:
    """The assertion that an unknown keyword is a slip for. Any other is a note."""
    letters = re.sub(r"[_ -]", "", word[:40].lower())
    if letters in ("min", "max", "ref"):
        return "$ref" if letters == "ref" else f"{letters}imum"
    near = [
        each for each in _BY_LETTERS if abs(len(each) - len(letters)) < 3 and each[0] == letters[:1]
    ]
    found = get_close_matches(letters, near, 1, 0.75 if len(letters) < 6 else 0.84)
    return _BY_LETTERS[found[0]] if found else None


def _patterns(schema: Schema) -> list[str]:
    given = [schema.get("pattern"), *(schema.get("patternProperties") or ())]
    return [each for each in given if isinstance(each, str)]


def _pattern_cost(pattern: str) -> int:
    return unrolled_size(pattern) * (_UNICODE_CLASS_COST if "\\p" in pattern.lower() else 1)


class _InPlace:
    """Counts the schemas that apply to one value. References can double that at each step."""

    def __init__(self, root: Schema) -> None:
        self._root = root
        self._sizes: dict[int, int | None] = {}

    def check(self, placed: list[tuple[Schema, Path]]) -> None:
        for schema, path in reversed(placed):
            if self._size(schema, path) > _MOST_IN_PLACE:
                reason = f"references unfold past the limit of {_MOST_IN_PLACE:,} schemas"
                raise SpecError(reason, path)

    def _size(self, schema: Any, path: Path) -> int:
        if not isinstance(schema, dict):
            return 1
        if id(schema) not in self._sizes:
            self._sizes[id(schema)] = None
            parts = [keywords.resolve(self._root, schema["$ref"])] if "$ref" in schema else []
            for member in filter(None, map(schema.get, keywords.IN_PLACE)):
                parts += member if isinstance(member, list) else [member]
            self._sizes[id(schema)] = 1 + sum(self._size(part, path) for part in parts)
        if (size := self._sizes[id(schema)]) is None:
            raise SpecError("this reference leads back to itself", path)
        return size
