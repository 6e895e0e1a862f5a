"""Words that tell an answer from the talk around it, as regular expressions."""

import re


def any_of(phrases: str) -> str:
    """A pattern for any of these comma-separated patterns."""
    patterns = [phrase.strip() for phrase in re.split(r",\s", phrases.strip())]
    alternatives = f"(?:{'|'.join(patterns)})"
    if not all(map(_begins_with_a_letter, patterns)):
        return alternatives
    # One look at the first letter spares trying each pattern in turn.
    initials = "".join(dict.fromkeys(pattern[0] for pattern in patterns))
    return f"(?:(?=[{initials}]){alternatives})"


def _begins_with_a_letter(pattern: str) -> bool:
    has_alternatives = "|" in re.sub(r"\([^()]*\)", "", pattern)
    return pattern[:1].isalpha() and not (
        pattern.startswith(("?", "*", "{"), 1) or has_alternatives
    )


CJK = r"\u3040-\u30ff\u3400-\u9fff"
WORD_START = rf"(?<![^\W_{CJK}])"
WORD_END = rf"(?![^\W_{CJK}])"

FINAL = any_of("final, corrected, revised, updated, fixed, actual, 最终, 最后, 更正后的, 修正后的")
ANSWER = any_of("answer, verdict, conclusion, decision, 答案, 回答, 结论")
RESULT = any_of("result, output, response, version, json, xml, yaml, list, 结果, 输出")
EXAMPLE = any_of(
    r"example, examples, e\.g\., for instance, sample, template, input, incorrect, 例如, 示例, 比如"
)

_CANNOT = any_of(
    """can['’]?t, cannot, can not, could ?n['’o]t, won['’]t, will not, unable to, not able to,
    do ?n['’o]t (?:have|know|see), not sure, must decline"""
)
_SLIP = r",? (?:for (?:the|any|my|that)|about)\b"
_APOLOGISES = any_of(
    rf"""i(?:['’]?m| am)? (?:sorry|apolog\w++){_SLIP}, my apolog\w++{_SLIP}, sorry{_SLIP},
    apolog\w++{_SLIP}, 抱歉，?(?:刚才|之前|我?[弄搞说写]错)"""
)
# An apology for a slip declines nothing, unless a "but" follows.
_MERE_APOLOGY = rf"{_APOLOGISES}[^.,;:!\n。，：！]{{0,80}}+\W*+(?!but\b|however\b|但)"
_GOES_ON = r"\b(?=[,.! ]+\w)"
_REGRETS = f"(?:sorry|afraid){_GOES_ON}"
_DECLINES = any_of(
    rf"""i(?:['’]?m| am) (?:so |very |really )?{_REGRETS}, so {_REGRETS}, very {_REGRETS},
    really {_REGRETS}, sorry{_GOES_ON}, afraid{_GOES_ON},
    i apologi[sz]e, my apologies\b, apologies\b, unfortunately\b, as an ai\b,
    i(?:['’]m| am)? {_CANNOT}, we {_CANNOT}, unable to\b, cannot \w,
    很抱歉, 抱歉, 对不起, 无法, 我(?:无法|不能|不知道), 作为一?个?(?:ai|人工智能)"""
)
REFUSAL = re.compile(rf"\W*+(?:{_MERE_APOLOGY})?+{_DECLINES}", re.IGNORECASE)

_ASSENT = any_of("sure(?: thing)?, certainly, of course, absolutely, okay, ok, alright, no problem")
# How a line opens when it speaks to the reader rather than giving data.
CHATTER = re.compile(
    r"[\W_]*"
    + any_of(
        rf"""{_ASSENT}(?:[!.:]|,[ ](?:here|i|the|below|let)\b), below (?:is|are)\b,
        here(?:['’]s| is| are| you go| they are| it is)\b, the following\b, let me\b,
        (?:i )?hope (?:this|that|it|these)\b, feel free\b, if you\b, would you\b, do you\b,
        anything else\b, is there\b, need more\b, please (?:let|note|tell|feel)\b,
        sorry (?:about|for)\b, note(?::| that\b),
        (?:enjoy|good luck|thanks|thank you|happy \w+)[!.], as requested\b,
        based on\b, according to\b, (?:these|those) are\b, that['’]s (?:all|it|the)\b,
        好的[，。！], 当然[，。！可], 以下是, 下面是, 以上[是就], 希望(?:这|对|能|以上),
        如果?[你您有需还], 祝[你您], 注意?："""
    ),
    re.IGNORECASE,
)
