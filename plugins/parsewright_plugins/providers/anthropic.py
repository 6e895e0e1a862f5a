"""Anthropic's messages, and the events of their streams."""

from types import MappingProxyType

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import is_call, read_blocks, read_call, read_ending, read_message

_EVENTS = ("message_", "content_block_", "ping")
# The SDK's stream helper follows each raw event with one of these, which repeats it.
_ECHOES = ("citation", "thinking", "signature", "input_json")


class Anthropic(Provider):
    endings = MappingProxyType(
        {
            **dict.fromkeys(["end_turn", "tool_use"], "stopped"),
            **dict.fromkeys(["max_tokens", "model_context_window_exceeded", "pause_turn"], "cut"),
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
            read_blocks([delta := message.part("delta")], transcript)
            if ("call", index) in transcript.notes:
                transcript.call(None, delta.get("partial_json"), index=index)
        elif kind == "content_block_start" and is_call(block := message.part("content_block")):
            read_call(block, transcript, index)
            transcript.notes.add(("call", index))
        elif kind == "message_start":
            transcript.begin_stream()
        elif kind == "message_delta":
            read_ending(message.part("delta"), transcript)
        elif kind == "message":
            read_message(message, transcript)
            read_ending(message, transcript)


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [Anthropic()]
