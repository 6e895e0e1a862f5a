"""A parser that reads one section of the reply with each of its children."""

from typing import Any, ClassVar

from pydantic import Field, field_validator

from parsewright import (
    AmbiguousReplyError,
    BaseOutputParser,
    Explanation,
    Mend,
    OutputParserException,
    hookimpl,
)
from parsewright.errors import excerpt
from parsewright.text import is_same
from parsewright_kit.wrapping import Request, Steps, WrappingParser
from parsewright_plugins.wrappers.combining.sections import fields_of, find_sections


class CombiningOutputParser(WrappingParser[dict[str, Any]]):
    """Splits a reply at blank lines, and merges the fields that `parsers` read, in order."""

    _type: ClassVar[str] = "combining"

    parsers: list[BaseOutputParser[Any]] = Field(min_length=2)

    @field_validator("parsers")
    @classmethod
    def _refuse_nesting(cls, parsers: list[BaseOutputParser[Any]]) -> list[BaseOutputParser[Any]]:
        if any(isinstance(parser.offline(), CombiningOutputParser) for parser in parsers):
            raise ValueError("combining parsers do not nest; put all the children in one list")
        return parsers

    def get_format_instructions(self) -> str:
        parts = (
            self.wording("parts.each", number=number, instructions=parser.get_format_instructions())
            for number, parser in enumerate(self.parsers, 1)
        )
        return "\n\n".join([self.wording("parts", count=len(self.parsers)), *parts])

    def read(self, answer: Request) -> Steps[Explanation[dict[str, Any]]]:
        merged: dict[str, Any] = {}
        mends: list[Mend] = []
        edges: list[int] = []
        for parser, section in zip(self.parsers, find_sections(answer, self.parsers), strict=True):
            found = yield from answer.delegate(parser, *section)
            try:
                _merge(merged, found.value)
            except OutputParserException as error:
                error.offset = section[0]
                raise
            mends += found.mends
            edges += found.span
        return Explanation(merged, (edges[0], edges[-1]), mends)


def _merge(merged: dict[str, Any], value: Any) -> None:
    for key, member in fields_of(value).items():
        if not is_same(merged.setdefault(key, member), member):
            raise AmbiguousReplyError(
                f"two sections give the key {excerpt(key)} different values: "
                f"{excerpt(merged[key])} and {excerpt(member)}",
                path=(key,),
            )


@hookimpl
def parsewright_parsers() -> list[type[BaseOutputParser[Any]]]:
    return [CombiningOutputParser]
