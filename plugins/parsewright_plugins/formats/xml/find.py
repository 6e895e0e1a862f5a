"""Finds the XML documents in a reply, and tells them from tags that prose only mentions."""

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from parsewright import OutputParserException, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright.language import WordPattern
from parsewright.limits import LimitError
from parsewright.text import (
    Answer,
    Candidate,
    Place,
    Rank,
    marker_initials,
    marker_pattern,
    preamble_pattern,
    retractions,
    scan,
    words,
)
from parsewright_plugins.formats.xml.data import ordered
from parsewright_plugins.formats.xml.reader import NAME, START_TAG, XmlReader, read_well_formed

_OPENER = r"<(?:/?[^\W\d]|!--|!ENTITY|/?>)"
_START_TAG = re.compile(START_TAG)
_END_TAG = re.compile(rf"</({NAME})?\s*+>|<>")
_HALF_TAG = re.compile(rf"<{NAME}(?:\s++{NAME}(?:\s*+=[^<>]*+)?)?\s*+\Z")
_LOOSE_TAG = re.compile(rf"<{NAME}\s[^<>\n]*+>")
_PROSE_FOLLOWS = re.compile(r"""[ \t]++[^\s<]|[`'".,:;)，。、]|[^\x00-\x7f]""")
_LONE_ELEMENT = WordPattern(
    lambda: (
        rf"(?!{words.REFUSAL.source}|{preamble_pattern()})"
        rf"(?:[^<`~\n{marker_initials()}]*+\n)*+\s*+"
        r"(?:```(?:xml)?\s*+)?(?:<\?xml[^<>]*+>\s*+)?"
        rf"(?!{marker_pattern()})(?s:(?>(<\w.*>)))"
        rf"(?!{retractions.RETRACTION.source}|{words.REFUSAL.source})"
        rf"[^<{marker_initials()}]*+\Z"
    )
)
# The sentence runs on between two tags that it only names: "put it between <a> and </a>".
_JOINS_TAGS = WordPattern(r"`? ?(?:[:and or joiners ranges:]|&) ?`?")


def lone_element(text: str) -> Element | None:
    """The one well-formed element of a reply, if nothing around it could be an answer."""
    found = _LONE_ELEMENT.match(text)
    root = read_well_formed(found[1]) if found else None
    return root if root is not None and (len(root) or root.text) else None


class XmlFinder:
    def __init__(self, answer: Answer, text_tags: Callable[[str], bool] | None = None) -> None:
        self.as_written: dict[Element, str] = {}
        self._text_tags = text_tags
        self.offsets: dict[Element, int] = {}
        self._answer = answer
        self._last_end_tag = {tag[1]: tag.start() for tag in _END_TAG.finditer(answer.text)}

    def candidates(self) -> Iterator[Candidate]:
        return scan(self._answer.text, _OPENER, self._read_at)

    def _read_at(self, place: Place) -> Candidate | int:
        text, start = place.text, place.start
        if text.startswith("<!ENTITY", start):
            raise LimitError("entity definitions are refused", offset=start)
        if text.startswith("<!--", start):
            end = text.find("-->", start)
            return len(text) if end < 0 else end + 3
        tag = _START_TAG.match(text, start)
        if tag is None:
            return self._not_a_start_tag(place)
        is_in_sentence = bool(place.lead.strip())
        is_unclosed = self._last_end_tag.get(tag["name"], -1) < start
        is_mention = _PROSE_FOLLOWS.match(text, tag.end()) is not None
        if is_in_sentence and is_mention and (is_unclosed or self._opens_again(tag)):
            return tag.end()
        reader = XmlReader(
            text, start, explaining=self._answer.explaining, text_tags=self._text_tags
        )
        try:
            root = reader.read()
        except LimitError:
            raise
        except OutputParserException as error:
            if isinstance(error, TruncatedReplyError) and reader.root is not None:
                error.partial = {reader.root.tag: ordered(reader.root)}
            end = max(self._last_end_tag.get(tag["name"], 0), reader.position) + 1
            return Candidate(start, len(text) if is_unclosed else end, error=error)
        self.offsets.update(reader.offsets)
        self.as_written.update(reader.as_written)
        candidate = Candidate(start, reader.position, root, mends=reader.mends)
        if is_in_sentence and not len(root):
            if _JOINS_TAGS.fullmatch(root.text or ""):
                return candidate.end
            if (root.text or "").strip() in ("", "..."):
                candidate.rank = Rank.ASIDE
        return candidate

    def _opens_again(self, tag: re.Match[str]) -> bool:
        """Whether the tag comes again before it is closed, as after "I used an <item> tag"."""
        text, name = self._answer.text, tag["name"]
        again = text.find(f"<{name}", tag.end(), tag.end() + 2000)
        return again > 0 and text.find(f"</{name}", tag.end(), again) < 0

    def _not_a_start_tag(self, place: Place) -> Candidate | int:
        text, start = place.text, place.start
        if _HALF_TAG.match(text, start):
            cut = TruncatedReplyError("the reply is cut off inside a tag", offset=len(text))
            return Candidate(start, len(text), error=cut)
        stray = _END_TAG.match(text, start) or _LOOSE_TAG.match(text, start)
        if not stray or (place.lead.strip() and _PROSE_FOLLOWS.match(text, stray.end())):
            return start + 1
        reason = f"expected a well-formed opening tag, found {excerpt(stray[0])}"
        return Candidate(start, stray.end(), error=OutputParserException(reason, offset=start))
