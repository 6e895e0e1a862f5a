"""Reads one list in a typed value, with each bad item set aside instead of failing it all."""

from contextlib import suppress
from typing import Any

from parsewright import AnswerParser, BadItem, Explanation, Follower, OutputParserException
from parsewright.text import Answer, Candidate, choose
from parsewright_kit.json.follow import JsonItemFollower
from parsewright_kit.typed import siblings
from parsewright_kit.typed.conversions import fold
from parsewright_kit.typed.items import TypedItems
from parsewright_kit.typed.json_parser import JsonParser


class SparingParser(AnswerParser[Any]):
    whole: Any
    """The typed parser. What it can read is read as it would be."""
    items: TypedItems
    at: tuple[str, ...]

    def read(self, answer: Answer) -> Explanation[Any]:
        with suppress(OutputParserException):
            return self.whole.read(answer)  # type: ignore[no-any-return]
        found = [*self.whole.candidates(answer)]
        if len(found) > 1 and not self.at:
            found = siblings.as_lists(found, answer.text)
        return choose(answer, found, "a list", self._fit)

    def _fit(self, candidate: Candidate) -> Explanation[Any]:
        data = candidate.value
        if key := self.whole.fitter.envelope(data):
            data = data[key]
        for spellings in self.items.keys:
            members = data.items() if isinstance(data, dict) else ()
            alike = [member for key, member in members if fold(key) in map(fold, spellings)]
            data = alike[0] if len(alike) == 1 else None
        if not isinstance(data, list):
            raise OutputParserException("expected a list", offset=candidate.start, path=self.at)
        value: Any = [*map(self.convert, data)]
        for key in reversed(self.at):
            value = {key: value}
        return Explanation(value, (candidate.start, candidate.end))

    def json_schema(self) -> dict[str, Any]:
        return dict(self.whole.json_schema())

    def asks_for_tag(self, name: str) -> bool:
        return bool(self.whole.asks_for_tag(name))

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        return JsonItemFollower(at, self) if isinstance(self.whole, JsonParser) else Follower()

    def decode(self, array: str) -> list[Any] | None:
        return self.items.decode(array)

    def convert(self, item: Any) -> Any:
        try:
            return self.items.convert(item)
        except OutputParserException as error:
            return BadItem(error)
