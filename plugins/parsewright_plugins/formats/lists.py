"""The list parsers. Each asks for its own style, and reads any."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import field_validator

from parsewright import AnswerParser, BaseOutputParser, ChunkKind, Explanation, Follower, hookimpl
from parsewright.errors import excerpt
from parsewright.text import Answer
from parsewright_kit.lists import ListFollower, read_list, read_plain_list, split_plain_row

if TYPE_CHECKING:
    import regex


class ListOutputParser(BaseOutputParser[list[str]]):
    """The base of parsers that give a list of strings. A subclass writes `parse`."""

    def chunk_kind(self) -> ChunkKind:
        return "items"


class _StyledListParser(AnswerParser[list[str]], ListOutputParser):
    _style: ClassVar[str]

    def read(self, answer: Answer) -> Explanation[list[str]]:
        return read_list(answer, self._style)

    def follow(self) -> Follower:
        return ListFollower(follows_commas=self._style == "comma-separated")

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        return Follower() if at else self.follow()

    def json_schema(self) -> dict[str, Any]:
        return {"type": "array", "items": {"type": "string"}}

    def get_format_instructions(self) -> str:
        return self.wording(f"list.{self._style}")


class CommaSeparatedListOutputParser(_StyledListParser):
    """Asks for items with commas between them."""

    _type: ClassVar[str] = "comma-separated-list"
    _style: ClassVar[str] = "comma-separated"

    def shortcut(self, text: str) -> tuple[list[str], bool] | None:
        items = split_plain_row(text.strip())
        return (items, False) if items else None


class _MarkedListParser(_StyledListParser):
    _flags: ClassVar[str] = ""
    _usual_pattern: ClassVar[str]

    pattern: str
    """Finds each item, as its one group. The default stands for our own reader."""

    @field_validator("pattern")
    @classmethod
    def _check_pattern(cls, pattern: str) -> str:
        if (compiled := cls._compile(pattern)) and compiled.groups > 1:
            raise ValueError(f"expected at most one group, found {compiled.groups}")
        return pattern

    @classmethod
    def _compile(cls, pattern: str) -> regex.Pattern[str] | None:
        if pattern == cls._usual_pattern:
            return None
        from parsewright_kit.patterns import compile_pattern

        return compile_pattern(cls._flags + pattern)

    @cached_property
    def custom_pattern(self) -> regex.Pattern[str] | None:
        return self._compile(self.pattern)

    def shortcut(self, text: str) -> tuple[list[str], bool] | None:
        return None if self.custom_pattern else read_plain_list(text, self._style)

    def read(self, answer: Answer) -> Explanation[list[str]]:
        if (pattern := self.custom_pattern) is None:
            return super().read(answer)
        from parsewright_kit.patterns import find_all

        if not (matches := find_all(pattern, answer.text)):
            raise answer.lacks(f"items that match {excerpt(self.pattern)}")
        items = [(match[pattern.groups] or "").removesuffix("\r") for match in matches]
        return Explanation(items, (matches[0].start(), matches[-1].end()))

    def follow(self) -> Follower:
        return Follower() if self.custom_pattern else super().follow()

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        """A class that overrides `read` does not inherit this."""
        return Follower() if at else self.follow()


class NumberedListOutputParser(_MarkedListParser):
    """Asks for one numbered item on each line."""

    _type: ClassVar[str] = "numbered-list"
    _style: ClassVar[str] = "numbered"
    _usual_pattern: ClassVar[str] = r"\d+\.\s([^\n]+)"

    pattern: str = _usual_pattern


class MarkdownListOutputParser(_MarkedListParser):
    """Asks for one bulleted item on each line."""

    _type: ClassVar[str] = "markdown-list"
    _style: ClassVar[str] = "bulleted"
    _flags: ClassVar[str] = "(?m)"
    _usual_pattern: ClassVar[str] = r"^\s*[-*]\s([^\n]+)$"

    pattern: str = _usual_pattern


@hookimpl
def parsewright_parsers() -> list[type[BaseOutputParser[Any]]]:
    return [CommaSeparatedListOutputParser, MarkdownListOutputParser, NumberedListOutputParser]
