"""The characters and bare words of sloppy JSON."""

from typing import Any

from parsewright.errors import OutputParserException, excerpt
from parsewright.language import LazyPattern, WordPattern
from parsewright.limits import MAX_DIGITS, LimitError

SPACE = r"[\s\u200b-\u200d\u2060\ufeff]"
QUOTES = "\"'“”‘’"
COMMAS = ",，"
COLONS = ":："
OPENERS = {"{": "}", "｛": "}", "[": "]", "［": "]", "(": ")"}
CLOSERS = {"}": "}", "｝": "}", "]": "]", "］": "]", ")": ")"}

# `#tag,` is more likely an unquoted item than a comment.
COMMENT = r"(?://|#(?!\w+[ \t]*[,\]}]))[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"
GAP = LazyPattern(rf"(?:{SPACE}++|{COMMENT})*+")
BARE_KEY = r"[\w$@-][\w$@.\\-]*+"
BARE_KEYS = LazyPattern(rf"{BARE_KEY}(?: {BARE_KEY})*+")
CLOSING_FENCE = LazyPattern(r"(?:`{3,}+|~{3,}+)(?!\w|\s*+[{\[])")
ELLIPSIS = LazyPattern(r"\.\.\.|…")

_DIGITS = r"[0-9]++(?:_[0-9]++)*+"
_NUMBER = (
    r"[-+]?(?:(?P<based>0[xX][0-9a-fA-F]++|0[oO][0-7]++|0[bB][01]++)"
    rf"|(?!0[0-9_])(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?[0-9]++)?)"
)
NUMBER = LazyPattern(_NUMBER)
_LITERAL = r"(?i:true|false|null)|None|undefined|[-+]?(?:Infinity|inf)|NaN|nan"
# A number or literal ends where a separator follows, or the next member with no comma.
ATOM = LazyPattern(
    rf"(?:{_NUMBER}|{_LITERAL})(?={SPACE}*+(?:[,，}}｝\]］)\r\n`~]|\Z|//|/\*)|[ \t]*+[\r\n]"
    rf"|{SPACE}++(?:[#{QUOTES}{{\[]|{BARE_KEY}[ \t]*+:))"
)
SPACED_ATOM = LazyPattern(
    rf"(?:{_NUMBER}|{_LITERAL})(?=[ \t]++(?:{_NUMBER.replace('?P<based>', '?:')}|{_LITERAL})"
    r"(?:[\s,\]]|\Z))"
)
BARE_VALUE = LazyPattern(
    r"(?:[^,，{}｝\[\]］()\r\n`/# \t]++|(?<! )[/#]|/(?![/*])|[ \t]++(?![ \t]|//|/\*|#\s)"
    r"|(?<= )#|(?<= )\([^()\n]*+\))*+"
)
_TOO_LARGE = 10**MAX_DIGITS
LITERALS: dict[str, Any] = {
    "true": True,
    "false": False,
    "null": None,
    "none": None,
    "undefined": None,
}

_TYPE_NAME = LazyPattern(
    r"(?i)(?:str|string|int|integer|float|number|bool|boolean|list|array|dict|object|any)\??"
    r"(?:\s*[|(].*)?|<.*>"
)
_NOT_PLAIN = LazyPattern(
    "(?i)"
    + "|".join(
        [
            r"""["“”«「<>|;]|(?<!\w)['‘’]|['‘’](?!\w)|\s#""",  # a quote, markup or a comment
            r"\s[-+*/=]\s+\d|\s[+=]|^[\d.]+[*/+][\d.]+$",  # an expression
            r":\s|\s[A-Za-z_]\w*:(?!//)|^[:=]",  # another key
            r"\.\.\.|…",  # data left out
            r"^(?:[-+.]|−.*|[\d.]+[eL]|[\d. ]+ [\d.]+)$",  # nearly a number
            r"^(?:tru|fals|nul|nil|none|(?:(?:true|false|null)\W*)+)$",  # nearly a literal
        ]
    )
)


_LEAVES_OUT = WordPattern(r"(?<!\w)[:et_cetera:](?!\w)")


class PlaceholderError(OutputParserException):
    """A type name stands where a value should, as in a template."""


def read_number(text: str, offset: int) -> int | float:
    digits = text.lstrip("+-").replace("_", "")
    if not (digits.isdigit() or digits[:2].lower() in ("0x", "0o", "0b")):
        return float(text)
    if len(digits) > MAX_DIGITS or abs(number := int(text, 0)) >= _TOO_LARGE:
        raise LimitError(f"an integer is past the limit of {MAX_DIGITS:,} digits", offset=offset)
    return number


def check_bare_words(words: str, offset: int) -> None:
    """Refuse unquoted text that is anything but plain words."""
    if _TYPE_NAME.fullmatch(words):
        reason = f"expected a value, found the placeholder {excerpt(words)}"
        raise PlaceholderError(reason, offset=offset)
    if _NOT_PLAIN.search(words) or _LEAVES_OUT.search(words):
        raise OutputParserException(f"expected a value, found {excerpt(words)}", offset=offset)
