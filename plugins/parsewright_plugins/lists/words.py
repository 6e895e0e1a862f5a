"""Words that tell a list's items from the sentences around them."""

import re

from parsewright.text.words import ANSWER, RESULT, any_of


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
NOT_AN_ITEM = _set("none null nothing unknown")
TALK = frozenset({"as", "include", "includes"}).union(
    VERBS, SUBJECTS, INTERJECTIONS, CONJUNCTIONS, UNFINISHED, SUFFIXES
)
"""A line with none of these words, and no punctuation but commas, is a plain list."""

NO_ITEMS = re.compile(
    r"\W*(?:(?:none|n/?a|null|nil|nothing|unknown|empty"
    r"|not (?:applicable|available|found|enough .*)"
    r"|(?:no|none|nothing)\b.{0,60}\b(?:found|available|mentioned|listed|provided|identified)"
    r"|no (?:items|results|matches|data)|无|暂无|请.{0,20}|没有.{0,20}|未找到.{0,20})\W*|)",
    re.IGNORECASE,
)
ASSENT = re.compile(
    r"\W*(?:sure|certainly|okay|ok|of course|absolutely|好的|当然)\W*", re.IGNORECASE
)
REMARK = re.compile(r" *(?:They|These|Those|Each|All) [a-z]")
MERE_APOLOGY = re.compile(r"for (?:the|any|my) (?:\w+ )?(?:confusion|mistake|error|oversight)")
CHINESE_TALK = re.compile("[我你您他她]|[这那]是|[很了吗呢吧请]|因为|所以|但是|可以|没有")

CHINESE_OPENING = re.compile(r"[是有]|包括|\A一\Z")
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
    r"|[^，、：,]{2,30}?(?:分别是|包括|[是有](?=[^，]{1,200}、[^，]{1,200}。))"
)
