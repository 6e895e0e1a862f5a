"""Words that tell a list's items from the sentences around them."""

import re

from parsewright_kit.spelling import ANSWER, RESULT, any_of


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


VERBS = _set(
    """is are was were has have had will would can could should does did seems cannot isn't aren't
    wasn't don't doesn't didn't can't couldn't won't"""
)
SUBJECTS = _set(
    """i i'm i've i'll i'd we we're you you're it it's they they're he she there there's here
    here's that's this these those which who let's please sorry apologies unfortunately unable"""
)
INTERJECTIONS = _set(
    "sure certainly okay ok alright absolutely well yes no hi hello hey great hmm oh ah thanks"
)
OPENERS = INTERJECTIONS | _set(
    """so now however first finally also overall actually of in on at for from to as after before
    when while if since because although given based according with without by using good got
    understood hope let enjoy 好的 当然 嗯 是的 没问题"""
)
CONJUNCTIONS = _set("and or but")
UNFINISHED = _set("etc …")
SUFFIXES = _set("inc ltd llc jr sr d.c")
"""After a comma, these may still belong to the item before."""
ABBREVIATIONS = SUFFIXES | _set("corp co bros dr mr mrs ms prof st mt ft vs etc ave dept univ gen")
REGRETS = _set("sorry unfortunately sadly apologies 抱歉 对不起")
TALK = _set("as include includes among to for in hope let feel good enjoy respectively").union(
    REGRETS, VERBS, SUBJECTS, INTERJECTIONS, CONJUNCTIONS, UNFINISHED, SUFFIXES
)
"""A line with none of these words, and no punctuation but commas, is a plain list."""

NO_ITEMS = re.compile(
    r"\W*(?:(?:none|n/?a|null|nil|nothing|unknown|empty"
    r"|not (?:applicable|available|found|enough .*)"
    r"|(?:no|none|nothing)\b.{0,60}\b(?:found|available|mentioned|listed|provided|identified)"
    r"|(?:no (?:idea|clue)|not sure)\b.*|no (?:items|results|matches|data)"
    r"|无|暂无|请.{0,20}|没有.{0,20}|未找到.{0,20})\W*|)",
    re.IGNORECASE,
)
ASSENT = re.compile(
    r"\W*(?:sure|certainly|okay|ok|of course|absolutely|好的|当然)\W*", re.IGNORECASE
)
VALEDICTION = re.compile(r"(?:(?:Best|Kind|Warm) regards|Sincerely),")
REMARK = re.compile(r" *(?:They|These|Those|Each|All) [a-z]|都|这些|它们")
_FAREWELL = any_of(
    """(?:[Ii] )?[Hh]ope (?:this|that|it|these) helps?, let me know, feel free, good luck,
    希望[这对能]"""
)
_FILLER = any_of(
    """among(?:st)? other(?:s| things), and (?:many |a few |several )?(?:more|others), enjoy(?=!),
    (?:just )?to name (?:just |but )?a few, for (?:example|instance), in that order, respectively,
    in no particular order"""
)
TAIL = re.compile(
    rf"(?:[,;，—–(]| -) ?(?:{_FAREWELL}|{_FILLER}\)?[.!]?\Z)"
    r"|(?<=[\u3400-\u9fff》”])(?<![平高中初低上下优劣同相均对次头一二三特等])[，、]?"
    r"等等?(?![待级于候离式价号])[^，、,]{0,6}\Z"
)
"""Where the words after a line's last item begin."""
EMOJI = re.compile("[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]")
# Stars, ticks and the like may be data.
EMOJI_ENDING = re.compile(
    "(?<=[ .!。！])[☺✨❤\U0001f300-\U0001f6ff\U0001f900-\U0001faff\ufe0f\u200d ]++"
)
NOTE = re.compile(r"\W*(?:note|p\.?s\.?|注意?)\W{0,2}[:：]", re.IGNORECASE)
PRELIMINARY = re.compile(
    any_of(
        r"""before (?:i|we) (?:can|answer|begin|start|give|list|recommend|suggest),
        i(?:['’]d| would|['’]ll| will)? (?:first )?need to (?:know|ask|clarify),
        i(?:['’]d| would|['’]ll| will)? need (?:\w+ ){1,3}(?:information|details|context),
        (?:could|can) you (?:please )?(?:tell|clarify|provide),
        please (?:tell me|clarify), clarifying questions, i(?:['’]ll| will) first,
        my (?:plan|approach)\b, how i(?:['’]ll| will)\b, 回答之?前, 我需要(?:知道|了解), 请告诉我"""
    ),
    re.IGNORECASE,
)
"""Announces questions or a plan, rather than the list that was asked for."""
COUNTED = re.compile(
    r"(?<!\bthe )(?<!\ba )\b"
    + any_of(
        """version, step, page, chapter, section, figure, table, level, phase, part, room, line,
        number, gate, day, week, to, of, at, by, from, than, is, and, or"""
    )
    + r"\Z",
    re.IGNORECASE,
)
"""After these, a number is part of the sentence."""
CHINESE_TALK = re.compile(
    "[我你您他她]|[这那][是个些]|[很了吗呢吧请啦]|因为|所以|但是|可以|没有|无法|不[太知清确]|如下"
)
CHINESE_STATEMENT = re.compile("[我你您]们?[^的们].")
CHINESE_AND = re.compile(
    "以及|(?<![共饱总温柔缓颐协太])和(?![平谐睦])|(?<![埃普涉提以])及(?![时格])"
)

CHINESE_OPENING = re.compile(r"[是有为如]|包[括含]|\A一\Z")
"""Before the first 、, a verb leads up to the items, and 一 may be a marker."""
DAY_AND_YEAR = re.compile(r"\b(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\S* \d\d?, \d{4}\b")

_KNOWN_LABEL = any_of(
    f"""{ANSWER}, {RESULT}s?, items, values, keywords, tags, names, topics, categories, options,
    ingredients, entities, words, synonyms, examples?, steps, skills, colou?rs, fruits, animals,
    cities, countries, capitals, languages, planets, numbers, vegetables, people, labels, genres,
    movies, films, books, titles, elements, metals, tools, features, authors, places, locations"""
)
LABEL = re.compile(
    rf"(?:.* )?(?:(?i:{_KNOWN_LABEL})|[a-z]+s)(?: \(.*\))?|[^\x00-\x7f]{{1,20}}(?<![》」])"
)
"""What may stand before a colon only as a name for the whole list."""
INTRODUCTION = re.compile(
    r"\b(?:are|is|were|includes?|including|following|follows|below|[Ll]ist|found|need)\b|如下|以下"
)
SENTENCE_LEAD = re.compile(
    r"(?:The|Some|Its|Their|My|Our|They|These|Two|Three|Four|Five|Six|Seven|Common|Popular|Examples)"
    r"\b[^,:\"]{0,100}? (?:are|were|includes?) (?!not |a |an |all |also |\w+ed (?:by|in|as|to) )"
    r"|[^，、：,]{2,30}?(?:分别[是为]|包[括含]|[例比]如"
    r"|(?<![没所国私拥持稀富含于但])[是有](?![限机色效关线氧毒害否非])(?=[^，、]{1,200}、))"
)
