import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

import parsewright as pw
from parsewright.models import model_families

PAIRS = [
    (opener.replace("*", " x "), closer)
    for family in model_families()
    for opener, closer in [*family.reasoning, *family.preambles]
    if "*" not in closer
]
TOKENS = [token for family in model_families() for token in family.tokens if "*" not in token]
DSML = '<｜DSML｜invoke name="note"><｜DSML｜parameter name="text" string="true">'
HARMONY = "<|start|>assistant to=functions.note<|channel|>commentary json<|message|>"
FORMS = {
    "hermes": lambda t: (
        f'<tool_call>{{"name": "note", "arguments": {{"text": {json.dumps(t)}}}}}</tool_call>'
    ),
    "qwen": lambda t: (
        f"<tool_call>\n<function=note>\n<parameter=text>\n{t}\n</parameter>\n</function>\n</tool_call>"
    ),
    "glm": lambda t: (
        f"<tool_call>note<arg_key>text</arg_key><arg_value>{t}</arg_value></tool_call>"
    ),
    "dsml": lambda t: f"{DSML}{t}</｜DSML｜parameter></｜DSML｜invoke>",
    "mistral": lambda t: f'[TOOL_CALLS]note[ARGS]{{"text": {json.dumps(t)}}}',
    "harmony": lambda t: f'{HARMONY}{{"text": {json.dumps(t)}}}<|call|>',
    "python": lambda t: f"<|python_start|>[note(text={t!r})]<|python_end|>",
    "gemma": lambda t: f'<|tool_call>call:note{{text:<|"|>{t}<|"|>}}<tool_call|>',
}
TOOLS = pw.JsonOutputToolsParser()


def chunks(text, size):
    return [text[at : at + size] for at in range(0, len(text), size)]


@pytest.mark.parametrize("size", [1, 3, 7, 1000])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(("opener", "closer"), PAIRS)
def test_no_item_comes_from_reasoning(opener, closer, mark, size):
    opener = mark + opener
    reply = f"{opener}Maybe these:\n- x\n- y\n- z\nNo.{closer}- a\n- b"
    assert list(pw.MarkdownListOutputParser().parse_items(chunks(reply, size))) == ["a", "b"]
    with pytest.raises(pw.TruncatedReplyError):
        pw.JsonOutputParser().parse(f'{opener}Maybe this:\n{{"a": 1000}}\nBut')


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize("padding", ["", "<|endoftext|>" * 40])
def test_a_token_is_no_part_of_the_last_item(token, padding):
    assert pw.MarkdownListOutputParser().parse(f"- a\n- b{token}{padding}") == ["a", "b"]
    assert pw.CommaSeparatedListOutputParser().parse(f"a, b{token}{padding}") == ["a", "b"]


@pytest.mark.parametrize("tag", ["answer", "response"])
def test_a_frame_around_the_answer(tag):
    def framed(text):
        return f"<think>x, y</think><{tag}>{text}</{tag}>"

    assert pw.CommaSeparatedListOutputParser().parse(framed("a, b")) == ["a", "b"]
    assert pw.BooleanOutputParser().parse(framed("NO")) is False
    assert pw.PydanticOutputParser(pydantic_object=str).parse(framed("a b")) == "a b"
    assert pw.YamlOutputParser(pydantic_object=dict[str, int]).parse(framed("a: 1")) == {"a": 1}


def test_a_word_that_may_open_reasoning_is_text_by_itself():
    assert pw.CommaSeparatedListOutputParser().parse("analysis, design") == ["analysis", "design"]


def test_a_tag_that_the_parser_asks_for_is_kept():
    class Verdict(BaseModel):
        reasoning: str
        score: int

    reply = "<reasoning>Clear.</reasoning>\n<score>4</score>"
    assert pw.XMLOutputParser(pydantic_object=Verdict).parse(reply).reasoning == "Clear."
    pattern = pw.RegexParser(regex="<reasoning>(.*)</reasoning>", output_keys=["why"])
    assert pattern.parse(reply) == {"why": "Clear."}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@given(
    texts=st.lists(st.text("ab <>{}[]\"',:=é(", max_size=9), min_size=1, max_size=3),
    size=st.integers(1, 20),
)
def test_calls_come_through_whole_and_streamed(form, texts, size):
    reply = "<think>Hm.</think>" + "".join(map(form, texts))
    wanted = [{"type": "note", "args": {"text": text}} for text in texts]
    assert TOOLS.parse(reply) == wanted
    assert list(TOOLS.parse_items(chunks(reply, size))) == wanted
    assert list(TOOLS.parse_stream(chunks(reply, size)))[-1] == wanted


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_cut_never_gives_other_arguments(form):
    first, wanted = form("one"), [{"type": "note", "args": {"text": "one"}}] * 2
    for end in range(4, len(first)):
        try:
            assert TOOLS.parse(first + first[:end]) in (
                wanted,
                wanted[:1] * ("one" not in first[:end]),
            )
        except pw.OutputParserException:
            continue


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_call_is_an_item_before_the_next_ends(form):
    stream = iter(form("one") + form("two"))
    assert next(TOOLS.parse_items(stream))["args"] == {"text": "one"}
    assert "two" in "".join(stream)


def test_untyped_arguments_are_fitted_by_the_tool():
    class Order(BaseModel):
        code: str
        count: int
        tags: list[str]
        note: str | None

    values = {"code": "007", "count": "3", "tags": '["a"]', "note": "null"}
    tags = "".join(f"<parameter={key}>\n{text}\n</parameter>" for key, text in values.items())
    calls = pw.PydanticToolsParser(tools=[Order]).parse(f"<function=Order>{tags}</function>")
    assert calls == [Order(code="007", count=3, tags=["a"], note=None)]


@pytest.mark.parametrize(
    "reply",
    [
        "[f(a=open('x').read())]",
        "[f(a=1+2)]",
        "[f(1)]",
        "[f(a=b)]",
        "[f(a=1, a=2)]",
        '{"name": "Ada"}',
        'You could write\n{"name": "f", "arguments": {}}\nbut I would not.',
        'Write <tool_call>{"name": "f", "arguments": {}}</tool_call> to call it.',
        '<tool_call>{"name": "f", "arguments": {}}</tool_call>\nWait, that is wrong.',
        '<think>Perhaps\n<tool_call>{"name": "f", "arguments": {}}</tool_call>\nOr else',
        "<function=f><parameter=a>1<parameter=b>2</parameter></function>",
        'Action: f\nAction Input: {"a": 1}\nObservation: 3\nFinal Answer: 3',
    ],
)
def test_what_is_no_call(reply):
    with pytest.raises(pw.OutputParserException):
        TOOLS.parse(reply)


@pytest.mark.parametrize(
    "reply",
    [
        '<think>I need f.\n<tool_call>{"name": "f", "arguments": {"a": 1}}</tool_call><|im_end|>',
        "<|python_tag|>f.call(a=1)<|eom_id|>",
        'Thought: I need f.\nAction: f\nAction Input: {"a": 1}',
        "```python\nf(a=1)\n```",
        '<|channel|>analysis to=functions.f <|constrain|>json<|message|>{"a": 1}',
    ],
)
def test_what_is_a_call(reply):
    assert TOOLS.parse(reply) == [{"type": "f", "args": {"a": 1}}]


def test_a_call_is_not_another_parsers_answer():
    with pytest.raises(pw.OutputParserException):
        pw.JsonOutputParser().parse(f'{HARMONY}{{"text": "a"}}<|call|>')
