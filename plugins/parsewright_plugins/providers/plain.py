"""What many APIs share, and so names none: a role with content, content blocks, an error."""

from types import MappingProxyType

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import read_blocks, read_ending, read_message

_KEYS = ("content", "role", "tool_calls", "refusal")


class Plain(Provider):
    endings = MappingProxyType(
        {
            **dict.fromkeys(["eos", "eos_token"], "stopped"),
            **dict.fromkeys(["end", "word"], "interrupted"),
            "schema_enforcement_failed": "failed",
            "none": "pending",
        }
    )

    def recognises(self, message: Fields) -> bool:
        if isinstance(message.raw, list):
            kinds = [each.get("type") for each in map(Fields, message.raw)]
            return bool(kinds) and all(kinds) and "ai" not in kinds and "human" not in kinds
        has_key = any(message.get(key) is not None for key in _KEYS)
        has_message = not isinstance(message.get("message"), str | None)
        return has_key or has_message or _is_error(message)

    def read(self, message: Fields, transcript: Transcript) -> None:
        if isinstance(message.raw, list):
            read_blocks([*map(Fields, message.raw)], transcript)
        elif _is_error(message):
            transcript.fail(message.get("error") or message.get("message") or message.raw)
        else:
            if message.get("message") is None:
                read_message(message, transcript)
            else:
                transcript.read(message.part("message"))
            if message.get("stop") is False:
                transcript.begin_stream()
            read_ending(message, transcript)


def _is_error(message: Fields) -> bool:
    return bool(message.get("error")) or "error" in (message.get("type"), message.get("object"))


@hookimpl(trylast=True)
def parsewright_providers() -> list[Provider]:
    return [Plain()]
