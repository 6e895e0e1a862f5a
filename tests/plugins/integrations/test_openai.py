import asyncio
import subprocess
import sys
from pathlib import Path

import openai
import pytest

from parsewright import (
    CommaSeparatedListOutputParser,
    JsonOutputParser,
    ModelRefusalError,
    OpenAIChat,
    OutputFixingParser,
    OutputParserException,
    RetryOutputParser,
    TruncatedReplyError,
)
from stub_server import chunks, completion, serve, streamed, whole

JSON = JsonOutputParser()
ASK = {"model": "m", "messages": [{"role": "user", "content": "hi"}]}


def connect(server, kind=openai.OpenAI, max_retries=0):
    return kind(base_url=server.url, api_key="test", max_retries=max_retries)


def fixer(client):
    return OutputFixingParser.from_llm(OpenAIChat(client, "m", temperature=0), JSON)


def test_a_stream():
    with serve(streamed(chunks(['{"a": "x', 'y"}']))) as server, connect(server) as client:
        stream = client.chat.completions.create(**ASK, stream=True)
        assert list(JSON.parse_stream(stream)) == [{"a": "x"}, {"a": "xy"}]


def test_the_stream_helper():
    with (
        serve(streamed(chunks(['{"a": "x', 'y"}']))) as server,
        connect(server) as client,
        client.chat.completions.stream(**ASK) as stream,
    ):
        assert list(JSON.parse_stream(stream)) == [{"a": "x"}, {"a": "xy"}]


def test_an_async_stream():
    async def main(server):
        async with connect(server, openai.AsyncOpenAI) as client:
            stream = await client.chat.completions.create(**ASK, stream=True)
            return [item async for item in JSON.aparse_items(stream)]

    with serve(streamed(chunks(["[1,", " 2]"]))) as server:
        assert asyncio.run(main(server)) == [1, 2]


@pytest.mark.parametrize(
    ("missing_bytes", "error", "message"),
    [
        # Some versions of the client wrap their transport's error, and some do not.
        (99, Exception, "Connection error|peer closed connection"),
        (0, TruncatedReplyError, "cut off"),
    ],
)
def test_a_dropped_connection_never_ends_quietly(missing_bytes, error, message):
    response = streamed(chunks(["red, gre"], finish_reason=None), missing_bytes)
    with serve(response) as server, connect(server) as client, pytest.raises(error, match=message):
        stream = client.chat.completions.create(**ASK, stream=True)
        list(CommaSeparatedListOutputParser().parse_stream(stream))


def test_a_fix_sends_the_question_and_the_options():
    with serve(whole(completion("[1]"))) as server, connect(server) as client:
        assert fixer(client).parse("the number one") == [1]
    [request] = server.requests
    assert (request["model"], request["temperature"]) == ("m", 0)
    assert "the number one" in request["messages"][0]["content"]


@pytest.mark.parametrize("kind", [openai.OpenAI, openai.AsyncOpenAI])
def test_an_async_fix_with_either_client(kind):
    with serve(whole(completion("[1]"))) as server:
        assert asyncio.run(fixer(connect(server, kind)).aparse("one")) == [1]


def test_misuse_is_explained():
    with serve() as server:
        with pytest.raises(TypeError, match="aparse"):
            fixer(connect(server, openai.AsyncOpenAI)).parse("one")
        with pytest.raises(ValueError, match="parse_stream"):
            OpenAIChat(connect(server), "m", stream=True)


@pytest.mark.parametrize(
    ("status", "error"), [(429, openai.RateLimitError), (500, openai.InternalServerError)]
)
def test_http_errors_are_the_clients_to_raise_or_retry(status, error):
    failure = whole({"error": {"message": "no"}}, status)
    with serve(failure, failure, whole(completion("[1]"))) as server:
        with pytest.raises(error):
            fixer(connect(server)).parse("one")
        assert fixer(connect(server, max_retries=1)).parse("one") == [1]


@pytest.mark.parametrize(
    ("reply", "error", "message"),
    [
        (completion(None), OutputParserException, "empty reply"),
        (completion(""), OutputParserException, "empty reply"),
        (completion("[1, 2", "length"), TruncatedReplyError, None),
        (completion(None, refusal="No."), ModelRefusalError, "No."),
    ],
)
def test_a_useless_answer_is_the_last_attempt(reply, error, message):
    with serve(whole(reply)) as server, pytest.raises(error, match=message) as caught:
        fixer(connect(server)).parse("one")
    assert len(caught.value.attempts) == 2


def test_a_spec_holds_nothing_of_the_client():
    with serve() as server:
        parser = RetryOutputParser.from_llm(OpenAIChat(connect(server), "m"), JSON)
    assert parser.dict() == RetryOutputParser.from_llm(print, JSON).dict()


def test_the_example_asks_streams_and_retries():
    good = '{"name": "Nadia", "age": 21, "subjects": ["geology"]}'
    example = Path(__file__).parents[3] / "docs/examples/live.py"
    with serve(
        whole(completion(good)),
        streamed(chunks([good[:12], good[12:]])),
        whole(completion(good[:12], "length")),
        whole(completion(good)),
    ) as server:
        output = subprocess.check_output([sys.executable, example, server.url, "m"], text=True)
    assert output.count("name='Nadia' age=21") == 3
    assert "{'name': 'Na'}" in output


RECEIPT = '{"shop": "%s", "lines": [], "total": 4}'


@pytest.mark.parametrize(
    ("name", "first", "second", "printed"),
    [
        (
            "receipt",
            streamed(chunks(RECEIPT % "Made up")),
            RECEIPT % "Corner Bakery",
            "Corner Bakery 4.0",
        ),
        (
            "judge",
            whole(completion("Score: 9\nReason: ok")),
            "Score: 5\nReason: ok",
            "score=5 reason='ok'",
        ),
    ],
)
def test_the_applications_ask_again(name, first, second, printed):
    example = Path(__file__).parents[3] / f"docs/examples/{name}.py"
    with serve(first, whole(completion(second))) as server:
        output = subprocess.check_output([sys.executable, example, server.url, "m"], text=True)
    assert output.splitlines()[-1] == printed


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [
        ("OpenAIChat", "openai", "openai"),
        ("as_runnable", "langchain_core", "langchain"),
        ("ParserColumn", "sqlalchemy", "sqlalchemy"),
    ],
)
def test_a_missing_extra_is_named(name, module, extra):
    code = f"import sys; sys.modules[{module!r}] = None; from parsewright import {name}"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert f"pip install 'parsewright[{extra}]'" in result.stderr.splitlines()[-1]
