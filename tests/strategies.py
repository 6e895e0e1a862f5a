"""Generated replies, and ways to compare what comes of them."""

import json

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from parsewright import OutputParserException
from parsewright_kit.json import may_hide_backslash

seeded = settings(
    derandomize=True,
    deadline=None,
    max_examples=100,
    phases=[Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)

AWKWARD = [*"\"'\\{}[](),:#/\n\t “”‘’，：`<>&-1aé张😀", "```", "<think>", "</think>", "True", "//"]
texts = st.text(max_size=8) | st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join)
words = st.from_regex(r"[a-z][a-z_]{0,6}", fullmatch=True)


def json_values(strings=texts, keys=texts):
    scalars = st.none() | st.booleans() | st.integers() | strings
    scalars |= st.floats(allow_nan=False, allow_infinity=False)

    def containers(members):
        return st.lists(members, max_size=4) | st.dictionaries(keys, members, max_size=4)

    values = containers(st.recursive(scalars, containers, max_leaves=10))
    return values.filter(lambda value: not may_hide_backslash(json.dumps(value)))


@st.composite
def chunked(draw, replies):
    reply = draw(replies)
    cuts = sorted(draw(st.lists(st.integers(0, len(reply)), max_size=20)))
    return [reply[start:end] for start, end in zip([0, *cuts], [*cuts, len(reply)], strict=True)]


def in_pieces(text, size=3):
    return [text[start : start + size] for start in range(0, len(text), size)]


def outcome(action):
    """A value in a form that tells 1 from True, or the error."""
    try:
        return repr(action())
    except OutputParserException as error:
        return type(error), str(error)
