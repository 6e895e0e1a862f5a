"""How dates and times are spelt."""

import re

from parsewright_kit.spelling import WORD_END, WORD_START, any_of

MONTH = any_of(
    """jan(?:uary)?, feb(?:ruary)?, mar(?:ch)?, apr(?:il)?, may, june?, july?, aug(?:ust)?,
    sep(?:t|tember)?, oct(?:ober)?, nov(?:ember)?, dec(?:ember)?"""
)
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
CHINESE_WEEKDAYS = dict(zip("一二三四五六日天", (0, 1, 2, 3, 4, 5, 6, 6), strict=True))
CHINESE_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")
# Hours east of UTC. Names with several meanings, such as CST, IST and BST, are left out.
ZONES = {
    "Z": 0,
    "UTC": 0,
    "GMT": 0,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "EST": -5,
    "EDT": -4,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "HKT": 8,
    "SGT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
    "北京时间": 8,
}
# The hours that a part of the day may mean.
_AM, _PM = range(12), range(12, 24)
DAY_PARTS = {
    "am": _AM,
    "pm": _PM,
    "morning": _AM,
    "afternoon": _PM,
    "evening": range(16, 24),
    "night": range(18, 24),
    "tonight": range(18, 24),
    "中午": range(11, 15),
    "下午": _PM,
    **dict.fromkeys(("上午", "早上", "早晨", "清晨"), range(1, 12)),
    **dict.fromkeys(("晚上", "傍晚", "晚间", "夜里", "晚"), range(16, 24)),
    "凌晨": range(7),
}
# Odd spaces and hyphens, and the letters that IGNORECASE takes for ASCII ones.
PLAIN_CHARACTERS = str.maketrans("\u00a0\u2009\u202f\u2010\u2011İıſ\u212a", "   --IisK")
NAMED_HOURS = {"noon": 12, "midday": 12, "正午": 12, "midnight": 0}

_NUMERAL = "[0-9０-９〇零一二两三四五六七八九十]"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"[12]\d{3}(?!\d|:\d)"
_MONTH = rf"{WORD_START}{MONTH}(?![a-z])\.?"
_CLOCK = r"\d\d?[:：]\d\d(?:[:：]\d\d(?:[.,]\d{1,9})?)?"
_MERIDIEM = rf" ?[ap]\.?m{WORD_END}(?:\.(?! (?-i:[A-Z][a-z])))?"
_UNIT = any_of("second, minute, hour, day, night, week, fortnight, month, year")
_OFFSET = r"[+−-]\d\d(?::?\d\d)?(?![\d:])"

_KINDS = {
    "numeric": r"(?<![\d/])(?<!\d[.-])(?:\d{4}|\d\d?)(?P<gap>[-/.])\d\d?(?P=gap)(?:\d{4}|\d\d?)"
    r"(?!\d|(?P=gap)\d)",
    "packed": r"(?<!\d)\d{8}(?=T\d{4})",
    "chinese": rf"{_NUMERAL}{{4}} ?年 ?{_NUMERAL}{{1,2}} ?月 ?{_NUMERAL}{{1,3}}(?: ?[日号]|(?!\w))",
    "spelt": any_of(
        rf"""{_MONTH}[ -](?:the )?{_DAY}(?:,[ ]?|[ -]|[ ]of[ ]){_YEAR},
        {_DAY}(?:[ ]day)?(?:[ ]of)?\.?[ /-]{_MONTH},?[ /-]{_YEAR},
        {_YEAR}[ /-]{_MONTH}[ /-]{_DAY}(?![\d:]),
        {_MONTH}[ ][ ]?\d\d?(?=[ ]{_CLOCK}(?:[ ][A-Z]{{3}})?[ ](?P<late_year>{_YEAR}))"""
    ),
    "partial": rf"(?-i:(?=[A-Z])){_MONTH},? (?:{_YEAR}|{_DAY}(?![\d:]))"
    rf"|{_DAY}(?: of)? (?-i:(?=[A-Z])){_MONTH}|(?<=\bin ){_YEAR}"
    rf"|\d{{4}}年\d\d?月|\d\d?月\d\d?[日号]",
    "time": rf"(?:12(?::00)? )?{WORD_START}(?:noon|midday|midnight){WORD_END}|正午"
    rf"|(?:{_CLOCK}(?!\d)|(?<=\dT)\d{{4}}(?:\d\d)?)"
    rf"(?:{_MERIDIEM})?(?P<offset> ?{_OFFSET}(?!{_MERIDIEM}))?"
    rf"|\d\d?(?:\.\d\d)?{_MERIDIEM}"
    rf"|{_NUMERAL}{{1,3}}[点时](?:{_NUMERAL}{{1,3}}分?(?:{_NUMERAL}{{1,3}}秒)?|半|整)?(?![刻间])",
    "zone": rf"(?-i:(?<![A-Za-z])(?:UTC|GMT)(?: ?[+−-]\d\d?(?::?\d\d)?)?(?![A-Za-z])|(?<=\d)[Zz]\b"
    rf"|{WORD_START}(?:{'|'.join(ZONES)}|[A-Z]{{1,3}}[SD]T|[ECMP]T){WORD_END})|北京时间",
    "day_part": rf"{WORD_START}(?:morning|afternoon|evening|(?:to)?night){WORD_END}|"
    + "|".join(name for name in DAY_PARTS if not name.isascii()),
    "weekday": rf"{WORD_START}(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    rf"|(?-i:Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)(?=\.?,? (?:\d|{MONTH})|\))){WORD_END}"
    r"|(?:星期|周|礼拜)[一二三四五六日天]",
    "vague": WORD_START
    + any_of(
        rf"""{_UNIT}s? (?:after|before|later|earlier|from|ago|prior), eve of, tomorrow,
        yesterday, (?:next|following|previous) (?:day|morning|week|month|year), o['’]clock,
        half past, (?:quarter|minutes) (?:past|to), \d\d?h\d*, (?-i:B\.?C\.?E?),
        in \w+ {_UNIT}s, next \w+day, (?<=\d,[ ])\d\d?\.\d\d,
        at (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"""
    )
    + rf"{WORD_END}|[天周月年时日号][之以]?[前后]|[前后次翌明昨][一两]?[天日]"
    + "|第二天|农历|公元前|[一三]刻",
    "number": r"\d+",
    # A time on the line after its date still belongs to it.
    "stop": r"(?:[.!?](?=\s)|[\n。！？]++)(?![\s*-]{0,8}(?:time|时间)\**[:：])",
}
TOKEN = re.compile("|".join(f"(?P<{kind}>{shape})" for kind, shape in _KINDS.items()), re.I)
MONTH_NAME = re.compile(MONTH, re.IGNORECASE)
NUMBER = re.compile(f"(?:\\d|{_NUMERAL})+")

GLUE = re.compile(
    r"(?:st|nd|rd|th)?(?:[ T:/+~–—-]*|,? ?(?:at|@|to|and|or|through|until|[至到或和]) ?(?:the )?)"
    r"|\.",
    re.IGNORECASE,
)
"""What joins a number to a date or time so closely that it must be part of it."""
TIME_WORD = re.compile(r"(?<![a-z] )\b[ap]\.?m\b|\b(?:not|before|after)\b", re.IGNORECASE)
"""Changes the meaning of a time that stands near it."""
TODAY = re.compile(r"\btoday\b|\bcurrent date\b|今天", re.IGNORECASE)
DISCLAIMER = re.compile(
    any_of(
        r"""\bI (?:can ?not|can['’]t|do ?n['’o]t|am unable to) (?:tell|say|know|determine|find),
        \bmy (?:training|knowledge|(?:last|latest|most recent) (?:update|training|knowledge)),
        \bno (?!other|end)(?:\w+ ){0,2}date ha[sd] (?:yet )?been,
        \bdate (?:is |was |remains )(?:still )?unknown,
        \bdate (?:has|had|is|was) ?n['’o]t (?:yet )?(?:been|known|set|announced|confirmed),
        我(?:无法|不知道), 我的(?:知识|训练), (?:日期|时间)(?:尚未|还没|未定)"""
    ),
    re.IGNORECASE,
)
"""Shows that a date in the reply is not the one that was asked for."""
AT = re.compile(r"\b(?:at|around) \Z", re.IGNORECASE)
OTHER_ZONE = re.compile(
    r"[ ,(\[]*+(?:in )?(?:(?-i:[A-Z]{2,5}\b|[A-Z]\w+/[A-Z]|Eastern|Pacific|Central|Mountain)"
    r"|(?:(?!the |that |this |which )[a-z]+ ){1,3}time\b)",
    re.IGNORECASE,
)
CHINESE_ZONE = re.compile("(?:当地|美东|美西|东部|西部|太平洋|东京|伦敦|纽约|巴黎|[国本洲])时间")
NOT_THE_DATE = re.compile(
    r"(?:\b(?:not|never|before|after|prior to|as of|between|than)|n['’]t|不是)"
    r"(?: \w+ed)?(?: on)?[ *]*\Z",
    re.IGNORECASE,
)
HALF_A_DATE = re.compile(
    any_of(
        rf"""(?<![\d-])\d{{4}}-(?:\d|\d\d-\d?)?, \d\d-\d\dT\d?\d?, \d:\d?,
        \d:\d\d(?:\.\d+)?[+-](?:\d|\d{{3}})?, (?<![\d/])\d\d?/\d\d?/(?:\d|\d{{3}})?,
        {_MONTH}[ ]{_DAY},(?:[ ]\d{{1,3}})?, \d[ ]{_MONTH}[ ]\d{{1,3}}, \d{{4}}[ ]at,
        \d:\d\d[ ][ap], \d年\d\d?(?:月\d)?"""
    )
    + r"\Z",
    re.IGNORECASE,
)
