"""XML replies, as nested data or as a typed value."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Literal, overload
from xml.etree.ElementTree import Element

from parsewright import (
    BaseOutputParser,
    ChunkKind,
    Explanation,
    Follower,
    OutputParserException,
    hookimpl,
)
from parsewright.errors import excerpt
from parsewright.text import Answer, Candidate, choose
from parsewright_kit.typed import Outline, TypedParser
from parsewright_plugins.formats.xml.data import as_xmltodict, ordered
from parsewright_plugins.formats.xml.find import XmlFinder, lone_element
from parsewright_plugins.formats.xml.follow import (
    DictFollower,
    OrderedFollower,
    OrderedItemFollower,
    TypedFollower,
)
from parsewright_plugins.formats.xml.sketch import sketch_lines
from parsewright_plugins.formats.xml.typed import TypedDocuments


class XMLOutputParser[T = Any](TypedParser[T]):
    """XML in LangChain's shape, in xmltodict's, or as an instance of `pydantic_object`."""

    _type: ClassVar[str] = "xml"
    _syntax: ClassVar[str] = "XML"
    _needs_type: ClassVar[bool] = False
    _judges_cut_replies: ClassVar[bool] = True

    tags: list[str] | None = None
    """Tags to name in the instructions. A document that has none of them is no answer."""
    shape: Literal["langchain", "dict"] = "langchain"
    parser: Literal["defusedxml", "xml"] = "defusedxml"
    """LangChain's option. Either way, entity definitions are refused."""

    if TYPE_CHECKING:

        @overload
        def __init__(self, *, pydantic_object: type[T], **options: Any) -> None: ...
        @overload
        def __init__(self: XMLOutputParser[Any], **options: Any) -> None: ...
        def __init__(self, **options: Any) -> None: ...

    def sparing_items(self, at: tuple[str, ...]) -> BaseOutputParser[Any]:
        # Only the type tells which elements are a list, so the items cannot be judged apart.
        return self

    def candidates(self, answer: Answer) -> Iterable[Candidate]:
        if self.pydantic_object is None:
            return XmlFinder(answer).candidates()
        finder = XmlFinder(answer, self.fitter.is_text_field)
        documents = TypedDocuments(self.fitter, finder.offsets, finder.as_written)
        return documents.among(list(finder.candidates()))

    def read(self, answer: Answer) -> Explanation[Any]:
        if self.pydantic_object is None:
            return choose(answer, self.candidates(answer), self._syntax, self._shaped)
        return self.fitter.choose_among(answer, list(self.candidates(answer)), self._syntax)

    def asks_for_tag(self, name: str) -> bool:
        if name in ("answer", "response"):
            return True
        if self.pydantic_object is None:
            return not self.tags or name in map(str.lower, self.tags)
        return self.fitter.knows_key(name) or name == self.described.get("title", "").lower()

    def shortcut(self, text: str) -> tuple[Any, bool] | None:
        root = lone_element(text)
        if root is None:
            return None
        try:
            if self._is_ordered and not self.tags:
                return {root.tag: ordered(root, is_bare="=" not in text)}, False
            if self.pydantic_object is None:
                return self._shaped(Candidate(0, 0, root)).value, False
            if "<![CDATA[" in text:
                return None
            data = TypedDocuments(self.fitter, {}, {}).as_data(Candidate(0, 0, root))
            found = self.fitter.fit_candidate(data, explaining=False)
        except OutputParserException, RecursionError:
            return None
        return found.value, bool(found.mends)

    def _shaped(self, candidate: Candidate) -> Explanation[Any]:
        root: Element = candidate.value
        self._require_a_tag(root, candidate.start)
        value = {root.tag: ordered(root)} if self._is_ordered else as_xmltodict(root)
        return Explanation(value, (candidate.start, candidate.end), candidate.mends)

    def _require_a_tag(self, root: Element, offset: int) -> None:
        tags = {tag.casefold() for tag in self.tags or ()}
        if tags and not any(element.tag.casefold() in tags for element in root.iter()):
            reason = (
                f"expected XML with the tags {excerpt(self.tags, 200)}, found {excerpt(root.tag)}"
            )
            raise OutputParserException(reason, offset=offset)

    @property
    def _is_ordered(self) -> bool:
        return self.shape == "langchain" and self.pydantic_object is None

    def follow(self) -> Follower:
        if self.pydantic_object is not None:
            return TypedFollower()
        return OrderedFollower() if self._is_ordered else DictFollower()

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        return OrderedItemFollower(at[0]) if len(at) == 1 and self._is_ordered else Follower()

    def chunk_kind(self) -> ChunkKind:
        return "leaves" if self._is_ordered else "snapshots"

    def sketch(self, outline: Outline) -> str:
        return "\n".join(sketch_lines(outline, self.wording("xml.repeat")))

    def get_format_instructions(self) -> str:
        if self.pydantic_object is not None:
            return super().get_format_instructions()
        tags = ", ".join(f"<{tag}>" for tag in self.tags or ())
        return self.wording("xml") + (self.wording("xml.tags", tags=tags) if tags else "")


@hookimpl
def parsewright_parsers() -> list[type[XMLOutputParser]]:
    return [XMLOutputParser]
