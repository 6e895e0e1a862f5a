"""A base class for parsers that follow parsewright's rules for reading a reply."""

from abc import abstractmethod
from typing import Any, ClassVar

from pydantic import ConfigDict

from parsewright.base import BaseOutputParser
from parsewright.errors import OutputParserException
from parsewright.explanation import Explanation
from parsewright.limits import MAX_REPLY_LENGTH, nested_too_deeply
from parsewright.text.answer import Answer


class AnswerParser[T](BaseOutputParser[T]):
    """An immutable parser that reads the answer alone, with any reasoning set aside.

    A subclass writes `read`, and gets messages, limits, `explain` and placed errors.
    """

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)
    _keeps_reasoning: ClassVar[bool] = False
    _answer_class: ClassVar[type[Answer]] = Answer
    _never_called: ClassVar[set[str]] = {"parse_result", "aparse_result", "_parse_obj"}
    _reads_with: ClassVar[tuple[str, ...]] = ("read",)
    """The methods that decide the value."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        own = vars(cls)
        if "parse" in own and "read" not in own:
            # These would go round the subclass's `parse`, and so give another value.
            for name in {"explain", "parse_noting_mends", "follow", "follow_items"} - own.keys():
                setattr(cls, name, getattr(BaseOutputParser, name))
        elif unused := own.keys() & cls._never_called:
            raise TypeError(f"{cls.__name__}.{min(unused)} would never be called; override parse")
        # So would these, if they were written for the reading that the subclass replaces.
        for name in ("shortcut", "follow_items"):
            if min(_distance(cls, each) for each in cls._reads_with) < _distance(cls, name):
                setattr(cls, name, getattr(AnswerParser, name))

    @abstractmethod
    def read(self, answer: Answer) -> Explanation[T]:
        """Read `answer.text`. Offsets, in the result and in errors, count from its start."""

    def shortcut(self, text: str) -> tuple[T, bool] | None:
        """For a common kind of reply, what `read` would give and whether it was mended."""
        return None

    def parse(self, text: Any) -> T:
        if type(text) is str and len(text) <= MAX_REPLY_LENGTH:
            return (self.shortcut(text) or _read_quickly(self, text))[0]
        return AnswerParser.parse_noting_mends(self, text)[0]

    def parse_noting_mends(self, reply: Any) -> tuple[T, bool]:
        text = self._text_of(reply)
        return (len(text) <= MAX_REPLY_LENGTH and self.shortcut(text)) or _read_quickly(self, text)

    def explain(self, reply: Any, prompt: Any = None) -> Explanation[T]:
        answer = self._answer_class(self._text_of(reply), self, explaining=True)
        try:
            return answer.placed(self.read(answer))
        except (OutputParserException, RecursionError) as error:
            raise _placed(error, answer) from error.__cause__


def _read_quickly[T](parser: AnswerParser[T], text: str) -> tuple[T, bool]:
    answer = parser._answer_class(text, parser)
    try:
        is_shorter = answer.text is not text and len(answer.text) < len(text)
        if is_shorter and (quick := parser.shortcut(answer.text)):
            return quick
        found = parser.read(answer)
    except (OutputParserException, RecursionError) as error:
        raise _placed(error, answer) from error.__cause__
    return found.value, bool(found.mends)


def _placed(error: OutputParserException | RecursionError, answer: Answer) -> OutputParserException:
    if isinstance(error, RecursionError):
        return nested_too_deeply().within(answer.reply)
    return error.within(answer.reply, answer.start)


def _distance(cls: type, name: str) -> int:
    """How far up a class's ancestry a member is defined."""
    return next(index for index, base in enumerate(cls.__mro__) if name in vars(base))
