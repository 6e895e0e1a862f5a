"""Replies of a model that is stuck, and a parser of each kind to give them to."""

SCHEMA = {"title": "Row", "properties": {"a": {"type": "integer"}}, "required": ["a"]}
REGEX = {"_type": "regex", "regex": r"a: (\d+)", "output_keys": ["a"]}
SPECS = {
    **{
        name: {"_type": name}
        for name in (
            *("json", "xml", "json_tools", "string", "boolean", "datetime", "code", "rows"),
            *("comma-separated-list", "numbered-list", "markdown-list"),
        )
    },
    "pydantic": {"_type": "pydantic", "schema": SCHEMA},
    "number": {"_type": "pydantic", "schema": {"type": "integer"}},
    "yaml": {"_type": "yaml", "schema": SCHEMA},
    "fields": {"_type": "fields", "schema": SCHEMA},
    "enum": {"_type": "enum", "values": ["a", "no"]},
    "regex": REGEX,
    "regex_dict": {"_type": "regex_dict", "output_key_to_format": {"a": "a"}},
    "combining": {"_type": "combining", "parsers": [REGEX, {"_type": "json"}]},
}

# Each is an opening, the text that then repeats, and perhaps an ending.
UNITS = [
    *(("", text) for text in ["<tool_call>", "<|channel|>", "[THINK]", "f(a=1)\n", "a|b\n"]),
    *(("", mark) for mark in "{[(<>}]\"'`~,:#&-*1a \n\\\0\ud800“"),
    *(("", text) for text in ["```\n", "```json\n", "<think>", "</think>", "<think></think>x"]),
    *(("", text) for text in ['{"a": 1}\n', "[1] ", "{a} ", "[a ", '{"a": }', "a: 1\n", "- a\n"]),
    *(
        ("", text)
        for text in ["<a>1</a>", "<a> x ", "x <a> ", "<a b='", "</a>", "<!--", "<![CDATA["]
    ),
    *(("", text) for text in ["1. a\n", "a, ", "no ", "2024-01-02 ", "a\n\n", '{\\"', ',"', "<|"]),
    *(('{"a": "', text) for text in ["x", '"', 'x" ', "\\", "\\n", "'", '" ', '", ', "<think>"]),
    *(('{"a": ', text) for text in [" ", "a ", "1", "/*", "//\n", '1, "a": ', "(a) ", "/"]),
    *(("[", text) for text in ["1,", "'a',", "{a: 1},", "1 ", "[],", '"a" ', "a\n", '{"a":1} ']),
    *(("<a>", text) for text in ["&", "<", "<b/>", "x", "<b ", "&amp;", "<b c='1' "]),
    *(("a: ", text) for text in [" ", "x: ", "#", "[a] ", "&a ", "x\n  ", "'"]),
    *(('{"a": 1,', text, "}") for text in [" // x", " /* x", '\\"', " '", "a:", '\n"', ", "]),
    ("a: 1\n\n", "so on\n"),
    ("<a><![CDATA[", "x"),
    ("", "[{n}] "),
    ("<tool_call>", '{"name": "a"}</tool_call><tool_call>'),
    ("<think></think>", ' "a'),
    ("<think></think>", "\n"),
    ("```\n", " "),
    ("a", "<|im_end|>\n", "a"),
]


def repeated(unit, length):
    """With `{n}` in the text, each copy has a number of its own."""
    opening, text, *ending = unit
    copies = (text.replace("{n}", str(number)) for number in range(length // len(text)))
    return (opening + "".join(copies))[:length] + "".join(ending)
