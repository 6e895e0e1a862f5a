"""Well-formed JSON, read by jiter."""

import json
import re
from typing import Any

from jiter import from_json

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
    # jiter allows one level more than we do; the added brackets use up the difference.
    wrapped = f"[{text}]" if not depth else f"{'[' * depth}[{text}]{']' * depth}"
    [value] = from_json(wrapped.encode(), catch_duplicate_keys=True)
    while depth:
        [value] = value
        depth -= 1
    if exact and _HAS_REAL.search(text):
        return json.loads(text, parse_float=lambda digits: Scalar(digits, float(digits), True))
    return value


def well_formed_prefix(text: str) -> tuple[int, bool]:
    """How far a container is well-formed, and whether it is closed by then."""
    data = text.encode(errors="surrogatepass")
    try:
        from_json(data, cache_mode=False)
    except ValueError as error:
        message = str(error)
        line, column = map(int, _PLACE.findall(message)[0])
        offset = len(data) - len(data.split(b"\n", line - 1)[-1]) + column - 1
        return len(data[:offset].decode(errors="ignore")), message.startswith("trailing char")
    return len(text), True
