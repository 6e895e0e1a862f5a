import asyncio
import pickle

import jsonpatch
import pytest
from langchain_core import exceptions, output_parsers
from langchain_core.language_models import FakeListChatModel
from langchain_core.prompts import PromptTemplate
from langchain_core.runnables import RunnableParallel, RunnablePassthrough
from langchain_core.runnables.utils import add

import parsewright
from parsewright import (
    CommaSeparatedListOutputParser,
    JsonOutputParser,
    OutputFixingParser,
    OutputParserException,
    RetryOutputParser,
    StrOutputParser,
    TruncatedReplyError,
    XMLOutputParser,
    as_runnable,
)

PROMPT = PromptTemplate.from_template("Say {what}")
INPUT = {"what": "it"}
JSON = JsonOutputParser()


def chain(reply, last):
    return PROMPT | FakeListChatModel(responses=[reply]) | last


@pytest.fixture(params=["sync", "async"])
def stream(request):
    async def gather(chunks):
        return [chunk async for chunk in chunks]

    def run(runnable, input=INPUT):
        if request.param == "sync":
            return list(runnable.stream(input))
        return asyncio.run(gather(runnable.astream(input)))

    return run


@pytest.mark.parametrize("wrap", [as_runnable, lambda parser: parser])
def test_a_chain(wrap, stream):
    steps = chain("```json\n{a: 1}\n```", wrap(JSON))
    assert steps.invoke(INPUT) == asyncio.run(steps.ainvoke(INPUT)) == {"a": 1}
    assert steps.batch([INPUT] * 2) == asyncio.run(steps.abatch([INPUT] * 2)) == [{"a": 1}] * 2
    assert stream(steps)[-1] == {"a": 1}
    assert len(steps.get_graph().nodes) == 5


@pytest.mark.parametrize(
    ("name", "options", "reply"),
    [
        ("StrOutputParser", {}, "<think>a</think> b"),
        ("CommaSeparatedListOutputParser", {}, "red, green, blue"),
        ("NumberedListOutputParser", {}, "1. red\n2. green"),
        ("MarkdownListOutputParser", {}, "- red\n- green"),
        ("JsonOutputParser", {}, '{"a": "xy", "b": ["z"]}'),
        ("JsonOutputParser", {"diff": True}, '{"a": "xy", "b": ["z"]}'),
        ("XMLOutputParser", {"parser": "xml"}, "<a><b><c>1</c><c>2</c></b><d>xy</d></a>"),
    ],
)
def test_chunks_are_those_of_langchains_parser(stream, name, options, reply):
    ours = stream(chain(reply, as_runnable(getattr(parsewright, name)(**options))))
    theirs = stream(chain(reply, getattr(output_parsers, name)(**options)))
    assert ours == [chunk for chunk in theirs if chunk != ""]


@pytest.mark.parametrize(
    ("parser", "reply"),
    [
        (StrOutputParser(), "abcdef"),
        (JSON, '["abc", "def"]'),
        (XMLOutputParser(), "<a><b>1</b><c>2</c><d>3</d></a>"),
        (parsewright.NumberedListOutputParser(), "1. a\n2. b\n3. c\n4. d"),
    ],
)
def test_chunks_come_before_the_reply_ends(parser, reply):
    characters = iter(reply)
    chunks = as_runnable(parser).transform(characters)
    next(chunks)
    assert list(characters)


@pytest.mark.parametrize(
    ("parser", "reply"),
    [
        (StrOutputParser(), ""),
        (XMLOutputParser(), "<a/>"),
        (XMLOutputParser(), '<a id="1"><b>x</b>text<c/></a>'),
        (OutputFixingParser.from_llm(print, CommaSeparatedListOutputParser()), "a, b, c"),
        (OutputFixingParser.from_llm(lambda _: "<a>1</a>", XMLOutputParser()), "no XML"),
    ],
)
def test_chunks_add_up_to_the_value(parser, reply):
    assert add(as_runnable(parser).transform(iter(reply))) == parser.parse(reply)


def test_patches_build_the_value_even_when_it_starts_again():
    patches = as_runnable(JsonOutputParser(diff=True)).transform(iter('[1, 2]\n</think>{"a": 3}'))
    value = None
    for patch in patches:
        value = jsonpatch.apply_patch(value, patch)
    assert value == {"a": 3}


def test_elements_that_are_taken_back_are_an_error():
    reply = "<a><b>1</b><c>2</c></a>\n</think><a><b>3</b></a>"
    with pytest.raises(exceptions.OutputParserException, match="replaced"):
        list(as_runnable(XMLOutputParser()).transform(iter(reply)))


def test_errors_belong_to_both_libraries(stream):
    steps = chain('{"a": "x', as_runnable(JSON))
    for run in [stream, lambda steps: steps.invoke(INPUT)]:
        with pytest.raises(exceptions.OutputParserException) as caught:
            run(steps)
        error = pickle.loads(pickle.dumps(caught.value))
        assert isinstance(error, TruncatedReplyError)
        assert isinstance(error, exceptions.OutputParserException)
        assert (error.partial, str(error)) == ({"a": "x"}, str(caught.value))


def test_an_error_with_attempts_pickles():
    with pytest.raises(OutputParserException) as caught:
        as_runnable(OutputFixingParser.from_llm(lambda _: "b", JSON)).invoke("a")
    attempts = pickle.loads(pickle.dumps(caught.value)).attempts
    assert [attempt.reply for attempt in attempts] == ["a", "b"]


def test_a_retry_takes_the_completion_and_the_prompt(stream):
    retry = RetryOutputParser.from_llm(lambda prompt: f'["{prompt}"]', JSON, "{prompt}")
    model = FakeListChatModel(responses=["no JSON"])
    both = RunnableParallel(completion=model, prompt=RunnablePassthrough())
    steps = PROMPT | both | as_runnable(retry)
    assert steps.invoke(INPUT) == asyncio.run(steps.ainvoke(INPUT)) == ["Say it"]
    assert stream(steps) == [["Say it"]]


def test_a_whole_reply_can_be_streamed(stream):
    assert stream(as_runnable(CommaSeparatedListOutputParser()), "a, b") == [["a"], ["b"]]
