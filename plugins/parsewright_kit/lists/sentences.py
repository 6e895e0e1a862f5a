"""Tells the talk on a line from the items on it."""

import re
from typing import NamedTuple

from parsewright.text.words import CHATTER
from parsewright_kit.lists import words
from parsewright_kit.lists.commas import SEPARATOR, ends_in_abbreviation, hide_enclosed

_COLON = re.compile(r":[*_]*+(?=\s)|：[*_]*+")
_SENTENCE_END = re.compile(r"[.!?](?= +[A-Z])|[。！？](?=.)")
_FIRST_STOP = re.compile("[.!?] |[。！？]")
_STOPS = (".", "!", "?", "。", "！", "？", "～")
_WORD = re.compile(r"[\w'-]+")
_LONGEST_LEAD = 300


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
    if colons and colons[0].start() <= _LONGEST_LEAD:
        before, end = line[: colons[0].start()].strip("*_# "), colons[0].end()
        if is_chatter(before + ":") or words.INTRODUCTION.search(before):
            return Lead(end)
        if len(colons) == 1 and not SEPARATOR.search(visible, 0, end):
            is_title = line[end:].lstrip()[:1].islower() and before[:1].isupper()
            is_label = is_title or line.startswith("**") or words.LABEL.fullmatch(before)
            return Lead(end) if is_label else Lead(is_doubtful=True)
        if len(colons) == 1 and before.rpartition(" ")[2].islower():
            return Lead(is_doubtful=True)
    start = 0
    if (stop := _FIRST_STOP.search(visible)) and is_chatter(line[: stop.end()]):
        start = stop.end()
    if sentence := words.SENTENCE_LEAD.match(line, start):
        return Lead(sentence.end(), is_sentence=True)
    return Lead(start)


def without_sign_off(text: str) -> str:
    """The text up to any words that only talk to the reader or remark on it."""
    for stop in _SENTENCE_END.finditer(text):
        sequel = text[stop.end() : stop.end() + 80]
        if is_chatter(sequel) or words.REMARK.match(sequel):
            text = text[: stop.end()]
            break
    # An emoji that no other item has only decorates the line.
    if (emoji := words.EMOJI.search(text)) and words.EMOJI_ENDING.fullmatch(text, emoji.start()):
        rest = text[: emoji.start()].rstrip()
        text = rest if SEPARATOR.search(rest) and not SEPARATOR.match(rest[-1]) else text
    tail = words.TAIL.search(text)
    if tail and SEPARATOR.search(text, 0, tail.start()):
        return text[: tail.start()].rstrip()
    return text


def is_chatter(text: str) -> bool:
    return bool(
        CHATTER.match(text[:200]) or words.ASSENT.fullmatch(text[:200]) or is_valediction(text)
    )


def is_valediction(line: str) -> bool:
    """Whether a line closes a letter, so that the next is a signature."""
    return words.VALEDICTION.fullmatch(line) is not None


def is_heading(line: str) -> bool:
    """Whether a line announces what comes below it."""
    is_bold = line.startswith("**") and line.endswith("**") and line.count("**") == 2
    return (
        line.rstrip("*_").endswith((":", "："))
        or line.lstrip("#").startswith(" ")
        or (is_bold and not SEPARATOR.search(line))
    )


def is_preliminary(line: str) -> bool:
    """Whether the list below this line holds the model's own questions or plan."""
    last_sentence = _FIRST_STOP.split(line[-200:].rstrip("。！？"))[-1]
    return words.PRELIMINARY.search(last_sentence) is not None


def may_be_sentence(line: str) -> bool:
    """Whether a line's commas may as well stand between clauses."""
    has_clauses = len(SEPARATOR.findall(line)) == 1 or "，" in line
    return has_clauses and "、" not in line and line.endswith(_STOPS)


def is_prose(text: str) -> bool:
    """Whether this reads as a sentence, rather than as items."""
    visible = hide_enclosed(text).rstrip("*_")
    clauses = [_WORD.findall(part) for part in SEPARATOR.split(visible.replace("’", "'"))]
    clauses = [clause for clause in clauses if clause]
    if not clauses:
        return False
    if is_chatter(text) and not SEPARATOR.match(text, len(clauses[0][0])):
        return True
    if any(map(_is_statement, clauses)) or _has_inner_stop(visible):
        return True
    if len(clauses) == 2 and clauses[1][0] in words.REGRETS:
        return True
    chinese_talk = sum(bool(words.CHINESE_TALK.search(clause[0])) for clause in clauses)
    if "，" in visible and chinese_talk * 2 >= len(clauses):
        return True
    if len(clauses) == 2 and clauses[0][0].lower() in words.INTERJECTIONS:
        is_greeting = clauses[0][0].istitle() and clauses[1][0].islower()
        if is_greeting and (len(clauses[1]) > 1 or visible.endswith(_STOPS)):
            return True
    if not visible.endswith(_STOPS):
        return False
    if words.CHINESE_TALK.search(visible):
        return True
    first, *others = clauses
    if not others:
        return len(first) > 2 or visible[-1] not in ".。" or len(first[0]) > 20
    longest = max(map(len, others))
    is_sentence_case = first[0][0].isupper() and others[0][0][0].islower()
    return (
        len(first) > longest + 2
        or (first[0].lower() in words.OPENERS and longest > 1)
        or (is_sentence_case and longest > 2 and (len(others) == 1 or visible[-1] != "."))
    )


def may_open_sentence(text: str) -> bool:
    """Whether the text before a line's first comma could begin an introduction."""
    found = _WORD.findall(text.lower())
    is_long = len(found) > 4 or words.CHINESE_OPENING.search(text) is not None
    return not found or found[0] in words.OPENERS or is_long or is_talk(text)


def is_talk(text: str) -> bool:
    """Whether a piece between commas has any sign of being more than an item."""
    visible = hide_enclosed(text)
    found = _WORD.findall(visible.lower().replace("’", "'"))
    return bool(
        (found and found[0] in words.CONJUNCTIONS)
        or not words.VERBS.isdisjoint(found)
        or (len(found) > 1 and found[0] in words.SUBJECTS)
        or is_chatter(text)
        or words.CHINESE_TALK.search(visible)
        or words.TAIL.search(f",{text}")
        or _COLON.search(visible + " ")
        or _SENTENCE_END.search(visible)
        or ";" in visible
    )


def _is_statement(clause: list[str]) -> bool:
    """Titles capitalise their verbs, so only words in lower case count."""
    if len(clause) < 2:
        return words.CHINESE_STATEMENT.match(clause[0]) is not None
    opens_with_subject = clause[0].lower() in words.SUBJECTS and not clause[0][1:].isupper()
    has_verb = len(clause) > 2 and not words.VERBS.isdisjoint(clause[1:-1])
    return has_verb or (opens_with_subject and clause[1].islower()) or clause[0] == "but"


def _has_inner_stop(text: str) -> bool:
    for stop in _SENTENCE_END.finditer(text):
        before = text[max(0, stop.start() - 12) : stop.start()]
        is_initial = before[-1:].isupper() and not before[-2:-1].isalpha()
        if not (is_initial or ends_in_abbreviation(before)):
            return True
    return False
