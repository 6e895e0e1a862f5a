"""Adds a language, a model family's markers and a provider."""

from parsewright import Language, ModelFamily, Provider, hookimpl
from parsewright.reply import Fields, Transcript

DUTCH = Language(
    "nl",
    words={
        "answer": "antwoord, conclusie",
        "final": "definitie(f|ve)",
        "yes": "ja",
        "no": "nee",
        "refusals": "helaas, ik kan (niet|geen)",
    },
    texts={"boolean": "Antwoord alleen met {yes} of {no}."},
)

MUSER = ModelFamily(
    "Acme Muser",
    reasoning=[("⟦muse⟧", "⟦/muse⟧")],
    tokens=["⟦end⟧"],
    tool_calls=[("⟦call⟧", "⟦/call⟧")],
)


class Acme(Provider):
    endings = {"said_all": "stopped", "out_of_ink": "cut"}  # noqa: RUF012

    def recognises(self, message: Fields) -> bool:
        return message.get("utterance") is not None

    def read(self, message: Fields, transcript: Transcript) -> None:
        transcript.write(message.get("utterance"))
        transcript.finish(message.get("why_ended"))


@hookimpl
def parsewright_languages() -> list[Language]:
    return [DUTCH]


@hookimpl
def parsewright_models() -> list[ModelFamily]:
    return [MUSER]


@hookimpl
def parsewright_providers() -> list[Provider]:
    return [Acme()]
