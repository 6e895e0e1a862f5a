"""Shortcuts: a reply that is plainly one value, and slips that can be mended in place."""

import json
import re
from typing import Any

from parsewright.text import retractions, words
from parsewright_plugins.json_syntax.bulk import rewritten
from parsewright_plugins.json_syntax.reader import JsonReader
from parsewright_plugins.json_syntax.strict import decode, fault_offset

_NEAR = 60
_SHORT = 600
_PLAIN_HEAD = re.compile(
    rf"(?!(?i:{words.REFUSAL.pattern}))(?:[^{{\[｛［<`~]*(?:\n|\A)|[^{{\[｛［<`~\"']*[:：] *+)"
    r"[ \t]*+(?:```(?:json)?\s*+)?(?=[{\[])"
).match
_PLAIN_TAIL = re.compile(
    rf"(?!{retractions.RETRACTION.pattern})"
    r"\s*+(?:```)?\s*+(?:(?<=\n)[^\W_][^{}\[\]｛［<`~]*+)?\Z"
).match


def lone_value(text: str) -> str | None:
    """The text from the first bracket to the last, if nothing around it could be an answer."""
    if not text or (text[0] in "{[" and text[-1] in "}]"):
        return text
    if head := _PLAIN_HEAD(text):
        start = head.end()
        end = text.rfind("}" if text[start] == "{" else "]") + 1
        # `[]` and `[1]` may be a check box or a citation.
        if end - start > 6 and _PLAIN_TAIL(text, end):
            return text[start:end]
    return None


def decode_mended(text: str, error: ValueError) -> Any:
    """The value of a text on which `decode` gave `error`, or raise ValueError."""
    # In a long text, a first slip that comes late is likely the only one.
    is_late = len(text) > _SHORT and fault_offset(error, text) > _NEAR
    order = (_rewrite_near, _reread_near, _rewrite_all) if is_late else (_rewrite_all, _reread_near)
    for mend in order:
        try:
            if (mended := mend(text, error)) is not None:
                return decode(mended)
        except ValueError:
            continue
    raise error


def _rewrite_all(text: str, error: ValueError) -> str | None:
    mended = rewritten(text)
    return None if mended == text else mended


def _rewrite_near(text: str, error: ValueError) -> str | None:
    fault = fault_offset(error, text)
    start, end = _last_key(text, fault), fault + _NEAR
    near = text[start:end]
    if start < 0 or "'" in near or "\\" in near or (mended := rewritten(near)) == near:
        return None
    return f"{text[:start]}{mended}{text[end:]}"


def _reread_near(text: str, error: ValueError) -> str | None:
    """Have the reader read only the members around the fault."""
    fault = fault_offset(error, text)
    start = _last_key(text, fault)
    if start < 0:
        return None
    reader = JsonReader(text, start)
    members = json.dumps(reader.read_members(past=fault))
    if "<" in text[start : reader.position]:
        # Among unescaped quotes, only the whole reply shows whether a tag marks reasoning.
        return None
    return f"{text[:start]}{members[1 : None if reader.is_done else -1]}{text[reader.position :]}"


def _last_key(text: str, fault: int) -> int:
    """Where the last key in the well-formed text before the fault begins, or -1."""
    # `decode` may have put a bracket in front, so the fault may lie one character earlier.
    colon = text.rfind('":', 0, max(0, fault - 1))
    start = text.rfind('"', 0, max(colon, 0))
    if start < 0 or ("\\" in text and text.find('\\"', 0, colon + 1) >= 0):
        return -1
    return -1 if text.count('"', 0, start) % 2 else start
