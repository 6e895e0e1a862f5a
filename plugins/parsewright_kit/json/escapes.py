"""Backslashes in a string: escapes, or literal ones that were never escaped."""

import json
import re
from contextlib import suppress
from enum import StrEnum

_COMMANDS = (
    "frac|forall|flat|fbox|fcolorbox|footnote|footnotesize|framebox|frown|frak"
    "|backslash|bar|barwedge|bcancel|because|begin|beta|beth|between|bf|bfseries|bibitem|binom"
    "|bigg?[lrm]?|big(?:cap|cup|odot|oplus|otimes|skip|sqcup|star|triangleup|uplus|vee|wedge)"
    "|blacksquare|bm|bmatrix|bmod|bold|boldmath|boldsymbol|bot|bottomrule|bowtie|boxed|boxplus"
    "|bra|braket|breve|bullet"
)
LATEX = re.compile(rf"\\(?:{_COMMANDS})(?![a-zA-Z])")

_HEX = "[0-9a-fA-F]"
_JSON_ESCAPE = rf"""u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}|u{_HEX}{{4}}|["'\\/_bfnrt]"""
_PYTHON_ESCAPE = rf"x{_HEX}{{2}}|U00(?:0{_HEX}|10){_HEX}{{4}}"
_ESCAPES = {
    False: re.compile(rf"\\({_JSON_ESCAPE})?"),
    True: re.compile(rf"\\({_JSON_ESCAPE}|{_PYTHON_ESCAPE})?"),
}
_decode_string = json.JSONDecoder(strict=False).decode
_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_KEPT_WHEN_LITERAL = re.compile(r"""\\(["'\\])""")
_NETWORK_PATH = re.compile(r"\\\\[\w.-]{2,}\\\w[\w$\\]")
_HALF_ESCAPE = re.compile(
    rf"(?<!\\)(?:\\\\)*+((?:\\u[dD][89abAB]{_HEX}{{2}})?(?:\\u{_HEX}{{0,3}})?)\Z"
)


class StringMend(StrEnum):
    LITERAL_BACKSLASHES = "literal backslashes"
    NEEDLESS_ESCAPE = "needless escape"
    UNESCAPED_QUOTE = "unescaped quote"
    MISMATCHED_QUOTES = "mismatched quotes"


def has_latex(text: str) -> bool:
    """Whether a backslash that would be an escape begins a LaTeX command, as in `\\frac`."""
    return "\\" in text and LATEX.search(text) is not None


def unescape(raw: str, *, python: bool = False) -> tuple[str, StringMend | None]:
    """A string's characters, and the name of the mend if one was needed."""
    if not LATEX.search(raw):
        with suppress(ValueError):
            return _decode_string(f'"{raw}"'), None
    pieces = _ESCAPES[python].split(raw)
    escapes = pieces[1::2]
    if None in escapes or LATEX.search(raw.replace("\\\\", "")):
        host = "\\" if _NETWORK_PATH.match(raw) else ""
        return host + "".join(_KEPT_WHEN_LITERAL.split(raw)), StringMend.LITERAL_BACKSLASHES
    pieces[1::2] = map(_character, escapes)
    is_needless = "'" in escapes or "_" in escapes
    return "".join(pieces), StringMend.NEEDLESS_ESCAPE if is_needless else None


def without_half_escape(raw: str) -> str:
    """The part of an unfinished string that more text cannot change."""
    half = _HALF_ESCAPE.search(raw, max(0, len(raw) - 24))
    return raw[: half.start(1)] if half else raw


def _character(escape: str) -> str:
    if len(escape) == 1:
        return _CONTROLS.get(escape, escape)
    if "\\" in escape:
        return bytes.fromhex(escape[1:5] + escape[7:]).decode("utf-16-be")
    return chr(int(escape[1:], 16))
