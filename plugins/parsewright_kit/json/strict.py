"""Well-formed JSON, read by jiter."""

import json
import re
from typing import Any

from jiter import from_json

from parsewright.limits import MAX_DEPTH
from parsewright_kit.json.escapes import may_hide_backslash
from parsewright_kit.scalar import Scalar

# jiter allows one level more than we do. In a text long enough to go that deep,
# a bracket around it uses up the difference.
_SHALLOW = 2 * MAX_DEPTH
_PLACE = re.compile(r"line (\d+) column (\d+)$")
_COLON_IN_STRING = re.compile(r':(?<=[^"\s]:)')
_HAS_REAL = re.compile(r"[0-9][.eE][-+0-9]")


def decode(text: str, depth: int = 0, *, exact: bool = False) -> Any:
    """Decode a value that stands `depth` levels deep, or raise ValueError.

    With `exact`, a real number is a `Scalar` that keeps its digits.
    """
    if may_hide_backslash(text):
        raise ValueError("a doubtful backslash needs the lenient reader")
    value = decode_utf8(f"{'[' * depth}{text}{']' * depth}".encode())
    for _ in range(depth):
        [value] = value
    if exact and _HAS_REAL.search(text):
        return json.loads(text, parse_float=Scalar.number)
    return value


def decode_utf8(data: bytes) -> Any:
    """Decode a value that holds no doubtful backslash, or raise ValueError."""
    if len(data) <= _SHALLOW:
        return from_json(data, catch_duplicate_keys=True)
    [value] = from_json(b"".join((b"[", data, b"]")), catch_duplicate_keys=True)
    return value


def check_keys(text: str, known: int) -> None:
    """Raise as `decode` would on well-formed, shallow JSON with `known` distinct keys or more."""
    # Each key has a colon. If no other is left over, no key was repeated.
    spare = text.count(":") - known
    if (spare and spare != len(_COLON_IN_STRING.findall(text))) or may_hide_backslash(text):
        decode(text)


def fault_offset(error: ValueError, data: bytes) -> int:
    """Where the error of `decode_utf8` lies in its data."""
    return _offset(error, data, indent=len(data) > _SHALLOW)


def well_formed_prefix(text: str) -> tuple[int, bool]:
    """How far a container is well-formed, and whether it is closed by then."""
    data = text.encode(errors="surrogatepass")
    try:
        from_json(data, cache_mode=False)
    except ValueError as error:
        prefix = data[: _offset(error, data)].decode(errors="ignore")
        return len(prefix), str(error).startswith("trailing char")
    return len(text), True


def _offset(error: ValueError, data: bytes, indent: int = 0) -> int:
    place = _PLACE.search(str(error))
    if place is None:
        return 0
    line, column = int(place[1]), int(place[2])
    start = len(data) - len(data.split(b"\n", line - 1)[-1]) if line > 1 else -indent
    return max(0, start + column - 1)
