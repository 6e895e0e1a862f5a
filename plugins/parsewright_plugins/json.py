"""JSON replies, as plain data or as a typed value."""

from functools import cached_property
from typing import Any, ClassVar, TypeVar

from parsewright import NOTHING, AnswerParser, Explanation, Follower, hookimpl
from parsewright.text import Answer, choose
from parsewright_plugins import json_syntax
from parsewright_plugins.json_syntax import decode, decode_quickly, lone_value
from parsewright_plugins.scalar import plain
from parsewright_plugins.schema import Fitter, TypedParser
from parsewright_plugins.schema.instructions import instructions
from parsewright_plugins.schema.items import TypedItems
from parsewright_plugins.schema.prose import is_scalar
from parsewright_plugins.schema.shapes import Entries, Items, Record, unwrapped

T = TypeVar("T")

_OPENERS: dict[type, str] = {Record: "{", Entries: "{", Items: "["}
_UNTYPED_INSTRUCTIONS = {"en": "Reply in JSON.", "zh": "请只输出 JSON。"}


class JsonBasedParser(AnswerParser[T]):
    """Reads JSON, and fits it to a type if `fitter` gives one."""

    _judges_cut_replies: ClassVar[bool] = True

    @cached_property
    def fitter(self) -> Fitter | None:
        return None

    def shortcut(self, text: str) -> tuple[T, bool] | None:
        source = lone_value(text)
        if not source:
            return None
        if self.fitter is None:
            return decode_quickly(source)
        shortcut = self.fitter.shortcut
        if (value := shortcut.from_text(source)) is not NOTHING:
            return value, False
        if not (found := decode_quickly(source)):
            return None
        data, is_mended = found
        value = shortcut.from_data(data, None if is_mended else source)
        return None if value is NOTHING else (value, is_mended)

    def read(self, answer: Answer) -> Explanation[T]:
        if self.fitter is None:
            return choose(answer, json_syntax.find_json(answer), "JSON")
        candidates = json_syntax.find_json(answer, exact=True)
        is_untried = lone_value(answer.text) is None
        return self.fitter.choose(answer, candidates, "JSON", tries_shortcut=is_untried)

    def follow(self) -> Follower:
        if self.fitter is None:
            return json_syntax.JsonFollower()
        root = unwrapped(self.fitter.shape)
        if is_scalar(root):
            return Follower()
        openers = _OPENERS.get(type(root), "{[")
        return json_syntax.JsonFollower(openers, is_typed=True)

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        rules = TypedItems.at(self.fitter, at) if self.fitter else _PlainItems()
        return json_syntax.JsonItemFollower(at, rules) if rules else Follower()


class JsonOutputParser(TypedParser[Any], JsonBasedParser[Any]):
    """Any JSON value, as plain data. With a type, the data is checked against it."""

    _type: ClassVar[str] = "json"
    _aliases: ClassVar[tuple[str, ...]] = ("simple_json_output_parser",)

    diff: bool = False
    """Whether `as_runnable` streams JSON Patch operations instead of snapshots."""

    @cached_property
    def fitter(self) -> Fitter | None:
        target = self.pydantic_object
        return None if target is None else Fitter.of(target, gives_data=True)

    def get_format_instructions(self) -> str:
        if self.described is None:
            return _UNTYPED_INSTRUCTIONS[self.language]
        return instructions(self.described, self.language)


class PydanticOutputParser(TypedParser[T], JsonBasedParser[T]):
    """JSON as an instance of a pydantic model, or of any type that pydantic validates."""

    _type: ClassVar[str] = "pydantic"
    _needs_type: ClassVar[bool] = True

    def get_format_instructions(self) -> str:
        return instructions(self.described or {}, self.language)


class _PlainItems:
    def decode(self, array: str) -> list[Any] | None:
        try:
            return list(decode(array))
        except ValueError:
            return None

    def convert(self, item: Any) -> Any:
        return plain(item)

    def accepts_rest(self, value: Any) -> bool:
        return True


@hookimpl
def parsewright_parsers() -> list[type[AnswerParser[Any]]]:
    return [JsonOutputParser, PydanticOutputParser]
