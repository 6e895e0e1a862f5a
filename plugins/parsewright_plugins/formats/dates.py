"""The datetime parser."""

from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar

from pydantic import field_validator

from parsewright import AnswerParser, Explanation, hookimpl
from parsewright.text import Answer
from parsewright_kit.prose import Dates, ShortAnswerParser


class DatetimeOutputParser(ShortAnswerParser[datetime]):
    """Reads a date and time: in `format`, or else in any complete and unambiguous spelling."""

    _type: ClassVar[str] = "datetime"

    format: str = "%Y-%m-%dT%H:%M:%S.%fZ"

    @field_validator("format")
    @classmethod
    def _check_format(cls, format: str) -> str:
        Dates(format)
        return format

    @cached_property
    def spelling(self) -> Dates:
        return Dates(self.format)

    def read(self, answer: Answer) -> Explanation[datetime]:
        if answer.ending != "stopped":
            self.spelling.check_whole(answer.text)
        return super().read(answer)

    def shortcut(self, text: str) -> tuple[datetime, bool] | None:
        return self.spelling.read_padded(text)

    def request(self) -> str:
        return self.wording("datetime", format=self.spelling.sketch)


@hookimpl
def parsewright_parsers() -> list[type[AnswerParser[Any]]]:
    return [DatetimeOutputParser]
