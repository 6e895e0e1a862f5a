import asyncio
import pickle
import threading
from types import SimpleNamespace
from typing import ClassVar

import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import HumanMessage
from langchain_core.prompts import PromptTemplate
from pydantic import BaseModel

from parsewright import (
    BaseOutputParser,
    ModelRefusalError,
    OutputFixingParser,
    OutputParserException,
    PydanticOutputParser,
    PydanticToolsParser,
    RetryOutputParser,
    RetryWithErrorOutputParser,
    SpecError,
    TruncatedReplyError,
    check,
    load,
)


class Pet(BaseModel):
    age: int


class Digits(BaseOutputParser[int]):
    _type: ClassVar[str] = "digits"

    def parse(self, text):
        if not text.isdigit():
            raise OutputParserException("not digits")
        return int(text)


class Script:
    """A model that gives these replies in turn, and fails if it is asked once too often."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.questions = []

    def __call__(self, question):
        self.questions.append(question)
        return self.replies.pop(0)


PET = PydanticOutputParser(pydantic_object=Pet)
GOOD, BAD, CUT = '{"age": 3}', '{"age": "three"}', '{"age": '
REFUSAL = {"role": "assistant", "refusal": "No."}
RETRIERS = [RetryOutputParser, RetryWithErrorOutputParser]
ALL = [OutputFixingParser, *RETRIERS]


@pytest.fixture(params=["sync", "async"])
def parse(request):
    def run(parser, reply, prompt="How old?"):
        if request.param == "sync":
            return parser.parse_with_prompt(reply, prompt)
        return asyncio.run(parser.aparse_with_prompt(reply, prompt))

    return run


@pytest.mark.parametrize("kind", ALL)
def test_the_model_is_not_asked_when_mending_works(kind):
    assert kind.from_llm(Script(), PET).parse("{age: '3',}") == Pet(age=3)


@pytest.mark.parametrize(
    ("kind", "has_prompt", "has_error"),
    [(ALL[0], False, True), (ALL[1], True, False), (ALL[2], True, True)],
)
def test_what_the_model_is_told(parse, kind, has_prompt, has_error):
    model = Script(GOOD)
    assert parse(kind.from_llm(model, PET), BAD) == Pet(age=3)
    with pytest.raises(OutputParserException) as caught:
        PET.parse(BAD)
    [question] = model.questions
    assert BAD in question
    assert ("How old?" in question, str(caught.value) in question) == (has_prompt, has_error)
    assert (PET.get_format_instructions() in question) == (kind is OutputFixingParser)


def test_a_chinese_child_is_fixed_in_chinese():
    model = Script(GOOD)
    OutputFixingParser.from_llm(model, PET.model_copy(update={"language": "zh"})).parse(BAD)
    assert model.questions[0].startswith("下面的回答")


def test_a_child_needs_no_instructions(parse):
    assert parse(OutputFixingParser.from_llm(Script("7"), Digits()), "seven") == 7


async def async_model(question):
    return GOOD


@pytest.mark.parametrize(
    "model", [async_model, lambda text: async_model(text), FakeListChatModel(responses=[GOOD])]
)
def test_kinds_of_model(parse, model):
    assert parse(OutputFixingParser.from_llm(model, PET), BAD) == Pet(age=3)


def test_a_sync_model_does_not_run_on_the_event_loop():
    def model(question):
        return GOOD if threading.current_thread() is not threading.main_thread() else BAD

    assert asyncio.run(OutputFixingParser.from_llm(model, PET).aparse(BAD)) == Pet(age=3)


def test_sync_parse_inside_an_event_loop_points_to_aparse():
    async def main():
        OutputFixingParser.from_llm(async_model, PET).parse(BAD)

    with pytest.raises(TypeError, match="aparse"):
        asyncio.run(main())


@pytest.mark.parametrize("kind", ALL)
def test_the_last_error_lists_every_attempt(parse, kind):
    with pytest.raises(OutputParserException) as caught:
        parse(kind.from_llm(Script("one", "two"), PET, max_retries=2), BAD)
    error = pickle.loads(pickle.dumps(caught.value))
    assert [attempt.reply for attempt in error.attempts] == [BAD, "one", "two"]
    assert error.attempts[0].error.path == ("age",)
    assert error.attempts[-1].error is error


def test_nested_parsers_share_one_list_of_attempts(parse):
    inner = OutputFixingParser.from_llm(Script("b", "d"), PET)
    with pytest.raises(OutputParserException) as caught:
        parse(RetryOutputParser.from_llm(Script("c"), inner), "a")
    assert [attempt.reply for attempt in caught.value.attempts] == list("abc")


@pytest.mark.parametrize("kind", ALL)
@pytest.mark.parametrize("reply", [REFUSAL, "<think>hm</think>I'm sorry, I can't help with that."])
def test_a_refusal_is_never_asked_again(parse, kind, reply):
    with pytest.raises(OutputParserException, match="refus"):
        parse(kind.from_llm(Script(), PET), reply)


def test_a_refusal_ends_the_attempts(parse):
    with pytest.raises(ModelRefusalError) as caught:
        parse(OutputFixingParser.from_llm(Script(REFUSAL), PET, max_retries=3), BAD)
    assert [attempt.reply for attempt in caught.value.attempts] == [BAD, "No."]


def test_an_apology_with_data_is_fixed():
    parser = OutputFixingParser.from_llm(Script(GOOD), PET)
    assert parser.parse(f"Sorry, here it is: {BAD}") == Pet(age=3)


@pytest.mark.parametrize("reply", [CUT, "", {"content": BAD, "stop_reason": "max_tokens"}])
def test_only_a_retry_takes_a_cut_off_or_empty_reply(parse, reply):
    with pytest.raises(OutputParserException):
        parse(OutputFixingParser.from_llm(Script(), PET), reply)
    assert parse(RetryOutputParser.from_llm(Script(GOOD), PET), reply) == Pet(age=3)


def test_a_cut_off_message_does_not_reach_a_child_that_cannot_tell(parse):
    with pytest.raises(TruncatedReplyError):
        cut = {"content": "12", "stop_reason": "max_tokens"}
        parse(OutputFixingParser.from_llm(Script(), Digits()), cut)


def test_a_cut_off_fix_is_not_itself_fixed(parse):
    model = Script(CUT, GOOD)
    assert parse(OutputFixingParser.from_llm(model, PET, max_retries=2), BAD) == Pet(age=3)
    assert model.questions[1].endswith(model.questions[0])


@pytest.mark.parametrize("kind", RETRIERS)
def test_a_retry_says_that_it_needs_the_prompt(kind):
    with pytest.raises(OutputParserException, match=r"age.*needs the prompt"):
        kind.from_llm(Script(), PET).parse(BAD)


@pytest.mark.parametrize("failure", [ConnectionError("down"), OutputParserException("theirs")])
def test_the_clients_errors_pass_through(parse, failure):
    def model(question):
        raise failure

    with pytest.raises(type(failure)) as caught:
        parse(OutputFixingParser.from_llm(model, PET, max_retries=3), BAD)
    assert caught.value is failure


@pytest.mark.parametrize(
    "template",
    [
        "{{{completion}}} {prompt}!",
        PromptTemplate.from_template("{{{completion}}} {prompt}{end}").partial(end="!"),
    ],
)
def test_braces_in_a_reply_stay_text(parse, template):
    model = Script(GOOD)
    parse(RetryOutputParser.from_llm(model, PET, template), "{error} {0}", "{completion}")
    assert model.questions == ["{{error} {0}} {completion}!"]


@pytest.mark.parametrize("template", ["{eror}", "{error.__class__}", "{error:>9999}", "{}", "{"])
def test_a_template_takes_only_the_known_variables(template):
    with pytest.raises(SpecError, match=r"^prompt: "):
        check({"_type": "retry", "parser": {"_type": "json"}, "prompt": template})


@pytest.mark.parametrize(
    "prompt",
    [
        [{"role": "human", "content": [{"type": "text", "text": "Age?"}]}],
        [("human", "Age?")],
        [HumanMessage("Age?")],
        SimpleNamespace(to_string=lambda: "human: Age?"),
    ],
)
def test_kinds_of_prompt(prompt):
    model = Script(GOOD)

    def text_only(question: str):
        return model(question)

    RetryOutputParser.from_llm(text_only, PET, "{prompt}").parse_with_prompt(BAD, prompt)
    assert model.questions == ["human: Age?"]


def test_a_model_may_be_annotated_with_a_name_that_only_type_checkers_see():
    def chat(messages: Conversation):  # noqa: F821
        return GOOD if isinstance(messages, list) else BAD

    retrying = RetryOutputParser.from_llm(chat, PET)
    assert retrying.parse_with_prompt(BAD, [("human", "Age?")]) == PET.parse(GOOD)


def test_a_tool_call_is_shown_to_the_model():
    message = {"tool_calls": [{"function": {"name": "Pet", "arguments": BAD}}]}
    parser = OutputFixingParser.from_llm(
        lambda question: question.replace('"three"', "3"),
        PydanticToolsParser(tools=[Pet]),
        prompt="{completion}",
    )
    assert parser(message) == [Pet(age=3)]


def test_a_stream_ends_with_the_fixed_value():
    snapshots = list(OutputFixingParser.from_llm(Script(GOOD), PET).parse_stream(BAD))
    assert snapshots[-2:] == [{"age": "three"}, Pet(age=3)]


def test_explain_says_that_the_model_was_asked():
    found = OutputFixingParser.from_llm(Script(GOOD), PET).explain(BAD)
    assert [mend.name for mend in found.mends] == ["asked the model again"]


@pytest.mark.parametrize("kind", ALL)
def test_a_spec_keeps_the_child_and_prompt_but_not_the_model(kind):
    parser = kind.from_llm(Script(GOOD), PET, "Fix {completion}", max_retries=2)
    spec = parser.dict()
    assert "llm" not in spec
    assert check(spec)[1] == ["llm="]
    with pytest.raises(SpecError, match="pass llm= to load"):
        load(spec)
    with pytest.raises(SpecError, match="cannot hold a model"):
        load({**spec, "llm": "gpt"}, llm=Script())
    for copy in [load(spec, llm=Script(GOOD), models=[Pet]), pickle.loads(pickle.dumps(parser))]:
        assert copy.dict() == spec
        assert copy.parse(BAD) == Pet(age=3)
        assert copy.llm.questions == [f"Fix {BAD}"]


@pytest.mark.parametrize("model", [None, "gpt"])
def test_a_model_must_be_callable(model):
    with pytest.raises(ValueError, match="expected a callable"):
        OutputFixingParser.from_llm(model, PET)
