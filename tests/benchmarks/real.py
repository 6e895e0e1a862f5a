"""Times parsewright beside its peers on replies that real models wrote, errors included.

python tests/benchmarks/real.py CASES.jsonl ...

Files whose names end in "-hard" are left out, since they are no natural sample.
"""

import json
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import json_repair
import math_verify
import repairjson
from langchain_core.output_parsers import MarkdownListOutputParser, NumberedListOutputParser
from replies import LETTER, NUMBER
from timing import readable

from parsewright import load
from parsewright_kit.prose.labels import forget_labels

ROUNDS = 25
PEERS = {
    "JSON": {
        "repairjson": repairjson.loads,
        "json_repair": json_repair.loads,
    },
    "Numbered lists": {"LangChain": NumberedListOutputParser().parse},
    "Bulleted lists": {"LangChain": MarkdownListOutputParser().parse},
    "Numbers in prose": {
        "the last match of a regex": lambda text: NUMBER.findall(text)[-1],
        "math-verify": math_verify.parse,
    },
    "Letters in prose": {"the last match of a regex": lambda text: LETTER.findall(text)[-1]},
}


def kind_of(spec):
    if spec["_type"] == "number" or spec.get("schema", {}).get("type") in ("integer", "number"):
        return "Numbers in prose"
    if spec["_type"] == "enum" and all(len(str(each)) == 1 for each in spec["values"]):
        return "Letters in prose"
    lists = {"numbered-list": "Numbered lists", "markdown-list": "Bulleted lists"}
    return "JSON" if spec["_type"] in ("json", "pydantic") else lists.get(spec["_type"])


def one_round(calls):
    # No round may profit from having seen the replies: a string remembers its hash and its UTF-8.
    forget_labels()
    calls = [(parse, text[:1] + text[1:]) for parse, text in calls]
    start = time.perf_counter()
    for parse, text in calls:
        with suppress(Exception):
            parse(text)
    return (time.perf_counter() - start) / len(calls)


def mean_seconds(*contestants):
    """They take turns, and the best round of each counts."""
    rounds = [[*map(one_round, contestants)] for _ in range(ROUNDS)]
    return [*map(min, zip(*rounds, strict=True))]


def replies_by_kind(paths):
    found = defaultdict(list)
    for path in (path for path in map(Path, paths) if not path.stem.endswith("-hard")):
        for case in map(json.loads, path.read_text("utf-8").split("\n")[:-1]):
            found[kind_of(case["spec"])].append((load(case["spec"]).parse, case["text"]))
    return found


def main():
    replies = replies_by_kind(sys.argv[1:])
    print(
        "| Real replies | Count | Ours | Peer | Its time | Over ours |\n|---|--:|--:|---|--:|--:|"
    )
    for kind in filter(replies.get, PEERS):
        calls = replies[kind]
        for name, peer in PEERS[kind].items():
            ours, theirs = mean_seconds(calls, [(peer, text) for _, text in calls])
            cells = [kind, f"{len(calls):,}", readable(ours), name, readable(theirs)]
            print(f"| {' | '.join(cells)} | {theirs / ours:.3g}× |")


if __name__ == "__main__":
    main()
