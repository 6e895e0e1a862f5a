"""The parts that many providers' messages share: content blocks, tool calls and finish reasons."""

from parsewright import OutputParserException
from parsewright.errors import excerpt
from parsewright.reply import Fields, Transcript

__all__ = ["is_call", "read_blocks", "read_call", "read_ending", "read_message"]

_TEXTS = ("text", "output_text", "text_delta")
_CALLS = ("tool_use", "function_call", "tool_call", "custom_tool_call")
_SERVER_TOOLS = ("tool_use", "_result", "_call")
_ENDING_KEYS = (
    *("finish_reason", "finishReason", "native_finish_reason", "normalized_finish_reason"),
    *("stopReason", "done_reason", "stop_type", "status"),
)
_STOP_STRING_KEYS = ("stop_sequence", "matched_stop", "stopping_word")
_DETAILS = ("provider_specific_fields", "generation_info")


def read_message(
    message: Fields, transcript: Transcript, calls: list[Fields] | None = None
) -> None:
    """Read a chat message's content, calls and refusal. `calls` stands in for its own."""
    calls = calls or message.parts("tool_calls")
    if isinstance(content := message.get("content"), str):
        transcript.write(content)
    elif content:
        blocks = message.parts("content")
        read_blocks([block for block in blocks if not (calls and is_call(block))], transcript)
    for call in calls:
        read_call(call, transcript, call.get("index"))
    if not calls and message.get("function_call"):
        read_call(message.part("function_call"), transcript, 0)
    if refusal := message.get("refusal"):
        transcript.refuse(refusal)


def read_blocks(blocks: list[Fields], transcript: Transcript) -> None:
    """Read text, calls and refusals. Reasoning and commentary are passed over."""
    for block in blocks:
        kind, index = block.get("type"), block.get("index")
        if isinstance(block.raw, str):
            transcript.write(block.raw)
        elif block.get("phase") == "commentary" or ("commentary", index) in transcript.notes:
            # In a stream, only a block's first chunk may say what it is.
            transcript.notes |= {("commentary", index)} if isinstance(index, int) else set()
        elif kind in _TEXTS or (kind is None and block.get("text") is not None):
            transcript.write(block.get("text"))
        elif kind == "message":
            transcript.end_paragraph()
            read_blocks(block.parts("content"), transcript)
        elif kind == "refusal":
            transcript.refuse(block.get("refusal") or block.get("text"))
        elif kind in _CALLS:
            read_call(block, transcript)
        elif not isinstance(kind, str):
            raise OutputParserException(f"expected a content block, found {excerpt(block.raw)}")
        elif kind.endswith(_SERVER_TOOLS):
            transcript.end_paragraph()
        if (kind == "message" or kind in _CALLS) and block.get("status") == "incomplete":
            transcript.finish("incomplete")


def is_call(block: Fields) -> bool:
    return block.get("type") in _CALLS


def read_call(call: Fields, transcript: Transcript, index: int | None = None) -> None:
    get = Fields(call.get("function") or call.get("custom") or call.raw).get
    arguments = get("arguments") or get("args") or get("input") or get("parameters")
    call_id = call.get("call_id") or call.get("id")
    added = transcript.call(get("name"), arguments, None if call_id == "null" else call_id, index)
    added.is_free_text |= call.get("type") in ("custom", "custom_tool_call")


def read_ending(source: Fields, transcript: Transcript) -> None:
    """Read every reason that is given. A gateway's own `stop` outranks none of them."""
    get = source.get
    for reason in filter(None, map(get, _ENDING_KEYS)):
        transcript.finish(reason)
    if isinstance(reason := get("stop_reason"), str):
        # Beside a finish reason, some servers give the stop string under this key.
        is_string = get("finish_reason") and not transcript.knows(reason)
        transcript.finish("stop_sequence" if is_string else reason)
    if any(text and isinstance(text, str) for text in map(get, _STOP_STRING_KEYS)):
        transcript.finish("stop_sequence")
    if get("incomplete_details"):
        transcript.finish(source.part("incomplete_details").get("reason"))
    for details in filter(None, map(get, _DETAILS)):
        read_ending(Fields(details), transcript)
