"""Finds where a string ends, when its quotes may be unescaped or mismatched.

A quote closes a string if what follows could follow a string. A quote that opens a
quotation inside the string is paired with the next, so `"print("a", "b")"` stays whole.
"""

from parsewright.errors import AmbiguousReplyError
from parsewright.language import LazyPattern
from parsewright_kit.json.escapes import StringMend, unescape, without_half_escape
from parsewright_kit.json.paths import refuse_unclear_path
from parsewright_kit.json.tokens import BARE_KEY, GAP, QUOTES, SPACE

KEY = ":"
_LITERAL = StringMend.LITERAL_BACKSLASHES

_FAMILIES = {'"': '"', "'": "'", "“": "“”", "”": "“”", "‘": "‘’", "’": "‘’"}
_BODIES = {
    **{
        # The first branch is several times as quick, where no quote is escaped.
        quote: LazyPattern(rf"(?s)[^{own}]*+(?<!\\)|(?:[^{own}\\]++|\\.)*+")
        for quote, own in _FAMILIES.items()
    },
    **{q * 3: LazyPattern(rf"(?s)(?:[^{q}\\]++|\\.|{q}(?!{q}{q}(?!{q})))*+") for q in "\"'"},
}

_GAP = f"{SPACE}*+"
_QUOTED_KEY = (
    rf"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|[{QUOTES}][^{QUOTES}\n]*+[{QUOTES}])"""
    rf"{_GAP}[:：]"
)
_ANY_KEY = rf"(?:{_QUOTED_KEY}|{BARE_KEY}{_GAP}[:：])"
_COMMENT = r"//|/\*|#"
# A line that goes on to close a string has no comment in it.
_LONE_COMMENT = r"""(?:/\*|(?://|#)(?![^\n]*"[ \t]*+[,}\]]|[^\n"]*+"[^\n"]*+(?:\n|\Z)))"""
_FENCE = r"```|~~~"
# By the closer of the enclosing container: what surely follows a string, and what may.
_SURELY_NEXT = {
    KEY: LazyPattern(rf"{_GAP}[:：]"),
    "}": LazyPattern(
        rf"{_GAP}(?:[}}｝\]］]|[,，]{_GAP}(?:[,}}｝\]{QUOTES}]|{_COMMENT}|{_FENCE}|\.\.\.|{_ANY_KEY})"
        rf"|[,，][ \t\r]*+\n)"
    ),
    "]": LazyPattern(rf"{_GAP}[,，\]］}}]"),
    ")": LazyPattern(rf"{_GAP}[,，)]"),
    "": LazyPattern(""),
}
_MAYBE_NEXT = {
    KEY: LazyPattern(r"(?<!\w['’])|(?!\w)"),
    "}": LazyPattern(
        rf"{_GAP}(?:{_LONE_COMMENT}|{_FENCE}|[,，]?{_GAP}\Z)|{_GAP}{_QUOTED_KEY}"
        rf"|[ \t\r]*+\n{_GAP}(?:,|{_ANY_KEY})|(?<!s['’]) {_ANY_KEY}"
    ),
    "]": LazyPattern(
        rf"{_GAP}(?:{_LONE_COMMENT}|{_FENCE}|\Z)|{SPACE}++[{QUOTES}{{\[]|[ \t\r]*+\n"
        r"| ++(?:-?[0-9.]++|true|false|null)(?:[,\]]| ++[\"{\[]| ++(?:[0-9]|true|false|null))"
    ),
}
_MAYBE_NEXT[")"] = _MAYBE_NEXT["]"]
# With no quote inside the string so far, this is sound JSON with comments, whatever they hold.
_COMMENTS_THEN_END = LazyPattern(rf"\s++(?=//){GAP.source}[,}}\]]")
_UNDECIDED = LazyPattern(
    rf"{_GAP}[,，]?{_GAP}(?:[{QUOTES}][^{QUOTES}\n]*+[{QUOTES}]?|{BARE_KEY}|[/`~.]{{1,2}})?{_GAP}\Z"
)
_OPENS_QUOTATION = LazyPattern(
    rf"(?:(?<=[\s(\[{{=:,{QUOTES}])[\"']|(?<=[\s(=][fr])\"|[“‘])(?=\S)(?!(?<=')\d\ds)"
)
_OTHER_QUOTE = LazyPattern(
    rf"(?s)(?:[^\\{QUOTES}]++|\\[^{QUOTES}]|(?<=\w)[{QUOTES}](?=\w))*+(\\?[{QUOTES}])"
)
_SWALLOWED_KEY = LazyPattern(rf"[,\n][ \t]*+{_QUOTED_KEY}")


class OpenString:
    """A string whose end is being looked for. Offsets index the reader's text."""

    __slots__ = ("context", "end", "in_quotation", "mend", "quote", "scanned", "start")

    def __init__(self, quote: str, start: int, context: str) -> None:
        self.quote = quote
        self.context = context
        self.start = self.scanned = self.end = start
        self.in_quotation = False
        self.mend: StringMend | None = None

    def find_end(self, text: str, is_final: bool) -> bool:
        """Look further. On success the content is `text[start:scanned]`, and `end` is past it."""
        body = _BODIES[self.quote].match
        while True:
            self.scanned = at = body(text, self.scanned).end()  # type: ignore[union-attr]
            self.end = after = at + len(self.quote)
            if after > len(text) or text[at] == "\\":
                return is_final and self.mend is None and self._ends_earlier(text)
            if self.in_quotation:
                if after == len(text) and not is_final:
                    return False
                self.in_quotation = text[at - 1].isalnum() and text[after : after + 1].isalpha()
                self.in_quotation &= text[at] in "'’"
            elif len(self.quote) > 1 or _SURELY_NEXT[self.context].match(text, after):
                # Smart quotes are no one's syntax, so a straight one may well have closed them.
                is_smart = not self.quote.isascii() and self.mend is None
                return (is_smart and self._ends_earlier(text)) or self._close(text)
            elif not is_final and _UNDECIDED.match(text, after):
                return False
            else:
                is_key = self.context == KEY
                self.in_quotation = not is_key and _OPENS_QUOTATION.match(text, at) is not None
                may_close = not self.in_quotation and (
                    _MAYBE_NEXT[self.context].match(text, after)
                    or (self.mend is None and _COMMENTS_THEN_END.match(text, after))
                )
                if (is_key or not may_close) and self.mend is None and self._ends_earlier(text):
                    return True
                if may_close:
                    return self._close(text)
            self.mend = StringMend.UNESCAPED_QUOTE
            self.scanned = after

    def takes_all_of(self, chunk: str, length: int) -> bool:
        """Whether a chunk, which makes the text this long, plainly only adds to the string."""
        is_plain = self.quote == '"' and '"' not in chunk and "\\" not in chunk
        if is_plain and self.scanned + len(chunk) == length and self.scanned > self.start:
            self.scanned = length
            return True
        return False

    def so_far(self, text: str) -> str:
        raw = text[self.start : self.scanned]
        if len(self.quote) > 1:
            raw = raw.rstrip(self.quote)
        return self.decode(without_half_escape(raw))[0] if "\\" in raw else raw

    def decode(self, raw: str) -> tuple[str, StringMend | None]:
        # Python writes a string in double quotes only when it holds a single one.
        return unescape(raw, python=self.quote != '"' or "'" in raw)

    def _close(self, text: str) -> bool:
        raw = text[self.start : self.scanned]
        refuse_unclear_path(raw)
        if self.mend and "{" not in raw and _SWALLOWED_KEY.search(raw):
            raise self.unclear()
        return True

    def _ends_earlier(self, text: str) -> bool:
        """Whether the string was closed by another kind of quote, or after a path's backslash."""
        if not self.context:
            return False
        found = _OTHER_QUOTE.match(text, self.start, self.scanned)
        if not (found and _SURELY_NEXT[self.context].match(text, found.end())):
            return False
        raw = text[self.start : found.end() - 1]
        if len(found[1]) == 1 and raw.strip():
            self.mend = StringMend.MISMATCHED_QUOTES
        elif found[1][1:] == self.quote and self.decode(raw[:-1])[1] is _LITERAL:
            self.mend = _LITERAL
        else:
            return False
        self.scanned, self.end = found.end() - 1, found.end()
        return True

    def unclear(self) -> AmbiguousReplyError:
        return AmbiguousReplyError(
            'cannot tell where this string ends: close it, and write each quote inside it as \\"'
        )
