"""A stranger's wrapper, and what the contract catches in a careless one."""

import asyncio

import pytest

import parsewright as pw
from parsewright.testing import ParserContract
from parsewright_kit.wrapping import WrappingParser

JSON = pw.JsonOutputParser()
HEADING = "## Result\n"


class Section(WrappingParser):
    _type = "section"
    parser: pw.BaseOutputParser

    def read(self, answer):
        if HEADING not in answer.text:
            raise answer.lacks("a result")
        return (yield from answer.delegate(self.parser, answer.text.index(HEADING) + len(HEADING)))


class Careless(pw.BaseOutputParser):
    _type = "careless-section"
    parser: pw.BaseOutputParser

    def parse(self, text):
        return self.parser.parse(text.partition(HEADING)[2])


class TestSection(ParserContract):
    parser = Section(parser=JSON)
    examples = ((f"<think>a\nb</think>Notes [0]\n{HEADING}[1,\n2,]", [1, 2]),)
    bad_replies = ("Notes", f"Notes\n{HEADING}[1, }}")
    packaged = False

    @pytest.fixture(autouse=True)
    def registered(self):
        pw.register(Section)


@pytest.mark.parametrize(
    "test",
    [
        "test_errors_point_into_the_reply",
        "test_a_childs_error_keeps_its_place",
        "test_a_child_learns_how_the_reply_ended",
        "test_aparse_awaits_each_child",
    ],
)
def test_the_contract_catches_a_careless_wrapper(test):
    class Contract(TestSection):
        parser = Careless(parser=JSON)

    with pytest.raises(AssertionError):
        getattr(Contract(), test)()


def test_offsets_mends_and_the_ending_are_kept():
    parser, (reply, _) = TestSection.parser, TestSection.examples[0]
    found = parser.explain(reply)
    assert reply[slice(*found.span)] == "[1,\n2,]"
    assert [(mend.name, reply[mend.offset]) for mend in found.mends] == [("trailing comma", "]")]
    assert parser({"content": f"{HEADING}[1, 2", "finish_reason": "stop"}) == [1, 2]
    with pytest.raises(pw.OutputParserException) as caught:
        parser.parse(f"<think>\n</think>{HEADING}[1,\n}}")
    assert (caught.value.line, caught.value.column) == (4, 1)


def test_an_async_child_is_awaited_and_can_be_taken_offline():
    async def model(question):
        return "[1]"

    parser = Section(parser=pw.OutputFixingParser.from_llm(model, JSON))
    assert asyncio.run(parser.aparse(f"{HEADING}one")) == [1]
    assert parser.offline() == Section(parser=JSON)
