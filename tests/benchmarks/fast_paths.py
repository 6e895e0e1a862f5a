"""Times each fast path switched off, to show that it earns its keep.

python tests/benchmarks/fast_paths.py [CASES.jsonl ...]
"""

import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest import mock

import replies
from replies import Catalogue
from timing import seconds_for

import parsewright as pw
from parsewright_kit.json.fast import decode

sys.path.insert(0, str(Path(__file__).parents[1]))
from cases import read_file

FAST, TYPED = "parsewright_kit.json.fast", "parsewright_kit.typed.fast.DirectValidation"


def giving(target, value):
    return mock.patch(target, lambda *_, **__: value)


def without_mend(name):
    return mock.patch.object(decode, "_MENDS", [f for f in decode._MENDS if f.__name__ != name])


def without_shortcut(*classes):
    return [mock.patch.object(cls, "shortcut", pw.AnswerParser.shortcut) for cls in classes]


SWITCHES = {
    "A lone JSON value": [giving("parsewright_kit.typed.json_parser.lone_value", None)],
    "Slips rewritten": [without_mend("decode_rewritten")],
    "Inner quotes escaped": [without_mend("decode_with_quotes_escaped")],
    "One slip reread": [without_mend("decode_with_members_reread")],
    "Backslashes judged": [giving(f"{FAST}.decode._decode_judging_backslashes", None)],
    "Sound stretches": [giving(f"{FAST}.sound_stretches.SoundStretches.at", None)],
    "Direct validation": [giving(f"{TYPED}.from_{each}", None) for each in ("data", "text")],
    "Keys counted": [giving(f"{TYPED}.from_text", None)],
    "A lone XML element": without_shortcut(pw.XMLOutputParser),
    "A plain row": without_shortcut(pw.CommaSeparatedListOutputParser),
    "Plain lists": [giving("parsewright_kit.lists.fast.plain_lists", [])],
    "A bare option": without_shortcut(pw.BooleanOutputParser, pw.EnumOutputParser),
    "A bare date": without_shortcut(pw.DatetimeOutputParser),
}


def workloads(files):
    plain, typed = pw.JsonOutputParser(), pw.PydanticOutputParser(pydantic_object=Catalogue)
    for size in ("300 B", "5 KB"):
        data = replies.catalogue(replies.SIZES[size])
        for name, text in {
            "fenced": replies.fenced(data),
            "bare keys": replies.bare_keys(data),
            "inner quotes": replies.unescaped_quotes(data)[0],
            "a bare word": replies.clean(data).replace('"北岸 Goods"', "Goods"),
            "in a sentence": f"So {replies.clean(data)} it is.",
        }.items():
            yield f"{name}, {size}", [(plain, text)]
            yield f"{name}, into a model, {size}", [(typed, text)]
        yield f"XML, {size}", [(pw.XMLOutputParser(), replies.as_xml(data)[0])]
    yield "a comma list", [(pw.CommaSeparatedListOutputParser(), "oak, ash, elm")]
    yield "a numbered list", [(pw.NumberedListOutputParser(), "Trees:\n\n1. oak\n2. ash\n3. elm")]
    yield "LaTeX", [(plain, r'{"step": "\(2 \times \frac{1}{2}\)", "answer": 1}')]
    yield "YES", [(pw.BooleanOutputParser(), "YES")]
    yield "a date", [(pw.DatetimeOutputParser(), "2024-07-08T09:30:00.000000Z")]
    for file in files:
        yield file.stem, [(pw.load(case["spec"]), case["text"]) for case in read_file(file)]


def seconds(work):
    def run():
        for parser, text in work:
            with suppress(pw.OutputParserException):
                parser.parse(text)

    return min(seconds_for(run, max(1, 30 // len(work))) for _ in range(5))


def gain(work, patches):
    with_it = seconds(work)
    with ExitStack() as stack:
        for patch in patches:
            stack.enter_context(patch)
        return seconds(work) / with_it


def main():
    files = [*map(Path, sys.argv[1:])]
    works = dict(workloads(files))
    print("| Fast path | Best gain, generated | Best gain, given files |\n|---|---|---|")
    for name, patches in SWITCHES.items():
        gains = {label: gain(work, patches) for label, work in works.items()}
        given = {file.stem: gains.pop(file.stem) for file in files}
        best = (max(each.items(), key=lambda pair: pair[1]) for each in (gains, given) if each)
        print(f"| {name} |", " | ".join(f"{ratio:.2f}× ({label})" for label, ratio in best), "|")


if __name__ == "__main__":
    main()
