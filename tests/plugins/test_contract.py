"""Every built-in passes the tests that a third party's parser does."""

import json
from datetime import datetime
from enum import Enum
from functools import cache

import pytest
from jsonschema import Draft202012Validator
from pydantic import BaseModel

import parsewright as pw
from parsewright.testing import ParserContract
from processes import cli


class Colour(Enum):
    RED = "red"
    GREEN = "green"


class Student(BaseModel):
    name: str
    age: int


ADA = Student(name="Ada", age=18)


def llm(prompt):
    return "YES"


@cache
def spec_validator():
    return Draft202012Validator(json.loads(cli("schema").stdout))


class BuiltIn(ParserContract):
    context = {"models": [Student, Colour], "llm": llm}  # noqa: RUF012
    bad_replies = ("", "<think>Let me see")

    def test_the_editor_schema_accepts_the_spec(self):
        spec = self.parser.dict()
        for key in (spec["_type"], *vars(pw.parser_class(spec["_type"])).get("_aliases", ())):
            assert not list(spec_validator().iter_errors(spec | {"_type": key}))


class TestString(BuiltIn):
    parser = pw.StrOutputParser()
    examples = (("Hello <b>there</b>\n", "Hello <b>there</b>\n"), ("", ""))
    bad_replies = ()


class TestCommaList(BuiltIn):
    parser = pw.CommaSeparatedListOutputParser()
    examples = (('a, "b, c", d', ["a", "b, c", "d"]), ("红、绿", ["红", "绿"]))


class TestNumberedList(BuiltIn):
    parser = pw.NumberedListOutputParser()
    examples = (("Sure:\n1. a\n2. b\n\nEnjoy!", ["a", "b"]),)


class TestMarkdownList(BuiltIn):
    parser = pw.MarkdownListOutputParser(language="zh")
    examples = (("<think>- x</think>\n- a\n- b", ["a", "b"]),)


class TestDatetime(BuiltIn):
    parser = pw.DatetimeOutputParser(format="%Y-%m-%d")
    examples = (("2024-07-08", datetime(2024, 7, 8)), ("On 8 July 2024.", datetime(2024, 7, 8)))


class TestEnum(BuiltIn):
    parser = pw.EnumOutputParser(enum=Colour)
    examples = (("red", Colour.RED), ("It is **Green**.", Colour.GREEN))
    bad_replies = ("blue", "red or green")


class TestEnumOfValues(BuiltIn):
    parser = pw.EnumOutputParser(values=["red", "green"])
    examples = (("Red.", "red"),)


class TestBoolean(BuiltIn):
    parser = pw.BooleanOutputParser()
    examples = (("YES", True), ("No, it is not.", False))


class TestNumber(BuiltIn):
    parser = pw.NumberOutputParser(integer=True, minimum=1, maximum=5, label="Fluency")
    examples = (("4", 4), ("Accuracy: 2\nFluency: 5", 5))
    bad_replies = ("Fluency: 6", "Accuracy: 2", "2.5")


class TestJson(BuiltIn):
    parser = pw.JsonOutputParser()
    examples = (('{"a": [1, {"b": null}]}', {"a": [1, {"b": None}]}), ("```\n['a',]\n```", ["a"]))
    bad_replies = ("", '{"a": [1', '{"a": 1} or {"a": 2}')


class TestPydantic(BuiltIn):
    parser = pw.PydanticOutputParser(pydantic_object=Student)
    examples = (('{"name": "Ada", "age": 18}', ADA), ("Sure! {Name: 'Ada', age: '18'}", ADA))
    bad_replies = ("", '{"name": "Ada"}', '{"name": "Ada", "age": 2.5}')


class TestYaml(BuiltIn):
    parser = pw.YamlOutputParser(pydantic_object=Student)
    examples = (("name: Ada\nage: 18", ADA), ("```yaml\nname: Ada\nage: '18'\n```", ADA))


class TestStructured(BuiltIn):
    parser = pw.StructuredOutputParser.from_response_schemas(
        [pw.ResponseSchema(name="age", description="In years", type="int")]
    )
    examples = (('```json\n{"age": 18}\n```', {"age": 18}),)


class TestXml(BuiltIn):
    parser = pw.XMLOutputParser()
    examples = (("Here: <a><b>x & y</b></a>", {"a": [{"b": "x & y"}]}),)
    bad_replies = ("", "<a><b>x</b>")


class TestTypedXml(BuiltIn):
    parser = pw.XMLOutputParser(pydantic_object=Student)
    examples = (("<Student><name>Ada</name><age>18</age></Student>", ADA),)


class TestRegex(BuiltIn):
    parser = pw.RegexParser(regex=r"Score: (\d+)", output_keys=["score"])
    examples = (("<think>Score: 1</think>Score: 9", {"score": "9"}),)


class TestRegexDict(BuiltIn):
    parser = pw.RegexDictParser(output_key_to_format={"action": "Action", "about": "Input"})
    examples = (("Action: Search\nInput: cats", {"action": "Search", "about": "cats"}),)


class TestCombining(BuiltIn):
    parser = pw.CombiningOutputParser(parsers=[TestJson.parser, TestRegex.parser])
    examples = (('{"a": 1}\n\nScore: 9', {"a": 1, "score": "9"}),)
    bad_replies = ("", '{"a": 1}')


class TestJsonTools(BuiltIn):
    parser = pw.JsonOutputToolsParser()
    examples = (
        (
            '<tool_call>{"name": "add", "arguments": {"a": 1}}</tool_call>',
            [{"type": "add", "args": {"a": 1}}],
        ),
    )
    bad_replies = ('<tool_call>{"name": "add", "argu',)


class TestPydanticTools(BuiltIn):
    parser = pw.PydanticToolsParser(tools=[Student])
    examples = (
        (
            '<tool_call>{"name": "Student", "arguments": {"name": "Ada", "age": 18}}</tool_call>',
            [ADA],
        ),
    )
    bad_replies = ('<tool_call>{"name": "Student", "arguments": {}}</tool_call>',)


class TestOutputFixing(BuiltIn):
    parser = pw.OutputFixingParser.from_llm(llm, TestBoolean.parser)
    examples = (("NO", False), ("Affirmative, captain", True))
    bad_replies = ()


class TestRetry(BuiltIn):
    parser = pw.RetryOutputParser.from_llm(llm, TestBoolean.parser)
    examples = (("NO", False),)
    bad_replies = ()


class TestRetryWithError(TestRetry):
    parser = pw.RetryWithErrorOutputParser.from_llm(llm, TestBoolean.parser)


def test_no_built_in_is_left_out():
    keys = [key for key, packages in pw.parser_types().items() if packages == ["parsewright"]]
    covered = {type(each.parser) for name, each in globals().items() if name.startswith("Test")}
    assert covered == set(map(pw.parser_class, keys))


class TestCode(BuiltIn):
    parser = pw.CodeOutputParser(syntax="sql")
    examples = (("Run:\n```sql\nSELECT 1;\n```", "SELECT 1;"),)


class TestRows(BuiltIn):
    parser = pw.RowsOutputParser(pydantic_object=Student)
    examples = (("name,age\nAda,18", [ADA]), ("| Name | Age |\n|-|-|\n| Ada | 18 |", [ADA]))


class TestFields(BuiltIn):
    parser = pw.FieldsOutputParser(pydantic_object=Student)
    examples = (("Name: Ada\nAge: 18", ADA),)


@pytest.mark.parametrize(
    "spec",
    [
        *({"_type": key} for key in ("pydantic", "yaml", "fields", "enum", "regex", "retry")),
        {"_type": "enum", "values": []},
        {"_type": "pydantic", "schema": None},
        {"_type": "retry", "parser": {"_type": "yaml"}},
        {"_type": "pydantic_tools"},
    ],
)
def test_the_editor_schema_refuses_what_load_does(spec):
    with pytest.raises(pw.SpecError):
        pw.check(spec)
    assert not spec_validator().is_valid(spec)
