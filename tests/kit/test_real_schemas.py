"""Schemas as other tools write them."""

import json

import pytest

import parsewright as pw

INT, TEXT = {"type": "integer"}, {"type": "string"}
DAY = {**TEXT, "format": "date", "pattern": "^2"}


def field(schema, **more):
    return {"type": "object", "properties": {"a": schema}, **more}


@pytest.mark.parametrize("kind", ["json", "pydantic"])
@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        (field(DAY), {"a": "2024-05-01"}, {"a": "1999-05-01"}),
        (field({**TEXT, "format": "colour", "example": 1}, id="x", self={}), {"a": "b"}, {"a": {}}),
        (field({**TEXT, "pattern": "^(?!x)"}), {"a": "y"}, {"a": "x"}),
        (field({**INT, "minimum": 1, "exclusiveMinimum": True}), {"a": 2}, {"a": 1}),
        (field({"oneOf": [INT, {"minimum": 5}]}), {"a": 1}, {"a": 7}),
        (field({"type": "array", "prefixItems": [INT, INT]}), {"a": [1]}, {"a": [1, "x"]}),
        (
            field({"type": "array", "items": [INT], "additionalItems": False}),
            {"a": [1]},
            {"a": [1, 2]},
        ),
        (field({"$ref": "#/components/N"}, components={"N": INT}), {"a": 1}, {"a": "x"}),
        (field({"$ref": "#n"}, **{"$defs": {"N": {"$anchor": "n", **INT}}}), {"a": 1}, {"a": "x"}),
        (field({**INT, "nullable": True, "not": {"const": 3}}), {"a": None}, {"a": 3}),
        ({"allOf": [field(INT), {"required": ["b"]}]}, {"a": 1, "b": 2}, {"a": 1}),
        (
            field(INT, **{"if": {"required": ["a"]}, "then": {"required": ["b"]}}),
            {"a": 1, "b": 2},
            {"a": 1},
        ),
        (
            field(INT, patternProperties={"^x": INT}, additionalProperties=False),
            {"a": 1, "x1": 1},
            {"y": 1},
        ),
        ({"name": "N", "strict": True, "schema": field(INT)}, {"a": 1}, {"a": "x"}),
        (
            {"type": "function", "function": {"name": "f", "parameters": field(INT)}},
            {"a": 1},
            {"a": "x"},
        ),
        ({"name": "f", "inputSchema": field(INT)}, {"a": 1}, {"a": "x"}),
    ],
)
def test_a_result_satisfies_its_schema(kind, schema, good, bad):
    parser = pw.load(pw.load({"_type": kind, "schema": schema}).dict())
    value = parser.parse(json.dumps(good))
    assert (value if kind == "json" else value.model_dump(mode="json", exclude_unset=True)) == good
    assert parser.get_format_instructions()
    with pytest.raises(pw.OutputParserException):
        parser.parse(json.dumps(bad))


def test_json_leaves_a_valid_instance_alone():
    parser = pw.load({"_type": "json", "schema": {"properties": {"name": TEXT, "n": INT}}})
    assert repr(parser.parse('{"Name": 1, "n": 2.0}')) == "{'Name': 1, 'n': 2.0}"
    assert parser.parse('{"n": "2"}') == {"n": 2}


def doubling(wrap):
    definitions = {f"d{n}": wrap({"$ref": f"#/$defs/d{n + 1}"}) for n in range(24)}
    return {"$ref": "#/$defs/d0", "$defs": {**definitions, "d24": INT}}


@pytest.mark.parametrize(
    "wrap",
    [
        lambda ref: {"properties": {"a": ref, "b": ref}},
        lambda ref: {"type": "array", "prefixItems": [ref, ref], "minItems": 2, "maxItems": 2},
        lambda ref: {"anyOf": [{"items": ref}, {"type": "object", "additionalProperties": ref}]},
    ],
)
def test_doubling_definitions_load(wrap):
    assert pw.load({"_type": "pydantic", "schema": doubling(wrap)}).get_format_instructions()


@pytest.mark.parametrize(
    ("schema", "reason"),
    [
        (doubling(lambda ref: {"anyOf": [ref, ref]}), "limit"),
        ({"pattern": "(a{1000}){1000}"}, "limit"),
        ({"$ref": "https://example.com/a.json"}, "example.com"),
        ({"$ref": "#/$defs/none"}, "none"),
        ({**INT, "minimun": 1}, "did you mean 'minimum'"),
    ],
)
def test_what_is_refused(schema, reason):
    with pytest.raises(pw.SpecError, match=reason):
        pw.load({"_type": "json", "schema": schema})


def test_a_deep_union_is_told_apart_by_its_constants():
    def node(op, **fields):
        return {"properties": {"op": {"const": op}, **fields}, "required": ["op", *fields]}

    args = {"type": "array", "items": {"$ref": "#/$defs/e"}}
    members = [*(node(op, args=args) for op in ("and", "or", "not")), node("leaf", n=INT)]
    schema = field({"$ref": "#/$defs/e"}, **{"$defs": {"e": {"anyOf": members}}})
    reply = '{"a": ' + '{"op": "not", "args": [' * 40 + '{"op": "leaf", "n": "1"}' + "]}" * 40 + "}"
    assert "n=1" in repr(pw.load({"_type": "pydantic", "schema": schema}).parse(reply))


def test_a_copy_of_the_schema_is_no_instance():
    with pytest.raises(pw.OutputParserException, match="copy of the schema"):
        pw.load({"_type": "json", "schema": field(TEXT)}).parse(json.dumps(field(TEXT)))
