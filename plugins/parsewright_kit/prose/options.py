"""A set of options, and the ways in which each may be spelt."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Final

from parsewright import AmbiguousReplyError, OutputParserException
from parsewright.errors import excerpt
from parsewright.language import LazyPattern, WordPattern, lowered, phrases
from parsewright.manager import from_plugins
from parsewright.phrases import is_spaced
from parsewright.text import has_marker, unwrap
from parsewright_kit.prose.numbers import Numbers
from parsewright_kit.prose.search import after_break
from parsewright_kit.prose.spelling import Mention, Spelling

_SHOWN = 12
_DECORATION = 32
_FORMS: Final = ("NFC", "NFD")
_LETTER = r"[^\W\d_]"
# A sign ("A-", "-1") or a dash between digits ("1-2") is part of the name.
_SEPARATOR = re.compile(rf"(?<={_LETTER})[\s_-]++(?=[^\W_])|(?<=\d)[\s_-]++(?={_LETTER})")
_WORD_BREAK = re.compile(rf"{_SEPARATOR.pattern}|(?<=[a-z])(?=[A-Z])")
_GAP = r"(?:[ *-]|\\\*)?"
_STEP = re.compile(rf"{re.escape(_GAP)}|.", re.DOTALL)
_GOES_ON = re.compile(r"[+#%]|[-−](?![\s-])|[-−]\Z|(?:[_'’]|\\_)[^\W_]|(?<=\d)[.,:]\d")
_HEADING_MARK = re.compile(r"[)）]|(?:[.:：．]|、(?! ?[A-Z](?!\w)))(?=[ \t]*+[^\s\\$*])")
_BESIDE_HEADING = re.compile(r"[\s*,:：.)(–—-]*+")

# After these, a name that is a word of grammar too, such as "A" or "no", is still a name.
_WORD_FOLLOWS = WordPattern(
    r" (?![:reasons because and or copulas contrasts subjects speaker conditions afterwords"
    r" endorsements:])[^\W\d_A-Z]"
)
_PRONOUN_FOLLOWS = WordPattern(r" (?![:reasons because and or:]|[:copulas:] [:endorsements:])[a-z]")
_VERB_FOLLOWS = WordPattern(" [:copulas:] (?![:articles:]? ?[:endorsements:])")
_MAY_PRECEDE = WordPattern(r"[:copulas choosing:]\Z")
_MAY_FOLLOW = WordPattern(r"[:particles copulas_after:]?(?!\w)")
_HYPHEN_AND_TOPIC = WordPattern("-[:topics things:]")


def spell(value: Any) -> str:
    """An option as a reply would write it."""
    return value.strip() if isinstance(value, str) else json.dumps(value)


def fold(name: str) -> str:
    """A name without its case and separators."""
    plain = unicodedata.normalize("NFC", name).replace("’", "'").replace("\\_", "_")
    return _SEPARATOR.sub("", plain).casefold()


class Options(Spelling):
    """A value is the index of an option."""

    has_headings = True

    def __init__(
        self,
        options: Iterable[Any],
        descriptions: Sequence[str] = (),
        synonyms: Iterable[tuple[str, int]] = (),
    ) -> None:
        options = list(options)
        self.names = [*map(spell, options)]
        shown = ", ".join(map(excerpt, self.names[:_SHOWN]))
        self.expected = f"one of {shown}{', …' * (len(options) > _SHOWN)}"
        described = [(text.strip().rstrip("."), index) for index, text in enumerate(descriptions)]
        self._descriptions = {fold(text) for text, _ in described} - {*map(fold, self.names)}
        self._exact: dict[str, int] = {}
        self._folded: dict[str, set[int]] = {}
        for index, name in enumerate(self.names):
            if self._exact.setdefault(name, index) == index:
                self._folded.setdefault(fold(name), set()).add(index)
        spellings = [*self._exact]
        taken = set(self._folded)
        for name, index in [*synonyms, *described]:
            if name and fold(name) not in taken:
                self._folded.setdefault(fold(name), set()).add(index)
                spellings.append(name)
        self.longest = _DECORATION + 2 * max(map(len, spellings), default=0)
        self._pattern = LazyPattern(partial(_any_name, spellings))
        self.is_worked_out = all(re.fullmatch(r"-?\d+(\.\d+)?", name) for name in self.names)
        self._numbers = Numbers(integer=all("." not in name for name in self.names))

    def exact(self, text: str) -> Mention | None:
        if (index := self._exact.get(text)) is not None:
            return Mention(0, 0, index)
        index = self._find(text)
        return None if index is None else Mention(0, 0, index, is_faint=True)

    def is_complete(self, text: str) -> bool:
        return text in self._exact and sum(name.startswith(text) for name in self._exact) == 1

    def bare_replies(self) -> dict[str, tuple[int, bool]]:
        """The usual replies, each with its option and whether it needs a mend."""
        replies = (
            spelling + ending
            for name in self._exact
            for spelling in (name, name.lower(), name.upper(), name.capitalize())
            for ending in ("", ".", "\n")
            if not has_marker(name)
        )
        return {
            reply: (found.value, reply.strip() not in self._exact)
            for reply in replies
            if (found := self.exact(reply.strip()) or self.exact(unwrap(reply)))
        }

    def mentions(self, text: str, start: int, end: int, language: str) -> list[Mention]:
        if self.is_worked_out:
            return [*map(self._as_option, self._numbers.mentions(text, start, end, language))]
        mentions, position = [], 0
        stretch, lower = text[start:end], after_break(text, start, end)
        while found := self._pattern.search(lower, position):
            position = found.end() - 1
            if mention := self._mention(stretch, found.start(), position):
                position = mention.end
                mention.start += start
                mention.end += start
                mentions.append(mention)
        return self._with_descriptions_joined(mentions, text) if self._descriptions else mentions

    def _with_descriptions_joined(self, mentions: list[Mention], text: str) -> list[Mention]:
        joined = mentions[:1]
        for mention in mentions[1:]:
            held = joined[-1]
            is_text = fold(text[mention.start : mention.end]) in self._descriptions
            if not (is_text and _BESIDE_HEADING.fullmatch(text, held.end, mention.start)):
                joined.append(mention)
                continue
            held.end = mention.end
            if held.value != mention.value:
                reason = f"{excerpt(text[held.start : held.end])} joins two different options"
                held.error = AmbiguousReplyError(reason)
        return joined

    def _as_option(self, number: Mention) -> Mention:
        if not number.error:
            alike = [index for index, name in enumerate(self.names) if float(name) == number.value]
            if not alike:
                number.error = OutputParserException(
                    f"expected {self.expected}, found {number.value}"
                )
            number.value = alike[0] if alike else None
        return number

    def _find(self, name: str) -> int | None:
        """The option that has this name, or else the only one that folds as it does."""
        if name in self._exact:
            return self._exact[name]
        alike = self._folded.get(fold(name), ())
        return next(iter(alike)) if len(alike) == 1 else None

    def _mention(self, text: str, start: int, end: int) -> Mention | None:
        name = text[start:end]
        is_letter = end - start == 1 and is_spaced(name)
        is_enclosed = (
            start > 0 and end < len(text) and text[start - 1] in "(（" and text[end] in ")）"
        )
        if is_letter and is_enclosed and (index := self._find(name)) is not None:
            heading = Mention(start - 1, end + 1, index)
            heading.is_heading = True
            return heading
        before, after = text[max(0, start - 12) : start], text[end : end + 40]
        # Inside a sentence, a letter in another case is a word or a variable.
        if is_letter and name not in self._exact and _is_among_words(before, after):
            return None
        if not _stands_apart(before, name, after) or _is_grammar(name.lower(), after):
            return None
        if (index := self._find(name)) is None:
            return None
        if is_letter:
            return _letter(Mention(start, end, index), before, after)
        # In another case, a short name such as "IT" is a word.
        is_word = len(name) == 2 and name.islower() and name.upper() in self._exact
        return None if is_word and name not in phrases("no") else Mention(start, end, index)


def _any_name(spellings: list[str]) -> str:
    tree: dict[str, Any] = {}
    for name in {unicodedata.normalize(form, name) for name in spellings for form in _FORMS}:
        node = tree
        for step in [*_STEP.findall(_GAP.join(map(lowered, _WORD_BREAK.split(name)))), ""]:
            node = node.setdefault(step, {})
    # A search for what precedes a word skips the letters, as a look behind cannot.
    return f"[^a-z]{_branches(tree)}(?![a-z](?<=[a-z].))"


def _branches(tree: dict[str, Any]) -> str:
    """A pattern whose cost hardly grows with the number of names. It prefers the longest."""
    head = ""
    while len(tree) == 1:
        [(step, tree)] = tree.items()
        head += _step(step)
    branches = [_step(step) + _branches(rest) for step, rest in sorted(tree.items(), reverse=True)]
    return f"{head}(?:{'|'.join(branches)})" if branches else head


def _step(step: str) -> str:
    return _GAP if step == _GAP else "['’]" if step == "'" else re.escape(step)


def _letter(mention: Mention, before: str, after: str) -> Mention:
    if mark := _HEADING_MARK.match(after):
        is_stop = mark[0] == "." and before.strip(" *\n#")[-1:].isalpha()
        mention.end, mention.is_heading = mention.end + (not is_stop), not is_stop
    return mention


def _is_among_words(before: str, after: str) -> bool:
    return before.rstrip(" ")[-1:].isalnum() or after.lstrip(" \t")[:1].isalnum()


def _stands_apart(before: str, name: str, after: str) -> bool:
    """Whether a name is whole words, and not a part of something longer."""
    previous = before[-1:]
    is_joined = previous in ("_", "'", "’", "-") and before[-2:-1].isalnum()
    if (is_joined or previous == "\\" or is_spaced(previous)) and is_spaced(name[0]):
        return False
    if is_spaced(name[-1]):
        goes_on = _GOES_ON.match(name[-1] + after, 1) and not _HYPHEN_AND_TOPIC.match(after)
        return not (goes_on or is_spaced(after[:1]))
    if len(name) > 1 or not name.isalpha():
        return True
    # In a script with no spaces, a single character is most often part of a longer word.
    return bool(
        (not before[-1:].isalpha() or _MAY_PRECEDE.search(before)) and _MAY_FOLLOW.match(after)
    )


def _is_grammar(word: str, after: str) -> bool:
    if word not in phrases("speaker negations articles"):
        return False
    if word in phrases("speaker"):
        return _PRONOUN_FOLLOWS.match(after) is not None
    is_subject = word in phrases("negations") and _VERB_FOLLOWS.match(after)
    return bool(is_subject or _WORD_FOLLOWS.match(after))


@from_plugins
def yes_or_no(yes: str = "YES", no: str = "NO") -> Options:
    """Option 0 is no, and option 1 is yes. The usual pair has its synonyms in every language."""
    if (fold(yes), fold(no)) not in (("yes", "no"), ("true", "false")):
        return Options([no, yes])
    is_default = fold(yes) == "yes"
    synonyms = [(word, int(role == "yes")) for role in ("no", "yes") for word in phrases(role)]
    return Options([no, yes], synonyms=[("false", 0), ("true", 1), *synonyms] if is_default else [])
