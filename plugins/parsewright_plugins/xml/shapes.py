"""An element as data: in LangChain's shape, in xmltodict's, or ready to fit a type."""

from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element

from parsewright.limits import MAX_DEPTH, nested_too_deeply
from parsewright_plugins.scalar import Scalar
from parsewright_plugins.schema import Children

Content = Callable[[Element, int], Any]


def ordered(element: Element, depth: int = 1, content: Content | None = None) -> Any:
    """A leaf's text, or a list with an entry for each attribute, child and stretch of text."""
    entries: list[Any] = []
    text = element.text
    if element.keys():
        entries = [{f"@{name}": value} for name, value in _attributes(element)]
    if not (entries or len(element)):
        return text if depth > 1 or (text and text.strip()) else []
    if depth >= MAX_DEPTH and len(element):
        raise nested_too_deeply()
    if text and not text.isspace():
        entries.append({"#text": text.strip()})
    for child in element:
        if len(child) or child.keys():
            entries.append({child.tag: (content or ordered)(child, depth + 1)})
        else:
            entries.append({child.tag: child.text})
        if (text := child.tail) and not text.isspace():
            entries.append({"#text": text.strip()})
    return entries


def grouped(element: Element, depth: int = 1, content: Content | None = None) -> Any:
    """xmltodict's shape: children by tag, with a list where a tag repeats."""
    attributes = {f"@{name}": value for name, value in _attributes(element)}
    members, text = _members(element, depth, attributes, content or grouped)
    if not members:
        return text or None
    return {**members, "#text": text} if text else members


def untyped(element: Element, depth: int = 1, content: Content | None = None) -> Any:
    """As `grouped`, with attributes as plain keys and each scalar left for its field to read."""
    attributes: dict[str, Any] = Children() if len(element) else {}
    attributes.update((name, Scalar.untyped(value)) for name, value in _attributes(element))
    members, text = _members(element, depth, attributes, content or untyped)
    if not members:
        return Scalar.untyped(text)
    if text:
        members["#text"] = Scalar.untyped(text)
    return members


def _members(
    element: Element, depth: int, members: dict[str, Any], content: Content
) -> tuple[dict[str, Any], str]:
    if depth >= MAX_DEPTH and len(element):
        raise nested_too_deeply()
    texts = [element.text or ""]
    for child in element:
        value = content(child, depth + 1)
        if child.tag not in members:
            members[child.tag] = value
        elif isinstance(members[child.tag], list):
            members[child.tag].append(value)
        else:
            members[child.tag] = [members[child.tag], value]
        texts.append(child.tail or "")
    return members, "".join(texts).strip()


def _attributes(element: Element) -> list[tuple[str, str]]:
    return [pair for pair in element.items() if pair[0].partition(":")[0] != "xmlns"]
