"""Where a short answer stands in prose. Options, numbers and dates differ only in spelling."""

from parsewright_kit.prose.dates import Dates
from parsewright_kit.prose.numbers import Numbers
from parsewright_kit.prose.options import Options, yes_or_no
from parsewright_kit.prose.parser import ShortAnswerParser
from parsewright_kit.prose.reader import read_short_answer
from parsewright_kit.prose.spelling import Mention, Spelling

__all__ = [
    "Dates",
    "Mention",
    "Numbers",
    "Options",
    "ShortAnswerParser",
    "Spelling",
    "read_short_answer",
    "yes_or_no",
]
