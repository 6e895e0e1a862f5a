"""Pattern helpers for the rules of prose and lists."""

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


_HESITATES = any_of(
    """actually, wait, hmm+, oops, sorry,
    no(?=[,!][ ]*(?:wait|that|sorry)), hold on, on second thoughts?, 等等, 抱歉"""
)
_CHANGES = any_of(
    r"""should(?:n['’]t)? (?:be|have), wrong, mistake, incorrect, not (?:right|correct), forgot,
    missed, instead, drop, remove, i meant?, opposite, redo, fix,
    so:, 应该?[是为改], 错, 不对"""
)
_TAKES_BACK = any_of(
    r"""correction\b, scratch that, i take (?:that|it) back, just kidding, ignore that,
    ignore the above, (?:that|this)(?:['’]s| is| was) (?:wrong|incorrect|not right),
    更正, 不对[，。], 我收回"""
)
_RECONSIDERS = rf"(?![a-z])[^\n]{{0,80}}?(?<![a-z]){_CHANGES}(?![a-z])|\W{{1,3}}{_TAKES_BACK}"
# Matches where a value ends.
RETRACTION = re.compile(
    rf"[\s`~*_.。!(（—-]{{0,40}}+(?i:{_HESITATES}(?:{_RECONSIDERS})|{_TAKES_BACK})"
)
