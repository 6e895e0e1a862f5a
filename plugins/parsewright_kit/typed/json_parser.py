"""The base of parsers that read JSON, with a type or without."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar

from parsewright import AnswerParser, Explanation, Follower
from parsewright.text import Answer, Candidate, choose
from parsewright_kit.json import JsonFollower, find_json
from parsewright_kit.json.fast.decode import decode_mending
from parsewright_kit.json.fast.lone_value import lone_value
from parsewright_kit.json.follow import JsonItemFollower
from parsewright_kit.json.strict import decode
from parsewright_kit.scalar import plain
from parsewright_kit.typed.fitter import Fitter
from parsewright_kit.typed.items import TypedItems
from parsewright_kit.typed.outline import Outline

_OPENERS = {"record": "{", "map": "{", "list": "["}


class JsonParser[T](AnswerParser[T]):
    """Reads JSON, and fits it to a type if `json_fitter` gives one."""

    _syntax: ClassVar[str] = "JSON"
    _judges_cut_replies: ClassVar[bool] = True
    _reads_with: ClassVar[tuple[str, ...]] = ("read", "candidates")

    @cached_property
    def json_fitter(self) -> Fitter | None:
        return None

    def candidates(self, answer: Answer) -> Iterable[Candidate]:
        return find_json(answer, exact=self.json_fitter is not None)

    def sketch(self, outline: Outline) -> str:
        return outline.as_json()

    def read(self, answer: Answer) -> Explanation[T]:
        if (fitter := self.json_fitter) is None:
            return choose(answer, self.candidates(answer), self._syntax)
        candidates = () if fitter.kind == "scalar" else self.candidates(answer)
        return fitter.choose(answer, candidates, self._syntax, self.language)

    def shortcut(self, text: str) -> tuple[T, bool] | None:
        fitter = self.json_fitter
        if (fitter and fitter.kind == "scalar") or not (source := lone_value(text)):
            return None
        if fitter is None:
            return decode_mending(source)
        if found := fitter.direct.from_text(source):
            return found
        found = decode_mending(source)
        return found and fitter.direct.from_data(found[0], source, is_mended=found[1])

    def follow(self) -> Follower:
        if (fitter := self.json_fitter) is None:
            return JsonFollower()
        if fitter.kind == "scalar":
            return Follower()
        return JsonFollower(_OPENERS.get(fitter.kind, "{["), is_typed=True)

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        rules = TypedItems.at(self.json_fitter, at) if self.json_fitter else _PlainItems()
        return JsonItemFollower(at, rules) if rules else Follower()


class _PlainItems:
    def decode(self, array: str) -> list[Any] | None:
        try:
            return list(decode(array))
        except ValueError:
            return None

    def convert(self, item: Any) -> Any:
        return plain(item)
