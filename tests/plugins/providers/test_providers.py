"""One contract for every provider, on its SDK's own types and on their JSON."""

import json
from typing import NamedTuple

import cohere
import ollama
import pytest
from anthropic.types import Message, RawMessageStreamEvent
from google.genai import types as genai
from langchain_core.messages import AIMessage, AIMessageChunk
from mistralai.client import models as mistral
from openai.types import Completion
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response
from pydantic import TypeAdapter

from parsewright import (
    CommaSeparatedListOutputParser,
    JsonOutputParser,
    JsonOutputToolsParser,
    OutputParserException,
    TruncatedReplyError,
    read_reply,
)

CALLS = [("add", {"a": 1}), ("add", {"a": 2})]
HEAD = {"id": "r1", "model": "m", "created": 1}
USAGE = {"input_tokens": 1, "output_tokens": 1}


def functions(calls, **more):
    return [
        {"type": "function", "function": {"name": name, "arguments": json.dumps(args)}, **more}
        for name, args in calls
    ]


def numbered(calls):
    return [{**call, "id": f"c{n}", "index": n} for n, call in enumerate(functions(calls))]


def chat(text, reason, calls=()):
    message = {"role": "assistant", "content": text, "tool_calls": numbered(calls) or None}
    choices = [{"index": 0, "message": message, "finish_reason": reason}]
    return ChatCompletion.construct(**HEAD, object="chat.completion", choices=choices)


def chat_stream(pieces, reason, calls=()):
    deltas = [*({"content": p} for p in pieces), *({"tool_calls": [c]} for c in numbered(calls))]
    choices = [*({"delta": d} for d in deltas), {"delta": {}, "finish_reason": reason}]
    return [ChatCompletionChunk.construct(**HEAD, choices=[{"index": 0, **c}]) for c in choices]


def legacy(text, reason, calls=()):
    choices = [{"index": 0, "text": text, "finish_reason": reason}]
    return Completion.construct(**HEAD, object="text_completion", choices=choices)


def legacy_stream(pieces, reason, calls=()):
    return [*(legacy(piece, None) for piece in pieces), legacy("", reason)]


def call_items(calls):
    return [
        {"type": "function_call", "call_id": f"c{n}", "name": name, "arguments": json.dumps(args)}
        for n, (name, args) in enumerate(calls)
    ]


def responses(text, reason, calls=()):
    said = {"type": "message", "content": [{"type": "output_text", "text": text}]}
    return Response.construct(**HEAD, status=reason, output=[said, *call_items(calls)])


def responses_stream(pieces, reason, calls=()):
    events = [{"type": "response.created"}]
    events += [{"type": "response.output_text.delta", "delta": piece} for piece in pieces]
    for index, item in enumerate(call_items(calls), 1):
        added = {"type": "response.output_item.added", "item": {**item, "arguments": ""}}
        done = {"type": "response.function_call_arguments.done", "arguments": item["arguments"]}
        events += [{**event, "output_index": index} for event in (added, done)]
    return [*events, {"type": "response.completed", "response": {"status": reason}}]


def claude(text, reason, calls=()):
    uses = [
        {"type": "tool_use", "id": f"c{n}", "name": c[0], "input": c[1]}
        for n, c in enumerate(calls)
    ]
    content = [{"type": "text", "text": text}, *uses]
    return Message.construct(type="message", role="assistant", content=content, stop_reason=reason)


def claude_stream(pieces, reason, calls=()):
    start = {**HEAD, "type": "message", "role": "assistant", "content": [], "usage": USAGE}
    events = [{"type": "message_start", "message": start}]
    delta = {"type": "content_block_delta", "index": 0}
    events += [{**delta, "delta": {"type": "text_delta", "text": piece}} for piece in pieces]
    for index, (name, args) in enumerate(calls, 1):
        block = {"type": "tool_use", "id": f"c{index}", "name": name, "input": {}}
        more = {"type": "input_json_delta", "partial_json": json.dumps(args)}
        events += [{"type": "content_block_start", "index": index, "content_block": block}]
        events += [{**delta, "index": index, "delta": more}]
    typed = [*map(TypeAdapter(RawMessageStreamEvent).validate_python, events)]
    return [*typed, {"type": "message_delta", "delta": {"stop_reason": reason}}]


def gemini(text, reason, calls=()):
    parts = [{"text": "x, y", "thought": True}, {"text": text}]
    parts += [{"function_call": {"name": name, "args": args}} for name, args in calls]
    candidate = {"content": {"role": "model", "parts": parts}, "finish_reason": reason}
    return genai.GenerateContentResponse(candidates=[candidate])


def gemini_stream(pieces, reason, calls=()):
    return [*(gemini(piece, None) for piece in pieces), gemini("", None, calls), gemini("", reason)]


def bedrock(text, reason, calls=()):
    uses = [{"toolUse": {"toolUseId": "c", "name": name, "input": args}} for name, args in calls]
    content = [{"reasoningContent": {"reasoningText": {"text": "x, y"}}}, {"text": text}, *uses]
    return {"output": {"message": {"role": "assistant", "content": content}}, "stopReason": reason}


def bedrock_stream(pieces, reason, calls=()):
    events = [{"messageStart": {"role": "assistant"}}]
    events += [{"contentBlockDelta": {"delta": {"text": piece}}} for piece in pieces]
    for index, (name, args) in enumerate(calls, 1):
        at = {"contentBlockIndex": index}
        events += [{"contentBlockStart": {**at, "start": {"toolUse": {"name": name}}}}]
        events += [{"contentBlockDelta": {**at, "delta": {"toolUse": {"input": json.dumps(args)}}}}]
    return [*events, {"metadata": {}}, {"messageStop": {"stopReason": reason}}]


def llama(text, reason, calls=()):
    uses = [{"function": {"name": name, "arguments": args}} for name, args in calls]
    message = {"role": "assistant", "content": text, "thinking": "x, y", "tool_calls": uses}
    return ollama.ChatResponse(message=message, done=bool(reason), done_reason=reason)


def llama_stream(pieces, reason, calls=()):
    return [*(llama(piece, None) for piece in pieces), llama("", None, calls), llama("", reason)]


def generated(text, reason, calls=()):
    return ollama.GenerateResponse(response=text, done=bool(reason), done_reason=reason)


def generated_stream(pieces, reason, calls=()):
    return [*(generated(piece, None) for piece in pieces), generated("", reason)]


def le_chat(text, reason, calls=()):
    message = {"content": text, **({"tool_calls": functions(calls)} if calls else {})}
    choices = [{"index": 0, "message": message, "finish_reason": reason}]
    return mistral.ChatCompletionResponse(
        **HEAD, object="chat.completion", usage={}, choices=choices
    )


def le_chat_stream(pieces, reason, calls=()):
    deltas = [*({"content": p} for p in pieces), *({"tool_calls": [c]} for c in functions(calls))]
    ends = [*((delta, None) for delta in deltas), ({}, reason)]
    choices = [{"index": 0, "delta": delta, "finish_reason": end} for delta, end in ends]
    return [mistral.CompletionEvent(data={**HEAD, "choices": [each]}) for each in choices]


def command(text, reason, calls=()):
    content = [{"type": "thinking", "thinking": "x, y"}, {"type": "text", "text": text}]
    message = {"role": "assistant", "content": content, "tool_calls": numbered(calls) or None}
    return cohere.V2ChatResponse(id="r1", finish_reason=reason, message=message)


def command_stream(pieces, reason, calls=()):
    events = [cohere.MessageStartV2ChatStreamResponse()]
    for piece in pieces:
        delta = {"message": {"content": {"text": piece}}}
        events += [cohere.ContentDeltaV2ChatStreamResponse(index=0, delta=delta)]
    for index, call in enumerate(numbered(calls)):
        delta = {"message": {"tool_calls": call}}
        events += [cohere.ToolCallStartV2ChatStreamResponse(index=index, delta=delta)]
    return [*events, cohere.MessageEndV2ChatStreamResponse(delta={"finish_reason": reason})]


def chain(text, reason, calls=()):
    uses = [{"name": name, "args": args, "id": f"c{n}"} for n, (name, args) in enumerate(calls)]
    return AIMessage(text, tool_calls=uses, response_metadata={"finish_reason": reason})


def chain_stream(pieces, reason, calls=()):
    uses = [{"name": c[0], "args": json.dumps(c[1]), "index": n} for n, c in enumerate(calls)]
    chunks = [AIMessageChunk(p, response_metadata={"model_provider": "openai"}) for p in pieces]
    chunks += [AIMessageChunk("", tool_call_chunks=uses, chunk_position="last")]
    return [*chunks, AIMessageChunk("", response_metadata={"finish_reason": reason})]


class Api(NamedTuple):
    whole: object
    stream: object
    stopped: str
    cuts: list
    has_calls: bool = True


APIS = [
    Api(chat, chat_stream, "stop", ["length", "abort", "insufficient_system_resource"]),
    Api(legacy, legacy_stream, "stop", ["length"], has_calls=False),
    Api(responses, responses_stream, "completed", ["incomplete", "in_progress"]),
    Api(claude, claude_stream, "end_turn", ["max_tokens", "compaction", "pause_turn"]),
    Api(gemini, gemini_stream, "STOP", ["MAX_TOKENS", "OTHER", "RECITATION"]),
    Api(bedrock, bedrock_stream, "end_turn", ["max_tokens", "malformed_model_output"]),
    Api(llama, llama_stream, "stop", ["length"]),
    Api(generated, generated_stream, "stop", ["length"], has_calls=False),
    Api(le_chat, le_chat_stream, "stop", ["model_length", "error"]),
    Api(command, command_stream, "COMPLETE", ["MAX_TOKENS", "TIMEOUT", "ERROR_LIMIT"]),
    Api(chain, chain_stream, "stop", ["length", "lengthlength"]),
]
LIST = CommaSeparatedListOutputParser()


def as_json(message):
    if isinstance(message, dict):
        return message
    return message.model_dump(mode="json", by_alias=True, exclude_none=True, warnings=False)


@pytest.mark.parametrize("form", [lambda message: message, as_json], ids=["object", "json"])
@pytest.mark.parametrize("api", APIS, ids=lambda api: api.whole.__name__)
class TestContract:
    def test_text_comes_without_reasoning(self, api, form):
        assert LIST(form(api.whole("a, b", api.stopped))) == ["a", "b"]
        chunks = map(form, api.stream(["a,", " b"], api.stopped))
        assert list(LIST.parse_items(chunks)) == ["a", "b"]

    def test_a_model_that_stopped_has_its_brackets_mended(self, api, form):
        assert JsonOutputParser()(form(api.whole('{"a": [1]', api.stopped))) == {"a": [1]}

    def test_any_other_ending_is_a_cut(self, api, form):
        for reason in api.cuts:
            with pytest.raises(TruncatedReplyError):
                LIST(form(api.whole("a, b", reason)))
            with pytest.raises(TruncatedReplyError):
                list(LIST.parse_stream(map(form, api.stream(["a, b"], reason))))

    def test_a_dropped_stream_is_a_cut(self, api, form):
        with pytest.raises(TruncatedReplyError):
            list(LIST.parse_stream(map(form, api.stream(["a,", " b"], api.stopped)[:-1])))

    def test_calls_stay_apart(self, api, form):
        calls = CALLS if api.has_calls else []
        assert len(read_reply(form(api.whole("", api.stopped, calls))).tool_calls) == len(calls)
        if calls:
            parser, wanted = JsonOutputToolsParser(), [{"type": n, "args": a} for n, a in calls]
            assert parser(form(api.whole("", api.stopped, calls))) == wanted
            assert list(parser.parse_items(map(form, api.stream([], api.stopped, calls)))) == wanted


@pytest.mark.parametrize(
    "line",
    [
        {"custom_id": "1", "response": {"status_code": 200, "body": as_json(chat("a, b", "stop"))}},
        {"custom_id": "1", "result": {"message": as_json(claude("a, b", "end_turn"))}},
        {"key": "1", "response": as_json(gemini("a, b", "STOP"))},
        {"recordId": "1", "modelOutput": bedrock("a, b", "end_turn")},
        bedrock("a, b", None)["output"]["message"],
        gemini("a, b", None).candidates[0].content,
    ],
)
def test_batch_lines_and_bare_messages(line):
    assert LIST(line) == ["a", "b"]


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ({"custom_id": "1", "result": {"type": "errored", "error": "overloaded"}}, "overloaded"),
        ({"custom_id": "1", "result": {"type": "expired"}}, "expired"),
        ({"custom_id": "1", "response": {"status_code": 429, "body": {"x": "slow"}}}, "slow"),
        ({"type": "error", "error": {"message": "no credit"}}, "no credit"),
        ({"message": "Too many requests"}, "Too many requests"),
        ([{"generated_text": "a"}], "generated_text"),
        ([{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}], "role"),
        (["a", "b"], "'a'"),
    ],
)
def test_errors_and_unknown_shapes_are_named(message, named):
    with pytest.raises(OutputParserException, match=named):
        read_reply(message)


@pytest.mark.parametrize(
    "more",
    [
        {"stop_reason": "\n\n"},
        {"native_finish_reason": "stop_sequence"},
        {"provider_specific_fields": {"native_finish_reason": "MALFORMED_RESPONSE"}},
    ],
)
def test_a_providers_own_reason_outranks_stop(more):
    choice = {"message": {"content": '{"a": [1]'}, "finish_reason": "stop", **more}
    with pytest.raises(TruncatedReplyError):
        JsonOutputParser()({"choices": [choice]})


def test_text_around_a_server_tool_is_two_paragraphs():
    first, second = ({"type": "text", "text": text} for text in ("Let me look.", "- a\n- b"))
    tool = {"type": "server_tool_use", "name": "search", "input": {}}
    assert LIST({"role": "assistant", "content": [first, tool, second]}) == ["a", "b"]
    assert read_reply({"role": "assistant", "content": [first, first]}) == "Let me look." * 2


def test_commentary_that_only_its_first_chunk_names():
    blocks = [{"text": "", "phase": "commentary", "index": 0}, {"text": "x, y, ", "index": 0}]
    chunks = [
        AIMessageChunk([{"type": "text", **b}]) for b in [*blocks, {"text": "a, b", "index": 1}]
    ]
    assert list(LIST.parse_items(chunks)) == ["a", "b"]


def test_a_custom_tools_text_is_kept():
    item = {"type": "custom_tool_call", "name": "run", "input": "{not: json"}
    calls = JsonOutputToolsParser()({"output": [item], "status": "completed"})
    assert calls == [{"type": "run", "args": {"input": "{not: json"}}]


def test_a_draft_in_a_cut_off_message_is_no_answer():
    with pytest.raises(TruncatedReplyError):
        JsonOutputParser()(chat('That would give {"a": 1}, but the second page', "length"))
    assert JsonOutputParser()(chat('{"a": 1}\n\nAs you can', "length")) == {"a": 1}
