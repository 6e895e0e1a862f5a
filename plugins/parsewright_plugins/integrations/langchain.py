"""A parser as a step of a LangChain chain."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import chain
from typing import Any

from parsewright import BaseOutputParser, OutputParserException
from parsewright_plugins.integrations import needs_extra
from parsewright_plugins.integrations.chunks import CHUNKERS

with needs_extra("langchain", "as_runnable"):
    from langchain_core import exceptions
    from langchain_core.runnables import AddableDict, Runnable, RunnableConfig
    from langchain_core.runnables.utils import add


def as_runnable[T](parser: BaseOutputParser[T]) -> ParserRunnable[T]:
    """Give a parser LangChain's invoke, batch and incremental streaming, sync and async."""
    return ParserRunnable(parser)


class Running[T](Runnable[Any, T]):
    """LangChain's ways to run a step. It takes a reply, or `{"completion": …, "prompt": …}`."""

    @property
    def _reader(self) -> BaseOutputParser[T]:
        raise NotImplementedError

    @property
    def InputType(self) -> Any:
        return Any

    @property
    def OutputType(self) -> Any:
        return Any

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> T:
        return self._call_with_config(self._parse, input, config, run_type="parser")

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> T:
        return await self._acall_with_config(self._aparse, input, config, run_type="parser")

    def transform(
        self, input: Iterator[Any], config: RunnableConfig | None = None, **kwargs: Any
    ) -> Iterator[T]:
        return self._transform_stream_with_config(input, self._stream, config, run_type="parser")

    def atransform(
        self, input: AsyncIterator[Any], config: RunnableConfig | None = None, **kwargs: Any
    ) -> AsyncIterator[T]:
        return self._atransform_stream_with_config(input, self._astream, config, run_type="parser")

    def stream(
        self, input: Any, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Iterator[T]:
        return self.transform(iter([input]), config)

    def astream(
        self, input: Any, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AsyncIterator[T]:
        return self.atransform(_starting_with(input), config)

    def _parse(self, input: Any) -> T:
        with langchain_errors():
            if comes_with_prompt(input):
                return self._reader.parse_with_prompt(*self._unpack(input))
            return self._reader(input)

    async def _aparse(self, input: Any) -> T:
        with langchain_errors():
            if comes_with_prompt(input):
                return await self._reader.aparse_with_prompt(*self._unpack(input))
            return await self._reader.aparse(self._reader._text_of(input))

    def _unpack(self, input: Mapping[str, Any]) -> tuple[str, Any]:
        return self._reader._text_of(input.get("completion")), input.get("prompt")

    def _stream(self, inputs: Iterator[Any]) -> Iterator[T]:
        first: Any = next(inputs, "")
        chunks = chain([first], inputs)
        if comes_with_prompt(first):
            yield self._parse(add(map(AddableDict, chunks)))
            return
        chunker = CHUNKERS[self._reader.chunk_kind()](self._reader)
        with langchain_errors():
            for value in chunker.read(chunks):
                yield from chunker.feed(value)
            yield from chunker.finish()

    async def _astream(self, inputs: AsyncIterator[Any]) -> AsyncIterator[T]:
        first = await anext(inputs, "")
        chunks = _starting_with(first, inputs)
        if comes_with_prompt(first):
            yield await self._aparse(add([AddableDict(chunk) async for chunk in chunks]))
            return
        chunker = CHUNKERS[self._reader.chunk_kind()](self._reader)
        with langchain_errors():
            async for value in chunker.aread(chunks):
                for chunk in chunker.feed(value):
                    yield chunk
            for chunk in chunker.finish():
                yield chunk


class ParserRunnable[T](Running[T]):
    def __init__(self, parser: BaseOutputParser[T]) -> None:
        self.parser = parser
        self.name = parser.name or type(parser).__name__

    @property
    def _reader(self) -> BaseOutputParser[T]:
        return self.parser

    def get_format_instructions(self) -> str:
        return self.parser.get_format_instructions()


def comes_with_prompt(input: Any) -> bool:
    return isinstance(input, Mapping) and ("completion" in input or "prompt" in input)


async def _starting_with(first: Any, rest: AsyncIterator[Any] | None = None) -> AsyncIterator[Any]:
    yield first
    if rest is not None:
        async for chunk in rest:
            yield chunk


@contextmanager
def langchain_errors() -> Iterator[None]:
    try:
        yield
    except OutputParserException as error:
        if isinstance(error, exceptions.OutputParserException):
            raise
        twin = _twin(type(error), error.args, vars(error))
        raise twin.with_traceback(error.__traceback__) from error.__cause__


def _twin(kind: type, args: tuple[Any, ...], state: dict[str, Any]) -> Exception:
    """A copy of one of our errors that LangChain's handlers catch too."""
    twin = ValueError.__new__(_twin_class(kind), *args)
    vars(twin).update(state)
    return twin


@cache
def _twin_class(kind: type) -> type[ValueError]:
    def reduce(error: Exception) -> tuple[Any, ...]:
        return _twin, (kind, error.args, vars(error))

    members = {"__reduce__": reduce, "__module__": kind.__module__}
    theirs = getattr(exceptions, kind.__name__, exceptions.OutputParserException)
    bases = dict.fromkeys([kind, theirs, exceptions.OutputParserException])
    return type(kind.__name__, tuple(bases), members)
