"""An answer's text, with the means to read any part of it."""

from dataclasses import dataclass

from parsewright_kit.prose.assertions import Judge
from parsewright_kit.prose.languages import languages_of
from parsewright_kit.prose.sentences import Sentence, sentences_in
from parsewright_kit.prose.spelling import Spelling

# How much text on each side of a place tells its language.
_CONTEXT = 100


@dataclass(slots=True)
class Passage:
    text: str
    start: int
    end: int
    spelling: Spelling
    language: str
    """The parser's, which stands in where the text does not show its own."""
    _sentences: list[Sentence] | None = None

    def part(self, start: int, end: int) -> "Passage":
        return Passage(
            self.text, max(start, self.start), min(end, self.end), self.spelling, self.language
        )

    def sentences(self) -> list[Sentence]:
        if self._sentences is None:
            self._sentences = sentences_in(
                self.text, self.start, self.end, self.spelling, self.language
            )
        return self._sentences

    def languages_at(self, place: int) -> list[str]:
        return languages_of(self.text[max(0, place - _CONTEXT) : place + _CONTEXT], self.language)

    def judge_at(self, place: int, label: str = "") -> Judge:
        """A judge for the language around a place, or else for that of a label there."""
        codes = self.languages_at(place)
        if not codes and any(map(str.isalpha, label)) and "\\" not in label:
            codes = languages_of(label, self.language)
        return Judge(self.spelling, codes[0] if codes else None)
