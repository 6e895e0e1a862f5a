"""Keeps reasoning out of a stream."""

from collections.abc import Callable, Iterator

from parsewright.text.markers import markers
from parsewright.text.reasoning import AsksFor, OpenReasoning

# A preamble that is a plain word shows only in the word that follows it.
_LONGEST_WORD = 24


class ReasoningGate:
    """Holds back text that may be the start of a marker."""

    def __init__(self, asks_for: AsksFor) -> None:
        self.needs_care: Callable[[str], object] = _always
        """Whether a chunk must be filtered."""
        self.is_busy = True
        self._markers = markers()
        self._asks_for = asks_for
        self._held = ""
        self._shown = 0
        """How much of the held text was passed on all the same."""
        self._opening: str | None = ""
        """The reply so far, while it may turn out to open with reasoning in words."""
        self._awaited: list[str] = []
        """The closers of that reasoning."""
        self._reasoning: OpenReasoning | None = None

    def filter(self, text: str, in_data: Callable[[], bool]) -> Iterator[str | None]:
        """Yield the answer's pieces, and None where all before turns out to be reasoning."""
        if self._opening == "":
            text = text.removeprefix("\ufeff")
        if self._opening is not None and self._opens_preamble(opening := self._opening + text):
            yield None
            text, self._held, self._shown = opening, "", 0
        text, self._held, position = self._held + text, "", self._shown
        if self._awaited and not (text := self._past_preamble(text)):
            return
        end = self._markers.unfinished_at(text, 0)
        for found in self._markers.pattern.finditer(text):
            if found.start() >= end:
                break
            marker = self._markers.meaning(found[0])
            if self._reasoning:
                if self._reasoning.ends_with(marker):
                    self._reasoning = None
            else:
                yield text[position : found.start()]
                if in_data() or (marker.tag and self._asks_for(marker.tag)):
                    yield text[max(position, found.start()) : found.end()]
                elif marker.kind != "token":
                    self._reasoning = OpenReasoning(marker) if marker.kind == "opener" else None
                    if marker.kind == "closer" or position > found.start():
                        yield None
            position = found.end()
        if end < position > self._shown:
            end = self._markers.unfinished_at(text, position)
        self._held = text[end:]
        # A bracket far more often opens a list than a marker, so it does not wait.
        self._shown = int(self._held.startswith("[") and not self._reasoning)
        if not self._reasoning:
            yield text[position : end + self._shown]
        self.is_busy = bool(self._held or self._reasoning or self._opening is not None)
        self.needs_care = _always if self.is_busy else self._markers.may_begin.search

    def _opens_preamble(self, text: str) -> bool:
        opening = text.lstrip()
        preamble = self._markers.preamble(opening)
        self._awaited = preamble[1] if preamble else []
        is_undecided = not preamble and len(text) < 200 and self._may_become_preamble(opening)
        self._opening = text if is_undecided else None
        return preamble is not None

    def _past_preamble(self, text: str) -> str:
        if closer := next((each for each in self._awaited if each in text), None):
            self._awaited = []
            return text.partition(closer)[2]
        self._held = text[-max(map(len, self._awaited)) :]
        return ""

    def _may_become_preamble(self, text: str) -> bool:
        for opener in self._markers.preamble_openers:
            rest = text[len(opener) :]
            is_word = len(rest) < _LONGEST_WORD and rest.rstrip(",").replace("'", "").isalpha()
            if opener.startswith(text) or (text.startswith(opener) and is_word):
                return True
        return False


def _always(text: str) -> bool:
    return True
