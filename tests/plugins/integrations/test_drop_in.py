import asyncio
import pickle

import pytest
from langchain_core import output_parsers as theirs
from langchain_core.exceptions import OutputParserException
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from pydantic import BaseModel

import parsewright
from parsewright import langchain as lc


class Pet(BaseModel):
    age: int


def model(*replies):
    return FakeListChatModel(responses=list(replies))


def test_every_parser_is_langchains_too():
    names = [name for name in parsewright.__all__ if name.endswith("Parser")]
    for name in set(names) - {"AnswerParser"}:
        assert issubclass(getattr(lc, name), theirs.BaseOutputParser)


def test_a_chain_streams():
    assert list((model("a, b") | lc.CommaSeparatedListOutputParser()).stream("")) == [["a"], ["b"]]
    assert list((model("ab") | lc.StrOutputParser()).stream("")) == ["a", "b"]
    assert (lc.JsonOutputParser() | len).invoke("[1, 2,]") == 2
    assert asyncio.run(lc.BooleanOutputParser().ainvoke(AIMessage("Yes."))) is True


def test_langchains_handlers_see_our_errors():
    parser = lc.PydanticOutputParser(pydantic_object=Pet)
    kinds = (OutputParserException,)
    chain = model("no", "{age: 1}") | parser
    assert (
        chain.with_retry(retry_if_exception_type=kinds, wait_exponential_jitter=False)
        .invoke("")
        .age
        == 1
    )
    assert (
        parser.with_fallbacks([lc.StrOutputParser()], exceptions_to_handle=kinds).invoke("x") == "x"
    )
    with pytest.raises(OutputParserException):
        parser.parse("no")


def test_specs():
    regex = lc.RegexParser(regex="(a)", output_keys=["a"], default_output_key="rest")
    assert parsewright.load(regex.dict()).parse("b") == regex.parse("b") == {"a": "", "rest": "b"}
    keyed = lc.JsonOutputKeyToolsParser(key_name="f")
    assert parsewright.load(keyed.dict()).parse("[f(a=1), g()]") == [{"a": 1}]
    assert pickle.loads(pickle.dumps(keyed)) == keyed


def test_subclasses():
    class Counting(lc.JsonOutputParser):
        def __init__(self):
            super().__init__()
            self.calls = 0

        def parse_result(self, result, *, partial=False):
            self.calls += 1
            return {"data": super().parse_result(result, partial=partial)}

    class Shout(lc.BaseOutputParser[str]):
        def parse(self, text):
            return text.upper()

    counting = Counting()
    assert list((model("[1]") | counting).stream("")) == [{"data": [1]}]
    assert counting.calls == 1
    assert (model("a") | Shout()).invoke("") == "A"


def test_an_option_that_is_set_takes_effect():
    parser = lc.BooleanOutputParser()
    assert parser.parse("YES")
    parser.true_val, parser.false_val = "GO", "YES"
    assert parser.parse("YES") is False


@pytest.mark.parametrize("module", [lc, theirs])
def test_a_fixer_around_any_parser(module):
    child = module.PydanticOutputParser(pydantic_object=Pet)
    fixer = lc.OutputFixingParser.from_llm(model('{"age": 2}'), child)
    assert fixer.invoke("two") == asyncio.run(fixer.ainvoke("two")) == Pet(age=2)
    with pytest.raises(OutputParserException):
        lc.OutputFixingParser.from_llm(model("no"), child).parse("two")


def test_a_retry_chain_and_output_types():
    chain = RunnableLambda(lambda values: '{"age": %d}' % len(values["completion"]))  # noqa: UP031
    fixer = lc.OutputFixingParser(
        parser=lc.PydanticOutputParser(pydantic_object=Pet), retry_chain=chain
    )
    assert fixer.invoke("two") == Pet(age=3)
    assert (fixer.OutputType, lc.BooleanOutputParser().OutputType) == (Pet, bool)


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        (lc.RetryOutputParser, "completion prompt"),
        (lc.RetryWithErrorOutputParser, "completion error prompt"),
    ],
)
def test_a_retry_chain_gets_the_values_that_langchain_gives_it(kind, given):
    chain = RunnableLambda(lambda values: f'["{" ".join(sorted(values))}"]')
    parser = kind(parser=lc.JsonOutputParser(), retry_chain=chain)
    assert parser.parse_with_prompt("no", "Ask") == [given]
