"""How numbers are spelt, and the words that change what one means."""

import re

from parsewright.text.words import WORD_END, WORD_START, any_of

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SPELT = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate("零一二三四五六七八九十")},
}
IN_WORDS = re.compile(
    # "One" is a pronoun too, and 一 an article.
    rf"{WORD_START}(?!one\b(?! [a-z]{{3}})|one (?:that|who|which)\b)"
    + any_of(", ".join([*_SMALL.split(), *_TENS.split(), "dozen", "twice", "none"]))
    + rf"{WORD_END}|[二两三四五六七八九十](?!分)",
    re.IGNORECASE,
)

_NUMBERED = any_of("step, question, problem, chapter, figure, table")
_NO_ANSWER = any_of(
    rf"""scale (?:of|from) \d++ ?(?:to|[-–]) ?\d++, {_NUMBERED} \d++(?=[,:]? [^\W\d]),
    (?<=[\w.,])[ ]?(?<!is )(?<!: )\[\d{{1,3}}\]"""
)
NUMBER = re.compile(
    rf"(?i:{_NO_ANSWER})|(?P<digits>{WORD_START}(?<![.,])"
    r"(?P<denominator>(?:(?<=\d/)|(?<=\d out of ))(?=(?:5|10|100)(?!/|\.?\d)))?"
    r"[-−]?(?:\d{1,3}(?:,\d{3})++(?!\d)|\d++|(?=\.\d))(?:\.\d++)?(?:[eE][-+]?\d++)?)"
)

# These match after a number.
CHANGES = re.compile(
    r"[A-Za-z]|,\d|\s*+(?:[%‰^万亿千百]"
    r"|(?:k|hundred|thousand|[mb]illion|trillion|percent|dozen|squared|and a)\b"
    r"|(?:\S++ ){0,2}below (?:zero|freezing))",
    re.IGNORECASE,
)
GOES_ON = re.compile(r"[,:]? [^\W\d]")

# These are searched for in the text before a number.
BOUNDS = re.compile(
    r"(?:\b(?:not|isn['’]t|than|over|under|least|most|minus|negative)"
    r"|不是|零下|超过|不到|至[少多]|[<>≤≥负^√])\s*\Z|[-–—−][$€£¥]?\Z",
    re.IGNORECASE,
)
COMPUTES = re.compile(r"(?:\b(?:you|we) (?:get|have)|\bequals|=) \Z")
STATES = re.compile(r"(?:\b(?:is|are|be|equals|gives|gets?)|[=:：是为]|等于)[\s*$]*+\Z")
SETS_THE_SCENE = re.compile(r"(?:\b(?:in|on|since|at|during) |在)\Z", re.IGNORECASE)
NAMES = re.compile(r"(?:[a-z,]|\bThe) [A-Z][a-z]++ \Z")
