"""OpenAI's chat completions and Responses, and the servers that copy them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import is_call, read_blocks, read_call, read_ending, read_message
from parsewright_kit.native import Dialect

_DIALECT = Dialect(
    "OpenAI",
    keywords={
        *("pattern", "minItems", "maxItems", "multipleOf"),
        *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    },
    formats={"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"},
    requires_all=True,
    unsafe_pattern=r"\(\?[^:]|\\[bB1-9]|\A[^^]|[^$]\Z",
    most={"properties": 5000, "levels": 10, "options": 1000, "characters": 120_000},
)
# The SDK's stream helper follows each chunk with these, which repeat it.
_ECHOES = ("content.", "refusal.", "tool_calls.", "logprobs.")
_ARGUMENT_EVENTS = (
    "response.function_call_arguments.delta",
    "response.custom_tool_call_input.delta",
)
_FINISHED_EVENTS = (
    "response.function_call_arguments.done",
    "response.custom_tool_call_input.done",
    "response.output_item.done",
)


class Chat(Provider):
    name = "openai"
    endings = MappingProxyType(
        {
            **dict.fromkeys(["stop", "tool_calls", "function_call"], "stopped"),
            "length": "cut",
            "content_filter": "refused",
        }
    )

    def recognises(self, message: Fields) -> bool:
        kind = str(message.get("type"))
        return message.get("choices") is not None or kind == "chunk" or kind.startswith(_ECHOES)

    def read(self, message: Fields, transcript: Transcript) -> None:
        completion = message.part("chunk") if message.get("type") == "chunk" else message
        if transcript.is_stream and (completion.get("id") or completion.get("object")):
            transcript.begin_stream()
        if error := completion.get("error"):
            transcript.fail(error)
        elif not (completion.get("choices") or transcript.is_stream):
            transcript.fail("a completion with no choices")
        for choice in completion.parts("choices"):
            if not choice.get("index"):
                return self._read_choice(choice, transcript)
        return None

    def _read_choice(self, choice: Fields, transcript: Transcript) -> None:
        if delta := choice.get("delta"):
            read_message(message := Fields(delta), transcript)
            if message.get("role"):
                transcript.begin_stream()
        elif message := choice.get("message"):
            read_message(Fields(message), transcript)
        else:
            transcript.write(choice.get("text"))
            if transcript.is_stream and choice.get("text"):
                transcript.begin_stream()
        read_ending(choice, transcript)

    def ask_for_value(self, name: str, schema: dict[str, Any]) -> dict[str, Any]:
        form = {"name": name, "schema": _DIALECT.convert(schema), "strict": True}
        return {"response_format": {"type": "json_schema", "json_schema": form}}

    def ask_for_calls(self, tools: Mapping[str, Any], *, only_one: bool) -> dict[str, Any]:
        declared = [{"type": "function", "function": each} for each in _functions(tools)]
        return _forced(declared, only_one=only_one)


class Responses(Provider):
    name = "openai-responses"
    endings = MappingProxyType(
        {
            "completed": "stopped",
            **dict.fromkeys(["incomplete", "max_output_tokens", "failed", "cancelled"], "cut"),
            **dict.fromkeys(["in_progress", "queued"], "pending"),
        }
    )

    def recognises(self, message: Fields) -> bool:
        kind = str(message.get("type"))
        return kind.startswith(("response.", "keepalive")) or type(message.get("output")) is list

    def read(self, message: Fields, transcript: Transcript) -> None:
        kind, index = message.get("type"), message.get("output_index") or 0
        if kind == "response.output_text.delta":
            if ("commentary", index) not in transcript.notes:
                transcript.write(message.get("delta"))
        elif kind == "response.refusal.delta":
            transcript.refuse(message.get("delta"))
        elif kind in _ARGUMENT_EVENTS:
            transcript.call(None, message.get("delta"), index=index)
        elif kind == "response.output_item.added":
            if is_call(item := message.part("item")):
                read_call(item, transcript, index)
            transcript.notes.add((item.get("phase"), index))
            transcript.end_paragraph()
        elif kind in _FINISHED_EVENTS:
            self._read_finished(Fields(message.get("item") or message.raw), transcript, index)
        elif kind == "response.created":
            transcript.begin_stream()
        elif type(message.get("output")) is list:
            read_blocks(message.parts("output"), transcript)
            self._read_status(message, transcript)
        else:
            self._read_status(message.part("response"), transcript)

    def _read_finished(self, item: Fields, transcript: Transcript, index: int) -> None:
        """Some servers send a call's arguments only when it is done."""
        call = transcript.call_at(index)
        if is_call(item) and not (call and call.pieces):
            read_call(item, transcript, index)
        elif call and not call.pieces:
            transcript.call(None, item.get("arguments") or item.get("input"), index=index)
        if item.get("status") == "incomplete":
            transcript.finish("incomplete")

    def _read_status(self, response: Fields, transcript: Transcript) -> None:
        read_ending(response, transcript)
        if error := response.get("error"):
            transcript.fail(error)

    def ask_for_value(self, name: str, schema: dict[str, Any]) -> dict[str, Any]:
        form = {"name": name, "schema": _DIALECT.convert(schema), "strict": True}
        return {"text": {"format": {"type": "json_schema", **form}}}

    def ask_for_calls(self, tools: Mapping[str, Any], *, only_one: bool) -> dict[str, Any]:
        declared = [{"type": "function", **each} for each in _functions(tools)]
        return _forced(declared, only_one=only_one)


def _forced(tools: list[Any], *, only_one: bool) -> dict[str, Any]:
    return {"tools": tools, "tool_choice": "required", "parallel_tool_calls": not only_one}


def _functions(tools: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "description": schema.get("description", name),
            "parameters": _DIALECT.convert(schema),
            "strict": True,
        }
        for name, schema in tools.items()
    ]


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [Chat(), Responses()]
