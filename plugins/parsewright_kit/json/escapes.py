"""Backslashes in a string. Each is an escape, or a literal one that was never escaped."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum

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

# "Q:", "A:" and "B:" more likely open a dialogue than name a drive.
_DRIVE = r"(?<![^\W\d_])[C-PR-Zcd]:"
_NAME = r"""[^\\\s"'<>|*?:,;]++"""
_STEP = r"\\(?!n(?![a-z]))"
_SPACED_NAME = rf"{_NAME}(?<![.!])(?: {_NAME}(?<![.!])){{0,2}}(?={_STEP}\w)"
_FOLDER = rf"{_STEP}(?:{_SPACED_NAME}|{_NAME})"
_HOST = r"\A\\\\[\w.-]{2,}+(?=\\\w[\w$\\])"
_SHARE = r"\\[\w.-]{2,}+(?:\\[bfnrt][a-z][\w.$-]*+){2}"
_PATH = re.compile(
    rf"(?:(?P<root>{_DRIVE}|\A(?=\\{_SHARE})\\\\[\w.-]++)|(?<![\w\\])[\w.%~-]++|{_HOST})"
    rf"(?:{_FOLDER})++"
)
_ONLY_LINES = re.compile(r"(?:.:|\\\\[\w.-]++)(?:\\n[^\\.]*+)++\.?")
_MATHS = re.compile(
    r"\$\$(?:\\n)?+(.+?)\$\$|\$(?=\S)([^$]{1,400}+)(?<=\S)\$(?!\d)|\\\((.{1,400}?)\\\)"
    r"|\\\[(?:\\n)?+(.{1,2000}?)\\\]"
)

_DOUBTFUL = re.compile(
    rf"\\(?<!\\\\)(?:(?:{_NEVER_TEXT}|{_HARDLY_TEXT}|(?P<short>{_MAY_BE_TEXT})){_END}"
    rf"|(?<={_DRIVE}\\)[bfnrt][a-z]|{_SHARE})"
)
_COMMAND = re.compile(
    rf"\\(?:{_NEVER_TEXT}|(?P<hardly>{_HARDLY_TEXT})|(?P<short>{_MAY_BE_TEXT})){_END}"
)

_VALID_STEP = re.compile(r"\\(?:[bfrtuxU_/\\]|n[a-z])")

_HEX = "[0-9a-fA-F]"
_JSON_ESCAPE = rf"""u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}|u{_HEX}{{4}}|["'\\/_bfnrt]"""
_PYTHON_ESCAPE = rf"x{_HEX}{{2}}|U00(?:0{_HEX}|10){_HEX}{{4}}"
_BACKSLASHES = {
    False: re.compile(rf"\\({_JSON_ESCAPE})?"),
    True: re.compile(rf"\\({_JSON_ESCAPE}|{_PYTHON_ESCAPE})?"),
}
_DOUBLED = re.compile(r"(?<!\\)\\\\[A-Za-z(\[]")
_decode_string = json.JSONDecoder(strict=False).decode
_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_HALF_ESCAPE = re.compile(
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
        has_maths = has_maths or "$" in text or "\\(" in text or "\\[" in text
        if has_maths or not found["short"]:
            return True
    return False


def unescape(raw: str, *, python: bool = False) -> tuple[str, StringMend | None]:
    """A string's characters, and the mend if one was needed."""
    if not may_hide_backslash(raw):
        with suppress(ValueError):
            return _decode_string(f'"{raw}"'), None
    backslashes = list(_BACKSLASHES[python].finditer(raw))
    literal = set(_literal_backslashes(raw, backslashes))
    pieces, position = [], 0
    for found in backslashes:
        pieces += [
            raw[position : found.start()],
            found[0] if found.start() in literal else _character(found[1]),
        ]
        position = found.end()
    is_needless = any(found[1] in ("'", "_") for found in backslashes)
    mend = StringMend.NEEDLESS_ESCAPE if is_needless else None
    return "".join([*pieces, raw[position:]]), StringMend.LITERAL_BACKSLASHES if literal else mend


def _literal_backslashes(raw: str, backslashes: list[re.Match[str]]) -> Iterator[int]:
    """The offset of each backslash that is no escape."""
    invalid = {found.start() for found in backslashes if found[1] is None}
    is_share = raw.startswith("\\\\") and 0 in _in_paths(raw, invalid)
    doubles = _DOUBLED.search(raw, is_share) is not None
    found_commands = [*_COMMAND.finditer(raw)]
    has_short = any(command["short"] for command in found_commands)
    maths = (
        [found.span(found.lastindex or 0) for found in _MATHS.finditer(raw)] if has_short else []
    )
    in_maths = {offset for span in maths for offset in range(*span)}
    starts = {found.start() for found in backslashes}
    commands = {
        command.start()
        for command in found_commands
        if command.start() in starts
        and not (doubles and not invalid and command.lastgroup)
        and not (command["short"] and command.start() not in in_maths)
    }
    # A path matters only if it has a step that would otherwise be read as an escape.
    steps = {found.start() for found in _VALID_STEP.finditer(raw)} - commands
    in_paths = set(_in_paths(raw, invalid) if steps else ())
    yield from invalid | commands | in_paths
    if (invalid or commands) and not doubles:
        # Where nothing was doubled, these belong to the LaTeX or the pattern too.
        yield from (found.start() for found in backslashes if found[1] in ("\\", "_", "b", "f"))


def _in_paths(raw: str, invalid: set[int]) -> Iterator[int]:
    for path in _PATH.finditer(raw):
        offsets = [path.start() + index for index, char in enumerate(path[0]) if char == "\\"]
        is_sure = not invalid.isdisjoint(offsets)
        if is_sure or (path["root"] and not _ONLY_LINES.fullmatch(path[0])):
            yield from offsets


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
