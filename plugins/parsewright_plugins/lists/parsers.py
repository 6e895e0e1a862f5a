"""The list parsers. Each asks for its own style, and reads any."""

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from pydantic import field_validator

from parsewright import AnswerParser, BaseOutputParser, Explanation, Follower
from parsewright.errors import excerpt
from parsewright.text import Answer
from parsewright_plugins.lists.commas import split_clean
from parsewright_plugins.lists.follow import ListFollower
from parsewright_plugins.lists.outline import split_clean_lines
from parsewright_plugins.lists.reader import read_list

if TYPE_CHECKING:
    import regex


class ListOutputParser(BaseOutputParser[list[str]]):
    """The base of parsers that give a list of strings. A subclass writes `parse`."""


class _StyledListParser(AnswerParser[list[str]], ListOutputParser):
    _style: ClassVar[str]
    _instructions: ClassVar[dict[str, str]]

    def read(self, answer: Answer) -> Explanation[list[str]]:
        return read_list(answer, self._style)

    def follow(self) -> Follower:
        return ListFollower(follows_commas=self._style == "comma-separated")

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        return Follower() if at else self.follow()

    def get_format_instructions(self) -> str:
        return self._instructions[self.language]


class CommaSeparatedListOutputParser(_StyledListParser):
    """Asks for items with commas between them."""

    _type: ClassVar[str] = "comma-separated-list"
    _style: ClassVar[str] = "comma-separated"
    _instructions: ClassVar[dict[str, str]] = {
        "en": "List only the items, separated by commas.",
        "zh": "只列出各项，用逗号分隔。",
    }

    def shortcut(self, text: str) -> tuple[list[str], bool] | None:
        items = split_clean(text.strip())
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
    def _compile(cls, pattern: str) -> "regex.Pattern[str] | None":
        if pattern == cls._usual_pattern:
            return None
        from parsewright_plugins.regex import compile_pattern

        return compile_pattern(cls._flags + pattern)

    @cached_property
    def custom_pattern(self) -> "regex.Pattern[str] | None":
        return self._compile(self.pattern)

    def shortcut(self, text: str) -> tuple[list[str], bool] | None:
        items = None if self.custom_pattern else split_clean_lines(text.rstrip(), self._style)
        return (items, False) if items else None

    def read(self, answer: Answer) -> Explanation[list[str]]:
        if (pattern := self.custom_pattern) is None:
            return super().read(answer)
        from parsewright_plugins.regex import find_all

        if not (matches := find_all(pattern, answer.text)):
            raise answer.lacks(f"items that match {excerpt(self.pattern)}")
        items = [(match[pattern.groups] or "").removesuffix("\r") for match in matches]
        return Explanation(items, (matches[0].start(), matches[-1].end()))

    def follow(self) -> Follower:
        return Follower() if self.custom_pattern else super().follow()


class NumberedListOutputParser(_MarkedListParser):
    """Asks for one numbered item on each line."""

    _type: ClassVar[str] = "numbered-list"
    _style: ClassVar[str] = "numbered"
    _usual_pattern: ClassVar[str] = r"\d+\.\s([^\n]+)"
    _instructions: ClassVar[dict[str, str]] = {
        "en": "Reply with a numbered list, one item per line.",
        "zh": "用编号列表回答，每行一项。",
    }

    pattern: str = _usual_pattern


class MarkdownListOutputParser(_MarkedListParser):
    """Asks for one bulleted item on each line."""

    _type: ClassVar[str] = "markdown-list"
    _style: ClassVar[str] = "bulleted"
    _flags: ClassVar[str] = "(?m)"
    _usual_pattern: ClassVar[str] = r"^\s*[-*]\s([^\n]+)$"
    _instructions: ClassVar[dict[str, str]] = {
        "en": 'List each item on a "- " line.',
        "zh": "每行一项，以“- ”开头。",
    }

    pattern: str = _usual_pattern
