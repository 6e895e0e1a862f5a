import asyncio
import copy
import gc
import json
import uuid
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, field_validator

from parsewright import (
    JsonOutputParser,
    OutputParserException,
    PydanticOutputParser,
    TruncatedReplyError,
    XMLOutputParser,
)
from sloppy_json import SLIPS, WRAPPINGS, damaged
from strategies import chunked, in_pieces, json_values, outcome, seeded


class Line(BaseModel):
    sku: str
    qty: int


class Order(BaseModel):
    ref: str
    lines: list[Line]


plain = JsonOutputParser()
orders = PydanticOutputParser(pydantic_object=Order)
ORDER = '{"ref": "R", "lines": [{"sku": "a}", "qty": 1}, {sku: 2.10, "qty": "2"}]}'


def taken_when(chunks, stream):
    """Each result, with how much of the reply had been read by then."""
    read = []
    source = (read.append(chunk) or chunk for chunk in chunks)
    return [(result, "".join(read)) for result in stream(source)]


def test_snapshots_grow_as_the_protocol_says():
    assert list(plain.parse_stream('{"a": "xy", "n": 12, "l": [true]}')) == [
        {},
        {"a": ""},
        {"a": "x"},
        {"a": "xy"},
        {"a": "xy", "n": 12},
        {"a": "xy", "n": 12, "l": []},
        {"a": "xy", "n": 12, "l": [True]},
    ]


@seeded
@given(chunked(damaged()))
def test_stream_ends_as_parse_does(chunks):
    last = outcome(lambda: list(plain.parse_stream(chunks))[-1])
    assert last == outcome(lambda: plain.parse("".join(chunks)))


@seeded
@given(chunked(json_values().map(json.dumps)))
def test_snapshots_never_change_and_need_no_correction(chunks):
    seen = [(snapshot, copy.deepcopy(snapshot)) for snapshot in plain.parse_stream(chunks)]
    assert all(snapshot == original for snapshot, original in seen)
    assert len(seen) <= len(chunks)


@seeded
@given(st.data(), st.lists(json_values(), min_size=1, max_size=4), st.sampled_from(list(SLIPS)))
def test_items_are_those_of_parse_and_come_before_the_end(data, items, slip):
    reply = data.draw(st.sampled_from(WRAPPINGS[:6])).replace("@", SLIPS[slip]({"rows": items}))
    chunks = [*data.draw(chunked(st.just(reply))), "\n"]
    taken = taken_when(chunks, lambda source: plain.parse_items(source, at="rows"))
    assert [item for item, _ in taken] == items
    assert all(len(read) <= len(reply) for _, read in taken)


def test_typed_stream_gives_plain_data_then_the_model():
    *partial, last = orders.parse_stream(in_pieces(ORDER))
    assert {"ref": "R"} in partial
    assert all(type(each) is dict for each in partial)
    assert last == orders.parse(ORDER)


@pytest.mark.parametrize("size", [1, 4, 1000])
def test_reasoning_never_shows(size):
    reply = '<think>{"secret": 1} <think>x</think> {"secret": 2}</think>{"a": "<think>"}'
    snapshots = list(plain.parse_stream(in_pieces(reply, size)))
    assert "secret" not in repr(snapshots)
    assert snapshots[-1] == {"a": "<think>"}


def test_each_item_comes_validated_as_soon_as_it_closes():
    taken = taken_when(ORDER, lambda source: orders.parse_items(source, at="lines"))
    assert [(item, read[-6:]) for item, read in taken] == [
        (Line(sku="a}", qty=1), 'y": 1}'),
        (Line(sku="2.10", qty=2), ': "2"}'),
    ]


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (ORDER[:-2], "cut off"),
        (ORDER.replace('"ref": "R", ', ""), "ref: missing"),
        (ORDER.replace('"2"', '"two"'), r"lines\[1\].qty"),
        (ORDER + '\nFinal answer: {"ref": "R", "lines": []}', "already handed out"),
        (ORDER + '\n</think>{"ref": "R", "lines": [{"sku": "z", "qty": 1}]}', "already handed out"),
        (ORDER[:-1] + ', "lines": []}', "twice"),
        ('{"ref": "R", "lines": [{"sku": "a", "qty": 1}], "lines": [null]}', "twice"),
    ],
)
def test_items_never_end_quietly(reply, error):
    with pytest.raises(OutputParserException, match=error):
        list(orders.parse_items(in_pieces(reply), at="lines"))


def test_rules_over_the_whole_list_hold():
    class Few(BaseModel):
        short: list[int] = Field(max_length=2)
        ordered: list[int] = []

        @field_validator("ordered")
        @classmethod
        def sort(cls, values):
            return sorted(values)

    parser = PydanticOutputParser(pydantic_object=Few)
    assert list(parser.parse_items('{"short": [], "ordered": [2, 1]}', at="ordered")) == [1, 2]
    with pytest.raises(OutputParserException, match="at most 2"):
        list(parser.parse_items('{"short": [1, 2, 3]}', at="short"))


def test_a_validator_on_another_field_sees_the_items():
    class Counted(BaseModel):
        items: list[int]
        count: int

        @field_validator("count")
        @classmethod
        def covers(cls, count, info):
            assert count >= len(info.data["items"])
            return count

    parser = PydanticOutputParser(pydantic_object=Counted)
    with pytest.raises(OutputParserException, match="count"):
        list(parser.parse_items('{"items": [1, 2, 3], "count": 1}', at="items"))


def test_a_changing_default_does_not_disown_items():
    class Row(BaseModel):
        n: int
        id: uuid.UUID = Field(default_factory=uuid.uuid4)

    parser = PydanticOutputParser(pydantic_object=list[Row])
    assert [row.n for row in parser.parse_items('<think></think>[{"n": 1}, {"n": 2}]')] == [1, 2]


def test_items_that_were_handed_out_are_not_kept():
    items = orders.parse_items(in_pieces(ORDER), at="lines")
    first = weakref.ref(next(items))
    next(items)
    gc.collect()
    assert first() is None


def test_only_the_answers_items_are_handed_out():
    assert list(plain.parse_items(['Example: ["x"]\nAnswer: ["a"]'])) == ["a"]
    with pytest.raises(OutputParserException, match="pass at="):
        next(plain.parse_items(['{"a": [1, 2]}']))


def test_a_subclass_is_asked_whichever_way_it_is_called():
    class Doubled(JsonOutputParser):
        def parse(self, text):
            return [item * 2 for item in super().parse(text)]

    parser = Doubled()
    assert parser.explain("[1]").value == parser({"content": "[1]"}) == [2]
    assert list(parser.parse_items("[1]")) == parser.parse_noting_mends("[1]")[0] == [2]
    with pytest.raises(TypeError, match="never be called"):
        type("Ported", (JsonOutputParser,), {"parse_result": lambda self, result: None})


def test_items_need_a_list():
    with pytest.raises(OutputParserException, match="expected a list at 'ref'"):
        list(orders.parse_items([ORDER], at="ref"))


def test_async_twins():
    async def source(text):
        for piece in in_pieces(text):
            yield piece

    async def gather(stream):
        return [each async for each in stream]

    expected = list(orders.parse_stream(in_pieces(ORDER)))
    assert asyncio.run(gather(orders.aparse_stream(source(ORDER)))) == expected
    assert asyncio.run(gather(orders.aparse_items(source(ORDER), "lines"))) == expected[-1].lines
    with pytest.raises(TruncatedReplyError):
        asyncio.run(gather(orders.aparse_stream(source(ORDER[:-1]))))


@pytest.mark.parametrize("size", [1, 5, 1000])
def test_xml_streams(size):
    reply = 'Here:\n<a id="1">x<b>1 &amp; 2</b> y <c><d><![CDATA[<]]></d></c>z</a>'
    parser = XMLOutputParser()
    whole = parser.parse(reply)
    snapshots = list(parser.parse_stream(in_pieces(reply, size)))
    assert snapshots[-1] == whole
    assert size > 1 or {"a": [{"@id": "1"}, {"#text": "x"}, {"b": "1 &"}]} in snapshots
    assert list(parser.parse_items(in_pieces(reply, size), at="a")) == whole["a"]
