import pytest

from parsewright import AmbiguousReplyError, TruncatedReplyError
from parsewright.text import answer_spans, blocks, unwrap


def answer(reply):
    return "".join(reply[start:end] for start, end in answer_spans(reply))


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("\ufeff<THINK>a<think>b</think>c</THINK>yes<|im_end|>", "yes"),
        ('It\'s {"open": "so\n</think>yes', "yes"),
        ("\ufeffHere is my thought process: no\nHere is my response:yes", "yes"),
        ('It says "no," but errs.</think>yes', "yes"),
        ('It says "no," but errs.\n</think>path: "/a"', 'path: "/a"'),
        ('"Yes," it says.<|im_end|>', '"Yes," it says.'),
        ('{"a": "cut off<|im_end|>', '{"a": "cut off'),
        ("- a\n- b<|im_end|>\n<|endoftext|><|endoftext|>", "- a\n- b"),
        ("- a\n- b<end_of_turn><eos><pad><pad>", "- a\n- b"),
        ("draft<|im_end|></think>", ""),
        ("<think>x</think><answer>a, b</answer><|im_end|>", "a, b"),
        ('Join with ", " after "Colours:".</think>red', "red"),
        ('Split on ":" here.\n</think>Use split(":").', 'Use split(":").'),
        ("Plan: give two. </think>- a\n- b", "- a\n- b"),
        ("- a\n- <s>b</s></s></s>", "- a\n- <s>b</s>"),
        ("One. <thinking>x</thinking> Two.", "One.  Two."),
        (
            "<|channel|>analysis<|message|>no<|end|>"
            "<|start|>assistant<|channel|>final<|message|>yes<|return|>",
            "yes",
        ),
    ],
)
def test_reasoning_is_set_aside(reply, kept):
    assert answer(reply) == kept


@pytest.mark.parametrize(
    "reply",
    [
        '{"a": "x </think> y", "b": "<|im_end|>"}',
        '{"a": "cut off at </think> [1]',
        '{"a": "x </think> "y" z"}',
        '["a", "cut off at ]</think>',
        '["a"," x </think> y"]',
        'name,note\nAnn," <think>x</think> a</s> b"\nBob,hi',
        "<pad>a<eos></pad>",
        "template: |\n  hi<|im_end|>\n  more",
        'a: "cut off at <think>',
        "- a\n- <|im_end|><|endoftext|>\n- c",
        "Write `<think>` first.",
        'It stops at "<|im_end|>" in ChatML, or at a token (<eos>) in Gemma.',
        "<s> is a tag, and Gemma starts with <bos>",
        "1. Open with <think>\n2. Close with </think>",
        "<a><![CDATA[</think>]]></a>",
    ],
)
def test_markers_in_data_stay(reply):
    assert answer(reply) == reply


def test_open_reasoning_is_a_cut_off_reply():
    with pytest.raises(TruncatedReplyError):
        answer("<think>a<think>b</think>")


@pytest.mark.parametrize("own", ["- red\n- green", "It costs 5 €", "On [0, 1) it is 4"])
def test_a_token_glued_to_an_answer_and_followed_by_words_is_ambiguous(own):
    with pytest.raises(AmbiguousReplyError, match="may end the reply"):
        answer(f"{own}<|endoftext|>Human: Write a poem.")


@pytest.mark.parametrize(
    "reply",
    [
        "42<|endoftext|>Answer: 7",
        " The answer is (B).\r\n<|im_end|><|endoftext|>Answer: C",
        "7<|im_end|>\n<|im_start|>user\nAgain\n<|im_start|>assistant\nAnswer: 8",
        "Note: draft </think> - red\n- green",
        "Plan: two colours </think>\n\nred, green",
        "[1, 2) is the interval, isn't it?</think>- red\n- green",
    ],
)
def test_a_marker_that_may_part_two_texts_is_ambiguous(reply):
    with pytest.raises(AmbiguousReplyError, match="may end"):
        answer(reply)


def test_blocks():
    text = "Intro\n````md\n```\ninner\n```\n````\nBye ```x, y```"
    found = [(text[block.start : block.end].strip(), block.language) for block in blocks(text)]
    assert found == [("Intro", None), ("```\ninner\n```", "md"), ("Bye", None), ("x, y", "")]


def test_unwrap():
    assert unwrap('```text\n**"C++."**\n```') == "C++"
