"""XML as it arrives: growing snapshots, or the finished entries of the root."""

import io
import re
from collections.abc import Callable, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from parsewright import NOTHING, Follower, OutputParserException
from parsewright_plugins.scalar import plain
from parsewright_plugins.xml.reader import START_TAG, XmlReader
from parsewright_plugins.xml.shapes import ordered, untyped

# A tag that opens a line or follows a colon. Others are most likely mentioned in prose.
_ROOT = re.compile(rf"(?:\A|[\n:：>]|```\w*)[ \t]*+(?=<)(?P<tag>{START_TAG})")
_PROSE_KEPT = 1000
# Building an entry costs about as much as copying this many references.
_ENTRY_WEIGHT = 8


class XmlFollower(Follower):
    def __init__(self, shape: Callable[..., Any]) -> None:
        self._shape = shape
        self._prose = ""
        self._reader = XmlReader()
        self._has_failed = False
        self._queue = io.StringIO(newline="")
        self._closed: dict[Element, Any] = {}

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
        return not (reader.is_done and self._shape is untyped)

    def snapshot(self) -> Any:
        reader = self._reader
        if reader.root is None:
            return NOTHING
        reader.flush()
        sizes = (len(each) * _ENTRY_WEIGHT + len(each.text or "") // 8 for each in reader.open)
        self.weight = sum(sizes)
        content = self._shape(reader.root, 1, self._content)
        if self._shape is not untyped:
            return {reader.root.tag: content}
        return plain(content) if isinstance(content, dict) else NOTHING

    def _content(self, element: Element, depth: int) -> Any:
        """An element's content, built only once after it is closed."""
        open_elements = self._reader.open
        if depth <= len(open_elements) and open_elements[depth - 1] is element:
            return self._shape(element, depth, self._content)
        if element not in self._closed:
            self._closed[element] = self._shape(element, depth)
        return self._closed[element]


class XmlItemFollower(XmlFollower):
    """Hands out the root's entries in LangChain's shape, and takes them out of the tree."""

    def __init__(self, root_tag: str) -> None:
        super().__init__(ordered)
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
        reader.places.clear()
        return list(ordered(finished))
