"""The parser that keeps a reply as it is."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from parsewright import (
    NOTHING,
    AnswerParser,
    ChunkKind,
    Explanation,
    Follower,
    hookimpl,
    read_reply,
)
from parsewright.text import Answer

# A follower's weight counts references, and one is as large as this many characters.
_CHARACTERS_PER_REFERENCE = 8


class StrOutputParser(AnswerParser[str]):
    """Gives the text of a reply, unchanged."""

    _type: ClassVar[str] = "string"
    _aliases: ClassVar[tuple[str, ...]] = ("default",)
    _keeps_reasoning: ClassVar[bool] = True

    on_cut: Literal["raise", "keep"] = Field(default="raise", exclude_if=lambda how: how == "raise")
    """What to do with a message that the provider cut off."""

    def _text_of(self, reply: Any) -> str:
        return read_reply(reply) if self.on_cut == "keep" else super()._text_of(reply)

    def shortcut(self, text: str) -> tuple[str, bool]:
        return str(text), False

    def read(self, answer: Answer) -> Explanation[str]:
        return Explanation(str(answer.reply), (0, len(answer.reply)))

    def follow(self) -> Follower:
        return _TextFollower()

    def chunk_kind(self) -> ChunkKind:
        # A subclass may change the text, and then its pieces would not add up to the value.
        return "text" if type(self) is StrOutputParser else "whole"

    def get_format_instructions(self) -> str:
        return self.wording("string")


class _TextFollower(Follower):
    def __init__(self) -> None:
        self._pieces: list[str] = []

    def feed(self, text: str) -> bool:
        self._pieces.append(text)
        return bool(text)

    def snapshot(self) -> Any:
        text = "".join(self._pieces)
        self._pieces = [text]
        self.weight = len(text) // _CHARACTERS_PER_REFERENCE
        return text or NOTHING


@hookimpl
def parsewright_parsers() -> list[type[AnswerParser[Any]]]:
    return [StrOutputParser]
