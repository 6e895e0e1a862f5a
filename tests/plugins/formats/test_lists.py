from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsewright import (
    AmbiguousReplyError,
    CommaSeparatedListOutputParser,
    ListOutputParser,
    MarkdownListOutputParser,
    NumberedListOutputParser,
    OutputParserException,
    SpecError,
    TruncatedReplyError,
    load,
)
from parsewright_kit.lists import split_plain_lines
from strategies import outcome

COMMAS = CommaSeparatedListOutputParser()
NUMBERS = NumberedListOutputParser()
BULLETS = MarkdownListOutputParser()
RGB = ["red", "green", "blue"]

IN_ANY_STYLE = [
    "red, green, blue.",
    "<answer>red, green, blue</answer>",
    "(red, green, blue)",
    "red, green, blue. These mix well.",
    "Step 1: red\nStep 2: green\nStep 3: blue",
    "A. red\nB. green\nC. blue",
    "一、red\n二、green\n三、blue",
    "-red\n-green\n-blue",
    "red, green, and blue",
    "red; green; blue",
    "red,\ngreen,\nblue",
    "red\ngreen\nblue",
    "red\n\ngreen\n\nblue",
    '"red", "green" and "blue"',
    "`red`, `green`, `blue`",
    "**red, green, blue**",
    "[red, green, blue]",
    '```json\n[\n  "red",\n  "green",\n  "blue"\n]\n```',
    '{"colours": ["red", "green", "blue"]}',
    "```python\n['red', 'green', 'blue']\n```",
    "The colors are red, green, and blue.",
    "The primary colors of light are red, green and blue.",
    "**Colours:** red, green, blue",
    "Sure! red, green, blue",
    "Sure, here are three, as asked: red, green, blue. Let me know if you need more!",
    "Okay, here you go.\nred, green, blue\nHope that helps!",
    "For a screen, you need these:\n\nred\ngreen\nblue\n\nThey are mixed to make the rest.",
    "# Colours\n\n+ red\n+ green\n+ blue\n\n---\nEnjoy!",
    "Colours\n\n1. red\n1. green\n1. blue",
    "**1.** red\n**2.** green\n**3.** blue",
    "(1) red\n(2) green\n(3) blue",
    "a) red\nb) green\nc) blue",
    "1、red\n2、green\n3、blue",
    "1.red\n2.green\n3.blue",
    "1. red 2. green 3. blue",
    "Colours: 1) red, 2) green, 3) blue",
    "• red • green • blue",
    "  - red\r\n  - green\r\n  - blue\r\n",
    "1. red\n2. green\n3. blue\nThese mix well.",
    "I apologize for the confusion. Here it is:\n- red\n- green\n- blue",
    "<think>1. cyan\n2. pink</think>\n1. red\n2. green\n3. blue<|im_end|>",
    "好的，以下是三种颜色：red、green、blue。",
]
FRUIT = ["apple", "pear", "plum"]
CHINESE_FRUIT = ["苹果", "香蕉", "梨"]
KEPT = [
    ("I cannot browse. You could:\n1. Ask a doctor\n2. Rest", ["Ask a doctor", "Rest"]),
    ("常见的水果包括苹果、香蕉以及梨。", CHINESE_FRUIT),
    ("市场占有率、利润", ["市场占有率", "利润"]),
    ("Apfel, Birne, und Traube", ["Apfel", "Birne", "Traube"]),
    ("pera, uva. ¡Espero que te sirva!", ["pera", "uva"]),
    ("تين، عنب", ["تين", "عنب"]),
    ("OK\nCancel", ["OK", "Cancel"]),
    ('["oak", // hard\n "fir",]', ["oak", "fir"]),
    ("1. Run:\n\n```sh\nmake\n```\n2. Wait", ["Run:\n\n```sh\nmake\n```", "Wait"]),
    ("苹果、香蕉、梨等等。", CHINESE_FRUIT),
    ("初等、中等、高等", ["初等", "中等", "高等"]),
    ("华为技术有限公司、腾讯", ["华为技术有限公司", "腾讯"]),
    ("故宫、北京颐和园", ["故宫", "北京颐和园"]),
    ("《飘》、《战争和人》", ["《飘》", "《战争和人》"]),
    ("我的世界、原神", ["我的世界", "原神"]),
    ("苹果，香蕉，梨。", CHINESE_FRUIT),
    ("apple, pear, plum - hope that helps", FRUIT),
    ("apple, pear, plum, among others", FRUIT),
    ("apple, pear, plum, to name a few.", FRUIT),
    ("apple, pear, plum (in no particular order)", FRUIT),
    ("apple, pear, plum, and more!", FRUIT),
    ("apple, pear, plum — let me know if you need more, or fewer", FRUIT),
    ("apple, pear, plum\n\nNote: all are ripe, sweet and cheap", FRUIT),
    ("Help, Yesterday, Let Me Love You", ["Help", "Yesterday", "Let Me Love You"]),
    ("Here is what you need to know:\n- apple\n- pear\n- plum", FRUIT),
    ("1. Upgrade to version 2. It is faster", ["Upgrade to version 2. It is faster"]),
    ("1. Open the page 2. Save", ["Open the page", "Save"]),
    ("-a\n-b", ["a", "b"]),
    ("- apple\n- pear\n- plum\n\n* Prices may vary", FRUIT),
    ("- apple\n* pear\n+ plum", FRUIT),
    ("没问题，步骤如下。\n\n1、苹果\n2、香蕉\n3、梨\n\n加油，坚持就是胜利！", CHINESE_FRUIT),
    ("好嘞，整理了一下：\n\n苹果、香蕉、梨\n\n祝你玩得开心～", CHINESE_FRUIT),
    ("Good choice, friend!\n\n- apple\n- pear\n- plum\n\nCheers, and enjoy!", FRUIT),
    ("Sorry about that! apple, pear, plum", FRUIT),
    ("apple, pear, plum. Hope this helps!", FRUIT),
    ("apple, pear, plum!", FRUIT),
    ("Try these: apple, pear, plum; enjoy!", FRUIT),
    ("apple, pear, plum, enjoy!", FRUIT),
    ("read, relax, enjoy", ["read", "relax", "enjoy"]),
    ("苹果、香蕉、梨，希望对你有帮助！", CHINESE_FRUIT),
    ("推荐：苹果、香蕉、梨。都很好吃。", CHINESE_FRUIT),
    ("1. apple\n2. pear\n3. plum\n\nWant more, or is that enough?", FRUIT),
    ("- apple\n- pear\n- plum\n\n*Prices may vary*", FRUIT),
    ("耐心、学会等待", ["耐心", "学会等待"]),
    ("自由、人人平等", ["自由", "人人平等"]),
    ("E. coli\nB. subtilis", ["E. coli", "B. subtilis"]),
    ("1 egg\n2 figs", ["1 egg", "2 figs"]),
    ("apple", ["apple"]),
    ("Paris.", ["Paris"]),
    ("[]", []),
    ("[1, 2.50]", ["1", "2.50"]),
    ("yes, no, maybe", ["yes", "no", "maybe"]),
    ("1,000, 25,000, 300", ["1,000", "25,000", "300"]),
    ('"say ""hi""", b', ['say "hi"', "b"]),
    ('"Weird Al" Yankovic, Cher', ['"Weird Al" Yankovic', "Cher"]),
    ("St. Louis, Apple Inc.", ["St. Louis", "Apple Inc."]),
    ("J. K. Rowling, Mark Twain.", ["J. K. Rowling", "Mark Twain"]),
    ("Alien, Star Wars: A New Hope", ["Alien", "Star Wars: A New Hope"]),
    ("a: 1, b: 2", ["a: 1", "b: 2"]),
    ("9:30, http://a.example/b", ["9:30", "http://a.example/b"]),
    ("fish and chips, salt and pepper", ["fish and chips", "salt and pepper"]),
    ("Let It Be, Here Comes the Sun", ["Let It Be", "Here Comes the Sun"]),
    ("trash can, free will", ["trash can", "free will"]),
    ("法国、中华人民共和国", ["法国", "中华人民共和国"]),
    ("- I can't sleep\n- I cough", ["I can't sleep", "I cough"]),
    ("1. Paris, France\n2. Rome, Italy", ["Paris, France", "Rome, Italy"]),
    ("1. Go to step 2. Wait\n2. Stop", ["Go to step 2. Wait", "Stop"]),
    ("**1. Mix**\n**2. Bake**", ["**Mix**", "**Bake**"]),
    ("1. Fruit\n- fig\n2. Nuts", ["Fruit\n- fig", "Nuts"]),
    ("1. Mix\n   1. eggs\n   2. milk\n2. Bake", ["Mix\n1. eggs\n2. milk", "Bake"]),
    ("1. Run\n   ```sh\n   make\n   ```\n2. Wait", ["Run\n```sh\nmake\n```", "Wait"]),
    ("1. Run\n\n   ```sh\n   make\n   ```\n\n2. Wait", ["Run\n\n```sh\nmake\n```", "Wait"]),
]
REFUSED = {
    OutputParserException: [
        "",
        "None",
        "N/A",
        "No, thanks.",
        "Great question, let me think",
        "a, b, c...",
        "No items found.",
        "After the rain, the streets flooded.",
        "Unfortunately, the text names no fruit",
        "Well, that depends on the season.",
        "I like apples, pears, and plums.",
        "今天天气很好，我们去公园。",
        "| a | b |\n|---|---|\n| 1 | 2 |",
        '[{"name": "a"}, {"name": "b"}]',
        "a, , b",
        "a, b, etc.",
        "Here is the list:",
        "这个问题我不太清楚，换个问题吧",
        "Note: none apply, sorry",
        "none apply, sorry",
        "我喜欢苹果、香蕉",
        "- apple\n- pear\n\n* plum",
        "1. Mix\nStir, then wait.\n2. Bake",
        "1. Open the valve\nslowly, then wait.",
        "no idea, really",
        "Not sure, maybe apples",
        "There are none, as far as I know.",
        "Hmm, hard to say",
    ],
    AmbiguousReplyError: [
        "a, b and c",
        "My plan:\n1. Think\n2. Pick\n\nThe fruit:\n1. apple\n2. pear",
        "Summary:\n- a\n- b\n\nConclusion:\n- c",
        "水果有苹果、香蕉、梨",
        "苹果、香蕉和梨",
        "苹果、香蕉、梨等",
        "寿司、黒糖和菓子",
        "manzana, pera y uva",
        "salmonella, listeria, e coli",
        "Star Wars: A New Hope, Alien",
        "Acme, Inc., Globex",
        "1,000",
        "$1,200,$3,400",
        "March 3, 2020, April 5, 2021",
        "In Europe, the big ones: Paris, Rome",
        "1,2-dichloroethane, benzene",
        "Paris, France\nRome, Italy",
        "Paris, France; Rome, Italy",
        "Fruit:\n- fig\n\nNuts:\n- pecan",
        "1. Mix\nStir it well.\n2. Bake",
        "1. Open the valve\nand wait",
        "Buy milk\nCall home\nThe rent is due",
        "a, b\n\nNotes:\n- first\n- second",
    ],
    TruncatedReplyError: [
        "a, b,",
        'a, "b, c',
        "a, b (c, d",
        '["a", "b',
        "1. a\n2. b\n3.",
        "[\n'a',",
    ],
}


def chunked(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


@pytest.mark.parametrize("text", IN_ANY_STYLE)
def test_every_parser_reads_any_style(text):
    assert [parser.parse(text) for parser in (COMMAS, NUMBERS, BULLETS)] == [RGB] * 3


@pytest.mark.parametrize(("text", "want"), KEPT)
def test_items_keep_their_text(text, want):
    assert COMMAS.parse(text) == want


@pytest.mark.parametrize(
    ("error", "text"), [(error, text) for error, texts in REFUSED.items() for text in texts]
)
def test_refused(error, text):
    with pytest.raises(error):
        COMMAS.parse(text)


def test_a_final_list_replaces_a_draft_but_not_items_handed_out():
    reply = "1. pink\n2. cyan\n\nFinal answer:\n1. red\n2. green\n3. blue"
    assert NUMBERS.parse(reply) == list(NUMBERS.parse_stream(reply))[-1] == RGB
    with pytest.raises(OutputParserException, match="already handed out"):
        list(NUMBERS.parse_items(reply))


def test_an_emoji_is_kept_unless_it_only_ends_the_line():
    assert COMMAS.parse("red, green, blue 😊") == COMMAS.parse("red, green, blue. 🎉✨") == RGB
    assert COMMAS.parse("poor, good ★★") == ["poor", "good ★★"]
    assert COMMAS.parse("apple 🍎, pear 🍐") == ["apple 🍎", "pear 🍐"]


def test_a_custom_pattern():
    parser = MarkdownListOutputParser(pattern=r"^> (.+)$")
    assert parser.parse("> a\r\n> b") == list(parser.parse_items("> a\n> b")) == ["a", "b"]
    with pytest.raises(OutputParserException):
        parser.parse("- a")
    for pattern in ("(", "(a)(b)"):
        with pytest.raises(SpecError):
            load({"_type": "numbered-list", "pattern": pattern})


def test_a_subclass_writes_only_parse():
    class Lines(ListOutputParser):
        def parse(self, text):
            return text.splitlines()

    assert list(Lines().parse_items(["a\n", "b"])) == ["a", "b"]
    assert isinstance(COMMAS, ListOutputParser)
    with pytest.raises(TypeError):
        ListOutputParser()


@pytest.mark.parametrize(
    ("parser", "text", "unread"),
    [
        (COMMAS, "red, green, blue", [" green, blue", " blue", ""]),
        (COMMAS, "Sure, here are two: red, blue", [" blue", ""]),
        (NUMBERS, "Two:\n1. red\n2. blue", ["lue", ""]),
    ],
)
def test_an_item_comes_as_soon_as_it_is_complete(parser, text, unread):
    rest = list(text)
    chunks = (rest.pop(0) for _ in text)
    assert ["".join(rest) for _ in parser.parse_items(chunks)] == unread


def test_snapshots_grow():
    snapshots = list(BULLETS.parse_stream(["- re", "d\n- gr", "een\n", "- blue"]))
    assert snapshots == [["re"], ["red", "gr"], ["red", "green"], RGB]


@pytest.mark.parametrize("text", IN_ANY_STYLE + [text for text, _ in KEPT])
def test_streams_agree_with_parse(text):
    want = COMMAS.parse(text)
    for size in (1, 2, 3, 7, 1000):
        assert list(COMMAS.parse_stream(chunked(text, size)))[-1] == want
        assert list(COMMAS.parse_items(chunked(text, size))) == want


ITEMS = st.lists(
    st.sampled_from(
        ["fig", "New York", "1,000", "42", "7", "a (b, c)", '"x, y"', "it's", "梨", "U.S."]
    ),
    min_size=2,
    max_size=6,
)
LISTS = st.one_of(
    st.builds(str.join, st.sampled_from([", ", "、", ",\n"]), ITEMS),
    ITEMS.map(lambda items: "\n".join(f"{n}. {item}" for n, item in enumerate(items, 1))),
    ITEMS.map(lambda items: "\n\n".join(f"- {item}\n  more" for item in items)),
)
INTROS = ["", "Sure, here are some:\n\n", "Well, these fit:\n", "<think>a, b</think>", "```\n"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(INTROS), LISTS, st.sampled_from(["", "\n", "\n\nEnjoy!"]), st.integers(1, 9))
def test_any_chunking_agrees_with_parse(intro, body, sign_off, size):
    text = intro + body + sign_off
    try:
        want = COMMAS.parse(text)
    except OutputParserException as error:
        with pytest.raises(type(error)):
            list(COMMAS.parse_items(chunked(text, size)))
    else:
        assert list(COMMAS.parse_stream(chunked(text, size)))[-1] == want
        assert list(COMMAS.parse_items(chunked(text, size))) == want


WORDS = ["a", "B", "7", "000", "and", "is", "I", "cannot", "None", "Sure", "as an AI", "x-y", "not"]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([", ", ", ", ",", " "])), max_size=4)
)
def test_the_shortcut_agrees_with_explain(pairs):
    text = "".join(map("".join, pairs)) + "z"
    if quick := COMMAS.shortcut(text):
        found = COMMAS.explain(text)
        assert quick == (found.value, bool(found.mends))


LINES = [
    *("- a", "- b, c", "* d e f", "• x", "- ", "-  **B**: y", "- **", "- - -", "---", "- …", "– y"),
    *("1. a", "2. b", "3. c", "1) a", "2) b 3) c", "10. z", "a) x", "**1. T**", "12、好", "2. "),
    *("* *Aside* x", "* *", "\r", "\t", "Intro:\r", "2020 - now", "Fruits: - x"),
    *("**Answer: a, b.**", "Answer: a, b. \r"),
    *("", " ", "  more", " - z", "- a\r", "\ufeff- q", "Intro:", "Some text.", "## H", "x, y, z"),
    *(
        "Answer: a, b",
        "Final answer:",
        "Wait, that is wrong.",
        '["a"]',
        "[",
        "`x",
        "```",
        "</think>",
    ),
]
STRETCHES = [*LINES, *(f"{line}\n" for line in LINES), *["- a\n- b\n", "1. a\n2. b\n"] * 20]


@settings(derandomize=True, deadline=None, max_examples=600)
@given(st.lists(st.sampled_from(STRETCHES), max_size=4), st.sampled_from([NUMBERS, BULLETS]))
def test_plain_lists_read_as_they_do_line_by_line(lines, parser):
    text = "\n".join(lines)
    quick = outcome(lambda: parser.parse_noting_mends(text))
    with mock.patch("parsewright_kit.lists.fast.plain_lists", return_value=[]):
        assert quick == outcome(lambda: parser.parse_noting_mends(text))


@pytest.mark.parametrize("reasoning", ["", "<think>Two lists.</think>\n"])
def test_the_error_for_several_plain_lists_has_its_place(reasoning):
    text = f"{reasoning}Fruit:\n- a\n- b\n\nNuts:\n- c\n- d"
    with pytest.raises(AmbiguousReplyError) as caught:
        BULLETS.parse(text)
    assert (caught.value.llm_output, caught.value.offset) == (text, text.index("- c"))
    assert split_plain_lines(text, "bulleted") is None


PIECES = [*",.:;\"'`[](){}*-#| \n、。", "1. ", "2. ", "a", "The", " are ", " and ", "```", "Sure"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)))
def test_any_text_gives_a_value_or_our_error(chunks):
    try:
        assert list(COMMAS.parse_stream(chunks))[-1] == COMMAS.parse("".join(chunks))
    except OutputParserException:
        with pytest.raises(OutputParserException):
            COMMAS.parse("".join(chunks))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(["Wow", "well", "nice one", "Quick picks", "as asked"]), max_size=3),
    st.sampled_from([": ", ":\n", "!\n\n", ". ", ", here you go: "]),
    st.sampled_from(["fig, plum", "- fig\n- plum"]),
)
def test_no_lead_in_is_handed_out_where_parse_succeeds(lead, joint, body):
    text = ", ".join(lead) + joint + body
    try:
        want = COMMAS.parse(text)
    except OutputParserException:
        return
    assert list(COMMAS.parse_items(text)) == want


def test_only_a_bare_list_in_its_own_style_is_split_as_plain_lines():
    assert split_plain_lines("1. a\n2. b", "numbered") == ["a", "b"]
    assert split_plain_lines("1. a\n2. b", "bulleted") is None
    assert split_plain_lines("Two:\n1. a\n2. b", "numbered") is None
