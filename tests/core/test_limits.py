"""The stated limits. How time grows below them is in benchmarks/hostile.py."""

import json
from typing import Any
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from degenerate import SPECS, UNITS, repeated
from parsewright import OutputParserException, PydanticOutputParser, YamlOutputParser, load
from strategies import AWKWARD, outcome, seeded

each_parser = pytest.mark.parametrize("parser", [*map(load, SPECS.values())], ids=SPECS)
any_yaml = YamlOutputParser(pydantic_object=list[Any])


@each_parser
def test_a_reply_past_the_size_limit_is_refused(parser):
    reply = "1" * (16 * 1024 * 1024 + 1)
    for read in (parser.parse, lambda text: list(parser.parse_stream([text]))):
        with pytest.raises(OutputParserException, match="limit"):
            read(reply)


@each_parser
def test_a_stuck_model_gives_a_value_or_a_short_error(parser):
    for unit in UNITS:
        result = outcome(lambda unit=unit: parser.parse(repeated(unit, 3000)))
        assert isinstance(result, str) or len(result[1]) < 700


@each_parser
@seeded
@given(reply=st.text() | st.lists(st.sampled_from([*AWKWARD, "\0", "\ud800"])).map("".join))
def test_any_text_gives_a_value_or_a_parser_error(parser, reply):
    assert outcome(lambda: parser.parse(reply)) == outcome(lambda: parser.explain(reply).value)


@pytest.mark.parametrize(
    ("parser", "nested"),
    [
        (load({"_type": "json"}), lambda n: "[" * n + "]" * n),
        (load({"_type": "json"}), lambda n: "{a:" * n + "1" + "}" * n),
        (load({"_type": "json"}), lambda n: "[1 /**/," + "[" * (n - 1) + "1" + "]" * n),
        (PydanticOutputParser(pydantic_object=list[Any]), lambda n: "[/**/" * n + "1" + "]" * n),
        (load({"_type": "xml"}), lambda n: "<a>" * n + "x" + "</a>" * n),
        (any_yaml, lambda n: "- " * n + "x"),
    ],
)
def test_nesting_limit(parser, nested):
    assert parser.parse(nested(200))
    with pytest.raises(OutputParserException, match="200 levels"):
        parser.parse(nested(201))


def test_digit_limit():
    parser = load({"_type": "json"})
    assert parser.parse(f"[{'9' * 4300}]") == json.loads(f"[{'9' * 4300}]")
    with pytest.raises(OutputParserException, match="4,300 digits"):
        parser.parse(f"[{'9' * 4301}]")


def test_alias_limit():
    reply = "- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))
    with pytest.raises(OutputParserException, match="aliases expand"):
        any_yaml.parse(reply)


@seeded
@given(st.data(), st.sampled_from(["json", "xml"]))
def test_skipping_repeats_changes_nothing(data, name):
    parts = [*AWKWARD, '{"a": 1}', "[2]", "Answer: ", "<a>1</a>", "<b>", "```json\n", "Oops, fix:"]
    head, unit, tail = (data.draw(st.lists(st.sampled_from(parts), max_size=4)) for _ in range(3))
    parser, reply = load(SPECS[name]), "".join(head + unit * 700 + tail)
    skipping = outcome(lambda: parser.parse(reply))
    with mock.patch("parsewright.text.repeats.Repeats.skippable", return_value=0):
        assert outcome(lambda: parser.parse(reply)) == skipping
