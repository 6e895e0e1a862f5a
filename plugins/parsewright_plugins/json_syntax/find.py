"""Finds the JSON values in a reply, and tells them from brackets in prose and code."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from parsewright import NOTHING, Mend
from parsewright.errors import (
    AmbiguousReplyError,
    OutputParserException,
    Path,
    TruncatedReplyError,
    excerpt,
)
from parsewright.limits import MAX_DEPTH, LimitError, nested_too_deeply
from parsewright.text import (
    Answer,
    Candidate,
    Place,
    Rank,
    blocks,
    is_labelled,
    retractions,
    scan,
    words,
)
from parsewright_plugins.json_syntax.escapes import unescape
from parsewright_plugins.json_syntax.reader import JsonReader
from parsewright_plugins.json_syntax.tokens import ATOM, ELLIPSIS, PlaceholderError

_OPENER = r"[{\[｛［]"
_OPENERS = re.compile(r"[{\[]++")
_IN_CODE = re.compile(r"(?:[A-Za-z0-9_\])]\s*+=\s*|[A-Za-z0-9_]\(|\breturn\s+|\$)\Z")
_INDEXES = re.compile(r"[A-Za-z0-9_\])]\Z")
_AFTER_KEY = re.compile(r"""(?:\A|,)\s*+(["'])[^"']++\1\s*+:\s*+\Z""")
_INTRODUCED = re.compile(r"[:：`>][ \t*]*+\Z")
_CITATION = re.compile(r"\[\d{1,4}\]")
_CITATIONS = re.compile(r"\[[1-9]\d?(?:, ?[1-9]\d?)+\]")
_CITES = re.compile(
    r"(?i)(?:\b(?:see|in|by|per|to|refs?|references|sources?|studies)|文献|见)\W*\Z"
)
_PRESENTS = re.compile(r"(?i)(?:\b(?:is|are|was|were|be|gets?|gives?|returns?)|[:：`>是为])\W*\Z")
_LOOKS_LIKE_JSON = re.compile(r"""[{｛]\s*+(?:["'“‘]|[\w$-]++\s*+[:：])|[\[［]\s*+["'“‘{\[]""")
_HAS_KEY = re.compile(r"\{[^{}:=]{1,200}+[:=]")
_SURPLUS = re.compile(r"(?:\s*+[}\]])++")
_GOES_ON = re.compile(
    r"""\s*+,?\s*+(?:"[^"\n]*+"|'[^'\n]*+')\s*+:|(?:\s*+,|["'])[^{\[`}\]]*+[}\]]"""
)
_BRACKET = re.compile(r""""(?:[^"\\\n]|\\.)*+"|([{\[])|([}\]])|```|~~~""")
_ESCAPED_START = re.compile(r'(?:[{\[\s]|\\[nrt]){1,80}+\\"')
_ESCAPED = re.compile(r'(?:[^"\\`]|\\.)*+', re.DOTALL)
_WHOLE_VALUE = re.compile(r"""\s*+(?:["(]|'(?![{\[]))""")

_PLAIN_HEAD = re.compile(
    rf"(?!(?i:{words.REFUSAL.pattern}))(?:[^{{\[｛［<`~]*(?:\n|\A)|[^{{\[｛［<`~\"']*[:：] *+)"
    r"[ \t]*+(?:```(?:json)?\s*+)?(?=[{\[])"
).match
_PLAIN_TAIL = re.compile(
    rf"(?!{retractions.RETRACTION.pattern})"
    r"\s*+(?:```)?\s*+(?:(?<=\n)[^\W_][^{}\[\]｛［<`~]*+)?\Z"
).match


def lone_value(text: str) -> str | None:
    """The text from the first bracket to the last, if nothing around it could be an answer."""
    if not text or (text[0] in "{[" and text[-1] in "}]"):
        return text
    if head := _PLAIN_HEAD(text):
        start = head.end()
        end = text.rfind("}" if text[start] == "{" else "]") + 1
        # `[]` and `[1]` may be a check box or a citation.
        if end - start > 6 and _PLAIN_TAIL(text, end):
            return text[start:end]
    return None


def read_json(text: str, *, exact: bool = True) -> Any:
    """The value of a text that is one JSON value and nothing else, or NOTHING."""
    reader = JsonReader(text.strip(), exact=exact)
    try:
        value = reader.read()
    except LimitError:
        raise
    except OutputParserException:
        return NOTHING
    return value if reader.position == len(reader.text) else NOTHING


def find_json(answer: Answer, *, exact: bool = False) -> Iterator[Candidate]:
    text = answer.text
    if whole := _whole_value(answer, 0, len(text), exact):
        yield whole
        return
    is_empty = True
    for candidate in scan(text, _OPENER, lambda place: _read_at(place, answer, exact)):
        is_empty = False
        yield candidate
    if is_empty:
        for block in blocks(text):
            is_json = block.language is not None and block.language.lower() in ("", "json")
            if is_json and (whole := _whole_value(answer, block.start, block.end, exact)):
                yield whole


def locator(text: str, start: int) -> Callable[[Path], int]:
    """A function that gives the offset of the member at a path, in the value at `start`."""

    @cache
    def traced() -> JsonReader:
        reader = JsonReader(text, start)
        reader.places = {}
        try:
            reader.read(has_stopped=True)
        except OutputParserException:
            reader.root[:] = [None]
        return reader

    def locate(path: Path) -> int:
        if not path:
            return start
        value, places, offset = traced().root[0], traced().places or {}, start
        for step in path:
            if (id(value), step) in places:
                value, offset = value[step], places[id(value), step]
        return offset

    return locate


def _reader(text: str, start: int, answer: Answer, exact: bool) -> JsonReader:
    reader = JsonReader(text, start, exact=exact)
    if answer.explaining:
        reader.places = {}
    return reader


def _whole_value(answer: Answer, start: int, end: int, exact: bool) -> Candidate | None:
    """A string, number, literal or tuple, which counts only if it is all there is."""
    source = answer.text[start:end]
    start += len(source) - len(source.lstrip())
    source = source.strip()
    is_atom = ATOM.fullmatch(source) is not None
    if not (_WHOLE_VALUE.match(source) or (is_atom and answer.ending != "cut")):
        return None
    reader = _reader(source, 0, answer, exact)
    try:
        value = reader.read()
    except LimitError:
        raise
    except OutputParserException:
        return None
    if reader.position < len(source) or source in ("None", "undefined", "nan", "inf"):
        return None
    mends = [Mend(mend.name, start + mend.offset) for mend in reader.mends]
    return Candidate(start, start + len(source), value, mends=mends)


def _read_at(place: Place, answer: Answer, exact: bool) -> Candidate | int:
    text, start = place.text, place.start
    if (run := _OPENERS.match(text, start)) and len(run[0]) > MAX_DEPTH:
        raise nested_too_deeply(start + MAX_DEPTH)
    if _ESCAPED_START.match(text, start):
        return _read_escaped(text, start, answer, exact)
    reader = _reader(text, start, answer, exact)
    try:
        value = reader.read(has_stopped=answer.ending == "stopped")
    except LimitError:
        raise
    except OutputParserException as error:
        return _broken(place, reader, error)
    candidate = Candidate(start, reader.position, value, mends=reader.mends)
    if not _is_offered(place, candidate):
        return candidate.end
    if surplus := _SURPLUS.match(text, candidate.end):
        reader.mends.append(Mend("surplus closer", surplus.end() - 1))
    rest = surplus.end() if surplus else candidate.end
    if more := _GOES_ON.match(text, rest):
        reason = f"the JSON is closed too early: {excerpt(more[0].strip())} follows its end"
        candidate.error = OutputParserException(reason, offset=rest)
        candidate.end = _skip_broken(text, rest, 1)
    elif _AFTER_KEY.search(place.lead):
        reason = "expected '{' before this key: the JSON lacks its beginning"
        candidate.error = OutputParserException(reason, offset=start - len(place.lead))
    return candidate


def _is_offered(place: Place, candidate: Candidate) -> bool:
    """Whether a value that could be read is meant as one. A doubtful one is ranked as an aside."""
    text, start, end, value = place.text, candidate.start, candidate.end, candidate.value
    is_list = isinstance(value, list)
    has_quotes = _LOOKS_LIKE_JSON.match(text, start) is not None
    is_bare = is_list and not has_quotes and any(isinstance(item, str) for item in value)
    if is_bare and len(value) == 1 and not candidate.mends[0].name.endswith("comment"):
        return bool(place.language) and place.stands_alone(end)
    surplus = _SURPLUS.match(text, end)
    if place.stands_alone(surplus.end() if surplus else end):
        return True
    lead, source = place.lead, text[start:end]
    if _IN_CODE.search(lead) or (is_list and (_INDEXES.search(lead) or text[end : end + 1] == "(")):
        return False
    if (
        start
        and _CITATIONS.fullmatch(source)
        and (_CITES.search(lead) or not _PRESENTS.search(lead))
    ):
        return False
    if is_labelled(text, start):
        return True
    is_introduced = _INTRODUCED.search(lead) is not None
    if is_bare or not value or _CITATION.fullmatch(source):
        candidate.rank = Rank.ASIDE
        return is_introduced and not _CITES.search(lead) and source != "[ ]"
    if not is_introduced and (not has_quotes or not any(quote in source for quote in "\"'“")):
        candidate.rank = Rank.ASIDE
    return True


def _broken(place: Place, reader: JsonReader, error: OutputParserException) -> Candidate | int:
    """A value that could not be read, or the offset to go on from if it was only prose."""
    text, start = place.text, place.start
    error.path = error.path or reader.path
    is_cut = isinstance(error, TruncatedReplyError)
    is_json = _LOOKS_LIKE_JSON.match(text, start) or _HAS_KEY.match(text, start)
    is_set_apart = not place.lead.strip() or _INTRODUCED.search(place.lead) is not None
    has_data = any(level[0] for level in reader.stack) or bool(reader.top)
    has_containers = any(isinstance(member, dict | list) for member in reader.top)
    is_numbers = is_set_apart and has_data and not isinstance(next(iter(reader.top), 0), str)
    if not (is_json or is_numbers or has_containers or (is_cut and (is_set_apart or has_data))):
        return max(reader.position, start + 1)
    end = error.offset if is_cut else _skip_broken(text, reader.position, len(reader.stack))
    assert end is not None
    # The keys that were read tell a schema whether this was meant for it.
    outermost = reader.stack[1][0] if len(reader.stack) > 1 else reader.top
    candidate = Candidate(start, end, isinstance(outermost, dict) and list(outermost), error=error)
    is_sketch = isinstance(error, PlaceholderError) or ELLIPSIS.search(text, reader.position, end)
    is_quoted = isinstance(error, AmbiguousReplyError)
    is_aside = not is_set_apart and not is_quoted and (is_sketch or '"' not in text[start:end])
    if isinstance(error, PlaceholderError) or is_aside or _IN_CODE.search(place.lead):
        candidate.rank = Rank.ASIDE
    return candidate


def _skip_broken(text: str, position: int, depth: int) -> int:
    """The end of a broken value, so that no value inside it is taken for the answer."""
    for found in _BRACKET.finditer(text, position):
        depth += bool(found[1]) - bool(found[2])
        if depth <= 0:
            return found.end()
        if found[0][0] in "`~":
            return found.start()
    return len(text)


def _read_escaped(text: str, start: int, answer: Answer, exact: bool) -> Candidate:
    """A document that was written with all its quotes escaped."""
    end = _ESCAPED.match(text, start).end()  # type: ignore[union-attr]
    reader = JsonReader(unescape(text[start:end])[0], exact=exact)
    try:
        value = reader.read(has_stopped=answer.ending == "stopped")
        if re.search(_OPENER, reader.text[reader.position :]) or _GOES_ON.match(
            reader.text, reader.position
        ):
            raise AmbiguousReplyError("expected one JSON value, found more after it")
    except OutputParserException as error:
        error.offset = start
        return Candidate(start, end, error=error)
    return Candidate(start, end, value, mends=[Mend("escaped document", start)])
