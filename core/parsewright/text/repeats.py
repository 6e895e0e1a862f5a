"""Skips the middle of text that a stuck model wrote over and over."""

# No rule looks further than this around a value, so the copies between are read alike.
_CONTEXT = 400
_LONGEST_PERIOD = 4096
_STOPS_BEFORE_LOOKING = 32


class Repeats:
    def __init__(self, text: str) -> None:
        self._text = text
        self._stops = 0
        self._last_seen: dict[int, int] = {}

    def skippable(self, position: int, state: object) -> int:
        """How far a scan may jump from a stop, if it stopped at the same text in this state."""
        self._stops += 1
        if self._stops < _STOPS_BEFORE_LOOKING or position < _CONTEXT:
            return 0
        text = self._text
        setting = hash((text[position - _CONTEXT : position + _CONTEXT], state))
        earlier, self._last_seen[setting] = self._last_seen.get(setting, -1), position
        period = position - earlier
        if earlier < 0 or not 0 < period <= _LONGEST_PERIOD:
            return 0
        end, step = position, period
        while text[end : end + step] == text[end - period : end - period + step]:
            end, step = end + step, step * 2
        return max(0, end - position - _CONTEXT - period) // period * period
