"""Times parsewright beside its peers, and prints the tables of docs/benchmarks.md.

python tests/benchmarks/speed.py [--only WORD] [--chart docs/speed.svg]
"""

import argparse
import asyncio
import math
import statistics
import subprocess
import sys
import warnings
from collections import deque
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import fast_json_repair
import json_repair
import jsonmend
import jsonriver
import repairjson
import replies
from langchain_classic import output_parsers as classic
from langchain_core import output_parsers as langchain
from replies import SIZES, Catalogue
from timing import AS_INSTALLED, TIME_LIMIT, race, readable
from unrivalled import print_memory, print_unrivalled

import parsewright

US = "parsewright"
FASTEST = "fastest"
REPAIRERS = {
    "json_repair": json_repair.loads,
    "jsonmend": jsonmend.loads,
    "repairjson": repairjson.loads,
    "fast-json-repair": fast_json_repair.loads,
}
LOOP = asyncio.new_event_loop()


class Row(NamedTuple):
    work: str
    size: str
    given: object
    runners: dict
    want: object
    floors: dict


def last(values):
    return deque(values, maxlen=1)[0]


def json_rows(size, data):
    plain = {
        US: parsewright.JsonOutputParser().parse,
        "LangChain": langchain.JsonOutputParser().parse,
        **REPAIRERS,
    }
    typed = {
        US: parsewright.PydanticOutputParser(pydantic_object=Catalogue).parse,
        "LangChain": langchain.PydanticOutputParser(pydantic_object=Catalogue).parse,
        **{n: lambda text, f=f: Catalogue.model_validate(f(text)) for n, f in REPAIRERS.items()},
    }
    model = Catalogue.model_validate(data)
    sloppy, one_slip = {"json_repair": 10, "jsonmend": 3}, {"json_repair": 10, "jsonmend": 1}
    for work, write, parsers, want, floors in [
        ("Fenced JSON in prose", replies.fenced, plain, data, {"LangChain": 20, FASTEST: 0.7}),
        ("The same into a model", replies.fenced, typed, model, {"LangChain": 15, FASTEST: 0.7}),
        ("Clean JSON", replies.clean, plain, data, {FASTEST: 0.5}),
        ("Clean JSON into a model", replies.clean, typed, model, {FASTEST: 0.6}),
        ("Python repr", repr, plain, data, sloppy),
        ("Bare keys, trailing commas", replies.bare_keys, plain, data, sloppy),
        ("One trailing comma", replies.trailing_comma, plain, data, one_slip),
        ("One missing comma", replies.missing_comma, plain, data, one_slip),
        ("One comment", replies.comment, plain, data, one_slip),
    ]:
        yield Row(work, size, write(data), parsers, want, floors)
    text, want = replies.unescaped_quotes(data)
    yield Row("One unescaped quotation", size, text, plain, want, one_slip)


def mender(chunks):
    stream = jsonmend.Mender()
    for chunk in chunks:
        stream.feed(chunk)
    return stream.close()


async def river(chunks):
    async def source():
        for chunk in chunks:
            yield chunk

    async for value in jsonriver.parse(source()):
        latest = value
    return latest


def stream_rows(size, data):
    chunks = replies.in_chunks(replies.clean(data))
    ours, theirs = parsewright.JsonOutputParser(), langchain.JsonOutputParser()
    runners = {
        US: lambda chunks: last(ours.parse_stream(chunks)),
        "LangChain": lambda chunks: last(theirs.transform(iter(chunks))),
        "jsonriver": lambda chunks: LOOP.run_until_complete(river(chunks)),
        "jsonmend": mender,
    }
    floors = {"LangChain": 100, "jsonriver": 1} if size == "5 KB" else {"jsonriver": 1}
    yield Row("parse_stream", size, chunks, runners, data, floors)
    runners = {
        US: lambda chunks: list(ours.parse_items(chunks, at="items")),
        "jsonmend": lambda chunks: mender(chunks)["items"],
    }
    yield Row("parse_items", size, chunks, runners, data["items"], {"jsonmend": 1.5})


def against_langchain(work, size, name, text, want, floor, **options):
    theirs = getattr(langchain, name, None) or getattr(classic, name)
    parsers = {US: getattr(parsewright, name)(**options), "LangChain": theirs(**options)}
    runners = {peer: parser.parse for peer, parser in parsers.items()}
    return Row(work, size, text, runners, want, {"LangChain": floor} if floor else {})


def import_row():
    def importing(module):
        code = f"from {module} import PydanticOutputParser"
        return lambda: (
            subprocess.run([sys.executable, "-c", code], check=True, env=AS_INSTALLED).returncode
        )

    runners = {
        US: importing("parsewright"),
        "LangChain": importing("langchain_core.output_parsers"),
    }
    return Row("Import in a new process", "", None, runners, 0, {"LangChain": 3})


def last_match(pattern, kind, text):
    return kind(pattern.findall(text)[-1])


def all_rows():
    for size, length in SIZES.items():
        data = replies.catalogue(length)
        yield from json_rows(size, data)
        yield from stream_rows(size, data)
        model, text = Catalogue.model_validate(data), replies.as_yaml(data)
        yield against_langchain(
            "YAML", size, "YamlOutputParser", text, model, 4, pydantic_object=Catalogue
        )
        text, value = replies.as_xml(data)
        yield against_langchain("XML", size, "XMLOutputParser", text, value, 1.2)
        yield against_langchain(
            'XML, `parser="xml"`', size, "XMLOutputParser", text, value, None, parser="xml"
        )
    moment = datetime(2024, 7, 8, 9, 30)
    for work, name, text, want, floor in [
        ("Datetime", "DatetimeOutputParser", "2024-07-08T09:30:00.000000Z", moment, 3),
        ("Boolean", "BooleanOutputParser", "YES", True, 2),
        ("Comma list", "CommaSeparatedListOutputParser", "oak, ash, élm", ["oak", "ash", "élm"], 1),
    ]:
        yield against_langchain(work, "short", name, text, want, floor)
    working = replies.working(50_000)
    for work, parser, pattern, ending, want in [
        ("A number", parsewright.NumberOutputParser(), replies.NUMBER, "Final answer: 42", 42),
        (
            "A letter",
            parsewright.EnumOutputParser(values=[*"ABCD"]),
            replies.LETTER,
            "The answer is B.",
            "B",
        ),
    ]:
        runners = {
            US: parser.parse,
            "a regex": partial(last_match, pattern, type(want)),
        }
        yield Row(f"{work} after working", "50 KB", working + ending, runners, want, {FASTEST: 1})
    yield import_row()


def measure(row):
    """Print a row of the table, and return the fastest right peer's time over ours."""
    times = race(row.runners, lambda value: value == row.want, row.given)
    ours = times.pop(US)
    right = {
        name: TIME_LIMIT if t == "too slow" else t for name, t in times.items() if t != "wrong"
    }
    fastest = min(right, key=right.get)
    right[FASTEST] = right[fastest]
    floors = [
        f"{name} {right[name] / ours:.3g}×"
        + (f" (**under {floor}×**)" if right[name] / ours < floor else "")
        for name, floor in row.floors.items()
        if name in right and name != FASTEST
    ]
    ratio = right[fastest] / ours
    is_under = ratio < row.floors.get(FASTEST, 0)
    mark = f" (**under {row.floors[FASTEST]}×**)" if is_under else ""
    cells = [row.work, row.size, readable(ours), f"{fastest} {readable(times[fastest])}"]
    print("|", " | ".join([*cells, f"{ratio:.2f}×{mark}", ", ".join(floors)]), "|", flush=True)
    return ratio


def chart(ratios):
    """Bars on a log scale, left of the line where a peer is faster."""
    middle, step = 420, 16
    parts = []
    for number, (label, ratio) in enumerate(ratios.items()):
        top, width = 30 + number * step, 50 * math.log2(ratio)
        colour = "#2a7f62" if ratio >= 1 else "#c0563b"
        parts += [
            f'<text x="4" y="{top + 11}">{label}</text>',
            f'<rect x="{middle + min(width, 0):.0f}" y="{top}" '
            f'width="{abs(width):.0f}" height="12" fill="{colour}"/>',
            f'<text x="{middle + max(width, 0) + 4:.0f}" y="{top + 11}">{ratio:.2f}×</text>',
        ]
    height = 40 + len(ratios) * step
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" '
            'font-family="sans-serif" font-size="11">',
            '<rect width="100%" height="100%" fill="white"/>',
            '<text x="4" y="16" font-weight="bold">'
            "Fastest right peer's time over ours (log scale)</text>",
            f'<path d="M{middle} 26V{height - 8}" stroke="gray"/>',
            *parts,
            "</svg>\n",
        ]
    )


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--only", help="run only the rows whose name or size has this text")
    options.add_argument("--chart", type=Path, help="write the chart to this SVG file")
    arguments = options.parse_args()
    warnings.simplefilter("ignore")
    rows = [row for row in all_rows() if (arguments.only or "") in f"{row.work} {row.size}"]
    works = [row.work for row in rows]
    rows.sort(key=lambda row: works.index(row.work))
    print("| Work | Size | Ours | Fastest right peer | Its time over ours | Other peers |")
    print("|---|---|--:|--:|--:|---|")
    ratios = {f"{row.work} {row.size}": measure(row) for row in rows}
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios.values()):.2f}×\n")
    if arguments.chart:
        arguments.chart.write_text(chart(ratios), "utf-8")
    if not arguments.only:
        print_unrivalled()
        print_memory()


if __name__ == "__main__":
    main()
