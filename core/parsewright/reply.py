"""A provider's message as text, tool calls and an ending."""

import io
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from parsewright.errors import (
    ModelRefusalError,
    OutputParserException,
    TruncatedReplyError,
    cut_by_provider,
    did_you_mean,
    excerpt,
)
from parsewright.limits import MAX_REPLY_LENGTH, reply_too_long
from parsewright.manager import from_plugins, provided

__all__ = ["Fields", "OpenCall", "Provider", "Transcript", "provider_named"]

Ending = Literal["unknown", "stopped", "cut"]
Schema = dict[str, Any]

# Adding up two chunks writes their finish reason twice.
_REPEATED = re.compile(r"(.{3,60}?)\1++")


class ToolCall(NamedTuple):
    name: str
    arguments: Any
    """JSON text as the model wrote it, or the data if the provider has decoded it."""
    id: str | None = None


class Reply(str):
    """The text of a message. It is a `str`, so any parser can take it."""

    ending: Ending = "unknown"
    tool_calls: Sequence[ToolCall] = ()

    def arguments_of_only_call(self) -> Reply:
        [call] = self.tool_calls
        is_text = isinstance(call.arguments, str)
        if self.ending == "cut" and not is_text:
            raise cut_by_provider(self)
        reply = Reply((call.arguments or "{}") if is_text else json.dumps(call.arguments))
        reply.ending = self.ending
        return reply


def read_reply(message: Any) -> str:
    """Return a string as it is, and a provider's message as a `Reply`."""
    if isinstance(message, str):
        return message
    transcript = Transcript(is_stream=False)
    transcript.add(message)
    return transcript.reply()


class Fields:
    """A message or a part of one, be it an SDK's object or its JSON."""

    __slots__ = ("get", "raw")

    def __init__(self, raw: Any) -> None:
        self.raw = raw
        self.get: Callable[[str], Any]
        """A member by its name, or None."""
        if isinstance(raw, dict):
            self.get = raw.get
        elif hasattr(raw, "__pydantic_fields_set__"):
            # Asking a pydantic model for an attribute that it lacks is slow.
            extra = raw.__pydantic_extra__
            self.get = ({**vars(raw), **extra} if extra else vars(raw)).get
        elif isinstance(raw, Mapping):
            self.get = raw.get
        else:
            self.get = lambda name: getattr(raw, name, None)

    def part(self, name: str) -> Fields:
        return Fields(self.get(name) or {})

    def parts(self, name: str) -> list[Fields]:
        """The members of a list, which may be absent."""
        members = self.get(name) or ()
        if not isinstance(members, list | tuple):
            raise OutputParserException(f"expected a list in the message, found {excerpt(members)}")
        return [*map(Fields, members)]


class Provider(ABC):
    """Recognises and reads the messages and chunks of one API, by their shape."""

    name: str | None = None
    """What `request_options` calls it, if it can be asked for a schema."""
    endings: Mapping[str, str] = MappingProxyType({})
    """Its finish reasons in lower case. Each is "stopped", "interrupted" (by a stop string),
    "cut", "failed", "refused" or "pending". A reason that no provider lists is "cut"."""

    @abstractmethod
    def recognises(self, message: Fields) -> bool: ...

    @abstractmethod
    def read(self, message: Fields, transcript: Transcript) -> None: ...

    def ask_for_value(self, name: str, schema: Schema) -> dict[str, Any]:
        """The options of a request whose reply is held to a schema."""
        raise ValueError(f"{self.name} cannot be asked for a schema")

    def ask_for_calls(self, tools: Mapping[str, Schema], *, only_one: bool) -> dict[str, Any]:
        """The options of a request whose reply must call these tools."""
        raise ValueError(f"{self.name} cannot be made to call a tool")


@from_plugins
def _providers() -> list[Provider]:
    return provided("providers", Provider)  # type: ignore[type-abstract]


def provider_named(name: str) -> Provider:
    named = {each.name: each for each in reversed(_providers()) if each.name}
    if name not in named:
        raise ValueError(f"unknown provider {excerpt(name)}; {did_you_mean(name, sorted(named))}")
    return named[name]


@from_plugins
def _endings() -> dict[str, str]:
    # Gateways and frameworks pass on the reasons of the provider behind them.
    return {
        reason: ending for each in reversed(_providers()) for reason, ending in each.endings.items()
    }


@dataclass
class OpenCall:
    """A tool call that may still be arriving."""

    name: str = ""
    id: str | None = None
    pieces: list[str] = field(default_factory=list)
    decoded: Any = None
    is_free_text: bool = False
    """Whether its input is any text, which is then given as `{"input": text}`."""

    def whole(self) -> ToolCall:
        text = "".join(self.pieces)
        arguments = {"input": text} if self.is_free_text else text or self.decoded or ""
        return ToolCall(self.name, arguments, self.id)

    def is_followed_by(self, name: Any, call_id: Any) -> bool:
        """Whether a chunk at this call's index begins another. Some servers give all index 0."""
        if call_id and self.id:
            return bool(call_id != self.id)
        is_whole = self.decoded or "".join(self.pieces[-2:]).rstrip().endswith("}")
        return bool(name and self.name and (is_whole or name != self.name))


class Transcript:
    """Gathers one message, or the chunks of one, into a `Reply`."""

    def __init__(self, *, is_stream: bool = True) -> None:
        self.is_stream = is_stream
        self.calls: list[OpenCall] = []
        self.length = 0
        self.notes: set[Any] = set()
        """What a provider must remember from one chunk to the next."""
        self._latest: dict[int, OpenCall] = {}
        self._text = io.StringIO(newline="")
        self._fresh: list[str] = []
        self._has_text = self._is_paragraph_over = self._awaits_reason = False
        self._endings: set[str] = set()
        self._refusal: str | None = None
        self._failure: str | None = None

    def add(self, chunk: Any) -> str:
        """Take in a chunk and return the text that it adds."""
        if not isinstance(chunk, str):
            self.read(Fields(chunk))
            chunk = "".join(self._fresh)
            self._fresh.clear()
        self.length += self._text.write(chunk)
        if self.length > MAX_REPLY_LENGTH:
            raise reply_too_long()
        return chunk  # type: ignore[no-any-return]

    def reply(self) -> Reply:
        reply = Reply(self._text.getvalue())
        if self._refusal is not None:
            said = self._refusal or str(reply)
            reason = f": {excerpt(said, 200)}" if said else ""
            raise ModelRefusalError(f"the model refused to answer{reason}", llm_output=said)
        if self._failure:
            error = TruncatedReplyError if reply or self.calls else OutputParserException
            raise error(f"the provider reports a failure: {self._failure}", llm_output=str(reply))
        # A dropped connection can look like the end of a stream, but gives no finish reason.
        if "cut" in self._endings or (self._awaits_reason and not self._endings):
            reply.ending = "cut"
        elif self._endings == {"stopped"}:
            reply.ending = "stopped"
        reply.tool_calls = [call.whole() for call in self.calls]
        return reply

    def read(self, message: Fields) -> None:
        """Have a message read by the first provider that recognises it."""
        for provider in _providers():
            if provider.recognises(message):
                return provider.read(message, self)
        found = excerpt(message.raw)
        raise OutputParserException(f"expected text or a provider's message, found {found}")

    def write(self, text: Any) -> None:
        """Add to the answer's text. Anything but a string is nothing."""
        if text and isinstance(text, str):
            self._fresh.append(f"\n\n{text}" if self._is_paragraph_over else text)
            self._has_text, self._is_paragraph_over = True, False

    def end_paragraph(self) -> None:
        """Keep the text so far apart from any that follows."""
        self._is_paragraph_over = self._has_text

    def call(self, name: Any, arguments: Any, call_id: Any = None, index: Any = None) -> OpenCall:
        """Add a tool call or, by its `index` in a stream, more of one."""
        call = self.call_at(index)
        if call is None or call.is_followed_by(name, call_id):
            self.calls.append(call := OpenCall())
            self.end_paragraph()
        if isinstance(index, int) and self.is_stream:
            self._latest[index] = call
        call.name = call.name or str(name or "")
        call.id = call.id or call_id
        if isinstance(arguments, str):
            call.pieces += [arguments] if arguments else []
            self.length += len(arguments)
        elif arguments:
            call.decoded = arguments
        return call

    def call_at(self, index: Any) -> OpenCall | None:
        return self._latest.get(index) if isinstance(index, int) else None

    def refuse(self, words: Any = None) -> None:
        """Note that the model declined, and any of its words."""
        self._refusal = (self._refusal or "") + str(words or "")

    def fail(self, error: Any) -> None:
        """Note the provider's error. Whatever else came is then no answer."""
        self._failure = excerpt(error, 200)

    def begin_stream(self) -> None:
        """Note that the reply is whole only once a finish reason follows."""
        self._awaits_reason = True

    @property
    def has_reason(self) -> bool:
        return bool(self._endings)

    def knows(self, reason: str) -> bool:
        return reason.lower() in _endings()

    def finish(self, reason: Any) -> None:
        """Note a finish reason, if there is one."""
        if not (reason and isinstance(reason, str)):
            return
        once = repeated[1] if (repeated := _REPEATED.fullmatch(reason)) else reason
        match _endings().get(once.lower(), "cut"):
            case "pending":
                self.begin_stream()
            case "refused":
                self.refuse()
            case "failed":
                self.fail(reason)
            case ending:
                self._endings.add(ending)
