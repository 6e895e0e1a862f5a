"""Finds the slot in which a short answer stands, and reads only that."""

from itertools import islice
from typing import Any

from parsewright import NOTHING, Explanation, Mend, OutputParserException, TruncatedReplyError
from parsewright.language import WordPattern
from parsewright.text import Answer, retractions, unwrap
from parsewright_kit.prose.in_json import text_in_json
from parsewright_kit.prose.marked import read_marked
from parsewright_kit.prose.markers import is_cut_in_box
from parsewright_kit.prose.passage import Passage
from parsewright_kit.prose.sentences import ONLY_VALUE
from parsewright_kit.prose.spelling import Mention, Objection, Spelling, agreed
from parsewright_kit.prose.unmarked import read_unmarked

_LONGEST_BARE_REPLY = 200
_MOST_SECOND_THOUGHTS = 8

_NEXT_QUESTION = WordPattern(r"\n[^\w\n]*+[:question:](?: ?\d++)?[*_]*+[:：]")
_CANNOT_ANSWER = WordPattern("[:inability requests:]")
_SECOND_THOUGHT = WordPattern(
    r"[.!,(—\n。！，][\s*_]*+(?P<words>[:hesitations retractions denials:])"
)
_DENIAL = WordPattern("[:denials:]")
_LABELLED_ASIDE = WordPattern(rf"[:asides:] ?[:：]\s*+{ONLY_VALUE.source}")


def read_short_answer(
    answer: Answer, spelling: Spelling, language: str = "en", label: str | None = None
) -> Explanation[Any]:
    """The value that an answer gives. With a label, only that marker or a bare reply counts."""
    text = answer.text.strip()
    start = answer.text.find(text)
    whole = (start, start + len(text))
    if answer.ending == "cut" and not spelling.is_complete(text):
        answer.require_ending()
    if found := spelling.exact(text):
        return _explained(found, whole, "answer spelt another way" if found.is_faint else None)
    if len(text) < _LONGEST_BARE_REPLY and (found := spelling.exact(unwrap(text))):
        return _explained(found, whole, "answer spelt another way")
    if (inner := text_in_json(answer, label)) is not NOTHING:
        try:
            value = read_short_answer(Answer(inner), spelling, language).value
        except OutputParserException as error:
            error.offset = start
            raise
        return Explanation(value, whole, [Mend("answer found in JSON", start)])
    if answer.ending != "stopped" and is_cut_in_box(text):
        raise TruncatedReplyError("the reply ends inside a box", partial=text, offset=whole[1])
    try:
        found = _Reader(answer, label).read(Passage(answer.text, *whole, spelling, language))
    except Objection as objection:
        raise objection.as_error(answer.text, spelling.expected) from None
    spelling.confirm(found, answer.text)
    span = (found.start, found.end)
    return _explained(
        found, span, "answer spelt another way" if span == whole else "answer found in prose"
    )


def _explained(found: Mention, span: tuple[int, int], mend: str | None) -> Explanation[Any]:
    if found.error:
        found.error.offset = span[0]
        raise found.error
    return Explanation(found.value, span, [Mend(mend, span[0])] if mend else [])


def _last_option(passage: Passage) -> Mention | None:
    """The option that a passage ends on. Numbers are too common there to tell anything."""
    end = passage.part(passage.end - _LONGEST_BARE_REPLY, passage.end)
    sentences = [] if passage.spelling.is_worked_out else end.sentences()
    return sentences[-1].mentions[-1] if sentences and sentences[-1].mentions else None


class _Reader:
    def __init__(self, answer: Answer, label: str | None) -> None:
        self._answer = answer
        self._label = label

    def read(self, passage: Passage) -> Mention:
        # After its answer, a model may run on with a question of its own.
        question = _NEXT_QUESTION.search(passage.text, passage.start, passage.end)
        own = [passage.part(passage.start, question.start())] if question else []
        for each in [*own, passage]:
            if found := self._strongest(each):
                return self._unless_taken_back(found, each)
        raise self._answer.lacks(passage.spelling.expected)

    def _strongest(self, passage: Passage) -> Mention | None:
        """The slots, in their order of strength."""
        if found := self._whole(passage) or read_marked(passage, self._label):
            return found
        if self._label or _CANNOT_ANSWER.search(passage.text, passage.start, passage.end):
            return None
        return read_unmarked(passage, is_refusal=self._answer.is_refusal)

    def _whole(self, passage: Passage) -> Mention | None:
        is_short = passage.end - passage.start < _LONGEST_BARE_REPLY
        sentences = passage.sentences() if is_short else []
        if len(sentences) != 1:
            return None
        is_labelled = not self._label and _LABELLED_ASIDE.fullmatch(sentences[0].text)
        return sentences[0].mentions[0] if sentences[0].is_only_value or is_labelled else None

    def _unless_taken_back(self, found: Mention, passage: Passage) -> Mention:
        """After "Wait", the reply must not give another value unless it withdraws this one."""
        text = passage.text
        thoughts = _SECOND_THOUGHT.finditer(text, found.end - 1, passage.end)
        for thought in islice(thoughts, _MOST_SECOND_THOUGHTS):
            # In "No. That is wrong", it is the question that is wrong.
            is_reply = _DENIAL.fullmatch(thought["words"]) and found.start < passage.start + 3
            if thought.start() < found.end - 1 or is_reply:
                continue
            rest = passage.part(thought.end() + 1, passage.end)
            later = self._strongest(rest)
            if not retractions.RETRACTION.match(text, thought.start("words")):
                agreed([found, later or _last_option(rest) or found])
            elif later is None:
                raise Objection(found, reason="the reply then takes it back")
            found = later or found
        return found
