"""Nothing here imports the package: being installed is enough."""

import pytest

from parsewright import (
    BooleanOutputParser,
    CommaSeparatedListOutputParser,
    JsonOutputParser,
    JsonOutputToolsParser,
    OutputParserException,
    TruncatedReplyError,
    load,
)

JSON = JsonOutputParser()


def test_dutch_is_written_and_read():
    parser = load({"_type": "boolean", "language": "nl"})
    assert parser.get_format_instructions() == "Antwoord alleen met YES of NO."
    assert JSON.parse('Eerst {"n": 1}. Definitief antwoord: {"n": 2}') == {"n": 2}
    with pytest.raises(OutputParserException, match="refusal"):
        JSON.parse('Helaas, alleen iets als {"n": 1} kan ik tonen.')


def test_a_text_that_the_table_lacks_is_english():
    assert JsonOutputParser(language="nl").get_format_instructions() == "Reply in JSON."


def test_the_markers_work_whole_and_streamed():
    reply = '⟦muse⟧\n{"n": 1}\n⟦/muse⟧{"n": 2}⟦end⟧'
    assert JSON.parse(reply) == {"n": 2}
    assert {"n": 1} not in list(JSON.parse_stream(iter(reply)))
    assert BooleanOutputParser().parse("⟦muse⟧No?⟦/muse⟧Yes⟦end⟧") is True
    with pytest.raises(TruncatedReplyError):
        JSON.parse('⟦muse⟧\n{"n": 1}')


def test_tool_calls():
    reply = '⟦call⟧{"name": "add", "arguments": {"a": 1}}⟦/call⟧'
    calls = [{"type": "add", "args": {"a": 1}}]
    tools = JsonOutputToolsParser()
    assert tools.parse(reply) == list(tools.parse_items(iter(reply))) == calls


def test_the_providers_ending_counts():
    assert JSON({"utterance": '{"n": 1', "why_ended": "said_all"}) == {"n": 1}
    with pytest.raises(TruncatedReplyError):
        CommaSeparatedListOutputParser()({"utterance": "eik, es", "why_ended": "out_of_ink"})
