"""A stored schema in an older or looser spelling means one thing to the parser and to the model."""

from typing import Any

import jsonschema_rs
import pytest
from pydantic import BaseModel

import parsewright as pw


def parser_of(field, **more):
    schema = {"type": "object", "properties": {"a": field}, "required": ["a"], **more}
    return pw.load({"_type": "pydantic", "schema": schema})


@pytest.mark.parametrize(
    ("field", "good", "bad"),
    [
        ({"type": "number", "minimum": "0.50"}, 0.5, 0.4),
        ({"type": "integer", "minimum": 1, "exclusiveMinimum": True}, 2, 1),
        ({"type": "string", "enum": [10001, 10002]}, "10001", "10003"),
        ({"type": "string", "nullable": "TRUE"}, None, []),
        ({"const": "x", "nullable": True}, None, "y"),
        ({"type": ["number", "null"], "format": "decimal"}, None, []),
    ],
)
@pytest.mark.parametrize("more", [{}, {"not": {"required": ["z"]}}])
def test_the_exported_schema_allows_what_the_parser_does(field, good, bad, more):
    parser = parser_of(field, **more)
    exported = jsonschema_rs.validator_for(parser.json_schema())
    assert exported.is_valid({"a": good})
    assert not exported.is_valid({"a": bad})
    assert parser.parse(repr({"a": good})).a == good
    with pytest.raises(pw.OutputParserException):
        parser.parse(repr({"a": bad}))


def test_the_instructions_give_an_old_exclusive_bound_and_null():
    field = {"type": "integer", "minimum": 1, "exclusiveMinimum": True, "nullable": True}
    instructions = parser_of(field).get_format_instructions()
    assert "> 1" in instructions
    assert "null" in instructions


@pytest.mark.parametrize("word", ["anyOf", "allOf"])
def test_a_member_that_is_only_true_can_be_asked_for(word):
    assert "string" in str(parser_of({word: [True, {"type": "string"}]}).request_options("ollama"))


def test_faulty_specs_are_spec_errors():
    with pytest.raises(pw.SpecError, match="patternProperties: expected an object"):
        parser_of({"type": "object", "patternProperties": 5})
    with pytest.raises(pw.SpecError, match="allow="):
        pw.load({"_type": "json"}, allow=5)


def test_two_models_differ_by_true_and_one():
    class Loose(BaseModel):
        value: Any

    with pytest.raises(pw.AmbiguousReplyError):
        pw.PydanticOutputParser(pydantic_object=Loose).parse('{"value": true}\n{"value": 1}')
