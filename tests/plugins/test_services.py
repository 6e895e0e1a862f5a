"""What an application needs around parsing: context, partial models, bad items and retries."""

import asyncio
import logging
import pickle
from datetime import date
from decimal import Decimal
from typing import Literal

import pytest
from pydantic import BaseModel, Field, field_validator, v1

import parsewright as pw


class Quote(BaseModel):
    text: str

    @field_validator("text")
    @classmethod
    def is_in_the_source(cls, text, info):
        assert not info.context or text in info.context
        return text


class Sale(BaseModel):
    day: date = Field(alias="on")
    kind: Literal["cat", "catalogue"]
    amounts: list[Decimal]


QUOTE = pw.PydanticOutputParser(pydantic_object=Quote)
QUOTES = pw.PydanticOutputParser(pydantic_object=list[Quote])
PHOTO = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}]


@pytest.mark.parametrize(
    ("parser", "reply"),
    [
        (QUOTE, '{"text": "ab"}'),
        (pw.JsonOutputParser(pydantic_object=Quote), "{text: 'ab'}"),
        (pw.RowsOutputParser(pydantic_object=Quote), "| text |\n|-|\n| ab |"),
        (pw.PydanticToolsParser(tools=[Quote]), "[Quote(text='ab')]"),
        (pw.OutputFixingParser.from_llm(str, QUOTE, max_retries=0), '{"text": "ab"}'),
    ],
)
def test_context_reaches_validators(parser, reply):
    assert parser.with_context("abc").parse(reply) == parser.parse(reply)
    strict = parser.with_context("xyz")
    assert strict.dict() == parser.dict()
    for each in (strict, pickle.loads(pickle.dumps(strict))):
        with pytest.raises(pw.OutputParserException, match="text"):
            list(each.parse_stream(reply))


def test_partial_models_show_nothing_unfinished():
    reply = '{"on": "2024-05-12", "kind": "catalogue", "amounts": [1.5, 20, 3]}'
    parser = pw.PydanticOutputParser(pydantic_object=Sale)
    *partial, last = parser.parse_stream(reply, partial_models=True)
    assert last == parser.parse(reply)
    assert {each.day for each in partial} == {None, date(2024, 5, 12)}
    assert {each.kind for each in partial} == {None, "catalogue"}
    assert [Decimal("1.5")] in [each.amounts for each in partial]


@pytest.mark.parametrize(
    ("parser", "reply"),
    [
        (QUOTES, '[{"text": "a"}, {"text": "x"}, {"text": "b"}, {}]'),
        (
            pw.RowsOutputParser(pydantic_object=Quote),
            "| text |\n|-|\n| a |\n| x |\n| b |\n| a | b |",
        ),
        (pw.PydanticToolsParser(tools=[Quote]), "[Quote(text='a'), Quote(), Quote(text='b'), f()]"),
    ],
)
@pytest.mark.parametrize("size", [1, 1000])
def test_a_bad_item_goes_to_on_error(parser, reply, size):
    errors, chunks = [], [reply[at : at + size] for at in range(0, len(reply), size)]
    items = parser.with_context("ab").parse_items(chunks, on_error=errors.append)
    assert [each.text for each in items] == ["a", "b"]
    assert len(errors) == 2
    with pytest.raises(pw.OutputParserException):
        list(parser.with_context("ab").parse_items(chunks))


class Quotes(BaseModel):
    all_quotes: list[Quote] = Field(alias="quotations")


@pytest.mark.parametrize(
    ("target", "at", "reply"),
    [
        (list[Quote], "", '{"text": "a"}\n@'),
        (list[Quote], "", '{"items": [{"text": "a"}, @]}'),
        (Quotes, "quotations", '{"Quotations": [{"text": "a"}, @]}'),
        (Quotes, "all_quotes", '{"result": {"quotations": [{"text": "a"}, @]}}'),
    ],
)
@pytest.mark.parametrize(("second", "texts"), [('{"text": "b"}', "ab"), ('{"text": []}', "a")])
def test_on_error_finds_the_list_wherever_the_parser_does(target, at, reply, second, texts):
    parser, errors = pw.PydanticOutputParser(pydantic_object=target), []
    items = parser.parse_items([reply.replace("@", second)], at, on_error=errors.append)
    assert [each.text for each in items] == list(texts)
    assert len(errors) == 2 - len(texts)


def test_on_error_takes_no_error_object_for_the_list():
    parser = pw.PydanticOutputParser(pydantic_object=list[str])
    with pytest.raises(pw.OutputParserException, match="expected a list"):
        list(parser.parse_items(['{"error": ["rate limited"]}'], on_error=print))


def test_closing_a_stream_closes_its_source():
    source = (chunk for chunk in '{"text": "abc"}')
    next(stream := QUOTE.parse_stream(source))
    stream.close()
    assert list(source) == []

    async def chunks():
        for chunk in '{"text": "abc"}':
            yield chunk

    async def rest():
        await anext(stream := QUOTE.aparse_stream(source := chunks()))
        await stream.aclose()
        return [chunk async for chunk in source]

    assert asyncio.run(rest()) == []


@pytest.mark.parametrize("prompt", ["Quote it.", PHOTO])
def test_no_two_prompts_are_the_same(prompt, caplog):
    asked, attempts = [], []
    retry = pw.RetryOutputParser.from_llm(
        lambda question: asked.append(question) or "secret",
        QUOTE,
        max_retries=3,
        on_attempt=attempts.append,
    )
    with caplog.at_level(logging.DEBUG, "parsewright"), pytest.raises(pw.OutputParserException):
        retry.explain("secret", prompt)
    assert len({repr(each) for each in asked}) == 3
    assert len(attempts) == len(caplog.records) == 4
    assert "secret" not in caplog.text


def test_a_chat_is_continued_with_its_images():
    asked = []
    retry = pw.RetryOutputParser.from_llm(lambda chat: asked.extend(chat) or '{"text": "a"}', QUOTE)
    assert list(retry.parse_stream(["no"], prompt=PHOTO)) == [Quote(text="a")]
    assert asked[:2] == [*PHOTO, {"role": "assistant", "content": "no"}]

    def text_only(question: str):
        return '{"text": "invented"}'

    with pytest.raises(TypeError, match="takes no messages"):
        pw.RetryOutputParser.from_llm(text_only, QUOTE).parse_with_prompt("no", PHOTO)


def test_a_cut_off_text_can_be_kept():
    message = {"content": "Once", "finish_reason": "length"}
    assert pw.load({"_type": "string", "on_cut": "keep"})(message) == "Once"


def test_typed_calls_with_their_ids():
    call = {"id": "7", "function": {"name": "Quote", "arguments": '{"text": "a"}'}}
    calls = pw.PydanticToolsParser(tools=[Quote], return_id=True)({"tool_calls": [call]})
    assert calls == [{"type": "Quote", "id": "7", "args": Quote(text="a")}]


def test_a_pydantic_1_model_is_refused_by_name():
    with pytest.raises(ValueError, match="Old is a pydantic 1 model"):
        pw.PydanticOutputParser(pydantic_object=v1.create_model("Old", n=(int, ...)))
