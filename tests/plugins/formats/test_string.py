import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsewright import StrOutputParser, TruncatedReplyError

PARSER = StrOutputParser()


@pytest.mark.parametrize("reply", ["", " a\r\n", "<think>open", "```\nx\n```<|im_end|>"])
def test_the_reply_is_kept_as_it_is(reply):
    assert PARSER.parse(reply) == PARSER.explain(reply).value == reply


def test_a_message_gives_a_plain_string():
    message = {"role": "assistant", "content": "hi"}
    values = [PARSER(message), PARSER.explain(message).value, *PARSER.parse_stream([message])]
    assert [(type(value), value) for value in values] == [(str, "hi")] * 3


def test_a_cut_off_message_is_an_error_that_holds_the_text():
    with pytest.raises(TruncatedReplyError) as caught:
        PARSER({"content": "half a", "stop_reason": "max_tokens"})
    assert caught.value.partial == "half a"


def test_snapshots_grow():
    assert list(PARSER.parse_stream(["a", "", "b", "c"])) == ["a", "ab", "abc"]


def test_reasoning_stays_out_of_partial_values():
    reply = "<think>secret</think>ok"
    assert list(PARSER.parse_stream(reply)) == ["o", "ok", reply]


def test_a_long_stream_copies_a_bounded_amount_for_each_character():
    length = 100_000
    assert sum(map(len, PARSER.parse_stream("a" * length))) < 600 * length


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["<", "think>", "</", "a", "\r", "\n", "<|im_end|>", ""])))
def test_the_last_snapshot_is_the_reply(chunks):
    assert list(PARSER.parse_stream(chunks))[-1] == "".join(chunks)
