"""Scores parsewright beside its peers on the labelled replies.

python tests/benchmarks/accuracy.py [CASES.jsonl ...]
"""

import enum
import logging
import re
import sys
import warnings
from collections import Counter
from pathlib import Path

import json_repair
import jsonmend
import math_verify
from langchain_classic import output_parsers as classic
from langchain_core import output_parsers as langchain
from pydantic import BaseModel, RootModel

from parsewright import load

sys.path.insert(0, str(Path(__file__).parents[1]))
from cases import read_cases, read_file, score

JSON_TYPES = {"json", "pydantic", "structured"}


def model_of(spec):
    target = load(spec).pydantic_object
    return (
        target if isinstance(target, type) and issubclass(target, BaseModel) else RootModel[target]
    )


def with_langchain(spec):
    name = type(load(spec)).__name__
    options = {key: value for key, value in spec.items() if key not in ("_type", "schema")}
    if "schema" in spec:
        options["pydantic_object"] = model_of(spec)
    if "values" in options:
        values = options.pop("values")
        options["enum"] = enum.Enum("Option", {f"N{n}": value for n, value in enumerate(values)})
    return (getattr(langchain, name, None) or getattr(classic, name))(**options).parse


def with_repairer(loads):
    def build(spec):
        def parse(text):
            value = loads(text)
            if "schema" in spec:
                return model_of(spec).model_validate(value)
            # An empty string is how a repairer says that it found nothing.
            if value == "" or any(
                key["name"] not in value for key in spec.get("response_schemas", ())
            ):
                raise ValueError("no answer")
            return value

        return parse

    return build


def with_last_match(spec):
    """The last number, or the last option that stands as a word, as evaluation harnesses take."""
    options = spec.get("values") or (spec["_type"] == "boolean" and ["yes", "no", "true", "false"])
    names = "|".join(map(re.escape, sorted(map(str, options or ()), key=len, reverse=True)))
    flags = re.IGNORECASE if spec["_type"] == "boolean" else 0
    pattern = re.compile(
        rf"(?<!\w)(?:{names})(?!\w)" if options else r"-?\d[\d,]*(?:\.\d+)?", flags
    )

    def parse(text):
        last = pattern.findall(text)[-1]
        if spec["_type"] == "boolean":
            return last.lower() in ("yes", "true")
        return last if options else float(last.replace(",", ""))

    return parse


def with_math_verify(spec):
    return lambda text: float(math_verify.parse(text)[0])


def subject_of(spec):
    kind = (spec.get("schema") or {}).get("type")
    if spec["_type"] == "number" or (spec["_type"] == "pydantic" and kind in ("integer", "number")):
        return "numbers"
    if spec["_type"] in ("enum", "boolean"):
        return "options"
    return "JSON" if spec["_type"] in JSON_TYPES else "others"


PEERS = {
    "JSON": {
        "LangChain": with_langchain,
        "json_repair": with_repairer(json_repair.loads),
        "jsonmend": with_repairer(jsonmend.loads),
    },
    "options": {"LangChain": with_langchain, "last match": with_last_match},
    "numbers": {"math-verify": with_math_verify, "last match": with_last_match},
    "others": {"LangChain": with_langchain},
}


def print_row(label, cases, build):
    counts = Counter(
        score(case, lambda text, case=case: build(case["spec"])(text), Exception)[0]
        for case in cases
    )
    shares = (f"{counts[verdict] / len(cases):.2%}" for verdict in ("right", "refused", "wrong"))
    print(f"| {label} |", " | ".join(shares), "|")


def main():
    warnings.simplefilter("ignore")
    logging.disable()
    given = [case for name in sys.argv[1:] for case in read_file(Path(name))]
    cases = given or [case for case in read_cases() if "kind" in case]
    print("| Replies | Library | Right | Refused | Silently wrong |\n|---|---|--:|--:|--:|")
    for subject, peers in PEERS.items():
        own = [case for case in cases if subject_of(case["spec"]) == subject]
        for name, build in {"parsewright": lambda spec: load(spec).parse, **peers}.items():
            if own:
                print_row(f"{len(own):,} {subject} | {name}", own, build)


if __name__ == "__main__":
    main()
