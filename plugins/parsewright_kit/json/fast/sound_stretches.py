"""Hands the well-formed stretches of sloppy JSON to the strict decoder."""

import re
from typing import Any

from parsewright_kit.json.strict import decode, well_formed_prefix

_OPENERS = {"}": "{", "]": "["}
_WINDOW = 16 * 1024
_WORTHWHILE = 120
_HEAD = re.compile(r'\{\s*+"[^"]{0,40}+"|["\[]|')


class SoundStretches:
    """Guesses where a stretch of members ends. A guess that is wrong fails to decode."""

    def __init__(self, text: str, *, exact: bool) -> None:
        self._text = text
        self._exact = exact
        self._fault = 0
        self._failures = 0
        self._rest = 0

    def at(self, start: int, closer: str, depth: int) -> tuple[Any, int] | None:
        """The well-formed members from `start`, and the offset just past them."""
        if self._rest or closer == ")" or (0 <= self._fault - start < _WORTHWHILE and depth):
            self._rest -= bool(self._rest)
            return None
        if closer == "}" and not self._text.startswith('"', start):
            return None
        if (
            not depth
            and len(self._text) > _WINDOW
            and self._text.find(closer, start, start + 16) > 0
        ):
            # Most likely a citation, which is not worth a look at a whole window.
            return None
        end = self._guess_end(start, closer)
        stretch = None
        if end > start:
            source = f"{_OPENERS[closer]}{self._text[start:end]}{closer}"
            try:
                stretch = decode(source, depth, exact=self._exact), end
            except ValueError:
                self._fault = 0
        # Text that is sloppy throughout is tried ever more rarely.
        self._failures = 0 if stretch and end - start > _WORTHWHILE else self._failures + 1
        self._rest = self._failures**2 // 4
        return stretch

    def _guess_end(self, start: int, closer: str) -> int:
        text = self._text
        if self._fault <= start:
            length, is_closed = well_formed_prefix(_OPENERS[closer] + text[start : start + _WINDOW])
            if is_closed:
                return text.rfind(closer, start, start + length - 1)
            self._fault = start + length - 1
        # The next sibling most likely begins, and is indented, as this one is.
        head = _HEAD.match(text, start)[0]  # type: ignore[index]
        before = text[max(0, start - 80) : start]
        indent = before[len(before.rstrip()) :]
        gaps = (indent,) if "\n" in indent else (" ", "")
        return max(text.rfind(f",{gap}{head}", start, self._fault + len(head)) for gap in gaps)
