"""Reads XML into elements: by ElementTree if it is well-formed, or else leniently."""

import re
from collections.abc import Callable
from html.entities import html5
from itertools import islice
from xml.etree.ElementTree import Element, ParseError, fromstring

from parsewright import Mend, OutputParserException, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright.limits import MAX_DEPTH, nested_too_deeply

NAME = r"[^\W\d][\w.:-]*+"
_ATTRIBUTE = rf"""({NAME})\s*+=\s*+(?:"([^"]{{0,65536}}+)"|'([^']{{0,65536}}+)')"""
START_TAG = rf"<(?P<name>{NAME})(?P<attributes>(?:\s++{_ATTRIBUTE})*+)\s*+(?P<empty>/)?>"
_MARKUP = re.compile(
    rf"{START_TAG}|</(?P<closed>{NAME})\s*+>|(?P<section><!\[CDATA\[|<!--|<\?(?=\w))"
)
_ATTRIBUTES = re.compile(_ATTRIBUTE)
_SECTION_ENDS = {"<![CDATA[": "]]>", "<!--": "-->", "<?": "?>"}
_REFERENCE = re.compile(r"&(?:#([0-9]{1,7})|#x([0-9a-fA-F]{1,6})|([A-Za-z][A-Za-z0-9]{1,31}));")
_BARE_MARK = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)|<|\]\]>")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32};)")
_CDATA = re.compile(r"<!\[CDATA\[((?:[^\]]|\](?!\]>))*+)\]\]>")
_ONLY_CDATA = re.compile(rf"\s*+(?:{_CDATA.pattern})++\s*+")
_TAG = re.compile(rf"</?{NAME}[^<>]*+>")
_MAY_GO_ON = re.compile(r"<(?:[/!?]|[^\W\d]|\Z)[^<]*+\Z|&#?\w{0,32}\Z|\r\Z")


def read_well_formed(text: str) -> Element | None:
    """`text` has no prolog, and so no entity definitions."""
    # ElementTree would rewrite the names that are in a namespace.
    if "=" in text and ("xmlns" in text or "xml:" in text):
        return None
    try:
        return fromstring(text)
    except ParseError, UnicodeError:
        return None


class XmlReader:
    """Reads one element, whole or as it arrives. A mark that begins no tag is text."""

    def __init__(
        self,
        text: str = "",
        start: int = 0,
        *,
        explaining: bool = False,
        text_tags: Callable[[str], bool] | None = None,
    ) -> None:
        """`text_tags` tells the tags whose content is text, whatever markup it holds."""
        self._text_tags = text_tags
        self.as_written: dict[Element, str] = {}
        """The content of each element that must keep every character."""
        self._explaining = explaining
        self.text = text
        self.position = start
        self.mends: list[Mend] = []
        self.offsets: dict[Element, int] = {}
        self.open: list[Element] = []
        self.root: Element | None = None
        self._pieces: list[str] = []
        self._searched = 0

    @property
    def is_done(self) -> bool:
        return self.root is not None and not self.open

    def read(self) -> Element:
        self._advance()
        if self.root is None or self.open:
            self._characters(len(self.text))
            self.flush()
            reason = f"the reply is cut off: {excerpt(f'<{self.open[-1].tag}>')} is never closed"
            raise TruncatedReplyError(reason, offset=len(self.text))
        return self.root

    def feed(self, text: str) -> None:
        self.text, self.position = self.text[self.position :] + text, 0
        if self._advance():
            unfinished = _MAY_GO_ON.search(self.text, self.position)
            self._characters(unfinished.start() if unfinished else len(self.text))

    def flush(self) -> None:
        """Move the text that has been gathered into the tree."""
        if self._pieces and self.open:
            parent, text = self.open[-1], "".join(self._pieces)
            if len(parent):
                parent[-1].tail = (parent[-1].tail or "") + text
            else:
                parent.text = (parent.text or "") + text
        self._pieces.clear()

    def _advance(self) -> bool:
        """Read all complete markup. Return whether only text and half a tag can be left."""
        while not self.is_done and (found := _MARKUP.search(self.text, self.position)):
            self._characters(found.start())
            if section := found["section"]:
                start = max(found.end(), found.start() + self._searched - 3)
                end = self.text.find(_SECTION_ENDS[section], start)
                self._searched = len(self.text) - found.start() if end < 0 else 0
                if end < 0:
                    return False
                if section == "<![CDATA[":
                    self._pieces.append(_with_newlines(self.text[found.end() : end]))
                self.position = end + len(_SECTION_ENDS[section])
                continue
            self.flush()
            if found["closed"]:
                self._end(found)
            else:
                self._start(found)
            self.position = found.end()
            if (
                self._text_tags
                and found["name"]
                and not found["empty"]
                and self._text_tags(found["name"])
            ):
                self._keep_as_written(self.open[-1])
        return not self.is_done

    def _keep_as_written(self, element: Element) -> None:
        """Pass over the content of a text field, if it is CDATA or holds markup."""
        depth = 1
        for tag in _own_tags(element.tag).finditer(self.text, self.position):
            depth += 0 if tag[1] is None else -1 if tag[1] else 1
            if not depth:
                break
        else:
            self._text_tags = None  # Searching to the end for each tag would take quadratic time.
            return
        content = _with_newlines(self.text[self.position : tag.start()])
        if _ONLY_CDATA.fullmatch(content):
            self.as_written[element] = "".join(_CDATA.findall(content))
        elif _TAG.search(_CDATA.sub("", content)):
            self.as_written[element] = without_margins(content)
        else:
            return
        self.position = tag.start()

    def _start(self, tag: re.Match[str]) -> None:
        if len(self.open) >= MAX_DEPTH:
            raise nested_too_deeply(tag.start())
        element = Element(tag["name"])
        for name, double, single in _ATTRIBUTES.findall(tag["attributes"]):
            value = self._decoded(re.sub(r"\r\n|[\t\r\n]", " ", double or single), tag.start())
            if element.attrib.setdefault(name, value) != value:
                reason = f"the attribute {excerpt(name)} is given twice, with different values"
                raise OutputParserException(reason, offset=tag.start())
        self.offsets[element] = tag.start()
        if self.open:
            self.open[-1].append(element)
        else:
            self.root = element
        if not tag["empty"]:
            self.open.append(element)

    def _end(self, tag: re.Match[str]) -> None:
        if tag["closed"] != self.open[-1].tag:
            expected = excerpt(f"</{self.open[-1].tag}>")
            reason = f"expected {expected}, found {excerpt(tag[0])}"
            raise OutputParserException(reason, offset=tag.start())
        self.open.pop()

    def _characters(self, end: int) -> None:
        if end > self.position:
            text = _with_newlines(self.text[self.position : end])
            self._pieces.append(self._decoded(text, self.position))
            self.position = end

    def _decoded(self, text: str, offset: int) -> str:
        for bare in islice(_BARE_MARK.finditer(text), None if self._explaining else 1):
            self.mends.append(Mend("bare mark in text", offset + bare.start()))
        # Text with a bare & was not escaped, so what looks like an entity in it is literal.
        is_escaped = "&" in text and not _BARE_AMPERSAND.search(text)
        return _REFERENCE.sub(_character, text) if is_escaped else text


def without_margins(text: str) -> str:
    """A text less the space that lays out its tags. Several lines keep their indentation."""
    stripped = text.strip()
    if "\n" not in stripped:
        return stripped
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :].rstrip()


def _own_tags(name: str) -> re.Pattern[str]:
    return re.compile(
        rf"<!\[CDATA\[(?:[^\]]|\](?!\]>))*+|<(/?){re.escape(name)}(?:\s[^<>]*+(?<!/))?>"
    )


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _character(reference: re.Match[str]) -> str:
    decimal, hexadecimal, name = reference.groups()
    if name:
        return html5.get(f"{name};", reference[0])
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else reference[0]
