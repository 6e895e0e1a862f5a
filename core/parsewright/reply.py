"""A provider's message as text, tool calls and an ending."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from parsewright.errors import ModelRefusalError, OutputParserException, excerpt
from parsewright.limits import MAX_REPLY_LENGTH, reply_too_long
from parsewright.manager import from_plugins, provided

__all__ = ["Fields", "OpenCall", "Provider", "Transcript"]

Ending = Literal["unknown", "stopped", "cut"]


class ToolCall(NamedTuple):
    name: str
    arguments: Any
    """JSON text as the model wrote it, or the data if the provider has decoded it."""
    id: str | None = None


class Reply(str):
    """The text of a message. It is a `str`, so any parser can take it."""

    ending: Ending = "unknown"
    tool_calls: Sequence[ToolCall] = ()


def read_reply(message: Any) -> str:
    """Return a string as it is, and a provider's message as a `Reply`."""
    if isinstance(message, str):
        return message
    transcript = Transcript()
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

    def part(self, name: str) -> "Fields":
        return Fields(self.get(name) or {})

    def parts(self, name: str) -> list["Fields"]:
        """The members of a list, which may be absent."""
        members = self.get(name)
        if not isinstance(members, list | tuple | None):
            raise OutputParserException(f"expected a list in the message, found {excerpt(members)}")
        return [*map(Fields, members)] if members else []


class Provider(ABC):
    """Recognises and reads the messages and chunks of one API, by their shape."""

    endings: Mapping[str, str] = MappingProxyType({})
    """Its finish reasons in lower case, each as "stopped", "cut", "refused" or "pending"."""

    @abstractmethod
    def recognises(self, message: Fields) -> bool: ...

    @abstractmethod
    def read(self, message: Fields, transcript: "Transcript") -> None: ...


@from_plugins
def _providers() -> list[Provider]:
    return provided("providers", Provider)  # type: ignore[type-abstract]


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

    def whole(self) -> ToolCall:
        return ToolCall(self.name, "".join(self.pieces) or self.decoded or "", self.id)


class Transcript:
    """Gathers one message, or the chunks of one, into a `Reply`."""

    def __init__(self) -> None:
        self.calls: list[OpenCall] = []
        self.length = 0
        self.notes: set[Any] = set()
        """What a provider must remember from one chunk to the next."""
        self._latest: dict[int, OpenCall] = {}
        self._text = io.StringIO(newline="")
        self._fresh: list[str] = []
        self._ending: Ending = "unknown"
        self._awaits_reason = self._gave_reason = False
        self._refusal: str | None = None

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
        # A dropped connection can look like the end of a stream, but gives no finish reason.
        reply.ending = "cut" if self._awaits_reason and not self._gave_reason else self._ending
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
        if isinstance(text, str):
            self._fresh.append(text)

    def call(self, name: Any, arguments: Any, call_id: Any = None, index: Any = None) -> None:
        """Add a tool call or, by its `index` in a stream, more of one."""
        call = self._latest.get(index) if isinstance(index, int) else None
        # Some servers give every call the index 0.
        if call is None or (call_id and call.id and call_id != call.id):
            self.calls.append(call := OpenCall())
        if isinstance(index, int):
            self._latest[index] = call
        call.name = call.name or str(name or "")
        call.id = call.id or call_id
        if isinstance(arguments, str):
            call.pieces.append(arguments)
            self.length += len(arguments)
        elif arguments:
            call.decoded = arguments

    def refuse(self, words: Any = None) -> None:
        """Note that the model declined, and any of its words."""
        self._refusal = (self._refusal or "") + str(words or "")

    def begin_stream(self) -> None:
        """Note that the reply is whole only once a finish reason follows."""
        self._awaits_reason = True

    def finish(self, reason: Any) -> None:
        """Note a finish reason, if there is one."""
        if not (reason and isinstance(reason, str)):
            return
        ending = _endings().get(reason.lower())
        self._gave_reason |= ending != "pending"
        if ending == "refused":
            self.refuse()
        elif ending == "cut":
            self._ending = "cut"
        elif ending == "stopped" and self._ending != "cut":
            self._ending = "stopped"
