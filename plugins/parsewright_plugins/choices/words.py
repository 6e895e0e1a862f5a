"""The words around an option that show whether it is the answer."""

import re

from parsewright.text.words import ANSWER, FINAL, WORD_END, WORD_START, any_of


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
    status, type, tone, emotion, language, topic, judge?ment, assessment, risk, level""",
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
    rf"(?:(?P<answer>{_words(ANSWER, ANSWER)})|{_TOPIC})"
    rf"(?:(?:{_IS})?{_GAP}{{0,6}}+(?P<colon>[:：=]|(?<=answer>))"
    rf"|(?: (?:to|of|for)(?: \w++){{1,4}}?| here)?{_IS}(?![a-z]))"
    rf"(?:```\w*+\n|\s|{_MARK}){{0,24}}+{_FILLERS}"
)
LABELLED_WORDS = re.compile(r"[^,.;!?(\n—，。；！？（]{0,80}")
PRAISE = _compile(r"(?:clear|simple|obvious|straightforward|easy|as follows|below)\b")
TOPIC_AFTER_HYPHEN = _compile(f"-{_TOPIC}|-(?:related|based)")

SENTENCE_BREAK = re.compile(r"[.!?](?=\s|\Z)|[\n。！？]")
CLAUSE_BREAK = _compile(
    r"[,;:()—–，；：（）]| - |"
    + _words(
        """(?<!anything )but, so, because, since, therefore, thus, hence, however, which, making,
        and (?:the|it|this|that|is|i|so)""",
        "而是, 但是?, 所以, 因此, 因为",
    )
)
NEGATION = _compile(
    _words(
        r"""not(?! only| just), \w{1,8}n['’]t, cannot, never, neither, nor, non, nothing, without,
        no(?! doubt| question), hardly, than, instead of, as opposed to, far from, unlike, except,
        lacks?, rules? out, ruled out, eliminate, anything but, opposite of, wrong to, little""",
        "不(?![错过仅但满好]), 非(?!常), 没(?!错), 无(?!疑), 排除",
    )
)
NEGATION_REACH = _compile(r"(?:\W*+[a-z'’]++){0,4}\W*+|\W*+\w{0,4}\W*+")
REJECTED = _compile(
    rf"(?:{_GAP}|\))*+"
    + any_of(
        """(?:is|are|was|seems|would be) (?:wrong|incorrect|false|unlikely|ruled out|too)\\b,
        (?:is|are|was|does|would|can) ?n['’o]t\\b, can['’]t\\b, [:=]\\W*(?:no|false|wrong)\\b,
        是?(?:不对|不正确|错误|不符合)"""
    )
)
ENDORSED = _compile(
    rf"(?:{_GAP}|\))*+(?:is (?:the )?(?:correct|right|best|answer)\b|fits best|是?正确)"
)
SUPPOSITION = _compile(
    _words("if, whether, unless, despite, (?:al)?though, while, between", "如果, 是否, 虽然, 尽管")
)
CONDITION = _compile(r"\W*(?:(?:if|unless)\b(?! i had)|如果)")
HEDGE = _compile(
    _words(
        """maybe, perhaps, possibly, might, may, could, either, almost, or, considered, tempting,
        (?:some|others|they|people) (?:would )?say""",
        "也许, 可能, 或",
    )
)
_UNABLE = any_of("can ?not, can['’]t, (?:unable|impossible|hard|difficult|no way) to")
_DECIDE = any_of("say, tell, know, determined?, decided?, classif(?:y|ied), answer(?:ed)?")
UNDECIDED = _compile(
    _words(
        f"""{_UNABLE} (?:be )?{_DECIDE}, unclear, not sure, it depends, is mixed, none of the,
        not enough information""",
        "无法(?:判断|确定), 不确定, 难以判断",
    )
)
CORRECTION = _compile(
    _words("wait, actually, correction, on second thoughts?, i meant?", "等等, 更正, 不对")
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
    r"| (?:because|since|as|given|due|overall|here|rather|instead|if|otherwise|when|but)\b)"
)
# Names that are everyday words too, and what must follow for them to be meant as options.
_CONJUNCTION = "and|or|for|in"
EVERYDAY = {
    "no": _compile(rf" (?:{_CONJUNCTION}|it|i|the|this|that|there|they|he|she|you|we|not|from)\b"),
    **dict.fromkeys(
        ("true", "false", "none", "other", "a", "i"),
        _compile(rf" (?:{_CONJUNCTION}|is|seems|fits)\b"),
    ),
}
_CONFIDENCE = any_of("confidence, certainty, 置信度, 把握")
CONFIDENCE_BEFORE = _compile(rf"{_CONFIDENCE}(?: level)?(?: is|[是为])?\W{{0,8}}\Z")
CONFIDENCE_AFTER = _compile(f" ?{_CONFIDENCE}")
NUMBER_SIGN = _compile(r"no\. ?\d++(?! is)")
JOINER = _compile(
    rf"(?:{_GAP}|[()])*+(?:[,，]?{_GAP}*+(?P<word>or|and|vs\.?|to|[/|&]|或者?|还是|和)|[,，、]"
    rf"|\r?\n[ \t]*+(?:[-*•]|\d+[.)]))(?:{_GAP}|\()*+"
)
