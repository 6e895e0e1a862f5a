"""Turns a language model's reply into a typed value."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from parsewright.base import BaseOutputParser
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
from parsewright.reading import AnswerParser
from parsewright.reply import Reply, ToolCall, read_reply
from parsewright.stream import NOTHING, Follower

if TYPE_CHECKING:
    from parsewright.registry import parser_class, parser_types, register
    from parsewright.spec import check, load, load_file, missing_context
    from parsewright_plugins.choices import BooleanOutputParser, EnumOutputParser
    from parsewright_plugins.combining import CombiningOutputParser
    from parsewright_plugins.dates import DatetimeOutputParser
    from parsewright_plugins.fixing import (
        OutputFixingParser,
        RetryOutputParser,
        RetryWithErrorOutputParser,
    )
    from parsewright_plugins.integrations.langchain import as_runnable as as_runnable
    from parsewright_plugins.integrations.openai import OpenAIChat as OpenAIChat
    from parsewright_plugins.integrations.sqlalchemy import ParserColumn as ParserColumn
    from parsewright_plugins.json import JsonOutputParser, PydanticOutputParser
    from parsewright_plugins.lists import (
        CommaSeparatedListOutputParser,
        ListOutputParser,
        MarkdownListOutputParser,
        NumberedListOutputParser,
    )
    from parsewright_plugins.regex import RegexDictParser, RegexParser
    from parsewright_plugins.string import StrOutputParser
    from parsewright_plugins.structured import ResponseSchema, StructuredOutputParser
    from parsewright_plugins.tools import JsonOutputToolsParser, PydanticToolsParser
    from parsewright_plugins.xml import XMLOutputParser
    from parsewright_plugins.yaml import YamlOutputParser

# Imported on first use, so that a program pays only for the parsers that it names.
_HOMES = {
    "parsewright.registry": ["parser_class", "parser_types", "register"],
    "parsewright.spec": ["check", "load", "load_file", "missing_context"],
    "parsewright_plugins.choices": ["BooleanOutputParser", "EnumOutputParser"],
    "parsewright_plugins.combining": ["CombiningOutputParser"],
    "parsewright_plugins.dates": ["DatetimeOutputParser"],
    "parsewright_plugins.fixing": [
        "OutputFixingParser",
        "RetryOutputParser",
        "RetryWithErrorOutputParser",
    ],
    "parsewright_plugins.integrations.langchain": ["as_runnable"],
    "parsewright_plugins.integrations.openai": ["OpenAIChat"],
    "parsewright_plugins.integrations.sqlalchemy": ["ParserColumn"],
    "parsewright_plugins.json": ["JsonOutputParser", "PydanticOutputParser"],
    "parsewright_plugins.lists": [
        "CommaSeparatedListOutputParser",
        "ListOutputParser",
        "MarkdownListOutputParser",
        "NumberedListOutputParser",
    ],
    "parsewright_plugins.regex": ["RegexDictParser", "RegexParser"],
    "parsewright_plugins.string": ["StrOutputParser"],
    "parsewright_plugins.structured": ["ResponseSchema", "StructuredOutputParser"],
    "parsewright_plugins.tools": ["JsonOutputToolsParser", "PydanticToolsParser"],
    "parsewright_plugins.xml": ["XMLOutputParser"],
    "parsewright_plugins.yaml": ["YamlOutputParser"],
}

# The integrations are left out, so that `import *` needs no extra.
__all__ = [
    "NOTHING",
    "AmbiguousReplyError",
    "AnswerParser",
    "Attempt",
    "BaseOutputParser",
    "BooleanOutputParser",
    "CombiningOutputParser",
    "CommaSeparatedListOutputParser",
    "DatetimeOutputParser",
    "EnumOutputParser",
    "Explanation",
    "Follower",
    "JsonOutputParser",
    "JsonOutputToolsParser",
    "ListOutputParser",
    "MarkdownListOutputParser",
    "Mend",
    "ModelRefusalError",
    "NumberedListOutputParser",
    "OutputFixingParser",
    "OutputParserException",
    "PluginError",
    "PydanticOutputParser",
    "PydanticToolsParser",
    "RegexDictParser",
    "RegexParser",
    "Reply",
    "ResponseSchema",
    "RetryOutputParser",
    "RetryWithErrorOutputParser",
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
