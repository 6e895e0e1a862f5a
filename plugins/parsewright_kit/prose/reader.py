"""Finds the slot in which a short answer stands, and reads only that."""

import re
from typing import Any

from parsewright import NOTHING, Explanation, Mend, OutputParserException, TruncatedReplyError
from parsewright.language import WordPattern, phrases
from parsewright.manager import from_plugins
from parsewright.text import Answer, unwrap
from parsewright_kit.prose.afterwards import check_closing, unless_taken_back
from parsewright_kit.prose.in_json import text_in_json
from parsewright_kit.prose.marked import read_marked
from parsewright_kit.prose.markers import is_cut_in_box
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.search import WordSearch
from parsewright_kit.prose.sentences import ONLY_VALUE
from parsewright_kit.prose.spelling import Mention, Objection, Spelling
from parsewright_kit.prose.unmarked import read_unmarked

_NEXT_QUESTION = WordPattern(
    r"\n[^\w\n]*+(?=[^\n:：]{1,24}+[:：])[:question:](?: ?\d++)?[*_]*+[:：]"
)
_NO_MORE_WORDS = re.compile(r"(?:</?\w++>|\W)*+")
_INABILITY = WordPattern("[:inability requests:]")
_LABELLED_ASIDE = WordPattern(rf"[:asides:] ?[:：]\s*+{ONLY_VALUE.source}")


def read_short_answer(
    answer: Answer, spelling: Spelling, language: str = "en", label: str | None = None
) -> Explanation[Any]:
    """The value that an answer gives. With a label, only that marker or a bare reply counts."""
    text = answer.text.strip()
    start = answer.text.find(text[:1])
    end = start + len(text)
    if answer.ending == "cut" and not spelling.is_complete(text):
        answer.require_ending()
    if len(text) <= spelling.longest:
        if found := spelling.exact(text):
            return _explained(found, start, end, "answer spelt another way" * found.is_faint)
        if (inner := unwrap(text)) != text and (found := spelling.exact(inner)):
            return _explained(found, start, end, "answer spelt another way")
    if (inner := text_in_json(answer, text, label)) is not NOTHING:
        try:
            value = read_short_answer(Answer(inner), spelling, language).value
        except OutputParserException as error:
            error.offset = start
            raise
        return Explanation(value, (start, end), [Mend("answer found in JSON", start)])
    if answer.ending != "stopped" and is_cut_in_box(text):
        raise TruncatedReplyError("the reply ends inside a box", partial=text, offset=end)
    try:
        found = _own_answer(Passage(answer.text, start, end, spelling, language), answer, label)
    except Objection as objection:
        raise objection.as_error(answer.text, spelling.expected) from None
    spelling.confirm(found, answer.text)
    is_whole = found.start == start and found.end == end
    mend = "answer spelt another way" if is_whole else "answer found in prose"
    return _explained(found, found.start, found.end, mend)


def _explained(found: Mention, start: int, end: int, mend: str) -> Explanation[Any]:
    if found.error:
        found.error.offset = start
        raise found.error
    return Explanation(found.value, (start, end), [Mend(mend, start)] if mend else [])


def _own_answer(passage: Passage, answer: Answer, label: str | None) -> Mention:
    """After its answer, a model may run on with a question of its own."""
    if question := _NEXT_QUESTION.search(passage.text, passage.start, passage.end):
        own = passage.part(passage.start, question.start())
        if found := _strongest(own, answer, label):
            return _as_it_stands(found, own, answer, label)
    if found := _strongest(passage, answer, label):
        return _as_it_stands(found, passage, answer, label)
    raise answer.lacks(passage.spelling.expected)


def _strongest(passage: Passage, answer: Answer, label: str | None) -> Mention | None:
    """The slots, in their order of strength. A reply that is only the value has no marker."""
    found = read_marked(passage, label) or _whole(passage, label)
    if found or label or _cannot_answer(passage):
        return found
    return read_unmarked(passage, answer)


def _cannot_answer(passage: Passage) -> bool:
    hits = _inabilities().hits(passage.text, passage.start, passage.end)
    return any(_INABILITY.match(passage.text, place, passage.end) for _, place, _ in hits)


@from_plugins
def _inabilities() -> WordSearch:
    return WordSearch(phrases("inability requests"))


def _whole(passage: Passage, label: str | None) -> Mention | None:
    is_short = passage.end - passage.start <= passage.spelling.longest
    sentences = passage.sentences() if is_short else []
    if len(sentences) != 1:
        return None
    is_labelled = (
        not label and sentences[0].has_colon and _LABELLED_ASIDE.fullmatch(sentences[0].text)
    )
    return sentences[0].mentions[0] if sentences[0].is_only_value or is_labelled else None


def _as_it_stands(found: Mention, passage: Passage, answer: Answer, label: str | None) -> Mention:
    """The answer once the rest of the reply has been said."""
    if _NO_MORE_WORDS.fullmatch(passage.text, found.end, passage.end):
        return found
    found = unless_taken_back(found, passage, lambda rest: _strongest(rest, answer, label))
    if not label:
        check_closing(found, passage)
    return found
