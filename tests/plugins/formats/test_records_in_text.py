"""The code, rows and fields parsers."""

import csv
import io
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

import parsewright as pw


class Stock(BaseModel):
    item: str
    qty: int = 1


class Verdict(BaseModel):
    score: int
    reason: str = ""
    tags: list[str] = []
    confidence: float | None = None


ROWS = pw.RowsOutputParser(pydantic_object=Stock)
FIELDS = pw.FieldsOutputParser(pydantic_object=Verdict)
BOTH = [Stock(item="007", qty=2), Stock(item="tar")]


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ("Here: ```py\r\nx = 1\r\n```\r\nDone.", "x = 1"),
        ('```python\ns = """\n```sh\nls\n```\n"""\n```', 's = """\n```sh\nls\n```\n"""'),
        ("```python\nx = 1\n```\nWait, that is wrong.\n```python\nx = 2\n```", "x = 2"),
        ("```\nprint('</s>')\n```", "print('</s>')"),
    ],
)
def test_code_is_as_written(reply, code):
    assert pw.CodeOutputParser(syntax="python").parse(reply) == code


@pytest.mark.parametrize(
    "reply",
    [
        "Sure:\n```csv\nItem,Qty\n007,2\ntar,\n```\nEnjoy, and good luck!",
        "\ufeffITEM\tQTY\r\n\r\n007\t2\r\n\t\r\ntar\t1\r\n",
        "item | qty\n--- | ---\n007 | **2**\ntar | 1\n\nThat is all.",
        '{"result": [{"item": "007", "qty": 2}, {"item": "tar"}]}',
        'Rows:\n{"item": "007", "qty": 2}\n{"item": "tar"}',
    ],
)
def test_rows_in_any_layout(reply):
    assert ROWS.parse(reply) == list(ROWS.parse_items(reply)) == BOTH


@pytest.mark.parametrize(
    "reply",
    [
        "item,qty\nrope\ntar,1",
        "item,qty\nrope,1,2",
        'item,qty\n"rope,1',
        "| item | qty |\n|-|-|\n| rope | 1",
        "| item | qty |\n|-|-|\n| a | 1 |\n\nAnd:\n\n| item | qty |\n|-|-|\n| b | 2 |",
        "item,qty\nrope,1\n...",
        "item,qty\nrope,1\nTotal,1",
        "I cannot list them.",
    ],
)
def test_no_row_is_dropped_or_padded(reply):
    with pytest.raises(pw.OutputParserException):
        ROWS.parse(reply)


@given(
    items=st.lists(st.text('ab ,;"\n|é', min_size=1).map(lambda text: f"x{text}y"), min_size=1),
    delimiter=st.sampled_from(",;\t"),
)
def test_whatever_csv_writes(items, delimiter):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(
        [("item", "qty"), *((each, 3) for each in items)]
    )
    assert [row.item for row in ROWS.parse_items(file.getvalue())] == items
    assert pw.RowsOutputParser().parse(file.getvalue()) == [{"item": i, "qty": "3"} for i in items]


def test_a_row_is_an_item_before_the_next():
    stream = iter("item,qty\nrope,2\ntar,3")
    assert next(ROWS.parse_items(stream)).qty == 2
    assert "".join(stream) == "tar,3"


@pytest.mark.parametrize(
    "reply",
    [
        "My view:\n\n**Score**: 4/5\n**Reason:** Fine.\nNote: brief.\nTags: a, b\n\nGood luck!",
        "## Score\n4\n\n## Reason\nFine.\nNote: brief.\n\n## Tags\n- a\n- b",
        "[[ ## reason ## ]]\nFine.\nNote: brief.\n[[ ## score ## ]]\n4\n"
        '[[ ## tags ## ]]\n["a", "b"]\n[[ ## completed ## ]]',
    ],
)
def test_fields_in_any_layout(reply):
    assert FIELDS.parse(reply) == Verdict(score=4, reason="Fine.\nNote: brief.", tags=["a", "b"])


@pytest.mark.parametrize(
    "reply",
    [
        "Score: 4\nReason: ok\nConfidence level: 0.9",
        "Score: 4\nReason: ok, Confidence: 0.9",
        "Score: 3 or 4",
        "Score: 4\nReason: <string; optional>",
        "Score: 4\nReason: Fine.\n\nShall I go on?",
    ],
)
def test_no_field_is_swallowed(reply):
    with pytest.raises(pw.OutputParserException):
        FIELDS.parse(reply)


def test_several_options():
    parser = pw.PydanticOutputParser(pydantic_object=list[Literal["A", "B", "C"]])
    assert parser.parse("B is wrong.\n\n**Answer:** A and C.") == ["A", "C"]
    with pytest.raises(pw.OutputParserException):
        parser.parse("Answer: A or C")


def test_clauses_are_no_table():
    with pytest.raises(pw.OutputParserException):
        pw.RowsOutputParser().parse("Well, I think so\nHowever, it depends")


@pytest.mark.parametrize("line", ["The main faults are:", "else:"])
def test_a_last_line_that_ends_in_a_colon_is_kept(line):
    assert FIELDS.parse(f"Score: 4\nReason: Fine.\n{line}").reason == f"Fine.\n{line}"
