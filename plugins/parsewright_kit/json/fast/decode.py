"""Decodes a lone value, trying each way to mend it that is quicker than the reader."""

from typing import Any

from parsewright.text import has_marker
from parsewright_kit.json.escapes import may_hide_backslash
from parsewright_kit.json.fast.reread_slip import (
    decode_with_members_reread,
    decode_with_quotes_escaped,
    with_backslashes_judged,
)
from parsewright_kit.json.fast.rewrite_slips import decode_rewritten
from parsewright_kit.json.strict import decode_utf8

_MENDS = (decode_with_quotes_escaped, decode_rewritten, decode_with_members_reread)


def decode_mending(text: str) -> tuple[Any, bool] | None:
    """The value and whether it was mended, unless the lenient reader must read it all."""
    if may_hide_backslash(text):
        return _decode_judging_backslashes(text)
    try:
        return decode_utf8(data := text.encode()), False
    except UnicodeError:
        return None
    except ValueError as error:
        if str(error).startswith("invalid escape") and (found := _decode_judging_backslashes(text)):
            return found
        # Among slips, only the whole reply shows whether a marker is data.
        for mend in () if has_marker(text) else _MENDS:
            try:
                if (value := mend(data, error)) is not None:
                    return value, True
            except ValueError:
                continue
    return None


def _decode_judging_backslashes(text: str) -> tuple[Any, bool] | None:
    try:
        judged = text if has_marker(text) else with_backslashes_judged(text)
        return None if judged == text else (decode_utf8(judged.encode()), True)
    except ValueError:
        return None
