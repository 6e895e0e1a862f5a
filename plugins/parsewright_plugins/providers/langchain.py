"""LangChain's messages and chunks, live or stored."""

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import read_call, read_ending, read_message

_OWN_KEYS = ("response_metadata", "additional_kwargs", "tool_call_chunks", "invalid_tool_calls")


class LangChain(Provider):
    def recognises(self, message: Fields) -> bool:
        return message.get("type") in ("ai", "AIMessageChunk") or any(map(message.get, _OWN_KEYS))

    def read(self, message: Fields, transcript: Transcript) -> None:
        if message.get("data"):
            message = message.part("data")
        extra = message.part("additional_kwargs")
        # Each call is repeated in several places, and only one may be read.
        calls = (
            message.parts("tool_call_chunks")
            or extra.parts("tool_calls")
            or message.parts("tool_calls") + message.parts("invalid_tool_calls")
        )
        read_message(message, transcript, calls)
        if not calls and extra.get("function_call"):
            read_call(extra.part("function_call"), transcript, 0)
        if refusal := extra.get("refusal"):
            transcript.refuse(refusal)
        read_ending(Fields(message.get("response_metadata") or message.raw), transcript)


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [LangChain()]
