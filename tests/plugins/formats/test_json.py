import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsewright import (
    AmbiguousReplyError,
    JsonOutputParser,
    OutputParserException,
    TruncatedReplyError,
)
from sloppy_json import SLIPS, WRAPPINGS, damaged, write
from strategies import json_values, outcome, seeded, words

parser = JsonOutputParser()


@seeded
@given(json_values(), st.sampled_from(WRAPPINGS), st.sampled_from([None, 2]), st.booleans())
def test_any_value_survives_any_wrapping(value, wrapping, indent, is_ascii):
    reply = wrapping.replace("@", json.dumps(value, indent=indent, ensure_ascii=is_ascii))
    assert repr(parser.parse(reply)) == repr(parser.explain(reply).value) == repr(value)


@pytest.mark.parametrize("slip", SLIPS)
@seeded
@given(value=json_values())
def test_any_value_survives_each_slip(slip, value):
    reply = SLIPS[slip](value)
    assert repr(parser.parse(reply)) == repr(parser.explain(reply).value) == repr(value)


@seeded
@given(json_values(keys=words))
def test_any_value_survives_bare_keys(value):
    assert parser.parse(write(value, key=str, trailing=",")) == value


@seeded
@given(json_values())
def test_no_proper_prefix_gives_a_value(value):
    text = json.dumps(value, ensure_ascii=False)
    for length in range(len(text)):
        with pytest.raises(OutputParserException):
            parser.parse(text[:length])


LOOKALIKES = [
    " True",
    "None",
    ", a:",
    "{b:",
    " // ",
    " /* c */",
    ",]",
    '" "',
    "' '",
    "%b",
    "\\",
    "é",
]


@seeded
@given(
    json_values(st.lists(st.sampled_from(LOOKALIKES), max_size=3).map("".join), words),
    st.randoms(use_true_random=False),
)
def test_strings_that_look_like_slips_survive_any_mix_of_slips(value, draw):
    value = [*["padding"] * draw.choice([0, 70]), value]
    reply = write(
        value,
        comma=draw.choice([", ", "\n", ', // it\'s "True"\n', " /* a, b: */, "]),
        trailing=draw.choice(["", ","]),
        key=draw.choice([json.dumps, repr, str]),
        scalar=draw.choice([json.dumps, repr]),
    )
    assert repr(parser.parse(reply)) == repr(value)


BACKSLASHED = [
    *("\\", "\\\\", r"\n", r"\"", r"\frac", r"\times", r"\nu", r"\(", r"\)", r"\temp", r"\x41"),
    *("C:", "</s>", *"$a'\",:"),
]
backslashed = st.lists(st.sampled_from([*BACKSLASHED, " ", "\n"]), max_size=5).map("".join)


@seeded
@given(backslashed, backslashed)
def test_backslashes_are_judged_alike_with_and_without_the_reader(first, second):
    reply = f'{{"a": "{first}", "b": ["{second}"]}}'
    assert outcome(lambda: parser.parse(reply)) == outcome(lambda: parser.explain(reply).value)


@seeded
@given(damaged() | st.text())
def test_fast_paths_agree_with_the_reader(reply):
    assert outcome(lambda: parser.parse(reply)) == outcome(lambda: parser.explain(reply).value)


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ('["print("a", "b")"]', ['print("a", "b")']),
        ('{"body": "{"k": "v"}"}', {"body": '{"k": "v"}'}),
        ('{"height": "6\'2"", "b": 1}', {"height": "6'2\"", "b": 1}),
        ('{"a": "<a href="//x">y</a>"}', {"a": '<a href="//x">y</a>'}),
        ('{"a": "x\', "b": \'y"}', {"a": "x", "b": "y"}),
        ("{“a”: “他说“好”了”}", {"a": "他说“好”了"}),
        ('{"dir": "C:\\Work\\", "n": 1}', {"dir": "C:\\Work\\", "n": 1}),
        ('{"dir": "\\\\server\\share"}', {"dir": "\\\\server\\share"}),
        (r'{"re": "\\bword\s+"}', {"re": r"\bword\s+"}),
        ('{"a": 1}\n\nThat is too few. Corrected:\n\n{"a": 2}', {"a": 2}),
        (r'{"dir": "\\server\c\new"}', {"dir": r"\\server\c\new"}),
        ('Answer: {"a": 1}\n\nCorrected: ["a typo"]', {"a": 1}),
        ('Answer: {"a": 1}\nText to be corrected: {"a": 2}', {"a": 1}),
        ('{"a": """two\nlines"""}', {"a": "two\nlines"}),
        ("{zip: 01234, mask: 0xFF, at: 12:30}", {"zip": "01234", "mask": 255, "at": "12:30"}),
        ("{url: https://example.org/a#b}", {"url": "https://example.org/a#b"}),
        ("[1 2 3]", [1, 2, 3]),
        ("""{'a': "b" '6"': "c"}""", {"a": "b", '6"': "c"}),
        ('[true "</think>", {"a": 1}]', [True, "</think>", {"a": 1}]),
        ("{a: True, None: 1, Trueish: 'x, b: y'}", {"a": True, "None": 1, "Trueish": "x, b: y"}),
        ('{"a": 1}\nNote: remove it instead, if it is wrong.', {"a": 1}),
        ('[1 "a" true null]', [1, "a", True, None]),
        ('{name": "x"}', {"name": "x"}),
        ("[1, 2, 3].", [1, 2, 3]),
        ('```json\n{"a": 1}\n```\nWait, that is wrong.\n{"a": 2}', {"a": 2}),
        ("{name: 'Alfama' hours: 3}", {"name": "Alfama", "hours": 3}),
        ('{“a": “b", "c": "d”}', {"a": "b", "c": "d"}),
        ("[red, dark green]", ["red", "dark green"]),
        ("{'at': (1, 2), 'one': (3,)}", {"at": [1, 2], "one": [3]}),
        ('{"a": 1, "a": 1}', {"a": 1}),
        ('{{"a": 1}}', {"a": 1}),
        ("```json\n42\n```", 42),
        ("The primes are [2, 3, 5].", [2, 3, 5]),
        ('Use {"name": string}, so: {"name": "x"}', {"name": "x"}),
    ],
)
def test_reads(reply, value):
    assert parser.parse(reply) == value


@pytest.mark.parametrize(
    "reply",
    [
        '{"a": "x, "b": "y"}',
        '{"a": "x, "b": " y"}',
        '{"a": "x" + "y"}',
        '{"a": 1 + 2}',
        '{"a": (1)}',
        "[1,,2]",
        "[1, 2] or [3, 4]",
        '{"a": true false}',
        '{"a": 1/3}',
        '{`a`: {"b": 1}}',
        '{"ok": true.}',
        "[1, 2, 3 and so on]",
        'Do not use {"a": 1}.',
        '{"a": 1}\nSorry, a should be 2.',
        "[1,000, 2]",
        '{"a": Decimal("1")}',
        '{"a": 1}, "b": 2',
        '"a": 1, "b": {"c": 2}',
        '{"a": , "b": {"c": 2}}',
        "As shown in [1, 2], it depends.",
        "- [ ] buy milk",
        "[insert name here]",
        "Sorry, I can't. You could send {} instead.",
        "const options = {retries: 3};",
    ],
)
def test_refuses(reply):
    with pytest.raises(OutputParserException):
        parser.parse(reply)


def test_cut_off_reply_keeps_what_was_read():
    with pytest.raises(TruncatedReplyError) as caught:
        parser.parse('Example: {"a": 0}\n{"a": [1, {"b": "te')
    assert caught.value.partial == {"a": [1, {"b": "te"}]}


def test_different_candidates_are_ambiguous():
    with pytest.raises(AmbiguousReplyError, match="several"):
        parser.parse('{"a": 1}\n{"a": true}')


def test_error_is_placed_in_the_original_reply():
    with pytest.raises(OutputParserException, match=re.escape("expected a value")) as caught:
        parser.parse('<think>\nhm\n</think>\n{"a": [1,\n  {"b": }]}')
    assert (caught.value.line, caught.value.column, caught.value.path) == (5, 9, ("a", 1, "b"))


@pytest.mark.parametrize(
    "reply",
    [
        *("[1,]", '{"a": 1,}', '["a" "b"]', '{"a": 1 "b": 2}', "[True]", "[None]", "{a: 1}"),
        *('["a\nb"]', '["a "b" c"]', '{"a": "b "c""}', "[1, // a\n2]", "['a']"),
    ],
)
def test_the_decoder_words_its_errors_as_the_shortcut_expects(reply):
    assert parser.shortcut(reply) == (parser.explain(reply).value, True)


def test_explain_names_and_places_each_mend():
    reply = "<think>x</think> Here: {a: 'b', \"c\": [True,]} Bye"
    explanation = parser.explain(reply)
    assert reply[slice(*explanation.span)] == "{a: 'b', \"c\": [True,]}"
    assert [(mend.name, reply[mend.offset]) for mend in explanation.mends] == [
        ("bare key", "a"),
        ("single quotes", "'"),
        ("literal", "T"),
        ("trailing comma", "]"),
    ]


def test_an_object_that_lacks_its_beginning_is_not_taken_for_prose():
    with pytest.raises(OutputParserException, match="lacks its beginning"):
        parser.parse('"id": 1,\n"total": 8\n}\n{"name": "lamp"}')
