"""JSON as models write it. This package knows syntax, and nothing of types."""

from parsewright_kit.json.escapes import may_hide_backslash
from parsewright_kit.json.find import find_json, read_json
from parsewright_kit.json.follow import JsonFollower
from parsewright_kit.json.paths import refuse_unclear_path
from parsewright_kit.json.reader import JsonReader

__all__ = [
    "JsonFollower",
    "JsonReader",
    "find_json",
    "may_hide_backslash",
    "read_json",
    "refuse_unclear_path",
]
