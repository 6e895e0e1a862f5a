"""Messages as the SDKs' own classes and as their JSON, whole and streamed."""

import anthropic
import pytest
from anthropic.types import Message, RawMessageStreamEvent
from langchain_core.messages import AIMessage, AIMessageChunk, message_to_dict
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import BaseModel, TypeAdapter

from parsewright import (
    CommaSeparatedListOutputParser,
    JsonOutputParser,
    ModelRefusalError,
    OutputParserException,
    PydanticToolsParser,
    StrOutputParser,
    TruncatedReplyError,
    read_reply,
)
from stub_server import chunks, completion, serve, streamed

RESPONSE_EVENT = TypeAdapter(ResponseStreamEvent)
ANTHROPIC_EVENT = TypeAdapter(RawMessageStreamEvent)
ARGUMENTS = ['{"city": "Os', 'lo"}']


class Weather(BaseModel):
    city: str


def chat(text, ending="stop", **message):
    return [ChatCompletion.model_validate(completion(text, ending, **message))]


def chat_stream(deltas, ending="stop"):
    return [*map(ChatCompletionChunk.model_validate, chunks(deltas, ending))]


def response_data(output, status="completed", reason=None):
    return {
        "id": "r",
        "object": "response",
        "created_at": 0,
        "model": "m",
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "status": status,
        "incomplete_details": reason and {"reason": reason},
    }


def output(text, phase=None):
    part = {"type": "output_text", "text": text, "annotations": []}
    head = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    return {**head, "phase": phase, "content": [part if isinstance(text, str) else text]}


def response(item, *ending):
    aside = [{"type": "reasoning", "id": "t", "summary": []}, output("[0]", "commentary")]
    return [Response.model_validate(response_data([*aside, item], *ending))]


def response_stream(item, deltas, status="completed", reason=None, kind="output_text"):
    def event(name, index=1, **fields):
        place = {"output_index": index, "content_index": 0, "item_id": "m", "sequence_number": 0}
        data = {"type": f"response.{name}", "logprobs": [], **place, **fields}
        return RESPONSE_EVENT.validate_python(data)

    events = [
        event("created", response=response_data([], "in_progress")),
        event("output_item.added", 0, item=output("", "commentary")),
        event("output_text.delta", 0, delta="[0]"),
        event("output_item.added", item=item),
        *(event(f"{kind}.delta", delta=delta) for delta in deltas),
        event("output_text.done", text="".join(deltas)),
    ]
    if status:
        events.append(event(status, response=response_data([item], status, reason)))
    return events


def claude_data(content, ending):
    head = {"id": "m", "type": "message", "role": "assistant", "model": "m", "stop_reason": ending}
    return {**head, "content": content, "usage": {"input_tokens": 1, "output_tokens": 1}}


def claude(block, ending="end_turn"):
    thinking = {"type": "thinking", "thinking": "[0]", "signature": ""}
    block = {"type": "text", "text": block} if isinstance(block, str) else block
    return [Message.model_validate(claude_data([thinking, block], ending))]


def claude_stream(pieces, ending="end_turn", call=None):
    kind, key = ("input_json_delta", "partial_json") if call else ("text_delta", "text")
    thinking = {"type": "thinking", "thinking": "", "signature": ""}
    events = [{"type": "message_start", "message": claude_data([], None)}]
    for index, block, deltas in [
        (0, thinking, [{"type": "thinking_delta", "thinking": "[0]"}]),
        (1, call or {"type": "text", "text": ""}, [{"type": kind, key: text} for text in pieces]),
    ]:
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
        events.append({"type": "content_block_stop", "index": index})
    if ending:
        usage = {"output_tokens": 1}
        events.append({"type": "message_delta", "delta": {"stop_reason": ending}, "usage": usage})
        events.append({"type": "message_stop"})
    return [*map(ANTHROPIC_EVENT.validate_python, events)]


def langchain(text, **metadata):
    blocks = [{"type": "reasoning", "reasoning": "[0]"}, {"type": "text", "text": text}]
    return [AIMessage(blocks, response_metadata=metadata)]


def langchain_stream(pieces, **metadata):
    return [*map(AIMessageChunk, pieces), AIMessageChunk("", response_metadata=metadata)]


def stopped(text):
    return {
        "chat": chat(text),
        "chat stream": chat_stream(text),
        "responses": response(output(text)),
        "responses stream": response_stream(output(""), text),
        "anthropic": claude(text),
        "anthropic stream": claude_stream(text),
        "langchain": langchain(text, finish_reason="stop"),
        "langchain stream": langchain_stream(text, stop_reason="end_turn"),
    }


def cut(text):
    limit = ("incomplete", "max_output_tokens")
    return {
        "chat": chat(text, "length"),
        "chat stream": chat_stream(text, "length"),
        "chat stream dropped": chat_stream(text, None),
        "responses": response(output(text), *limit),
        "responses stream": response_stream(output(""), text, *limit),
        "responses stream dropped": response_stream(output(""), text, None),
        "anthropic": claude(text, "model_context_window_exceeded"),
        "anthropic stream": claude_stream(text, "max_tokens"),
        "anthropic stream dropped": claude_stream(text, None),
        "langchain": langchain(text, normalized_finish_reason="length"),
        "langchain stream": langchain_stream(text, finish_reason="MAX_TOKENS"),
    }


REFUSALS = {
    "chat": chat(None, refusal="No."),
    "chat filter": chat("[1]", "content_filter"),
    "chat stream": chat_stream([{"refusal": "N"}, {"refusal": "o."}]),
    "responses": response(output({"type": "refusal", "refusal": "No."})),
    "responses filter": response(output("[1]"), "incomplete", "content_filter"),
    "responses stream": response_stream(output(""), "No.", kind="refusal"),
    "anthropic": claude("[1]", "refusal"),
    "anthropic stream": claude_stream("[1]", "refusal"),
    "langchain block": [AIMessage([{"type": "refusal", "refusal": "No."}])],
    "langchain extra": [AIMessage("", additional_kwargs={"refusal": "No."})],
}

FUNCTION = {"name": "Weather", "arguments": "".join(ARGUMENTS)}
OPENED = {"name": "Weather", "arguments": ""}
TOOL_USE = {"type": "tool_use", "id": "1", "name": "Weather", "input": {}}
CALL_CHUNKS = [
    AIMessageChunk("", tool_call_chunks=[{"index": 0, "name": name, "id": None, "args": piece}])
    for name, piece in zip(["Weather", None], ARGUMENTS, strict=True)
]
CALLS = {
    "chat": chat(None, tool_calls=[{"id": "1", "type": "function", "function": FUNCTION}]),
    "chat function": chat(None, function_call=FUNCTION),
    "chat stream": chat_stream(
        {"tool_calls": [{"index": 0, "function": function}]}
        for function in [OPENED, *({"arguments": piece} for piece in ARGUMENTS)]
    ),
    "responses": response({"type": "function_call", "call_id": "1", **FUNCTION}),
    "responses stream": response_stream(
        {"type": "function_call", "call_id": "1", **OPENED},
        ARGUMENTS,
        kind="function_call_arguments",
    ),
    "anthropic": claude({**TOOL_USE, "input": {"city": "Oslo"}}, "tool_use"),
    "anthropic stream": claude_stream(ARGUMENTS, "tool_use", TOOL_USE),
    "langchain": [
        AIMessage([TOOL_USE], tool_calls=[{"name": "Weather", "args": {"city": "Oslo"}, "id": "1"}])
    ],
    "langchain sloppy": [
        AIMessage("", invalid_tool_calls=[{"name": "Weather", "args": "{city: 'Oslo'}", "id": "1"}])
    ],
    "langchain stream": CALL_CHUNKS,
    "langchain stream added up": [CALL_CHUNKS[0] + CALL_CHUNKS[1]],
}


def each(messages):
    return pytest.mark.parametrize("parts", messages.values(), ids=messages)


@pytest.fixture(params=["objects", "json"])
def read(request):
    def run(parser, parts):
        if request.param == "json":
            parts = [part.model_dump(mode="json") for part in parts]
        return parser(parts[0]) if len(parts) == 1 else list(parser.parse_stream(parts))[-1]

    return run


@each(stopped("a, b"))
def test_only_the_answer_is_read(read, parts):
    assert read(StrOutputParser(), parts) == "a, b"


@each(stopped('{"a": [1]'))
def test_closers_are_mended_when_the_model_stopped_by_itself(read, parts):
    assert read(JsonOutputParser(), parts) == {"a": [1]}


@each(cut("a, b"))
def test_a_cut_off_list_is_an_error(read, parts):
    with pytest.raises(TruncatedReplyError):
        read(CommaSeparatedListOutputParser(), parts)


@each(cut("[1]"))
def test_closed_json_is_complete_whatever_the_ending(read, parts):
    assert read(JsonOutputParser(), parts) == [1]


@each(REFUSALS)
def test_a_refusal(read, parts):
    with pytest.raises(ModelRefusalError):
        read(JsonOutputParser(), parts)


@each(CALLS)
def test_a_tool_call(read, parts):
    assert read(PydanticToolsParser(tools=[Weather]), parts) == [Weather(city="Oslo")]


@pytest.mark.parametrize(
    ("events", "parser", "value"),
    [
        (claude_stream("a, b"), StrOutputParser(), "a, b"),
        (CALLS["anthropic stream"], PydanticToolsParser(tools=[Weather]), [Weather(city="Oslo")]),
    ],
)
def test_anthropics_stream_helper(events, parser, value):
    with (
        serve(streamed(event.to_dict() for event in events)) as server,
        anthropic.Anthropic(base_url=server.url, api_key="test") as client,
        client.messages.stream(model="m", max_tokens=9, messages=[]) as stream,
    ):
        assert list(parser.parse_stream(stream))[-1] == value


def test_a_stop_sequence_says_nothing_of_completeness():
    assert read_reply(claude("a", "stop_sequence")[0]).ending == "unknown"
    assert list(StrOutputParser().parse_stream(claude_stream("a", "stop_sequence"))) == ["a"]


def test_a_stored_langchain_message():
    assert read_reply(message_to_dict(AIMessage("hi"))) == "hi"


@pytest.mark.parametrize("thing", [None, 3, b"[1]", {}, {"choices": 3}])
def test_what_is_no_message_is_an_error(thing):
    with pytest.raises(OutputParserException, match="expected"):
        StrOutputParser()(thing)
