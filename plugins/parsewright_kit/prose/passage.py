"""An answer's text, with the means to read any part of it."""

from dataclasses import dataclass
from string import ascii_letters

from parsewright_kit.prose.assertions import Judge
from parsewright_kit.prose.landmarks import Kind, Landmarks
from parsewright_kit.prose.languages import languages_of
from parsewright_kit.prose.search import Hit
from parsewright_kit.prose.sentences import Sentence, sentences_in
from parsewright_kit.prose.spelling import Mention, Spelling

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
    landmarks: Landmarks
    hits: list[Hit]
    """Where the landmarks are."""
    _mentions: list[Mention] | None = None
    _sentences: list[Sentence] | None = None

    def part(self, start: int, end: int) -> Passage:
        start, end = max(start, self.start), min(end, self.end)
        hits = [hit for hit in self.hits if start <= hit[1] < end]
        return Passage(self.text, start, end, self.spelling, self.language, self.landmarks, hits)

    def has_any(self, kind: Kind) -> bool:
        kinds = self.landmarks.kinds
        return kind in [kinds[opener] for opener, _, _ in self.hits]

    def mentions(self) -> list[Mention]:
        if self._mentions is None:
            found = self.spelling.mentions(self.text, self.start, self.end, self.language)
            self._mentions = [*found]
        return self._mentions

    def sentences(self) -> list[Sentence]:
        if self._sentences is None:
            self._sentences = sentences_in(self.text, self.start, self.end, self.mentions())
        return self._sentences

    def languages_at(self, place: int) -> list[str]:
        around = self.text[max(0, place - _CONTEXT) : place + _CONTEXT]
        # The end of a word that was cut may look like another word.
        return languages_of(around.lstrip(ascii_letters * (place > _CONTEXT)), self.language)

    def judge_at(self, place: int, label: str = "") -> Judge:
        """A judge for the language around a place, or else for that of a label there."""
        codes = self.languages_at(place)
        if not codes and any(map(str.isalpha, label)) and "\\" not in label:
            codes = languages_of(label, self.language)
        return Judge(self.spelling, codes[0] if codes else None)
