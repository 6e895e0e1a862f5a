"""An element as data: in LangChain's shape, in xmltodict's, or ready to fit a type."""

from collections.abc import Callable, Iterable
from typing import Any
from xml.etree.ElementTree import Element

from parsewright.limits import MAX_DEPTH, nested_too_deeply
from parsewright_plugins.scalar import Scalar
from parsewright_plugins.schema import Children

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


def grouped(element: Element, depth: int = 1, content: Content | None = None) -> Any:
    """xmltodict's shape: children by tag, with a list where a tag repeats."""
    if not (len(element) or element.keys()):
        return (element.text or "").strip() or None
    members = {"@" + name: value for name, value in _attributes(element)}
    text = _add_children(element, depth, members, content or grouped)
    if not members:
        return text or None
    if text:
        members["#text"] = text
    return members


def untyped(element: Element, depth: int = 1, content: Content | None = None) -> Any:
    """As `grouped`, with attributes as plain keys and each scalar left for its field to read."""
    if not (len(element) or element.keys()):
        return Scalar.untyped((element.text or "").strip())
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
