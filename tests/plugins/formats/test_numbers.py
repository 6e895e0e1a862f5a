import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsewright import NumberOutputParser, OutputParserException, PydanticOutputParser
from strategies import seeded

whole = PydanticOutputParser(pydantic_object=int)
real = PydanticOutputParser(pydantic_object=float)


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ("Eight.", 8),
        ("8/10", 8),
        ("If you add them, the total is 12.", 12),
        ("The sum of the two numbers is 12.", 12),
        ("One year has 365 days.", 365),
        ("A crab has 10 legs [1].", 10),
        ("Answer: [3]", 3),
        ("I'd rate this **8 out of 10**.", 8),
        ("Rating: 7/10. Good plot.", 7),
        ("On a scale of 1 to 5, I'd give it a 4.", 4),
        ("Step 1: add 3 and 4.\n\n**7**", 7),
        ("8\n\nThe essay has 3 clear arguments.", 8),
        ("So $3x = 21$ and $x = \\boxed{7}$, as 3 divides it.", 7),
    ],
)
def test_the_number_that_is_offered(reply, value):
    assert whole.parse(reply) == value


@pytest.mark.parametrize(
    "reply",
    [
        "Did you mean 5?",
        "Chapter 7 covers it.",
        "It could be 5.",
        "You cannot take 9 away.",
        "It is 5 degrees below zero.",
        "气温是零下5度。",
        "Seven matches were won in 2022.",
        "The Airbus 380 has lots of seats.",
        "He has **12** apples and eats 5.",
        "12\n\nActually it is 14.",
        "1.\nAdd 3 and 4 to make 7",
        "3\n4\n5",
        "Options:\n5\n6\n7",
        "The sum is 42.\n\nConfidence:\n95",
        "Candidates are 5 and **7**",
        "The range is 3-**5**",
        "Question 4 is the hardest of the 10.",
        "\\boxed{1/5}",
        "The date is 3/10",
        "10/5",
    ],
)
def test_a_number_that_is_only_mentioned(reply):
    with pytest.raises(OutputParserException):
        whole.parse(reply)


@pytest.mark.parametrize("label", ["", "Answer: ", "Score: ", "It is\n"])
@pytest.mark.parametrize(
    "expression",
    [
        *("3 or 4", "3/4", "3 + 4", "3 to 5", "3-4", "12:30", "1 1/2", "1 000 000", "3 or **4**"),
        *(
            "2.5 × 10^3",
            "2π",
            "2\\sqrt{3}",
            "5²",
            "2 hours 30 minutes",
            "2小时30分",
            "3 out of 4",
            "5, 6, 7",
            "5 (or 6)",
            "5 or more",
            "5+",
            "5?",
            "1.2.3",
            "5 if odd, otherwise 6",
        ),
    ],
)
def test_part_of_an_expression_is_never_the_value(label, expression):
    with pytest.raises(OutputParserException):
        real.parse(label + expression)


def test_a_score_is_told_from_a_fraction():
    assert (real.parse("Score: 8/10"), real.parse("8.5 out of 10")) == (8, 8.5)
    with pytest.raises(OutputParserException, match="a score or a fraction"):
        real.parse("The answer is 3/10")


@seeded
@given(st.integers() | st.floats(allow_nan=False, allow_infinity=False), st.data())
def test_any_number_survives_prose(number, data):
    wrapping = data.draw(st.sampled_from(["{}", "It is {}.", "**{}**", "From 2 and 3.\n\n{}"]))
    parser = whole if isinstance(number, int) else real
    assert parser.parse(wrapping.format(number)) == number


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        (r"\boxed{25\,000}", 25000),
        (r"So $\boxed{12{,}400}$.", 12400),
        ("The answer is -$40.", -40),
        (r"\boxed{\frac{3}{4}}", 0.75),
        ("Die Antwort ist 12.500.", 12500),
        ("The answer is 12.500.", 12.5),
        ("La réponse est 3,5.", 3.5),
        ("Answer: 1.234.567,5", 1234567.5),
        ("Answer: 7 + 8 = 15", 15),
    ],
)
def test_exact_spellings(reply, value):
    assert NumberOutputParser().parse(reply) == value


def test_a_bare_number_is_read_in_the_parsers_language():
    assert NumberOutputParser(language="de").parse("12.500") == 12500
    assert NumberOutputParser(language="de").parse("3,5") == 3.5
    assert NumberOutputParser().parse("12.500") == 12.5
    for reply in ("3,5", "Il totale risulta proprio\n\\boxed{12.500}"):
        with pytest.raises(OutputParserException, match="decimal mark"):
            NumberOutputParser().parse(reply)


@pytest.mark.parametrize(
    ("options", "reply", "reason"),
    [
        ({"integer": True}, "2.5", "an integer"),
        ({"minimum": 1}, "0", "at least 1"),
        ({"maximum": 5}, "Score: 7", "at most 5"),
        ({"maximum": 5}, "Score: 4/10", "score or a fraction"),
        ({}, "9007199254740993", "a float can hold"),
        ({}, "1e999", "a float can hold"),
        ({}, r"\boxed{\frac{1}{3}}", "no exact"),
    ],
)
def test_what_the_options_rule_out(options, reply, reason):
    with pytest.raises(OutputParserException, match=reason):
        NumberOutputParser(**options).parse(reply)
