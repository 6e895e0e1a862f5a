"""The parts that many providers' messages share: content blocks, tool calls and finish reasons."""

from parsewright.reply import Fields, Transcript

__all__ = ["is_call", "read_blocks", "read_call", "read_ending", "read_message"]

_TEXTS = ("text", "output_text", "text_delta")
_CALLS = ("tool_use", "function_call", "tool_call", "custom_tool_call")
_ENDING_KEYS = ("finish_reason", "stop_reason", "done_reason", "normalized_finish_reason", "status")


def read_message(
    message: Fields, transcript: Transcript, calls: list[Fields] | None = None
) -> None:
    """Read a chat message's content, calls and refusal. `calls` stands in for its own."""
    calls = calls or message.parts("tool_calls")
    if isinstance(content := message.get("content"), str):
        transcript.write(content)
    else:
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
        kind = block.get("type")
        if isinstance(block.raw, str):
            transcript.write(block.raw)
        elif block.get("phase") == "commentary":
            continue
        elif kind in _TEXTS:
            transcript.write(block.get("text"))
        elif kind == "message":
            read_blocks(block.parts("content"), transcript)
        elif kind == "refusal":
            transcript.refuse(block.get("refusal") or block.get("text"))
        elif kind in _CALLS:
            read_call(block, transcript)


def is_call(block: Fields) -> bool:
    return block.get("type") in _CALLS


def read_call(call: Fields, transcript: Transcript, index: int | None = None) -> None:
    get = Fields(call.get("function") or call.get("custom") or call.raw).get
    arguments = get("arguments") or get("args") or get("input")
    transcript.call(get("name"), arguments, call.get("call_id") or call.get("id"), index)


def read_ending(source: Fields, transcript: Transcript) -> None:
    for reason in filter(None, map(source.get, _ENDING_KEYS)):
        transcript.finish(reason)
    if source.get("incomplete_details"):
        transcript.finish(source.part("incomplete_details").get("reason"))
