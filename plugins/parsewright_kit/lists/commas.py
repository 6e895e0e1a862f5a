"""Splits a line at the commas that separate its items."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parsewright import AmbiguousReplyError, OutputParserException, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright_kit.lists import words

SEPARATOR = re.compile("[,，、]")

# Latin, Greek, Cyrillic, kana and Chinese.
_CLEAN_WORD = r"[A-Za-z0-9À-ÖØ-öø-ӿぁ-鿿]++"
_CLEAN_ITEM = rf"{_CLEAN_WORD}(?:[ .'/-]{_CLEAN_WORD})*+\+*+#?"
_NOT_A_YEAR = r"(?!\d{4}(?:(?<=[a-z] \d, ....)|(?<=[a-z] \d\d, ....)))"
_is_clean = re.compile(
    rf"{_CLEAN_ITEM}(?:, {_NOT_A_YEAR}{_CLEAN_ITEM})++|[A-Za-z]++(?:,[A-Za-z]++)++"
).fullmatch
_find_chinese_talk = re.compile(f"[歉和及是有的等希祝]|{words.CHINESE_TALK.pattern}").search
_has_chinese = re.compile("[ぁ-鿿]").search
_has_no_talk = words.TALK.isdisjoint

_QUOTED = (
    r'"(?:[^"]|"")*+"|“[^“”]*+”|‘[^‘’]*+’|「[^「」]*+」|`[^`]*+`'
    r"|'(?!\d0s)(?:[^']|''|(?<=\w)'(?=\w))*+'"
)
_ENCLOSED = (
    r"\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\]|\{[^{}]*+\}|（[^（）]*+）|《[^《》]*+》|“[^“”]*+”"
    r'|(?<![^\s,，、])"[^"]*+"'
)
_OPENER = r'[(\[{（《“]|(?<![^\s,，、])"'
_DIGIT_GROUP = r"(?<=\d),(?=\d{3}(?!\d))"


def _piece_pattern(kept_comma: str) -> re.Pattern[str]:
    return re.compile(
        rf"\s*+(?:(?P<quoted>{_QUOTED})\s*+(?=[,，、]|\Z)"
        rf"|(?:[^,，、(\[{{（《“\"]++|{_ENCLOSED}|{kept_comma}|(?:{_OPENER})(?P<open>)|\")*+)"
    )


_PIECE = _piece_pattern("(?!)")
_SPACED_PIECE = _piece_pattern(_DIGIT_GROUP)
_SPACED = re.compile(r",\s|[，、]")
_WHOLE_QUOTED = re.compile(_QUOTED)
_FINAL_CONJUNCTION = re.compile(r"(?:and|or|&) |以及")
_INNER_CONJUNCTION = re.compile(rf"{_ENCLOSED}|( and | or )")
_COMMA_IN_NUMBER = re.compile(r"\d,(?!\d{3}(?!\d))\d")
_ONE_NUMBER = re.compile(r"\A\d\d?,\d{3}\Z|[$€£¥]\d{1,3},\d{3}(?!\d)|\d,000(?!\d)")
_LAST_WORD = re.compile(r"[\w.]{1,12}\Z")
_HIDDEN = re.compile(rf"{_ENCLOSED}|`[^`]*+`")


class Piece(NamedTuple):
    text: str
    """Without its quotes."""
    end: int
    is_quoted: bool
    is_open: bool
    """It holds a bracket or a quote that never closes."""


def split_clean(text: str) -> list[str] | None:
    """The items of a line that has nothing but plain words between its commas."""
    if not (_is_clean(text) and _has_no_talk(text.lower().replace(",", " ").split())):
        return None
    if text.isascii() or not (_has_chinese(text) and _find_chinese_talk(text)):
        return text.split(", " if " " in text else ",")
    return None


def pieces(text: str, *, is_spaced: bool) -> Iterator[Piece]:
    """What stands between separators. Where they have spaces, "1,000" stays whole."""
    match = (_SPACED_PIECE if is_spaced else _PIECE).match
    position = 0
    while position <= len(text) and (found := match(text, position)):
        body = _unquoted(found["quoted"]) if found["quoted"] else found[0].strip()
        yield Piece(body, found.end(), bool(found["quoted"]), found["open"] is not None)
        position = found.end() + 1


def hide_enclosed(text: str) -> str:
    """The text at the same length, with what is quoted or bracketed blanked out."""
    return _HIDDEN.sub(lambda found: "_" * len(found[0]), text)


def ends_in_abbreviation(text: str) -> bool:
    """Whether a full stop after this text would be part of its last word."""
    last = _LAST_WORD.search(text[-12:])
    word = last[0] if last else ""
    return word.lower() in words.ABBREVIATIONS or (word[-2:-1] == "." and word[-1].isalpha())


def without_stop(text: str) -> str:
    if (
        text.endswith((".", "。"))
        and not text.endswith("..")
        and not ends_in_abbreviation(text[:-1])
    ):
        return text[:-1]
    # After a capital, the mark may be part of a name, as in "Yahoo!".
    is_exclaimed = text.count("!") == 1 and text.rpartition(" ")[2].islower()
    return text.removesuffix("!") if is_exclaimed else text


def split_items(text: str, *, is_sentence: bool = False, is_closed: bool = False) -> list[str]:
    """The items in `text`.

    In a sentence, the last two may be joined by "and" alone. `is_closed` says that the text is
    known not to be cut off.
    """
    text = without_stop(text)
    is_spaced = _SPACED.search(text) is not None
    found = list(pieces(text, is_spaced=is_spaced))
    last = found[-1]
    is_dangling = not (last.text or last.is_quoted)
    if (is_dangling or any(piece.is_open for piece in found)) and not is_closed:
        partial = [piece.text for piece in found[:-1]]
        raise TruncatedReplyError("the reply ends in the middle of its list", partial=partial)
    if is_dangling:
        found.pop()
    _check(found, text, is_spaced=is_spaced)
    *items, final = (piece.text for piece in found)
    if found[-1].is_quoted:
        return [*items, final]
    is_sentence = is_sentence or (bool(items) and all(piece.is_quoted for piece in found[:-1]))
    return items + _split_final(final, items, is_sentence=is_sentence)


def _check(found: list[Piece], text: str, *, is_spaced: bool) -> None:
    if not found:
        raise OutputParserException("expected a list, found no items")
    visible = hide_enclosed(text)
    joined = _COMMA_IN_NUMBER if is_spaced else _ONE_NUMBER
    if doubt := joined.search(visible) or words.DAY_AND_YEAR.search(visible):
        raise _doubtful_comma(doubt[0])
    for index, piece in enumerate(found):
        if piece.is_quoted:
            continue
        word = piece.text.lower().rstrip(".")
        if word in ("", "and so on", *words.UNFINISHED) or piece.text.endswith(("...", "…")):
            raise OutputParserException(f"expected an item, found {excerpt(piece.text)}")
        if piece.is_open or (index and word in words.SUFFIXES):
            raise _doubtful_comma(piece.text)


def _doubtful_comma(text: str) -> AmbiguousReplyError:
    return AmbiguousReplyError(f"the comma at {excerpt(text)} may be part of an item; use quotes")


def _split_final(final: str, others: list[str], *, is_sentence: bool) -> list[str]:
    """The last piece as one item, or as two where a conjunction stands in for a comma."""
    if others and (conjunction := _FINAL_CONJUNCTION.match(final)):
        return [_unquoted(final[conjunction.end() :].strip())]
    # After a single character, 和 is more likely part of a word, as in 昭和时代.
    shortest = min([2, *map(len, others)]) or 1
    joint = words.CHINESE_AND.search(hide_enclosed(final), shortest)
    if others and joint and joint.end() < len(final):
        return [final[: joint.start()], final[joint.end() :]]
    joints = [found for found in _INNER_CONJUNCTION.finditer(final) if found[1]]
    if not joints or any(joints[0][1] in other for other in others):
        return [final]
    halves = [final[: joints[0].start()], final[joints[0].end() :]]
    is_quoted_pair = not others and all(map(_WHOLE_QUOTED.fullmatch, halves))
    if len(joints) == 1 and (is_sentence or is_quoted_pair):
        return [*map(_unquoted, halves)]
    raise AmbiguousReplyError(f"{excerpt(final)} may be one item or two; use commas or quotes")


def _unquoted(text: str) -> str:
    if not _WHOLE_QUOTED.fullmatch(text):
        return text
    return text[1:-1].replace(text[-1] * 2, text[-1])
