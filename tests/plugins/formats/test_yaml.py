from typing import Any

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from parsewright import OutputParserException, YamlOutputParser
from strategies import AWKWARD, seeded


class Note(BaseModel):
    title: str
    count: int | None = None
    tags: list[str] = []
    extra: Any = None


parser = YamlOutputParser(pydantic_object=Note)
# In a plain scalar, a lone closing marker cannot be told from the end of reasoning.
pieces = [piece for piece in AWKWARD if piece != "</think>"]
texts = st.lists(st.sampled_from([*pieces, "NO", "&a", "!", "*", "|"]), max_size=5).map("".join)


@seeded
@given(st.builds(Note, title=texts, tags=st.lists(texts, max_size=3)), st.booleans())
def test_what_yaml_writes_is_read_back(note, is_fenced):
    text = yaml.safe_dump(note.model_dump(), allow_unicode=True, sort_keys=False)
    assert parser.parse(f"Here:\n```yaml\n{text}```\nBye." if is_fenced else text) == note


@pytest.mark.parametrize(
    "title",
    [
        "see #482",
        "`code` first",
        "!important",
        "&more",
        "[Draft] Plan",
        '"A" or B',
        "A: B",
        "@ops",
        "ends in ```",
    ],
)
def test_plain_values_stay_text(title):
    assert parser.parse(f"title: {title}\ncount: 2 # two") == Note(title=title, count=2)
    assert parser.parse(f"```yaml\ntitle: {title}\n```").title == title


def test_fence_and_markers_in_a_block_scalar_are_data():
    reply = "```yaml\ntitle: |\n  ```py\n  <think>x</think> #1\n  ```\ntags: [a #1]\n```"
    assert parser.parse(reply.replace("[a #1]", "[a]")).title == "```py\n<think>x</think> #1\n```\n"


def test_commas_as_in_json():
    assert parser.parse('title: "Dune",\ntags: ["a"],\ncount: 1') == Note(
        title="Dune", tags=["a"], count=1
    )


@pytest.mark.parametrize(
    "wrapping", ["{}", "Sure, here it is:\n\n{}\nHope this helps!", "```\n{}```"]
)
@pytest.mark.parametrize(
    "data",
    [
        {"John's": "a", "12:30 sharp": "b", "note": "c"},
        {"The Lord of the Rings": "long", "Dune": "short"},
        {"Fruit": ["apple"], "Root vegetables": ["carrot"]},
    ],
)
def test_no_entry_of_a_map_is_taken_for_prose(data, wrapping):
    reply = wrapping.format(yaml.safe_dump(data, sort_keys=False))
    assert YamlOutputParser(pydantic_object=dict[str, Any]).parse(reply) == data


@pytest.mark.parametrize(
    "title", [r"\frac{1}{2}", r"\alpha", r"C:\new\temp", r"Z:\new", r"logs\errors"]
)
def test_latex_and_paths_keep_their_backslashes(title):
    assert parser.parse(f'title: "{title}"').title == title
    with pytest.raises(OutputParserException, match="single quotes"):
        parser.parse(f'title: a\ntags: ["{title}"]')


def test_escapes_that_are_meant():
    assert parser.parse(r'title: "\e[1ma\nb\\apps"').title == "\x1b[1ma\nb\\apps"
    assert parser.parse(r'title: "Q:\nwhy"').title == "Q:\nwhy"
    assert parser.parse(r'title: "user\_name"').title == "user_name"


@pytest.mark.parametrize("space", ["\u00a0", "\u3000"])
def test_an_odd_space_after_a_key(space):
    assert parser.parse(f"count:{space}2\ntitle: a") == Note(title="a", count=2)
    assert parser.parse(f"title: a\nextra:\n  b:{space}c").extra == {"b": "c"}


@pytest.mark.parametrize(
    "reply", ["count：2\ntitle: a", "count:2\ntitle: a", "title: a\n\ncount：2"]
)
def test_a_field_with_a_faulty_colon_is_not_dropped_as_prose(reply):
    with pytest.raises(OutputParserException):
        parser.parse(reply)


def test_a_first_key_with_no_value_is_kept():
    anything = YamlOutputParser(pydantic_object=dict[str, Any])
    assert anything.parse("note:\nsize: 1") == {"note": None, "size": 1}


def test_anchors_and_untyped_scalars():
    note = parser.parse("title: &t a\ntags: [*t]\nextra: {n: 1, no: NO, zip: 010, on: true}")
    assert (note.tags, note.extra) == (["a"], {"n": 1, "no": "NO", "zip": "010", "on": True})


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("Sure:\n\ntitle: a\ncount: many", r"count: .*line 4, column 8"),
        ("title: first line\nsecond line", "not valid YAML"),
        ('title: "open', "cut off"),
        ("title: a\ntags:\n  1. x\n  2. y", "tags: expected a list"),
        ("title: a\ntags:\n  - x\n   - y", "not indented like"),
        ("title: a\ntags:\n- x\n- ...", "placeholder"),
        ("{title: Bread, butter and jam}\n", "butter and jam"),
        ("title: a\nextra: {b: Bread, butter}", "expected ':' after the key 'butter'"),
        ("title: <title>", "placeholder"),
        ("title:", "title: expected a string"),
        ("title: string\ntags:\n  - string", "type names"),
    ],
)
def test_errors(reply, message):
    with pytest.raises(OutputParserException, match=message):
        parser.parse(reply)
