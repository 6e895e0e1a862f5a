"""What many APIs share, and so names none: a role with content, content blocks, an error event."""

from types import MappingProxyType

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import read_blocks, read_ending, read_message

_KEYS = ("content", "message", "role", "tool_calls", "refusal")


class Plain(Provider):
    endings = MappingProxyType(
        {
            "tool_call": "stopped",
            **dict.fromkeys(["error", "context_exceeded", "schema_enforcement_failed"], "cut"),
            **dict.fromkeys(["safety", "guardrail_intervened", "content_filtered"], "refused"),
        }
    )

    def recognises(self, message: Fields) -> bool:
        has_key = any(message.get(key) is not None for key in _KEYS)
        return has_key or isinstance(message.raw, list) or message.get("type") == "error"

    def read(self, message: Fields, transcript: Transcript) -> None:
        if isinstance(message.raw, list):
            read_blocks([*map(Fields, message.raw)], transcript)
        elif message.get("type") == "error":
            transcript.finish("error")
        else:
            if message.get("message") is not None:
                read_message(message.part("message"), transcript)
            else:
                read_message(message, transcript)
            read_ending(message, transcript)


@hookimpl(trylast=True)
def parsewright_providers() -> list[Provider]:
    return [Plain()]
