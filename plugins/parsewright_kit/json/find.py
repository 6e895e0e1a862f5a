"""Finds the JSON values in a reply."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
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
    blocks,
    scan,
)
from parsewright_kit.json.escapes import unescape
from parsewright_kit.json.ranks import (
    rank_against_fences,
    rank_of_broken,
    rank_of_value,
    was_meant_as_json,
)
from parsewright_kit.json.reader import JsonReader
from parsewright_kit.json.tokens import ATOM
from parsewright_kit.offsets import offset_at

_OPENER = r"[{\[｛［]"
# Braces around a word or a formula, as in LaTeX, are no object, and a colour code is no array.
_MAY_OPEN = rf"{_OPENER}(?<!\x1b\[)(?!(?<=\{{)[\w\\][\w\\ .+*^-]*+\}})"
_OPENERS = re.compile(r"[{\[]++")
_AFTER_KEY = re.compile(r"""(?:\A|,)\s*+(["'])[^"']++\1\s*+:\s*+\Z""")
_HEADLESS = re.compile(r"""(?m)^[ \t]*+(["'])[^"'\n]++\1 ?:[^{}`]*+\}""")
_LACKS_BEGINNING = "expected '{' before this key: the JSON lacks its beginning"
_SURPLUS = re.compile(r"(?:\s*+[}\]])++")
_GOES_ON = re.compile(
    r"""\s*+,?\s*+(?:"[^"\n]*+"|'[^'\n]*+')\s*+:|(?:\s*+,|["'])[^{\[`}\]]*+[}\]]"""
    # The closer was part of a string, which ends later on its line.
    r"""|(?<="[}\]])[^\s"`.,](?:[^\n{\[]|\[[^\n\]]*+\])*?"[ \t]*+(?:[}\]]|,\s*+")"""
)
_BRACKET = re.compile(r""""(?:[^"\\\n]|\\.)*+"|\\["\\]|([{\[])|([}\]])|```|~~~""")
_ESCAPED_START = re.compile(r'(?:[{\[\s]|\\[nrt]){1,80}+\\"')
_ESCAPED = re.compile(r'(?:[^"\\`]|\\.)*+', re.DOTALL)
# Triple quotes around brackets are a fence.
_WHOLE_VALUE = re.compile(r"""\s*+(?!["']{3}(?:\s*+[\[［`]|[^{｛]*+[{｛]))(?:["(]|'(?![{\[]))""")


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
    found = list(scan(text, _MAY_OPEN, lambda place: _read_at(place, answer, exact)))
    if found:
        found = sorted([*found, *_headless(found, text)], key=lambda each: each.start)
    if len(found) > 1:
        rank_against_fences(found, text)
    yield from found
    if not found:
        for block in blocks(text):
            is_json = block.language is not None and block.language.lower() in ("", "json")
            if is_json and (whole := _whole_value(answer, block.start, block.end, exact)):
                yield whole


@dataclass(slots=True)
class WellFormed(Candidate):
    """An object or array that needed no mend, and so may be validated as it was written."""

    source: str = ""


def _headless(found: list[Candidate], text: str) -> Iterator[Candidate]:
    """Objects beside the values that have lost their opening brace, and would pass for prose."""
    ends, starts = [0, *(each.end for each in found)], [*(each.start for each in found), len(text)]
    for start, end in zip(ends, starts, strict=True):
        if text.find("}", start, end) >= 0 and (members := _HEADLESS.search(text, start, end)):
            error = OutputParserException(_LACKS_BEGINNING, offset=members.start())
            yield Candidate(*members.span(), rank=max(each.rank for each in found), error=error)
            return


class _Locator:
    """Finds a member's offset by reading the value again, for an error or `explain`."""

    def __init__(self, text: str, start: int) -> None:
        self._text, self._start = text, start

    @cached_property
    def _reader(self) -> JsonReader:
        reader = JsonReader(self._text, self._start, explaining=True)
        reader.read(has_stopped=True)
        return reader

    def __call__(self, path: Path) -> int:
        if not path:
            return self._start
        return offset_at(path, self._reader.root[0], self._reader.offsets or {}, self._start)


def _whole_value(answer: Answer, start: int, end: int, exact: bool) -> Candidate | None:
    """A string, number, literal or tuple, which counts only if it is all there is."""
    source = answer.text[start:end]
    start += len(source) - len(source.lstrip())
    source = source.strip()
    is_atom = ATOM.fullmatch(source) is not None
    if not (_WHOLE_VALUE.match(source) or (is_atom and answer.ending != "cut")):
        return None
    reader = JsonReader(source, exact=exact, explaining=answer.explaining)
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
    reader = JsonReader(text, start, exact=exact, explaining=answer.explaining)
    try:
        value = reader.read(has_stopped=answer.ending == "stopped")
    except LimitError:
        raise
    except OutputParserException as error:
        return _broken(place, reader, error)
    candidate = Candidate(start, reader.position, value, mends=reader.mends)
    surplus = _SURPLUS.match(text, candidate.end)
    rest = surplus.end() if surplus else candidate.end
    if (rank := rank_of_value(place, candidate, place.stands_alone(rest))) is None:
        return candidate.end
    candidate.rank, candidate.locate = rank, _Locator(text, start)
    if surplus:
        reader.mends.append(Mend("surplus closer", rest - 1))
    if more := _GOES_ON.match(text, rest):
        reason = f"the JSON is closed too early: {excerpt(more[0].strip())} follows its end"
        candidate.error = OutputParserException(reason, offset=rest)
        candidate.end = _skip_broken(text, rest, 1)
    elif _AFTER_KEY.search(place.lead):
        candidate.error = OutputParserException(_LACKS_BEGINNING, offset=start - len(place.lead))
    elif exact and not reader.mends:
        source = text[start : candidate.end]
        return WellFormed(start, candidate.end, value, rank, locate=candidate.locate, source=source)
    return candidate


def _broken(place: Place, reader: JsonReader, error: OutputParserException) -> Candidate | int:
    """A value that could not be read, or the offset to go on from if it was only prose."""
    if not was_meant_as_json(place, reader, error):
        return max(reader.position, place.start + 1)
    error.path = error.path or reader.path
    if isinstance(error, TruncatedReplyError):
        return Candidate(place.start, error.offset or 0, error=error)
    end = _skip_broken(place.text, reader.position, len(reader.stack))
    # The keys that were read tell a schema whether this was meant for it.
    outermost = reader.stack[1][0] if len(reader.stack) > 1 else reader.top
    keys = list(outermost) if isinstance(outermost, dict) else []
    return Candidate(place.start, end, keys, rank_of_broken(place, end, error), error=error)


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
        rest = reader.text[reader.position :]
        if re.search(_OPENER, rest) or _GOES_ON.match(rest):
            raise AmbiguousReplyError("expected one JSON value, found more after it")
    except OutputParserException as error:
        error.offset = start
        return Candidate(start, end, error=error)
    return Candidate(start, end, value, mends=[Mend("escaped document", start)])
