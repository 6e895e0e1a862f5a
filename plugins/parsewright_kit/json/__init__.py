"""JSON as models write it. This package knows syntax, and nothing of types."""

from parsewright_kit.json.escapes import has_latex
from parsewright_kit.json.find import find_json, read_json
from parsewright_kit.json.follow import JsonFollower
from parsewright_kit.json.reader import JsonReader

__all__ = ["JsonFollower", "JsonReader", "find_json", "has_latex", "read_json"]
