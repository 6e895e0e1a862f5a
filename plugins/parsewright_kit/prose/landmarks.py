"""The words and signs that may matter anywhere in a reply, which one search finds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import filterfalse

from parsewright.language import WordPattern, phrases
from parsewright.manager import Derived, from_plugins
from parsewright.phrases import is_spaced
from parsewright_kit.prose.labels import NAME_PARTS
from parsewright_kit.prose.search import WordSearch, beginnings

_SIGNS = ("\\boxed", "\\fbox", "[[", "####", "\nA: ")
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


@dataclass(slots=True, frozen=True, eq=False)
class Kind:
    is_strong: bool = False
    """It may begin a marker wherever it stands."""
    is_weak: bool = False
    """It may begin a marker, but is as a rule a mere word."""
    is_weighty: bool = False
    """It gives weight to a weak name after it."""
    is_final: bool = False


SIGN = Kind(is_strong=True)
ANSWER_NAME = Kind(is_strong=True, is_weighty=True)
_OVERALL = Kind(is_strong=True, is_weighty=True, is_final=True)
_FINAL = Kind(is_weighty=True, is_final=True)
OPTION_NAME = Kind(is_weak=True)
_TOPIC = Kind(is_weak=True)
QUESTION = Kind()
SECOND_THOUGHT = Kind()


class Landmarks:
    def __init__(self, label: str | None = None) -> None:
        """With a parser's own label, no other marker counts."""
        self.is_own = label is not None
        if label is None:
            name, markers = "[:answer verdicts scores overall option_names topics:]", _markers()
        else:
            name = r"(?<![^\W_])" * label.isascii() + f"(?i:{re.escape(label)})"
            markers = {ANSWER_NAME: [label]}
        self.label = WordPattern(
            rf"(?<!</)({name}(?:|(?: ?+[:{NAME_PARTS}:]){{1,2}}+)){_CONNECTOR}"
        )
        sought = {
            **markers,
            QUESTION: _telling(beginnings("question"), _AFTER_QUESTION),
            SECOND_THOUGHT: beginnings("hesitations retractions denials"),
        }
        self.search = WordSearch(*sought.values())
        kinds = [*sought]
        self.kinds = [kinds[group] for group in self.search.groups]
        """That of each of the search's openers."""


def _markers() -> dict[Kind, Iterable[str]]:
    glued = {each[0] for each in phrases(f"copulas topic_marks {NAME_PARTS}")}
    connectors = {*_AFTER_NAME, *filterfalse(is_spaced, glued)}
    return {
        SIGN: _SIGNS,
        ANSWER_NAME: beginnings("answer verdicts scores"),
        _OVERALL: beginnings("overall"),
        _FINAL: beginnings("final"),
        OPTION_NAME: _telling(beginnings("option_names"), connectors),
        _TOPIC: beginnings("topics"),
    }


def _telling(words: Iterable[str], followers: Iterable[str]) -> list[str]:
    """A word as short as "Q" or "选项" would be found everywhere, so what follows is sought too."""
    return [word + end for word in words for end in (followers if len(word) < 3 else [""])]


USUAL = Derived(Landmarks)
landmarks_for = from_plugins(Landmarks)
