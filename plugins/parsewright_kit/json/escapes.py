"""Backslashes in a string. Each is an escape, or a literal one that was never escaped."""

import json
import re
from contextlib import suppress
from enum import StrEnum
from functools import cache

from parsewright.language import LazyPattern
from parsewright_kit.json import paths

# LaTeX commands whose first letter makes an escape. No text has a backspace or a form feed.
_NEVER_TEXT = (
    "frac|forall|flat|fbox|fcolorbox|footnote|footnotesize|framebox|frown|frak"
    "|backslash|bar|barwedge|bcancel|because|begin|beta|beth|between|bf|bfseries|bibitem|binom"
    "|bigg?[lrm]?|big(?:cap|cup|odot|oplus|otimes|skip|sqcup|star|triangleup|uplus|vee|wedge)"
    "|blacksquare|bm|bmatrix|bmod|bold|boldmath|boldsymbol|bot|bottomrule|bowtie|boxed|boxplus"
    "|bra|braket|breve|bullet"
)
_HARDLY_TEXT = (
    "n(?:eq|abla|ot|otin|mid|[lg]eq|less|gtr|ewline|ewcommand|ewpage|exists|parallel|sim|cong"
    "|subseteq|earrow|onumber|oindent|ormalsize)"
    "|t(?:imes|heta|anh|an(?=[(\\\\^{])|ilde|frac|binom|herefore|riangle(?:q|left|right)?|oprule"
    "|ext(?:bf|it|rm|tt|sf|sc|style|color|normal|degree|superscript|subscript)?)"
    "|r(?:ho|ight(?:arrow|leftharpoons)?|angle|ceil|floor|[vV]ert|brace|ef(?=\\{))"
)
_MAY_BE_TEXT = "n[iue]|neg|to|top|tan|tau|tag|tt|rm"
_END = "(?![a-zA-Z])"

_MATHS = LazyPattern(
    r"\$\$(?:\\n)?+(.+?)\$\$|\$(?=\S)([^$]{1,400}+)(?<=\S)\$(?!\d)|\\\((.{1,400}?)\\\)"
    r"|\\\[(?:\\n)?+(.{1,2000}?)\\\]"
)

# A regular expression's `\b` on both sides of a word.
_BOUNDARIES = r"""(?<![^"'\s(|^]\\)b[\w(\[][^"\n]{0,200}?[\w)\]+*?}]\\b(?!\w)"""

# The first look passes over most escapes.
_DOUBTFUL = LazyPattern(
    rf"\\(?=[bfrt\\]|n[a-z])(?<!\\\\)(?:(?:{_NEVER_TEXT}|{_HARDLY_TEXT}|(?P<short>{_MAY_BE_TEXT})){_END}"
    rf"|{paths.STEP_LIKE_ESCAPE}|{_BOUNDARIES}|(?P<last_step>{paths.UNCLEAR_END}))"
)
_SURE_COMMAND = LazyPattern(rf"\\(?:(?:{_NEVER_TEXT}){_END}|{_BOUNDARIES})")

_HEX = "[0-9a-fA-F]"
_JSON_ESCAPE = rf"""u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}|u{_HEX}{{4}}|["'\\/_bfnrt]"""
_PYTHON_ESCAPE = rf"x{_HEX}{{2}}|U00(?:0{_HEX}|10){_HEX}{{4}}"
_DOUBLED = LazyPattern(r"\\\\(?<!\\\\\\)[A-Za-z(\[]")
_decode_string = json.JSONDecoder(strict=False).decode
_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_HALF_ESCAPE = LazyPattern(
    rf"(?<!\\)(?:\\\\)*+((?:\\u[dD][89abAB]{_HEX}{{2}})?(?:\\u{_HEX}{{0,3}})?)\Z"
)


class StringMend(StrEnum):
    LITERAL_BACKSLASHES = "literal backslashes"
    NEEDLESS_ESCAPE = "needless escape"
    UNESCAPED_QUOTE = "unescaped quote"
    MISMATCHED_QUOTES = "mismatched quotes"


def may_hide_backslash(text: str) -> bool:
    """Whether a valid escape may be the start of a LaTeX command, or a part of a Windows path."""
    if "\\" not in text:
        return False
    has_maths = None
    for found in _DOUBTFUL.finditer(text):
        if found["last_step"]:
            opening_quote = text.rfind(text[found.end()], 0, found.start())
            if paths.is_unclear(text[opening_quote + 1 : found.end()]):
                return True
            continue
        has_maths = has_maths or "$" in text or "\\(" in text or "\\[" in text
        if has_maths or not found["short"]:
            return True
    return False


def unescape(raw: str, *, python: bool = False) -> tuple[str, StringMend | None]:
    """A string's characters, and the mend if one was needed."""
    escape, no_escape = _patterns(python)
    single = raw.replace("\\\\", "__")
    has_invalid = no_escape.search(single) is not None
    if not (has_invalid or may_hide_backslash(raw)):
        with suppress(ValueError):
            return _decode_string(f'"{raw}"'), None
    escapes = list(escape.finditer(raw))
    is_share = raw.startswith("\\\\") and 0 in paths.in_paths(raw, single, no_escape)
    doubles = _DOUBLED.search(raw, is_share) is not None
    meant = escapes if doubles and not has_invalid else _without_commands(escapes, raw)
    has_latex = has_invalid or len(meant) < len(escapes) or _SURE_COMMAND.search(single)
    if any(paths.MAY_BE_STEP.match(raw, found.start()) for found in meant):
        in_paths = paths.in_paths(raw, single, no_escape)
        meant = [found for found in meant if found.start() not in in_paths]
    if has_latex and not doubles:
        # Where nothing was doubled, these belong to the LaTeX or the pattern too.
        meant = [found for found in meant if found["escape"] not in "\\_bf"]
    text = _with_escapes_read(raw, escapes, set(meant))
    if has_latex or len(meant) < len(escapes):
        return text, StringMend.LITERAL_BACKSLASHES
    is_needless = any(found["escape"] in "'_" for found in meant)
    return text, StringMend.NEEDLESS_ESCAPE if is_needless else None


def _with_escapes_read(raw: str, escapes: list[re.Match[str]], meant: set[re.Match[str]]) -> str:
    pieces, position = [], 0
    for found in escapes:
        character = _character(found["escape"]) if found in meant else found[0]
        pieces += [raw[position : found.start()].replace("\\n", "\n"), character]
        position = found.end()
    return "".join([*pieces, raw[position:].replace("\\n", "\n")])


@cache
def _patterns(python: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One for what may be an escape, and one for a single backslash that begins none.

    The first passes over `\\n` before anything but a small letter, which is surely a line break.
    """
    escape = f"{_JSON_ESCAPE}|{_PYTHON_ESCAPE}" if python else _JSON_ESCAPE
    doubt = rf"(?:(?=(?:(?P<hardly>{_HARDLY_TEXT})|(?P<short>{_MAY_BE_TEXT})){_END})|)"
    return (
        re.compile(
            rf"\\(?=[bfrtuxU\"'\\/_]|n[a-z])(?!(?:{_NEVER_TEXT}){_END}){doubt}(?P<escape>{escape})"
        ),
        re.compile(rf"\\(?!{escape})"),
    )


def _without_commands(escapes: list[re.Match[str]], raw: str) -> list[re.Match[str]]:
    kept = [found for found in escapes if not found["hardly"]]
    if short := [found.start() for found in kept if found["short"]]:
        spans = (found.span(found.lastindex or 0) for found in _MATHS.finditer(raw))
        in_maths = {at for span in spans for at in range(*span)}.intersection(short)
        return [found for found in kept if found.start() not in in_maths]
    return kept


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
