import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from parsewright import (
    AmbiguousReplyError,
    CombiningOutputParser,
    JsonOutputParser,
    OutputFixingParser,
    OutputParserException,
    PydanticOutputParser,
    RegexParser,
    RetryOutputParser,
    StrOutputParser,
    TruncatedReplyError,
    load,
)
from parsewright.limits import LimitError


class City(BaseModel):
    city: str


def combine(*parsers):
    return CombiningOutputParser(parsers=list(parsers))


JSON = JsonOutputParser()
SCORE = RegexParser(regex=r"Score: (\d+)", output_keys=["score"])
NOTES = RegexParser(regex=r"(?s)Notes: (.*)", output_keys=["notes"])
BOTH = combine(JSON, SCORE)
VALUE = {"city": "Oslo", "score": "9"}


@pytest.mark.parametrize(
    "reply",
    [
        '{"city": "Oslo"}\n\nScore: 9',
        '{"city": "Oslo"}\r\n \r\n\r\nScore: 9\r\n',
        '{\n\n"city": "Oslo"\n\n}\n\nScore: 9',
        '```json\n{\n\n"city": "Oslo"}\n```\nScore: 9',
        '```\n{"city": "Oslo"}\n\nScore: 9\n```',
        'Sure!\n\nPart one:\n\n{"city": "Oslo"}\n\nPart two:\n\nScore: 9\n\nHope this helps!',
        '<think>{"city": "Rome"}\n\nScore: 1</think>\n\n{"city": "Oslo"}\n\nScore: 9',
    ],
)
def test_sections_are_found(reply):
    assert BOTH.parse(reply) == asyncio.run(BOTH.aparse(reply)) == VALUE


def test_a_section_keeps_all_its_paragraphs():
    notes, data = "Notes: one\n\ntwo", '{"a": 1}'
    value = {"notes": "one\n\ntwo", "a": 1}
    assert combine(NOTES, JSON).parse(f"{notes}\n\nThe data:\n\n{data}") == value
    assert combine(JSON, NOTES).parse(f"{data}\n\n{notes}") == value


def test_an_introduction_does_not_hide_an_anchored_section():
    name = RegexParser(regex=r"^Name: (\w+)$", output_keys=["name"])
    assert combine(name, SCORE).parse("Sure!\n\nName: Al\n\nScore: 9")["name"] == "Al"


def test_a_match_beats_a_default():
    lenient = SCORE.model_copy(update={"default_output_key": "score"})
    reply = 'A rather long opening remark.\n\nScore: 9\n\n{"city": "Oslo"}'
    assert combine(lenient, JSON).parse(reply) == VALUE


def test_splits_that_differ_are_ambiguous():
    first, second = (RegexParser(regex="(?s)(.+)", output_keys=[key]) for key in "ab")
    with pytest.raises(AmbiguousReplyError, match="split"):
        combine(first, second).parse("x\n\ny\n\nz")


@pytest.mark.parametrize("reply", ["", '{"a": 1}', 'Here:\n\n{"a": 1}', '{"a": 1}\n\nBye.\n\nBye.'])
def test_a_missing_section_is_an_error(reply):
    with pytest.raises(OutputParserException, match="expected"):
        BOTH.parse(reply)


def test_a_key_clash_is_an_error():
    with pytest.raises(AmbiguousReplyError, match="'score'"):
        BOTH.parse('{"score": 1}\n\nScore: 9')


def test_children_give_fields():
    city = PydanticOutputParser(pydantic_object=City)
    assert combine(city, SCORE).parse('{"city": "Oslo"}\n\nScore: 9') == VALUE
    with pytest.raises(OutputParserException, match="named fields"):
        combine(StrOutputParser(), SCORE).parse("a\n\nScore: 9")


@pytest.mark.parametrize("opening", ["<think>\n</think>", "Sure!\n\n"])
def test_errors_are_placed_in_the_whole_reply(opening):
    reply = opening + 'Score: 9\n\n{"city": []}'
    with pytest.raises(OutputParserException) as caught:
        combine(SCORE, PydanticOutputParser(pydantic_object=City)).parse(reply)
    error = caught.value
    assert (error.llm_output, error.line, error.path) == (reply, reply.count("\n") + 1, ("city",))


def test_mends_are_placed_in_the_whole_reply():
    reply = 'Score: 9\n\n{"city": "Oslo",}'
    found = combine(SCORE, JSON).explain(reply)
    assert found.span == (0, len(reply))
    assert [reply[mend.offset] in ",}" for mend in found.mends] == [True]


def test_a_cut_off_message_passes_only_if_its_last_section_is_closed():
    def cut(text):
        return {"content": text, "stop_reason": "max_tokens"}

    assert combine(SCORE, JSON)(cut('Score: 9\n\n{"city": "Oslo"}')) == VALUE
    for text in ['{"city": "Oslo"}\n\nScore: 9', '{"city": "Oslo"}']:
        with pytest.raises(TruncatedReplyError):
            BOTH(cut(text))


def test_a_fixer_is_awaited_once_and_sees_only_its_section():
    questions = []

    async def model(question):
        questions.append(question)
        return "Score: 9"

    parser = combine(JSON, OutputFixingParser.from_llm(model, SCORE, prompt="{completion}"))
    assert asyncio.run(parser.aparse('Sure!\n\n{"city": "Oslo"}\n\nnine\n\npoints')) == VALUE
    assert asyncio.run(parser.aparse('{"city": "Oslo"}\n\nAlso\n\nScore: 9')) == VALUE
    assert questions == ["nine\n\npoints"]


def test_the_prompt_reaches_a_retry_parser():
    parser = combine(JSON, RetryOutputParser.from_llm(lambda _: "Score: 9", SCORE))
    assert parser.parse_with_prompt('{"city": "Oslo"}\n\nnine', "Rate it") == VALUE


def test_the_spec_holds_the_children():
    loaded = load(json.dumps(BOTH.dict()))
    assert loaded == BOTH
    assert SCORE.get_format_instructions() in loaded.get_format_instructions()


@pytest.mark.parametrize("children", [[SCORE], [BOTH, SCORE]])
def test_too_few_or_nested_children_are_refused(children):
    with pytest.raises(ValueError, match="parsers"):
        combine(*children)


@pytest.mark.parametrize("where", range(3))
def test_long_working_may_stand_anywhere(where):
    parts = ['{\n"city":\n\n"Oslo"}', "Score: 9"]
    parts.insert(where, "\n\n".join(f"This is thought number {n}." for n in range(500)))
    assert BOTH.parse("\n\n".join(parts)) == VALUE


def test_endless_paragraphs_are_refused():
    with pytest.raises(LimitError):
        combine(SCORE, NOTES).parse("Score: 1\n\n" * 5000)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["\n\n", "\n", "```", '{"a": 1}', "{", "Score: 9", ":", "Sure!"])))
def test_any_reply_gives_both_sections_or_an_error(pieces):
    try:
        value = BOTH.parse("".join(pieces))
    except OutputParserException as error:
        assert error.llm_output == "".join(pieces)
    else:
        assert value["score"] == "9"


def test_a_section_is_never_cut_short_to_save_time():
    data = "{" + ",\n\n".join(f'"k{n}": {n}' for n in range(15)) + "}"
    notes = "\n\n".join(f"This is thought number {n}." for n in range(14))
    assert combine(NOTES, JSON).parse(f"Notes: {notes}\n\n{data}")["notes"] == notes
    with pytest.raises(LimitError):
        combine(NOTES, JSON).parse(f"Notes: {notes * 30}\n\n{data}")
