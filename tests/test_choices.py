import pickle
from enum import Enum

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsewright import (
    AmbiguousReplyError,
    BooleanOutputParser,
    EnumOutputParser,
    OutputParserException,
    SpecError,
    load,
)
from parsewright.text import Answer
from parsewright_plugins.choices import read_boolean, read_option

ERROR = object()
MOODS = ["positive", "negative", "neutral"]
LETTERS = ["A", "B", "C", "D"]
LEVELS = ["LOW", "MEDIUM", "HIGH"]
STARS = [1, 2, 3, 4, 5]


class Colour(Enum):
    RED = "red"
    GREEN = "green"


def outcome(parse, text):
    try:
        return parse(text)
    except OutputParserException:
        return ERROR


@pytest.mark.parametrize(
    ("values", "text", "want"),
    [
        (MOODS, "Negative. The reviewer has a few positive words for the box.", "negative"),
        (MOODS, "It has both positive and negative aspects, so it is neutral.", "neutral"),
        (MOODS, "The food was positive, the service negative.\n\n**Neutral**", "neutral"),
        (MOODS, "I'd call it **negative**, with some positive notes.", "negative"),
        (MOODS, "It is neither positive nor negative; it's neutral.", "neutral"),
        (MOODS, "Not positive, negative.", "negative"),
        (MOODS, "This is more negative than positive.", "negative"),
        (MOODS, "There is no doubt it is positive.", "positive"),
        (MOODS, "Options: positive, negative, neutral. I pick neutral.", "neutral"),
        (MOODS, "- positive\n- negative\n- neutral", ERROR),
        (MOODS, "Is it positive? No, it is negative.", "negative"),
        (MOODS, "Category: shoes\nSentiment: positive", "positive"),
        (MOODS, '{"sentiment": "negative", "reason": "no positive words"}', "negative"),
        (MOODS, "<answer>neutral</answer>", "neutral"),
        (MOODS, "## Sentiment\nPositive", "positive"),
        (MOODS, "Positive 😊", "positive"),
        (MOODS, "Sentiment: mixed. The start is positive.", ERROR),
        (MOODS, "Sentiment: positive or neutral", ERROR),
        (MOODS, "It is not positive.", ERROR),
        (MOODS, "I wouldn't say that the tone of this review is positive.", ERROR),
        (MOODS, "non-negative", ERROR),
        (MOODS, "anything but positive", ERROR),
        (MOODS, "Some say positive, but I disagree.", ERROR),
        (MOODS, "It's positive, or maybe neutral.", ERROR),
        (MOODS, "The food is positive, but the negative service ruins it.", ERROR),
        (MOODS, "If the box had come, it would be positive.", ERROR),
        (MOODS, "Positive: 20%\nNegative: 80%", ERROR),
        (MOODS, "Answer: positive. Wait, actually negative.", ERROR),
        (MOODS, "Answer: positive\nAnswer: negative", ERROR),
        (MOODS, '{"positive": false}', ERROR),
        (MOODS, '{"sentiment": "positive', ERROR),
        (MOODS, "positively", ERROR),
        (MOODS, "", ERROR),
        (LETTERS, "B) Paris", "B"),
        (LETTERS, "(c)", "C"),
        (LETTERS, "The correct answer is (B) Paris.", "B"),
        (LETTERS, "The answer is A because it is shortest.", "A"),
        (LETTERS, "Answer: b", "B"),
        (LETTERS, "A is wrong. B is incorrect. C is correct.", "C"),
        (LETTERS, "The answer is $\\boxed{D}$", "D"),
        (LETTERS, "I'd go with option B.", "B"),
        (LETTERS, "Answer: A", "A"),
        (LETTERS, "答案是B。", "B"),
        (LETTERS, "A good question.", ERROR),
        (LETTERS, "The answer is a mystery.", ERROR),
        (LETTERS, "Answer: E", ERROR),
        (LETTERS, "Both A and C.", ERROR),
        (LETTERS, "A-", ERROR),
        (LETTERS, "B+", ERROR),
        (LEVELS, "Priority: low\nConfidence: high", "LOW"),
        (LEVELS, "This is a high-priority ticket.", "HIGH"),
        (LEVELS, "medium-high", ERROR),
        (LEVELS, "Medium to high", ERROR),
        (LEVELS, "Priority: critical\nConfidence: high", ERROR),
        (LEVELS, "Critical. Confidence: high", ERROR),
        (STARS, "4", 4),
        (STARS, "Rating: 4/5", 4),
        (STARS, "I give it 3 out of 5.", 3),
        (STARS, "-1", ERROR),
        (STARS, "4.5", ERROR),
        (STARS, "10", ERROR),
        (["spam", "not spam"], "This is not spam.", "not spam"),
        (["spam", "not_spam"], "This isn't spam.", ERROR),
        (["IT", "HR"], "Send it to HR.", "HR"),
        (["FeatureRequest", "Bug"], "It is a feature request.", "FeatureRequest"),
        (["billing", "other"], "Billing, as the other teams cannot refund.", "billing"),
        (["mb", "MB"], "MB", "MB"),
        (["mb", "MB"], "Mb", ERROR),
        (["café", "bar"], "It is a cafe\u0301.", "café"),
        (["正面", "负面"], "不是正面，而是负面。", "负面"),
        (["正面", "负面"], "非常正面", "正面"),
        (["正面", "负面"], "我不认为这条评论是正面的。", ERROR),
        (["高", "中", "低"], "其中的风险为高。", "高"),
        ([None, True], "null", None),
    ],
)
def test_enum(values, text, want):
    assert outcome(EnumOutputParser(values=values).parse, text) == want


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("No it isn't.", False),
        ("NO - the passage is about cats", False),
        ("No, that's not true.", False),
        ("No, there is no evidence.", False),
        ("Yes! Would you like to know more?", True),
        ("Yes, it is, and no one disputes it.", True),
        ("The statement is false.", False),
        ("I would say yes.", True),
        ("Is it relevant? Yes.", True),
        ("Relevant: no", False),
        ("It does not mention cats, so no.", False),
        ("Short answer: no. Long answer: it depends on the year and the place.", False),
        ("Unfortunately, the answer is no.", False),
        ("Based on the text, the answer is **YES**.", True),
        ('{"is_spam": false}', False),
        ('{"answer": "yes", "certain": false}', True),
        ("Yes, it is a false positive.", True),
        ("There is no way to tell.", ERROR),
        ("No idea.", ERROR),
        ("NO IDEA", ERROR),
        ("Answer: No information is given.", ERROR),
        ("It is based on a true story.", ERROR),
        ("That is not true.", ERROR),
        ("Yes if it rains, no otherwise.", ERROR),
        ("I can't answer with yes or no.", ERROR),
        ("This is not a yes/no question.", ERROR),
        ("Yes. Actually, no.", ERROR),
        ("Yes?", ERROR),
        ("Maybe", ERROR),
        ("Yesterday, nobody knew.", ERROR),
    ],
)
def test_boolean(text, want):
    assert outcome(BooleanOutputParser().parse, text) == want


@pytest.mark.parametrize(
    ("text", "want"),
    [("是的，没错。", True), ("答案是否。", False), ("这是错误的", ERROR), ("不是", ERROR)],
)
def test_one_character_words(text, want):
    assert outcome(BooleanOutputParser(true_val="是", false_val="否").parse, text) == want


def test_rivals_are_named_and_placed():
    with pytest.raises(AmbiguousReplyError, match=r"'red' and 'green' \(line 2, column 7\)"):
        EnumOutputParser(enum=Colour).parse("It is red.\nIt is green.")


def test_explain_points_at_the_mention():
    reply = "<think>red?</think>It looks Green to me."
    found = EnumOutputParser(enum=Colour).explain(reply)
    assert (found.value, reply[slice(*found.span)]) == (Colour.GREEN, "Green")


def test_a_spec_gives_members_only_with_the_class():
    parser = EnumOutputParser(enum=Colour)
    spec = parser.dict()
    assert (spec["enum"], spec["values"]) == ("Colour", ["red", "green"])
    assert load(spec).parse("RED") == "red"
    assert load(spec, models=[Colour]).parse("RED") is Colour.RED
    assert load(spec).dict() == load(spec, models=[Colour]).dict() == spec
    assert pickle.loads(pickle.dumps(parser)).parse("green") is Colour.GREEN


@pytest.mark.parametrize(
    "spec",
    [
        {"_type": "enum"},
        {"_type": "enum", "values": [""]},
        {"_type": "enum", "values": [["a"]]},
        {"_type": "enum", "enum": "Colour", "values": ["red", "mauve"]},
        {"_type": "boolean", "true_val": "ok", "false_val": "OK"},
    ],
)
def test_bad_specs(spec):
    with pytest.raises(SpecError):
        load(spec, models=[Colour])


def test_readers_for_other_parsers():
    assert read_option(Answer("Score: 2"), [1, 2, None]).value == 2
    assert read_option(Answer("true"), [1, True]).value is True
    assert read_boolean(Answer("Yes, it is.")).value is True


def test_instructions_name_the_options():
    assert EnumOutputParser(enum=Colour).get_format_instructions().endswith("red, green")
    assert "YES" in BooleanOutputParser(language="zh").get_format_instructions()


NAMES = st.text("aAbB -_.1<>是\ufeff", min_size=1, max_size=4).filter(str.strip)


@settings(derandomize=True, deadline=None)
@given(st.lists(NAMES, min_size=1, max_size=4))
def test_the_shortcut_agrees_with_explain(values):
    for parser in (EnumOutputParser(values=values), BooleanOutputParser()):
        for text in parser.options.clean_replies:
            found = parser.explain(text)
            assert parser.shortcut(text) == (found.value, bool(found.mends))


PIECES = ["yes", "No", "not", "Answer:", " ", ",", ".", "\n", "or", "**", '{"', '"', "}", "-", "?"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_text_gives_a_value_or_our_error(text):
    assert outcome(BooleanOutputParser().parse, text) in (True, False, ERROR)
