"""Cohere's stream events, and its first API's responses. A newer one is a plain message."""

from types import MappingProxyType

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import read_call, read_ending, read_message

_EVENTS = ("message-", "content-", "tool-call-", "tool-plan-", "citation-", "debug")


class Cohere(Provider):
    endings = MappingProxyType(
        {**dict.fromkeys(["complete", "tool_call"], "stopped"), "error_toxic": "refused"}
    )

    def recognises(self, message: Fields) -> bool:
        is_first_api = message.get("generation_id") and message.get("finish_reason")
        return bool(is_first_api) or str(message.get("type")).startswith(_EVENTS)

    def read(self, message: Fields, transcript: Transcript) -> None:
        if message.get("generation_id"):
            transcript.write(message.get("text"))
            read_message(message, transcript)
            read_ending(message, transcript)
            return
        transcript.begin_stream()
        delta = message.part("delta")
        transcript.write(delta.part("message").part("content").get("text"))
        if call := delta.part("message").get("tool_calls"):
            read_call(Fields(call), transcript, message.get("index") or 0)
        if error := delta.get("error"):
            transcript.fail(error)
        read_ending(delta, transcript)


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [Cohere()]
