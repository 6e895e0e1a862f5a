"""JSON with the slips and wrappings that models give it."""

import json
import re

from hypothesis import strategies as st

from strategies import AWKWARD, json_values

WRAPPINGS = [
    "@",
    "\ufeff  @\r\n",
    "```json\n@\n```",
    "Here you are:\n\n~~~~\n@\n~~~~\nAnything else?",
    "Sure.\n```JSON\n@",
    "They are:\n\n@\u00a0\n\nThat is all.",
    "<think>Perhaps {'a': [1, or not.</think>\n@<|im_end|>",
    "Maybe [1, 2].\n</think>\n\n@",
    'For example {"x": 1}.\nFinal answer: @',
    "See [1] and {placeholder}.\n@\nThat is all.",
]


def write(value, comma=", ", trailing="", colon=": ", key=json.dumps, scalar=json.dumps):
    """JSON with a slip in every place that can have it."""

    def written(member):
        if isinstance(member, dict):
            pairs = [key(name) + colon + written(each) for name, each in member.items()]
            return "{" + comma.join(pairs) + trailing * bool(pairs) + "}"
        if isinstance(member, list):
            return "[" + comma.join(map(written, member)) + trailing * bool(member) + "]"
        return scalar(member)

    return written(value)


def _with_raw_line_break(escape):
    return "\n" if escape[0] == "\\n" else escape[0]


SLIPS = {
    "python": repr,
    "trailing commas": lambda value: write(value, trailing=","),
    "missing commas": lambda value: write(value, comma="\n"),
    "line comments": lambda value: write(value, comma=", // it's {so}\n"),
    "block comments": lambda value: write(value, comma=" /* a, b */, "),
    "hash comments": lambda value: write(value, comma=",  # note\n"),
    "raw line breaks": lambda value: write(
        value, scalar=lambda each: re.sub(r"\\.", _with_raw_line_break, json.dumps(each))
    ),
    "full width": lambda value: write(value, comma="，", colon="："),
    "odd spaces": lambda value: write(value, comma=",\u00a0", colon="\u200b:\u3000"),
    "surplus closers": lambda value: json.dumps(value) + "}]",
}


@st.composite
def damaged(draw):
    value = draw(json_values())
    text = draw(st.sampled_from([json.dumps, repr]))([value] * draw(st.sampled_from([1, 12])))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = (
            text[:at] + draw(st.sampled_from(["", *AWKWARD])) + text[at + draw(st.integers(0, 1)) :]
        )
    return draw(st.sampled_from(WRAPPINGS)).replace("@", text)
