"""The fast path of fitting: hands JSON that needs no conversion straight to pydantic."""

import json
import math
import re
from decimal import Decimal
from typing import Any

from pydantic_core import SchemaValidator

from parsewright_kit.json.strict import check_keys, decode
from parsewright_kit.typed.compiler import Compiler, Node
from parsewright_kit.typed.conversions import fold
from parsewright_kit.typed.key_count import key_counter

TYPE_NAME = "string"
"""What a model writes for each value when it copies the instructions."""
_QUOTED_TYPE_NAME = f'"{TYPE_NAME}"'

_ECHO_REACH = 2000  # A copy of the instructions shows in its first member.
_WIDE = 100
_MOST_COPIED = 2_000_000

Validated = tuple[Any, bool] | None
"""The value and whether keys were ignored. After None, the shapes do the work."""


class DirectValidation:
    def __init__(
        self,
        node: Node,
        validator: SchemaValidator,
        notes: Compiler,
        *,
        gives_data: bool,
        rules: Any,
    ) -> None:
        self.context: Any = None
        self._validator = validator
        self._gives_data = gives_data
        self._is_plain_data = notes.is_plain_data and not gives_data
        # For each field that is missing, pydantic keeps a copy of the object that lacks it.
        self._longest = _MOST_COPIED // notes.most_fields if notes.most_fields > _WIDE else math.inf
        self._lax_spelling = (
            re.compile("|".join(notes.lax_spellings)) if notes.lax_spellings else None
        )
        # Forbidding extra keys is how one that would be dropped is noticed.
        self._extra: Any = "forbid" if notes.drops_keys else None
        self._may_ignore_keys = notes.drops_keys and not notes.minds_unknown_keys
        self._is_usable = not (
            notes.has_open_records and (notes.drops_keys or notes.minds_unknown_keys)
        )
        self._more_rules = rules if rules and rules.is_needed else None
        is_enough = not (gives_data or self._more_rules)
        self._count_keys = key_counter(node, notes.definitions) if is_enough else None
        self._is_number = is_enough and node["type"] in ("int", "float")

    def from_text(self, source: str) -> Validated:
        """Validate in one pass, where the value will show that no key was given twice."""
        may_be_echo = _QUOTED_TYPE_NAME in source[:_ECHO_REACH]
        if self._count_keys is None or may_be_echo or self._may_be_misread(source):
            return None
        try:
            value = self._validator.validate_json(
                source, strict=True, extra=self._extra, context=self.context
            )
            check_keys(source, self._count_keys(value))
        except Exception:
            return None
        return value, False

    def from_number(self, number: Decimal) -> Validated:
        """Validate a number for a type that is just `int` or `float`, with any bounds."""
        if not self._is_number:
            return None
        try:
            return self._validator.validate_json(str(number), strict=True), False
        except ValueError:
            return None

    def from_data(self, data: Any, source: str, *, is_mended: bool) -> Validated:
        """Validate decoded JSON. `source` is its text, before any mend."""
        if not self._is_usable or (type(data) is dict and TYPE_NAME in data.values()):
            return None
        if self._more_rules and self._more_rules.faults(data):
            return None
        if is_mended and (self._lax_spelling or not self._is_plain_data):
            source = json.dumps(data)
        if self._may_be_misread(source):
            return None
        for extra in (self._extra, None) if self._may_ignore_keys else (self._extra,):
            if extra != self._extra and _has_keys_alike(data):
                return None
            try:
                if self._is_plain_data:
                    value = self._validator.validate_python(
                        data, strict=True, extra=extra, context=self.context
                    )
                else:
                    value = self._validator.validate_json(
                        source, strict=True, extra=extra, context=self.context
                    )
            except Exception:
                continue
            return data if self._gives_data else value, is_mended or extra != self._extra
        return None

    def from_well_formed(self, source: str) -> Validated:
        try:
            return self.from_text(source) or self.from_data(decode(source), source, is_mended=False)
        except ValueError:
            return None

    def _may_be_misread(self, source: str) -> bool:
        is_lax = self._lax_spelling and self._lax_spelling.search(source)
        return bool(is_lax) or len(source) > self._longest


def _has_keys_alike(data: Any) -> bool:
    """An ignored key may be a second spelling of a field's, which only the shapes can compare."""
    keys: set[str] = set()
    pending = [data] if type(data) in (dict, list) else []
    for container in pending:
        if type(container) is dict:
            keys.update(container)
            container = container.values()
        pending += [member for member in container if type(member) in (dict, list)]
    return len({*map(fold, keys)}) < len(keys)
