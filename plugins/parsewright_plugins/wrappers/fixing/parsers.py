"""The loop that fixing and retry share: read, and on failure ask the model and read again."""

import re
from contextlib import suppress
from typing import Any, ClassVar, Self, TypeVar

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
from parsewright_plugins.wrappers.fixing import prompts
from parsewright_plugins.wrappers.fixing.asking import ask, is_model

T = TypeVar("T")

_NEEDS_PROMPT = "asking again needs the prompt, so call parse_with_prompt(reply, prompt)"
# An apology that comes with data is an attempt to answer, not a refusal.
_DATA = re.compile(r"[{<]|```")


class AskingParser(WrappingParser[T]):
    """Reads with `parser`, and asks `llm` for a better reply up to `max_retries` times."""

    _keeps_reasoning: ClassVar[bool] = True
    _reads_calls: ClassVar[bool] = True
    _question_name: ClassVar[str]
    """The text in a language's table that is the default `prompt`."""

    parser: BaseOutputParser[Any]
    prompt: str | None = None
    """A template that may use {instructions}, {completion}, {error} and {prompt}."""
    max_retries: int = Field(default=1, ge=0)
    llm: SkipJsonSchema[Any] = Field(default=None, exclude=True, repr=False, validate_default=True)

    @classmethod
    def from_llm(
        cls,
        llm: Any,
        parser: BaseOutputParser[T],
        prompt: Any = None,
        max_retries: int = 1,
    ) -> Self:
        return cls(llm=llm, parser=parser, prompt=prompt, max_retries=max_retries)

    @field_validator("prompt", mode="before")
    @classmethod
    def _check_prompt(cls, prompt: Any) -> Any:
        if hasattr(prompt, "input_variables"):
            prompt = prompts.template_text(prompt)
        if isinstance(prompt, str):
            prompts.variables_in(prompt)
        return prompt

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
        return self.parser.get_format_instructions()

    def json_schema(self) -> dict[str, Any]:
        return self.parser.json_schema()

    def request_options(self, provider: str, mode: Any = "schema") -> dict[str, Any]:
        return self.parser.request_options(provider, mode)

    def follow(self) -> Follower:
        # Snapshots are provisional. Items are not, so they wait for the reply that passes.
        return self.parser.follow()

    def offline(self) -> BaseOutputParser[T]:
        return self.parser.offline()

    def chunk_kind(self) -> ChunkKind:
        # Chunks that are added up could not be taken back after a second attempt.
        kind = self.parser.chunk_kind()
        return kind if kind in ("snapshots", "patches") else "whole"

    def read(self, answer: Request) -> Steps[Explanation[T]]:
        attempts: list[Attempt] = []
        question, retries, reader = None, self.max_retries, self.parser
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
                error.attempts = list(attempts)
                if not retries or _is_final(answer.reply, error):
                    raise
                # If the model's own answer is nothing to work from, the last question stands.
                if self._can_work_from(answer.reply, error):
                    question = self._question(said, error, answer.prompt)
                if question is None:
                    raise
            retries -= 1
            answer = _next_answer(answer, (yield ask(self.llm, question)), attempts)
        if not attempts:
            return found
        mend = Mend("asked the model again", 0)
        return Explanation(found.value, (0, len(attempts[0].reply)), [mend])

    def _can_work_from(self, reply: str, error: OutputParserException) -> bool:
        return True

    def _question(self, completion: str, error: OutputParserException, prompt: Any) -> str:
        is_own = self.language != type(self).model_fields["language"].default
        language = self.language if is_own else self.offline().language
        template = self.prompt or wording(language, self._question_name)
        values = {"completion": completion, "error": str(error), "instructions": ""}
        with suppress(NotImplementedError):
            values["instructions"] = self.get_format_instructions()
        if "prompt" in prompts.variables_in(template):
            if prompt is None:
                error.args = (f"{error.reason}; {_NEEDS_PROMPT}",)
                raise error
            values["prompt"] = prompts.prompt_text(prompt)
        return template.format_map(values)


class OutputFixingParser(AskingParser[T]):
    """Shows the model a reply that could not be read, with the error, and asks it to fix it."""

    _type: ClassVar[str] = "output_fixing"
    _question_name: ClassVar[str] = "fix"

    def _can_work_from(self, reply: str, error: OutputParserException) -> bool:
        # Without the prompt, the model could only invent what is missing.
        answer = _answer_in(reply)
        if isinstance(error, TruncatedReplyError) or answer.ending == "cut":
            return False
        return bool(answer.text.strip()) or _has_calls(reply)


class RetryOutputParser(AskingParser[T]):
    """Puts the original prompt to the model again, with the reply that failed."""

    _type: ClassVar[str] = "retry"
    _question_name: ClassVar[str] = "retry"


class RetryWithErrorOutputParser(AskingParser[T]):
    """Puts the original prompt to the model again, with the reply that failed and the error."""

    _type: ClassVar[str] = "retry_with_error"
    _question_name: ClassVar[str] = "retry with error"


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
