"""Every labelled reply, through every way of reading one."""

from contextlib import suppress
from pathlib import Path

import pytest

from cases import read_cases, score
from parsewright import OutputParserException, load
from strategies import in_pieces, outcome

each_case = pytest.mark.parametrize("case", read_cases(), ids=lambda case: case["id"])


@each_case
def test_reply_is_read_as_labelled(case):
    verdict, result = score(case)
    assert verdict == "right", result


@each_case
def test_explain_and_streams_agree_with_parse(case):
    parser, text = load(case["spec"]), case["text"]
    expected = outcome(lambda: parser.parse(text))
    assert outcome(lambda: parser.explain(text).value) == expected
    for size in (1, 7):
        assert (
            outcome(lambda size=size: [*parser.parse_stream(in_pieces(text, size))][-1]) == expected
        )


@each_case
def test_a_byte_order_mark_changes_nothing(case):
    parser, text = load(case["spec"]), case["text"].removeprefix("\ufeff")
    if parser.dict()["_type"] != "string":
        assert _read(parser, ["\ufeff", text]) == _read(parser, [text])
        assert _read(parser, [f"\ufeff{text}"]) == _read(parser, [text])


def _read(parser, chunks):
    """Each snapshot and item, and the class of any error."""
    seen = []
    for stream in (parser.parse_stream, parser.parse_items):
        try:
            seen += map(repr, stream(chunks))
        except OutputParserException as error:
            seen.append(type(error))
    return seen


def test_the_manual_lists_each_mend():
    manual = (Path(__file__).parents[1] / "docs/reading.md").read_text("utf-8")
    names = set()
    for case in read_cases():
        with suppress(OutputParserException):
            names |= {mend.name for mend in load(case["spec"]).explain(case["text"]).mends}
    assert {name for name in names if f"`{name}`" not in manual} == set()
