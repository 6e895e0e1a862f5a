"""Asks a live model each task with our instructions and with LangChain's, and parses the replies.

    python tests/benchmarks/live.py URL MODEL [--tasks tuning] [--cache FILE]

A reply is usable if its own library's parser gives a value that holds the task's facts.
The rows named "native" add `request_options("openai")` to our instructions.
"""

import argparse
import json
import os
import sys
from collections import Counter, defaultdict
from pathlib import Path
from types import SimpleNamespace

import langchain_classic.output_parsers as classic
import langchain_core.output_parsers as core
from live_tasks import HELD_OUT, NESTED, TUNING
from openai import OpenAI
from pydantic_core import to_jsonable_python

import parsewright

MAX_TOKENS = 120
TASKS = {"held-out": HELD_OUT, "tuning": TUNING, "nested": NESTED}
LANGCHAIN = SimpleNamespace(
    PydanticOutputParser=core.PydanticOutputParser,
    JsonOutputParser=core.JsonOutputParser,
    XMLOutputParser=core.XMLOutputParser,
    CommaSeparatedListOutputParser=core.CommaSeparatedListOutputParser,
    StructuredOutputParser=classic.StructuredOutputParser,
    ResponseSchema=classic.ResponseSchema,
    YamlOutputParser=classic.YamlOutputParser,
    EnumOutputParser=classic.EnumOutputParser,
    DatetimeOutputParser=classic.DatetimeOutputParser,
)
LIBRARIES = {"LangChain": LANGCHAIN, "parsewright": parsewright, "native": parsewright}
COLUMNS = ("tasks", "cut off", "parsed", "usable", "instruction tokens", "prompt tokens")


def parser_for(library, task):
    options = {"language": task.language} if library is parsewright else {}
    match task.kind:
        case "pydantic":
            return library.PydanticOutputParser(pydantic_object=task.shape, **options)
        case "json":
            return library.JsonOutputParser(pydantic_object=task.shape, **options)
        case "yaml":
            return library.YamlOutputParser(pydantic_object=task.shape, **options)
        case "structured":
            schemas = [library.ResponseSchema(name=k, description=v) for k, v in task.shape.items()]
            return library.StructuredOutputParser(response_schemas=schemas, **options)
        case "xml":
            return library.XMLOutputParser(tags=task.shape, parser="xml", **options)
        case "list":
            return library.CommaSeparatedListOutputParser(**options)
        case "enum":
            return library.EnumOutputParser(enum=task.shape, **options)
        case "datetime":
            return library.DatetimeOutputParser(**options)


class Model:
    """Greedy replies, kept in a file so that a prompt is only ever asked once."""

    def __init__(self, url, name, cache):
        self.client = OpenAI(base_url=url, api_key=os.environ.get("OPENAI_API_KEY", "none"))
        self.name = name
        self.cache = cache
        lines = cache.read_text("utf-8").splitlines() if cache and cache.exists() else []
        self.replies = dict(map(json.loads, lines))

    def ask(self, prompt, max_tokens, **options):
        key = f"{self.name} {max_tokens} {prompt}{options or ''}"
        if key not in self.replies:
            self.replies[key] = self.client.chat.completions.create(
                model=self.name,
                messages=[{"role": "user", "content": prompt}],
                temperature=0,
                max_tokens=max_tokens,
                **options,
            ).to_dict()
            if self.cache:
                with self.cache.open("a", encoding="utf-8") as file:
                    print(json.dumps([key, self.replies[key]]), file=file)
        return self.replies[key]


def scalars(value):
    if isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        return [scalar for member in members for scalar in scalars(member)]
    return [value]


def holds(value, fact):
    found = scalars(to_jsonable_python(value))
    if isinstance(fact, str):
        return any(fact.lower() in str(scalar).lower() for scalar in found)
    return fact in found


def run(model, name, task, max_tokens):
    parser = parser_for(LIBRARIES[name], task)
    options = parser.request_options("openai") if name == "native" else {}
    bare = model.ask(task.request, 1)["usage"]["prompt_tokens"]
    reply = model.ask(
        f"{task.request}\n\n{parser.get_format_instructions()}", max_tokens, **options
    )
    text = reply["choices"][0]["message"]["content"] or ""
    tokens = reply["usage"]["prompt_tokens"]
    score = Counter({"tasks": 1, "prompt tokens": tokens, "instruction tokens": tokens - bare})
    score["cut off"] = reply["choices"][0]["finish_reason"] == "length"
    try:
        # Both parsers get the text alone, so the finish reason helps neither.
        value = parser.parse(text)
    except Exception:
        return score, text
    score.update(parsed=1, usable=int(all(holds(value, fact) for fact in task.facts)))
    return score, text


def main():
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("url")
    cli.add_argument("model")
    cli.add_argument("--tasks", choices=TASKS, default="held-out")
    cli.add_argument("--only", choices=LIBRARIES)
    cli.add_argument("--cache", type=Path, help="a file that keeps replies between runs")
    cli.add_argument("--show-failures", action="store_true")
    args = cli.parse_args()
    model = Model(args.url, args.model, args.cache)
    print(f"| library | parsers | {' | '.join(COLUMNS)} |\n|---|---|{'--:|' * len(COLUMNS)}")
    for name in [args.only] if args.only else LIBRARIES:
        totals = defaultdict(Counter)
        for task in TASKS[args.tasks]:
            if name == "native" and task.kind in ("yaml", "xml", "datetime"):
                continue
            score, text = run(model, name, task, MAX_TOKENS * (1 + (args.tasks == "nested")))
            for group in ("all", task.kind):
                totals[group].update(score)
            if args.show_failures and not score["usable"]:
                print(f"{name}: {task.request}\n    {text!r}", file=sys.stderr)
        for group, total in totals.items():
            print(f"| {name} | {group} | {' | '.join(str(total[key]) for key in COLUMNS)} |")


if __name__ == "__main__":
    main()
