"""The labelled replies in cases/, and how a result is scored against its label."""

import json
from datetime import datetime
from pathlib import Path

from pydantic_core import to_jsonable_python

from parsewright import OutputParserException, load
from parsewright.text import is_same

FOLDER = Path(__file__).parent / "cases"


def read_file(file):
    return [json.loads(line) for line in file.read_text("utf-8").split("\n") if line]


def read_cases(pattern="*"):
    return [case for file in sorted(FOLDER.glob(f"{pattern}.jsonl")) for case in read_file(file)]


def as_json(value):
    return value.isoformat() if isinstance(value, datetime) else to_jsonable_python(value)


def score(case, parse=None, errors=OutputParserException):
    """ "right", "refused" or "wrong", and the value or error."""
    try:
        value = as_json((parse or load(case["spec"]).parse)(case["text"]))
    except errors as error:
        return "right" if case.get("want_error") or case.get("or_error") else "refused", error
    return "right" if "want" in case and is_same(value, case["want"]) else "wrong", value
