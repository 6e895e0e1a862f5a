"""Tool calls, as plain data or as instances of the tools' models."""

import builtins
from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, cast, overload

from pydantic import Field, ValidationInfo, field_validator

from parsewright import (
    NOTHING,
    AnswerParser,
    BadItem,
    Explanation,
    Follower,
    Mend,
    OutputParserException,
    SpecError,
    hookimpl,
)
from parsewright.errors import did_you_mean, excerpt
from parsewright.reply import provider_named
from parsewright.text import Answer
from parsewright_kit.typed import JsonParser, TypedParser
from parsewright_plugins.formats.tools.arguments import Untyped
from parsewright_plugins.formats.tools.calls import Call, schema_of_a_call
from parsewright_plugins.formats.tools.find import AnswerWithCalls, find_calls
from parsewright_plugins.formats.tools.follow import Partial, ToolFollower
from parsewright_plugins.formats.tools.items import ToolItemFollower

_FORM = '<tool_call>{"name": string, "arguments": object}</tool_call>'


class _Arguments(JsonParser[Any], TypedParser[Any]):
    """Holds one tool's type, in code and in a spec."""


@dataclass(frozen=True)
class _Tool:
    arguments: _Arguments
    name: str

    def describe(self, language: str) -> str:
        outline = self.arguments.outline(language)
        about = f" ({outline.notes})" if outline.notes else ""
        return f"{self.name}{about} {self.arguments.sketch(outline)}"


class _ToolsParser[T = Any](AnswerParser[T]):
    _judges_cut_replies: ClassVar[bool] = True
    _reads_calls: ClassVar[bool] = True
    _answer_class: ClassVar[type[Answer]] = AnswerWithCalls
    _is_typed: ClassVar[bool] = False

    return_id: bool = False
    first_tool_only: bool = False

    @abstractmethod
    def _tool_lines(self) -> list[str]:
        """What the instructions say of each tool."""

    @abstractmethod
    def _names(self) -> Collection[str]:
        """The tools that may be called, if they are known."""

    @abstractmethod
    def _schemas(self) -> builtins.dict[str, Any]: ...

    @abstractmethod
    def _result(self, call: Call, answer: Answer) -> Explanation[Any]: ...

    def read(self, answer: Answer) -> Explanation[Any]:
        calls = find_calls(answer, self._names(), exact=self._is_typed)
        calls = [call for call in calls if self._is_wanted(call.name)]
        if not calls:
            raise answer.lacks("a call to the tool that key_name names")
        results = [self._spared(call, answer) for call in calls]
        mends: list[Mend] = [mend for result in results for mend in result.mends]
        span = (results[0].span[0], results[-1].span[1])
        return Explanation(self._one_or_all([result.value for result in results]), span, mends)

    def _is_wanted(self, name: str) -> bool:
        return True

    def _spared(self, call: Call, answer: Answer) -> Explanation[Any]:
        try:
            return self._result(call, answer)
        except OutputParserException as error:
            if not self.spares_items:
                raise
            return Explanation(BadItem(error), (call.arguments.start, call.arguments.end))

    def sparing_items(self, at: tuple[str, ...]) -> Self:
        return self if self.first_tool_only else self.marked_as_sparing()

    def asks_for_tag(self, name: str) -> bool:
        return name == "tool_call"

    def json_schema(self) -> builtins.dict[str, Any]:
        call = schema_of_a_call(self._schemas())
        definitions = {"$defs": call.pop("$defs")}
        return (call if self.first_tool_only else {"type": "array", "items": call}) | definitions

    def request_options(self, provider: str, mode: str = "tool") -> builtins.dict[str, Any]:
        """In either mode, the options that declare the tools and require a call."""
        api = provider_named(provider)
        return api.ask_for_calls(self._schemas(), only_one=self.first_tool_only)

    def follow(self) -> Follower:
        def present(calls: list[Partial]) -> Any:
            wanted = [self._as_data(call) for call in calls if self._is_wanted(call[0])]
            return self._one_or_all(wanted) if wanted else NOTHING

        return ToolFollower(present)

    def follow_items(self, at: tuple[str, ...]) -> Follower:
        return (
            Follower() if at or self.first_tool_only else ToolItemFollower(cast("Any", self.parse))
        )

    def get_format_instructions(self) -> str:
        request, lines = self.wording("tools", form=_FORM), self._tool_lines()
        return "\n".join([request, self.wording("tools.heading"), *lines]) if lines else request

    def _one_or_all(self, results: list[Any]) -> Any:
        return results[0] if self.first_tool_only else results

    def _as_data(self, call: Partial) -> builtins.dict[str, Any]:
        name, call_id, arguments = call
        return {"args": arguments, "type": name, **({"id": call_id} if self.return_id else {})}


class JsonOutputToolsParser(_ToolsParser[Any]):
    """Each call as `{"type": name, "args": {...}}`."""

    _type: ClassVar[str] = "json_tools"

    tools: list[str] | None = None
    """The names that may be called. By default, any."""
    key_name: str | None = Field(default=None, exclude_if=lambda name: name is None)
    """If given, only this tool's calls count, and each is its bare arguments."""

    def _is_wanted(self, name: str) -> bool:
        return self.key_name in (None, name)

    def _as_data(self, call: Partial) -> builtins.dict[str, Any]:
        return call[2] if self.key_name and not self.return_id else super()._as_data(call)

    @field_validator("tools", mode="before")
    @classmethod
    def _names_of_classes(cls, tools: Any) -> Any:
        if not isinstance(tools, list | tuple):
            return tools
        return [_name_of(tool) if isinstance(tool, type) else tool for tool in tools]

    def _tool_lines(self) -> list[str]:
        return self.tools or []

    def _names(self) -> Collection[str]:
        return self.tools or ()

    def _schemas(self) -> builtins.dict[str, Any]:
        if not self.tools:
            raise SpecError("the names of the tools are needed for a schema", ("tools",))
        return {name: {"type": "object"} for name in self.tools}

    def _result(self, call: Call, answer: Answer) -> Explanation[Any]:
        if self.tools is not None and call.name not in self.tools:
            raise _unknown(call, self.tools)
        arguments = call.arguments
        value = self._as_data((call.name, call.id, arguments.value))
        return Explanation(value, (arguments.start, arguments.end), arguments.mends)


class PydanticToolsParser[T = Any](_ToolsParser[T]):
    """Each call as an instance of the model that has the tool's name."""

    _type: ClassVar[str] = "pydantic_tools"
    _is_typed: ClassVar[bool] = True

    readers: Annotated[list[Any], Field(alias="tools", min_length=1, exclude=True)]
    """Given as `tools`: model classes in code, JSON Schemas with a title in a spec."""

    if TYPE_CHECKING:

        @overload
        def __init__(
            self: PydanticToolsParser[Any], *, return_id: Literal[True], **options: Any
        ) -> None: ...
        @overload
        def __init__[M](
            self: PydanticToolsParser[M],
            *,
            tools: Sequence[type[M]],
            first_tool_only: Literal[True],
            **options: Any,
        ) -> None: ...
        @overload
        def __init__[M](
            self: PydanticToolsParser[list[M]], *, tools: Sequence[type[M]], **options: Any
        ) -> None: ...
        @overload
        def __init__(self: PydanticToolsParser[Any], **options: Any) -> None: ...
        def __init__(self, **options: Any) -> None: ...

    def with_context(self, context: Any) -> Self:
        readers = [_Tool(each.arguments.with_context(context), each.name) for each in self.readers]
        return self.model_copy(update={"readers": readers})

    @field_validator("readers")
    @classmethod
    def _read_with_parsers(cls, tools: list[Any], info: ValidationInfo) -> list[Any]:
        options = ({"schema" if isinstance(t, dict) else "pydantic_object": t} for t in tools)
        parsers = [_Arguments.model_validate(each, context=info.context) for each in options]
        readers = [_Tool(each, each.outline(each.language).name) for each in parsers]
        names = [reader.name for reader in readers]
        if "" in names or len(set(names)) < len(names):
            raise ValueError("each tool needs a title of its own")
        return readers

    @property
    def tools(self) -> list[Any]:
        return [reader.arguments.pydantic_object for reader in self.readers]

    @cached_property
    def _by_name(self) -> builtins.dict[str, _Tool]:
        return {reader.name: reader for reader in self.readers}

    def spec_options(self) -> builtins.dict[str, Any]:
        schemas = [reader.arguments.spec_options()["schema"] for reader in self.readers]
        return {**super().spec_options(), "tools": schemas}

    def _tool_lines(self) -> list[str]:
        return [reader.describe(self.language) for reader in self.readers]

    def _names(self) -> Collection[str]:
        return self._by_name

    def _schemas(self) -> builtins.dict[str, Any]:
        return {reader.name: reader.arguments.json_schema() for reader in self.readers}

    def _result(self, call: Call, answer: Answer) -> Explanation[Any]:
        reader = self._by_name.get(call.name)
        if reader is None:
            raise _unknown(call, list(self._by_name))
        arguments, fitter = call.arguments, reader.arguments.fitter
        for key, value in arguments.value.items():
            if isinstance(value, Untyped):
                arguments.value[key] = value.for_field(is_text=fitter.is_text_field(key))
        try:
            found = fitter.fit_candidate(arguments, explaining=answer.explaining)
        except OutputParserException as error:
            error.args = (f"in the arguments of {excerpt(call.name)}: {error.reason}",)
            error.offset = arguments.start if arguments.end else None
            raise
        if self.return_id:
            found.value = self._as_data((call.name, call.id, found.value))
        return found


def _name_of(tool: type) -> str:
    return str(getattr(tool, "model_config", {}).get("title") or tool.__name__)


def _unknown(call: Call, names: list[str]) -> OutputParserException:
    reason = f"unknown tool {excerpt(call.name)}; {did_you_mean(call.name, names)}"
    return OutputParserException(
        reason, offset=call.arguments.start if call.arguments.end else None
    )


@hookimpl
def parsewright_parsers() -> list[type[_ToolsParser]]:
    return [JsonOutputToolsParser, PydanticToolsParser]
