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
    read_reply,
)
from parsewright.errors import excerpt
from parsewright.limits import MAX_REPLY_LENGTH, reply_too_long
from parsewright.text import Answer, is_same
from parsewright_plugins.combining.sections import fields_of, find_sections, section_text
from parsewright_plugins.fixing import innermost
from parsewright_plugins.steps import Request, SteppingParser, Steps

_OPENING = {
    "en": "Reply in {} parts, in this order, with a blank line between them.",
    "zh": "请按顺序分 {} 个部分回答，各部分之间空一行。",
}
_PART = {"en": "For part {}: {}", "zh": "第 {} 部分：{}"}


class CombiningOutputParser(SteppingParser[dict[str, Any]]):
    """Splits a reply at blank lines, and merges the fields that `parsers` read, in order."""

    _type: ClassVar[str] = "combining"

    parsers: list[BaseOutputParser[Any]] = Field(min_length=2)

    @field_validator("parsers")
    @classmethod
    def _refuse_nesting(cls, parsers: list[BaseOutputParser[Any]]) -> list[BaseOutputParser[Any]]:
        if any(isinstance(innermost(parser), CombiningOutputParser) for parser in parsers):
            raise ValueError("combining parsers do not nest; put all the children in one list")
        return parsers

    def get_format_instructions(self) -> str:
        parts = (
            _PART[self.language].format(number, parser.get_format_instructions())
            for number, parser in enumerate(self.parsers, 1)
        )
        return "\n\n".join([_OPENING[self.language].format(len(self.parsers)), *parts])

    def _steps(self, reply: Any, request: Request) -> Steps[Explanation[dict[str, Any]]]:
        answer = Answer(read_reply(reply))
        if len(answer.reply) > MAX_REPLY_LENGTH:
            raise reply_too_long()
        try:
            answer.set_reasoning_aside()
            sections = find_sections(answer, self.parsers)
        except OutputParserException as error:
            error.within(answer.reply, answer.start)
            raise
        merged: dict[str, Any] = {}
        mends: list[Mend] = []
        edges: list[int] = []
        for parser, section in zip(self.parsers, sections, strict=True):
            start = answer.start + section[0]
            try:
                found = yield from request.read(parser, section_text(answer, section))
                _merge(merged, found.value)
            except OutputParserException as error:
                # After a second attempt, the place is in the model's new reply.
                if len(error.attempts) < 2:
                    error.offset = error.offset or 0
                    error.within(answer.reply, start)
                raise
            mends += (mend._replace(offset=start + mend.offset) for mend in found.mends)
            edges += (start + edge for edge in found.span)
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
