"""Checked by mypy and pyright, and never run."""

from enum import Enum
from typing import assert_type

from pydantic import BaseModel

import parsewright as pw
from parsewright import langchain


class A(BaseModel):
    n: int


class Colour(Enum):
    RED = "red"


typed = pw.PydanticOutputParser(pydantic_object=A)
assert_type(typed.parse(""), A)
assert_type(typed.with_context({})(""), A)
assert_type(pw.PydanticOutputParser(pydantic_object=list[A]).parse(""), list[A])
assert_type(pw.YamlOutputParser(pydantic_object=A).parse(""), A)
assert_type(pw.XMLOutputParser(pydantic_object=A).parse(""), A)
assert_type(pw.FieldsOutputParser(pydantic_object=A).parse(""), A)
assert_type(pw.RowsOutputParser(pydantic_object=A).parse(""), list[A])
assert_type(pw.EnumOutputParser(enum=Colour).parse(""), Colour)
assert_type(pw.BooleanOutputParser().parse(""), bool)
assert_type(pw.NumberOutputParser(integer=True).parse(""), int)
assert_type(pw.NumberOutputParser().parse(""), float)
assert_type(pw.NumberedListOutputParser().parse(""), list[str])
assert_type(pw.PydanticToolsParser(tools=[A]).parse(""), list[A])
assert_type(pw.PydanticToolsParser(tools=[A], first_tool_only=True).parse(""), A)
assert_type(pw.OutputFixingParser.from_llm(str, typed).parse(""), A)
assert_type(pw.RetryOutputParser(llm=str, parser=typed).parse_with_prompt("", ""), A)
assert_type(pw.as_runnable(typed).invoke(""), A)
assert_type(langchain.PydanticOutputParser(pydantic_object=A).invoke(""), A)
