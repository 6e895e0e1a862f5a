import json
import pickle
from pathlib import Path
from typing import ClassVar

import pytest

from cases import as_json
from parsewright import (
    BaseOutputParser,
    BooleanOutputParser,
    JsonOutputParser,
    PydanticOutputParser,
    SpecError,
    TruncatedReplyError,
    load,
    load_file,
    parser_class,
    parser_types,
    register,
)
from processes import python

# Specs as releases wrote them. Add lines when a version changes; never edit or remove one.
FROZEN_FILE = Path(__file__).with_name("frozen_specs.jsonl")
FROZEN = [json.loads(line) for line in FROZEN_FILE.read_text("utf-8").splitlines()]
each_frozen = pytest.mark.parametrize("frozen", FROZEN, ids=lambda each: each["spec"]["_type"])


def llm(prompt):
    return "YES"


def test_every_built_in_has_a_frozen_spec():
    built_in = [key for key, packages in parser_types().items() if packages == ["parsewright"]]
    assert {parser_class(key)._type for key in built_in} == {f["spec"]["_type"] for f in FROZEN}


@each_frozen
def test_frozen_spec_loads_whole(frozen):
    parser = load(frozen["spec"], llm=llm)
    assert as_json(parser.parse(frozen["text"])) == frozen["want"]
    assert parser.dict().items() >= frozen["spec"].items()


@each_frozen
@pytest.mark.parametrize("name", ["spec.json", "spec.yaml"])
def test_save_and_load_file(frozen, name, tmp_path):
    parser = load(frozen["spec"], llm=llm)
    parser.save(tmp_path / name)
    assert load_file(tmp_path / name, llm=llm).dict() == parser.dict()
    assert [file.name for file in tmp_path.iterdir()] == [name]


SURVEY = """
import json, sys
from parsewright import OutputParserException, load
def survey(spec, text):
    parser = load(spec, llm=lambda prompt: "?")
    results = [parser.dict()]
    for action in (parser.get_format_instructions, lambda: parser(text), lambda: parser("?")):
        try:
            results.append(repr(action()))
        except (OutputParserException, NotImplementedError) as error:
            results.append(str(error))
    return results
print(json.dumps([survey(each["spec"], each["text"]) for each in json.load(sys.stdin)]))
"""


def test_other_processes_agree_whatever_the_key_order():
    inputs = (json.dumps(FROZEN, sort_keys=is_sorted) for is_sorted in (False, True))
    first, second = (json.loads(python("-c", SURVEY, input=text).stdout) for text in inputs)
    assert first == second
    assert [results[0] for results in first] == [load(f["spec"], llm=llm).dict() for f in FROZEN]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "_type: boolean\ntrue_val: YES\nfalse_val: NO\n"),
        ("a.YML", "\ufeff\r\n_Type: Boolean # a comment\r\n\r\nTrue_Val: YES\r\n"),
        ("a.toml", '_type = "boolean"\ntrue_val = "YES"\n'),
        ("a.json", '\ufeff{"_type": "boolean_output_parser"}\r\n'),
    ],
)
def test_files_as_people_type_them(name, text, tmp_path):
    (tmp_path / name).write_bytes(text.encode())
    assert load_file(tmp_path / name) == BooleanOutputParser()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("_type: bolean", "a.yaml: unknown parser type 'bolean'; did you mean 'boolean'"),
        (
            "_type: combining\nparsers:\n- _type: json\n- {_type: boolean, tru_val: x}",
            r"a.yaml: parsers\[1\].tru_val: unknown option; did you mean 'true_val'",
        ),
        ("_type: json\n_type: xml", "given twice"),
        ("_type: json\n_version: 2", "'json' spec has version 2"),
        ("_type: pydantic", "schema: this option is required"),
        ("_type: pydantic\npydantic_object: os.system", "give a JSON Schema"),
        ("_type: output_fixing\nparser: {_type: json}", "llm="),
        ("_type: [", "not valid YAML"),
        ("a: " + "[" * 100 + "]" * 100, "deeper than the limit"),
        ("a: " + "x" * 2**20, "larger than the limit"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)),
            "larger than the limit",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_are_named(text, message, tmp_path):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(SpecError, match=message) as caught:
        load_file(tmp_path / "a.yaml")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_subclass_that_only_inherits_its_type_cannot_be_saved():
    class Mine(JsonOutputParser):
        pass

    with pytest.raises(SpecError, match="_type of its own"):
        Mine().dict()
    assert PydanticOutputParser[int](pydantic_object=int).dict()["_type"] == "pydantic"


def test_only_immutable_parsers_are_shared():
    @register
    class Counter(BaseOutputParser[int]):
        _type: ClassVar[str] = "counter"
        calls: int = 0

        def parse(self, text):
            self.calls += 1
            return self.calls

    assert [load({"_type": "counter"}).parse("") for _ in range(2)] == [1, 1]
    assert load({"_type": "json"}) is load({"_type": "json"})


def test_a_copy_does_not_keep_what_was_compiled():
    parser = load({"_type": "pydantic", "schema": {"type": "integer"}})
    assert parser.parse("1") == 1
    copy = parser.model_copy(update={"pydantic_object": str})
    assert (copy.parse("1"), copy.dict()["schema"]) == ("1", {"type": "string"})


def test_errors_pickle_whole():
    with pytest.raises(TruncatedReplyError) as caught:
        JsonOutputParser().parse('\n{"a": [1')
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.partial, copy.line, copy.path) == ({"a": [1]}, 2, ("a", 1))
