"""XML replies, as nested data or as a typed value."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Literal
from xml.etree.ElementTree import Element

from parsewright import Explanation, Follower, OutputParserException, hookimpl
from parsewright.errors import Path, excerpt
from parsewright.text import Answer, Candidate, choose
from parsewright_plugins.schema import Children, TypedParser
from parsewright_plugins.schema.instructions import instructions
from parsewright_plugins.schema.shapes import Record, unwrapped
from parsewright_plugins.xml.find import XmlFinder, lone_element
from parsewright_plugins.xml.follow import XmlFollower, XmlItemFollower
from parsewright_plugins.xml.shapes import grouped, ordered, untyped

_INSTRUCTIONS = {
    "en": ("Reply with only XML, in one root element.", " Use these tags: {}. Close each tag."),
    "zh": (
        "请只输出 XML，并用中文填写内容，只能有一个根元素。",
        "请使用这些标签：{}。每个标签都要闭合。",
    ),
}


class XMLOutputParser(TypedParser[Any]):
    """XML in LangChain's shape, in xmltodict's, or as an instance of `pydantic_object`."""

    _type: ClassVar[str] = "xml"
    _judges_cut_replies: ClassVar[bool] = True

    tags: list[str] | None = None
    """Tags to name in the instructions. A document that has none of them is no answer."""
    shape: Literal["langchain", "dict"] = "langchain"
    parser: Literal["defusedxml", "xml"] = "defusedxml"
    """LangChain's option. Either way, entity definitions are refused."""

    def shortcut(self, text: str) -> tuple[Any, bool] | None:
        root = lone_element(text)
        if root is None:
            return None
        try:
            shape = self._unchecked_shape
            if shape is ordered:
                return {root.tag: ordered(root, is_bare="=" not in text)}, False
            if shape:
                return {root.tag: shape(root)}, False
            found = self._fit(Candidate(0, 0, root), {}, explaining=False)
        except (OutputParserException, RecursionError):
            return None
        return found.value, bool(found.mends)

    def read(self, answer: Answer) -> Explanation[Any]:
        finder = XmlFinder(answer)
        return choose(
            answer,
            finder.candidates(),
            "XML",
            lambda candidate: self._fit(candidate, finder.places, explaining=answer.explaining),
        )

    def _fit(
        self, candidate: Candidate, places: dict[Element, int], *, explaining: bool
    ) -> Explanation[Any]:
        root: Element = candidate.value
        if self.fitter is None:
            self._require_a_tag(root, candidate.start)
            value = {root.tag: self._shape(root)}
            return Explanation(value, (candidate.start, candidate.end), candidate.mends)
        data, record = untyped(root), unwrapped(self.fitter.shape)
        if isinstance(record, Record) and record.field_for(root.tag):
            holds_fields = isinstance(data, dict) and any(map(record.field_for, data))
            data = data if holds_fields else Children({root.tag: data})
        typed = replace(
            candidate, value=data, locate=lambda path: places.get(_element_at(root, path), 0)
        )
        return self.fitter.fit_candidate(typed, explaining=explaining)

    def _require_a_tag(self, root: Element, offset: int) -> None:
        tags = {tag.casefold() for tag in self.tags or ()}
        if tags and not any(element.tag.casefold() in tags for element in root.iter()):
            reason = (
                f"expected XML with the tags {excerpt(self.tags, 200)}, found {excerpt(root.tag)}"
            )
            raise OutputParserException(reason, offset=offset)

    @property
    def _shape(self) -> Callable[..., Any]:
        if self.pydantic_object is not None:
            return untyped
        return grouped if self.shape == "dict" else ordered

    @cached_property
    def _unchecked_shape(self) -> Callable[..., Any] | None:
        """The shape, if any document will do."""
        return self._shape if self.pydantic_object is None and not self.tags else None

    def follow(self) -> Follower:
        return XmlFollower(self._shape)

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        return XmlItemFollower(at[0]) if len(at) == 1 and self._shape is ordered else Follower()

    def get_format_instructions(self) -> str:
        if self.described is not None:
            return instructions(self.described, self.language, "xml")
        request, with_tags = _INSTRUCTIONS[self.language]
        tags = ", ".join(f"<{tag}>" for tag in self.tags or ())
        return request + with_tags.format(tags) if tags else request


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


@hookimpl
def parsewright_parsers() -> list[type[XMLOutputParser]]:
    return [XMLOutputParser]
