"""Tells JSON that is offered as an answer from brackets in prose and code."""

import re

from parsewright.errors import AmbiguousReplyError, OutputParserException, TruncatedReplyError
from parsewright.text import Candidate, Place, Rank, is_labelled
from parsewright_plugins.json_syntax.reader import JsonReader
from parsewright_plugins.json_syntax.tokens import ELLIPSIS, PlaceholderError

# How the text before a bracket may end.
_IN_CODE = re.compile(r"(?:[A-Za-z0-9_\])]\s*+=\s*|[A-Za-z0-9_]\(|\breturn\s+|\$)\Z")
_INDEXES = re.compile(r"[A-Za-z0-9_\])]\Z")
_INTRODUCES = re.compile(r"[:：`>][ \t*]*+\Z")
_PRESENTS = re.compile(
    r"(?i)(?:\b(?:is|are|was|were|be|or|gets?|gives?|returns?)|[:：`>是为或])\W*\Z"
)
_CITES = re.compile(
    r"(?i)(?:\b(?:see|in|by|per|to|refs?|references|sources?|studies)|文献|见)\W*\Z"
)

_CITATION = re.compile(r"\[\d{1,4}\]")
_CITATIONS = re.compile(r"\[[1-9]\d?(?:, ?[1-9]\d?)+\]")
_LOOKS_LIKE_JSON = re.compile(r"""[{｛]\s*+(?:["'“‘]|[\w$-]++\s*+[:：])|[\[［]\s*+["'“‘{\[]""")
_HAS_KEY = re.compile(r"\{[^{}:=]{1,200}+[:=]")
_QUOTE = re.compile("[\"'“]")


def rank_of_value(place: Place, found: Candidate, stands_alone: bool) -> Rank | None:
    """PROSE for a plain answer, ASIDE for a doubtful one, None for what is no answer."""
    source, lead = place.text[found.start : found.end], place.lead[-24:]
    is_list = isinstance(found.value, list)
    has_quotes = _QUOTE.search(source) is not None
    is_words = is_list and not has_quotes and any(isinstance(item, str) for item in found.value)
    if is_words and len(found.value) == 1:
        # [insert name here]
        return Rank.PROSE if place.language and stands_alone else None
    if stands_alone:
        return Rank.PROSE
    is_index_or_link = is_list and (_INDEXES.search(lead) or place.text.startswith("(", found.end))
    is_cited = _CITES.search(lead) or (place.start and not _PRESENTS.search(lead))
    if _IN_CODE.search(lead) or is_index_or_link or (is_cited and _CITATIONS.fullmatch(source)):
        return None
    if is_labelled(place.text, place.start):
        return Rank.PROSE
    is_introduced = _INTRODUCES.search(lead) is not None
    if is_words or not found.value or _CITATION.fullmatch(source):
        return Rank.ASIDE if is_introduced and not is_cited and source != "[ ]" else None
    return Rank.PROSE if is_introduced or has_quotes else Rank.ASIDE


def was_meant_as_json(place: Place, reader: JsonReader, error: OutputParserException) -> bool:
    """Whether brackets that could not be read hold more than prose, such as `[0, 10)`."""
    if _LOOKS_LIKE_JSON.match(place.text, place.start) or _HAS_KEY.match(place.text, place.start):
        return True
    members = [member for level in (*reader.stack, (reader.top,)) for member in level[0]]
    if isinstance(error, TruncatedReplyError):
        return bool(members) or _is_set_apart(place)
    if any(isinstance(member, dict | list) for member in members):
        return True
    return bool(members) and not isinstance(members[0], str) and _is_set_apart(place)


def rank_of_broken(place: Place, end: int, error: OutputParserException) -> Rank:
    """ASIDE for a template or a sketch in a sentence, which should not block a real answer."""
    if isinstance(error, PlaceholderError) or _IN_CODE.search(place.lead):
        return Rank.ASIDE
    if _is_set_apart(place) or isinstance(error, AmbiguousReplyError):
        return Rank.PROSE
    source = place.text[place.start : end]
    return Rank.ASIDE if ELLIPSIS.search(source) or '"' not in source else Rank.PROSE


def _is_set_apart(place: Place) -> bool:
    return not place.lead.strip() or _INTRODUCES.search(place.lead) is not None
