"""LangChain's messages and chunks, live or stored."""

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import read_call, read_ending, read_message

_TYPES = ("ai", "AIMessageChunk", "Generation", "GenerationChunk")
_OWN_KEYS = ("response_metadata", "additional_kwargs", "tool_call_chunks", "invalid_tool_calls")


class LangChain(Provider):
    def recognises(self, message: Fields) -> bool:
        return message.get("type") in _TYPES or any(map(message.get, _OWN_KEYS))

    def read(self, message: Fields, transcript: Transcript) -> None:
        if message.get("data"):
            message = message.part("data")
        if str(message.get("type")).startswith("Generation"):
            transcript.write(message.get("text"))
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
        metadata = Fields(message.get("response_metadata") or message.raw)
        if message.get("type") == "AIMessageChunk":
            self._follow_stream(message, metadata, transcript)
        elif metadata.get("done") is False:
            transcript.begin_stream()
        read_ending(metadata, transcript)

    def _follow_stream(self, chunk: Fields, metadata: Fields, transcript: Transcript) -> None:
        """LangChain marks a last chunk even if the connection was dropped before it.

        So that mark ends a stream only if its model names no provider, and so gives no reason.
        """
        if metadata.get("model_provider") or metadata.get("done") is False:
            transcript.notes.add("awaits a reason")
            transcript.begin_stream()
        elif "run-" in str(chunk.get("id")):
            transcript.begin_stream()
        is_last = chunk.get("chunk_position") == "last"
        if is_last and not (
            transcript.has_reason
            or "awaits a reason" in transcript.notes
            or metadata.get("finish_reason")
        ):
            transcript.finish("end")


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [LangChain()]
