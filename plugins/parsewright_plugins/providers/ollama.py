"""Ollama's `chat` and `generate` responses, whole or in chunks."""

from collections.abc import Mapping
from typing import Any

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript
from parsewright_kit.messages import read_ending, read_message
from parsewright_kit.native import Dialect

# The server turns a schema into a grammar, which has no room for the other rules.
_DIALECT = Dialect(
    "Ollama",
    keywords={"minItems", "maxItems", "minLength", "maxLength", "minimum", "maximum"},
    formats={"date", "time", "date-time", "uuid"},
    is_closed=False,
)


class Ollama(Provider):
    name = "ollama"

    def recognises(self, message: Fields) -> bool:
        is_generated = isinstance(message.get("response"), str) and message.get("model")
        return isinstance(message.get("done"), bool) or bool(is_generated)

    def read(self, message: Fields, transcript: Transcript) -> None:
        transcript.write(message.get("response"))
        read_message(message.part("message"), transcript)
        if message.get("done") is False:
            transcript.begin_stream()
        elif not message.get("done_reason"):
            transcript.finish("end")
        read_ending(message, transcript)

    def ask_for_value(self, name: str, schema: dict[str, Any]) -> dict[str, Any]:
        return {"format": _DIALECT.convert(schema)}

    def ask_for_calls(self, tools: Mapping[str, Any], *, only_one: bool) -> dict[str, Any]:
        if only_one:
            raise ValueError("Ollama cannot be made to call a tool; use mode='schema'")
        functions = [
            {
                "name": name,
                "description": schema.get("description", name),
                "parameters": _DIALECT.convert(schema),
            }
            for name, schema in tools.items()
        ]
        return {"tools": [{"type": "function", "function": each} for each in functions]}


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [Ollama()]
