"""Tells a model's reasoning and control tokens from its answer."""

import re
from collections.abc import Callable

from parsewright.errors import AmbiguousReplyError, TruncatedReplyError, excerpt
from parsewright.language import LazyPattern, WordPattern
from parsewright.text.markers import Marker, has_marker, marker_initials, marker_pattern, markers

Span = tuple[int, int]
AsksFor = Callable[[str], bool]
"""Whether a parser wants the tag of this name, which would otherwise mark reasoning."""

# Text in which a marker is data: a string in its place between separators, code, or a
# marked section. These go by punctuation alone, since the answer's format is not known here.
_QUOTED = (
    r"(?:[{\[(,:，：]\s*+|(?:\A|\n)[ \t-]*+)"
    r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.|'')*+')"""
    r"(?=[^\w\n\"'<]{0,80}?(?:[,:，：}\])#/\n]|\Z))"
    r"""|[{\[,:](?=\s*+"(?:[^"\\\n]|\\.)*+\\?\Z)(?P<open_string>)"""
    r"|(?<!`)`[^`\n]{1,200}+`(?!`)"
    r"|<!\[\w++\[(?:[^\]]|\](?!\]>))*+"
)
_LANDMARK = WordPattern(
    lambda: (
        rf"(?s)(?P<marker>{marker_pattern()})|{_QUOTED}|(?P<fence>```+|~~~+)|[{{}}\[\]]"
        # Any other quotation is passed over, so that the end of `"Yes,"` opens no string.
        rf"""|"(?<!\w")[^"\n{{}}\]{marker_initials()}]*+\""""
        r"|<(?P<element>/?)(?P<name>[A-Za-z_][\w.:-]*+)[^<>]*+(?<!/)>"
    )
)
_OPENS_WITH_DATA = LazyPattern(
    r"""\s{0,9}(?:```\w*\s{0,9})?[{\[]\s{0,9}(?:["'{\[]|-?[\d.]++[, ]|\w++(?:,| ["']))"""
)
_DATA_LINE = LazyPattern(r"[ \t]+|(?:[-*+•]|\d+[.)]|[\w-]+:)[ \t]|.*,[ \t]*\Z")
_AMID_SENTENCE = LazyPattern(r"(?<![.!?。])[ \t]\Z")
# An indented line may be a block of text, such as a chat template.
_RUNS_INTO = LazyPattern(r"(?:\A ?|\n)\S[^\r\n]*+(?<=[^\s:：,>“(\[])(?<! [\"'])[\r\n]*+\Z")
_OPENS_VALUE = LazyPattern(r"""\s*+(?:```|\{\s*+["']|\[\s*+["'{]|\[[-\d\s,.]*+\])""")
_CLOSES_VALUE = LazyPattern(r"(?:[}\]]|```)\s*+\Z")
# As against a box, a citation or `[[6]]`.
_IS_DATA = LazyPattern(r"""```|["']\s*+[:}\]]|(?:\A|[\n:：])\s*+[{\[](?!\[\w++\]\])""")
_MAY_BE_RIVAL = WordPattern(r"[{\[`]|\n[-*•] |\n\d++[.)] |[:answer verdicts:]")
_ENDS_LINE = LazyPattern(r"[ \t\r]*+(?:\n(?!\r?\n)|\s*+\Z)")
_OPENING_QUOTE = LazyPattern(r"""["'](?<!\w.)""")
_AFTER_MENTION = WordPattern(r"[,，;]| [:copulas:] |\s*+\Z")
_SPACE = LazyPattern(r"\s*+")
# A marker with a sentence on both sides is what the sentence speaks of.
_SENTENCE_BEFORE = LazyPattern(r"(?<=[^\W\d] )|(?<=\w, )|(?<=`)")
_SENTENCE_AFTER = LazyPattern(r" [a-z]++[ ,.]|[.,;)`](?:\s|\Z)")
_ENCLOSURES = (' ""', " ''", " “”", " ()")


def asks_for_none(tag: str) -> bool:
    return False


def answer_spans(reply: str, asks_for: AsksFor = asks_for_none) -> list[Span]:
    """The parts of a reply that are neither reasoning nor control tokens."""
    start = int(reply.startswith("\ufeff"))
    if not has_marker(reply):
        return [(start, len(reply))]
    spans: list[Span] = []
    start = _past_preamble(reply, _past_start_token(reply, start, asks_for))
    known, nesting = markers(), _Nesting(reply, start)
    position, end, ending = start, len(reply), _Ending(reply)
    is_first_turn = True
    while found := _LANDMARK.search(reply, position):
        position = found.end()
        if not found["marker"]:
            nesting.note(found)
            continue
        marker = known.meaning(found[0])
        if marker.tag and asks_for(marker.tag):
            if marker.tag in found[0].lower():
                nesting.note_tag(marker.tag, is_closing=marker.kind == "closer")
        elif marker.kind == "token" and nesting.is_closed_by(found[0]):
            nesting.note_tag(found[0].strip("</>"), is_closing=True)
        elif marker.kind == "token" and (
            ending.begins_with(found)
            or (marker.ends_turn and is_first_turn and nesting.ends_only_turn(found, ending))
        ):
            end = found.start()
            break
        elif not (_is_mentioned(found) or nesting.holds_as_data(found, marker)):
            spans.append((start, found.start()))
            if marker.kind == "opener":
                position = _end_of_reasoning(reply, found)
            elif marker.kind == "closer":
                spans.clear()
            else:
                is_first_turn = False
                while reply.startswith(found[0], position):
                    position += len(found[0])
            start = position
            nesting = _Nesting(reply, start, nesting.run_past if spans else None)
            if not known.pattern.search(reply, start):
                break
    if nesting.run_past:
        raise _unclear(nesting.run_past, "the reply")
    return [*spans, _unframed(reply[:end], start, asks_for) if spans else (start, end)]


def _unframed(reply: str, start: int, asks_for: AsksFor) -> Span:
    for opener, closer in markers().frames:
        if reply[start : start + 80].lstrip().startswith(opener) and not asks_for(
            opener.strip("<>")
        ):
            end = reply.rfind(closer, start)
            if end > 0 and not reply[end + len(closer) :].strip():
                return reply.index(opener, start) + len(opener), end
    return start, len(reply)


def _past_start_token(reply: str, start: int, asks_for: AsksFor) -> int:
    """It is none in `<s>old</s>, new` or in `<s>, <b>`."""
    known, first = markers(), _SPACE.match(reply, start).end()  # type: ignore[union-attr]
    token = next((each for each in known.starts if reply.startswith(each, first)), None)
    if token is None or asks_for(name := token.strip("<>")):
        return start
    end, closer = first + len(token), reply.find(f"</{name}>", first)
    is_element = closer >= 0 and not known.padding.fullmatch(reply, closer)
    if is_element or _AFTER_MENTION.match(reply, end):
        return start
    # A tokenizer sets it apart with a space, which is no indentation.
    return end + reply.startswith(" ", end)


def _past_preamble(reply: str, start: int) -> int:
    first = _SPACE.match(reply, start).end()  # type: ignore[union-attr]
    if (preamble := markers().preamble(reply, first)) is None:
        return start
    opener, closers = preamble
    ends = [at + len(closer) for closer in closers if (at := reply.find(closer, first)) >= 0]
    if not ends:
        raise _never_closed(opener, first)
    return min(ends)


def _is_mentioned(found: re.Match[str]) -> bool:
    text, (start, end) = found.string, found.span()
    is_enclosed = text[max(0, start - 2) : start] + text[end : end + 1] in _ENCLOSURES
    return is_enclosed or bool(
        _SENTENCE_BEFORE.match(text, start) and _SENTENCE_AFTER.match(text, end)
    )


class _Ending:
    """The tokens that close a reply. Each run of tokens is read once."""

    def __init__(self, reply: str) -> None:
        self._reply = reply
        self._run_end = 0

    def begins_with(self, token: re.Match[str]) -> bool:
        if token.end() > self._run_end:
            run = markers().padding.match(self._reply, token.end())
            self._run_end = run.end()  # type: ignore[union-attr]
        return self._run_end == len(self._reply)


class _Nesting:
    """What is open at a point in the answer, so far as that shows without knowing its format."""

    def __init__(self, reply: str, start: int, run_past: re.Match[str] | None = None) -> None:
        self.run_past = run_past
        """A token that may have ended the reply, unless all so far turns out to be reasoning."""
        self._reply = reply
        self._start = start
        self._brackets = 0
        self._fenced = False
        self._elements: list[str] = []
        self._openers_in_data = 0
        self._in_string = False
        """Whether the reply is cut off in a string that has begun."""

    def note(self, found: re.Match[str]) -> None:
        first = found[0][0]
        self._brackets = max(0, self._brackets + (first in "{[") - (first in "}]"))
        if found["open_string"] is not None:
            self._in_string = True
        elif found["fence"]:
            self._fenced = not self._fenced
        elif found["name"]:
            self.note_tag(found["name"], is_closing=bool(found["element"]))

    def note_tag(self, name: str, *, is_closing: bool) -> None:
        if is_closing:
            del self._elements[len(self._elements) - (self._elements[-1:] == [name]) :]
        else:
            self._elements.append(name)

    def is_closed_by(self, token: str) -> bool:
        """As `<s>old</s>` is."""
        return bool(self._elements) and token == f"</{self._elements[-1]}>"

    def ends_only_turn(self, token: re.Match[str], ending: _Ending) -> bool:
        """Whether a token follows a lone value, and no later marker shows that to be a prompt."""
        reply, end = self._reply, token.start()
        later = markers().pattern.search(reply, token.end())
        is_last = not later or (markers().meaning(later[0]).ends_turn and ending.begins_with(later))
        if self._is_open or not is_last:
            return False
        return bool(
            _CLOSES_VALUE.search(reply, end - 9, end) and _OPENS_VALUE.match(reply, self._start)
        )

    @property
    def _is_open(self) -> bool:
        return bool(self._in_string or self._brackets or self._fenced or self._elements)

    def holds_as_data(self, found: re.Match[str], marker: Marker) -> bool:
        before = self._reply[max(self._start, found.start() - 200) : found.start()]
        line = before.rpartition("\n")[2]
        on_data_line = bool(before.strip() and _DATA_LINE.match(line))
        if marker.kind == "closer":
            is_amid_line = on_data_line and _AMID_SENTENCE.search(line[-2:]) is not None
            return self._in_string or self._holds_closer(found, is_amid_line=is_amid_line)
        may_end = marker.ends_turn or (marker.kind == "token" and on_data_line)
        is_enclosed = self._in_string or self._fenced or self._elements
        if may_end and not (is_enclosed or self.run_past) and _RUNS_INTO.search(before):
            # Data shows where it ends, so mere talk may follow it. An interval is no data.
            is_data = (self._brackets or _CLOSES_VALUE.search(before)) and _IS_DATA.search(before)
            has_rival = not self._brackets and _MAY_BE_RIVAL.search(self._reply, found.end())
            self.run_past = None if is_data and not has_rival else found
        is_open = self._is_open
        self._openers_in_data += (is_open or on_data_line) and marker.kind == "opener"
        return is_open or on_data_line

    def _holds_closer(self, found: re.Match[str], *, is_amid_line: bool) -> bool:
        reply, start = self._reply, self._start
        if self._openers_in_data:
            self._openers_in_data -= 1
            return True
        # Reasoning may leave anything open, but it seldom begins as data with strings does.
        if self._brackets and _OPENS_WITH_DATA.match(reply, start):
            is_sure = _OPENING_QUOTE.search(reply, start, min(start + 200, found.start()))
        elif is_amid_line:
            is_sure = _ENDS_LINE.match(reply, found.end())
        else:
            return False
        if not is_sure:
            raise _unclear(found, "the reasoning")
        return True


def _unclear(marker: re.Match[str], ended: str) -> AmbiguousReplyError:
    reason = f"{excerpt(marker[0])} may end {ended} or be part of the answer"
    return AmbiguousReplyError(reason, offset=marker.start())


def _end_of_reasoning(reply: str, opener: re.Match[str]) -> int:
    known = markers()
    reasoning = OpenReasoning(known.meaning(opener[0]))
    for found in known.pattern.finditer(reply, opener.end()):
        if not _is_mentioned(found) and reasoning.ends_with(known.meaning(found[0])):
            return found.end()
    raise _never_closed(opener[0], opener.start())


def _never_closed(opener: str, offset: int) -> TruncatedReplyError:
    reason = f"the reply ends inside its reasoning: {opener} is never closed"
    return TruncatedReplyError(reason, offset=offset)


class OpenReasoning:
    def __init__(self, opener: Marker) -> None:
        self._families = opener.opens
        self._depth = 1

    def ends_with(self, marker: Marker) -> bool:
        self._depth += bool(marker.opens & self._families) - bool(marker.closes & self._families)
        return self._depth == 0
