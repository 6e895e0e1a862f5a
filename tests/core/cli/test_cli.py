import json
import os
import subprocess
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from pydantic import BaseModel, Field

import parsewright
from parsewright.cli.explain import Listing
from parsewright.cli.terminal import printable
from parsewright.cli.values import to_json
from processes import COMMAND, cli

SPECS = {
    "spec.json": '{"_type": "enum", "values": ["红", "green"]}\n',
    "spec.yaml": "_type: enum\nvalues:\n  - 红\n  - green\n",
    "spec.TOML": '_type = "enum"\nvalues = ["红", "green"]\n',
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return name


@pytest.mark.parametrize("name", SPECS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_parse_reads_files_as_editors_save_them(name, encoding, newline):
    Path(name).write_text(SPECS[name], encoding, newline=newline)
    Path("reply.txt").write_text("红\n", encoding, newline=newline)
    result = cli("parse", name, "reply.txt")
    assert (result.exit_code, result.stdout, result.stderr) == (0, '"红"\n', "")


@pytest.mark.parametrize("word", ["-.", ".e+5", "1.2.3", "3.10", "007", "NO"])
def test_yaml_words_that_look_like_other_values_stay_text(word):
    spec = write("spec.yaml", f"_type: string\nname: {word}\n")
    assert parsewright.load_file(spec).name == word


def test_a_bare_type_reads_standard_input():
    assert json.loads(cli("parse", "json", stdin="Sure! {'a': [1,],}").stdout) == {"a": [1]}


def test_a_bad_reply_exits_1_with_its_place():
    result = cli("parse", "json", stdin='Here:\n{"a": [1, 2')
    assert (result.exit_code, result.stdout) == (1, "")
    assert "line 2" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["parse", "jsn"], "did you mean 'json'"),
        (["parse", "regex"], "parsewright types regex"),
        (["parse", "absent.yaml"], "absent.yaml: cannot read"),
        (["parse", "typo.json"], "typo.json: true_vall: unknown option; did you mean 'true_val'"),
        (["parse", "fixing.json"], "llm="),
        (["parse", "no-space.yaml"], "expected a mapping with a _type, found '_type:json'"),
        (["parse", "json", "absent.txt"], "absent.txt"),
        (["parse", "json", "wide.txt"], "wide.txt: the reply is not UTF-8"),
        (["parse", "json", "."], "Invalid value"),
        (["types", "jsn"], "did you mean 'json'"),
        (["check"], "Missing argument"),
    ],
)
def test_a_bad_spec_or_call_exits_2(arguments, message):
    write("typo.json", {"_type": "boolean", "true_vall": "Y"})
    write("fixing.json", {"_type": "output_fixing", "parser": {"_type": "json"}})
    write("no-space.yaml", "_type:json")
    Path("wide.txt").write_text("{}", "utf-16")
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_explain_points_at_each_mend_and_keeps_the_output_json():
    result = cli("parse", "json", "--explain", stdin='Sure!\n{"名": True}')
    assert json.loads(result.stdout) == {"名": True}
    heading, mend, line, caret = result.stderr.splitlines()
    assert heading == "read from line 2, column 1 to line 2, column 11, with 1 mend"
    assert mend.startswith("line 2, column 7: ")
    assert line == '   2 | {"名": True}'
    assert caret == "     |        ^"


def test_explain_points_at_a_fault():
    result = cli("parse", "boolean", "--explain", stdin="\n  Perhaps.")
    assert result.exit_code == 1
    assert result.stderr.endswith("   2 |   Perhaps.\n     |   ^\n")


def test_a_long_line_is_shown_only_around_the_place():
    line, caret = Listing("a" * 5000 + "X" + "b" * 5000).point_at(5000).splitlines()
    assert len(line) < 90
    assert line.index("X") == caret.index("^")


@pytest.mark.parametrize("reply", ['{"a": "%s",}', '%s {"a": 1', "%s"])
def test_a_reply_cannot_drive_the_terminal(reply):
    controls = "\x1b[2J\x07\x9b\x7f\u202e"
    output = cli("parse", "json", "--explain", stdin=reply % controls).output
    assert output
    assert output.replace("\n", "").isprintable()


class Colour(Enum):
    RED = "red"


class Reading(BaseModel):
    level: float = Field(alias="Level")
    extra: Any = None


@dataclass
class Point:
    colour: Colour


class Opaque:
    def __str__(self):
        return "opaque"


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Colour.RED, "red"),
        (datetime(2024, 7, 8, 9, 10), "2024-07-08T09:10:00"),
        (Decimal("2.10"), "2.10"),
        (10**40 + 1, 10**40 + 1),
        ({"\ud83d": "\udc00"}, {"\ud83d": "\udc00"}),
        ([float("nan"), -float("inf")], ["NaN", "-Infinity"]),
        (
            Reading(Level=float("inf"), extra=[float("nan")]),
            {"Level": "Infinity", "extra": ["NaN"]},
        ),
        ({date(2024, 7, 8): {1}, Colour.RED: (2,)}, {"2024-07-08": [1], "red": [2]}),
        (Point(Colour.RED), {"colour": "red"}),
        (Opaque(), "opaque"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_print_as_strict_json(value, expected):
    assert json.loads(printable(to_json(value)).encode()) == expected
    assert json.loads(printable(to_json([value, None])).encode()) == [expected, None]


@settings(derandomize=True, deadline=None)
@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_printing_keeps_any_json_value(value):
    assert json.loads(printable(to_json(value, indent=2))) == value


def test_the_deepest_value_prints():
    reply = "[" * 200 + "null" + "]" * 200
    assert "".join(cli("parse", "json", stdin=reply).stdout.split()) == reply


def test_input_and_output_are_utf_8_in_any_locale():
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    command = [*COMMAND, "parse", "string"]
    assert subprocess.check_output(command, input="张三".encode(), env=env) == '"张三"\n'.encode()


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        command = [*COMMAND, "parse", "boolean"]
        done = subprocess.run(command, input=b"yes", stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


def test_instructions_are_the_parsers_own():
    spec = {"_type": "enum", "values": ["红", "绿"], "language": "zh"}
    expected = parsewright.load(spec).get_format_instructions()
    assert cli("instructions", write("spec.json", spec)).stdout == expected + "\n"


@pytest.mark.parametrize("key", parsewright.parser_types())
def test_types_describes_each_type(key):
    assert any(row.startswith(f"{key} ") for row in cli("types").stdout.splitlines())
    assert '"de" | "en"' in cli("types", key).stdout


def test_types_shows_defaults_and_nested_specs():
    rows = [row.split()[:4] for row in cli("types", "combining").stdout.splitlines()]
    assert ["parsers", "[spec,", "...]", "(required)"] in rows
    assert '"YES"' in cli("types", "boolean").stdout


def test_check_reports_every_file_and_what_it_needs():
    write("bad.yaml", "_type: combining\nparsers:\n  - _type: json\n  - _type: bolean\n")
    write("fixing.json", {"_type": "output_fixing", "parser": {"_type": "json"}})
    result = cli("check", "bad.yaml", "fixing.json")
    assert result.exit_code == 2
    assert "bad.yaml: parsers[1]: unknown parser type 'bolean'" in result.stderr
    assert result.stdout.startswith("fixing.json: ok (output_fixing; load() needs llm=")
    assert cli("check", "fixing.json").exit_code == 0


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(cli("schema").stdout)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_schema_accepts_langchains_specs(validator):
    cases = Path(__file__).parents[2] / "cases" / "langchain-specs.jsonl"
    for line in cases.read_text("utf-8").splitlines():
        assert not list(validator.iter_errors(json.loads(line)["spec"]))


@pytest.mark.parametrize(
    "spec",
    [
        {},
        {"_type": "jsn"},
        {"_type": "regex"},
        {"_type": "json", "_version": 2},
        {"_type": "boolean_output_parser", "true_vall": "Y"},
        {"_type": "output_fixing", "parser": {"_type": "boolean", "true_vall": "Y"}},
        {"_type": "combining", "parsers": [{"_type": "json"}, {"_type": "jsn"}]},
    ],
)
def test_the_schema_rejects_mistakes(validator, spec):
    assert not validator.is_valid(spec)
