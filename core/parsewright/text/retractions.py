"""Prose that takes a value back, or shows that it was never offered as the answer."""

import re

from parsewright.text.words import any_of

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

# These two are searched for in the text before a value, on its line.
DISOWNS = re.compile(
    any_of(
        r"""\b(?:do not|don['’]t|never) (?:use|write|send|return), \binstead of, \brather than,
        不要(?:使用|用|写), 而不是"""
    )
    + r"[ `]*\Z",
    re.IGNORECASE,
)
SUPPOSES = re.compile(
    any_of(
        r"""\bfor (?:example|instance), \be\.g\., \bsuch as, \bwould\b, \bformat\b,
        例如, 比如, 格式"""
    ),
    re.IGNORECASE,
)

_ASKS_FOR_INPUT = re.compile(
    any_of(
        r"""\b(?:please|could you|can you) (?:paste|provide|send|share)\b,
        \bi(?:['’]ll| will)? need (?!to\b), 请(?:提供|发送|粘贴)"""
    ),
    re.IGNORECASE,
)


def asks_for_input(text: str) -> bool:
    """Whether a reply opens by asking for what it needs. Such a request comes early."""
    return _ASKS_FOR_INPUT.search(text, 0, 600) is not None
