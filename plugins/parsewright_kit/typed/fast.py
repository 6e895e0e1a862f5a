"""The fast path of fitting: hands JSON that needs no conversion straight to pydantic."""

import json
import re
from typing import Any

from pydantic_core import SchemaValidator

from parsewright import NOTHING
from parsewright_kit.json.strict import check_keys, decode
from parsewright_kit.typed.compiler import Compiler, Node
from parsewright_kit.typed.key_count import key_counter

TYPE_NAME = "string"
"""What a model writes for each value when it copies the instructions."""
_QUOTED_TYPE_NAME = f'"{TYPE_NAME}"'


class DirectValidation:
    """Each method gives the value, or NOTHING. Whatever went wrong, the shapes then report it."""

    def __init__(
        self, node: Node, validator: SchemaValidator, notes: Compiler, *, gives_data: bool
    ) -> None:
        self._validator = validator
        self._gives_data = gives_data
        self._is_plain_data = notes.is_plain_data
        self._lax_spelling = (
            re.compile("|".join(notes.lax_spellings)) if notes.lax_spellings else None
        )
        # Forbidding extra keys is how a misspelt optional key is noticed.
        self._extra: Any = "forbid" if notes.minds_unknown_keys else None
        self._hides_misspellings = notes.has_open_records and notes.minds_unknown_keys
        self._count_keys = None if gives_data else key_counter(node, notes.definitions)

    def from_text(self, source: str) -> Any:
        """Validate in one pass, where the value will show that no key was given twice."""
        if self._count_keys is None or _QUOTED_TYPE_NAME in source:
            return NOTHING
        if self._lax_spelling and self._lax_spelling.search(source):
            return NOTHING
        try:
            value = self._validator.validate_json(source, strict=True, extra=self._extra)
            check_keys(source, self._count_keys(value))
        except Exception:
            return NOTHING
        return value

    def from_data(self, data: Any, source: str | None) -> Any:
        """Validate decoded JSON. There is no `source` if it had to be mended."""
        if self._hides_misspellings or (type(data) is dict and TYPE_NAME in data.values()):
            return NOTHING
        if self._lax_spelling and self._lax_spelling.search(source := source or json.dumps(data)):
            return NOTHING
        try:
            if self._is_plain_data and not self._gives_data:
                return self._validator.validate_python(data, strict=True, extra=self._extra)
            source = source or json.dumps(data)
            value = self._validator.validate_json(source, strict=True, extra=self._extra)
        except Exception:
            return NOTHING
        return data if self._gives_data else value

    def from_well_formed(self, source: str) -> Any:
        if (value := self.from_text(source)) is not NOTHING:
            return value
        try:
            return self.from_data(decode(source), source)
        except ValueError:
            return NOTHING
