"""Finds the slot in which a short answer stands, and reads only that."""

from typing import Any

from parsewright import NOTHING, Explanation, Mend, OutputParserException, TruncatedReplyError
from parsewright.language import WordPattern
from parsewright.text import Answer, unwrap
from parsewright_kit.prose.afterwards import check_closing, unless_taken_back
from parsewright_kit.prose.in_json import text_in_json
from parsewright_kit.prose.landmarks import QUESTION, SECOND_THOUGHT, USUAL, landmarks_for
from parsewright_kit.prose.marked import read_marked
from parsewright_kit.prose.markers import is_cut_in_box
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.search import search_for
from parsewright_kit.prose.sentences import ONLY_VALUE
from parsewright_kit.prose.spelling import Mention, Objection, Spelling
from parsewright_kit.prose.unmarked import read_unmarked

_RESPELT = "answer spelt another way"
_ANY_MEND = (Mend(_RESPELT, 0),)
_NEXT_QUESTION = WordPattern(r"\n[^\w\n]*+[:question:](?: ?\d++)?[*_]*+[:：]")
_DECLINING = "inability requests"
_INABILITY = WordPattern(f"[:{_DECLINING}:]")
_LABELLED_ASIDE = WordPattern(rf"[:asides:] ?[:：]\s*+{ONLY_VALUE.source}")


def read_short_answer(
    answer: Answer, spelling: Spelling, language: str = "en", label: str | None = None
) -> Explanation[Any]:
    """The value that an answer gives. With a label, only that marker or a bare reply counts."""
    text = answer.text.strip()
    start = 0 if text is answer.text else answer.text.find(text[:1])
    end = start + len(text)
    if answer.ending == "cut" and not spelling.is_complete(text):
        answer.require_ending()
    if len(text) <= spelling.longest and (found := _exact(text, spelling)):
        return _explained(found, start, end, _RESPELT if found.is_faint else "")
    if "{" in text or (text and text[0] == '"'):
        if (inner := text_in_json(answer, text, label)) is not NOTHING:
            return _in_json(inner, spelling, language, (start, end))
        if answer.ending != "stopped" and is_cut_in_box(text):
            raise TruncatedReplyError("the reply ends inside a box", partial=text, offset=end)
    landmarks = USUAL.value if label is None else landmarks_for(label)
    hits = landmarks.search.hits(answer.text)
    passage = Passage(answer.text, start, end, spelling, language, landmarks, hits)
    try:
        found = _before_question(passage, answer) or _answer_in(passage, answer)
    except Objection as objection:
        raise objection.as_error(answer.text, spelling.expected) from None
    if found is None:
        raise answer.lacks(spelling.expected)
    spelling.confirm(found, answer.text)
    if not (answer.explaining or found.error):
        return Explanation(found.value, (found.start, found.end), _ANY_MEND)
    mend = _RESPELT if found.end - found.start == len(text) else "answer found in prose"
    return _explained(found, found.start, found.end, mend)


def _exact(text: str, spelling: Spelling) -> Mention | None:
    if found := spelling.exact(text):
        return found
    if (inner := unwrap(text)) != text and (found := spelling.exact(inner)):
        found.is_faint = True
    return found


def _in_json(
    text: str, spelling: Spelling, language: str, span: tuple[int, int]
) -> Explanation[Any]:
    try:
        value = read_short_answer(Answer(text), spelling, language).value
    except OutputParserException as error:
        error.offset = span[0]
        raise
    return Explanation(value, span, [Mend("answer found in JSON", span[0])])


def _explained(found: Mention, start: int, end: int, mend: str) -> Explanation[Any]:
    if found.error:
        found.error.offset = start
        raise found.error
    return Explanation(found.value, (start, end), [Mend(mend, start)] if mend else [])


def _before_question(passage: Passage, answer: Answer) -> Mention | None:
    """After its answer, a model may run on with a question of its own."""
    kinds, start = passage.landmarks.kinds, passage.start
    for opener, place, _ in passage.hits:
        if kinds[opener] is QUESTION:
            line, start = passage.text.rfind("\n", start, place), place
            if line >= 0 and _NEXT_QUESTION.match(passage.text, line, passage.end):
                return _answer_in(passage.part(passage.start, line), answer)
    return None


def _answer_in(passage: Passage, answer: Answer) -> Mention | None:
    """The value in the strongest slot, once the rest of the passage has been said."""
    found = read_marked(passage) or _without_marker(passage, answer)
    if found is None or found.is_last:
        return found
    if passage.has_any(SECOND_THOUGHT):
        found = unless_taken_back(
            found, passage, lambda rest: read_marked(rest) or _without_marker(rest, answer)
        )
    if not passage.landmarks.is_own:
        check_closing(found, passage)
    return found


def _without_marker(passage: Passage, answer: Answer) -> Mention | None:
    found = _whole(passage)
    if found or passage.landmarks.is_own or _cannot_answer(passage):
        return found
    return read_unmarked(passage, answer)


def _cannot_answer(passage: Passage) -> bool:
    text = passage.text[passage.start : passage.end]
    hits = search_for(_DECLINING).hits(text)
    return any(_INABILITY.match(text, place) for _, place, _ in hits)


def _whole(passage: Passage) -> Mention | None:
    is_short = passage.end - passage.start <= passage.spelling.longest
    sentences = passage.sentences() if is_short and passage.mentions() else []
    if len(sentences) != 1:
        return None
    is_labelled = (
        not passage.landmarks.is_own
        and sentences[0].has_colon
        and _LABELLED_ASIDE.fullmatch(sentences[0].text)
    )
    return sentences[0].mentions[0] if sentences[0].is_only_value or is_labelled else None
