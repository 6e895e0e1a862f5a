"""Bedrock's Converse responses, and the events of their streams."""

import json
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import read_ending
from parsewright_kit.native import Dialect

_DIALECT = Dialect(
    "Bedrock",
    keywords={"minItems=0", "minItems=1"},
    formats={"date-time", "time", "date", "duration", "email", "uri", "ipv4", "ipv6", "uuid"},
    recursion="none",
)
_EVENTS = ("messageStart", "messageStop", "metadata", "contentBlock")
_BLOCKS = ("toolUse", "toolResult", "reasoningContent", "citationsContent")


class Bedrock(Provider):
    name = "bedrock"
    endings = MappingProxyType(
        {
            **dict.fromkeys(["guardrail_intervened", "content_filtered"], "refused"),
            **dict.fromkeys(["malformed_model_output", "malformed_tool_use"], "failed"),
        }
    )

    def recognises(self, message: Fields) -> bool:
        # boto3 gives plain dicts, and each event has one key.
        if not isinstance(message.raw, dict):
            return False
        if len(message.raw) == 1:
            key = str(next(iter(message.raw)))
            if key.startswith(_EVENTS) or key.endswith("Exception"):
                return True
        blocks = message.get("content")
        if isinstance(blocks, list):
            return any(isinstance(each, dict) and each.keys() & _BLOCKS for each in blocks)
        return isinstance(output := message.get("output"), dict) and "message" in output

    def read(self, message: Fields, transcript: Transcript) -> None:
        whole = message.part("output").part("message") if message.get("output") else message
        if whole.get("content") is None and whole is message:
            [(kind, event)] = message.raw.items()
            self._read_event(kind, Fields(event), transcript)
            return
        for block in whole.parts("content"):
            for text in block.part("citationsContent").parts("content") or [block]:
                transcript.write(text.get("text"))
            self._read_call(block, transcript, None)
        read_ending(message, transcript)

    def _read_event(self, kind: str, event: Fields, transcript: Transcript) -> None:
        index = event.get("contentBlockIndex") or 0
        transcript.begin_stream()
        if kind.endswith("Exception"):
            transcript.fail(f"{kind}: {event.get('message')}")
        elif kind == "contentBlockStart":
            self._read_call(event.part("start"), transcript, index)
        elif kind == "contentBlockDelta":
            transcript.write(event.part("delta").get("text"))
            if (use := event.part("delta").get("toolUse")) and transcript.call_at(index):
                transcript.call(None, use.get("input"), index=index)
        else:
            read_ending(event, transcript)

    def _read_call(self, block: Fields, transcript: Transcript, index: int | None) -> None:
        use = block.part("toolUse")
        if use.get("type") == "server_tool_use":
            transcript.end_paragraph()
        elif use.raw:
            transcript.call(use.get("name"), use.get("input"), use.get("toolUseId"), index)

    def ask_for_value(self, name: str, schema: dict[str, Any]) -> dict[str, Any]:
        structure = {"jsonSchema": {"name": name, "schema": json.dumps(_DIALECT.convert(schema))}}
        return {"outputConfig": {"textFormat": {"type": "json_schema", "structure": structure}}}

    def ask_for_calls(self, tools: Mapping[str, Any], *, only_one: bool) -> dict[str, Any]:
        specs = [
            {
                "name": name,
                "description": schema.get("description") or name,
                "inputSchema": {"json": _DIALECT.convert(schema)},
                "strict": True,
            }
            for name, schema in tools.items()
        ]
        choice = {"tool": {"name": specs[0]["name"]}} if len(specs) == 1 else {"any": {}}
        return {
            "toolConfig": {"tools": [{"toolSpec": each} for each in specs], "toolChoice": choice}
        }


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [Bedrock()]
