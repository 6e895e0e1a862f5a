"""What can go wrong: a bad reply, a bad spec or a broken plugin."""

from typing import TYPE_CHECKING, Any, NamedTuple, Self

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

__all__ = ["Path", "did_you_mean", "excerpt"]

Path = tuple[str | int, ...]


class Attempt(NamedTuple):
    """One reply that a fixing or retry parser read, and why it failed."""

    reply: str
    error: OutputParserException


class OutputParserException(ValueError):
    """A reply that holds no value, or none that can be read with certainty."""

    def __init__(
        self,
        error: Any,
        observation: str | None = None,
        llm_output: str | None = None,
        send_to_llm: bool = False,
        *,
        offset: int | None = None,
        path: Path = (),
    ) -> None:
        super().__init__(error)
        self.observation = observation
        self.llm_output = llm_output
        self.send_to_llm = send_to_llm
        self.offset = offset
        self.path = path
        self.attempts: list[Attempt] = []

    @property
    def reason(self) -> str:
        """The message without its place."""
        return str(self.args[0])

    @property
    def line(self) -> int | None:
        place = self._place()
        return place and place[0]

    @property
    def column(self) -> int | None:
        place = self._place()
        return place and place[1]

    def within(self, reply: str, start: int = 0) -> Self:
        """Place an error that was raised for the part of `reply` that begins at `start`."""
        self.llm_output = str(reply)
        if self.offset is not None:
            self.offset += start
        return self

    def _place(self) -> tuple[int, int] | None:
        if self.offset is None or self.llm_output is None:
            return None
        return line_and_column(self.llm_output, self.offset)

    def __str__(self) -> str:
        if place := self._place():
            return f"{self.reason} (line {place[0]}, column {place[1]})"
        return self.reason


class TruncatedReplyError(OutputParserException):
    """The reply stops before its answer does. `partial` holds what was read."""

    def __init__(self, *args: Any, partial: Any = None, **details: Any) -> None:
        super().__init__(*args, **details)
        self.partial = partial


class AmbiguousReplyError(OutputParserException):
    """The reply can be read in more than one way."""


class ModelRefusalError(OutputParserException):
    """The provider's message says that the model declined to answer."""


class SpecError(ValueError):
    """A spec that cannot be loaded, or a parser that cannot be saved as one."""

    def __init__(self, reason: str, path: Path = (), file: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.path = path
        self.file = file
        self.line: int | None = None
        self._others: list[SpecError] = []

    @classmethod
    def of_all(cls, faults: Sequence[SpecError]) -> SpecError:
        for fault in faults:
            fault._others = []
        faults[0]._others = list(faults[1:])
        return faults[0]

    @property
    def faults(self) -> list[SpecError]:
        """This fault, and the others that were found with it."""
        return [self, *self._others]

    def under(self, path: Path) -> SpecError:
        """The same faults, as seen from the spec that holds this part at `path`."""
        return SpecError.of_all([SpecError(each.reason, path + each.path) for each in self.faults])

    def __str__(self) -> str:
        return "\n".join(fault.alone for fault in self.faults)

    @property
    def alone(self) -> str:
        text = ": ".join(filter(None, [self.file, format_path(self.path), self.reason]))
        return f"{text} (line {self.line})" if self.line else text


class PluginError(Exception):
    """A plugin that fails to load, or two that claim one `_type`."""


def cut_by_provider(reply: str) -> TruncatedReplyError:
    reason = "the provider says that the reply was cut off"
    return TruncatedReplyError(reason, llm_output=str(reply), partial=str(reply), offset=len(reply))


def line_and_column(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def format_path(path: Path) -> str:
    """Write a path as `lines[1].qty`."""
    steps = (f"[{step}]" if type(step) is int else f".{excerpt(str(step))[1:-1]}" for step in path)
    return _shorten("".join(steps).removeprefix("."), 200)


def excerpt(value: object, width: int = 60) -> str:
    """Quote a short piece of a reply, with control characters escaped."""
    if isinstance(value, str):
        return repr(_shorten(value, width))
    return _shorten(repr(value), width)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A clause that names the nearest of the known names, or else all of them."""
    from difflib import get_close_matches

    names = sorted(known)
    if nearest := get_close_matches(name[:100].lower(), names, n=1):
        return f"did you mean {nearest[0]!r}?"
    return f"expected one of: {', '.join(names)}"


def _shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
