import pickle

import pytest
from pydantic import BaseModel

from parsewright import (
    JsonOutputToolsParser,
    OutputParserException,
    PydanticToolsParser,
    TruncatedReplyError,
    load,
)
from strategies import in_pieces


class Search(BaseModel):
    """Look something up."""

    query: str
    limit: int = 5


class Stop(BaseModel):
    pass


typed = PydanticToolsParser(tools=[Search, Stop])
TAGGED = """<think><tool_call>{"name": "Stop"}</tool_call></think>On it.
<tool_call>{"name": "Search", "arguments": {query: 'a </tool_call>', "limit": "2"}</tool_call>
<tool_call>
{"name": "Stop", "arguments": "{}"}
</tool_call>"""


def message(arguments, name="Search", finish_reason="tool_calls"):
    call = {"id": "c1", "function": {"name": name, "arguments": arguments}}
    choice = {"message": {"content": None, "tool_calls": [call]}, "finish_reason": finish_reason}
    return {"choices": [choice]}


def test_calls_in_tags():
    assert typed.parse(TAGGED) == [Search(query="a </tool_call>", limit=2), Stop()]


def test_calls_in_a_message():
    parser = JsonOutputToolsParser(return_id=True, first_tool_only=True)
    assert parser.parse(message("{'query': 'a'")) == {
        "args": {"query": "a"},
        "type": "Search",
        "id": "c1",
    }


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (message("{}", name="search"), "unknown tool 'search'; did you mean 'Search'"),
        (message('{"query": }'), "arguments of 'Search': expected a value"),
        (message('{"limit": 1}'), "arguments of 'Search': query: missing"),
        (message('{"query": "a"}{"query": "b"}'), "more after it"),
        (TAGGED + '{"name": "Stop"}</tool_call>', "each call between"),
        ("I will not call a tool.", "expected a tool call"),
        ("<tool_call>Search(a)</tool_call>", "expected"),
        ('<tool_call>{"name": "Search", "query": "a"}</tool_call>', '"arguments"'),
    ],
)
def test_a_bad_call_is_an_error(reply, error):
    with pytest.raises(OutputParserException, match=error):
        typed.parse(reply)


@pytest.mark.parametrize(
    "reply",
    [
        message('{"query": "a"', finish_reason="length"),
        message("", name="Stop", finish_reason="length"),
        TAGGED[:-20],
        TAGGED + "\n<tool_c",
    ],
)
def test_a_cut_off_call_is_an_error(reply):
    with pytest.raises(TruncatedReplyError):
        typed.parse(reply)


def test_streams_give_partial_calls():
    *partial, last = typed.parse_stream(in_pieces(TAGGED, 1))
    assert partial[0] == [{"args": {}, "type": "Search"}]
    assert [{"args": {"query": "a "}, "type": "Search"}] in partial
    assert last == typed.parse(TAGGED)


def test_a_stream_starts_again_after_a_lone_end_of_reasoning():
    call = '<tool_call>{"name": "Stop", "arguments": {}}</tool_call>'
    assert list(typed.parse_stream([call, "</think>", call]))[-1] == [Stop()]


def test_each_call_is_an_item_before_the_stream_ends():
    call = '<tool_call>{"name": "Search", "arguments": {"query": "<think>"}}</tool_call>'
    chunks = iter(in_pieces(call * 2, 1))
    assert next(typed.parse_items(chunks)) == Search(query="<think>")
    assert "".join(chunks) == call
    assert list(typed.parse_items(in_pieces(TAGGED))) == typed.parse(TAGGED)


def test_calls_that_share_an_index_stay_apart():
    def chunk(name):
        call = {"index": 0, "id": name, "function": {"name": name, "arguments": f'{{"{name}": 1}}'}}
        return {"choices": [{"delta": {"tool_calls": [call]}}]}

    chunks = [chunk("a"), chunk("b"), {"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}]
    calls = list(JsonOutputToolsParser().parse_items(chunks))
    assert calls == [{"type": "a", "args": {"a": 1}}, {"type": "b", "args": {"b": 1}}]


def test_spec_round_trip():
    rebuilt = pickle.loads(pickle.dumps(load(typed.dict())))
    assert rebuilt.dict() == typed.dict()
    assert rebuilt.get_format_instructions() == typed.get_format_instructions()
    assert "Look something up." in typed.get_format_instructions()
    assert load(typed.dict(), models=[Search, Stop]).parse(TAGGED) == typed.parse(TAGGED)
