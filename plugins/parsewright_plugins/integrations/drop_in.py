"""The classes of `parsewright.langchain`: each is one of ours and one of LangChain's."""

# The two libraries declare the same members, each in its own way.
# mypy: disable-error-code="misc, assignment, override"

from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import InstanceOf, model_validator

import parsewright as ours
from parsewright import Attempt, ChunkKind, ResponseSchema
from parsewright_plugins.integrations import needs_extra
from parsewright_plugins.integrations.adapter import (
    Adapter,
    ChainAsModel,
    Guest,
    LangChainBase,
    RaisingBoth,
)

with needs_extra("langchain", "parsewright.langchain"):
    from langchain_core import output_parsers as theirs
    from langchain_core.exceptions import OutputParserException
    from langchain_core.output_parsers import BaseGenerationOutputParser, BaseLLMOutputParser

__all__ = [
    "BaseCumulativeTransformOutputParser",
    "BaseGenerationOutputParser",
    "BaseLLMOutputParser",
    "BaseOutputParser",
    "BaseTransformOutputParser",
    "BooleanOutputParser",
    "CodeOutputParser",
    "CombiningOutputParser",
    "CommaSeparatedListOutputParser",
    "DatetimeOutputParser",
    "EnumOutputParser",
    "FieldsOutputParser",
    "JsonOutputKeyToolsParser",
    "JsonOutputParser",
    "JsonOutputToolsParser",
    "ListOutputParser",
    "MarkdownListOutputParser",
    "NumberOutputParser",
    "NumberedListOutputParser",
    "OutputFixingParser",
    "OutputParserException",
    "PydanticOutputParser",
    "PydanticToolsParser",
    "RegexDictParser",
    "RegexParser",
    "ResponseSchema",
    "RetryOutputParser",
    "RetryWithErrorOutputParser",
    "RowsOutputParser",
    "SimpleJsonOutputParser",
    "StrOutputParser",
    "StructuredOutputParser",
    "XMLOutputParser",
    "YamlOutputParser",
]


class _BuiltIn[T = Any](RaisingBoth, Adapter[T]):
    if TYPE_CHECKING:

        def parse(self, text: Any) -> T: ...


class BaseOutputParser[T = Any](Adapter[T], ours.BaseOutputParser[T], LangChainBase):
    """A subclass writes `parse`, and may write `parse_result`."""


class BaseTransformOutputParser[T = Any](
    BaseOutputParser[T], theirs.BaseTransformOutputParser[Any]
):
    """Parses each chunk by itself, as LangChain's does."""

    def _stream(self, inputs: Any) -> Any:
        return self._transform(inputs)

    def _astream(self, inputs: Any) -> Any:
        return self._atransform(inputs)


class BaseCumulativeTransformOutputParser[T = Any](
    BaseTransformOutputParser[T], theirs.BaseCumulativeTransformOutputParser[Any]
):
    """Parses all the text so far with each chunk, as LangChain's does."""


class ListOutputParser(Adapter[list[str]], ours.ListOutputParser, LangChainBase):
    """A subclass writes `parse`."""


class BooleanOutputParser(_BuiltIn[bool], ours.BooleanOutputParser, LangChainBase):
    _type: ClassVar[str] = "boolean"


class CodeOutputParser(_BuiltIn[str], ours.CodeOutputParser, LangChainBase):
    _type: ClassVar[str] = "code"


class CombiningOutputParser(_BuiltIn[dict[str, Any]], ours.CombiningOutputParser, LangChainBase):
    _type: ClassVar[str] = "combining"


class CommaSeparatedListOutputParser(
    _BuiltIn[list[str]], ours.CommaSeparatedListOutputParser, LangChainBase
):
    _type: ClassVar[str] = "comma-separated-list"


class DatetimeOutputParser(_BuiltIn[datetime], ours.DatetimeOutputParser, LangChainBase):
    _type: ClassVar[str] = "datetime"


class JsonOutputParser(_BuiltIn[Any], ours.JsonOutputParser, LangChainBase):
    _type: ClassVar[str] = "json"


class JsonOutputToolsParser(_BuiltIn[Any], ours.JsonOutputToolsParser, LangChainBase):
    _type: ClassVar[str] = "json_tools"


class MarkdownListOutputParser(_BuiltIn[list[str]], ours.MarkdownListOutputParser, LangChainBase):
    _type: ClassVar[str] = "markdown-list"


class NumberedListOutputParser(_BuiltIn[list[str]], ours.NumberedListOutputParser, LangChainBase):
    _type: ClassVar[str] = "numbered-list"


class RegexDictParser(_BuiltIn[dict[str, Any]], ours.RegexDictParser, LangChainBase):
    _type: ClassVar[str] = "regex_dict"


class StructuredOutputParser(_BuiltIn[dict[str, Any]], ours.StructuredOutputParser, LangChainBase):
    _type: ClassVar[str] = "structured"


class EnumOutputParser[T = Any](_BuiltIn[T], ours.EnumOutputParser[T], LangChainBase):
    _type: ClassVar[str] = "enum"

    if TYPE_CHECKING:

        def __init__(self, *, enum: type[T] = ..., **options: Any) -> None: ...


class FieldsOutputParser[T = Any](_BuiltIn[T], ours.FieldsOutputParser[T], LangChainBase):
    _type: ClassVar[str] = "fields"

    if TYPE_CHECKING:

        def __init__(self, *, pydantic_object: type[T] = ..., **options: Any) -> None: ...


class PydanticOutputParser[T = Any](_BuiltIn[T], ours.PydanticOutputParser[T], LangChainBase):
    _type: ClassVar[str] = "pydantic"

    if TYPE_CHECKING:

        def __init__(self, *, pydantic_object: type[T] = ..., **options: Any) -> None: ...


class XMLOutputParser[T = Any](_BuiltIn[T], ours.XMLOutputParser[T], LangChainBase):
    _type: ClassVar[str] = "xml"

    if TYPE_CHECKING:

        def __init__(self, *, pydantic_object: type[T] = ..., **options: Any) -> None: ...


class YamlOutputParser[T = Any](_BuiltIn[T], ours.YamlOutputParser[T], LangChainBase):
    _type: ClassVar[str] = "yaml"

    if TYPE_CHECKING:

        def __init__(self, *, pydantic_object: type[T] = ..., **options: Any) -> None: ...


class NumberOutputParser(_BuiltIn[Any], ours.NumberOutputParser, LangChainBase):
    _type: ClassVar[str] = "number"

    if TYPE_CHECKING:

        def __init__(self, **options: Any) -> None: ...


class PydanticToolsParser(_BuiltIn[Any], ours.PydanticToolsParser, LangChainBase):
    _type: ClassVar[str] = "pydantic_tools"

    if TYPE_CHECKING:

        def __init__(self, **options: Any) -> None: ...


class RowsOutputParser(_BuiltIn[Any], ours.RowsOutputParser, LangChainBase):
    _type: ClassVar[str] = "rows"

    if TYPE_CHECKING:

        def __init__(self, **options: Any) -> None: ...


class StrOutputParser(_BuiltIn[str], ours.StrOutputParser, LangChainBase):
    _type: ClassVar[str] = "string"

    def chunk_kind(self) -> ChunkKind:
        return "text" if type(self).parse is StrOutputParser.parse else "whole"


class RegexParser(_BuiltIn[dict[str, str]], ours.RegexParser, LangChainBase):
    _type: ClassVar[str] = "regex"

    @model_validator(mode="before")
    @classmethod
    def _allow_any_default_key(cls, options: Any) -> Any:
        is_extra = options.get("default_output_key") not in (None, *options.get("output_keys", ()))
        return {"default_is_extra": is_extra, **options}


class JsonOutputKeyToolsParser(JsonOutputToolsParser):
    """The arguments of the calls to one tool."""

    _type: ClassVar[str] = "json_tools"

    key_name: str


SimpleJsonOutputParser = JsonOutputParser


class _Asking[T = Any](_BuiltIn[T]):
    """Its child may be any of LangChain's parsers."""

    @property
    def child(self) -> Guest:
        return Guest(parser=self._reader.parser)

    def __init__(self, *, retry_chain: Any = None, legacy: bool = True, **options: Any) -> None:
        if retry_chain is not None:
            options["llm"] = ChainAsModel(retry_chain, is_legacy=legacy)
        super().__init__(**options)

    def _question(self, basis: Attempt, attempts: list[Attempt], prompt: Any) -> Any:
        if not isinstance(self._reader.llm, ChainAsModel):
            return super()._question(basis, attempts, prompt)
        return {"completion": basis.reply, **self._chain_input(basis.error, prompt)}

    def _chain_input(self, error: Exception, prompt: Any) -> dict[str, Any]:
        """What LangChain's parser of the same name gives its chain, beside the reply."""
        if prompt is None:
            raise error
        return {"prompt": prompt.to_string() if hasattr(prompt, "to_string") else prompt}


class OutputFixingParser[T = Any](_Asking[T], ours.OutputFixingParser[T], LangChainBase):
    _type: ClassVar[str] = "output_fixing"

    parser: ours.BaseOutputParser[Any] | InstanceOf[theirs.BaseLLMOutputParser]  # type: ignore[type-arg]

    def _chain_input(self, error: Exception, prompt: Any) -> dict[str, Any]:
        values = {"error": repr(error)}
        with suppress(NotImplementedError):
            values["instructions"] = self.child.get_format_instructions()
        return values


class RetryOutputParser[T = Any](_Asking[T], ours.RetryOutputParser[T], LangChainBase):
    _type: ClassVar[str] = "retry"

    parser: ours.BaseOutputParser[Any] | InstanceOf[theirs.BaseLLMOutputParser]  # type: ignore[type-arg]


class RetryWithErrorOutputParser[T = Any](
    _Asking[T], ours.RetryWithErrorOutputParser[T], LangChainBase
):
    _type: ClassVar[str] = "retry_with_error"

    parser: ours.BaseOutputParser[Any] | InstanceOf[theirs.BaseLLMOutputParser]  # type: ignore[type-arg]

    def _chain_input(self, error: Exception, prompt: Any) -> dict[str, Any]:
        return {**super()._chain_input(error, prompt), "error": repr(error)}
