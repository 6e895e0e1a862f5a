import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsewright import (
    AmbiguousReplyError,
    OutputParserException,
    RegexDictParser,
    RegexParser,
    SpecError,
    load,
)
from parsewright.limits import LimitError

SCORE = RegexParser(regex=r"Answer: (.*)\nScore: (\d+)", output_keys=["answer", "score"])
STEP = RegexDictParser(output_key_to_format={"tool": "Action", "last": "Last Action"})


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: yes\nScore: 9",
        "\ufeffOkay.\r\nAnswer: yes\r\nScore: 9<|im_end|>",
        "<think>Answer: no\nScore: 1</think>Answer: yes\nScore: 9",
        "Answer: no\nScore: 1\n</think>\nAnswer: yes\nScore: 9",
        "Answer: yes\nScore: 9\n\nAnswer: yes\nScore: 9",
        "Answer: no\nScore: 1\nFinal Answer: yes\nScore: 9",
    ],
)
def test_groups_come_from_the_answer(reply):
    found = SCORE.explain(reply)
    assert found.value == {"answer": "yes", "score": "9"}
    assert reply[slice(*found.span)].replace("\r", "") == "Answer: yes\nScore: 9"


def test_matches_that_differ_are_ambiguous():
    with pytest.raises(AmbiguousReplyError) as caught:
        SCORE.parse("<think>\n</think>\nAnswer: a\r\nScore: 1\r\nAnswer: b\r\nScore: 2")
    assert (caught.value.line, caught.value.column) == (5, 1)


def test_an_anchored_pattern_takes_the_first_match():
    parser = RegexParser(regex=r"\A(?s:.*?)(\d+)", output_keys=["n"])
    assert parser.parse("a 1\nb 2") == {"n": "1"}


def test_empty_matches_are_no_answer():
    parser = RegexParser(regex="(.*)", output_keys=["line"])
    assert parser.parse("one\n") == {"line": "one"}
    with pytest.raises(OutputParserException, match="empty reply"):
        parser.parse("")


def test_a_pattern_may_ask_for_carriage_returns():
    assert RegexParser(regex=r"(\w)\r\n", output_keys=["k"]).parse("a\r\nb") == {"k": "a"}


def test_default_key_takes_a_reply_that_does_not_match():
    parser = SCORE.model_copy(update={"default_output_key": "answer"})
    assert parser.parse("<think>hm</think>no idea") == {"answer": "no idea", "score": ""}


def test_a_slow_pattern_is_stopped():
    with pytest.raises(LimitError, match="limit of 1 s"):
        RegexParser(regex=r"^((?:a|aa)+)$", output_keys=["k"]).parse("a" * 80 + "!")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"regex": "(", "output_keys": ["a"]}, "regex: .* not a valid pattern"),
        ({"regex": "(a)", "output_keys": ["a", "b"]}, "regex: expected one group for each"),
        ({"regex": "((?:[a)]{400}){400})", "output_keys": ["a"]}, "repeats past"),
        ({"regex": "(a)(b)", "output_keys": ["a"]}, "found 2"),
        ({"regex": "(a)(b)", "output_keys": ["a", "a"]}, "only once"),
        ({"regex": "(a)", "output_keys": ["key"], "default_output_key": "kye"}, "mean 'key'"),
        ({"output_key_to_format": {"a": "A"}, "regex_pattern": "{}: .*"}, "found 0"),
        ({"output_key_to_format": {"a": "A"}, "regex_pattern": "{}: ("}, "not a valid pattern"),
        ({"output_key_to_format": {"a": "A"}, "regex_pattern": "(.*)"}, "place of the label"),
        ({"output_key_to_format": [["a", "A"], ["a", "B"]]}, "only once"),
        ({"output_key_to_format": {"a": ""}}, "empty"),
    ],
)
def test_bad_options_fail_at_once(options, message):
    with pytest.raises(SpecError, match=message):
        load({"_type": "regex" if "regex" in options else "regex_dict", **options})


@pytest.mark.parametrize(
    ("reply", "tool", "last"),
    [
        ("Action: Search\nLast Action: Wait.", "Search", "Wait"),
        ("Action: add 3.14. Last Action: don't ask Dr. Lee", "add 3.14", "don't ask Dr. Lee"),
        ("- **Action:** a\r\n- **Last Action**: b\r\n", "a", "b"),
        ("Action:\nSearch\nLast Action: hm...", "Search", "hm..."),
        ("Action:\nLast Action: b", "", "b"),
        ("ReAction: x\nAction：搜索。\nLast Action: **b**", "搜索", "**b**"),
    ],
)
def test_labelled_values_are_kept_whole(reply, tool, last):
    assert STEP.parse(reply) == {"tool": tool, "last": last}


def test_a_missing_label_names_its_key():
    with pytest.raises(OutputParserException, match="labelled 'Action'") as caught:
        STEP.parse("Last Action: b")
    assert caught.value.path == ("tool",)


def test_a_label_with_two_values_is_ambiguous():
    with pytest.raises(AmbiguousReplyError):
        STEP.parse("Action: a\nAction: c\nLast Action: b")


@pytest.mark.parametrize("pattern", [r"{}=(\w{2})", r"{0}=(\w{{2}})"])
def test_own_pattern_and_no_update_value(pattern):
    parser = RegexDictParser(
        output_key_to_format={"a": "A (x)", "b": "B"}, regex_pattern=pattern, no_update_value="NA"
    )
    assert parser.parse("A (x)=12 B=NA") == {"a": "12"}


def test_key_order_survives_a_store_that_sorts_keys():
    loaded = load(json.dumps(STEP.dict(), sort_keys=True))
    assert list(loaded.output_key_to_format) == ["tool", "last"]
    assert loaded.get_format_instructions() == STEP.get_format_instructions()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["\r\n", "\n", "\r", "x ", "\n<think>\r\n</think>"])))
def test_the_span_is_placed_in_the_reply(pieces):
    reply = "".join(pieces) + "[7]\r\n"
    found = RegexParser(regex=r"\[(\d)\]", output_keys=["n"]).explain(reply)
    assert reply[slice(*found.span)] == "[7]"
