"""Tells JSON that is offered as an answer from brackets in prose and code."""

from parsewright.errors import AmbiguousReplyError, OutputParserException, TruncatedReplyError
from parsewright.language import LazyPattern, WordPattern
from parsewright.text import Candidate, Place, Rank, is_labelled
from parsewright_kit.json.reader import JsonReader
from parsewright_kit.json.tokens import ELLIPSIS, PlaceholderError

# How the text before a bracket may end.
_IN_CODE = LazyPattern(r"(?:[A-Za-z0-9_\])]\s*+=\s*|[A-Za-z0-9_]\(|\breturn\s+|\$)\Z")
_INDEXES = LazyPattern(r"[A-Za-z0-9_\])]\Z")
_INTRODUCES = LazyPattern(r"[:：`>][ \t*]*+\Z")
_PRESENTS = WordPattern(r"(?:[:copulas yields or assigning introducing:]|[:：`>])\W*\Z")
_CITES = WordPattern(r"[:citing:]\W*\Z")
_SUPPOSED_FENCE = WordPattern(r"\n[^\w\n]*+[:conditions:][^\n]*[:：]\s*+[`~]++\w*+\s*+\Z")
_LEAD_REACH = 24

_CITATION = LazyPattern(r"\[\d{1,4}\]")
_CITATIONS = LazyPattern(r"\[[1-9]\d?(?:, ?[1-9]\d?)+\]")
_LOOKS_LIKE_JSON = LazyPattern(r"""[{｛]\s*+(?:["'“‘]|[\w$-]++\s*+[:：])|[\[［]\s*+["'“‘{\[]""")
_HAS_KEY = LazyPattern(r"\{[^{}:=]{1,200}+[:=]")
_QUOTE = LazyPattern("[\"'“]")


def rank_of_value(place: Place, found: Candidate, stands_alone: bool) -> Rank | None:
    """PROSE for a plain answer, ASIDE for a doubtful one, None for what is no answer."""
    source = place.text[found.start : found.end]
    if _is_bare_words(found, source) and len(found.value) == 1:
        # [insert name here]
        return Rank.PROSE if place.language and stands_alone else None
    if stands_alone:
        return Rank.PROSE
    if _is_code_or_reference(place, found, source):
        return None
    return Rank.PROSE if is_labelled(place.text, place.start) else _rank_in_sentence(place, found)


def _is_bare_words(found: Candidate, source: str) -> bool:
    is_unquoted_list = isinstance(found.value, list) and not _QUOTE.search(source)
    return is_unquoted_list and any(isinstance(item, str) for item in found.value)


def _is_code_or_reference(place: Place, found: Candidate, source: str) -> bool:
    """As in `x = {}`, `rows[0]`, `[title](link)` and "see [1, 2]"."""
    lead = place.lead[-_LEAD_REACH:]
    is_index_or_link = _INDEXES.search(lead) or place.text.startswith("(", found.end)
    if _IN_CODE.search(lead) or (is_index_or_link and isinstance(found.value, list)):
        return True
    return _CITATIONS.fullmatch(source) is not None and _is_cited(place)


def _is_cited(place: Place) -> bool:
    lead = place.lead[-_LEAD_REACH:]
    return bool(_CITES.search(lead) or (place.start and not _PRESENTS.search(lead)))


def _rank_in_sentence(place: Place, found: Candidate) -> Rank | None:
    source = place.text[found.start : found.end]
    is_introduced = _INTRODUCES.search(place.lead) is not None
    if _is_bare_words(found, source) or not found.value or _CITATION.fullmatch(source):
        return Rank.ASIDE if is_introduced and not _is_cited(place) and source != "[ ]" else None
    if is_introduced or _QUOTE.search(source):
        return Rank.PROSE
    # In "defined on [0, 1]", nothing presents the brackets as a value.
    is_presented = not place.lead.strip() or _PRESENTS.search(place.lead[-_LEAD_REACH:])
    return Rank.ASIDE if is_presented or isinstance(found.value, dict) else None


def rank_against_fences(found: list[Candidate], text: str) -> None:
    fenced = [each for each in found if each.rank is Rank.FENCED]
    # An array inside a sentence never outranks a fenced object, whatever words lead up to it.
    objects = {each.rank for each in found if _is_fenced_object(each, text)}
    for each in found if objects else ():
        lead = text[max(0, each.start - 80) : each.start].rpartition("\n")[2]
        # Where the fence has a label too, a label with a colon may outrank that.
        has_own_label = Rank.FENCED not in objects and _INTRODUCES.search(lead)
        if (
            each.rank > Rank.FENCED
            and text[each.start] == "["
            and lead.strip()
            and not has_own_label
        ):
            each.rank = Rank.PROSE
    # Nor does what "if it fails, you get:" brings in outrank a first value that opens its line.
    first_lead = text[: found[0].start].rpartition("\n")[2]
    opens_line = found[0].rank is Rank.PROSE and not first_lead.strip()
    if opens_line and all(_is_supposed(text, each.start) for each in fenced):
        for each in fenced:
            each.rank = Rank.PROSE


def _is_fenced_object(found: Candidate, text: str) -> bool:
    """A label before its fence has given it a higher rank."""
    has_fence = found.rank > Rank.FENCED and "```" in text[max(0, found.start - 16) : found.start]
    return text[found.start] == "{" and (has_fence or found.rank is Rank.FENCED)


def _is_supposed(text: str, start: int) -> bool:
    return _SUPPOSED_FENCE.search(text, max(0, start - 200), start) is not None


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
