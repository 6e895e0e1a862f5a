"""Parsers that read through other parsers. One generator serves sync and async callers."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Generator
from typing import Any, ClassVar, NamedTuple

from pydantic import ConfigDict

from parsewright import (
    AnswerParser,
    BaseOutputParser,
    Explanation,
    OutputParserException,
    Reply,
    read_reply,
)
from parsewright.text import Answer

__all__ = ["Request", "Step", "Steps", "WrappingParser"]


class Step(NamedTuple):
    """One call that may wait, in both its forms."""

    call: Callable[[], Any]
    acall: Callable[[], Awaitable[Any]]


type Steps[T] = Generator[Step, Any, T]
"""Yields each step, and is sent its result or thrown its error."""


class Request(Answer):
    """An answer, with what the caller gave and wants beside it."""

    prompt: Any = None

    def delegate[T](
        self, child: BaseOutputParser[T], start: int = 0, end: int | None = None
    ) -> Steps[Explanation[T]]:
        """Have a child read `text[start:end]`. What it finds or raises is placed in `text`."""
        try:
            found = yield from self._read_with(child, child._text_of(self.part(start, end)))
        except OutputParserException as error:
            # After a second attempt, the place is in the model's new reply.
            if len(error.attempts) < 2:
                is_whole = not start and end is None
                error.offset = error.offset if is_whole else start + (error.offset or 0)
                error.within(self.reply, self.start)
            raise
        found.shift(start)
        return found

    def part(self, start: int = 0, end: int | None = None) -> str:
        """A span as a reply of its own. Only the last can have been cut off, or have calls."""
        text = self.text[start:end]
        is_last = end is None or not self.text[end:].strip(" \t\r\n`~")
        if not (is_last and isinstance(self.reply, Reply)):
            return text
        reply = Reply(text)
        reply.ending, reply.tool_calls = self.reply.ending, self.reply.tool_calls
        return reply

    def _read_with[T](self, child: BaseOutputParser[T], text: str) -> Steps[Explanation[T]]:
        if (
            self.prompt is not None
            and self.explaining
            and isinstance(child, AnswerParser | WrappingParser)
        ):
            return child.explain(text, self.prompt)
        if self.prompt is not None:
            step = Step(
                lambda: child.parse_with_prompt(text, self.prompt),
                lambda: child.aparse_with_prompt(text, self.prompt),
            )
        elif self.explaining:
            return child.explain(text)
        else:
            step = Step(lambda: child.parse(text), lambda: child.aparse(text))
        return Explanation((yield step), (0, len(text)))


class WrappingParser[T](BaseOutputParser[T]):
    """An immutable parser whose whole logic is `read`, a generator that does no I/O."""

    model_config = ConfigDict(frozen=True)

    _judges_cut_replies: ClassVar[bool] = True
    _keeps_reasoning: ClassVar[bool] = False

    @abstractmethod
    def read(self, answer: Request) -> Steps[Explanation[T]]:
        """Read `answer.text`, with `yield from answer.delegate(child, start, end)`."""

    def parse(self, text: Any) -> T:
        return _run(self._steps(text)).value

    def parse_with_prompt(self, completion: Any, prompt: Any) -> T:
        return _run(self._steps(completion, prompt)).value

    def explain(self, reply: Any, prompt: Any = None) -> Explanation[T]:
        return _run(self._steps(reply, prompt, explaining=True))

    async def aparse(self, reply: Any, /) -> T:
        return (await _arun(self._steps(reply))).value

    async def aparse_with_prompt(self, completion: Any, prompt: Any) -> T:
        return (await _arun(self._steps(completion, prompt))).value

    def offline(self) -> BaseOutputParser[T]:
        return self.map_children(lambda child: child.offline())

    def asks_for_tag(self, name: str) -> bool:
        return any(child.asks_for_tag(name) for child in self.children())

    def _steps(
        self, reply: Any, prompt: Any = None, *, explaining: bool = False
    ) -> Steps[Explanation[T]]:
        answer = Request(read_reply(reply), self, explaining=explaining)
        answer.prompt = prompt
        try:
            return answer.placed((yield from self.read(answer)))
        except OutputParserException as error:
            if error.llm_output is None:
                error.within(answer.reply, answer.start)
            raise


def _run[T](steps: Steps[T]) -> T:
    try:
        step = next(steps)
        while True:
            try:
                result = step.call()
            except Exception as error:
                step = steps.throw(error)
            else:
                step = steps.send(result)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


async def _arun[T](steps: Steps[T]) -> T:
    try:
        step = next(steps)
        while True:
            try:
                result = await step.acall()
            except Exception as error:
                step = steps.throw(error)
            else:
                step = steps.send(result)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]
