"""The part of the speed benchmark that has no floor: other interfaces, and memory."""

import asyncio
import json
import subprocess
import sys
import tracemalloc
from collections import deque
from contextlib import suppress
from functools import partial
from pathlib import Path

import replies
from langchain_core.messages import AIMessage
from pydantic import create_model
from replies import Catalogue
from timing import AS_INSTALLED, race, readable

from parsewright import (
    JsonOutputParser,
    OutputParserException,
    PydanticOutputParser,
    as_runnable,
    load,
)

sys.path.insert(0, str(Path(__file__).parents[1]))
from cases import read_cases


def _quietly(parse, text):
    with suppress(OutputParserException):
        parse(text)


def _work():
    data = replies.catalogue(5_000)
    text, typed = replies.fenced(data), PydanticOutputParser(pydantic_object=Catalogue)
    chunks, loop = replies.in_chunks(text), asyncio.new_event_loop()
    message, runnable = AIMessage(text), as_runnable(typed)
    fields = {f"field_{number}": (str, ...) for number in range(10)}
    spec = PydanticOutputParser(pydantic_object=create_model("Ten", **fields)).dict()
    misfit = text.replace('"id": 20', '"id": "x"')
    commented = text.replace(', "note"', ', // why\n "note"')
    reasoned = f"<think>{'Each item needs {id} and a price. ' * 150}</think>\n{text}"
    in_sentence = f"The catalogue is {replies.clean(data)} as you asked."

    async def stream():
        async def source():
            for chunk in chunks:
                yield chunk

        return [snapshot async for snapshot in typed.aparse_stream(source())]

    yield "Model, 5 KB: `explain`", lambda: typed.explain(text)
    yield "Model, 5 KB: a comment in every item", lambda: typed.parse(commented)
    yield "Model, 5 KB: after 5 KB of reasoning", lambda: typed.parse(reasoned)
    yield "Model, 5 KB: inside a sentence", lambda: typed.parse(in_sentence)
    for slip, (old, new) in {
        "a raw line break in every item": ('"title": "', '"title": "a\nb '),
        "unescaped quotes in every item": ('"title": "', '"title": "a "b" '),
        "a URL in every item": ('"title": "', '"title": "https://example.org/'),
        "an unknown key in every item": ('"id"', '"rank": 1, "id"'),
        "one number written as a string": ('"id": 20', '"id": "20"'),
    }.items():
        yield f"Model, 5 KB: {slip}", partial(typed.parse, text.replace(old, new))
    yield "Model, 5 KB: error for a wrong field", lambda: _quietly(typed.parse, misfit)
    yield "Model, 5 KB: error for a cut-off reply", lambda: _quietly(typed.parse, text[:-99])
    yield "Model, 5 KB: from a LangChain message", lambda: typed.parse(message)
    yield "Model, 5 KB: `as_runnable().invoke`", lambda: runnable.invoke(message)
    yield (
        "Model, 5 KB: `aparse`, with the event loop",
        lambda: loop.run_until_complete(typed.aparse(text)),
    )
    yield "Model, 5 KB: `aparse_stream`", lambda: loop.run_until_complete(stream())
    yield "Model, 5 KB: `parse_items`", lambda: list(typed.parse_items(chunks, at="items"))
    yield "`load` of a ten-field model, again", lambda: load(spec)
    cases = [(load(case["spec"]).parse, case["text"]) for case in read_cases()]
    yield f"All {len(cases):,} labelled replies", lambda: [_quietly(*case) for case in cases]
    command = [sys.executable, "-m", "parsewright", "parse", "json"]
    yield (
        "`parsewright parse json`",
        lambda: subprocess.run(
            command, input=b"{}", capture_output=True, check=True, env=AS_INSTALLED
        ),
    )


def print_unrivalled():
    print("| Work | Time |\n|---|--:|")
    for name, seconds in race(dict(_work()), lambda _: True).items():
        print(f"| {name} | {readable(seconds)} |")


def _peak(run):
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def print_memory():
    data, parser = replies.catalogue(10_000_000), JsonOutputParser()
    clean = replies.clean(data)
    baseline = _peak(lambda: json.loads(clean))
    print(
        f"\n| 10 MB reply | Peak memory over that of `json.loads` ({baseline / 1e6:.0f} MB) |"
        "\n|---|--:|"
    )
    for name, write in [
        ("Clean", replies.clean),
        ("Fenced", replies.fenced),
        ("Python repr", repr),
        ("One missing comma", replies.missing_comma),
    ]:
        text = write(data)
        print(f"| {name} | {_peak(lambda text=text: parser.parse(text)) / baseline:.2f}× |")
    chunks = (clean[start : start + 1000] for start in range(0, len(clean), 1000))
    peak = _peak(lambda: deque(parser.parse_items(chunks, at="items"), maxlen=0))
    print(f"| `parse_items` | {peak / baseline:.2f}× |")
