"""Specs that teams and tenants share."""

import copy
import json
import pickle
from types import SimpleNamespace

import pytest
from pydantic import BaseModel, Field, create_model

import parsewright as pw
from parsewright_kit.patterns import find_all
from processes import cli

YES = {"_type": "boolean"}


def write(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_dot_", ".")).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    "again", [lambda p: p, copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))]
)
def test_no_option_can_change(again):
    tools = again(pw.load({"_type": "json_tools", "tools": ["a"]}))
    typed = again(pw.load({"_type": "json", "schema": {"required": ["a"]}}))
    for options in (tools.tools, typed.stored_schema["required"]):
        with pytest.raises(TypeError, match="cannot change"):
            options.append("delete_all")
    typed.dict()["schema"]["required"].append("b")
    assert typed.parse('{"a": 1}') == {"a": 1}


def test_a_parser_as_a_field():
    class Prompt(BaseModel):
        parser: pw.BaseOutputParser

    prompt = Prompt(parser={"_type": "enum", "values": ["a"]})
    assert prompt.model_dump() == {"parser": prompt.parser.dict()}
    assert Prompt.model_validate_json(prompt.model_dump_json()) == prompt
    for mode in ("validation", "serialization"):
        assert Prompt.model_json_schema(mode=mode)["properties"]["parser"]["required"] == ["_type"]


def test_the_prompt_follows_a_class_that_changed():
    old, new = (create_model("Rank", n=(int, Field(le=top))) for top in (5, 10))
    for wrap in (lambda cls: cls, lambda cls: list[cls]):
        parser = pw.load(pw.PydanticOutputParser(pydantic_object=wrap(old)).dict(), models=[new])
        assert "<= 10" in parser.get_format_instructions()


def test_a_schema_by_hand_keeps_its_rules_beside_a_class():
    rank = create_model("Rank", n=int)
    schema = {"title": "Rank", "properties": {"n": {"type": "integer", "maximum": 5}}}
    parser = pw.load({"_type": "pydantic", "schema": schema}, models=[rank])
    for each in (parser, pw.load(parser.dict(), models=[rank])):
        assert each.parse('{"n": 5}') == rank(n=5)
        with pytest.raises(pw.OutputParserException, match="maximum"):
            each.parse('{"n": 6}')


def test_a_misspelt_argument():
    with pytest.raises(pw.SpecError, match="did you mean 'models'"):
        pw.load(YES, model=[])


def test_budgets_add_up():
    questions, spec = [], YES
    for _ in range(4):
        spec = {"_type": "output_fixing", "max_retries": 5, "parser": spec}
    with pytest.raises(pw.OutputParserException):
        pw.load(spec, llm=lambda question: questions.append(question) or "Hmm").parse("Hmm")
    assert len(questions) == 20


def test_allow_reaches_nested_parsers():
    spec = {"_type": "retry", "parser": {"_type": "regex", "regex": "(a)", "output_keys": ["a"]}}
    assert pw.load(spec, llm=str, allow=["retry", "regex_parser"]).parse("a") == {"a": "a"}
    with pytest.raises(pw.SpecError, match=r"parser: .*'regex' is not allowed"):
        pw.load(spec, llm=str, allow=["retry"])


def test_fingerprints_and_equality():
    spec = {"_type": "number", "minimum": 1.0, "description": "Stars", "$schema": "x.json"}
    first, second = pw.load(spec), pw.load({**dict(reversed(spec.items())), "minimum": 1})
    assert first.fingerprint() == second.fingerprint() and len({first, second}) == 1
    assert first.dict()["description"] == "Stars"
    assert pw.EnumOutputParser(values=[1]) != pw.EnumOutputParser(values=[True])
    assert len({hash(pw.EnumOutputParser(values=[n])) for n in range(50)}) == 50


def test_a_folder_with_shared_parts(tmp_path):
    write(
        tmp_path,
        common_dot_yaml="$defs:\n  Day: {type: string, format: date}\n"
        "  Days: {items: {$ref: '#/$defs/Day'}}",
        trip_dot_yaml="_type: json\nschema:\n"
        "  properties:\n    days: {$ref: 'common.yaml#/$defs/Days'}",
        yes_dot_json=json.dumps(YES),
        fixed_dot_yaml="_type: output_fixing\nparser: {$ref: yes.json}",
        notes_dot_md="no spec",
    )
    parsers = pw.load_dir(tmp_path, llm=str)
    assert list(parsers) == ["fixed", "trip", "yes"]
    assert parsers["fixed"].parser == parsers["yes"]
    trip = pw.load(parsers["trip"].dict())
    assert trip.parse('{"days": ["2024-05-01"]}') == {"days": ["2024-05-01"]}
    with pytest.raises(pw.OutputParserException, match="days"):
        trip.parse('{"days": ["soon"]}')


@pytest.mark.parametrize("name", ["../outside.json", "link.json", "{root}/outside.json"])
def test_no_reference_leaves_the_folder(tmp_path, name):
    (folder := tmp_path / "specs").mkdir()
    write(tmp_path, outside_dot_json='{"type": "integer"}')
    (folder / "link.json").symlink_to(tmp_path / "outside.json")
    spec = {"_type": "json", "schema": {"$ref": name.format(root=tmp_path)}}
    write(folder, a_dot_json=json.dumps(spec))
    with pytest.raises(pw.SpecError, match="outside the folder"):
        pw.load_file(folder / "a.json")
    with pytest.raises(pw.SpecError):
        pw.load(spec)


def test_every_fault_has_its_line(tmp_path):
    text = "_type: json\ndif: true\nschema:\n"
    text += "  properties:\n    a: {minimun: 1}\n    b: {type: strng}\n"
    write(tmp_path, a_dot_yaml=text, b_dot_toml='_type = "number"\n\nminimum = "x"\n')
    with pytest.raises(
        pw.SpecError, match=r"a\.yaml: schema.properties.a.minimun.*line 5"
    ) as caught:
        pw.load_dir(tmp_path)
    assert sorted(fault.line for fault in caught.value.faults) == [2, 3, 5, 6]


def test_check_takes_a_folder(tmp_path):
    write(tmp_path, a_dot_json=json.dumps(YES), b_dot_yaml="_type: number\nminimun: 1\nlabl: x")
    result = cli("check", str(tmp_path))
    assert (result.exit_code, result.stdout.count(": ok"), result.stderr.count("(line")) == (
        2,
        1,
        2,
    )


def test_other_threads_do_not_use_up_a_patterns_time():
    found = iter([TimeoutError(), ["match"]])

    def finditer(text, timeout):
        if isinstance(outcome := next(found), Exception):
            raise outcome
        return outcome

    assert find_all(SimpleNamespace(finditer=finditer), "text") == ["match"]
