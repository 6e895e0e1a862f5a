"""A provider's message as text, tool calls and an ending.

Messages are read by shape, as objects or as their JSON, so no SDK is imported.
"""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from parsewright.errors import ModelRefusalError, OutputParserException, excerpt
from parsewright.limits import MAX_REPLY_LENGTH, reply_too_long

Ending = Literal["unknown", "stopped", "cut"]

_STOPPED = {"stop", "end_turn", "completed", "tool_call", "tool_calls", "tool_use", "function_call"}
_CUT = {
    *("length", "max_tokens", "max_output_tokens", "context_exceeded"),
    *("model_context_window_exceeded", "pause_turn", "schema_enforcement_failed"),
    *("incomplete", "failed", "cancelled", "error"),
}
_REFUSED = {"refusal", "content_filter", "safety", "guardrail_intervened", "content_filtered"}
_ENDING_KEYS = ("finish_reason", "stop_reason", "done_reason", "normalized_finish_reason", "status")
_EVENTS = ("response.", "message_", "content_block_", "ping", "error", "keepalive")
# The SDKs' stream helpers follow each raw event with one of these, which repeats it.
_ECHOES = {"text", "citation", "thinking", "signature", "input_json"}
_ECHO_FAMILIES = ("content.", "refusal.", "tool_calls.", "logprobs.")
_CALLS = ("tool_use", "function_call", "tool_call", "custom_tool_call")
_ARGUMENT_EVENTS = (
    "response.function_call_arguments.delta",
    "response.custom_tool_call_input.delta",
)


class ToolCall(NamedTuple):
    name: str
    arguments: Any
    """JSON text as the model wrote it, or the data if the provider has decoded it."""
    id: str | None = None


class Reply(str):
    """The text of a message. It is a `str`, so any parser can take it."""

    ending: Ending = "unknown"
    tool_calls: Sequence[ToolCall] = ()


def read_reply(message: Any) -> str:
    """Return a string as it is, and a provider's message as a `Reply`."""
    if isinstance(message, str):
        return message
    transcript = Transcript()
    transcript.add(message)
    return transcript.reply()


@dataclass
class OpenCall:
    """A tool call that may still be arriving."""

    name: str = ""
    id: str | None = None
    pieces: list[str] = field(default_factory=list)
    decoded: Any = None

    def whole(self) -> ToolCall:
        return ToolCall(self.name, "".join(self.pieces) or self.decoded or "", self.id)


class Transcript:
    """Gathers one message, or the chunks of one, into a `Reply`."""

    def __init__(self) -> None:
        self.calls: list[OpenCall] = []
        self._latest: dict[int, OpenCall] = {}
        self._text = io.StringIO(newline="")
        self.length = 0
        self._fresh: list[str] = []
        self._ending: Ending = "unknown"
        self._stream_began = self._gave_reason = False
        self._refusal: str | None = None
        self._commentary: set[Any] = set()

    def add(self, chunk: Any) -> str:
        """Take in a chunk and return the text that it adds."""
        if not isinstance(chunk, str):
            self._read(chunk)
            chunk = "".join(self._fresh)
            self._fresh.clear()
        self.length += self._text.write(chunk)
        if self.length > MAX_REPLY_LENGTH:
            raise reply_too_long()
        return chunk  # type: ignore[no-any-return]

    def reply(self) -> Reply:
        reply = Reply(self._text.getvalue())
        if self._refusal is not None:
            said = self._refusal or str(reply)
            reason = f": {excerpt(said, 200)}" if said else ""
            raise ModelRefusalError(f"the model refused to answer{reason}", llm_output=said)
        # A dropped connection can look like the end of a stream, but gives no finish reason.
        reply.ending = "cut" if self._stream_began and not self._gave_reason else self._ending
        reply.tool_calls = [call.whole() for call in self.calls]
        return reply

    def _read(self, message: Any) -> None:
        get = _getter(message)
        kind = get("type")
        if (choices := get("choices")) is not None:
            self._read_choices(choices)
        elif isinstance(kind, str) and kind.startswith(_EVENTS):
            self._read_event(kind, message)
        elif kind == "chunk":
            self._read_choices(_getter(get("chunk"))("choices"))
        elif isinstance(kind, str) and _is_echo(kind, get):
            return
        elif isinstance(get("output"), list):
            self._read_blocks(get("output"))
            self._read_ending(message)
        elif isinstance(message, list):
            self._read_blocks(message)
        elif get("message") is not None:
            self._read_choices([message])
        elif kind in ("ai", "AIMessageChunk") and get("data"):
            self._read(get("data"))
        elif any(get(key) is not None for key in ("content", "role", "tool_calls", "refusal")):
            self._read_message(message)
        else:
            found = excerpt(message)
            raise OutputParserException(f"expected text or a provider's message, found {found}")

    def _read_choices(self, choices: Any) -> None:
        for choice in _items(choices):
            get = _getter(choice)
            if not get("index"):
                self._read_message(get("message") or get("delta") or {"content": get("text")})
                if _getter(get("delta"))("role"):
                    self._stream_began = True
                self._read_ending(choice)
                return

    def _read_message(self, message: Any) -> None:
        get = _getter(message)
        content, extra = get("content"), _getter(get("additional_kwargs"))
        # LangChain repeats each call in several places; only one may be read.
        calls = get("tool_call_chunks") or extra("tool_calls")
        calls = calls or [*_items(get("tool_calls")), *_items(get("invalid_tool_calls"))]
        self._read_blocks([content] if isinstance(content, str) else content, calls=not calls)
        for call in _items(calls):
            self._read_call(call, _getter(call)("index"))
        if not calls and (lone_call := get("function_call") or extra("function_call")):
            self._read_call(lone_call, 0)
        self._refuse(get("refusal") or extra("refusal"))
        self._read_ending(get("response_metadata") or message)

    def _read_blocks(self, blocks: Any, *, calls: bool = True) -> None:
        for block in _items(blocks):
            get = _getter(block)
            kind = get("type")
            if isinstance(block, str):
                self._fresh.append(block)
            elif get("phase") == "commentary":
                continue
            elif kind in ("text", "output_text", "text_delta"):
                self._write(get("text"))
            elif kind == "message":
                self._read_blocks(get("content"))
            elif kind == "refusal":
                self._refuse(get("refusal") or get("text"), always=True)
            elif calls and kind in _CALLS:
                self._read_call(block, None)

    def _read_event(self, kind: str, event: Any) -> None:
        get = _getter(event)
        delta, item = get("delta"), get("item") or get("content_block")
        index = get("output_index") or get("index") or 0
        if kind == "response.output_text.delta":
            if index not in self._commentary:
                self._write(delta)
        elif kind == "response.refusal.delta":
            self._refuse(delta)
        elif kind in _ARGUMENT_EVENTS:
            self._read_call({"arguments": delta}, index)
        elif kind in ("response.output_item.added", "content_block_start"):
            if _getter(item)("type") in _CALLS:
                self._read_call(item, index)
            elif _getter(item)("phase") == "commentary":
                self._commentary.add(index)
        elif kind == "content_block_delta":
            self._read_blocks([delta])
            if index in self._latest:
                self._read_call({"arguments": _getter(delta)("partial_json")}, index)
        elif kind in ("message_start", "response.created"):
            self._stream_began = True
        elif kind == "error":
            self._ending = "cut"
        else:
            self._read_ending(get("response") or delta)

    def _read_call(self, source: Any, index: Any) -> None:
        outer = _getter(source)
        get = _getter(outer("function") or outer("custom") or source)
        call_id = outer("call_id") or outer("id")
        call = self._latest.get(index) if isinstance(index, int) else None
        # Some servers give every call the index 0.
        if call is None or (call_id and call.id and call_id != call.id):
            self.calls.append(call := OpenCall())
        if isinstance(index, int):
            self._latest[index] = call
        call.name = call.name or str(get("name") or "")
        call.id = call.id or call_id
        arguments = get("arguments") or get("args") or get("input")
        if isinstance(arguments, str):
            call.pieces.append(arguments)
            self.length += len(arguments)
        elif arguments:
            call.decoded = arguments

    def _read_ending(self, source: Any) -> None:
        get = _getter(source)
        given = [*map(get, _ENDING_KEYS), _getter(get("incomplete_details"))("reason")]
        reasons = {reason.lower() for reason in given if isinstance(reason, str)}
        if reasons - {"", "in_progress", "queued"}:
            self._gave_reason = True
        if reasons & _REFUSED:
            self._refuse(None, always=True)
        elif reasons & _CUT:
            self._ending = "cut"
        elif reasons & _STOPPED and self._ending != "cut":
            self._ending = "stopped"

    def _write(self, text: Any) -> None:
        if isinstance(text, str):
            self._fresh.append(text)

    def _refuse(self, words: Any, *, always: bool = False) -> None:
        if words or always:
            self._refusal = (self._refusal or "") + str(words or "")


def _is_echo(kind: str, get: Any) -> bool:
    # A bare text block has the type of a text event, but no snapshot.
    if kind == "text":
        return get("snapshot") is not None
    return kind in _ECHOES or kind.startswith(_ECHO_FAMILIES)


def _getter(source: Any) -> Any:
    """A function that looks a name up in a mapping or an object, giving None if absent."""
    if isinstance(source, dict):
        return source.get
    if hasattr(source, "__pydantic_fields_set__"):
        # Asking a pydantic model for an attribute that it lacks is slow.
        extra = source.__pydantic_extra__
        return ({**vars(source), **extra} if extra else vars(source)).get
    if isinstance(source, Mapping):
        return source.get
    return lambda name: getattr(source, name, None)


def _items(value: Any) -> Sequence[Any]:
    if isinstance(value, list | tuple):
        return value
    if value is None:
        return ()
    raise OutputParserException(f"expected a list in the message, found {excerpt(value)}")
