"""Makes a parser class one of LangChain's too."""

import typing
from collections.abc import AsyncIterator, Iterator
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

import parsewright
from parsewright import ChunkKind, Explanation, Follower, ModelRefusalError, OutputParserException
from parsewright_plugins.integrations import needs_extra
from parsewright_plugins.integrations.langchain import Running, langchain_errors

with needs_extra("langchain", "parsewright.langchain"):
    from langchain_core import exceptions
    from langchain_core import output_parsers as theirs
    from langchain_core.messages import BaseMessage
    from langchain_core.outputs import ChatGeneration, Generation
    from langchain_core.runnables.utils import add


class Adapter[T = Any](Running[T]):
    """Comes first among a class's bases, then one of our parsers, then `LangChainBase`."""

    streams_models: ClassVar[bool] = True
    _never_called: ClassVar[set[str]] = {"_parse_obj"}

    @property
    def _reader(self) -> Any:
        return self

    @property
    def OutputType(self) -> Any:
        reader = self._reader
        if child := getattr(reader, "parser", None):
            return getattr(child, "OutputType", Any)
        given = getattr(reader, "enum", None) or getattr(reader, "pydantic_object", None)
        if isinstance(given, type) and reader._type not in ("json", "rows"):
            return given
        arguments = (
            each.__pydantic_generic_metadata__["args"]
            for each in type(reader).__mro__
            if issubclass(each, BaseModel) and each is not BaseModel
        )
        return next(
            (each[0] for each in arguments if each and not isinstance(each[0], typing.TypeVar)), Any
        )

    def parse_result(self, result: list[Generation], *, partial: bool = False) -> T:
        generation = result[0]
        is_bare = type(generation) is Generation and not generation.generation_info
        reply = generation.text if is_bare else generation
        if not partial:
            with langchain_errors():
                return self._reader(reply)  # type: ignore[no-any-return]
        latest = None
        with langchain_errors():
            try:
                for snapshot in self._reader.parse_stream([reply], partial_models=True):
                    latest = snapshot
            except ModelRefusalError:
                raise
            except OutputParserException:
                pass
        return latest  # type: ignore[return-value]

    async def aparse_result(self, result: list[Generation], *, partial: bool = False) -> T:
        if partial or self._has_own("parse_result"):
            return self.parse_result(result, partial=partial)
        with langchain_errors():
            return await self._reader.aparse(self._reader._text_of(result[0]))  # type: ignore[no-any-return]

    def _has_own(self, name: str) -> bool:
        return getattr(type(self), name) is not getattr(Adapter, name)

    def _parse(self, input: Any) -> T:
        if isinstance(input, str | BaseMessage):
            return self.parse_result([_generation(input)])
        return super()._parse(input)

    async def _aparse(self, input: Any) -> T:
        if isinstance(input, str | BaseMessage):
            return await self.aparse_result([_generation(input)])
        return await super()._aparse(input)

    def _stream(self, inputs: Iterator[Any]) -> Iterator[T]:
        if self._has_own("parse_result"):
            yield self._parse(add(inputs))
        else:
            yield from super()._stream(inputs)

    async def _astream(self, inputs: AsyncIterator[Any]) -> AsyncIterator[T]:
        if self._has_own("parse_result") or self._has_own("aparse_result"):
            yield await self._aparse(add([chunk async for chunk in inputs]))
        else:
            async for chunk in super()._astream(inputs):
                yield chunk

    def __setattr__(self, name: str, value: Any) -> None:
        is_option = name in type(self._reader).model_fields
        if is_option or name.startswith("_"):
            super().__setattr__(name, value)
        else:
            object.__setattr__(self, name, value)
        if is_option:
            self._reader.forget_caches()


class RaisingBoth:
    """Gives the errors of a built-in's own methods to LangChain's handlers too."""

    def parse(self, text: Any) -> Any:
        with langchain_errors():
            return super().parse(text)  # type: ignore[misc]

    def parse_with_prompt(
        self, completion: Any, prompt: Any = None, prompt_value: Any = None
    ) -> Any:
        with langchain_errors():
            return super().parse_with_prompt(completion, prompt or prompt_value)  # type: ignore[misc]

    async def aparse(self, text: Any) -> Any:
        with langchain_errors():
            return await super().aparse(text)  # type: ignore[misc]

    async def aparse_with_prompt(
        self, completion: Any, prompt: Any = None, prompt_value: Any = None
    ) -> Any:
        with langchain_errors():
            return await super().aparse_with_prompt(completion, prompt or prompt_value)  # type: ignore[misc]


class LangChainBase(theirs.BaseOutputParser[Any]):
    model_config = ConfigDict(frozen=False, extra="forbid", defer_build=True)


class Guest(parsewright.BaseOutputParser[Any]):
    """Any parser, be it LangChain's own, as a child whose errors are ours."""

    parser: Any

    _judges_cut_replies: ClassVar[bool] = True

    @property
    def _is_ours(self) -> bool:
        return isinstance(self.parser, parsewright.BaseOutputParser)

    def parse(self, text: str) -> Any:
        return self._run(self.parser.parse, self._checked(text))

    def parse_with_prompt(self, completion: Any, prompt: Any) -> Any:
        return self._run(self.parser.parse_with_prompt, self._checked(completion), prompt)

    async def aparse(self, reply: Any, /) -> Any:
        try:
            return await self.parser.aparse(self._checked(reply))
        except exceptions.OutputParserException as error:
            raise _ours(error) from error.__cause__

    async def aparse_with_prompt(self, completion: Any, prompt: Any) -> Any:
        if self._is_ours and self.parser.children():
            return await self.parser.aparse_with_prompt(completion, prompt)
        return await self.aparse(completion)

    def explain(self, reply: Any, prompt: Any = None) -> Explanation[Any]:
        return self._run(self.parser.explain, reply) if self._is_ours else super().explain(reply)

    def get_format_instructions(self) -> str:
        return str(self.parser.get_format_instructions())

    def follow(self) -> Follower:
        return self.parser.follow() if self._is_ours else Follower()

    def chunk_kind(self) -> ChunkKind:
        return self.parser.chunk_kind() if self._is_ours else "whole"

    def offline(self) -> Guest:
        return (
            Guest(parser=self.parser.offline(), language=self.parser.language)
            if self._is_ours
            else self
        )

    def _checked(self, reply: Any) -> str:
        return (self.parser if self._is_ours else parsewright.StrOutputParser())._text_of(reply)

    def _run(self, read: Any, *arguments: Any) -> Any:
        try:
            return read(*arguments)
        except exceptions.OutputParserException as error:
            raise _ours(error) from error.__cause__


class ChainAsModel:
    """A `retry_chain`, which takes the template's variables where a model takes a prompt."""

    def __init__(self, chain: Any, *, is_legacy: bool) -> None:
        self._chain = chain
        self._is_legacy = is_legacy and hasattr(chain, "run")

    def invoke(self, values: dict[str, str]) -> Any:
        return _as_reply(
            self._chain.run(**values) if self._is_legacy else self._chain.invoke(values)
        )

    async def ainvoke(self, values: dict[str, str]) -> Any:
        reply = self._chain.arun(**values) if self._is_legacy else self._chain.ainvoke(values)
        return _as_reply(await reply)


def _as_reply(result: Any) -> Any:
    return result if isinstance(result, BaseMessage) else str(result)


def _ours(error: exceptions.OutputParserException) -> OutputParserException:
    if isinstance(error, OutputParserException):
        return error
    return OutputParserException(str(error).partition("\nFor troubleshooting")[0])


def _generation(reply: str | BaseMessage) -> Generation:
    return (
        ChatGeneration(message=reply) if isinstance(reply, BaseMessage) else Generation(text=reply)
    )
