"""How numbers are written: in digits, in LaTeX, as a score or as a word."""

import re
from bisect import bisect_left
from decimal import Context, Decimal, Inexact
from operator import attrgetter

from parsewright import AmbiguousReplyError, OutputParserException
from parsewright.errors import excerpt
from parsewright.language import LowerCasePattern, WordPattern, lowered, meanings, phrases
from parsewright.limits import MAX_DIGITS
from parsewright.manager import from_plugins
from parsewright_kit.prose.languages import languages_of
from parsewright_kit.prose.search import after_break, search_for
from parsewright_kit.prose.spelling import Mention, Spelling

# What parts thousands and can be nothing else.
_THIN = r"(?:\\,|\\ |,\\!|\{,\}|[\u00a0\u2009\u202f'’])"
# A calculator's note and a citation.
_PASSED_OVER = r"<<[^<>\n]{1,200}>>|\[(?:(?<=[\w.,\]] .)|(?<=[\w.,\]].))\d{1,3}\]"
# `re` passes over an alternative at a glance, but must try what is optional.
_IN_DIGITS = (
    r"(?>(?P<sign>[-−–])(?<![\w)\]}%].)(?=[\\$€£¥\d.])|)(?>(?P<currency>[$€£¥]|\\[$€£¥])|)"
    r"(?:\\[dt]?frac\{(?P<top>-?\d{1,30})\}\{(?P<bottom>\d{1,30})\}"
    rf"|(?<![A-Za-z\d_.^])(?P<digits>\d++(?:(?:{_THIN}\s?| )\d{{3}}(?!\d))*+(?:[.,]\d++)*+|\.\d++)"
    r"(?P<power>[eE][-+]?\d{1,3}(?!\d)|)"
    r"(?:(?P<over>\*{0,2}+ ?+(?:/|[:out_of:]) ?)(?P<scale>\d{1,3})(?![/\d]|[.,]\d)|)"
    r"(?P<percent> ?+(?:\\?[%％]|[:percent:])|))(?:\^\{?\\circ\}?|°|)"
)
_STARTS = r"-−–\\$€£¥\d.<\["
# It passes over words by itself, which is several times as quick as a search.
_NUMBER = WordPattern(
    rf"(?:[^{_STARTS}]++|\.(?!\d))*+(?:{_PASSED_OVER}|(?P<number>{_IN_DIGITS})|.|\Z)"
)
_IN_WORDS = LowerCasePattern(
    r"[^a-z](?:(?P<word>[:numbers:])(?:[- ](?P<second_word>[:numbers:]))?"
    r"|[:counters:] (?=\d++[:.]))"
)
_THIN_GROUPS = re.compile(rf"{_THIN}\s?")
_MARK = re.compile("[.,]")
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})++") for mark in ".,"}
_CHANGES_IT = WordPattern(
    r"(?=[A-Za-z])(?![:units:])|!|\.\\|\\(?:sqrt|pi|times|cdot|frac)|\.\.\.|…|[:']\d| \d"
    r"| ?[¼-¾⅐-⅞]|[*\s-]*+(?!(?=[^\0-\x7f])[:units:])[:multipliers:]"
    r"|\** ?\((?:[:within:] )?[:multipliers:]\)"
    r"|(?P<letter> ?[:short_multipliers:])(?![/^²³$-])"
)
_RATES = WordPattern("[:scores overall rating:]")
_USUAL_SCALES = ("5", "10", "100")
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,300})(?:\.(?:\d{1,2}|\d{4,300}))?", re.ASCII)


class Numbers(Spelling):
    """A value is a `Decimal`, with its digits as they were written."""

    links = "yields"
    is_worked_out = True
    longest = 40

    def __init__(self, *, integer: bool = False, top_score: float | None = None) -> None:
        """With `top_score`, a score out of any other number is an error."""
        self._top_score = top_score
        self._integer = integer
        self.expected = "an integer" if integer else "a number"

    def exact(self, text: str) -> Mention | None:
        return Mention(0, 0, Decimal(text)) if _PLAIN.fullmatch(text) else None

    def mentions(self, text: str, start: int, end: int, language: str) -> list[Mention]:
        mentions, position = [], start
        while position < end and (found := _NUMBER.match(text, position, end)):
            position = found.end()
            if found.lastindex:
                mentions.append(self._in_digits(found, language))
        lower, position = after_break(text, start, end), 1
        for _, place, _ in search_for("numbers counters").hits(lower):
            if place >= position and (found := _IN_WORDS.match(lower, place - 1)):
                _add_word(mentions, found, text, start)
                position = found.end() + 1
        return mentions

    def _in_digits(self, found: re.Match[str], language: str) -> Mention:
        start, end = found.span(1)
        try:
            return Mention(start, end, self._value(found, language))
        except _Unreadable as reason:
            said = f"expected {self.expected}, found {excerpt(found[1])}: {reason}"
            return Mention(start, end, error=AmbiguousReplyError(said))

    def _value(self, found: re.Match[str], language: str) -> Decimal:
        _, sign, currency, top, bottom, digits, power, _, scale, percent = found.groups("")
        change = _CHANGES_IT.match(found.string, found.end())
        # In "$4 m" and "4M", the letter is no unit.
        if change and (currency or not change["letter"] or change["letter"][0].isupper()):
            raise _Unreadable("what follows it changes it")
        if top:
            number = _quotient(top, bottom)
        elif len(digits) > MAX_DIGITS:
            raise _Unreadable(f"it is past the limit of {MAX_DIGITS:,} digits")
        else:
            number = Decimal(
                (digits if digits.isdecimal() else _plain_digits(found, language)) + power
            )
        if percent and not self._integer:
            raise _Unreadable("a percentage may mean that many, or that many hundredths")
        if scale and not (0 <= number <= int(scale) and self._is_score(found)):
            raise _Unreadable("it may be a score or a fraction")
        return number.copy_negate() if sign else number

    def _is_score(self, found: re.Match[str]) -> bool:
        before = found.string[max(0, found.start(1) - 60) : found.start(1)]
        if self._top_score is not None:
            return int(found["scale"]) == self._top_score
        is_usual = found["scale"] in _USUAL_SCALES
        is_offered_whole = self._integer and (
            "/" not in found["over"] or not before.strip("* \r\n")
        )
        looks_like_one = is_usual and (is_offered_whole or "." in found["digits"])
        return looks_like_one or (_RATES.search(before) is not None and (is_usual or self._integer))


class _Unreadable(Exception):
    pass


def _add_word(mentions: list[Mention], found: re.Match[str], text: str, offset: int) -> None:
    index = bisect_left(mentions, offset + found.end() - 1, key=attrgetter("start"))
    if not found["word"]:
        # The number of "Step 2:" is no value.
        del mentions[index : index + 1]
    # A word may be part of a number in digits, as in "5 pour cent".
    elif (word := _in_words(found, text, offset)) and not (
        index and mentions[index - 1].end > word.start
    ):
        mentions.insert(index, word)


def _in_words(found: re.Match[str], text: str, offset: int) -> Mention | None:
    word, start, end = found["word"], offset + found.start(), offset + found.end() - 1
    is_in_a_word = not word.isascii() and any(
        text[at : at + 1].isalpha() for at in (start - 1, end)
    )
    if is_in_a_word and len(word) < 3:
        return None
    values = [_values().get(each, -1) for each in found.group("word", "second_word") if each]
    mention = Mention(start, end, Decimal(sum(values)), is_faint=True)
    if -1 in values or (values[1:] and not (values[0] >= 20 and 0 < values[1] < 10)):
        mention.error = OutputParserException(f"expected digits, found {excerpt(text[start:end])}")
    return mention


@from_plugins
def _values() -> dict[str, int]:
    return {lowered(word): int(value) for word, value in meanings("numbers").items()}


def _quotient(top: str, bottom: str) -> Decimal:
    context = Context(prec=60, traps=[])
    quotient = context.divide(Decimal(top), Decimal(bottom))
    if context.flags[Inexact] or not quotient.is_finite():
        raise _Unreadable("it has no exact decimal form")
    return quotient


def _plain_digits(found: re.Match[str], language: str) -> str:
    """The digits with a point for their decimal mark, and no other mark."""
    if (digits := _THIN_GROUPS.sub("", found["digits"])).isdecimal():
        return digits
    if " " in digits:
        # Where a comma is the decimal mark, a plain space parts thousands.
        if digits.index(" ") > 3 or _decimal_marks(found, language, ",") != {","}:
            raise _Unreadable("it may be one number or several")
        digits = digits.replace(" ", "")
    if not (marks := _MARK.findall(digits)):
        return digits
    whole, mark, fraction = digits.rpartition(marks[-1])
    if len(marks) > 1:
        if _GROUPED[mark].fullmatch(digits):
            return digits.replace(mark, "")
        if not _GROUPED[other := ".,".replace(mark, "")].fullmatch(whole):
            raise _Unreadable("its marks are not those of one number")
        return f"{whole.replace(other, '')}.{fraction}"
    may_be_grouped = _GROUPED[mark].fullmatch(digits) is not None
    if mark == "." and not may_be_grouped:
        return digits
    decimal_marks = _decimal_marks(found, language, mark)
    if mark in decimal_marks and (len(decimal_marks) == 1 or not may_be_grouped):
        return f"{whole}.{fraction}"
    if may_be_grouped and len(decimal_marks) == 1:
        return whole + fraction
    raise _Unreadable(f"its {mark!r} may or may not be a decimal mark")


def _decimal_marks(found: re.Match[str], language: str, mark: str) -> set[str]:
    """Those of the language around a number or, if it has no words around it, of the parser."""
    # Most languages with no table write "1.500" for 1500, so a point takes more evidence.
    codes = languages_of(
        found.string[max(0, found.start(1) - 150) : found.end() + 50],
        language,
        least=3 if mark == "." else 2,
    )
    names = {name for code in codes for name in phrases("decimal_marks", code)}
    return {"," if name == "comma" else "." for name in names}
