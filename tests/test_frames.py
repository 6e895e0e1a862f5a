"""A tag, quotes or a start token around a reply change nothing in a format of lines."""

import pytest

from parsewright import load
from strategies import in_pieces

TREE = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "bark": {"type": "string"}},
    "required": ["name", "bark"],
}
LABELS = {"name": "name", "bark": "bark"}
ITEMS, RECORD = ["oak", "elm", "ash"], {"name": "oak", "bark": "rough"}

LISTS = [
    ({"_type": "markdown-list"}, "- oak\n- elm\n- ash", ITEMS),
    ({"_type": "numbered-list"}, "1. oak\n2. elm\n3. ash", ITEMS),
    ({"_type": "comma-separated-list"}, "oak\nelm\nash", ITEMS),
    ({"_type": "rows"}, "name,bark\noak,rough\noak,rough", [RECORD, RECORD]),
]
RECORDS = [
    {"_type": "yaml", "schema": TREE},
    {"_type": "fields", "schema": TREE},
    {"_type": "regex_dict", "output_key_to_format": LABELS},
]
each_frame = pytest.mark.parametrize(
    "frame",
    [
        "<answer>{}</answer>",
        "<trees>\n{}</trees>\n",
        "<trees>{}\r\n</trees>",
        "Here it is: <output>{}</output>",
        "<think>Trees.</think>\n<output>{}</output>",
        "<answer>{}",
        '"{}"',
        '"""{}"""',
        "<s> {}</s>",
        "<pad> {}</s><pad>",
        "<|begin_of_text|>{}<|eot_id|>",
    ],
)


@each_frame
@pytest.mark.parametrize(("spec", "lines", "items"), LISTS)
def test_a_list_loses_its_frame(frame, spec, lines, items):
    parser, reply = load(spec), frame.format(lines)
    assert parser.parse(reply) == items
    assert [*parser.parse_items(in_pieces(reply, 3))] == items
    assert reply[slice(*parser.explain(reply).span)].strip() == lines


def test_quoted_items_keep_their_own_quotes():
    parser = load({"_type": "numbered-list"})
    assert parser.parse('"Two books:\n1. "Oak"\n2. "Elm""') == ['"Oak"', '"Elm"']


@each_frame
@pytest.mark.parametrize("spec", RECORDS)
def test_a_record_loses_its_frame(frame, spec):
    assert dict(load(spec).parse(frame.format("name: oak\nbark: rough"))) == RECORD


@pytest.mark.parametrize("spec", RECORDS)
def test_a_remark_after_the_frame_is_no_part_of_the_last_value(spec):
    reply = "<answer>\nname: oak\nbark: rough\n</answer>\nI kept it short."
    assert dict(load(spec).parse(reply)) == RECORD


@pytest.mark.parametrize("spec", RECORDS[1:])
@pytest.mark.parametrize("bark", ["<p>rough</p>", "<p>rough\nand dark</p>"])
def test_a_tag_after_a_label_is_part_of_the_value(spec, bark):
    assert dict(load(spec).parse(f"name: oak\nbark: {bark}"))["bark"] == bark
