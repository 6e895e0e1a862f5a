"""The notation of a language's table, and the regular expression for a set of its phrases."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

_ENTRY = re.compile(r"(?:[^,()]++|\((?:[^()]++|\([^()]*+\))*+\))++|[()]")
_CHOICE = re.compile(r"\(([^()]*)\)")
_SPECIAL = {"'": "['’]", "*": r"\w*", " *": r" \w++"}
_STEP = re.compile(r" \*|.")


@cache
def expand(notation: str) -> list[str]:
    """Each phrase of `"yes, of course, (i'm|i am) (so |)sorry"`."""
    found: list[str] = []
    for entry in _ENTRY.findall(" ".join(notation.lower().split())):
        if entry in "()":
            raise ValueError("a bracket is not closed")
        found += _spellings(entry) if "(" in entry else [entry.strip()]
    return [*filter(None, dict.fromkeys(found))]


def _spellings(entry: str) -> Iterator[str]:
    if choice := _CHOICE.search(entry):
        for option in choice[1].split("|"):
            yield from _spellings(entry[: choice.start()] + option + entry[choice.end() :])
    else:
        yield " ".join(entry.split())


@lru_cache(maxsize=4096)
def is_spaced(character: str) -> bool:
    """Whether a letter or digit belongs to a script that has spaces around its words."""
    # Thai, the scripts of China and Japan, and Korean, whose words take endings without a space.
    is_unspaced = "\u0e00" <= character < "\u1000" or "\u3000" <= character < "\ud7af"
    return character.isalnum() and not is_unspaced


def lowered(text: str) -> str:
    """In lower case, with each character in its place, and `*` for `_` so that it ends a word."""
    # Turkish has two more of "i", and one of them would become two characters.
    plain = text if text.isascii() else text.replace("İ", "i").replace("ı", "i")
    return plain.lower().replace("_", "*")


def pattern_for(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases as whole words. Its cost hardly grows with their number."""

    def branches(wanted: Iterable[str]) -> list[str]:
        return [
            r"(?<![^\W\d_])" * has_start + _in_any_case(tree) + r"(?![^\W_])" * has_end
            for (has_end, has_start), tree in _trees(wanted)
        ]

    ordered = sorted(phrases)
    found = branches(each for each in ordered if each[0].isascii())
    # One look passes over all the other scripts.
    if others := branches(each for each in ordered if not each[0].isascii()):
        found.append(rf"(?=[^\0-\x7f])(?:{'|'.join(others)})")
    return f"(?-i:{'|'.join(found)})" if found else "(?!)"


def lower_case_pattern_for(phrases: Iterable[str]) -> str:
    """The same for text that is `lowered`. It has no looks around, which cost `re` the most."""
    found = [
        r"\b" * has_start + _branches(tree) + r"\b" * has_end
        for (has_end, has_start), tree in _trees(sorted(map(lowered, phrases)))
    ]
    return f"(?:{'|'.join(found)})" if found else "(?!)"


def _trees(phrases: Iterable[str]) -> list[tuple[tuple[bool, bool], dict[str, Any]]]:
    """The phrases as trees of characters, by whether their end and start need a boundary."""
    trees: dict[tuple[bool, bool], dict[str, Any]] = defaultdict(dict)
    for phrase in phrases:
        node = trees[_needs_boundary(phrase[-1]), _needs_boundary(phrase[0])]
        for step in [*_STEP.findall(phrase), ""]:
            node = node.setdefault(step, {})
    return sorted(trees.items())


def _needs_boundary(character: str) -> bool:
    return character == "*" or is_spaced(character)


def _in_any_case(tree: dict[str, Any]) -> str:
    """`re` skips a branch at a glance only if its first character has a fixed case."""
    branches = []
    for step, rest in tree.items():
        is_cased = step != step.upper() and len(step.upper()) == 1
        first = f"[{step}{step.upper()}]" if is_cased else _literal(step)
        branches.append(f"{first}(?i:{_branches(rest)})")
    return f"(?:{'|'.join(branches)})"


def _branches(tree: dict[str, Any]) -> str:
    branches = [_literal(step) + _branches(rest) for step, rest in reversed(tree.items())]
    return f"(?:{'|'.join(branches)})" if len(branches) > 1 else "".join(branches)


@cache
def _literal(step: str) -> str:
    return _SPECIAL.get(step) or re.escape(step)
