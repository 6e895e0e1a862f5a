"""Whether a sentence asserts a value.

A value counts only if the words just before or after it are known to assert it, nothing in
its clause denies or doubts it, and what follows leaves it as it is.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from parsewright.language import LowerCasePattern, lowered
from parsewright_kit.prose.cues import Cues, cues_for
from parsewright_kit.prose.languages import is_in_alphabet
from parsewright_kit.prose.sentences import STRESSED, VALUE, Sentence
from parsewright_kit.prose.spelling import Mention, Objection, Spelling, agree

_REACH = 80
_LONGEST_LINK = 48
_MOST_VALUES = 24
_ASIDE = re.compile(rf"(?<=\S)\s*+[(（](?![\s{STRESSED}]*+{VALUE}\s*+[)）])([^()（）]*+)[)）]")
_EXAMPLES = LowerCasePattern("[:examples:]")
_ENDS = re.compile(r"\W*")
_ONLY_SIGNS = re.compile(r"[^\w:：–—-]*+(?:-+>\s*+)?")
_ASKS_OR_LABELS = re.compile(r"\s*+(?:[?？]|[:：]\s*+\S*+\Z)")
_WORD_NEXT = re.compile(r"(?:[\s)]*+|-)([^\W\d]++)")


class Link(Enum):
    """What ties a value to its sentence."""

    VERDICT = auto()
    """The speaker chooses or endorses it, or it opens its slot."""
    EQUALS = auto()
    COPULA = auto()
    IMPRESSION = auto()
    VERB = auto()
    PLACE = auto()
    """As in "It fell in 1989", where the sentence must end with the value."""
    CONTEXT = auto()
    """It alone is stressed, or it is the only number in a sentence that gives the answer."""


class Assertion(NamedTuple):
    mention: Mention
    is_verdict: bool
    """The sentence concludes, chooses or stresses the value, and so is more than working."""
    is_chosen: bool


@dataclass(slots=True)
class _Place:
    """One value of a sentence, and the text on each side of it, in lower case."""

    mention: Mention
    sentence: str
    """As it was written."""
    lead: str
    tail: str
    earlier: list[Mention]
    later: list[Mention]
    link: Link | None = None

    @property
    def is_stressed(self) -> bool:
        return self.lead.endswith(STRESSED) and (self.lead + self.tail).count(STRESSED) == 1


def is_own_statement(lead: str, language: str | None) -> bool:
    """Whether the start of a sentence leaves "the answer is" as the speaker's own."""
    cues, lead = cues_for(language or "", ""), lowered(lead)
    if not cues.own_voice.search(lead[-_REACH:]):
        return False
    clause = _clause(lead, cues)
    # In "Since the question asks for it, …", what is reported ends with the reason.
    reported = clause if cues.opening_reason.match(lead) else lead
    return not _is_doubted(reported, clause, cues, of_number=False)


def is_example(lead: str) -> bool:
    """Whether the last clause of a sentence's start, in any language, gives an example."""
    examples = _EXAMPLES.split(lowered(lead))
    return len(examples) > 1 and not cues_for(None, "").clause_break.search(examples[-1])


def may_open(sentence: Sentence) -> bool:
    """Whether, in some language, nothing that matters stands before a sentence's first value."""
    lead = lowered(sentence.text.partition(VALUE)[0])
    return cues_for(None, "").no_lead.fullmatch(lead) is not None


def _clause(lead: str, cues: Cues) -> str:
    return cues.clause_break.split(lead[-3 * _REACH :])[-1]


def _is_doubted(lead: str, clause: str, cues: Cues, *, of_number: bool) -> bool:
    """Whether the start of a sentence denies, doubts or only reports what comes next."""
    if cues.hedge.search(clause):
        return True
    # In "the number of days that were not warm is 3", the negation is part of the subject.
    if of_number and cues.topic_subject.match(clause):
        return False
    return bool(cues.doubt.search(clause) or cues.hearsay.search(lead))


class Judge:
    """Judges the sentences of one language, or with None those of a language with no table."""

    def __init__(self, spelling: Spelling, language: str | None) -> None:
        self._is_worked_out = spelling.is_worked_out
        self._language = language
        self._cues = cues_for(language or "", spelling.links)

    def asserted(self, sentence: Sentence, *, is_slot: bool = False) -> Assertion | None:
        """What a sentence asserts. In a slot, a value may stand with no words before it."""
        if sentence.is_question or len(sentence.mentions) > _MOST_VALUES:
            return None
        places, text = self._places(sentence), lowered(sentence.text)
        concludes = self._cues.conclusion.match(text) is not None
        is_framed = (is_slot or concludes) and sum(not p.mention.is_faint for p in places) == 1
        linked = []
        for place in places:
            place.link = self._link(place, is_slot=is_slot, is_framed=is_framed)
            if place.link and self._holds(place):
                linked.append(place)
        if not linked:
            return None
        while linked[0].mention.is_faint and not linked[-1].mention.is_faint:
            del linked[0]
        chosen = self._last_word(linked, places) if len(places) > 1 else linked[0]
        self._check_tail(chosen)
        names_topic = not self._is_worked_out and self._cues.topic_subject.match(text)
        is_verdict = concludes or names_topic or chosen.link is Link.VERDICT or chosen.is_stressed
        return Assertion(chosen.mention, bool(is_verdict), chosen.link is Link.VERDICT)

    def opening(self, sentence: Sentence) -> Mention | None:
        """The value that opens a sentence and is a statement by itself, as in "No, it is not"."""
        lead, _, tail = lowered(sentence.text).partition(VALUE)
        first, *later = sentence.mentions
        cues = self._cues
        if not cues.no_lead.fullmatch(lead) or _ASKS_OR_LABELS.match(tail):
            return None
        if first.is_heading:
            stands = not cues.predicate.match(sentence.text, len(lead) + 1)
        else:
            stands = bool(cues.ending.match(tail) or cues.new_clause.match(tail))
        try:
            self._check_unchanged(_Place(first, sentence.text, lead, tail, [], later))
        except Objection:
            return None
        return first if stands else None

    def _places(self, sentence: Sentence) -> list[_Place]:
        """What is in brackets is left out, unless it offers another value."""
        cues, text, mentions = self._cues, sentence.text, sentence.mentions.copy()
        asides = [*_ASIDE.finditer(text)] if "(" in text or "（" in text else []
        for aside in reversed(asides):
            inner = lowered(aside[1])
            if not (cues.alternative.match(inner) or cues.named_option.fullmatch(inner)):
                first = text.count(VALUE, 0, aside.start())
                del mentions[first : first + aside[0].count(VALUE)]
                text = text[: aside.start()] + text[aside.end() :]
        places = []
        position, lower = -1, lowered(text)
        for index, mention in enumerate(mentions):
            position = text.index(VALUE, position + 1)
            lead, tail = lower[:position], lower[position + 1 :]
            earlier, later = mentions[:index], mentions[index + 1 :]
            places.append(_Place(mention, text, lead, tail, earlier, later))
        return places

    def _link(self, place: _Place, *, is_slot: bool, is_framed: bool) -> Link | None:
        cues, lead = self._cues, place.lead
        if is_slot and cues.no_lead.fullmatch(lead):
            return Link.VERDICT
        # No link reaches back past another value.
        if found := cues.link.search(lead, max(len(lead) - _LONGEST_LINK, lead.rfind(VALUE))):
            # "It is hard to call this positive" chooses nothing.
            is_infinitive = found["VERDICT"] and cues.infinitive.search(lead, 0, found.start())
            return None if is_infinitive else Link[found.lastgroup or ""]
        if cues.bound.search(place.sentence[: len(lead)][-_REACH:]) or self._language is None:
            return None
        if cues.endorsement.match(place.tail):
            return Link.VERDICT
        if cues.copula_after.match(place.tail):
            return Link.COPULA
        is_only_number = is_framed and self._is_worked_out and not place.mention.is_faint
        return Link.CONTEXT if is_only_number or place.is_stressed else None

    def _holds(self, place: _Place) -> bool:
        """Whether a link is meant: not denied, supposed, or said of something else."""
        if not place.lead.strip(STRESSED):
            return True
        cues, clause = self._cues, _clause(place.lead, self._cues)
        # A label here was no marker. "Her answer is 4" quotes one; "Her answer is wrong" gives one.
        is_quotable = self._is_worked_out or place.mention.end - place.mention.start <= len("(A)")
        label = cues.label_before.search(clause)
        is_doubted = _is_doubted(place.lead, clause, cues, of_number=self._is_worked_out)
        if is_doubted or (label and (is_quotable or label["article"])):
            return False
        if place.link is Link.PLACE and not place.is_stressed:
            is_only = VALUE not in place.lead and _ENDS.fullmatch(place.tail)
            return self._is_worked_out and bool(is_only) and not cues.speaker.search(clause)
        if cues.speaker.search(clause) and not (cues.belief.search(clause) or place.is_stressed):
            return False
        # Under a heading of its own, such as "Check:", an equation is working.
        if place.link is Link.EQUALS and cues.other_heading.match(place.lead):
            return False
        if place.link is Link.IMPRESSION and cues.contrast.search(place.tail):
            return False
        if not self._is_worked_out:
            return not cues.condition.search(place.lead)
        # Among several numbers, only "is" or "=" shows which one the sentence is about.
        in_clause = place.earlier[len(place.earlier) - clause.count(VALUE) :]
        is_first = all(mention.is_faint for mention in in_clause)
        return place.link is not Link.VERB or is_first or place.is_stressed

    def _last_word(self, linked: list[_Place], places: list[_Place]) -> _Place:
        """The asserted value that the others agree with, lead up to, or only explain."""
        cues, chosen = self._cues, linked[0]
        for place in linked[1:]:
            between = place.lead[len(chosen.lead) + 1 :]
            is_apart = cues.clause_break.search(between) or cues.conjunction.search(between)
            leads_on = cues.concluder.search(between) or (
                place.link is Link.EQUALS and not is_apart
            )
            if leads_on or place.is_stressed:
                chosen = place
            elif not (cues.reason.search(between) or agree(chosen.mention, place.mention)):
                raise Objection(chosen.mention, place.mention)
        for place in places[: places.index(chosen)][-1:]:
            is_joined = cues.joiner.fullmatch(chosen.lead, len(place.lead) + 1)
            if (
                is_joined
                and not cues.negation.search(place.lead)
                and not agree(place.mention, chosen.mention)
            ):
                raise Objection(place.mention, chosen.mention)
        return chosen

    def _check_tail(self, place: _Place) -> None:
        cues = self._cues
        if not place.tail.rstrip(".。"):
            return
        if endorsement := cues.endorsement.match(place.tail):
            place.tail = "," + place.tail[endorsement.end() :]
        self._check_unchanged(place)
        # In "(A) is wrong", the words speak of the option, and are not its text.
        is_heading = place.mention.is_heading
        if is_heading and not cues.copula_next.match(place.sentence, len(place.lead) + 1):
            return
        clause = cues.clause_break.split(cues.reason.split(place.tail, 1)[0], 1)[0]
        if cues.negation.search(clause) or cues.rejection.search(place.tail):
            raise Objection(place.mention, reason="the words after it deny it")
        if is_heading:
            return
        # A unit may follow a number, and a noun the option in "This is a billing dispute".
        is_attribute = cues.pronoun_subject.search(place.lead) or (
            place.is_stressed and cues.article.search(place.lead[:-1])
        )
        word = _WORD_NEXT.match(place.tail)
        is_native = word and is_in_alphabet(word[1], self._language)
        if not (
            (is_native and (self._is_worked_out or is_attribute)) or cues.ending.match(place.tail)
        ):
            raise Objection(place.mention, reason="the words after it are not understood")

    def _check_unchanged(self, place: _Place) -> None:
        """What follows must not offer another value or change this one."""
        cues, mention = self._cues, place.mention
        position = -1
        for other in place.later:
            position = place.tail.find(VALUE, position + 1)
            between = place.tail[:position]
            if self._is_rival(place, other, between) or self._restates(place, other, between):
                raise Objection(mention, other)
        if mention.is_heading:
            return
        own = cues.reason.split(place.tail, 1)[0]
        is_modified = self._is_worked_out and cues.modifier.match(
            place.sentence, len(place.lead) + 1
        )
        if is_modified or cues.alternative.match(own) or cues.condition.search(own):
            raise Objection(mention, reason="the words after it change it")

    def _is_rival(self, place: _Place, other: Mention, between: str) -> bool:
        """A slot never gives the first of several values."""
        cues, mention = self._cues, place.mention
        if agree(mention, other) or (mention.is_heading and not other.is_heading):
            return False
        is_alternative = cues.alternative.match(between + VALUE) and not cues.reason.search(between)
        if is_alternative or cues.joiner.fullmatch(between) or _ONLY_SIGNS.fullmatch(between):
            return True
        if cues.negation.search(_clause(between, cues)):
            return False
        if mention.is_heading and VALUE not in between and cues.conjunction.search(between[-8:]):
            return True
        if cues.contrast.search(between) or cues.endorsement.match(place.tail, len(between) + 1):
            return True
        if place.is_stressed and place.link and not cues.conjunction.search(between):
            return False
        is_mere_word = other.is_faint and cues.article.search(between)
        return self._is_worked_out and not (is_mere_word or cues.reason.search(between))

    def _restates(self, place: _Place, other: Mention, between: str) -> bool:
        """Whether the sentence ends by giving its answer again, as another value."""
        cues = self._cues
        if other is not place.later[-1] or agree(place.mention, other):
            return False
        if self._is_worked_out:
            return len(place.later) == 1 and cues.equated.search(place.tail) is not None
        # Before a word in lower case, the letter may be an initial, as in "E. coli".
        following = place.sentence[len(place.lead) + 1 :].lstrip()
        may_be_initial = place.mention.is_heading and following[:1].islower()
        if not (may_be_initial and _ENDS.fullmatch(place.tail, len(between) + 1)):
            return False
        is_given = "(" in between or cues.link.search(between[-_LONGEST_LINK:])
        return bool(is_given) and not cues.negation.search(_clause(between, cues))
