"""An element as data: in LangChain's shape, in xmltodict's, or ready to fit a type."""

from collections.abc import Callable, Iterable
from typing import Any
from xml.etree.ElementTree import Element, tostring
from xml.parsers.expat import ExpatError

from parsewright import OutputParserException
from parsewright.limits import MAX_DEPTH, nested_too_deeply
from parsewright_kit.scalar import Scalar
from parsewright_kit.typed import Children
from parsewright_plugins.formats.xml.reader import without_margins

Content = Callable[[Element, int], Any]


def ordered(
    element: Element, depth: int = 1, content: Content | None = None, is_bare: bool = False
) -> Any:
    """A leaf's text, or a list with an entry for each attribute, child and stretch of text.

    `is_bare` says that no element has an attribute, which spares looking.
    """
    entries: list[Any] = []
    if not is_bare:
        for name, value in _attributes(element):
            entries.append({"@" + name: value})
    text, children = element.text, element[:]
    if not (children or entries):
        return text if depth > 1 or (text and text.strip()) else []
    if depth >= MAX_DEPTH and children:
        raise nested_too_deeply()
    if text and not text.isspace():
        entries.append({"#text": text.strip()})
    for child in children:
        if not len(child) and (is_bare or not child.keys()):
            entries.append({child.tag: child.text})
        elif content:
            entries.append({child.tag: content(child, depth + 1)})
        else:
            entries.append({child.tag: ordered(child, depth + 1, None, is_bare)})
        if (text := child.tail) and not text.isspace():
            entries.append({"#text": text.strip()})
    return entries


def as_xmltodict(root: Element) -> dict[str, Any]:
    import xmltodict

    _check_depth(root)
    # A carriage return in text came from a reference, and must go back to being one.
    document = tostring(root, encoding="unicode").replace("\r", "&#13;")
    try:
        return dict(xmltodict.parse(document, postprocessor=_without_namespace))
    except (ExpatError, UnicodeError) as error:
        raise OutputParserException(f"not valid XML: {error}") from None


def _without_namespace(_: Any, key: str, value: Any) -> tuple[str, Any] | None:
    return None if key.partition(":")[0] == "@xmlns" else (key, value)


def _check_depth(root: Element) -> None:
    level = [root]
    for _ in range(MAX_DEPTH):
        if not (level := [child for element in level for child in element]):
            return
    raise nested_too_deeply()


def untyped(element: Element, depth: int = 1, content: Content | None = None) -> Any:
    """Attributes and children by name, with each scalar left for its field to read."""
    if not (len(element) or element.keys()):
        return Scalar.untyped(without_margins(element.text or ""))
    members: dict[str, Any] = Children() if len(element) else {}
    for name, value in _attributes(element):
        members[name] = Scalar.untyped(value)
    text = _add_children(element, depth, members, content or untyped)
    if not members:
        return Scalar.untyped(text)
    if text:
        members["#text"] = Scalar.untyped(text)
    return members


def _add_children(element: Element, depth: int, members: dict[str, Any], content: Content) -> str:
    """Return the text around the children."""
    if depth >= MAX_DEPTH and len(element):
        raise nested_too_deeply()
    texts = [element.text or ""]
    for child in element[:]:
        tag, value = child.tag, content(child, depth + 1)
        if tag not in members:
            members[tag] = value
        elif isinstance(members[tag], list):
            members[tag].append(value)
        else:
            members[tag] = [members[tag], value]
        texts.append(child.tail or "")
    return "".join(texts).strip()


def _attributes(element: Element) -> Iterable[tuple[str, str]]:
    pairs = element.items()
    for name, _ in pairs:
        if "xmlns" in name:
            return [pair for pair in pairs if pair[0].partition(":")[0] != "xmlns"]
    return pairs
