"""Rewrites the lines of YAML that a model wrote as plain text. No line is added or removed."""

import re
from collections.abc import Iterator

from parsewright import AmbiguousReplyError
from parsewright.errors import excerpt
from parsewright_kit.json import may_hide_backslash, refuse_unclear_path

MendedLine = tuple[str, str | None]
"""A line, and the name of the mend that it got."""

_ENTRY = re.compile(
    r"""(?P<lead>[ ]*+(?:-[ ]++)*+)"""
    r"""(?P<key>(?:"[^"\n]*+"|'[^'\n]*+'|(?!\*\*)[^\s"'\[{#`](?:[^:\n]|:(?=\S))*+)"""
    r""":(?:[ \t]++|\Z))?"""
)
_ODD_SPACE = re.compile(r"( *+(?:- ++)*+[\w-]++:)[\u00a0\u3000]")
_BLOCK_SCALAR = re.compile(r"(?:[&!]\S++ +)*+[|>][-+\d]{0,2}(?:\s+#.*)?")
_COMMENT = re.compile(r"(?:\A|[ \t])#(?:\s|\Z)")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'""")
_VALID_ESCAPES = re.compile(r"""(?:[^\\]|\\[0abtnvfre "/\\N_LP]|\\[xuU][0-9a-fA-F]{2})*+""")
_FLOW = re.compile(r"\[.*\]|\{.*\}")
_ALIAS = re.compile(r"(?<![^\s\[{,])([&*])([\w-]++)(?![^\s\]},])")
_NEEDS_QUOTES = re.compile(r"""\A[`@%!&*|>,\]}?"'\[{]|\A- |:(?:\s|\Z)|(?:\A|\s)#""")

# Escapes that YAML allows, and that a model more likely wrote as a path, LaTeX or Markdown.
# "Q:", "A:" and "B:" more likely open a dialogue than name a drive.
_UNMEANT_ESCAPE = re.compile(r"""\\(?<="[C-PR-Zc-pr-z]:\\)(?<!\\"...)\w|\\[aevLNP_][A-Za-z]""")
_MARK_IN_TEXT = re.compile(r"[#!&](?<=[ \t].)(?!(?<=#)(?:\s|\Z))")
# An anchor, or a tag of YAML's own, before a value.
_PROPERTIES = re.compile(r"(?:(?:&[\w-]++|!!\w++)(?: ++|\Z))++")
_WORDS = re.compile(r"[^\W\d]\S*+(?: [^\s#]++)++")
_NO_TEXT = re.compile(r"(?:[-+]?[\d.]++|(?i:true|false|null)|~|\[.*\]|\{.*\}|\*[\w-]++) ++#.*")


def loses_text(text: str) -> bool:
    """Whether YAML may be valid and yet misread: `see #482`, `!important`, `"C:\\apps"`."""
    has_odd_space = ":\u00a0" in text or ":\u3000" in text
    return has_odd_space or _MARK_IN_TEXT.search(text) is not None or has_unmeant_escape(text)


def has_unmeant_escape(text: str) -> bool:
    if "\\" not in text:
        return False
    text = text.replace("\\\\", " ")
    return may_hide_backslash(text) or _UNMEANT_ESCAPE.search(text) is not None


def mended_lines(text: str) -> Iterator[MendedLine]:
    lines = text.split("\n")
    return map(_Mender(text).mend, lines, [*lines[1:], ""], strict=True)


class _Mender:
    """Knows whether a line is inside a block scalar or a quoted string."""

    def __init__(self, text: str) -> None:
        names = _ALIAS.findall(text)
        anchors, used = ({name for mark, name in names if mark == each} for each in "&*")
        self._aliases = anchors & used
        self._block_margin: int | None = None
        self._open_quote = ""

    def mend(self, written: str, below: str) -> MendedLine:
        content = written.rstrip("\r").lstrip(" \t")
        margin = written[: len(written) - len(written.lstrip(" \t"))]
        if self._is_in_block(margin.partition("\t")[0]):
            return written, None
        spaces, mend = margin.replace("\t", "  "), "tab" if "\t" in margin else None
        line = spaces + content
        if self._open_quote or not content or self._is_in_block(spaces):
            if content.rstrip().endswith(self._open_quote):
                self._open_quote = ""
            return line, mend
        if odd := _ODD_SPACE.match(line):
            line, mend = f"{odd[1]} {line[odd.end() :]}", "odd space"
        return self._mend_entry(line, len(spaces), below) or (line, mend)

    def _is_in_block(self, margin: str) -> bool:
        return self._block_margin is not None and len(margin) > self._block_margin

    def _properties(self, value: str, *, opens_block: bool) -> str:
        """The anchor and tag before a value. An anchor that nothing uses may be text."""
        found = _PROPERTIES.match(value)
        if not found or value[0] != "&" or value[1:].partition(" ")[0] in self._aliases:
            return found[0] if found else ""
        if _WORDS.fullmatch(value, found.end()):
            raise AmbiguousReplyError(f"{excerpt(value)} may be text, or have an anchor")
        return found[0] if opens_block or found[0] != value else ""

    def _mend_entry(self, line: str, indent: int, below: str) -> MendedLine | None:
        entry = _ENTRY.match(line)
        assert entry is not None
        lead, value, self._block_margin = entry[0], line[entry.end() :].rstrip(), None
        opens_block = len(below) - len(below.lstrip()) > indent or below.startswith("- ", indent)
        if opens_block and value.startswith("#") and entry["key"]:
            return None
        properties = self._properties(value, opens_block=opens_block)
        lead, value = lead + properties, value.removeprefix(properties)
        if value.endswith(",") and entry["key"] and _is_delimited(value[:-1]):
            return lead + value[:-1], "trailing comma"
        if _BLOCK_SCALAR.fullmatch(value):
            self._block_margin = len(entry["lead"]) if entry["key"] else indent
        elif value[:1] in ("'", '"') and value.count(value[0]) == 1:
            self._open_quote = value[0]
        elif (entry["key"] or "-" in entry["lead"]) and (words := _as_text(value, self._aliases)):
            return lead + "'" + words.replace("'", "''") + "'", "unquoted text"
        return None


def _is_escaped(quoted: str) -> bool:
    refuse_unclear_path(quoted.strip('"'))
    return bool(_VALID_ESCAPES.fullmatch(quoted)) and not has_unmeant_escape(quoted)


def _literal(raw: str) -> str:
    """A string that was written without escaping, but perhaps for Markdown's `\\_`."""
    is_markdown = raw.count("\\") == raw.count("\\_") and raw[1:2] != ":"
    return raw.replace("\\_", "_") if is_markdown else raw


def _is_delimited(value: str) -> bool:
    return bool(_QUOTED.fullmatch(value) or _FLOW.fullmatch(value))


def _as_text(value: str, aliases: set[str]) -> str | None:
    """The text that a value stands for, if YAML would not read it as that."""
    if quoted := _QUOTED.match(value):
        rest = value[quoted.end() :].strip()
        if not rest or rest.startswith("#"):
            return None if value[0] == "'" or _is_escaped(quoted[0]) else _literal(quoted[0][1:-1])
        # Quotes around the whole value, with more inside, are its delimiters.
        is_wrapped = (
            value[quoted.end() - 2] in " (" or value[quoted.end() : quoted.end() + 1].isalpha()
        )
        return value[1:-1] if is_wrapped and value[-1] == value[0] else value
    if comment := _COMMENT.search(value):
        value = value[: comment.start()].rstrip()
    alias = _ALIAS.match(value)
    if (alias and alias[2] in aliases) or _FLOW.fullmatch(value) or _NO_TEXT.fullmatch(value):
        return None
    if value[:1] in ("[", "{") and not re.search(r"[\]}]\s*+[^\s,\]}]", value):
        return None
    return value if _NEEDS_QUOTES.search(value) else None
