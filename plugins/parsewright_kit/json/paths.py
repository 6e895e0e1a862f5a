"""Windows paths in a string whose backslashes were not doubled."""

import re

from parsewright.errors import AmbiguousReplyError
from parsewright.language import LazyPattern

# "Q:", "A:" and "B:" more likely open a dialogue than name a drive.
_DRIVE = r"(?<![^\W\d_])[C-PR-Zcd]:"
_NAME = r"""[^\\\s"'<>|*?:,;]++"""
_STEP = r"\\(?!n(?![a-z]))"
_FOLDER = rf"(?:{_NAME}(?<![.!])(?: {_NAME}(?<![.!])){{0,2}}(?={_STEP}\w)|{_NAME})"
_HOST = r"\A\\\\[\w.-]{2,}+(?=\\\w[\w$\\])"
_SHARE = r"\\[\w.-]{2,}+(?:\\[bfnrt][a-z][\w.$-]*+){2}"
_ROOT = rf"{_DRIVE}|\A(?=\\{_SHARE})\\\\[\w.-]++"
_PATH = LazyPattern(rf"(?:(?P<root>{_ROOT})|(?<![\w\\])[\w.%~-]++|{_HOST})(?:{_STEP}{_FOLDER})++")
MAY_BE_STEP = LazyPattern(rf"{_STEP}[^\"']")
_ONLY_LINES = LazyPattern(r"(?:.:|\\\\[\w.-]++)(?:\\n[^\\.]*+)++\.?")

# The rest match after a backslash, since a search for that is quick.
# No text has a backspace before a word, nor a lone return or form feed in a file's folders.
_FOLDERS = r"[a-z][\w.\\-]{0,260}\.[a-z]{1,4}\b"
_NEVER_MEANT = (
    rf"(?:b[a-z]{{2}}|[fr](?=\w{{1,260}}+\\){_FOLDERS}|[bft]\w{{1,260}}+\\[fr]{_FOLDERS})"
)
STEP_LIKE_ESCAPE = rf"(?<={_DRIVE}\\)[bfnrt][a-z]|{_SHARE}|(?<=[\w.%]\\){_NEVER_MEANT}"
# As good a path as it is cells or lines: `src\tests\test.py`.
_PLAIN_STEP = r"[nt][a-z][\w-]{0,260}+"
_EXTENSION = r"\.[a-z]{1,4}"
_UNCLEAR = LazyPattern(rf"(?:\.\.?|[^\W\d][\w-]*+\\{_PLAIN_STEP})(?:\\{_PLAIN_STEP})++{_EXTENSION}")
UNCLEAR_END = rf"{_PLAIN_STEP}{_EXTENSION}(?=[\"'])"
_FIRST_STEP = LazyPattern(
    rf"\\(?:(?<=[A-Za-z]:\\)|(?<=\A\\)\\|(?<=[\w.%~-]\\)(?:{_NEVER_MEANT}|{_FOLDER}{_STEP}[^\s\\]))"
)
_FILE_STEP = LazyPattern(rf"\\{_NEVER_MEANT}")
_BEFORE_PATH = LazyPattern(r"(?s).*(?:(?=.:\Z)|[^\w.%~-](?<!:\Z)|\A)")
_LONGEST_NAME = 260


def in_paths(raw: str, single: str, no_escape: re.Pattern[str]) -> set[int]:
    """The offset of each backslash in a path. `single` is `raw` with the doubled ones hidden."""
    found: set[int] = set()
    end = 0
    while step := _FIRST_STEP.search(raw, end):
        before = _BEFORE_PATH.match(raw, max(end, step.start() - _LONGEST_NAME), step.start())
        path = _PATH.match(raw, before.end() if before else end)
        end = max(step.start() + 1, path.end() if path else 0)
        if path is None:
            continue
        offsets = [path.start() + index for index, char in enumerate(path[0]) if char == "\\"]
        if (
            (path["root"] and not _ONLY_LINES.fullmatch(path[0]))
            or (path[0] == raw and _FILE_STEP.search(single))
            or any(no_escape.match(single, offset) for offset in offsets)
        ):
            found.update(offsets)
    return found


def is_unclear(raw: str) -> bool:
    """Whether a whole string is a file's path if its backslashes are literal, and text if not."""
    return "\\" in raw and _UNCLEAR.fullmatch(raw) is not None


def refuse_unclear_path(raw: str) -> None:
    if is_unclear(raw):
        raise AmbiguousReplyError(
            "cannot tell a Windows path from tabs or line breaks: write each backslash of a "
            r"path as \\, and a tab or line break as \u0009 or \u000a"
        )
