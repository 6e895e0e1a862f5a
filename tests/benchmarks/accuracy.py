"""Scores parsewright beside its peers on the labelled replies.

python tests/benchmarks/accuracy.py
"""

import enum
import sys
import warnings
from collections import Counter
from pathlib import Path

import json_repair
import jsonmend
from langchain_classic import output_parsers as classic
from langchain_core import output_parsers as langchain
from pydantic import BaseModel, RootModel

from parsewright import load

sys.path.insert(0, str(Path(__file__).parents[1]))
from cases import read_cases, score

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


def print_row(label, cases, build):
    counts = Counter(
        score(case, lambda text, case=case: build(case["spec"])(text), Exception)[0]
        for case in cases
    )
    shares = (f"{counts[verdict] / len(cases):.1%}" for verdict in ("right", "refused", "wrong"))
    print(f"| {label} |", " | ".join(shares), "|")


def main():
    warnings.simplefilter("ignore")
    cases = [case for case in read_cases() if "kind" in case]
    json_cases = [case for case in cases if case["spec"]["_type"] in JSON_TYPES]
    other_cases = [case for case in cases if case["spec"]["_type"] not in JSON_TYPES]
    libraries = {"parsewright": lambda spec: load(spec).parse, "LangChain": with_langchain}
    repairers = {"json_repair": json_repair.loads, "jsonmend": jsonmend.loads}
    print("| Replies | Library | Right | Refused | Silently wrong |\n|---|---|--:|--:|--:|")
    for name, build in (libraries | {n: with_repairer(f) for n, f in repairers.items()}).items():
        print_row(f"{len(json_cases)} JSON | {name}", json_cases, build)
    for name, build in libraries.items():
        print_row(f"{len(other_cases)} others | {name}", other_cases, build)


if __name__ == "__main__":
    main()
