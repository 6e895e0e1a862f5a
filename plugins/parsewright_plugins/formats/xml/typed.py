"""XML documents as data for a type."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from parsewright import Mend
from parsewright.errors import Path
from parsewright.text import Candidate
from parsewright_kit.typed import Children, Fitter
from parsewright_plugins.formats.xml.data import untyped


class TypedDocuments:
    def __init__(
        self, fitter: Fitter, offsets: dict[Element, int], as_written: dict[Element, str]
    ) -> None:
        self._fitter = fitter
        self._offsets = offsets
        self._as_written = as_written

    def among(self, found: list[Candidate]) -> Iterator[Candidate]:
        """Each document's data. Tags that are fields and have no root are one document."""
        fields = [each for each in found if not each.error and self._is_field(each.value)]
        if len(fields) > 1:
            root = Element("")
            root.extend(each.value for each in fields)
            mends = [Mend("tags with no root", fields[0].start)]
            mends += (mend for each in fields for mend in each.mends)
            rank = max(each.rank for each in found)
            whole = Candidate(fields[0].start, fields[-1].end, root, rank, mends)
            # A broken tag beside them may be a field too.
            whole.error = next((each.error for each in found if each.error), None)
            found = [
                whole,
                *(each for each in found if not (each.error or self._is_field(each.value))),
            ]
        return map(self.as_data, found)

    def as_data(self, candidate: Candidate) -> Candidate:
        if candidate.error:
            return candidate
        root: Element = candidate.value
        data = self._content(root, 1)
        return replace(
            candidate,
            value=Children({root.tag: data}) if self._is_field(root) else data,
            locate=lambda path: self._offsets.get(_element_at(root, path), candidate.start),
        )

    def _is_field(self, element: Element) -> bool:
        has_field = self._fitter.has_field
        names = [*element.keys(), *(child.tag for child in element)]
        return has_field(element.tag) and not any(map(has_field, names))

    def _content(self, element: Element, depth: int) -> Any:
        if element in self._as_written:
            return self._as_written[element]
        return untyped(element, depth, self._content)


def _element_at(root: Element, path: Path) -> Element:
    """The element nearest to a path in the data that was made from `root`."""
    matches = [root]
    for step in path:
        if isinstance(step, str):
            matches = [child for child in matches[0] if child.tag == step] or matches
        else:
            is_wrapper = len(matches) == 1 and len({child.tag for child in matches[0]}) == 1
            items = list(matches[0]) if is_wrapper else matches
            matches = items[step : step + 1] or matches
    return matches[0]
