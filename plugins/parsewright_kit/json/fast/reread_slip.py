"""A few slips, read by the lenient reader and patched so that the strict decoder reads the rest.

Each `decode_` function takes the data and the error of `decode_utf8`. It returns the value, or else
returns None or raises ValueError.
"""

import json
import re
from typing import Any

from parsewright_kit.json.escapes import StringMend
from parsewright_kit.json.paths import refuse_unclear_path
from parsewright_kit.json.reader import JsonReader
from parsewright_kit.json.strict import decode, decode_utf8, fault_offset
from parsewright_kit.json.strings import OpenString

_STRING = re.compile(r'(?s)"([^"]*+(?<!\\)(?=")|(?:[^"\\]++|\\.)*+)(?:"|\\?\Z)')
_QUOTE, _BACKSLASH = b'"\\'
# After each patch the decoder starts again, so the reader is quicker for many.
_MOST_PATCHES = 8
_EXPECTED_CLOSER = "expected `,` or `"


def with_backslashes_judged(text: str) -> str:
    """The text with each string that has a literal backslash written as JSON would have it."""
    return _STRING.sub(_judged, text)


def _judged(string: re.Match[str]) -> str:
    if "\\" not in (raw := string[1]):
        return string[0]
    refuse_unclear_path(raw)
    value, mend = OpenString('"', 0, context="").decode(raw)
    return json.dumps(value) if mend and string[0][-1] == '"' else string[0]


def decode_with_quotes_escaped(data: bytes, error: ValueError) -> Any:
    for _ in range(_MOST_PATCHES):
        if (patched := _with_quotes_escaped(data, error)) is None:
            break
        try:
            return decode_utf8(patched)
        except ValueError as later:
            data, error = patched, later
    return None


def _with_quotes_escaped(data: bytes, error: ValueError) -> bytes | None:
    """Patch a string that the decoder took for closed, and that goes on."""
    complaint = str(error)
    if not complaint.startswith(_EXPECTED_CLOSER):
        return None
    fault = fault_offset(error, data)
    start = data.rfind(b'"', 0, fault - 1) + 1
    if data[fault - 1] != _QUOTE or data[start] == _QUOTE or data[start - 2] == _BACKSLASH:
        return None
    rest = data[start:].decode()
    string = OpenString('"', 0, context=complaint[len(_EXPECTED_CLOSER)])
    if not string.find_end(rest, is_final=True) or string.mend is not StringMend.UNESCAPED_QUOTE:
        return None
    content = rest[: string.scanned].encode()
    if _BACKSLASH in content:
        return None
    escaped = content.replace(b'"', b'\\"')
    return b"".join([data[:start], escaped, data[start + len(content) :]])


def decode_with_members_reread(data: bytes, error: ValueError) -> Any:
    """Patch the members of an object around the fault."""
    text, fault = data.decode(), len(data[: fault_offset(error, data)].decode(errors="ignore"))
    start = _last_key(text, fault)
    if start < 0:
        return None
    reader = JsonReader(text, start)
    members = json.dumps(reader.read_members(past=fault))[1 : None if reader.is_done else -1]
    return decode(f"{text[:start]}{members}{text[reader.position :]}")


def _last_key(text: str, fault: int) -> int:
    """Where the last key in the well-formed text before the fault begins, or -1."""
    colon = text.rfind('":', 0, fault)
    start = text.rfind('"', 0, max(colon, 0))
    if start < 0 or ("\\" in text and text.find('\\"', 0, colon + 1) >= 0):
        return -1
    return -1 if text.count('"', 0, start) % 2 else start
