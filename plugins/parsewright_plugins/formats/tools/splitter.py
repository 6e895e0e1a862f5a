"""Cuts a stream of text into single calls, wherever its chunks end."""

import re
from collections.abc import Iterator
from typing import Literal

from parsewright_plugins.formats.tools.markers import call_markers

Place = Literal["outside", "opener", "inside", "closer"]

_MAY_BE_A_CALL = re.compile(r"[{\[=]")


class CallSplitter:
    def __init__(self) -> None:
        self.is_in_call = False
        self.is_in_doubt = False
        """Whether the text around the calls may change what they are."""
        self._markers = call_markers()
        tags = [*self._markers.symbols, *self._markers.closers]
        self._reach = max(map(len, tags), default=0)
        self._tags = tuple(tags)
        self._held = ""
        self._before = ""

    def split(self, chunk: str) -> Iterator[tuple[Place, str]]:
        """Each piece of the text, and where it stands. A tag's beginning is held back."""
        text, position = self._held + chunk, 0
        end = self._unfinished_at(text)
        for tag in self._markers.tag.finditer(text, 0, end):
            yield self._between(text[position : tag.start()])
            if tag["opener"] and self.is_in_call and self._before[-1:].isalnum():
                # Straight after a name, it is the second part of one opener.
                position = tag.start()
                continue
            if tag["opener"] and not self.is_in_call:
                self.is_in_doubt |= self._before[-1:] in (" ", "`") and self._before[:1].isalnum()
            self.is_in_call, self._before, position = bool(tag["opener"]), "", tag.end()
            yield "opener" if tag["opener"] else "closer", tag[0]
        self._held = text[end:]
        yield self._between(text[position:end])

    def _between(self, piece: str) -> tuple[Place, str]:
        self._before = (self._before + piece)[-2:]
        if self.is_in_call:
            return "inside", piece
        self.is_in_doubt |= _MAY_BE_A_CALL.search(piece) is not None
        return "outside", piece

    def _unfinished_at(self, text: str) -> int:
        for start in range(max(0, len(text) - self._reach), len(text)):
            if not text[start].isalnum() and text[start] not in ' ",:\n':
                rest = text[start:]
                if any(tag.startswith(rest) and tag != rest for tag in self._tags):
                    return start
        return len(text)
