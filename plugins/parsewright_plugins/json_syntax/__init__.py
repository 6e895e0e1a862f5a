"""JSON as models write it. This package knows syntax, and nothing of schemas."""

from parsewright_plugins.json_syntax.find import find_json, read_json
from parsewright_plugins.json_syntax.follow import JsonFollower, JsonItemFollower
from parsewright_plugins.json_syntax.quick import decode_quickly, lone_value
from parsewright_plugins.json_syntax.strict import check_keys, decode

__all__ = [
    "JsonFollower",
    "JsonItemFollower",
    "check_keys",
    "decode",
    "decode_quickly",
    "find_json",
    "lone_value",
    "read_json",
]
