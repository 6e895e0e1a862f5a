"""Turns a parser's stream into the chunks that LangChain's own parsers yield."""

from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any

from parsewright import BaseOutputParser, ChunkKind, OutputParserException
from parsewright.reply import Transcript
from parsewright_plugins.integrations import needs_extra

with needs_extra("langchain", "as_runnable"):
    import jsonpatch
    from langchain_core.runnables import AddableDict

Position = tuple[int, ...]


class Snapshots:
    """Each chunk is the whole value so far."""

    def __init__(self, parser: BaseOutputParser[Any]) -> None:
        self.parser = parser
        self._as_models: bool = getattr(parser, "streams_models", False)

    def read(self, chunks: Iterator[Any]) -> Iterator[Any]:
        return self.parser.parse_stream(chunks, partial_models=self._as_models)

    def aread(self, chunks: AsyncIterator[Any]) -> AsyncIterator[Any]:
        return self.parser.aparse_stream(chunks, partial_models=self._as_models)

    def feed(self, value: Any) -> Iterable[Any]:
        return [value]

    def finish(self) -> Iterable[Any]:
        return []


class _Whole(Snapshots):
    """One chunk, at the end."""

    def feed(self, value: Any) -> Iterable[Any]:
        self._last = value
        return []

    def finish(self) -> Iterable[Any]:
        return [self._last]


class _Patches(Snapshots):
    _last: Any = None

    def feed(self, value: Any) -> Iterable[Any]:
        before, self._last = self._last, value
        patch = jsonpatch.make_patch(before, value).patch
        return [patch] if patch else []


class _Items(Snapshots):
    _is_empty = True

    def read(self, chunks: Iterator[Any]) -> Iterator[Any]:
        return self.parser.parse_items(chunks)

    def aread(self, chunks: AsyncIterator[Any]) -> AsyncIterator[Any]:
        return self.parser.aparse_items(chunks)

    def feed(self, value: Any) -> Iterable[Any]:
        self._is_empty = False
        return [[value]]

    def finish(self) -> Iterable[Any]:
        return [[]] if self._is_empty else []


class _Deltas(Snapshots):
    """The text of each chunk. They must add up to the value, so reasoning is kept."""

    def __init__(self, parser: BaseOutputParser[Any]) -> None:
        super().__init__(parser)
        self._transcript = Transcript()

    def read(self, chunks: Iterator[Any]) -> Iterator[Any]:
        return chunks

    def aread(self, chunks: AsyncIterator[Any]) -> AsyncIterator[Any]:
        return chunks

    def feed(self, value: Any) -> Iterable[Any]:
        return filter(None, [self._transcript.add(value)])

    def finish(self) -> Iterable[Any]:
        return [] if self.parser(self._transcript.reply()) else [""]


class _Leaves(Snapshots):
    """Each finished element with no children, inside its ancestors."""

    def __init__(self, parser: BaseOutputParser[Any]) -> None:
        super().__init__(parser)
        self._tree: Any = {}
        self._sent: list[AddableDict] = []
        self._open: Position = ()

    def feed(self, value: Any) -> Iterable[Any]:
        self._tree = value
        leaves = list(_leaves(value, self._open))
        if leaves:
            self._open = leaves.pop()[0]
        finished = [leaf for _, leaf in leaves]
        self._sent += finished
        return finished

    def finish(self) -> Iterable[Any]:
        leaves = [leaf for _, leaf in _leaves(self._tree, ())]
        if leaves[: len(self._sent)] != self._sent:
            raise OutputParserException(
                "later text in the reply replaced elements that were already handed out"
            )
        return leaves[len(self._sent) :]


def _leaves(element: dict[str, Any], start: Position) -> Iterator[tuple[Position, AddableDict]]:
    for tag, content in element.items():
        if not (content and isinstance(content, list)):
            yield (), AddableDict({tag: content})
            continue
        first = start[0] if start else 0
        for index in range(first, len(content)):
            for position, leaf in _leaves(content[index], start[1:] if index == first else ()):
                yield (index, *position), AddableDict({tag: [leaf]})


CHUNKERS: dict[ChunkKind, type[Snapshots]] = {
    "snapshots": Snapshots,
    "patches": _Patches,
    "text": _Deltas,
    "items": _Items,
    "leaves": _Leaves,
    "whole": _Whole,
}
