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
    TruncatedReplyError,
    load,
)

ERROR = object()
MOODS = ["positive", "negative", "neutral"]
LETTERS = ["A", "B", "C", "D"]
LEVELS = ["LOW", "MEDIUM", "HIGH"]
CHINESE_MOODS = ["正面", "负面", "中性"]
TEAMS = ["billing", "technical", "sales"]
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
        (MOODS, "Not positive, negative.", ERROR),
        (MOODS, "This is more negative than positive.", ERROR),
        (MOODS, "There is no doubt it is positive.", ERROR),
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
        (MOODS, "I doubt it's positive.", ERROR),
        (MOODS, "Unlikely to be positive.", ERROR),
        (MOODS, "Positive: 0%", ERROR),
        (MOODS, "Positive (0.93)", "positive"),
        (MOODS, "The review says 'positive vibes' sarcastically; the author hates it.", ERROR),
        (MOODS, "I'm positive it's angry", ERROR),
        (MOODS, "The answer is positive. Sorry, I mean the opposite.", ERROR),
        (MOODS, "I apologize for the mistake. It is negative.", "negative"),
        (MOODS, "I apologize for the trouble, but this may be negative.", ERROR),
        (MOODS, "Answer: positive. Sorry, I meant negative.", "negative"),
        (MOODS, "It is not so positive.", ERROR),
        (MOODS, "Without a doubt positive.", ERROR),
        (MOODS, "It sounds positive, but the writer is furious.", ERROR),
        (MOODS, "It sounds positive at first, but it is really negative.", "negative"),
        (MOODS, "The writer uses positive words to mock the shop.", ERROR),
        (MOODS, "This is a very negative review.", "negative"),
        (MOODS, "Negative. Nothing works and they sent the wrong size.", "negative"),
        (MOODS, 'I would label it "neutral".', "neutral"),
        (MOODS, "Calling it positive would be a stretch.", ERROR),
        (MOODS, "The review is positive, but it mentions slow shipping.", "positive"),
        (MOODS, "The tone is harsh. The review is negative.", "negative"),
        (MOODS, "The customer expresses negative feelings.", ERROR),
        (MOODS, "It's hard to call this positive.", ERROR),
        (MOODS, "Mixed. The food is positive.", ERROR),
        (MOODS, "The review is positive and upbeat.", ERROR),
        (MOODS, "Neutral tone throughout.", "neutral"),
        (MOODS, "Sure. The sentiment is negative.", "negative"),
        (MOODS, "I'd lean negative on this one.", ERROR),
        (MOODS, "Positive with minor caveats.", ERROR),
        (MOODS, "Positive? Hardly.", ERROR),
        (MOODS, "I was going to say positive, but no.", ERROR),
        (MOODS, "I'd say positive, but it is close.", "positive"),
        (MOODS, "My earlier answer of positive was wrong.", ERROR),
        (MOODS, "Definitely negative in tone.", "negative"),
        (MOODS, "Neutral. I take that back.", ERROR),
        (MOODS, "It's positive. Just kidding!", ERROR),
        (MOODS, 'The user wrote "this is so negative" about a film.', ERROR),
        (MOODS, "Okay. The overall mood is neutral.", "neutral"),
        (CHINESE_MOODS, "很难说是正面", ERROR),
        (CHINESE_MOODS, "负面的可能性不大", ERROR),
        (CHINESE_MOODS, "看似正面，其实是讽刺。", ERROR),
        (CHINESE_MOODS, "抱歉，刚才说错了，应该是负面。", "负面"),
        (CHINESE_MOODS, "谈不上正面", ERROR),
        (CHINESE_MOODS, "这是一条正面评价。", "正面"),
        (LEVELS, "Critical. The load is high.", ERROR),
        (LEVELS, "High CPU usage was reported by the customer.", ERROR),
        (LEVELS, "This is high priority.", "HIGH"),
        (LEVELS, "I'd assign medium severity to it.", ERROR),
        (TEAMS, "Route this to the billing department.", "billing"),
        (TEAMS, "Forward to sales for a quote.", ERROR),
        (TEAMS, "The sales figures are attached to the mail.", ERROR),
        (TEAMS, "This looks like a technical glitch.", "technical"),
        (TEAMS, "This is a billing dispute.", "billing"),
        (CHINESE_MOODS, "作者用正面词汇来挖苦商家。", ERROR),
        (CHINESE_MOODS, "我认为是负面情绪居多", ERROR),
        (CHINESE_MOODS, "这段话偏负面一些。", ERROR),
        (MOODS, "It has negative connotations.", ERROR),
        (MOODS, "The review conveys a negative view of the hotel.", ERROR),
        (MOODS, "**Positive** - the customer says 'I doubt I will find better'.", "positive"),
        (MOODS, "I can rule out positive.", ERROR),
        (MOODS, "Positive is the least likely.", ERROR),
        (MOODS, "The least likely label is positive.", ERROR),
        (MOODS, "I'm sorry to say it is negative.", "negative"),
        (MOODS, "Unfortunately, the review is negative.", "negative"),
        (MOODS, "You said the answer is positive.", ERROR),
        (MOODS, "For example, you could label it positive.", ERROR),
        (MOODS, "The reviewer used to be positive.", ERROR),
        (["spam", "ham"], "Spam filters would catch this, it is spam.", "spam"),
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
        ("Relevant: no", ERROR),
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
        ("Yes, I see. Let me think. 91 is 7 times 13, so it is not prime.", ERROR),
        ("No, wait. It is valid.", ERROR),
        ("No. 5 is the best one.", ERROR),
        ("No. 91 is 7 times 13.", ERROR),
        ("Yes. Actually, I take that back.", ERROR),
        ("The user said yes earlier, but the form is unsigned.", ERROR),
        ("No. That is incorrect.", False),
        ("False. Actually, it should be 42.", ERROR),
        ("Yes, I can.", True),
        ("Yes, I see a cat in the picture.", True),
        ("No, I can't tell from this.", ERROR),
        ("Yes, good question. The answer is no.", False),
        ("I doubt that is true.", ERROR),
        ("The form says yes, but it was never signed.", ERROR),
        ("Yes, but only on weekdays.", True),
        ("Sorry for the wait. Yes, it is.", True),
        ("No. 1900 was not a leap year.", ERROR),
        ("是", True),
        ("否。", False),
        ("是的，这是质数。", True),
        ("不是。", False),
        ("答案：否", False),
        ("是否正确很难说", ERROR),
        ("问题是，我看不到文件。", ERROR),
        ("不是很确定", ERROR),
        ("Yes, let me check the file first.", ERROR),
        ("That is true for all integers.", True),
        ("The statement is true according to the text.", True),
        ("Yes indeed.", True),
        ("Yes it is.", True),
        ("Yes that's right", True),
        ("No it does not.", False),
        ("Unfortunately, no.", False),
        ("Sorry, no.", False),
        ("Sorry, no. I can't help with that.", ERROR),
        ("I'm afraid not.", ERROR),
        ("No comment.", ERROR),
        ("Yes, that's a tricky one. It is not valid.", ERROR),
        ("No, thank you. I will not answer that.", ERROR),
        ("Yes, you're right, I was wrong. It is not prime.", ERROR),
        ("Yes, 97 is prime. Wait, let me double-check: no divisors. Yes.", True),
        ("True story: I have no clue.", ERROR),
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


def test_while_between_two_statements_is_a_contrast():
    parser = EnumOutputParser(values=["low", "high"])
    assert parser.parse("While the cost is low, the risk is high.") == "high"
    with pytest.raises(AmbiguousReplyError):
        parser.parse("Cost is low while risk is high.")


@pytest.mark.parametrize(
    ("values", "text"),
    [
        (MOODS, "The customer's positive tone isn't sincere."),
        (MOODS, "The sentiment is *mixed*. The guest is positive about the food."),
        (MOODS, "This is close to neutral."),
        (MOODS, "The opening is positive and"),
        (LETTERS, "The answer is A and also C"),
        (["yes", "no"], "Answer: Yes if it rains, otherwise no"),
        (LETTERS, "Option A gives 14, which is wrong."),
        (["Dutch", "German"], "The text is Swedish. It shares many words with German."),
    ],
)
def test_an_option_that_is_only_talked_about(values, text):
    with pytest.raises(OutputParserException):
        EnumOutputParser(values=values).parse(text)


def test_a_name_before_the_answer_is_no_rival_verdict():
    assert BooleanOutputParser().parse("The capital is Paris, so yes.") is True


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


def test_instructions_name_the_options():
    assert EnumOutputParser(enum=Colour).get_format_instructions().endswith("red, green")
    assert "YES" in BooleanOutputParser(language="zh").get_format_instructions()


NAMES = st.text("aAbB -_.1<>是\ufeff", min_size=1, max_size=4).filter(str.strip)


@settings(derandomize=True, deadline=None)
@given(st.lists(NAMES, min_size=1, max_size=4))
def test_the_shortcut_agrees_with_explain(values):
    for parser in (EnumOutputParser(values=values), BooleanOutputParser()):
        for text in parser.spelling.bare_replies():
            found = parser.explain(text)
            assert parser.shortcut(text) == (found.value, bool(found.mends))


PIECES = ["yes", "No", "not", "Answer:", " ", ",", ".", "\n", "or", "**", '{"', '"', "}", "-", "?"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_text_gives_a_value_or_our_error(text):
    assert outcome(BooleanOutputParser().parse, text) in (True, False, ERROR)


def test_descriptions_are_shown_and_accepted():
    parser = EnumOutputParser(values=["A", "B"], descriptions=["Oak trees", "Ash"])
    assert parser.get_format_instructions() == "Pick one: A, B\nA: Oak trees\nB: Ash"
    assert [*map(parser.parse, ["ash.", "The answer is (A) Oak trees", "B. Ash"])] == list("BAB")
    with pytest.raises(AmbiguousReplyError, match="two different options"):
        parser.parse("Answer: A. Ash")
    with pytest.raises(SpecError, match="descriptions"):
        load({"_type": "enum", "values": ["A", "B"], "descriptions": ["Oak"]})


def test_an_exact_option_is_whole_in_a_cut_off_message():
    parser = EnumOutputParser(values=["spam", "spam call", "ham"])
    assert parser({"content": "ham", "finish_reason": "length"}) == "ham"
    for text in ("spam", "It is ham"):
        with pytest.raises(TruncatedReplyError):
            parser({"content": text, "finish_reason": "length"})
