"""Markdown code fences."""

import re
from typing import NamedTuple

# Beginning with a set of characters lets a search skip ahead.
FENCE = (
    r"(?P<fence>[`~](?:(?<=`)`{2,}+|(?<=~)~{2,}+))"
    r"[ \t]*+(?P<language>[A-Za-z][\w+#-]*+(?![^\s{\[<]))?"
)

_FENCE = re.compile(FENCE)
_CLOSER = re.compile("`++|~++")
_LINE_END = re.compile(r"[ \t]*+(?:\r?\n|\Z)")
_DATA_LINE = re.compile(r"[ \t]+\S|(?:[-*+•]|\d+[.)]|[a-z_][\w-]*:)[ \t]|\w+: +\S")
_CODE = {
    *("python", "py", "python3", "javascript", "js", "jsx", "typescript", "ts", "tsx", "java"),
    *("c", "cpp", "c++", "csharp", "cs", "c#", "go", "rust", "ruby", "php", "swift", "kotlin"),
    *("bash", "sh", "shell", "zsh", "powershell", "sql", "r", "scala", "perl", "lua", "css"),
}
_WRAPPERS = {
    **{mark: mark for mark in "\"'`*_"},
    "“": "”",
    "‘": "’",
    "「": "」",
    "【": "】",
    "[": "]",
    "(": ")",
    "<": ">",
}


class Block(NamedTuple):
    """The inside of a fence, or a stretch of text between fences."""

    start: int
    end: int
    language: str | None = None
    """None outside a fence, and empty for a fence with no tag."""
    opened_at: int = 0

    def closed_at(self, text: str) -> int:
        """Where its closing fence ends, if it has one."""
        closer = _CLOSER.match(text, self.end)
        return closer.end() if closer else self.end


def is_code(language: str | None) -> bool:
    """Whether a fence's tag names a programming language."""
    return language is not None and language.lower() in _CODE


def blocks(text: str) -> list[Block]:
    """Split a line-based answer at its fences. A fence that is indented under data is data."""
    if "```" not in text and "~~~" not in text:
        return [Block(0, len(text))]
    found: list[Block] = []
    start = 0
    opener: re.Match[str] | None = None
    margin = 0
    for fence in _FENCE.finditer(text):
        before = text[max(start, fence.start() - 200) : fence.start()]
        above, newline, line = before.rpartition("\n")
        indent = len(line) if line.isspace() else 0
        if opener is None:
            if _DATA_LINE.match(line) or (indent > 1 and above.strip()):
                continue
            found.append(Block(start, fence.start(), opened_at=start))
            opener, margin = fence, indent
            start = _end_of_opener(text, fence)
        elif fence["fence"].startswith(opener["fence"]) and indent <= margin + 1:
            starts_line = newline and not line.strip()
            is_inline = not newline and text[start - 1] != "\n"
            ends_line = _LINE_END.match(text, fence.end("fence"))
            if is_inline or (ends_line and (starts_line or not _is_closed_later(text, fence))):
                found.append(_inside(text, opener, fence.start()))
                opener, start = None, fence.end("fence")
    end = len(text)
    found.append(_inside(text, opener, end) if opener else Block(start, end, opened_at=start))
    return [block for block in found if text[block.start : block.end].strip()]


def _is_closed_later(text: str, fence: re.Match[str]) -> bool:
    """Whether a fence at the end of a line is data, because the next one can only close."""
    following = _FENCE.search(text, fence.end())
    return following is not None and not following["language"]


def _end_of_opener(text: str, opener: re.Match[str]) -> int:
    """Where a fence's content begins. A word is a tag only if the line ends after it."""
    line_end = _LINE_END.match(text, opener.end())
    return line_end.end() if line_end and line_end[0] else opener.end("fence")


def _inside(text: str, opener: re.Match[str], end: int) -> Block:
    start = _end_of_opener(text, opener)
    language = opener["language"] if start > opener.end("fence") else None
    return Block(start, end, language or "", opener.start())


def unwrap(text: str) -> str:
    """A short answer without the fence, quotes, brackets, emphasis or full stop around it."""
    if ("`" in text or "~" in text) and len(parts := blocks(text)) == 1:
        text = text[parts[0].start : parts[0].end]
    text = text.strip()
    # No real answer has more layers, and a run of quotes must not cost quadratic time.
    for _ in range(8):
        if len(text) > 2 and _WRAPPERS.get(text[0]) == text[-1]:
            text = text[1:-1].strip()
        elif text.endswith((".", "。", "!", "！")):
            text = text[:-1]
        else:
            break
    return text
