"""The words around an option that show whether it is the answer."""

import re

from parsewright_kit import spelling as retractions
from parsewright_kit.spelling import ANSWER, CJK, FINAL, WORD_END, WORD_START, any_of


def _words(english: str, chinese: str) -> str:
    return f"(?:{WORD_START}{any_of(english)}{WORD_END}|{any_of(chinese)})"


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


MARKS = "*_`\"'“”‘’「」【】[]<>$\\{}"
_MARK = f"[{re.escape(MARKS)}]"
_GAP = rf"(?:[ \t]|{_MARK})"

_TOPIC = _words(
    """sentiment, label, category, class, classification, option, choice, selection, result,
    output, response, prediction, rating, score, grade, priority, severity, urgency, intent,
    status, type, tone, emotion, language, topic, judge?ment, assessment, risk, level,
    recommendation, action, department, stance, polarity, winner""",
    "情感, 情绪, 倾向, 标签, 类别, 分类, 选项, 选择, 结果, 判断, 评分, 优先级, 意图, 类型, 等级",
)
_FILLER = any_of(
    """a, an, the, option, choice, letter, clearly, definitely, certainly, simply, therefore,
    thus, still, actually, indeed, obviously, overall, mostly, very, probably, likely, most,
    resounding, clear, definite, firm, boxed, text"""
)
_FILLERS = rf"(?:{_GAP}|\(|{_FILLER}(?=[ {{])(?! (?:is|because|since|and|or)\b)|选项){{0,16}}+"
_IS = r"(?: is| would be| should be| must be| will be|应该?[是为]|[是为])"
LABEL = _compile(
    rf"(?P<final>{_words(f'{FINAL}, overall', f'{FINAL}, 总体, 整体')} ?)?"
    rf"(?:(?<!long )(?<!longer )(?P<answer>{_words(ANSWER, ANSWER)})|{_TOPIC})"
    rf"(?:(?:{_IS})?{_GAP}{{0,6}}+(?P<colon>[:：=]|(?<=answer>))"
    rf"|(?: (?:to|of|for)(?: \w++){{1,4}}?| here)?{_IS}(?![a-z]))"
    rf"(?:```\w*+\n|\s|{_MARK}){{0,24}}+{_FILLERS}"
)
LABELLED_WORDS = re.compile(r"[^,.;!?(\n—，。；！？（]{0,80}")
PRAISE = _compile(r"(?:clear|simple|obvious|straightforward|easy|as follows|below)\b")
# A reply that opens with a verdict of one word.
OPENING_VERDICT = _compile(
    rf"\W*+(?:(?:the )?(?:overall )?{_TOPIC}(?: (?:of|for)(?: \w++){{1,3}}?)? is {_MARK}*+)?"
    rf"\w++{_MARK}*+\.\s"
)
# A reply that opens by saying what something is called: "This is Afrikaans,".
OPENING_NAME = _compile(
    r"\W*+(?:this|it|that|the)(?: \w++)?(?: is|['’]s)(?: written)?(?: in)? "
    rf"{_MARK}*+(?-i:[A-Z])\w++{_MARK}*+[.,]\s"
)
COMPARED = _compile(rf"\b(?:of|to|with|from|like|than|in) {_MARK}*+\Z")
CONCLUSION = _compile(
    _words(f"{_TOPIC}, it, this, i, so, therefore, thus, overall, review, text", "这, 所以")
)
TOPIC_AFTER_HYPHEN = _compile(f"-{_TOPIC}|-(?:related|based)")

SENTENCE_BREAK = re.compile(r"[.!?](?=\s|\Z)|[\n。！？]")
CLAUSE_BREAK = _compile(
    r"[,;:()—–，；：（）]| - |"
    + _words(
        """(?<!anything )but, (?<!not )(?<!n['’]t )so(?! far| much), because, since, therefore,
        thus, hence, however, which, making, and (?:the|it|this|that|is|i|so),
        (?<=[a-z] )while""",
        "而是, 但是?, 所以, 因此, 因为",
    )
)
NEGATION = _compile(
    _words(
        r"""not(?! only| just), \w{1,8}n['’]t, cannot, never, neither, nor, non, nothing, nobody,
        (?:no|without|little)(?! (?:a |any )?(?:doubt|question)), hardly, scarcely, than, unlike,
        (?<!no )(?<!a )(?<!any )(?<!without )(?<!little )doubt, doubtful, unlikely, instead of,
        as opposed to, far from, short of, except, lacks?, rules? out, ruled out, eliminate,
        anything but, opposite of, (?:least|less) likely,
        (?:wrong|hard|difficult|stretch|mistake|fails?|hesitate|used) to""",
        "不(?![错过仅但满好]), 非(?!常), 没(?!错), 无(?!疑), 排除, 很难, 难以, 未必",
    )
)
NEGATION_REACH = _compile(r"(?:\W*+[a-z'’]++){0,4}\W*+|\W*+\w{0,4}\W*+")
REJECTED = _compile(
    rf"(?:{_GAP}|\))*+"
    + any_of(
        """(?:is|are|was|seems|would be) (?:wrong|incorrect|false|unlikely|ruled out|too)\\b,
        (?:is|seems|would be) (?:doubtful|improbable|a stretch|out)\\b,
        is (?:the )?(?:least|less) likely,
        的?(?:可能性|概率)(?:不[大高]|[很较极]?[小低]),
        (?:is|are|was|does|would|can) ?n['’o]t\\b, can['’]t\\b, [:=]\\W*(?:no|false|wrong)\\b,
        是?(?:不对|不正确|错误|不符合)"""
    )
)
LOW_SCORE = _compile(rf"{_GAP}*+[:：=(]{_GAP}*+(?:[0-4]?\d(?:\.\d++)? ?%|0(?:\.[0-4]|(?![.\d])))")
ENDORSED = _compile(
    rf"(?:{_GAP}|\))*+(?:is (?:the )?(?:correct|right|best|answer)\b|fits best|是?正确)"
)
SUPPOSITION = _compile(
    _words("if, whether, unless, despite, (?:al)?though, while, between", "如果, 是否, 虽然, 尽管")
)
# An impression or somebody's claim, which a contrast then sets aside.
IMPRESSION = _compile(
    _words(
        """sounds?, looks?, seems?, appears?, starts?, begins?, opens?, says, said,
        (?<!the )claim(?:s|ed)?, thinks, thought, wish, expected, was""",
        "看起来, 听起来",
    )
)
FIRST_IMPRESSION = _compile(_words("at first, initially, on the surface", "看似, 乍一?看, 表面"))
CONTRAST = _compile(rf"[^.!?\n。]*?{_words('but, yet, until', '但, 其实, 实际, 实则')}|\W*+but\b")
REPORTED = _compile(
    r"(?:(?<!\bi )\b(?:said|wrote|answered|replied|ticked|asked for)|\bthe (?:word|term)s?)"
    rf"{_GAP}++\Z"
)
OPEN_QUOTE = _compile(r"(?<!\bis)(?<!\bas)(?<=[\w,]) [\"'“‘](?P<words>[^\"“”‘’]*+)(?<!' )\Z")
CLOSE_QUOTE = re.compile(r"(?P<words>[^\"“”‘’'\n]*+)[\"'”’](?!\w)")
CONDITION = _compile(r"\W*(?:(?:if|unless)\b(?! i had)|如果)")
HEDGE = _compile(
    _words(
        """maybe, perhaps, possibly, might, may, could, either, almost, or, considered, tempting,
        similar to, close to, resembles, confused with, mistaken for, (?:border|verge)s on,
        (?:some|others|they|people) (?:would )?say, you (?:said|think|claim)""",
        "也许, 可能, 或",
    )
)
_UNABLE = any_of("can ?not, can['’]t, (?:unable|impossible|hard|difficult|no way) to")
_DECIDE = any_of("say, tell, know, determined?, decided?, classif(?:y|ied), answer(?:ed)?")
UNDECIDED = _compile(
    _words(
        f"""{_UNABLE} (?:be )?{_DECIDE}, unclear, not sure, it depends, is mixed, none of the,
        not enough information, before i can, toss-up, (?:can|could) you (?:share|paste|send),
        please (?:share|paste|send)""",
        "无法(?:判断|确定), 不确定, 难以判断",
    )
)
# All that stands before the option when an apology only softens it: "Unfortunately, no."
REGRET = _compile(
    r"\W*+(?:unfortunately|(?:i['’]m |i am )?(?:sorry|afraid)(?: to say)?)\W++"
    r"(?:(?:the|this|that|it)[\w'’ ]{0,40} )?\W*+"
)
DECLINES = _compile(r"\bi(?:['’]m| am)? (?:can ?not|can['’]t|won['’]t|will not|unable|do ?n['’o]t)")
CORRECTION = _compile(
    _words("wait, actually, correction, on second thoughts?, i meant?", "等等, 更正, 不对")
)
RETRACTION = re.compile(rf"(?=[.!,(—\n。！，]),?{retractions.RETRACTION.pattern}")
# In "No. That is wrong", it is the question that is wrong.
SECOND_THOUGHTS = _compile(
    _words("i, wait, oops, sorry, actually,? that, correction, scratch, kidding", "我, 更正, 不对")
)
ASSERTION = _compile(
    _words(
        "is, it['’]s, be, as, so, therefore, thus, overall, say, choose, pick, select, go with",
        "是, 为, 属于, 选择?",
    )
    + rf"[,:]?{_FILLERS}\Z"
)

# What follows an option that is a statement by itself, rather than a word before a noun.
STANDS = _compile(
    rf"</|{_MARK}*+(?:的?[ \t]*+(?:[^\w \t{re.escape(MARKS)}-]|-[ -]|\Z)"
    r"| (?:because|since|as|given|due|overall|here|rather|instead|if|otherwise|when|but)\b"
    r"| (?:while|whereas|yet|and (?:the|its|this|that))\b)"
)
# Before a noun, an option counts if it describes the subject, or if the noun is a kind of thing.
PREDICATE = _compile(
    r"(?:\b(?:(?:this|it|that)(?:['’]s| is| was| \w+s like| \w+s to be)|as)(?: \w+ly)? an?"
    r"|\b(?:is|are|was|were|be|it['’]s|as|seems?|looks?|sounds?))"
    r"(?: (?:\w+ly|very|quite|rather))? \W*+\Z|(?:[是为偏]|属于|倾向)\w{0,4}\W*+\Z"
)
_KIND = any_of(
    """review, comment, feedback, statement, message, e-?mail, text, post, tweet, article, news,
    content, experience, opinion, feeling, attitude, impression, issue, problem, question, request,
    in?quiry, matter, ticket, case, team, department, queue, support, colou?r, code, one,
    view, mood, reaction, connotation, outlook, stance, evaluation"""
)
_NOT_A_NOUN = any_of(
    """and, or, but, than, in, on, at, to, for, with, of, by, from, about, towards?, according,
    throughout, is, was, seems, fits, would, it, i, the, an?, this, that, there, they, he, she,
    you, we, not, indeed, \\w+ly"""
)
# Matches after an option that has an alternative, or whose noun is then denied.
_INSINCERE = any_of("sarcastic, ironic, fake, insincere, misleading, superficial, a facade")
UNDERCUT = _compile(
    rf"{_GAP}*+(?:\(?or\b|或|/\s*+\Z)|{_MARK}*+,? if [^.!?\n]*?\b(?:otherwise|else)\b"
    rf"|{_MARK}*+ (?:{_TOPIC}|{_KIND}s?)(?: here)? (?:is|was|does|did|seems|feels)"
    rf"(?: ?n['’o]t\b|(?: \w+ly| just| only)? {_INSINCERE})"
    r"|[^.!?\n]{0,60}?, which is (?:wrong|incorrect|false)\b"
)
# How a reply ends when it was cut off in the middle of a sentence.
UNFINISHED = re.compile(r"(?: (?:and|or|but|because|the|an|of|to|with|which|we|than)|[,，=])\s*\Z")
OTHER_NOUN = _compile(
    rf"{_MARK}*+(?: |的|(?=[{CJK}]))"
    rf"(?!{_TOPIC}|{_KIND}s?\b|{_NOT_A_NOUN}\b|评[价论]|类|新闻|问题|态度|反馈|部门)\w"
)
# Names that are everyday words too, and what must follow for them to be meant as options.
_CONJUNCTION = "and|or|for|in"
EVERYDAY = {
    "no": _compile(rf" (?:{_CONJUNCTION}|it|i|the|this|that|there|they|he|she|you|we|not|from)\b"),
    **dict.fromkeys(
        ("true", "false", "none", "other", "a", "i"),
        _compile(rf" (?:{_CONJUNCTION}|is|seems|fits|according|based)\b"),
    ),
    **dict.fromkeys(("是", "不是"), _compile("(?!)")),
}
# After "No" inside a sentence, as in "order No. 12".
NUMBERS_SOMETHING = re.compile(r"\. ?\d")
_CONFIDENCE = any_of("confidence, certainty, chance, probability, likelihood, 置信度, 把握")
CONFIDENCE_BEFORE = _compile(rf"{_CONFIDENCE}(?: level)?(?: is|[是为])?\W{{0,8}}\Z")
SPEAKER = _compile(r"\bi(?:['’]m| am)(?: \w+ly| quite| pretty)? \Z")
# What only keeps a conversation going after "Yes," or "No,".
_SMALL_TALK = any_of(
    r"""wait\b, hold on, hang on, let me\b, let['’]s\b, of course[.!,] (?:please|what|send),
    i (?:see|understand|got it)(?=[.,!]| what| (?:the|your) (?:question|request|point|task)),
    i(?: can| will|['’]ll|['’]d be \w+ to|['’]m happy to) (?:\w+ly )?(?:help|assist|check|look),
    (?:sorry,?[ ])?i (?:can['’]t|cannot|do ?n['’o]t) (?:tell|say|know|answer|help|determine),
    (?:that['’]s a |that is a )?(?:good|great|tricky|tough) (?:question|one), thank(?:s| you),
    you(?:['’]re| are) (?:\w+ly )?right\W+(?:i was wrong|i apolog|my (?:mistake|apolog)|sorry)"""
)
# Matches from a name on, where it is part of a set phrase.
IDIOM = _compile(
    any_of(
        rf"""(?:yes|no)[,.!]? {_SMALL_TALK}, \w+ ?{_CONFIDENCE}, \w+ to (?:say|assume)\b,
        no\. ?\d++(?! (?:is|was|has)(?! the\b)| ?[=×÷])"""
    )
)
JOINER = _compile(
    rf"(?:{_GAP}|[()])*+(?:[,，]?{_GAP}*+(?P<word>or|and(?: also)?|vs\.?|to|[/|&]|或者?|还是|和)"
    rf"|[,，、]|\r?\n[ \t]*+(?:[-*•]|\d+[.)]))(?:{_GAP}|\()*+"
)
