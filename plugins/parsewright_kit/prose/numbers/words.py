"""How numbers are spelt, and the words that change what one means."""

import re

from parsewright_kit.spelling import CJK, WORD_END, WORD_START, any_of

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

_NO_ANSWER = any_of(
    r"""scale (?:of|from) \d++ ?(?:to|[-–]) ?\d++, (?:step|question|problem) \d++(?=:),
    (?<=[\w.,\]])[ ]?(?<!is )(?<!: )\[\d{1,3}\]"""
)
NUMBER = re.compile(
    rf"(?i:{_NO_ANSWER})|{WORD_START}(?<![.,])"
    r"(?P<digits>[-−]?(?:\d{1,3}(?:,\d{3})++(?!\d)|\d++|(?=\.\d))(?:\.\d++)?(?:[eE][-+]?\d++)?)"
    r"(?:(?: ?/ ?| out of )(?P<scale>5|10|100)(?!/|\.?\d))?"
)

_MULTIPLIER = any_of("k, hundred, thousand, [mb]illion, trillion, percent, dozen, squared, and a")
_LARGER_UNIT = any_of("years?, days?, h(?:ou)?rs?, min(?:ute)?s?, f(?:ee|oo)?t, pounds?, lbs?")
_JOINS = any_of(
    rf"""[-–—−+×x*/÷:~±=·'], or, to, and, out of, plus, minus, times, \\times, \\cdot,
    {_LARGER_UNIT}(?: and)?, [或到至年月点分米]者?, 小时"""
)
# These match after a number.
CHANGES = re.compile(
    rf"[^\W\d_{CJK}]|[,.]\d|\+|, \d++(?:[,.]|\Z)| \w++ and \d"
    rf"|\s*+(?:\\?[%‰^万亿千百π√]|\\(?:pi|sqrt|frac)|{_MULTIPLIER}\b)"
    rf"|(?:\*\*)?+ ?(?:{_JOINS} ?)?(?:\*\*)?[$€£¥]?\d"
    r"| (?:[^\s.,;]++ ){0,2}(?:below (?:zero|freezing)|(?:more|fewer|less) (?:\w++ )?than)",
    re.IGNORECASE,
)
GOES_ON = re.compile(r"[,:]? [^\W\d]")

# These are searched for in the text before a number.
BOUNDS = re.compile(
    r"(?:\b(?:not|isn['’]t|than|over|under|least|most|minus|negative)"
    r"|不是|零下|超过|不到|至[少多]|[<≤≥负^√]|(?<![a-z])>)\s*\Z|[-–—−][$€£¥]?\Z"
    r"|\d(?:\*\*)? ?(?:[-–+×/÷±]|or|to|and) ?(?:\*\*)?\Z",
    re.IGNORECASE,
)
SCORE = re.compile(
    r"(?:\A|\n)[\W_]{0,6}(?P<overall>overall |final |总)?(?:score|rating|grade|[评得]?分)"
    r"[*_]*+[:：][\s*_]*+\Z",
    re.IGNORECASE,
)
COMPUTES = re.compile(r"(?:\b(?:you|we) (?:get|have)|, (?:the \w++|it) is|\bequals|=) \Z")
# The line above holds another number, or names another thing.
IN_A_COLUMN = re.compile(r"(?m)^[^\w\n]*+(?:[\d.,]++|\w++[:：])[^\w\n]*+\n\W*+\Z")
RATES = re.compile(r"\b(?:scor|rat|grad)(?:e|ing)|\bgive|[评得打]分", re.IGNORECASE)
STATES = re.compile(r"(?:\b(?:is|are|be|equals|gives|gets?)|[=:：是为]|等于)[\s*$]*+\Z")
SETS_THE_SCENE = re.compile(r"(?:\b(?:in|on|since|at|during) |在)\Z", re.IGNORECASE)
NAMES = re.compile(r"(?:[a-z,]|\bThe) [A-Z][a-z]++ \Z")
