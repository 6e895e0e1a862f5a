"""The shortcut for a reply that is plainly one value."""

import re
from typing import Any

from parsewright.text import has_marker, retractions, words
from parsewright_plugins.json_syntax import bulk, patch
from parsewright_plugins.json_syntax.escapes import has_latex
from parsewright_plugins.json_syntax.strict import decode_utf8

_MENDS = (patch.decode_with_quotes_escaped, bulk.decode_rewritten, patch.decode_with_members_reread)
_PLAIN_HEAD = (
    rf"(?!(?i:{words.REFUSAL.pattern}))(?:[^{{\[｛［<`~]*(?:\n|\A)|[^{{\[｛［<`~\"']*[:：] *+)"
    r"[ \t]*+(?:```(?:json)?\s*+)?(?=[{\[])"
)
_PLAIN_TAIL = (
    rf"(?!{retractions.RETRACTION.pattern})"
    r"\s*+(?:```)?\s*+(?:(?<=\n)[^\W_][^{}\[\]｛［<`~]*+)?\Z"
)
# A shorter value, such as `[]` or `[1]`, may be a check box or a citation.
_LONE_VALUE = re.compile(
    rf"(?>{_PLAIN_HEAD})(?s:(?>(\{{.{{5,}}\}}|\[.{{5,}}\]))){_PLAIN_TAIL}"
).match


def lone_value(text: str) -> str | None:
    """The text from the first bracket to the last, if nothing around it could be an answer."""
    if not text or (text[0] in "{[" and text[-1] in "}]"):
        return text
    found = _LONE_VALUE(text)
    return found[1] if found else None


def decode_quickly(text: str) -> tuple[Any, bool] | None:
    """The value and whether it was mended, unless the lenient reader must read it all."""
    if has_latex(text):
        return None
    try:
        return decode_utf8(data := text.encode()), False
    except UnicodeError:
        return None
    except ValueError as error:
        # Among slips, only the whole reply shows whether a marker is data.
        for mend in () if has_marker(text) else _MENDS:
            try:
                if (value := mend(data, error)) is not None:
                    return value, True
            except ValueError:
                continue
    return None
