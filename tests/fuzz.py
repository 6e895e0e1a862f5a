"""Fuzzes the readers with atheris: python tests/fuzz.py -max_total_time=300

Only OutputParserException may escape, and `parse`, `explain` and streams must agree.
"""

import sys

import atheris

with atheris.instrument_imports(include=["parsewright", "parsewright_kit", "parsewright_plugins"]):
    from cases import read_cases
    from parsewright import load
    from parsewright.text import is_same
    from strategies import in_pieces, outcome

    CASES = [(load(case["spec"]), case["text"]) for case in read_cases()]


def check(data):
    """Splice the fuzzer's text into a labelled reply, so that deep states are reached early."""
    source = atheris.FuzzedDataProvider(data)
    parser, reply = source.PickValueInList(CASES)
    start = source.ConsumeIntInRange(0, len(reply))
    end = min(len(reply), start + source.PickValueInList([0, 1, 5, len(reply)]))
    size = source.ConsumeIntInRange(1, 9)
    reply = reply[:start] + source.ConsumeBytes(200).decode(errors="ignore") + reply[end:]
    parsed = outcome(lambda: parser.parse(reply))
    assert outcome(lambda: parser.explain(reply).value) == parsed, (parser._type, reply)
    last = []
    streamed = outcome(lambda: last.extend(parser.parse_stream(in_pieces(reply, size))))
    if isinstance(parsed, str):
        assert is_same(last[-1], parser.parse(reply)), (parser._type, reply)
    else:
        assert streamed == parsed, (parser._type, reply)
    outcome(lambda: list(parser.parse_items(in_pieces(reply, size))))


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
