"""The parser protocol."""

import builtins
import copy
import os
import re
from abc import abstractmethod
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator
from pydantic_core import core_schema

from parsewright.errors import (
    OutputParserException,
    SpecError,
    cut_by_provider,
    did_you_mean,
    excerpt,
)
from parsewright.explanation import Explanation
from parsewright.frozen import FrozenDict, FrozenList, frozen
from parsewright.language import DEFAULT, language_codes, wording
from parsewright.reply import Reply, provider_named, read_reply
from parsewright.stream import (
    NOTHING,
    Follower,
    ItemStream,
    SnapshotStream,
    aclosing_early,
    closing_early,
    good_items,
)

OnError = Callable[[OutputParserException], Any] | None
ChunkKind = Literal["snapshots", "patches", "text", "items", "leaves", "whole"]
SPEC_SCHEMA = {
    "title": "parsewright spec",
    "type": "object",
    "properties": {"_type": {"type": "string"}},
    "required": ["_type"],
    "additionalProperties": True,
}


def _list_languages(schema: dict[str, Any]) -> None:
    schema["enum"] = list(language_codes())


class BaseOutputParser[T](BaseModel):
    """Turns a model's reply into a `T`.

    A subclass declares its options as fields, a `_type` and `parse(text)`.
    """

    model_config = ConfigDict(extra="forbid", arbitrary_types_allowed=True, defer_build=True)

    _type: ClassVar[str]
    _aliases: ClassVar[tuple[str, ...]] = ()
    _version: ClassVar[int] = 1
    _judges_cut_replies: ClassVar[bool] = False
    """Whether `parse` looks at `Reply.ending` itself, so a cut-off message may reach it."""

    spares_items: ClassVar[bool] = False
    _reads_calls: ClassVar[bool] = False

    name: str | None = None
    description: str | None = Field(default=None, exclude_if=lambda text: text is None)
    language: str = Field(default=DEFAULT, json_schema_extra=_list_languages)

    @abstractmethod
    def parse(self, text: str, /) -> T:
        """Return the value in a reply, or raise `OutputParserException`."""

    def __call__(self, reply: Any) -> T:
        return self.parse(reply if type(reply) is str else self._text_of(reply))

    async def aparse(self, reply: Any, /) -> T:
        return self(reply)

    def parse_with_prompt(self, completion: Any, prompt: Any) -> T:
        return self(completion)

    async def aparse_with_prompt(self, completion: Any, prompt: Any) -> T:
        return await self.aparse(self._text_of(completion))

    def get_format_instructions(self) -> str:
        """Text for the prompt that tells the model how to reply."""
        raise NotImplementedError(f"{type(self).__name__} has no format instructions")

    def json_schema(self) -> builtins.dict[str, Any]:
        """Plain JSON Schema of a reply that this parser reads."""
        raise NotImplementedError(f"{type(self).__name__} has no JSON Schema")

    def request_options(
        self, provider: str, mode: Literal["schema", "tool"] = "schema"
    ) -> builtins.dict[str, Any]:
        """Keyword arguments for the provider's SDK that make it enforce `json_schema()`."""
        if mode not in ("schema", "tool"):
            raise ValueError(f"expected the mode 'schema' or 'tool', found {excerpt(mode)}")
        api, schema = provider_named(provider), self.json_schema()
        if mode == "schema":
            return api.ask_for_value(_name_of(schema), schema)
        return api.ask_for_calls({_name_of(schema): schema}, only_one=True)

    def asks_for_tag(self, name: str) -> bool:
        """Whether a tag such as `reasoning` is part of the answer, and not to be set aside."""
        return False

    def wording(self, name: str, /, **values: Any) -> str:
        """A text from the table of the parser's language, filled in."""
        return wording(self.language, name).format_map(values)

    def offline(self) -> BaseOutputParser[T]:
        """A parser that reads as this one does, but never asks a model."""
        return self

    def map_children(
        self, change: Callable[[BaseOutputParser[Any]], BaseOutputParser[Any]]
    ) -> Self:
        """A copy in which each parser among the options is replaced."""
        options = {name: _mapped(change, getattr(self, name)) for name in type(self).model_fields}
        return self.model_copy(update=options)

    def children(self) -> list[BaseOutputParser[Any]]:
        """The parsers among the options."""
        found: list[BaseOutputParser[Any]] = []
        for name in type(self).model_fields:
            _mapped(found.append, getattr(self, name))
        return found

    def with_context(self, context: Any) -> Self:
        """A copy whose validators get `context` as `info.context`. No spec holds it."""
        return self.map_children(lambda child: child.with_context(context))

    def forget_caches(self) -> None:
        """For a parser that may change: drop what was derived from its options."""
        _without_caches(self)

    def chunk_kind(self) -> ChunkKind:
        """What each chunk is, in the stream of a framework that adds its chunks up."""
        return "snapshots"

    def explain(self, reply: Any, prompt: Any = None) -> Explanation[T]:
        """The value, the span that it came from, and each mend."""
        text = self._text_of(reply)
        return Explanation(self.parse(text), (0, len(text)))

    def parse_noting_mends(self, reply: Any) -> tuple[T, bool]:
        """The value, and whether anything was repaired or converted. Quicker than `explain`."""
        explanation = self.explain(reply)
        return explanation.value, bool(explanation.mends)

    def _text_of(self, reply: Any) -> str:
        text = read_reply(reply)
        if isinstance(text, Reply) and len(text.tool_calls) == 1 and self._is_own_call(text):
            text = text.arguments_of_only_call()
        if isinstance(text, Reply) and text.ending == "cut" and not self._judges_cut_replies:
            raise cut_by_provider(text)
        return text

    def _is_own_call(self, reply: Reply) -> bool:
        """Whether a message's call is the one that `request_options(mode="tool")` asks for."""
        return not self._reads_calls and reply.tool_calls[0].name == self._own_tool

    @cached_property
    def _own_tool(self) -> str | None:
        try:
            return _name_of(self.json_schema())
        except NotImplementedError:
            return None

    def follow(self) -> Follower:
        """A reader of partial values. By default a stream gives one value, at the end."""
        return Follower()

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        """A reader of a list's finished items. By default they all come at the end."""
        return Follower()

    def partial_view(self) -> Callable[[Any], Any] | None:
        """What turns one stream's snapshots into partial models, if there is a type."""
        return None

    def sparing_items(self, at: tuple[str, ...]) -> BaseOutputParser[Any]:
        """A parser that gives a `BadItem` for each item that this one would fail on."""
        return self

    def marked_as_sparing(self) -> Self:
        """A copy whose `spares_items` is true."""
        sparing = object.__new__(type(self))
        sparing.__setstate__(
            {**self.__getstate__(), "__dict__": {**vars(self), "spares_items": True}}
        )
        return sparing

    def parse_stream(
        self, chunks: Iterable[Any], *, partial_models: bool = False, prompt: Any = None
    ) -> Iterator[Any]:
        """Yield growing snapshots. The last equals `parse()`, or its error is raised."""
        stream = self._snapshots(partial_models)
        with closing_early(chunks):
            for chunk in chunks:
                if (snapshot := stream.feed(chunk)) is not NOTHING:
                    yield snapshot
        yield from stream.finish(self._whole(stream.transcript.reply(), prompt))

    async def aparse_stream(
        self, chunks: AsyncIterable[Any], *, partial_models: bool = False, prompt: Any = None
    ) -> AsyncIterator[Any]:
        stream = self._snapshots(partial_models)
        async with aclosing_early(chunks):
            async for chunk in chunks:
                if (snapshot := stream.feed(chunk)) is not NOTHING:
                    yield snapshot
        for last in stream.finish(await self._awhole(stream.transcript.reply(), prompt)):
            yield last

    def parse_items(
        self, chunks: Iterable[Any], at: str = "", *, on_error: OnError = None, prompt: Any = None
    ) -> Iterator[Any]:
        """Yield each item of the list at the dotted path `at` as soon as it is complete."""
        reader, stream = self._items(at, on_error)
        with closing_early(chunks):
            for items in filter(None, map(stream.feed, chunks)):
                yield from good_items(items, on_error) if on_error else items
        reply = stream.transcript.reply()
        yield from good_items(stream.finish(reader._whole(reply, prompt), reply), on_error)

    async def aparse_items(
        self,
        chunks: AsyncIterable[Any],
        at: str = "",
        *,
        on_error: OnError = None,
        prompt: Any = None,
    ) -> AsyncIterator[Any]:
        reader, stream = self._items(at, on_error)
        async with aclosing_early(chunks):
            async for chunk in chunks:
                for item in good_items(stream.feed(chunk), on_error):
                    yield item
        reply = stream.transcript.reply()
        for item in good_items(stream.finish(await reader._awhole(reply, prompt), reply), on_error):
            yield item

    def _snapshots(self, partial_models: bool) -> SnapshotStream:
        view = self.partial_view() if partial_models else None
        return SnapshotStream(self.follow, self.asks_for_tag, view)

    def _items(self, at: str, on_error: OnError) -> tuple[BaseOutputParser[Any], ItemStream]:
        reader = self.sparing_items(tuple(at.split(".")) if at else ()) if on_error else self
        return reader, ItemStream(reader.follow_items, at, self.asks_for_tag)

    def _whole(self, reply: Reply, prompt: Any) -> T:
        return self(reply) if prompt is None else self.parse_with_prompt(reply, prompt)

    async def _awhole(self, reply: Reply, prompt: Any) -> T:
        if prompt is None:
            return await self.aparse(self._text_of(reply))
        return await self.aparse_with_prompt(reply, prompt)

    def dict(self) -> builtins.dict[str, Any]:  # type: ignore[override]
        """The spec: plain JSON data from which `load()` rebuilds this parser."""
        from parsewright.spec import dump

        return dump(self)

    def asdict(self) -> builtins.dict[str, Any]:
        return self.dict()

    def fingerprint(self) -> str:
        """A digest of the spec, whatever the order of its keys."""
        from parsewright.spec import digest

        return digest(self.dict())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the spec to a JSON or YAML file, atomically."""
        from parsewright.files import write_spec

        write_spec(self.dict(), path)

    def spec_options(self) -> builtins.dict[str, Any]:
        """The options as a spec holds them. Override it to save a live object as data."""
        from parsewright.spec import dump_options

        return dump_options(self)

    @classmethod
    def migrate(cls, options: builtins.dict[str, Any], version: int) -> builtins.dict[str, Any]:
        """Turn the options of spec version `version` into those of the next."""
        raise SpecError(f"{cls.__name__} has no migration from spec version {version}")

    @field_validator("language")
    @classmethod
    def _check_installed_language(cls, code: str) -> str:
        if code != DEFAULT and code not in (codes := language_codes()):
            raise ValueError(f"unknown language {excerpt(code)}; {did_you_mean(code, codes)}")
        return code

    @model_validator(mode="wrap")
    @classmethod
    def _accept_own_kind(cls, value: Any, validate: Any, info: ValidationInfo) -> Any:
        """pydantic asks for no schema of a field that has the class's own type."""
        is_spec = info.field_name is not None and isinstance(value, Mapping) and "_type" in value
        return cls._from_field(value, info) if is_spec else validate(value)

    @model_validator(mode="after")
    def _freeze_options(self) -> Self:
        return _frozen(self)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        """As a field of another model, a parser is read from its spec and written as it."""
        if handler.field_name is None:
            return handler(source)
        return core_schema.with_info_plain_validator_function(
            cls._from_field,
            serialization=core_schema.plain_serializer_function_ser_schema(lambda p: p.dict()),
            metadata={"pydantic_js_functions": [lambda *_: copy.deepcopy(SPEC_SCHEMA)]},
        )

    @classmethod
    def _from_field(cls, value: Any, info: ValidationInfo) -> Any:
        from parsewright.spec import build

        if isinstance(value, Mapping):
            is_spec = "_type" in value or not hasattr(cls, "_type")
            value = (
                build(value, info.context)
                if is_spec
                else cls.model_validate(value, context=info.context)
            )
        if not isinstance(value, origin_of(cls)):
            raise ValueError(
                f"expected a {origin_of(cls).__name__} or its spec, found {excerpt(value)}"
            )
        return value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BaseOutputParser):
            return NotImplemented
        is_alike = origin_of(type(self)) is origin_of(type(other)) and hash(self) == hash(other)
        return is_alike and self._identity() == other._identity()

    def _identity(self) -> Any:
        """What two parsers of one class and one spec must share too, to be equal."""
        return [getattr(self, name) for name in type(self).model_fields], self.__pydantic_private__

    def __hash__(self) -> int:
        # LangChain hashes the steps of a chain, so even a parser that may change has a hash.
        return self._hash if self.model_config.get("frozen") else hash(origin_of(type(self)))

    @cached_property
    def _hash(self) -> int:
        try:
            return hash(self.fingerprint())
        except SpecError:
            return hash(origin_of(type(self)))

    def __copy__(self) -> Self:
        return _without_caches(super().__copy__())

    def __deepcopy__(self, memo: builtins.dict[int, Any] | None = None) -> Self:
        return _frozen(BaseModel.__deepcopy__(self.__copy__(), memo))

    def model_copy(self, *, update: Any = None, deep: bool = False) -> Self:
        return _frozen(super().model_copy(update=update, deep=deep))

    def __reduce__(self) -> tuple[Any, ...]:
        cls = origin_of(type(self))
        return object.__new__, (cls,), self.__copy__().__getstate__()


def _name_of(schema: dict[str, Any]) -> str:
    """A name that every provider accepts for a schema or a tool."""
    return re.sub(r"[^A-Za-z0-9_-]+", "_", str(schema.get("title", "")))[:64].strip("_") or "result"


def _mapped(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, BaseOutputParser):
        return change(value)
    if type(value) in (dict, FrozenDict):
        return {key: _mapped(change, member) for key, member in value.items()}
    is_sequence = type(value) in (list, tuple, FrozenList)
    return type(value)(_mapped(change, member) for member in value) if is_sequence else value


def origin_of(cls: type[BaseModel]) -> Any:
    """`Parser` for `Parser[Model]`."""
    return cls.__pydantic_generic_metadata__["origin"] or cls


def declared_type(parser: BaseOutputParser[Any] | type[BaseOutputParser[Any]]) -> str:
    """The `_type` that a parser's own class declares."""
    cls = origin_of(parser if isinstance(parser, type) else type(parser))
    key = vars(cls).get("_type")
    if isinstance(key, property):
        key = (cls.model_construct() if isinstance(parser, type) else parser)._type
    if not isinstance(key, str):
        raise SpecError(f"{cls.__name__} needs a _type of its own to be saved and loaded")
    return key


def _frozen[P: BaseModel](parser: P) -> P:
    if parser.model_config.get("frozen"):
        options = vars(parser)
        options.update({name: frozen(options[name]) for name in type(parser).model_fields})
    return parser


def _without_caches[P: BaseModel](parser: P) -> P:
    """Drop what `cached_property` stored: it would be stale in a copy, and may not pickle."""
    cls = type(parser)
    for name in [name for name in vars(parser) if name not in cls.model_fields]:
        if hasattr(cls, name):
            del vars(parser)[name]
    return parser
