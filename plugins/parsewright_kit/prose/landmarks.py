"""The words and signs that may matter anywhere in a reply, which one search finds."""

import re
from collections.abc import Iterable
from itertools import filterfalse

from parsewright.language import WordPattern, phrases
from parsewright.manager import from_plugins
from parsewright.phrases import is_spaced
from parsewright_kit.prose.labels import NAME_PARTS
from parsewright_kit.prose.search import WordSearch, beginnings

_SIGNS = ("\\boxed", "\\fbox", "[[", "####", "\nA: ")
_LABELS = ("answer verdicts scores", "overall", "final", "option_names", "topics")
_AFTER_NAME = ">]】*_ \r\n(（\"':：=,"
_AFTER_QUESTION = ":：*_ 0123456789０１２３４５６７８９"

_IN_BRACKETS = r"[(（][^()（）\n]{1,40}[)）]"
# `re` passes over an alternative at a glance, but must try what is optional.
_CONNECTOR = (
    r"(?:>(?P<tag>)[*:：]*+|\](?P<bracket>)[*:：]*+|】(?P<lenticular>)[*:：]*+"
    rf"|(?:| [:about:](?: [\w'’-]++){{1,12}}?)(?:|{_IN_BRACKETS}| {_IN_BRACKETS})[*_\"']*+"
    r"(?:,?+ ?+[:copulas topic_marks:](?P<copula>)| ?(?:[:：]|=(?!=)| [-–—] )(?P<colon>))"
    r"|[*_ \r]*+(?=\n)(?P<heading>))"
)


class Landmarks:
    def __init__(self, label: str | None) -> None:
        """With a parser's own label, no other marker counts."""
        self.is_own = label is not None
        if label is None:
            name, markers = "[:answer verdicts scores overall option_names topics:]", _markers()
        else:
            name = r"(?<![^\W_])" * label.isascii() + f"(?i:{re.escape(label)})"
            markers = [(), [label], (), (), (), ()]
        self.label = WordPattern(
            rf"(?<!</)({name}(?:|(?: ?+[:{NAME_PARTS}:]){{1,2}}+)){_CONNECTOR}"
        )
        questions = _telling(beginnings("question"), _AFTER_QUESTION)
        thoughts = beginnings("hesitations retractions denials")
        self.search = WordSearch(*markers, questions, thoughts)

        # The rest are sets of the search's openers.
        self.signs, self.answers, overall, final, self.options, topics, *rest = self.search.groups
        self.questions, self.second_thoughts = rest
        self.strong = self.signs | self.answers | overall
        self.weak = self.options | topics
        """Names that are as a rule mere words."""
        self.markers = self.strong | self.weak
        self.final = final | overall
        self.weighty = self.final | self.answers
        """Words that give weight to a weak name after them."""


def _markers() -> list[Iterable[str]]:
    answers, overall, final, options, topics = map(beginnings, _LABELS)
    glued = {each[0] for each in phrases(f"copulas topic_marks {NAME_PARTS}")}
    connectors = {*_AFTER_NAME, *filterfalse(is_spaced, glued)}
    return [_SIGNS, answers, overall, final, _telling(options, connectors), topics]


def _telling(words: Iterable[str], followers: Iterable[str]) -> list[str]:
    """A word as short as "Q" or "选项" would be found everywhere, so what follows is sought too."""
    return [word + end for word in words for end in (followers if len(word) < 3 else [""])]


landmarks_for = from_plugins(Landmarks)
