"""Damage one record, key or line: the result is whole, or an error, or names what it left out."""

import json
from datetime import date
from typing import Any
from xml.sax.saxutils import escape

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

import parsewright as pw
from strategies import seeded

thorough = settings(seeded, max_examples=200)


class Part(BaseModel):
    name: str
    count: int
    colour: str | None = None


names = st.from_regex(r"[A-Z][a-z]{2,6}x( [a-z]{2,5})?", fullmatch=True)
parts = st.fixed_dictionaries({"name": names, "count": st.integers(0, 99), "colour": names})


def as_xml(part):
    return f"<part>{''.join(f'<{key}>{escape(str(v))}</{key}>' for key, v in part.items())}</part>"


def joined(write, joint):
    return lambda records: joint.join(map(write, records))


JSON, YAML, XML = pw.PydanticOutputParser, pw.YamlOutputParser, pw.XMLOutputParser
WAYS = {
    "array": (JSON, lambda records: json.dumps(records, indent=1)),
    "wrapped array": (JSON, lambda records: json.dumps({"items": records})),
    "lines": (JSON, joined(json.dumps, "\n")),
    "commas": (JSON, joined(repr, ", ")),
    "fences": (JSON, joined(lambda record: f"```json\n{json.dumps(record)}\n```", "\n\n")),
    "sequence": (YAML, yaml.safe_dump),
    "documents": (YAML, joined(yaml.safe_dump, "---\n")),
    "children": (XML, lambda records: f"<parts>{joined(as_xml, '')(records)}</parts>"),
    "siblings": (XML, joined(as_xml, "\n")),
}
DAMAGE = {
    "a wrong value": lambda part: part | {"count": "many"},
    "a missing key": lambda part: {key: part[key] for key in ("name", "colour")},
    "a misspelt key": lambda part: {"name": part["name"], "count": 1, "color": part["colour"]},
    "a longer key": lambda part: {"name": part["name"], "count": 1, "main_colour": part["colour"]},
    "an unknown key": lambda part: part | {"maker": "Acmex"},
}


def assert_nothing_lost(parser, reply, words, find=str):
    try:
        value, is_mended = parser.parse_noting_mends(reply)
    except pw.OutputParserException:
        return None
    left_out = [word for word in words if word not in find(value)]
    ignored = [mend for mend in parser.explain(reply).mends if "ignored" in mend.name]
    assert not left_out or (is_mended and ignored), left_out
    return left_out


@pytest.mark.parametrize(("cls", "write"), WAYS.values(), ids=WAYS)
@seeded
@given(records=st.lists(parts, min_size=1, max_size=3), twice=st.booleans())
def test_records_come_back_whole(cls, write, records, twice):
    records *= 1 + twice
    found = cls(pydantic_object=list[Part]).parse(write(records))
    assert [part.model_dump() for part in found] == records


@pytest.mark.parametrize(("cls", "write"), WAYS.values(), ids=WAYS)
@thorough
@given(st.lists(parts, min_size=2, max_size=3), st.sampled_from(list(DAMAGE)), st.integers(0, 1))
def test_a_damaged_record_is_never_dropped(cls, write, records, damage, index):
    records[-index] = DAMAGE[damage](records[-index])
    words = [word for record in records for word in record.values() if isinstance(word, str)]
    left_out = assert_nothing_lost(cls(pydantic_object=list[Part]), write(records), words)
    assert left_out in (None, [], ["Acmex"])


def damaged_line(text, index, how):
    lines = text.split("\n")
    index %= len(lines)
    lines[index] = how(lines[index])
    return "\n".join(lines)


LINE_DAMAGE = st.sampled_from(
    [
        str.lstrip,
        lambda line: line + "\n",
        lambda line: line.replace(":", "", 1),
        lambda line: line[1:],
    ]
)


@pytest.mark.parametrize(("cls", "write"), WAYS.values(), ids=WAYS)
@thorough
@given(st.lists(parts, min_size=2, max_size=3), st.integers(0, 30), LINE_DAMAGE)
def test_a_damaged_line_is_never_dropped(cls, write, records, index, how):
    words = [record[key] for record in records for key in ("name", "colour")]
    reply = damaged_line(write(records), index, how)
    assert_nothing_lost(cls(pydantic_object=list[Part]), reply, words)


LISTS = [
    ", ".join,
    "\n".join,
    lambda items: "\n".join(f"- {item}" for item in items),
    lambda items: "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1)),
    lambda items: json.dumps(items, indent=1),
]


@thorough
@given(
    st.lists(names, min_size=3, max_size=4), st.sampled_from(LISTS), st.integers(0, 9), LINE_DAMAGE
)
def test_a_damaged_list_loses_no_item(items, write, index, how):
    reply = damaged_line(write(items), index, how)
    assert_nothing_lost(pw.CommaSeparatedListOutputParser(), reply, [item[1:] for item in items])


@thorough
@given(
    st.lists(st.lists(names, min_size=1, max_size=3), min_size=2, max_size=2),
    st.integers(0, 9),
    LINE_DAMAGE,
)
def test_a_labelled_value_loses_no_line(values, index, how):
    parser = pw.RegexDictParser(output_key_to_format={"a": "Action", "i": "Input"})
    text = "Action: {}\nInput: {}".format(*map("\n".join, values))
    assert parser.parse(text) == dict(zip("ai", map("\n".join, values), strict=True))
    words = [line[1:] for lines in values for line in lines]
    assert_nothing_lost(parser, damaged_line(text, index, how), words)


TALK = ["OK", "Note", "Sure", "Answer", "Thanks", "Example", "port", "Not Found", "y", "a b"]
yaml_scalars = st.sampled_from(
    [*TALK, "", "#1", "a: b", "&x", "*y", "no", "007", 8080, 1.5, True, None]
)
yaml_data = st.recursive(
    yaml_scalars,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(TALK), inner, max_size=3)
    ),
    max_leaves=6,
)


@thorough
@given(
    st.dictionaries(st.sampled_from(TALK), yaml_data, min_size=1, max_size=3),
    st.sampled_from(
        [
            *("", "# a remark\n", "n: 8080 #default\n", "n: 1  # so\n", "n: &p 80\nm: *p\n"),
            *("n: &d {x: 1}\n", "n: &b\n  x: 1\nm:\n  <<: *b\n", "n: !!bool false\n"),
            *("n: !!str 12\n", 'n: !!int "3"\n', "n: !!float 2\n", "n: -.inf\n"),
        ]
    ),
    st.sampled_from([False, None]),
    st.sampled_from(["{}", "```yaml\n{}```"]),
)
def test_valid_yaml_reads_as_pyyaml_reads_it(data, more, flow_style, wrapping):
    shared = [1, 2]
    text = (
        yaml.safe_dump(
            data | {"one": shared, "two": shared}, default_flow_style=flow_style, sort_keys=False
        )
        + more
    )
    found = YAML(pydantic_object=dict[str, Any]).parse(wrapping.format(text))
    assert repr(json.dumps(found, sort_keys=True)) == repr(
        json.dumps(yaml.safe_load(text), sort_keys=True)
    )


class Refund(BaseModel):
    refund: int


class Charge(BaseModel):
    charge: date


@pytest.mark.parametrize(
    "reply", ['{"other": 1}', '{"refund": 5, "charge": "2024-01-02"}', "[1, 2]"]
)
def test_a_unions_error_names_all_its_members(reply):
    with pytest.raises(pw.OutputParserException, match=r"expected Refund .* or Charge") as caught:
        JSON(pydantic_object=Refund | Charge).parse(reply)
    assert "found an object" not in str(caught.value)
