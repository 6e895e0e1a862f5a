"""Tells the sentences on a line from the items on it."""

import re
from typing import NamedTuple

from parsewright.language import WordPattern, phrases
from parsewright.text import words
from parsewright_kit.lists.commas import (
    COMMAS,
    SEPARATOR,
    ends_in_abbreviation,
    hide_compounds,
    hide_enclosed,
)

_STOPS = (".", "!", "?", "。", "！", "？", "～", "؟")
_COLON = re.compile(r":[*_]*+(?=\s)|：[*_]*+")
_SENTENCE_END = re.compile(r"[.!?](?= +[A-ZÀ-ÞА-Я¡¿])|[.!?](?= +[^\x00-\u052f])|[。！？](?=.)")
_FIRST_STOP = re.compile("[.!?] |[。！？]")
_WORD = re.compile(r"[\w'-]+")
_LONGEST_LEAD = 300

_ASSENT = WordPattern(r"\W*+[:assent:] ?[.!,。！，]\W*+")
_VALEDICTION = WordPattern("[:valedictions:],")
_NOTE = WordPattern(r"\W*[:notes:]\W{0,2}[:：]")
_NOTHING = WordPattern(r"\W*+(?:[:nothing:]|[:no_items:].{0,80}|)\W*+")
_REMARK = WordPattern(r" *+[:remarks:]")
_SENTENCE_MARK = WordPattern("[:sentence_marks:]")
_INTRODUCTION = WordPattern(
    r"(?<!\S)(?=[a-zß-ÿа-я])[:copulas introducing:]|(?![A-Za-z])[:introducing:]"
)
_LIST_NAME = WordPattern(
    r"(?:(?:[:final articles:] )?[:answer verdicts result topics list_names:]"
    r"|.* (?=[a-z])[:list_names answer result:]|.* [a-z]++(?<=s))(?: \(.*\))?"
    r"|[^\x00-\u052f]{1,20}(?<![》」])"
)
_SENTENCE_LEAD = WordPattern(
    r"(?=[A-ZÀ-ÞА-Я])[:articles determiners:][^,:\"]{0,100}? [:listing:] "
    r"(?![:negations articles fillers determiners:]|\w++ [:on ranges reasons within citing:] )"
    rf"|[^{COMMAS}：\x00-\u052f]{{2,30}}?[:listing:]"
)
_MAY_LEAD = WordPattern(rf"[^{COMMAS}]+?(?![\x00-\u052f])[:copulas yields topic_marks:][^{COMMAS}]")
_CLOSING_WORDS = WordPattern(
    rf"(?:[{COMMAS};—–(]| -) ?(?:(?=[a-zI]|[^\x00-\u052f])[:farewells:]|[:and_more:]\)?[.!。]?\Z)"
    r"|(?![\x00-\u052f])[:and_more:][。！]?\Z"
)
_EMOJI = re.compile("[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]")
# Stars, ticks and the like may be data.
_EMOJI_ENDING = re.compile(
    "(?<=[ .!。！])[☺✨❤\U0001f300-\U0001f6ff\U0001f900-\U0001faff\ufe0f\u200d ]++"
)


class Lead(NamedTuple):
    """The words before a line's first item."""

    end: int = 0
    is_sentence: bool = False
    """The items go on as part of it: "The colours are red, green and blue"."""
    is_doubtful: bool = False
    """It may as well be the start of the first item: "Star Wars: A New Hope"."""


def find_lead(line: str) -> Lead:
    visible = hide_enclosed(line[: _LONGEST_LEAD * 2])
    colons = list(_COLON.finditer(visible))
    if colons and colons[0].start() <= _LONGEST_LEAD and (lead := _before_colon(line, colons)):
        return lead
    start = 0
    if (stop := _FIRST_STOP.search(visible)) and is_chatter(line[: stop.end()]):
        start = stop.end()
    if sentence := _SENTENCE_LEAD.match(line, start):
        return Lead(sentence.end(), is_sentence=True)
    # With no spaces, a verb cannot be told from a part of the first item.
    may_lead = not line.isascii() and _MAY_LEAD.match(hide_compounds(line[:60]), start)
    return Lead(start, is_doubtful=bool(may_lead))


def _before_colon(line: str, colons: list[re.Match[str]]) -> Lead | None:
    before, end = line[: colons[0].start()].strip("*_# "), colons[0].end()
    if is_chatter(before + ":") or _INTRODUCTION.search(before):
        return Lead(end)
    if len(colons) > 1:
        return None
    if SEPARATOR.search(colons[0].string, 0, end):
        last_word = before.rpartition(" ")[2]
        return None if last_word[:1].isupper() or last_word.isdigit() else Lead(is_doubtful=True)
    is_title = line[end:].lstrip()[:1].islower() and before[:1].isupper()
    is_label = is_title or line.startswith("**") or _LIST_NAME.fullmatch(before)
    return Lead(end) if is_label else Lead(is_doubtful=True)


def without_sign_off(text: str) -> str:
    """The text up to any words that only talk to the reader or remark on it."""
    for stop in _SENTENCE_END.finditer(text):
        sequel = text[stop.end() : stop.end() + 80]
        if is_chatter(sequel) or _REMARK.match(sequel):
            text = text[: stop.end()]
            break
    # An emoji that no other item has only decorates the line.
    if (emoji := _EMOJI.search(text)) and _EMOJI_ENDING.fullmatch(text, emoji.start()):
        rest = text[: emoji.start()].rstrip()
        text = rest if SEPARATOR.search(rest) and not SEPARATOR.match(rest[-1]) else text
    closing = _CLOSING_WORDS.search(text)
    if closing and SEPARATOR.search(text, 0, closing.start()):
        return text[: closing.start()].rstrip()
    return text


def is_chatter(text: str) -> bool:
    text = text[:200]
    return bool(words.CHATTER.match(text) or _ASSENT.fullmatch(text) or is_valediction(text))


def is_valediction(line: str) -> bool:
    """Whether a line closes a letter, so that the next is a signature."""
    return _VALEDICTION.fullmatch(line) is not None


def is_heading(line: str) -> bool:
    """Whether a line announces what comes below it."""
    is_bold = line.startswith("**") and line.endswith("**") and line.count("**") == 2
    return (
        line.rstrip("*_").endswith((":", "："))
        or line.lstrip("#").startswith(" ")
        or (is_bold and not SEPARATOR.search(line))
    )


def is_note(line: str) -> bool:
    return _NOTE.match(line) is not None


def ends_as_sentence(line: str) -> bool:
    return line.rstrip("*_\"”'’)»」 ").endswith(_STOPS)


def is_prose(text: str) -> bool:
    """Whether this reads as a sentence, or says that there is nothing to list."""
    visible = hide_enclosed(text).rstrip("*_")
    clauses = [_WORD.findall(part) for part in SEPARATOR.split(visible.replace("’", "'"))]
    clauses = [clause for clause in clauses if clause]
    if _NOTHING.fullmatch(text[:100]):
        return True
    if not clauses:
        return False
    if is_chatter(text) and not (SEPARATOR.match(text, len(clauses[0][0])) and len(clauses) > 2):
        return True
    if any(map(_is_statement, clauses)) or has_inner_stop(visible):
        return True
    return _is_exchange(clauses, visible) or (
        visible.endswith(_STOPS) and _is_sentence(clauses, visible)
    )


def may_be_sentence(piece: str) -> bool:
    """Whether a piece between commas has any sign of being more than an item."""
    visible = hide_enclosed(piece)
    found = _WORD.findall(visible.lower().replace("’", "'"))
    return bool(
        (found and found[0] in phrases("and or contrasts"))
        or not phrases("verbs").isdisjoint(found)
        or (len(found) > 1 and found[0] in phrases("statement_openers"))
        or is_chatter(piece)
        or _SENTENCE_MARK.search(visible)
        or _CLOSING_WORDS.search(f",{piece}")
        or _COLON.search(visible + " ")
        or _SENTENCE_END.search(visible)
        or ";" in visible
    )


def _is_statement(clause: list[str]) -> bool:
    """Titles capitalise their verbs, so only words in lower case count."""
    if len(clause) < 2:
        return False
    opens_with_subject = (
        clause[0].lower() in phrases("statement_openers") and not clause[0][1:].isupper()
    )
    has_verb = not phrases("verbs").isdisjoint(clause[1:-1])
    return (
        has_verb
        or (opens_with_subject and clause[1].islower())
        or clause[0] in phrases("contrasts")
    )


def _is_exchange(clauses: list[list[str]], text: str) -> bool:
    """As in "Well, hard to say", "none apply, sorry", and clauses in a script with no spaces."""
    if not text.isascii():
        marked = sum(bool(_SENTENCE_MARK.search(" ".join(clause))) for clause in clauses)
        if marked and (text.endswith(_STOPS) or "，" in text or marked * 2 > len(clauses)):
            return True
        if _SENTENCE_MARK.match(text):
            return True
    if len(clauses) != 2:
        return False
    first, second = clauses
    is_greeting = first[0].lower() in phrases("interjections assent") and first[0].istitle()
    goes_on = second[0].islower() and (len(second) > 1 or text.endswith(_STOPS))
    return (is_greeting and goes_on) or second[0] in phrases("regrets softeners")


def _is_sentence(clauses: list[list[str]], text: str) -> bool:
    """For text that ends in a stop. This goes by shape, and so serves any language."""
    first, *others = clauses
    if not others:
        return len(first) > 2 or text[-1] not in ".。" or len(first[0]) > 20
    longest = max(map(len, others))
    is_sentence_case = first[0][0].isupper() and others[0][0][0].islower()
    is_two_clauses = len(others) == 1 and (longest > 1 or len(first) > 1)
    is_uncased = not (first[0][0].isupper() or first[0][0].islower() or first[0][0].isdigit())
    return (
        len(first) > longest + 2
        or (first[0].lower() in phrases("interjections assent clause_openers") and longest > 1)
        or (is_sentence_case and (is_two_clauses or (longest > 2 and text[-1] != ".")))
        or (is_uncased and longest > 1 and len(others) == 1)
    )


def has_inner_stop(text: str) -> bool:
    for stop in _SENTENCE_END.finditer(text):
        before = text[max(0, stop.start() - 12) : stop.start()]
        is_initial = before[-1:].isupper() and not before[-2:-1].isalpha()
        if not (is_initial or ends_in_abbreviation(before)):
            return True
    return False
