"""Finds the lists in a reply, and chooses the one that is the answer."""

from collections.abc import Iterator
from contextlib import suppress

from parsewright import (
    AmbiguousReplyError,
    Explanation,
    Mend,
    OutputParserException,
    TruncatedReplyError,
)
from parsewright.errors import excerpt
from parsewright.language import NOT_IN_WORD, WordPattern, ends_with
from parsewright.text import (
    Answer,
    Block,
    Candidate,
    Rank,
    blocks,
    choose,
    has_marker,
    is_code,
    retractions,
)
from parsewright_kit.lists import fast, sentences
from parsewright_kit.lists.follow import streams_as_items
from parsewright_kit.lists.markers import (
    Line,
    LineGroups,
    MarkedList,
    closer_among,
    ends_in_outer_quote,
    has_inner_bullet,
    hides_marker,
    is_fence,
    is_rule,
)
from parsewright_kit.lists.unmarked import UnmarkedLists, stray

_LABEL_REACH = 48
_OFFERS = WordPattern(
    rf"{NOT_IN_WORD}(?:(?P<final>[:final:] ?[:answer result:]|[:answer result:] [:final:]"
    r"|[:corrected:])|[:answer:])(?: ?[:copulas:])?[\s*_`:：>]*+\Z"
)
_LAST_WORDS = "answer result final corrected copulas"

Part = MarkedList | Line


def read_list(answer: Answer, style: str = "comma-separated") -> Explanation[list[str]]:
    """`style` is the one that was asked for: "comma-separated", "numbered" or "bulleted"."""
    answer = answer.unframed(anywhere=True)
    may_be_plain = style != "comma-separated" and not answer.text.lstrip().startswith('"')
    return _choose(answer, style, fast.plain_lists(answer.text) if may_be_plain else [])


def read_plain_list(text: str, style: str) -> tuple[list[str], bool] | None:
    """A parser's shortcut for a reply whose lists are all plain and have no frame."""
    if ("<" in text and "</" in text) or not (plain := fast.plain_lists(text)) or has_marker(text):
        return None
    start, end, own_style, items = plain[0]
    has_more = end < len(text) and not text[end:].isspace()
    if text[plain[-1][1] - 1] == '"' and text.lstrip().startswith('"'):
        return None
    if len(plain) > 1 or (has_more and retractions.RETRACTION.match(text, end)):
        try:
            chosen = _choose(Answer(text), style, plain)
        except OutputParserException as error:
            error.within(text)
            raise
        return chosen.value, bool(chosen.mends)
    return [*map(str.strip, items)], has_more or start > 0 or own_style != style


def split_plain_lines(text: str, style: str) -> list[str] | None:
    """The items of a reply that is only a plain list in that style."""
    with suppress(OutputParserException):
        if (found := read_plain_list(text, style)) and not found[1]:
            return found[0]
    return None


def _choose(answer: Answer, style: str, plain: list[fast.PlainList]) -> Explanation[list[str]]:
    text = answer.text
    candidates = [
        Candidate(
            start, end, items, _offered(text, start) or Rank.PROSE, _restyled(own, style, start)
        )
        for start, end, own, items in plain
    ] or _all_lists(answer, style)
    # Most of several plain lists are never looked at, so their items are stripped last.
    chosen: Explanation[list[str]] = choose(
        answer, candidates, f"a {style} list", _stripped if plain else None
    )
    start, end = chosen.span
    if style == "comma-separated" and streams_as_items(text[:start]):
        reason = f"{excerpt(text[:start].strip())} may be a lead-in or items"
        raise AmbiguousReplyError(reason, offset=0)
    if text[:start].strip() or text[end:].strip():
        chosen.mends = [*chosen.mends, Mend("text around the list ignored", start)]
    return chosen


def _stripped(plain: Candidate) -> Explanation[list[str]]:
    return Explanation([*map(str.strip, plain.value)], (plain.start, plain.end), plain.mends)


def _all_lists(answer: Answer, style: str) -> list[Candidate]:
    sections = list(_sections(answer.text))
    has_markers = any(isinstance(part, MarkedList) for _, parts in sections for part in parts)
    unmarked = UnmarkedLists(answer, style, beside_markers=has_markers)
    candidates = []
    for block, parts in sections:
        for found in (*_marked_lists(parts, answer, style), *unmarked.among(parts, block)):
            if found.rank is Rank.PROSE:
                found.rank = _rank(answer.text, found.start, block)
            if found.error and found.error.offset is None:
                found.error.offset = found.start
            candidates.append(found)
    if unmarked.has_prose:
        # Beside prose, a lone phrase is as likely a title or a remark.
        candidates = [found for found in candidates if found.rank > Rank.ASIDE]
    return sorted(candidates, key=lambda found: found.start)


def _restyled(own_style: str, style: str, start: int) -> list[Mend]:
    return [] if own_style == style else [Mend(f"{own_style} list read", start)]


def _rank(text: str, start: int, block: Block) -> Rank:
    if block.language is None:
        return _offered(text, start) or Rank.PROSE
    return _offered(text, block.opened_at) or Rank.FENCED


def _offered(text: str, start: int) -> Rank | None:
    """A heading selects a list only by offering it as the answer."""
    lead = text[max(0, start - _LABEL_REACH) : start]
    if ends_with(lead, _LAST_WORDS) and (label := _OFFERS.search(lead)):
        return Rank.FINAL if label["final"] else Rank.LABELLED
    return None


def _sections(text: str) -> Iterator[tuple[Block, list[Part]]]:
    """The lists and lines of each block. A fence under an item is part of that item's block."""
    groups, current = LineGroups(), Block(0, 0)
    for block in blocks(text):
        if block.language is not None and groups.open and current.language is None:
            fenced = Line(block.opened_at, text[block.opened_at : block.closed_at(text)])
            groups.open.add_fence(
                fenced, max(0, text.count("\n", groups.open.end, fenced.start) - 1)
            )
            continue
        if block.language is not None or current.language is not None:
            yield current, groups.parts
            groups, current = LineGroups(), block
        current = current._replace(end=block.end)
        if is_code(block.language) and not text[block.start : block.end].lstrip().startswith("["):
            continue
        position = block.start
        for line in text[block.start : block.end].split("\n"):
            groups.add(Line(position, line.rstrip()))
            position += len(line) + 1
    yield current, groups.parts


def _marked_lists(parts: list[Part], answer: Answer, style: str) -> Iterator[Candidate]:
    first = next((part for part in parts if isinstance(part, MarkedList)), None)
    for above, part, below in zip([None, *parts], parts, [*parts[1:], None], strict=False):
        if not isinstance(part, MarkedList) or (
            isinstance(above, MarkedList) and _is_footnote(part)
        ):
            continue
        own_style = "bulleted" if part.marker.number is None else "numbered"
        mends = _restyled(own_style, style, part.start)
        found = Candidate(part.start, part.end, part.items(), mends=mends)
        found.error = _fault_in(found, answer, style)
        if isinstance(below, Line) and _may_continue(answer.text, part.end, below):
            found.error = found.error or stray(below)
        if isinstance(above, Line) and _begins_in(above.text, part, is_first=part is first):
            found.error = stray(above)
        if isinstance(above, Line) and (closer := closer_among(found.value, above.text)):
            found.error = AmbiguousReplyError(f"{closer} may end the list or be part of an item")
        if part.hides_item or 1 < part.skips == len(part.finished):
            found.error = AmbiguousReplyError("the numbers do not count the items")
        yield found


def _begins_in(line: str, part: MarkedList, *, is_first: bool) -> bool:
    """Whether a list may begin in the line above it: inside inline code, or with an item there."""
    if (line.count("`") % 2 and not is_fence(line)) or hides_marker(line):
        return True
    if part.first.number is None:
        return has_inner_bullet(line, part.first.sign)
    is_heading = line.startswith("#") or line.rstrip("*").endswith((":", "："))
    is_lead_in = " 1" not in line and (is_heading or sentences.is_chatter(line))
    return is_first and part.first.number == 2 and not is_lead_in


def _is_footnote(part: MarkedList) -> bool:
    is_lone_star = part.marker.sign == "*" and part.marker.number is None and not part.finished
    return is_lone_star and len(part.marker.rest.split()) > 2


def _fault_in(found: Candidate, answer: Answer, style: str) -> OutputParserException | None:
    items = found.value
    if not items[-1] and answer.ending != "stopped" and not answer.text[found.end :].strip():
        reason = "the reply ends before its last item"
        return TruncatedReplyError(reason, partial=items[:-1], offset=found.end)
    if not all(items) or items[-1] in ("...", "…"):
        return OutputParserException("the list has an item with nothing in it")
    if ends_in_outer_quote(items[-1], answer.text):
        return AmbiguousReplyError(f"the quote in {excerpt(items[-1])} may close the reply")
    if len(items) == 1 and style == "comma-separated" and ", " in items[0]:
        return AmbiguousReplyError(f"{excerpt(items[0])} may be one item or several")
    return None


def _may_continue(text: str, end: int, line: Line) -> bool:
    """Whether a line just below a list may be the rest of its last item."""
    if text.count("\n", end, line.start) != 1:
        return False
    words = line.text.strip()
    is_sentence = not words[0].islower() and sentences.ends_as_sentence(words)
    is_apart = is_sentence or is_rule(words) or sentences.is_heading(words)
    return not (is_apart or sentences.is_chatter(words))
