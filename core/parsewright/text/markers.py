"""Every model family's markers, as one search."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

from parsewright.language import LazyPattern
from parsewright.manager import Derived
from parsewright.models import ModelFamily, model_families

# What a `*` in a marker may stand for, and so how much of a stream is ever held back.
_LONGEST_GAP = 120
# An opener that is an ordinary word is told by the sentence that is glued to it.
_GLUED_SENTENCE = re.compile(r"[A-Z][a-z']*+,? ")


class Marker(NamedTuple):
    kind: Literal["opener", "closer", "token"]
    """What it is outside reasoning."""
    opens: frozenset[str]
    closes: frozenset[str]
    """The families whose reasoning it opens and closes."""
    tag: str | None
    """The name by which a parser may ask to keep it."""
    ends_turn: bool


class Markers:
    def __init__(self, families: Iterable[ModelFamily]) -> None:
        self._families = list(families)
        written = {marker: True for family in self._families for marker in _paired(family)}
        written |= {token: False for family in self._families for token in family.tokens}
        # An exact marker comes before one with a gap that would match it too.
        order = sorted(written, key=lambda marker: ("*" in marker, -len(marker)))
        self._pieces = {marker: _pieces(marker, written[marker]) for marker in order}
        self.starts = [token for family in self._families for token in family.starts]
        self.initials = tuple(sorted({marker[0] for marker in [*written, *self.starts]}))
        self.source = any_of(self._pieces.values())
        self._not_tokens = [self._pieces[marker] for marker in order if written[marker]]
        self.preambles = [pair for family in self._families for pair in family.preambles]
        self.preamble_openers = tuple(dict(self.preambles))
        self.openings = (*self.preamble_openers, "\ufeff")
        self.frames = [pair for family in self._families for pair in family.frames]
        self._known: dict[str, Marker] = {}

        self.pattern = LazyPattern(self.source)
        self.padding = LazyPattern(self._padding)
        """A run of tokens, among them any that no family lists, such as <pad>."""
        self.may_begin = LazyPattern(self._first_pairs)
        """The first two characters of any marker, or the first at the end of a text."""
        self.by_initial = [(each, LazyPattern(partial(self._from, each))) for each in self.initials]
        """A search for one plain first character is several times as quick as for a set."""

        parts = [marker.lower().split("*") for marker in order]
        self._beginnings = {each[0][:end] for each in parts for end in range(1, len(each[0]))}
        self._gapped = {(each[0], each[-1]) for each in parts if len(each) > 1}
        self._initial = LazyPattern(any_of([re.escape(each)] for each in self.initials))

    def _padding(self) -> str:
        token = rf"(?!{any_of(self._not_tokens)})(?:{self.source}|<[^\s<>/]{{1,40}}+>)"
        return rf"(?:\s++|{token})*+"

    def _first_pairs(self) -> str:
        pairs = [pieces[:2] for pieces in self._pieces.values()]
        return any_of([*pairs, *([first, r"\Z"] for first, _ in pairs)])

    def _from(self, initial: str) -> str:
        every = {token: [*map(re.escape, token)] for token in self.starts} | self._pieces
        return any_of(pieces for marker, pieces in every.items() if marker[0] == initial)

    def meaning(self, text: str) -> Marker:
        """What a match of `pattern` is."""
        marker = text if text in self._pieces else self._written_as(text)
        if marker not in self._known:
            opens, closes = (
                frozenset(f.name for f in self._families if marker in _paired(f, side))
                for side in (0, 1)
            )
            is_token = any(marker in family.tokens for family in self._families)
            tags = (f.unless_asked_for for f in self._families if f.name in opens | closes)
            kind: Literal["opener", "closer", "token"]
            kind = "opener" if opens else "token" if is_token else "closer"
            ends_turn = any(marker in family.ends for family in self._families)
            tag = None if is_token else next(tags)
            self._known[marker] = Marker(kind, opens, closes, tag, ends_turn)
        return self._known[marker]

    def preamble(self, text: str, start: int = 0) -> tuple[str, list[str]] | None:
        """The words of reasoning that open a text, and the closers that may end it."""
        opener = next((o for o in self.preamble_openers if text.startswith(o, start)), None)
        if opener is None:
            return None
        closers = [closer for each, closer in self.preambles if each == opener]
        is_sure = not opener[-1].isalpha() or _GLUED_SENTENCE.match(text, start + len(opener))
        return (opener, closers) if is_sure or any(each in text for each in closers) else None

    def unfinished_at(self, text: str, start: int) -> int:
        """Where the end of a text may be the beginning of a marker, or else its length."""
        for found in self._initial.finditer(text, max(start, len(text) - 3 * _LONGEST_GAP)):
            rest = text[found.start() :].lower()
            is_open = any(rest.startswith(head) and tail not in rest for head, tail in self._gapped)
            if rest in self._beginnings or (is_open and "\n" not in rest):
                return found.start()
        return len(text)

    def _written_as(self, text: str) -> str:
        shapes = self._pieces.items()
        return next(each for each, pieces in shapes if re.fullmatch("".join(pieces), text))


_INSTALLED = Derived(lambda: Markers(model_families()))


def markers() -> Markers:
    return _INSTALLED.value


def marker_initials() -> str:
    """The characters that markers begin with, escaped for a pattern's set."""
    return re.escape("".join(markers().initials))


def marker_pattern() -> str:
    """A regular expression for any marker."""
    return markers().source


def preamble_pattern() -> str:
    """A regular expression for the start of a reply that may open with reasoning in words."""
    return rf"[\s\ufeff]*+{any_of([*map(re.escape, each)] for each in markers().preamble_openers)}"


def has_marker(text: str) -> bool:
    """Whether a text holds a marker of reasoning or a control token, as data or not.

    A byte order mark at its start counts as one.
    """
    known = _INSTALLED.value
    for initial, pattern in known.by_initial:
        if initial in text and pattern.search(text, text.find(initial)):
            return True
    return text.lstrip().startswith(known.openings)


def any_of(patterns: Iterable[Sequence[str]]) -> str:
    """One pattern for several, each given in pieces. What they begin with is tried only once."""
    listed = list(patterns)
    if len(listed) < 2:
        return "".join(listed[0]) if listed else "(?!)"
    # Plain characters come before gaps, and a longer pattern before its own beginning.
    going_on = sorted(filter(None, listed), key=lambda pieces: (len(pieces[0]) > 4, pieces[0]))
    branches = [
        first + any_of(pieces[1:] for pieces in group)
        for first, group in groupby(going_on, key=lambda pieces: pieces[0])
    ]
    branches += [""] * (len(going_on) < len(listed))
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def _paired(family: ModelFamily, side: int | None = None) -> Iterator[str]:
    for pair in family.reasoning:
        yield from pair if side is None else [pair[side]]


def _pieces(marker: str, ignores_case: bool) -> list[str]:
    gap = f"(?:(?!{re.escape(marker.rpartition('*')[2])})[^\\n]){{0,{_LONGEST_GAP}}}?"

    def piece(char: str) -> str:
        if ignores_case and char.isascii() and char.isalpha():
            return f"[{char.lower()}{char.upper()}]"
        return gap if char == "*" else re.escape(char)

    return [*map(piece, marker)]
