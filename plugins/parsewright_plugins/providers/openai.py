"""OpenAI's chat completions and Responses, and the servers that copy them."""

from types import MappingProxyType

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import is_call, read_blocks, read_call, read_ending, read_message

# The SDK's stream helper follows each chunk with these, which repeat it.
_ECHOES = ("content.", "refusal.", "tool_calls.", "logprobs.")
_ARGUMENT_EVENTS = (
    "response.function_call_arguments.delta",
    "response.custom_tool_call_input.delta",
)


class Chat(Provider):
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
        read_ending(choice, transcript)


class Responses(Provider):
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
        elif kind == "response.created":
            transcript.begin_stream()
        elif type(message.get("output")) is list:
            read_blocks(message.parts("output"), transcript)
            read_ending(message, transcript)
        else:
            read_ending(message.part("response"), transcript)


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [Chat(), Responses()]
