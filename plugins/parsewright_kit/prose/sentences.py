"""A stretch of prose as sentences, with each value replaced by one character."""

import re
from dataclasses import dataclass

from parsewright.language import LowerCasePattern, lowered, phrases
from parsewright_kit.prose.spelling import Mention

VALUE = "\0"
STRESSED = "\1"
"""Stands before a value that is in bold or in backticks."""

_CALCULATOR_NOTE = re.compile(r"<<[^<>]*+>>")
_QUOTE_OR_HEADING = re.compile(r"\n[ \t]*+(?:#++|>++(?=\s))")
_MARKS = r"""*`"“”„«»「」{}$€£¥¡¿☀-➿⭐\ufe0f\U0001f1e6-\U0001faff"""
# These two begin with a set of characters, which lets a search skip ahead.
_DECORATION = re.compile(
    rf"[{_MARKS}'‘’_\\<\[](?:(?<=[{_MARKS}])(?<![✖✗✘❌❎🚫])"
    r"|(?<=['‘’_])(?:(?<![^\W_].)|(?![^\W_]))"
    r"|(?<=\\)(?:(?:text|math|box)[a-z]*+\s*+\{|[()\[\],;! ]|(?=\$))"
    r"|(?<=<)/?[A-Za-z_]++>|(?<=\[)\d{1,3}\])"
)
_END = re.compile(
    r"[\n。！？.!?](?:(?<=\n)|(?<=[。！？])[。！？]*+"
    r"|(?<![.!?].)[.!?]*+[)\]]*+(?=\s++(?![a-zß-öø-ÿа-я])|\Z))\s*+"
)
_BOLD = re.compile(
    rf"(?:\*\*|`)([^*`\w\n{VALUE}]{{0,4}}){VALUE}(?=[^*`\n{VALUE}]{{0,24}}(?:\*\*|`))"
)
_OPENERS = rf"[\s(\[（【{STRESSED}]*+"
ONLY_VALUE = LowerCasePattern(
    rf"{_OPENERS}(?:(?:[-–—•=]\s|[:option_names fillers:]){_OPENERS})*+{VALUE}"
    r"\s?+(?:|[:units particles:])[\s.!。！)\]）】]*+"
)
_INTRODUCES = LowerCasePattern(r"[:copulas choosing:] ?[:：]\Z")


@dataclass(slots=True)
class Sentence:
    text: str
    """Without emphasis, quotes or other decoration."""
    mentions: list[Mention]
    ends_line: bool = False

    @property
    def is_question(self) -> bool:
        return self.text.rstrip(")]").endswith(("?", "？"))

    @property
    def has_colon(self) -> bool:
        return ":" in self.text or "：" in self.text

    @property
    def is_only_value(self) -> bool:
        return len(self.mentions) == 1 and ONLY_VALUE.fullmatch(lowered(self.text)) is not None


def sentences_in(text: str, start: int, end: int, mentions: list[Mention]) -> list[Sentence]:
    masked = _masked(text, start, end, mentions)
    sentences: list[Sentence] = []
    position = used = 0
    for found in _END.finditer(masked):
        stop, ending = found.end(), found[0]
        piece = masked[position:stop].strip()
        if ending[:2] == ". " and "\n" not in ending and _is_abbreviation(piece):
            continue
        if piece:
            count = used + piece.count(VALUE)
            sentences.append(Sentence(piece, mentions[used:count], "\n" in ending))
            used = count
        position = stop
    if piece := masked[position:].strip():
        sentences.append(Sentence(piece, mentions[used:]))
    is_introduced = len(sentences) > 1 and (":" in masked or "：" in masked)
    return _with_introductions_joined(sentences) if is_introduced else sentences


def _is_abbreviation(piece: str) -> bool:
    return piece[piece.rfind(" ") + 1 : -1].lstrip("(").lower() in phrases("abbreviations")


def _masked(text: str, start: int, end: int, mentions: list[Mention]) -> str:
    opens_line = text[start - 1 : start] in ("", "\n")
    plain = text[start:end].replace(VALUE, " ").replace(STRESSED, " ")
    between, position = [], 0
    for mention in mentions:
        between.append(plain[position : mention.start - start])
        position = mention.end - start
    masked = "\n" * opens_line + VALUE.join([*between, plain[position:]])
    if "**" in masked or "`" in masked:
        masked = _BOLD.sub(_stressed, masked)
    if "<<" in masked:
        # A value inside a note stays, so that each mention keeps its place.
        masked = _CALCULATOR_NOTE.sub(lambda note: " ".join(VALUE * note[0].count(VALUE)), masked)
    if "#" in masked or ">" in masked:
        masked = _QUOTE_OR_HEADING.sub("\n", masked)
    return _DECORATION.sub("", masked[opens_line:])


def _stressed(bold: re.Match[str]) -> str:
    return bold[1] + STRESSED + VALUE


def _with_introductions_joined(sentences: list[Sentence]) -> list[Sentence]:
    """Make one sentence of "It is:" and the value below it, unless that opens a list."""
    opens = [each.text.lstrip(STRESSED).startswith(VALUE) for each in sentences] + [False]
    joined = sentences[:1]
    for index, sentence in enumerate(sentences[1:], 1):
        above = joined[-1]
        is_lone = opens[index] and not (opens[index + 1] or sentence.is_only_value)
        if is_lone and _INTRODUCES.search(lowered(above.text[-30:])):
            text, mentions = f"{above.text} {sentence.text}", above.mentions + sentence.mentions
            joined[-1] = Sentence(text, mentions, sentence.ends_line)
        else:
            joined.append(sentence)
    return joined
