"""The loop that fixing and retry share: read, and on failure ask the model and read again."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field, ValidationInfo, field_validator
from pydantic.json_schema import SkipJsonSchema

from parsewright import (
    Attempt,
    BaseOutputParser,
    ChunkKind,
    Explanation,
    Follower,
    Mend,
    ModelRefusalError,
    OutputParserException,
    Reply,
    TruncatedReplyError,
    missing_context,
    read_reply,
)
from parsewright.language import wording
from parsewright.limits import LimitError
from parsewright.text import Answer
from parsewright_kit.wrapping import Request, Steps, WrappingParser
from parsewright_plugins.wrappers.fixing import chat, prompts
from parsewright_plugins.wrappers.fixing.asking import ask, is_model

_log = logging.getLogger("parsewright")
_NEEDS_PROMPT = "asking again needs the prompt, so call parse_with_prompt(reply, prompt)"
# An apology that comes with data is an attempt to answer, not a refusal.
_DATA = re.compile(r"[{<]|```")


class AskingParser[T](WrappingParser[T]):
    """Reads with `parser`, and asks `llm` for a better reply up to `max_retries` times."""

    _keeps_reasoning: ClassVar[bool] = True
    _reads_calls: ClassVar[bool] = True
    _question_name: ClassVar[str]
    """The text in a language's table that is the default `prompt`."""

    parser: BaseOutputParser[T]
    prompt: str | None = None
    """A template that may use {instructions}, {completion}, {error} and {prompt}."""
    max_retries: int = Field(default=1, ge=0)
    llm: SkipJsonSchema[Any] = Field(default=None, exclude=True, repr=False, validate_default=True)
    on_attempt: SkipJsonSchema[Callable[[Attempt], Any] | None] = Field(
        default=None, exclude=True, repr=False, validate_default=True
    )
    """Called with each attempt that fails."""

    @property
    def child(self) -> BaseOutputParser[T]:
        return self.parser

    @classmethod
    def from_llm(
        cls,
        llm: Any,
        parser: BaseOutputParser[Any],
        prompt: Any = None,
        max_retries: int = 1,
        **options: Any,
    ) -> AskingParser[Any]:
        return cls(llm=llm, parser=parser, prompt=prompt, max_retries=max_retries, **options)

    @field_validator("prompt", mode="before")
    @classmethod
    def _check_prompt(cls, prompt: Any) -> Any:
        if hasattr(prompt, "input_variables"):
            prompt = prompts.template_text(prompt)
        if isinstance(prompt, str):
            prompts.variables_in(prompt)
        return prompt

    @field_validator("on_attempt")
    @classmethod
    def _find_callback(cls, callback: Any, info: ValidationInfo) -> Any:
        return callback or (info.context or {}).get("on_attempt")

    @field_validator("llm")
    @classmethod
    def _find_model(cls, llm: Any, info: ValidationInfo) -> Any:
        if info.context is not None:
            if llm is not None:
                raise ValueError("a spec cannot hold a model; pass llm= to load()")
            if (llm := info.context.get("llm")) is None:
                missing_context(info, "llm=", "this parser asks a model")
                return None
        if not is_model(llm):
            raise ValueError(
                "expected a callable, a LangChain model or OpenAIChat(client, model), "
                f"found {type(llm).__name__}"
            )
        return llm

    def get_format_instructions(self) -> str:
        return self.child.get_format_instructions()

    def json_schema(self) -> dict[str, Any]:
        return self.parser.json_schema()

    def request_options(self, provider: str, mode: Any = "schema") -> dict[str, Any]:
        return self.parser.request_options(provider, mode)

    def follow(self) -> Follower:
        # Snapshots are provisional. Items are not, so they wait for the reply that passes.
        return self.child.follow()

    def partial_view(self) -> Callable[[Any], Any] | None:
        return self.child.partial_view()

    def offline(self) -> BaseOutputParser[T]:
        return self.child.offline()

    def chunk_kind(self) -> ChunkKind:
        # Chunks that are added up could not be taken back after a second attempt.
        kind = self.child.chunk_kind()
        return kind if kind in ("snapshots", "patches") else "whole"

    def read(self, answer: Request) -> Steps[Explanation[T]]:
        attempts: list[Attempt] = []
        basis, retries, reader = None, self.max_retries, self.child
        while True:
            try:
                found = yield from answer.delegate(reader)
                break
            except OutputParserException as error:
                # Budgets add up: a child that may have spent its own does not get it again.
                if len(error.attempts) > 1 or _hides_spending(reader):
                    reader = reader.offline()
                said = prompts.completion_text(answer.reply)
                attempts += error.attempts or [Attempt(said, error)]
                self._note(attempts[-1], len(attempts))
                error.attempts = list(attempts)
                if not retries or _is_final(answer.reply, error):
                    raise
                # If the model's own answer is nothing to work from, the reply before it stands.
                if self._can_work_from(answer.reply, error):
                    basis = attempts[-1] if attempts[-1].reply == said else Attempt(said, error)
                if basis is None:
                    raise
                question = self._question(basis, attempts, answer.prompt)
            retries -= 1
            answer = _next_answer(answer, (yield ask(self.llm, question)), attempts)
        if not attempts:
            return found
        mend = Mend("asked the model again", 0)
        return Explanation(found.value, (0, len(attempts[0].reply)), [mend])

    def _can_work_from(self, reply: str, error: OutputParserException) -> bool:
        return True

    def _note(self, attempt: Attempt, number: int) -> None:
        # An error's message quotes the reply, so only its kind is logged.
        _log.debug(
            "%s: attempt %d failed with %s",
            type(self).__name__,
            number,
            type(attempt.error).__name__,
        )
        if self.on_attempt:
            self.on_attempt(attempt)

    def _question(self, basis: Attempt, attempts: list[Attempt], prompt: Any) -> str | list[Any]:
        """What to ask about the reply in `basis`. The other failures are shown too."""
        template = self.prompt or self._text(self._question_name)
        variables = prompts.variables_in(template)
        values = {"completion": basis.reply, "error": str(basis.error), "instructions": ""}
        with suppress(NotImplementedError):
            values["instructions"] = self.get_format_instructions()
        messages = chat.messages_of(prompt) if "prompt" in variables else None
        if messages and chat.takes_messages(self.llm):
            own = self.prompt and template.format_map(
                {**values, "prompt": prompts.prompt_text(messages)}
            )
            return self._continued(messages, attempts, own, shows_errors="error" in variables)
        if messages and not chat.is_all_text(messages):
            raise TypeError("the prompt holds more than text, but the model takes no messages")
        if "prompt" in variables:
            if prompt is None:
                basis.error.args = (f"{basis.error.reason}; {_NEEDS_PROMPT}",)
                raise basis.error
            values["prompt"] = prompts.prompt_text(prompt)
        others = [each for each in attempts if each is not basis]
        earlier = prompts.failures_text(others, with_errors="error" in variables)
        heading = f"{self._text('earlier')}\n{earlier}\n\n" if others else ""
        return heading + template.format_map(values)

    def _continued(
        self, messages: list[Any], attempts: list[Attempt], last: str | None, *, shows_errors: bool
    ) -> list[Any]:
        turns = []
        for reply, error in attempts:
            remark = self._text("again") + (f"\n{error}" if shows_errors else "")
            turns += [chat.turn("assistant", reply), chat.turn("user", remark)]
        return [*messages, *turns[:-1], chat.turn("user", last) if last else turns[-1]]

    def _text(self, name: str) -> str:
        is_own = self.language != type(self).model_fields["language"].default
        return wording(self.language if is_own else self.offline().language, name)


class OutputFixingParser[T](AskingParser[T]):
    """Shows the model a reply that could not be read, with the error, and asks it to fix it."""

    _type: ClassVar[str] = "output_fixing"
    _question_name: ClassVar[str] = "fix"

    if TYPE_CHECKING:

        @classmethod
        def from_llm[U](
            cls, llm: Any, parser: BaseOutputParser[U], *more: Any, **options: Any
        ) -> OutputFixingParser[U]: ...

    def _can_work_from(self, reply: str, error: OutputParserException) -> bool:
        # Without the prompt, the model could only invent what is missing.
        answer = _answer_in(reply)
        if isinstance(error, TruncatedReplyError) or answer.ending == "cut":
            return False
        return bool(answer.text.strip()) or _has_calls(reply)


class RetryOutputParser[T](AskingParser[T]):
    """Puts the original prompt to the model again, with the reply that failed."""

    _type: ClassVar[str] = "retry"

    if TYPE_CHECKING:

        @classmethod
        def from_llm[U](
            cls, llm: Any, parser: BaseOutputParser[U], *more: Any, **options: Any
        ) -> RetryOutputParser[U]: ...

    _question_name: ClassVar[str] = "retry"


class RetryWithErrorOutputParser[T](AskingParser[T]):
    """Puts the original prompt to the model again, with the reply that failed and the error."""

    _type: ClassVar[str] = "retry_with_error"
    _question_name: ClassVar[str] = "retry with error"

    if TYPE_CHECKING:

        @classmethod
        def from_llm[U](
            cls, llm: Any, parser: BaseOutputParser[U], *more: Any, **options: Any
        ) -> RetryWithErrorOutputParser[U]: ...


def _hides_spending(parser: BaseOutputParser[Any]) -> bool:
    """Whether one of several children may have asked a model, and left no trace in the error."""
    return (
        _hides_spending(parser.parser)
        if isinstance(parser, AskingParser)
        else bool(parser.children())
    )


def _next_answer(last: Request, message: Any, attempts: list[Attempt]) -> Request:
    try:
        answer = Request(read_reply(message), explaining=last.explaining)
    except OutputParserException as error:
        error.attempts = [*attempts, Attempt(error.llm_output or "", error)]
        raise
    answer.prompt = last.prompt
    return answer


def _is_final(reply: str, error: OutputParserException) -> bool:
    """Whether the reply is past a limit or a refusal, be it flagged or in plain words."""
    if isinstance(error, ModelRefusalError | LimitError):
        return True
    answer = _answer_in(reply)
    return answer.is_refusal and not _DATA.search(answer.text) and not _has_calls(reply)


def _has_calls(reply: str) -> bool:
    return isinstance(reply, Reply) and bool(reply.tool_calls)


def _answer_in(reply: str) -> Answer:
    answer = Answer(reply)
    with suppress(TruncatedReplyError):
        answer.set_reasoning_aside()
    return answer
