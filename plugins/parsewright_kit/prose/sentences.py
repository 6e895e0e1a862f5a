"""A stretch of prose as sentences, with each value replaced by one character."""

import re
from dataclasses import dataclass, field

from parsewright.language import WordPattern
from parsewright_kit.prose.spelling import Mention, Spelling

VALUE = "\0"
STRESSED = "\1"
"""Stands before a value that is in bold or in backticks."""

_DECORATION = re.compile(
    r"""\\(?:text|math|box)[a-z]*+\s*+\{|\\[()\[\],;! ]|<<[^<>]*+>>|</?[A-Za-z_]++>|\[\d{1,3}\]"""
    r"""|[*`"“”„«»「」{}$€£¥¡¿]|(?<![^\W_])['‘’_]|['‘’_](?![^\W_])|\\(?=\$)|(?m:^[ \t]*+[#>]++)"""
    # Emoji, but for those that cross something out.
    r"|(?![✖✗✘❌❎🚫])[☀-➿⭐\ufe0f\U0001f1e6-\U0001faff]"
)
_BOLD = re.compile(
    rf"(?:\*\*|`)([^*`\w\n{VALUE}]{{0,4}}){VALUE}(?=[^*`\n{VALUE}]{{0,24}}(?:\*\*|`))"
)
_END = WordPattern(
    r"[:abbreviations:]\.|(?P<end>\n|[。！？]++|[.!?]++[)\]]*+(?=\s++(?![a-zß-öø-ÿа-я])|\s*+\Z))"
)
ONLY_VALUE = WordPattern(
    rf"(?:[\s(\[（【{STRESSED}]|[-–—•=]\s|[:option_names fillers:])*+{VALUE}\s?[:units particles:]?"
    r"[\s.!。！)\]）】]*+"
)
_INTRODUCES = WordPattern(r"[:copulas choosing:] ?[:：]\Z")


@dataclass(slots=True)
class Sentence:
    text: str
    """Without emphasis, quotes or other decoration."""
    mentions: list[Mention] = field(default_factory=list)
    ends_line: bool = False

    @property
    def is_question(self) -> bool:
        return self.text.rstrip(")]").endswith(("?", "？"))

    @property
    def is_only_value(self) -> bool:
        return len(self.mentions) == 1 and ONLY_VALUE.fullmatch(self.text) is not None


def sentences_in(
    text: str, start: int, end: int, spelling: Spelling, language: str
) -> list[Sentence]:
    mentions = list(spelling.mentions(text, start, end, language))
    edges = [start, *(edge for each in mentions for edge in (each.start, each.end)), end]
    between = (text[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True))
    masked = VALUE.join(piece.replace(VALUE, " ").replace(STRESSED, " ") for piece in between)
    if "**" in masked or "`" in masked:
        masked = _BOLD.sub(rf"\1{STRESSED}{VALUE}", masked)
    # A value inside a calculator's note stays, so that each mention keeps its place.
    masked = _DECORATION.sub(lambda found: " ".join(VALUE * found[0].count(VALUE)), masked)
    sentences: list[Sentence] = []
    position = used = 0
    for stop in [*(each.end() for each in _END.finditer(masked) if each["end"]), len(masked)]:
        piece, position = masked[position:stop], stop
        if piece.strip():
            count = piece.count(VALUE)
            sentences.append(Sentence(piece.strip(), mentions[used : used + count]))
            used += count
        if sentences and piece.endswith("\n"):
            sentences[-1].ends_line = True
    return _with_introductions_joined(sentences)


def _with_introductions_joined(sentences: list[Sentence]) -> list[Sentence]:
    """Make one sentence of "It is:" and the value below it, unless that opens a list."""
    opens = [each.text.lstrip(STRESSED).startswith(VALUE) for each in sentences] + [False]
    joined = sentences[:1]
    for index, sentence in enumerate(sentences[1:], 1):
        above = joined[-1]
        is_lone = opens[index] and not (opens[index + 1] or sentence.is_only_value)
        if is_lone and _INTRODUCES.search(above.text[-30:]):
            text, mentions = f"{above.text} {sentence.text}", above.mentions + sentence.mentions
            joined[-1] = Sentence(text, mentions, sentence.ends_line)
        else:
            joined.append(sentence)
    return joined
