"""The commonest slips, rewritten in bulk so that the strict decoder can read the result."""

import re

_STRING = re.compile(r"""("[^"\\]*+(?:\\.[^"\\]*+)*+"|'[^'\\]*+(?:\\.[^'\\]*+)*+')""")
_BARE_KEY = re.compile(r"([A-Za-z_]\w*+)(?=:)")
_TRAILING_COMMA = re.compile(r",(?=\s*+[}\]])")
_MISSING_COMMA = re.compile(
    r"[ \r\n](?<=[\0\w}\]].)(?:(?<=[\r\n])\s*+(?=[\0{\[])|(?=\0))", re.DOTALL
)
# A comment with a quote in it has been split as if it held a string, and is left alone.
_COMMENT = re.compile(r"""/(?<=[\s,]/)(?:\*[^*\0"']*+\*/|/[^\n\0"']*+(?=\n))""")
_HAS_BARE_KEY = re.compile(r":(?<=\w:)")
_LITERAL_IN_KEY = re.compile(r"(?:True|False|None)\w*+:")
_LARGE = 512 * 1024
_SLAB = re.compile(rf"""(?:[^"']*+{_STRING.pattern}){{1,8000}}+|.+""", re.DOTALL)


def rewritten(text: str) -> str:
    """With Python's quotes and literals, bare keys, comments and stray commas as JSON has them."""
    if "\0" in text or "\1" in text:
        raise ValueError("the text holds the marks that stand in for its strings")
    if len(text) < _LARGE:
        return _rewritten(text)
    # The pieces of a large text would take many times its memory, if all were made at once.
    return "".join([_rewritten(slab[0]) for slab in _SLAB.finditer(text)])


def _rewritten(text: str) -> str:
    pieces = _split_at_strings(text)
    frame = written = "\0".join(pieces[::2])
    if "/" in frame:
        frame = _COMMENT.sub("", frame)
    if "T" in frame or "F" in frame or "N" in frame:
        if _LITERAL_IN_KEY.search(frame):
            raise ValueError("a bare key holds a literal")
        frame = frame.replace("True", "true").replace("False", "false").replace("None", "null")
    frame = _TRAILING_COMMA.sub("", frame)
    if _HAS_BARE_KEY.search(frame):
        frame = '"'.join(_BARE_KEY.split(frame))
    if frame is written:
        frame = _MISSING_COMMA.sub(",", frame)
    if frame is not written:
        pieces[::2] = frame.split("\0")
    return '"'.join(pieces)


def _split_at_strings(text: str) -> list[str]:
    """What is outside strings and, at the odd indexes, what is inside them, as JSON."""
    if '"' not in text and ("\\" not in text or "\\'" not in text):
        return text.split("'")
    if "\\" not in text or '\\"' not in text:
        pieces = text.split('"')
        if "'" not in text or "'" not in "".join(pieces[::2]):
            return pieces
    pieces = _STRING.split(text)
    if len(pieces) > 1:
        inside = "\0".join([string[1:-1] for string in pieces[1::2]])
        if "\\" in inside:
            inside = inside.replace("\\\\", "\1").replace("\\'", "'").replace('\\"', '"')
        pieces[1::2] = inside.replace('"', '\\"').replace("\1", "\\\\").split("\0")
    return pieces
