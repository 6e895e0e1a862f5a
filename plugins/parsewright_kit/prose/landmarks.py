"""The words and signs that may matter anywhere in a reply, which one search finds."""

import re
from collections.abc import Iterable

from parsewright.language import WordPattern, phrases
from parsewright.manager import from_plugins
from parsewright_kit.prose.labels import NAME_PARTS
from parsewright_kit.prose.search import WordSearch

_SIGNS = ("\\boxed", "\\fbox", "[[", "####", "\nA: ")
_LABELS = ("answer verdicts scores", "overall", "final", "option_names", "topics")
# Alone, a word as short as "Q" would be found everywhere.
_AFTER_QUESTION = ":：*_ 0123456789０１２３４５６７８９"

# `re` passes over an alternative at a glance, but must try what is optional.
_CONNECTOR = (
    r"(?:>(?P<tag>)[*:：]*+|\](?P<bracket>)[*:：]*+|】(?P<lenticular>)[*:：]*+"
    r"|[*_ \r]*+(?=\n)(?P<heading>)"
    r"|(?:| [:about:](?: [\w'’-]++){1,12}?)(?: ?[(（][^()（）\n]{1,40}[)）]|)[*_\"']*+"
    r"(?: ?(?:[:：]|=(?!=)| [-–—] )(?P<colon>)|,?+ ?+[:copulas topic_marks:](?P<copula>)))"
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
        self.label = WordPattern(rf"({name}(?:|(?: ?+[:{NAME_PARTS}:]){{1,2}}+)){_CONNECTOR}")
        thoughts = beginnings("hesitations retractions denials")
        self.search = WordSearch(*markers, _questions(), thoughts)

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
    # One character, such as "项", is too common to look at each.
    return [_SIGNS, answers, overall, final, [each for each in options if len(each) > 1], topics]


def _questions() -> list[str]:
    words = beginnings("question")
    return [word + end for word in words for end in (_AFTER_QUESTION if len(word) < 3 else [""])]


def beginnings(roles: str) -> set[str]:
    """Each phrase up to any wildcard."""
    return {each.partition("*")[0] or each[0] for each in phrases(roles)}


landmarks_for = from_plugins(Landmarks)
