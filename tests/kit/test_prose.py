"""One table of sentences, through every short-answer parser, so that they cannot drift apart."""

from datetime import datetime
from itertools import product
from string import Formatter
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import parsewright as pw
from parsewright.language import WordPattern, language_codes, phrases, wording
from parsewright_kit.prose.search import WordSearch
from parsewright_plugins.languages import en
from strategies import outcome, seeded

# Each parser with how a value and a rival are written, and that value.
KINDS = {
    "option": (pw.EnumOutputParser(values=["cedar", "birch"]), "cedar", "birch", "cedar"),
    "letter": (pw.EnumOutputParser(values=list("ABCD")), "C", "D", "C"),
    "boolean": (pw.BooleanOutputParser(), "YES", "NO", True),
    "number": (pw.NumberOutputParser(), "41", "17", 41),
    "date": (pw.DatetimeOutputParser(), "2021-05-09", "2020-01-02", datetime(2021, 5, 9)),
    "integer root": (pw.PydanticOutputParser(pydantic_object=int), "41", "17", 41),
    "literal root": (pw.PydanticOutputParser(pydantic_object=Literal["C", "D"]), "C", "D", "C"),
}
each_kind = pytest.mark.parametrize(("parser", "it", "rival", "value"), KINDS.values(), ids=KINDS)

GIVE_IT = [
    *("@", "**@**", '"@"', "```\n@\n```", '{"answer": "@", "sure": true}'),
    *("# fails.\n<answer>@</answer>", r"Not #, but $\boxed{@}$.", "Verdict: [[@]]", "【答案】@"),
    *("It weighs # against others. [RESULT] @", "Answer (short): @", "### Final answer\n@"),
    "The answer is @, because # fails.",
    "Answer: #\nFinal answer: @",
    "Answer: #. Wait, that is wrong.\nAnswer: @",
    "Student's answer: #\nAnswer: @",
    "Wrong answer: #\nThe correct answer is @.",
    "She wrote that the answer is #.\nVerdict: @",
    "Answer: @\n\nQuestion: And the next one?\nAnswer: #",
    "I cannot tell for certain.\nAnswer: @",
    "@\n\nThe other candidate, #, fails the second test.",
    "First I looked at # and at the rest.\n\n@",
    "We tried # first. Therefore, it is @.\n\nI hope this helps!",
    *("答案是@。", "La respuesta es @.", "La réponse est @.", "Die Antwort lautet @."),
    *("A resposta é @.", "Правильный ответ: @", "正解は@です。", "정답은 @입니다."),
    "Dopo aver scartato #, resta questo:\n\n\\boxed{@}",
]
GIVE_NOTHING = [
    *("Is it @?", "It is not @.", "It might be @.", "Maybe it is @.", "~~@~~", "@ is wrong."),
    *("Answer: @ or #", "Answer: @, #", "Answer: not @", "Answer: @\nAnswer: #", "@\n#"),
    *("Wrong answer: @", "Student's answer: @", "It is a myth that the answer is @."),
    *("You said the answer is @.", "For example, the answer is @.", "I refuse to accept @."),
    *("Answer: @. Scratch that.", "Answer: N/A\nIt was @ last time.", r"So \boxed{@"),
    "I cannot determine that. It is @ in many cases.",
    '{"error": "too slow", "answer": "@"}',
    *("答案不是@。", "La respuesta no es @.", "Ce n'est pas @.", "Das ist nicht @."),
    *("Não é @.", "Это не @.", "@ではありません。", "@이 아닙니다."),
    *("Questo non è @.", "Det är inte @.", "Dit is zeker geen @.", "Risposta sbagliata: @"),
]


@each_kind
@pytest.mark.parametrize("sentence", GIVE_IT)
def test_the_value_stands_as_the_answer(sentence, parser, it, rival, value):
    reply = (
        sentence.replace("@", it).replace("### ", "\0").replace("#", rival).replace("\0", "### ")
    )
    assert parser.parse(reply) == value


@each_kind
@pytest.mark.parametrize("sentence", GIVE_NOTHING)
def test_the_value_is_only_mentioned(sentence, parser, it, rival, value):
    with pytest.raises(pw.OutputParserException):
        parser.parse(sentence.replace("@", it).replace("#", rival))


@pytest.mark.parametrize("kind", list(KINDS)[:5])
def test_with_a_label_nothing_else_counts(kind):
    parser, it, rival, value = KINDS[kind]
    parser = pw.load(parser.dict() | {"label": "Fit"})
    for reply in (it, f"Answer: {rival}\nFit: {it}", f"<fit>{it}</fit>", f'{{"Fit": "{it}"}}'):
        assert parser.parse(reply) == value
    with pytest.raises(pw.OutputParserException):
        parser.parse(f"The answer is {it}.")
    assert parser.get_format_instructions().endswith('after "Fit:".')


PIECES = [
    *"@#,.:?()*\n ",
    "Answer",
    " is ",
    " not ",
    " or ",
    "\\boxed{",
    "}",
    "So ",
    "答案",
    "\0",
    "<<",
]


@each_kind
@seeded
@given(pieces=st.lists(st.sampled_from(PIECES)))
def test_any_text_gives_what_it_holds_or_our_error(pieces, parser, it, rival, value):
    reply = "".join(pieces).replace("@", f" {it} ").replace("#", f" {rival} ")
    result = outcome(lambda: parser.parse(reply))
    assert result == outcome(lambda: parser.explain(reply).value)
    assert isinstance(result, tuple) or it in reply or rival in reply


@pytest.mark.parametrize("code", sorted(set(language_codes()) - {"en"}))
def test_each_language_has_every_text_with_its_variables(code):
    def variables(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    for name, english in en.TEXTS.items():
        text = wording(code, name)
        assert text != english or name == "outline.optional"
        assert variables(text) == variables(english) or name == "outline.as above"


@seeded
@given(
    st.lists(
        st.sampled_from(["answer", "SCORES", "Ответ", "答案", "RÉPONSE", *": xé’1_İ😀\ud800"])
    ),
)
def test_a_word_search_misses_no_place_where_a_phrase_begins(pieces):
    pattern, text = WordPattern("[:answer scores:]"), "".join(pieces)
    hits = WordSearch(phrases("answer scores")).hits(text)
    assert {each.start() for each in pattern.finditer(text)} <= {hit[1] for hit in hits}


@pytest.mark.parametrize("reply", ["Answer: > 5", "The answer is >5.", "Answer: <5", ">5"])
def test_a_bound_is_not_taken_for_a_quotation_mark(reply):
    with pytest.raises(pw.OutputParserException):
        pw.NumberOutputParser().parse(reply)


@pytest.mark.parametrize("reply", ["> Answer: 5", "Answer:\n> 5", "## 5"])
def test_a_quoted_line_or_heading_is_read(reply):
    assert pw.NumberOutputParser().parse(reply) == 5


def test_the_outranked_steps_of_a_long_reply_do_not_count_towards_the_limit_of_markers():
    steps = "".join(f"Then the answer is {n}, perhaps. Total: {n}\n" for n in range(1000))
    assert pw.NumberOutputParser().parse(f"{steps}Answer: 7") == 7


def test_a_table_with_the_turkish_letters_i():
    words = {"answer": "yanıt", "numbers": "altı=6"}
    pw.register(pw.Language("tr", words))
    assert [*map(pw.NumberOutputParser().parse, ["3 + 2\nYANIT: 5", "Yanıt: altı"])] == [5, 6]


@pytest.mark.parametrize("code", language_codes())
def test_a_final_topic_counts_amid_the_working(code):
    space = "" if code in ("zh", "ja") else " "
    for final, topic in product(phrases("final", code), phrases("topics", code)):
        reply = f"3 + 4\n{final}{space}{topic}: 7.\nx = 3\ny = 4\nz = 5"
        assert KINDS["number"][0].parse(reply) == 7, reply
