"""How one kind of value is written."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import Any, ClassVar

from parsewright import AmbiguousReplyError, OutputParserException
from parsewright.errors import excerpt


@dataclass(slots=True)
class Mention:
    """A place where a value is written, whether or not it is the answer."""

    start: int
    end: int
    value: Any = None
    error: OutputParserException | None = None
    """Why it cannot be read, should it turn out to be the answer."""
    is_heading: bool = False
    """It is written as "(B)" or "B." is, so any text may follow it."""
    is_faint: bool = False
    """It may be a mere word, as "two" may, and so is no rival unless it is asserted.
    From `exact`, it is a value that is spelt another way."""
    is_last: bool = False
    """It is known that no words follow it."""


class Objection(Exception):
    """Why a value that seemed to be the answer is not: a reason, or else a rival."""

    def __init__(self, *mentions: Mention, reason: str = "") -> None:
        self._mentions, self._reason = sorted(mentions, key=lambda each: each.start), reason

    def as_error(self, text: str, expected: str) -> AmbiguousReplyError:
        found = " and ".join(excerpt(text[each.start : each.end]) for each in self._mentions)
        found = f"{found}, but {self._reason}" if self._reason else f"both {found}"
        offset = self._mentions[-1].start
        return AmbiguousReplyError(f"expected {expected}, found {found}", offset=offset)


def agree(first: Mention, second: Mention) -> bool:
    return first is second or not (first.error or second.error or first.value != second.value)


def all_agree(first: Mention, others: list[Mention]) -> bool:
    return not others or all(map(agree, repeat(first), others))


def agreed(mentions: list[Mention]) -> Mention | None:
    """The last of these, provided that the others say the same."""
    for other in mentions[:-1]:
        if not agree(other, mentions[-1]):
            raise Objection(other, mentions[-1])
    return mentions[-1] if mentions else None


class Spelling(ABC):
    expected: str
    """What an error says was expected."""
    links: ClassVar[str] = "assigning"
    """The role of the words that lead up to such a value, beside "is" and the like."""
    is_worked_out: bool = False
    """Whether a reply's working is full of such values, as it is of numbers."""
    has_headings: ClassVar[bool] = False
    """Whether a value may head a text of its own, as in "1. Paris"."""
    longest: int = 200
    """No text that is only a value, with its decoration and a word or two, is longer."""

    @abstractmethod
    def mentions(self, text: str, start: int, end: int, language: str) -> Iterable[Mention]:
        """Each value in `text[start:end]`. `language` is the parser's."""

    def exact(self, text: str) -> Mention | None:
        """The value that is all of a text, in a spelling that `mentions` may not find."""
        return None

    def is_complete(self, text: str) -> bool:
        """Whether a text is a value that more text could not have changed."""
        return False

    def confirm(self, mention: Mention, text: str) -> None:
        """Have a last look at the chosen value within the whole text, and raise if it won't do."""
        return
