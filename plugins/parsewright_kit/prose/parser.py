"""The base of parsers whose answer is one short value."""

from abc import abstractmethod
from functools import cached_property

from pydantic import Field

from parsewright import AnswerParser, Explanation
from parsewright.text import Answer
from parsewright_kit.prose.reader import read_short_answer
from parsewright_kit.prose.spelling import Spelling


class ShortAnswerParser[T](AnswerParser[T]):
    """A subclass writes `spelling` and `request`."""

    label: str | None = Field(default=None, pattern=r"\w", exclude_if=lambda label: label is None)
    """If given, only this marker or a bare reply counts."""

    @property
    @abstractmethod
    def spelling(self) -> Spelling: ...

    @abstractmethod
    def request(self) -> str:
        """The instructions, less what they say of the label."""

    def read(self, answer: Answer) -> Explanation[T]:
        return read_short_answer(answer, self.spelling, self.language, self._label)

    def asks_for_tag(self, name: str) -> bool:
        return name == "answer"

    def get_format_instructions(self) -> str:
        if self._label is None:
            return self.request()
        return f"{self.request()}\n{self.wording('label', label=self._label)}"

    @cached_property
    def _label(self) -> str | None:
        return self.label and self.label.strip().rstrip(":：").rstrip()
