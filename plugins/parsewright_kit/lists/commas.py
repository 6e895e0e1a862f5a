"""Splits a line at the separators between its items, and nowhere else."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parsewright import AmbiguousReplyError, OutputParserException, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright.language import LowerCasePattern, WordPattern, phrases

COMMAS = ",，、،፣՝､"
SEPARATOR = re.compile(f"[{COMMAS}]")

_QUOTED = (
    r'"(?:[^"]|"")*+"|“[^“”]*+”|‘[^‘’]*+’|「[^「」]*+」|«[^«»]*+»|`[^`]*+`'
    r"|'(?!\d0s)(?:[^']|''|(?<=\w)'(?=\w))*+'"
)
_ENCLOSED = (
    r"\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\]|\{[^{}]*+\}|（[^（）]*+）|《[^《》]*+》|“[^“”]*+”"
    rf'|(?<![^\s{COMMAS}])"[^"]*+"'
)
_OPENER = rf'[(\[{{（《“]|(?<![^\s{COMMAS}])"'
_DIGIT_GROUP = r"(?<=\d),(?=\d{3}(?!\d))"


def _piece_pattern(kept_comma: str) -> WordPattern:
    return WordPattern(
        rf"\s*+(?:(?P<quoted>{_QUOTED})\s*+(?=[{COMMAS}]|\Z)"
        rf"|(?:[^{COMMAS}(\[{{（《“\"]++|{_ENCLOSED}|{kept_comma}|(?:{_OPENER})(?P<open>)|\")*+)"
    )


_PIECE = _piece_pattern("(?!)")
_SPACED_PIECE = _piece_pattern(_DIGIT_GROUP)
_SPACED = re.compile(rf",\s|[{COMMAS[1:]}]")
_WHOLE_QUOTED = WordPattern(_QUOTED)
_HIDDEN = WordPattern(rf"{_ENCLOSED}|`[^`]*+`")
_LAST_WORD = re.compile(r"[\w.]{1,12}\Z")

_COMMA_IN_NUMBER = re.compile(r"\d,(?!\d{3}(?!\d))\d")
_ONE_NUMBER = re.compile(r"\A\d\d?,\d{3}\Z|[$€£¥]\d{1,3},\d{3}(?!\d)|\d,000(?!\d)")
_DAY_AND_YEAR = WordPattern(r"[:months:]\.? \d\d?, \d{4}\b")
_COMPOUND = WordPattern("[:compounds:]")
_CONJUNCTION = WordPattern("[:and or:]|&")
_ENDS_IN_CONJUNCTION = LowerCasePattern(
    r"(?:\A(?=...)| (?=..|&))(?:[:and or:]|&)(?: (?=..)[:articles:])?\Z"
)
_ET_CETERA = WordPattern(r"(?<=.)[:et_cetera:]")


class Piece(NamedTuple):
    text: str
    """Without its quotes."""
    end: int
    is_quoted: bool
    is_open: bool
    """It holds a bracket or a quote that never closes."""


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
    return _HIDDEN.sub(_blanked, text)


def hide_compounds(text: str) -> str:
    """The same, and without known words that only contain a word of grammar, as 和平 does."""
    return _COMPOUND.sub(_blanked, hide_enclosed(text))


def _blanked(found: re.Match[str]) -> str:
    return "_" * len(found[0])


def ends_in_abbreviation(text: str) -> bool:
    """Whether a full stop after this text would be part of its last word."""
    last = _LAST_WORD.search(text[-12:])
    word = last[0] if last else ""
    is_dotted = word[-2:-1] == "." and word[-1].isalpha()
    return is_dotted or word.lower() in phrases("abbreviations name_endings et_cetera")


def without_stop(text: str) -> str:
    if text.endswith((".", "。")) and not (text.endswith("..") or ends_in_abbreviation(text[:-1])):
        return text[:-1]
    # After a capital, the mark may be part of a name, as in "Yahoo!".
    is_exclaimed = text.count("!") == 1 and text.rpartition(" ")[2].islower()
    return text.removesuffix("!") if is_exclaimed else text


def split_items(text: str, *, is_sentence: bool = False, is_closed: bool = False) -> list[str]:
    """The items in `text`.

    In a sentence, the last two may be joined by "and" alone. `is_closed` says that the text is
    known not to be cut off.
    """
    written, text = text, without_stop(text)
    is_spaced = _SPACED.search(text) is not None
    found = list(pieces(text, is_spaced=is_spaced))
    is_dangling = not (found[-1].text or found[-1].is_quoted)
    is_cut = is_dangling or (text == written and _awaits_item(found))
    if (is_cut or any(piece.is_open for piece in found)) and not is_closed:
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


def _awaits_item(found: list[Piece]) -> bool:
    """Whether a row ends in "and", and no other item does. "axis y" and the code "et" do not."""
    ends = (not each.is_quoted and _ENDS_IN_CONJUNCTION.search(each.text) for each in found[::-1])
    return len(found) > 1 and bool(next(ends)) and not any(ends)


def _check(found: list[Piece], text: str, *, is_spaced: bool) -> None:
    if not found:
        raise OutputParserException("expected a list, found no items")
    visible = hide_enclosed(text)
    joined = _COMMA_IN_NUMBER if is_spaced else _ONE_NUMBER
    if doubt := joined.search(visible) or _DAY_AND_YEAR.search(visible):
        raise _doubtful_comma(doubt[0])
    for index, piece in enumerate(found):
        if piece.is_quoted:
            continue
        word = piece.text.lower().rstrip(".")
        if not word or word in phrases("et_cetera") or piece.text.endswith(("...", "…")):
            raise OutputParserException(f"expected an item, found {excerpt(piece.text)}")
        if piece.is_open or (index and word in phrases("name_endings")):
            raise _doubtful_comma(piece.text)


def _doubtful_comma(text: str) -> AmbiguousReplyError:
    return AmbiguousReplyError(f"the comma at {excerpt(text)} may be part of an item; use quotes")


def _split_final(final: str, others: list[str], *, is_sentence: bool) -> list[str]:
    """The last piece as one item, or as two where a conjunction stands in for a comma."""
    visible = hide_compounds(final)
    if others and _ET_CETERA.search(visible):
        raise AmbiguousReplyError(f"{excerpt(final)} may be an item, or stand for more; use quotes")
    conjunctions = [*_CONJUNCTION.finditer(visible.rstrip())]
    words = {each[0] for each in conjunctions if each[0].islower()}
    usual = {word for word in words if any(f" {word} " in other for other in others)}
    joints = [each for each in conjunctions if _may_join(each, others, usual)]
    if not joints:
        return [final]
    first, last = final[: joints[0].start()].strip(), final[joints[0].end() :].strip()
    if others and not first and len(joints[0][0]) > 1:
        return [_unquoted(last)]
    is_quoted_pair = all(map(_WHOLE_QUOTED.fullmatch, (first, last))) and not others
    is_own_word = len(joints[0][0]) > 1 or joints[0].string[joints[0].end()] in " _"
    if len(joints) == 1 and first and is_own_word and (is_sentence or is_quoted_pair):
        return [_unquoted(first), _unquoted(last)]
    if others and not first and joints[0][0] == "&":
        return [last]
    raise AmbiguousReplyError(f"{excerpt(final)} may be one item or two; use commas or quotes")


def _may_join(conjunction: re.Match[str], others: list[str], usual: set[str]) -> bool:
    """Whether a conjunction may part two items. One that the others hold too is part of a name."""
    word, text, (start, end) = conjunction[0], conjunction.string, conjunction.span()
    if word != word.lower() or end == len(text):
        return False
    if word.islower() or word == "&":
        is_inner = text[start - 1] == " " and word != "&"
        return text[end] == " " and (not start or (is_inner and word not in usual))
    return bool(others)


def _unquoted(text: str) -> str:
    if not _WHOLE_QUOTED.fullmatch(text):
        return text
    return text[1:-1].replace(text[-1] * 2, text[-1])
