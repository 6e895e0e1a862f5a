"""Hands JSON that needs no conversion straight to pydantic."""

import json
import re
from typing import Any

from pydantic_core import SchemaValidator

from parsewright import NOTHING
from parsewright_plugins.json_syntax import check_keys, decode
from parsewright_plugins.schema.census import census
from parsewright_plugins.schema.compiler import Compiler, Node

TYPE_NAME = "string"
"""What a model writes for each value when it copies the instructions."""
_QUOTED_TYPE_NAME = f'"{TYPE_NAME}"'


class Shortcut:
    """Each method gives the value, or NOTHING. Whatever went wrong, the shapes then report it."""

    def __init__(
        self, node: Node, validator: SchemaValidator, notes: Compiler, *, gives_data: bool
    ) -> None:
        self._validator = validator
        self._gives_data = gives_data
        self._is_plain_data = notes.is_plain_data
        self._hazard = re.compile("|".join(notes.hazards)) if notes.hazards else None
        # Forbidding extra keys is how a misspelt optional key is noticed.
        self._extra: Any = "forbid" if notes.minds_unknown_keys else None
        self._hides_misspellings = notes.has_open_records and notes.minds_unknown_keys
        self._count_keys = None if gives_data else census(node, notes.definitions)

    def from_text(self, source: str) -> Any:
        """Validate in one pass, where the value will show that no key was given twice."""
        if self._count_keys is None or _QUOTED_TYPE_NAME in source:
            return NOTHING
        if self._hazard and self._hazard.search(source):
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
        if self._hazard and self._hazard.search(source := source or json.dumps(data)):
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
