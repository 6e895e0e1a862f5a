"""Gemini's responses, from the SDK in snake case or from the REST API in camel case."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import read_call, read_ending
from parsewright_kit.native import Dialect

_DIALECT = Dialect(
    "Gemini",
    keywords={"prefixItems", "minItems", "maxItems", "minimum", "maximum"},
    formats={"date-time", "date", "time"},
    is_closed=False,
    recursion="optional",
)
_FILTERS = ["safety", "blocklist", "prohibited_content", "spii", "model_armor"]
_FAULTS = ["malformed_function_call", "unexpected_tool_call", "malformed_response"]
_SERVER_TOOLS = ("executable_code", "executableCode", "tool_call", "toolCall")


class Gemini(Provider):
    name = "gemini"
    endings = MappingProxyType(
        {
            **dict.fromkeys(_FILTERS, "refused"),
            **dict.fromkeys(_FAULTS, "failed"),
            "finish_reason_unspecified": "pending",
        }
    )

    def recognises(self, message: Fields) -> bool:
        get = message.get
        return (
            get("candidates") is not None
            or get("parts") is not None
            or bool(get("prompt_feedback") or get("promptFeedback") or get("usageMetadata"))
            or (get("usage_metadata") is not None and get("content") is None)
            or (
                type(get("content")) not in (str, list)
                and bool(message.part("content").get("parts"))
            )
        )

    def read(self, message: Fields, transcript: Transcript) -> None:
        feedback = Fields(message.get("prompt_feedback") or message.get("promptFeedback") or {})
        if blocked := feedback.get("block_reason") or feedback.get("blockReason"):
            transcript.refuse(f"the prompt was blocked ({getattr(blocked, 'value', blocked)})")
        if transcript.is_stream:
            transcript.begin_stream()
        candidates = message.parts("candidates") or [message]
        for candidate in [each for each in candidates if not each.get("index")][:1]:
            for part in candidate.parts("parts") or candidate.part("content").parts("parts"):
                self._read_part(part, transcript)
            read_ending(candidate, transcript)

    def _read_part(self, part: Fields, transcript: Transcript) -> None:
        if call := part.get("function_call") or part.get("functionCall"):
            if Fields(call).get("will_continue") or Fields(call).get("willContinue"):
                transcript.fail("arguments come in parts; turn stream_function_call_arguments off")
            read_call(Fields(call), transcript)
        elif any(map(part.get, _SERVER_TOOLS)):
            transcript.end_paragraph()
        elif not part.get("thought"):
            transcript.write(part.get("text"))

    def ask_for_value(self, name: str, schema: dict[str, Any]) -> dict[str, Any]:
        config = {"response_mime_type": "application/json"}
        return {"config": {**config, "response_json_schema": _DIALECT.convert(schema)}}

    def ask_for_calls(self, tools: Mapping[str, Any], *, only_one: bool) -> dict[str, Any]:
        declarations = [
            {
                "name": name,
                "description": schema.get("description", name),
                "parameters_json_schema": _DIALECT.convert(schema),
            }
            for name, schema in tools.items()
        ]
        forced = {"function_calling_config": {"mode": "ANY", "allowed_function_names": [*tools]}}
        return {
            "config": {"tools": [{"function_declarations": declarations}], "tool_config": forced}
        }


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [Gemini()]
