"""Languages, model families and providers, as plugins."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import parsewright as pw
from parsewright import Language, ModelFamily, PluginError, SpecError, register
from parsewright.language import LowerCasePattern, WordPattern, lowered, meanings, phrases
from parsewright.phrases import expand, pattern_for
from strategies import seeded

YES, LOWER_CASE_YES = WordPattern("[:yes:]"), LowerCasePattern("[:yes:]")
JSON = pw.JsonOutputParser()
TWO = '{"n": 1} Svar: {"n": 2}'


def test_a_registered_language_reaches_parsers_that_have_already_run():
    with pytest.raises(pw.AmbiguousReplyError):
        JSON.parse(TWO)
    with pytest.raises(SpecError, match="unknown language 'sv'"):
        pw.load({"_type": "json", "language": "sv"})
    register(Language("sv", {"answer": "svar"}, {"json": "Svara med JSON."}))
    assert JSON.parse(TWO) == {"n": 2}
    assert pw.load({"_type": "json", "language": "sv"}).get_format_instructions()[:5] == "Svara"


def test_tables_with_one_code_add_up_and_the_registered_text_wins():
    register(Language("en", {"answer": "upshot", "acme.sizes": "s=1, m=2"}, {"json": "JSON!"}))
    assert {"answer", "upshot"} <= phrases("answer", "en")
    assert meanings("acme.sizes") == {"s": "1", "m": "2"}
    assert JSON.get_format_instructions() == "JSON!"


@pytest.mark.parametrize(
    ("words", "reason"),
    [({"anser": "svar"}, "did you mean 'answer'"), ({"answer": "(a"}, "bracket")],
)
def test_a_faulty_table_is_named(words, reason):
    register(Language("sv", words))
    with pytest.raises(PluginError, match=f"'sv'.*{reason}"):
        JSON.parse(TWO)


def test_the_notation():
    assert set(expand("Yes,\n of  course, no(,|) (wait|(a|b) c)")) == {
        *("yes", "of course", "no, wait", "no, a c", "no wait", "no a c", "no, b c", "no b c")
    }
    pattern = re.compile(pattern_for(["can't", "apolog*", "happy *", "答案"]))
    assert pattern.findall("CAN’T can'tx Apologies happy days 的答案是") == [
        *("CAN’T", "Apologies", "happy days", "答案")
    ]


@seeded
@given(
    st.sets(st.text("abé я.", min_size=1, max_size=4).map(str.strip)), st.text("abÉ я.", max_size=4)
)
def test_a_pattern_matches_just_its_phrases(known, text):
    known -= {""}
    assert bool(re.fullmatch(pattern_for(known), text)) == (text.lower() in known)


@seeded
@given(st.lists(st.sampled_from(["YES", "Да", "是", "Oui", *" _İΣ.xé"])).map("".join))
def test_a_lower_case_pattern_finds_the_same_places_in_lowered_text(text):
    assert len(lowered(text)) == len(text)
    places = [each.span() for each in LOWER_CASE_YES.finditer(lowered(text))]
    assert places == [each.span() for each in YES.finditer(text)]


def test_a_pattern_may_keep_to_one_language():
    assert WordPattern("[:yes:]").fullmatch("是")
    assert not WordPattern("[:yes:]", "en").fullmatch("是")


def test_a_registered_familys_markers_are_never_bypassed():
    register(ModelFamily("acme", reasoning=[("«hm»", "«/hm»")], tokens=["§end"]))
    for parser, draft in [(JSON, '{"n": [1, 2]}'), (pw.XMLOutputParser(), "<a>1</a>")]:
        for reply in (f"«hm»\n{draft}", f"{draft}\nNo «/hm»"):
            with pytest.raises(pw.OutputParserException):
                parser.parse(reply)
    assert pw.MarkdownListOutputParser().parse("- a\n- b§end") == ["a", "b"]


@pytest.mark.parametrize(
    "options",
    [{"tokens": ["end"]}, {"tokens": "<e>"}, {"reasoning": ("<a", "<b")}, {"ends": ["<e>"]}],
)
def test_a_faulty_family_is_refused(options):
    with pytest.raises((TypeError, ValueError), match="expected"):
        ModelFamily("acme", **options)


def test_a_registered_provider_comes_before_the_built_in_ones():
    class Shouting(pw.Provider):
        def recognises(self, message):
            return message.get("loud")

        def read(self, message, transcript):
            transcript.write(message.get("content").upper())

    register(Shouting())
    assert [pw.read_reply({"content": "a", "loud": loud}) for loud in (True, False)] == ["A", "a"]


@pytest.mark.parametrize("kind", ["languages", "models", "providers"])
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import absent_dependency", "absent_dependency"),
        ("", "@hookimpl"),
        ("@hookimpl\ndef parsewright_KIND(): return [3]", "3 is no"),
        ("@hookimpl\ndef parsewright_KIND(): return 1 / 0", "division by zero"),
        ("@hookimpl\ndef parsewright_KINDz(): return []", "unknown hook"),
    ],
)
def test_reading_stops_at_a_broken_plugin(add_package, kind, source, cause):
    add_package(
        "acme", "x", "from parsewright import hookimpl\n" + source.replace("KIND", kind), kind
    )
    with pytest.raises(PluginError, match=f"acme.*{cause}"):
        JSON({"content": "So: {'n': 1}"})


def test_a_misspelt_hook_is_refused_and_leaves_no_trace():
    class Hooks:
        @pw.hookimpl
        def parsewright_parser(self):
            return []

    with pytest.raises(PluginError, match="parsewright_parser'"):
        register(Hooks())
    register(Language("sv"))
    with pytest.raises(PluginError, match="no hook"):
        register(object())
