"""XML as it arrives: growing snapshots, or the finished entries of the root."""

import io
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

from parsewright import NOTHING, Follower, OutputParserException
from parsewright_kit.scalar import plain
from parsewright_plugins.formats.xml.data import as_xmltodict, ordered, untyped
from parsewright_plugins.formats.xml.reader import START_TAG, XmlReader

# A tag that opens a line or follows a colon. Others are most likely mentioned in prose.
_ROOT = re.compile(rf"(?:\A|[\n:：>]|```\w*)[ \t]*+(?=<)(?P<tag>{START_TAG})")
_PROSE_KEPT = 1000
# Building an entry costs about as much as copying this many references.
_ENTRY_WEIGHT = 8


class _XmlFollower(Follower):
    """Feeds the reader from the first tag that stands out."""

    def __init__(self) -> None:
        self._prose = ""
        self._reader = XmlReader()
        self._has_failed = False
        self._queue = io.StringIO(newline="")

    @property
    def in_data(self) -> bool:  # type: ignore[override]
        return bool(self._reader.open)

    def feed(self, text: str) -> bool:
        reader = self._reader
        if self._has_failed or reader.is_done:
            return False
        if reader.root is None:
            self._prose += text
            found = _ROOT.search(self._prose) if ">" in text else None
            if not found:
                self._prose = self._prose[-_PROSE_KEPT:]
                return False
            text = self._prose[found.start("tag") :]
        # A long tag or section that is still open is looked at again only once it has grown.
        self._queue.write(text)
        if self._queue.tell() * 64 < len(reader.text) - reader.position:
            return False
        text, self._queue = self._queue.getvalue(), io.StringIO(newline="")
        try:
            reader.feed(text)
        except OutputParserException:
            self._has_failed = True
        return True


class DictFollower(_XmlFollower):
    _length = 0

    def feed(self, text: str) -> bool:
        self._length += len(text)
        return super().feed(text)

    def snapshot(self) -> Any:
        self._reader.flush()
        # xmltodict reads the whole document for each snapshot.
        self.weight = self._length * _ENTRY_WEIGHT
        if self._reader.root is not None:
            with suppress(OutputParserException):
                return as_xmltodict(self._reader.root)
        return NOTHING


class _SharingFollower(_XmlFollower):
    """Converts a closed element once, and shares it between snapshots."""

    def __init__(self, convert: Callable[..., Any]) -> None:
        super().__init__()
        self._convert = convert
        self._closed: dict[Element, Any] = {}

    def _root_content(self, root: Element) -> Any:
        self._reader.flush()
        self.weight = sum(
            len(each) * _ENTRY_WEIGHT + len(each.text or "") // 8 for each in self._reader.open
        )
        return self._convert(root, 1, self._content)

    def _content(self, element: Element, depth: int) -> Any:
        """An element's content, built only once after it is closed."""
        open_elements = self._reader.open
        if depth <= len(open_elements) and open_elements[depth - 1] is element:
            return self._convert(element, depth, self._content)
        if element not in self._closed:
            self._closed[element] = self._convert(element, depth)
        return self._closed[element]


class TypedFollower(_SharingFollower):
    def __init__(self) -> None:
        super().__init__(untyped)

    def snapshot(self) -> Any:
        root = self._reader.root
        # The stream is about to end with the validated value, which says the same.
        if root is None or self._reader.is_done:
            return NOTHING
        content = self._root_content(root)
        return plain(content) if isinstance(content, dict) else NOTHING


class OrderedFollower(_SharingFollower):
    def __init__(self) -> None:
        super().__init__(ordered)

    def snapshot(self) -> Any:
        root = self._reader.root
        return NOTHING if root is None else {root.tag: self._root_content(root)}


class OrderedItemFollower(_XmlFollower):
    """Hands out the root's entries in LangChain's shape, and takes them out of the tree."""

    def __init__(self, root_tag: str) -> None:
        super().__init__()
        self._root_tag = root_tag

    def take_items(self) -> Sequence[Any]:
        reader, root = self._reader, self._reader.root
        if root is None or root.tag != self._root_tag:
            return ()
        count = len(root) - (len(reader.open) > 1)
        if count <= 0:
            return ()
        finished = Element(root.tag, root.attrib)
        finished.text, root.text = root.text, None
        finished[:] = root[:count]
        del root[:count]
        root.attrib.clear()
        if not len(root) and reader.open:
            # The text after the last child may not be whole yet.
            root.text, finished[-1].tail = finished[-1].tail, None
        reader.offsets.clear()
        return list(ordered(finished))
