"""Turns a language model's reply into a typed value."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from parsewright.base import BaseOutputParser, ChunkKind
from parsewright.errors import (
    AmbiguousReplyError,
    Attempt,
    ModelRefusalError,
    OutputParserException,
    PluginError,
    SpecError,
    TruncatedReplyError,
)
from parsewright.explanation import Explanation, Mend
from parsewright.hooks import hookimpl
from parsewright.language import Language
from parsewright.models import ModelFamily
from parsewright.reading import AnswerParser
from parsewright.reply import Provider, Reply, ToolCall, read_reply
from parsewright.stream import NOTHING, BadItem, Follower

if TYPE_CHECKING:
    from parsewright.folders import load_dir, load_file
    from parsewright.registry import parser_class, parser_types, register
    from parsewright.spec import check, load, missing_context
    from parsewright_plugins.formats.choices import BooleanOutputParser, EnumOutputParser
    from parsewright_plugins.formats.code import CodeOutputParser
    from parsewright_plugins.formats.dates import DatetimeOutputParser
    from parsewright_plugins.formats.fields import FieldsOutputParser
    from parsewright_plugins.formats.json import (
        JsonOutputParser,
        PydanticOutputParser,
        ResponseSchema,
        StructuredOutputParser,
    )
    from parsewright_plugins.formats.lists import (
        CommaSeparatedListOutputParser,
        ListOutputParser,
        MarkdownListOutputParser,
        NumberedListOutputParser,
    )
    from parsewright_plugins.formats.number import NumberOutputParser
    from parsewright_plugins.formats.regex import RegexDictParser, RegexParser
    from parsewright_plugins.formats.rows import RowsOutputParser
    from parsewright_plugins.formats.string import StrOutputParser
    from parsewright_plugins.formats.tools import JsonOutputToolsParser, PydanticToolsParser
    from parsewright_plugins.formats.xml import XMLOutputParser
    from parsewright_plugins.formats.yaml import YamlOutputParser
    from parsewright_plugins.integrations.langchain import as_runnable as as_runnable
    from parsewright_plugins.integrations.openai import OpenAIChat as OpenAIChat
    from parsewright_plugins.integrations.sqlalchemy import ParserColumn as ParserColumn
    from parsewright_plugins.wrappers.combining import CombiningOutputParser
    from parsewright_plugins.wrappers.fixing import (
        OutputFixingParser,
        RetryOutputParser,
        RetryWithErrorOutputParser,
    )

# Imported on first use, so that a program pays only for the parsers that it names.
_HOMES = {
    "parsewright.registry": ["parser_class", "parser_types", "register"],
    "parsewright.spec": ["check", "load", "missing_context"],
    "parsewright.folders": ["load_dir", "load_file"],
    "parsewright_plugins.formats.choices": ["BooleanOutputParser", "EnumOutputParser"],
    "parsewright_plugins.wrappers.combining": ["CombiningOutputParser"],
    "parsewright_plugins.formats.code": ["CodeOutputParser"],
    "parsewright_plugins.formats.fields": ["FieldsOutputParser"],
    "parsewright_plugins.formats.rows": ["RowsOutputParser"],
    "parsewright_plugins.formats.dates": ["DatetimeOutputParser"],
    "parsewright_plugins.wrappers.fixing": [
        "OutputFixingParser",
        "RetryOutputParser",
        "RetryWithErrorOutputParser",
    ],
    "parsewright_plugins.integrations.langchain": ["as_runnable"],
    "parsewright_plugins.integrations.openai": ["OpenAIChat"],
    "parsewright_plugins.integrations.sqlalchemy": ["ParserColumn"],
    "parsewright_plugins.formats.json": [
        "JsonOutputParser",
        "PydanticOutputParser",
        "ResponseSchema",
        "StructuredOutputParser",
    ],
    "parsewright_plugins.formats.lists": [
        "CommaSeparatedListOutputParser",
        "ListOutputParser",
        "MarkdownListOutputParser",
        "NumberedListOutputParser",
    ],
    "parsewright_plugins.formats.number": ["NumberOutputParser"],
    "parsewright_plugins.formats.regex": ["RegexDictParser", "RegexParser"],
    "parsewright_plugins.formats.string": ["StrOutputParser"],
    "parsewright_plugins.formats.tools": ["JsonOutputToolsParser", "PydanticToolsParser"],
    "parsewright_plugins.formats.xml": ["XMLOutputParser"],
    "parsewright_plugins.formats.yaml": ["YamlOutputParser"],
}

# The integrations are left out, so that `import *` needs no extra.
__all__ = [
    "NOTHING",
    "AmbiguousReplyError",
    "AnswerParser",
    "Attempt",
    "BadItem",
    "BaseOutputParser",
    "BooleanOutputParser",
    "ChunkKind",
    "CodeOutputParser",
    "CombiningOutputParser",
    "CommaSeparatedListOutputParser",
    "DatetimeOutputParser",
    "EnumOutputParser",
    "Explanation",
    "FieldsOutputParser",
    "Follower",
    "JsonOutputParser",
    "JsonOutputToolsParser",
    "Language",
    "ListOutputParser",
    "MarkdownListOutputParser",
    "Mend",
    "ModelFamily",
    "ModelRefusalError",
    "NumberOutputParser",
    "NumberedListOutputParser",
    "OutputFixingParser",
    "OutputParserException",
    "PluginError",
    "Provider",
    "PydanticOutputParser",
    "PydanticToolsParser",
    "RegexDictParser",
    "RegexParser",
    "Reply",
    "ResponseSchema",
    "RetryOutputParser",
    "RetryWithErrorOutputParser",
    "RowsOutputParser",
    "SpecError",
    "StrOutputParser",
    "StructuredOutputParser",
    "ToolCall",
    "TruncatedReplyError",
    "XMLOutputParser",
    "YamlOutputParser",
    "check",
    "hookimpl",
    "load",
    "load_dir",
    "load_file",
    "missing_context",
    "parser_class",
    "parser_types",
    "read_reply",
    "register",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(module), name)
                return value
        raise AttributeError(f"module 'parsewright' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *(name for names in _HOMES.values() for name in names)})
