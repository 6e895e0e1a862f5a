"""Reads one list in a typed value, with each bad item set aside instead of failing it all."""

from collections.abc import Callable, Iterable
from typing import Any

from parsewright import AnswerParser, BadItem, Explanation, Follower, OutputParserException
from parsewright.text import Answer, Candidate, choose
from parsewright_kit.json.follow import JsonItemFollower
from parsewright_kit.typed.items import TypedItems


class SparingParser(AnswerParser[Any]):
    candidates: Callable[[Answer], Iterable[Candidate]]
    items: TypedItems
    at: tuple[str, ...]
    is_json: bool

    def read(self, answer: Answer) -> Explanation[Any]:
        return choose(answer, self.candidates(answer), "a list", self._fit)

    def _fit(self, candidate: Candidate) -> Explanation[Any]:
        data = candidate.value
        for key in self.at:
            data = data.get(key) if isinstance(data, dict) else None
        if isinstance(data, dict) and len(data) == 1 and not self.at:
            [data] = data.values()
        if not isinstance(data, list):
            raise OutputParserException("expected a list", offset=candidate.start, path=self.at)
        value: Any = [*map(self.convert, data)]
        for key in reversed(self.at):
            value = {key: value}
        return Explanation(value, (candidate.start, candidate.end))

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        return JsonItemFollower(at, self) if self.is_json else Follower()

    def decode(self, array: str) -> list[Any] | None:
        return self.items.decode(array)

    def convert(self, item: Any) -> Any:
        try:
            return self.items.convert(item)
        except OutputParserException as error:
            return BadItem(error)
