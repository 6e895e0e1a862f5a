import json
from datetime import date
from typing import Any, Literal

import botocore.session
import jsonschema
import pytest
from botocore.validate import validate_parameters
from google.genai.types import GenerateContentConfig
from pydantic import BaseModel, Field

import parsewright as pw
from processes import cli

PROVIDERS = ["openai", "openai-responses", "anthropic", "gemini", "bedrock", "ollama"]


class Line(BaseModel):
    item: str = Field(min_length=2)
    count: int = Field(default=1, ge=1)


class Receipt(BaseModel):
    day: date
    lines: list[Line]
    kind: Literal["sale"] = "sale"
    place: tuple[float, float] | None = None


class Tree(BaseModel):
    children: list[Tree]


class Stock(BaseModel):
    levels: dict[str, int]


def typed(target):
    return pw.PydanticOutputParser(pydantic_object=target)


def strict(parser):
    return parser.request_options("openai")["response_format"]["json_schema"]["schema"]


FULL = {"day": "2024-05-01", "lines": [{"item": "tea", "count": None}], "kind": None, "place": None}
KEYS = [pw.ResponseSchema(name="n", description="a count", type="int")]


@pytest.mark.parametrize(
    ("parser", "written", "value"),
    [
        (typed(Receipt), FULL, Receipt(day=date(2024, 5, 1), lines=[Line(item="tea")])),
        (typed(Tree), {"children": [{"children": []}]}, Tree(children=[Tree(children=[])])),
        (typed(list[Line]), {"result": [{"item": "ab", "count": 2}]}, [Line(item="ab", count=2)]),
        (typed(Line | Tree), {"result": {"children": []}}, Tree(children=[])),
        (typed(Line | None), {"result": None}, None),
        (typed(str), {"result": "a {b}"}, "a {b}"),
        (typed(date), {"result": "2024-05-01"}, date(2024, 5, 1)),
        (pw.StructuredOutputParser(response_schemas=KEYS), {"n": 3}, {"n": 3}),
        (pw.EnumOutputParser(values=["a", "b"], label="Pick"), {"result": "b"}, "b"),
        (pw.BooleanOutputParser(), {"result": False}, False),
        (pw.BooleanOutputParser(true_val="OK", false_val="BAD"), {"result": "OK"}, True),
        (pw.NumberOutputParser(minimum=1), {"result": 2.5}, 2.5),
        (pw.NumberedListOutputParser(), {"result": ["a, b", "c"]}, ["a, b", "c"]),
        (pw.CommaSeparatedListOutputParser(), {"result": []}, []),
    ],
)
def test_what_the_schema_allows_is_read_back(parser, written, value):
    jsonschema.validate(written, strict(parser))
    assert parser.parse(json.dumps(written)) == value
    [tool] = parser.request_options("openai-responses", mode="tool")["tools"]
    use = {"type": "tool_use", "name": tool["name"], "input": written}
    assert parser({"role": "assistant", "content": [use], "stop_reason": "tool_use"}) == value


def test_a_call_to_another_tool_is_not_the_value():
    use = {"type": "tool_use", "name": "search", "input": {"item": "tea"}}
    with pytest.raises(pw.OutputParserException):
        typed(Line)({"role": "assistant", "content": [use]})


def test_strict_objects_are_closed_and_complete():
    schema = strict(typed(Receipt))
    for each in (schema, schema["$defs"]["Line"]):
        assert each["required"] == list(each["properties"])
        assert each["additionalProperties"] is False


def test_a_rule_that_moves_into_the_description_is_still_checked():
    options = typed(Line).request_options("anthropic")
    count = options["output_config"]["format"]["schema"]["properties"]["count"]
    assert count == {"type": "integer", "description": "default: 1; minimum: 1"}
    with pytest.raises(pw.OutputParserException, match="count"):
        typed(Line).parse('{"item": "tea", "count": 0}')


@pytest.mark.parametrize(
    ("target", "provider", "named"),
    [
        (Stock, "openai", "map.*levels"),
        (Stock, "anthropic", "map.*levels"),
        (Tree, "anthropic", "holds itself.*children"),
        (list[Any], "openai", "any type"),
        (Literal[tuple(range(1001))], "openai", "1,000 options"),
        (Line, "openia", "did you mean"),
    ],
)
def test_what_cannot_be_asked_for_is_an_error(target, provider, named):
    with pytest.raises(ValueError, match=named):
        typed(target).request_options(provider)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_options_are_plain_json_with_none_of_our_keywords(provider):
    tools = pw.PydanticToolsParser(tools=[Line, Receipt])
    for parser in (typed(Receipt), pw.load(typed(Receipt).dict()), tools):
        written = json.dumps([parser.request_options(provider), parser.json_schema()])
        assert "x-" not in written and "propertyOrdering" not in written and "item" in written


@pytest.mark.parametrize("mode", ["schema", "tool"])
def test_the_sdks_accept_the_options(mode):
    config = typed(Stock).request_options("gemini", mode)["config"]
    assert "levels" in GenerateContentConfig(**config).model_dump_json()
    converse = botocore.session.Session().get_service_model("bedrock-runtime")
    options = {"modelId": "m", **typed(Receipt).request_options("bedrock", mode)}
    validate_parameters(options, converse.operation_model("Converse").input_shape)


def test_the_schema_of_tool_calls():
    schema = pw.PydanticToolsParser(tools=[Line, Tree]).json_schema()
    calls = [{"name": "Tree", "arguments": {"children": [{"children": []}]}}]
    assert jsonschema.Draft202012Validator(schema).is_valid(calls)
    assert not jsonschema.Draft202012Validator(schema).is_valid([{**calls[0], "name": "Line"}])


def test_the_sketch_has_no_union_of_objects():
    class Order(BaseModel):
        paid: Line | Stock | None = None

    assert "} |" not in typed(Order).get_format_instructions()
    assert '"levels"' in typed(Order).get_format_instructions()


def test_the_command_line_prints_the_options():
    printed = cli("instructions", "boolean", "--provider", "ollama").stdout
    assert json.loads(printed) == pw.BooleanOutputParser().request_options("ollama")
