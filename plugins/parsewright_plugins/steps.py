"""A base for parsers that wait on others, so that one generator serves sync and async callers."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Generator
from typing import Any, ClassVar, NamedTuple, TypeVar

from pydantic import ConfigDict

from parsewright import BaseOutputParser, Explanation

T = TypeVar("T")


class Step(NamedTuple):
    """One call that may wait, in both its forms."""

    call: Callable[[], Any]
    acall: Callable[[], Awaitable[Any]]


Steps = Generator[Step, Any, T]
"""Yields each step, and is sent its result or thrown its error."""


class Request(NamedTuple):
    """What the caller gave and wants, apart from the reply."""

    prompt: Any = None
    explaining: bool = False

    def read(self, parser: BaseOutputParser[Any], reply: str) -> Steps[Explanation[Any]]:
        """Pass the request on to a child."""
        text = parser._text_of(reply)
        if self.prompt is not None:
            step = Step(
                lambda: parser.parse_with_prompt(text, self.prompt),
                lambda: parser.aparse_with_prompt(text, self.prompt),
            )
        elif self.explaining:
            return parser.explain(text)
        else:
            step = Step(lambda: parser.parse(text), lambda: parser.aparse(text))
        return Explanation((yield step), (0, len(text)))


class SteppingParser(BaseOutputParser[T]):
    """An immutable parser whose whole logic is `_steps`, which does no I/O."""

    model_config = ConfigDict(frozen=True)
    _judges_cut_replies: ClassVar[bool] = True

    @abstractmethod
    def _steps(self, reply: Any, request: Request) -> Steps[Explanation[T]]: ...

    def parse(self, text: Any) -> T:
        return _run(self._steps(text, Request())).value

    def parse_with_prompt(self, completion: Any, prompt: Any) -> T:
        return _run(self._steps(completion, Request(prompt))).value

    def explain(self, reply: Any) -> Explanation[T]:
        return _run(self._steps(reply, Request(explaining=True)))

    async def aparse(self, reply: Any, /) -> T:
        return (await _arun(self._steps(reply, Request()))).value

    async def aparse_with_prompt(self, completion: Any, prompt: Any) -> T:
        return (await _arun(self._steps(completion, Request(prompt)))).value


def _run(steps: Steps[T]) -> T:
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


async def _arun(steps: Steps[T]) -> T:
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
