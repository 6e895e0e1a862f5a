"""Mistral's stream events. Its completions, and the chunks in these, have OpenAI's shape."""

from types import MappingProxyType

from parsewright import Provider, hookimpl
from parsewright.reply import Fields, Transcript


class Mistral(Provider):
    endings = MappingProxyType({"model_length": "cut"})

    def recognises(self, message: Fields) -> bool:
        return message.get("data") is not None and message.part("data").get("choices") is not None

    def read(self, message: Fields, transcript: Transcript) -> None:
        transcript.begin_stream()
        transcript.read(message.part("data"))


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [Mistral()]
