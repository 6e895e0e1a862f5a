"""The commonest slips, rewritten in bulk so that the strict decoder can read the result.

A rewrite does not look where the strings are. It leaves a tab wherever it makes a change,
which JSON allows between tokens and forbids in a string. So if the result decodes, no
string was touched.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from parsewright_kit.json.strict import decode_utf8, fault_offset

Rewrite = Callable[[bytes], bytes]

_COMMENT = re.compile(rb"/(?<=[\s,]/)(?:\*[^*]*+\*/|/[^\n]*+)")
_TRAILING_COMMA = re.compile(rb",(?=\s*+[}\]])")
# Before a string of several lines, what is missing may as well be a quote.
_MISSING_COMMA = re.compile(
    rb'(?s)[ \r\n](?<=["\w}\]].)(?:(?<=[\r\n])\s*+(?=[{\[])|(?:(?<! )\s*+)?(?="[^"\n\\]*+"))'
)
# Backwards, the search is for one plain character, which is half again as quick.
_BARE_KEY_BACKWARDS = re.compile(rb":(\w++)(?=\s*+[,{])")
_OPENING_APOSTROPHE = re.compile(rb"'(?<=[\s{\[,:]')")
_UP_TO_INNER_QUOTE = re.compile(
    rb"""(?s)((?:[^"']*+(?:'[^"'\\]*+(?:\\[^"'][^"'\\]*+)*+'|"[^"'\\]*+(?:\\[^'][^"'\\]*+)*+"))*+"""
    rb"""[^"']*+)(?:"((?:[^"\\]++|\\.)*+)"|'((?:[^'\\]++|\\.)*+)'|(.*))"""
)
_SLAB = re.compile(rb'(?s)(?:[^"]*+"[^"]*+"){1,8000}+|.+')
_SLASH, _QUOTE, _APOSTROPHE, _BACKSLASH, _NEWLINE = b"/\"'\\\n"
_RAW_CONTROL = "control character (\\u0000-\\u001F) found while parsing a string"
_NEAR = 60
_SHORT = 600
_LARGE = 512 * 1024


def decode_rewritten(data: bytes, error: ValueError) -> Any:
    """The value of data on which `decode_utf8` gave `error`, or raise ValueError."""
    # Line breaks in strings come in numbers, and the apostrophes near them are text.
    if str(error).startswith(_RAW_CONTROL):
        with suppress(ValueError):
            return decode_utf8(_with_line_breaks_escaped(data))
    # In a long text, a first slip that comes late is likely the only one.
    if len(data) > _SHORT and (fault := fault_offset(error, data)) > _NEAR:
        with suppress(ValueError):
            return _decode(data, error, lambda rewrite, text: _near(fault, rewrite, text))
    try:
        return _decode(data, error, _everywhere)
    except ValueError as left:
        if left is error:
            raise
        return _decode(data, error, _between_strings)


def _decode(data: bytes, error: ValueError, apply: Callable[[Rewrite, bytes], bytes]) -> Any:
    """Mend the kind of slip that the decoder stops at, each kind once, until none is left."""
    # These two come first, since what they hold is not to be read as JSON.
    mended = apply(_without_comments, data) if _SLASH in data else data
    if _APOSTROPHE in mended and _OPENING_APOSTROPHE.search(mended):
        mended = apply(_with_json_literals, _with_double_quotes(mended))
    unused = _BY_COMPLAINT.copy()
    while True:
        if mended != data:
            try:
                return decode_utf8(mended)
            except ValueError as later:
                error = later
        if not (rewrite := unused.pop(str(error).partition(" at line")[0], None)):
            raise error
        data, mended = mended, apply(rewrite, mended)


def _everywhere(rewrite: Rewrite, data: bytes) -> bytes:
    return rewrite(data)


def _near(fault: int, rewrite: Rewrite, data: bytes) -> bytes:
    start, end = fault - _NEAR, fault + _NEAR
    return b"".join([data[:start], rewrite(data[start:end]), data[end:]])


def _between_strings(rewrite: Rewrite, data: bytes) -> bytes:
    return _alternate_pieces(rewrite, data, first=0)


def _alternate_pieces(rewrite: Rewrite, data: bytes, first: int) -> bytes:
    """Split at the quotes, and rewrite what is outside strings (0) or inside them (1)."""
    if b"\0" in data or b"\1" in data:
        raise ValueError("the text holds the marks that stand in for its strings")
    slabs = []
    # The pieces of a large text would take many times its memory, if all were made at once.
    masked = data.replace(b'\\"', b"\1")
    for slab in _SLAB.findall(masked) if len(data) > _LARGE else [masked]:
        if chosen := (pieces := slab.split(b'"'))[first::2]:
            pieces[first::2] = rewrite(b'"\0"'.join(chosen)).split(b'"\0"')
        slabs.append(b'"'.join(pieces))
    return b"".join(slabs).replace(b"\1", b'\\"')


def _without_comments(data: bytes) -> bytes:
    mended = _COMMENT.sub(b"\t", data)
    # A comment that runs to the end has been cut, or has swallowed the last bracket.
    return data if mended.endswith(b"\t") else mended


def _without_trailing_commas(data: bytes) -> bytes:
    return _TRAILING_COMMA.sub(b"\t", data)


def _with_missing_commas(data: bytes) -> bytes:
    return _MISSING_COMMA.sub(b",\t", data)


def _with_json_literals(data: bytes) -> bytes:
    return (
        data.replace(b"True", b"true\t").replace(b"False", b"false\t").replace(b"None", b"null\t")
    )


def _with_quoted_keys(data: bytes) -> bytes:
    """This needs no tab: in a string it leaves a word right after the closing quote."""
    pieces = _BARE_KEY_BACKWARDS.split(data[::-1])
    template = b'%b:"%b"' * (len(pieces) // 2) + b"%b"
    return (template % tuple(pieces))[::-1]


def _with_line_breaks_escaped(data: bytes) -> bytes:
    """This needs no tab: outside a string, it leaves a backslash."""
    if _NEWLINE not in data or b"\\\n" in data or b"\\\r" in data:
        return data
    return _alternate_pieces(_escape_line_breaks, data, first=1)


def _escape_line_breaks(data: bytes) -> bytes:
    return data.replace(b"\n", b"\\n").replace(b"\r", b"\\r")


def _with_double_quotes(data: bytes) -> bytes:
    if _QUOTE not in data and (_BACKSLASH not in data or b"\\'" not in data):
        return data.replace(b"'", b'"')
    return _UP_TO_INNER_QUOTE.sub(_requoted, data)


def _requoted(found: re.Match[bytes]) -> bytes:
    """A run of strings that hold no quotes, and then one that does."""
    run, double, single, rest = found.groups()
    if rest is None:
        parts = (double or single).split(b"\\\\")
        bare = (part.replace(b"\\'", b"'").replace(b'\\"', b'"') for part in parts)
        rest = b'"%b"' % b"\\\\".join(bare).replace(b'"', b'\\"')
    return run.replace(b"'", b'"') + rest


# Were the decoder to word these another way, the lenient reader would do the work.
_BY_COMPLAINT: dict[str, Rewrite] = {
    "trailing comma": _without_trailing_commas,
    "expected `,` or `]`": _with_missing_commas,
    "expected `,` or `}`": _with_missing_commas,
    "expected value": _with_json_literals,
    "expected ident": _with_json_literals,
    "key must be a string": _with_quoted_keys,
    _RAW_CONTROL: _with_line_breaks_escaped,
}
