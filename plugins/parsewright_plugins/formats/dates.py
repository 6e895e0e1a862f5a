"""The datetime parser."""

from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar

from pydantic import field_validator

from parsewright import AnswerParser, BaseOutputParser, Explanation, hookimpl
from parsewright.text import Answer
from parsewright_kit.prose import Format, read_datetime


class DatetimeOutputParser(AnswerParser[datetime]):
    """Reads a date and time: in `format`, or else in any complete and unambiguous spelling."""

    _type: ClassVar[str] = "datetime"

    format: str = "%Y-%m-%dT%H:%M:%S.%fZ"

    @field_validator("format")
    @classmethod
    def _check_format(cls, format: str) -> str:
        Format(format).check()
        return format

    @cached_property
    def layout(self) -> Format:
        return Format(self.format)

    def shortcut(self, text: str) -> tuple[datetime, bool] | None:
        return self.layout.read_padded(text)

    def read(self, answer: Answer) -> Explanation[datetime]:
        return read_datetime(answer, self.layout)

    def get_format_instructions(self) -> str:
        return self.wording("datetime", format=self.layout.sketch)


@hookimpl
def parsewright_parsers() -> list[type[BaseOutputParser[Any]]]:
    return [DatetimeOutputParser]
