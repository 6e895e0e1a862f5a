"""Well-formed JSON, read by jiter."""

import json
import re
from typing import Any

from jiter import from_json

from parsewright.limits import MAX_DEPTH
from parsewright_plugins.json_syntax.escapes import LATEX
from parsewright_plugins.scalar import Scalar

_PLACE = re.compile(r"line (\d+) column (\d+)$")
_HAS_REAL = re.compile(r"[0-9][.eE][-+0-9]")


def decode(text: str, depth: int = 0, *, exact: bool = False) -> Any:
    """Decode a value that stands `depth` levels deep, or raise ValueError.

    With `exact`, a real number is a `Scalar` that keeps its digits.
    """
    if "\\" in text and LATEX.search(text):
        raise ValueError("a LaTeX command needs the lenient reader")
    # jiter allows one level more than we do. Added brackets use up the difference.
    depth += len(text) > 2 * (MAX_DEPTH - depth)
    wrapped = f"{'[' * depth}{text}{']' * depth}" if depth else text
    value = from_json(wrapped.encode(), catch_duplicate_keys=True)
    while depth:
        [value] = value
        depth -= 1
    if exact and _HAS_REAL.search(text):
        return json.loads(text, parse_float=lambda digits: Scalar(digits, float(digits), True))
    return value


def well_formed_prefix(text: str) -> tuple[int, bool]:
    """How far a container is well-formed, and whether it is closed by then."""
    try:
        from_json(text.encode(errors="surrogatepass"), cache_mode=False)
    except ValueError as error:
        return fault_offset(error, text), str(error).startswith("trailing char")
    return len(text), True


def fault_offset(error: ValueError, text: str) -> int:
    """Where in `text` jiter's error lies, or 0 for any other error."""
    place = _PLACE.search(str(error))
    if place is None:
        return 0
    line, column = int(place[1]), int(place[2])
    start = len(text) - len(text.split("\n", line - 1)[-1]) if line > 1 else 0
    # The column counts bytes.
    head = text[start : start + column].encode(errors="surrogatepass")[: max(0, column - 1)]
    return start + len(head.decode(errors="ignore"))
