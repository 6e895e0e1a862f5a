"""Times each parser on degenerate replies of 20 KB and 200 KB, under a 2 GB memory cap.

python tests/benchmarks/hostile.py [TYPE]...
"""

import resource
import sys
from collections import deque
from contextlib import suppress
from pathlib import Path

from timing import TooSlow, readable, seconds_for, time_limit

from parsewright import OutputParserException, load

sys.path.insert(0, str(Path(__file__).parents[1]))
from degenerate import SPECS, UNITS, repeated

SIZES = (20_000, 200_000)
LIMIT_SECONDS = 30


def seconds(read, reply):
    def run():
        with suppress(OutputParserException):
            read(reply)

    try:
        with time_limit(LIMIT_SECONDS):
            return seconds_for(run, 1)
    except TooSlow:
        return float("inf")


def main():
    resource.setrlimit(resource.RLIMIT_AS, (2 * 1024**3,) * 2)
    print("| Parser | `parse` | `parse_stream` |\n|---|--:|--:|")
    for name in sys.argv[1:] or SPECS:
        parser = load(SPECS[name])

        def stream(reply, parser=parser):
            deque(parser.parse_stream(reply[at : at + 50] for at in range(0, len(reply), 50)), 0)

        cells = []
        # A kind that grows too fast may look quick when small, so `parse` gets each one large.
        for read, size in ((parser.parse, SIZES[1]), (stream, SIZES[0])):
            ranked = sorted(UNITS, key=lambda unit: seconds(read, repeated(unit, size)))
            unit = max(ranked[-4:], key=lambda unit: seconds(read, repeated(unit, SIZES[1])))
            cells.append(", ".join(readable(seconds(read, repeated(unit, n))) for n in SIZES))
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
