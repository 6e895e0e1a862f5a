"""Anthropic's messages, and the events of their streams."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import is_call, read_blocks, read_call, read_ending, read_message
from parsewright_kit.native import Dialect

_DIALECT = Dialect(
    "Anthropic",
    keywords={"pattern", "minItems=0", "minItems=1"},
    formats={
        *("date-time", "time", "date", "duration", "email"),
        *("hostname", "uri", "ipv4", "ipv6", "uuid"),
    },
    recursion="none",
    unsafe_pattern=r"\(\?|\\[bB1-9]",
)
_EVENTS = ("message_", "content_block_", "ping")
# The SDK's stream helper follows each raw event with one of these, which repeats it.
_ECHOES = ("citation", "thinking", "signature", "input_json", "compaction")


class Anthropic(Provider):
    name = "anthropic"
    endings = MappingProxyType(
        {
            **dict.fromkeys(["end_turn", "tool_use"], "stopped"),
            **dict.fromkeys(["max_tokens", "model_context_window_exceeded"], "cut"),
            "stop_sequence": "interrupted",
            "pause_turn": "failed",
            "refusal": "refused",
        }
    )

    def recognises(self, message: Fields) -> bool:
        kind = str(message.get("type"))
        # A bare text block has the type of a text event, but no snapshot.
        is_echo = kind in _ECHOES or (kind == "text" and message.get("snapshot") is not None)
        is_whole = kind == "message" and message.get("stop_reason") is not None
        return is_echo or is_whole or kind.startswith(_EVENTS)

    def read(self, message: Fields, transcript: Transcript) -> None:
        kind, index = message.get("type"), message.get("index") or 0
        if kind == "content_block_delta":
            if (delta := message.part("delta")).get("type") == "text_delta":
                transcript.write(delta.get("text"))
            elif transcript.call_at(index):
                transcript.call(None, delta.get("partial_json"), index=index)
        elif kind == "content_block_start":
            if is_call(block := message.part("content_block")):
                read_call(block, transcript, index)
            elif block.get("type") != "text":
                read_blocks([block], transcript)
        elif kind == "message_start":
            transcript.begin_stream()
        elif kind == "message_delta":
            read_ending(message.part("delta"), transcript)
        elif kind == "message":
            read_message(message, transcript)
            read_ending(message, transcript)

    def ask_for_value(self, name: str, schema: dict[str, Any]) -> dict[str, Any]:
        form = {"type": "json_schema", "schema": _DIALECT.convert(schema)}
        return {"output_config": {"format": form}}

    def ask_for_calls(self, tools: Mapping[str, Any], *, only_one: bool) -> dict[str, Any]:
        declared = [
            {
                "name": name,
                "description": schema.get("description", name),
                "input_schema": _DIALECT.convert(schema),
                "strict": True,
            }
            for name, schema in tools.items()
        ]
        choice = {"type": "tool", "name": next(iter(tools))} if len(tools) == 1 else {"type": "any"}
        return {"tools": declared, "tool_choice": {**choice, "disable_parallel_tool_use": only_one}}


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [Anthropic()]
