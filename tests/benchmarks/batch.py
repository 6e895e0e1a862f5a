"""Throughput and peak memory of `parsewright batch`, start-up included. Needs Linux.

python tests/benchmarks/batch.py [LINES...]
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

STUDENT = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "age": {"type": "integer"}},
    "required": ["name", "age"],
}
JSON = {"_type": "json"}
TYPED = {"_type": "pydantic", "schema": STUDENT}


def clean(number):
    return json.dumps({"name": f"Student {number}", "age": number % 90})


def mixed(number):
    """Of ten replies, six are bare, three are fenced after a sentence and one needs mending."""
    if number % 10 < 6:
        return clean(number)
    if number % 10 < 9:
        return f"Here it is:\n```json\n{clean(number)}\n```"
    return clean(number).replace('"', "'").replace("}", ",}")


def openai(number):
    message = {"role": "assistant", "content": clean(number), "refusal": None}
    return {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}


WORKLOADS = [
    ("json, clean", JSON, clean, 1),
    ("pydantic, clean", TYPED, clean, 1),
    ("pydantic, mixed", TYPED, mixed, 1),
    ("pydantic, mixed", TYPED, mixed, 2),
    ("pydantic, OpenAI messages", TYPED, openai, 1),
]


def measure(folder, spec, reply, jobs, lines):
    """Seconds of CPU in all processes, seconds on the clock, and the largest process's MB."""
    (folder / "spec.json").write_text(json.dumps(spec))
    with (folder / "in.jsonl").open("w") as file:
        file.writelines(json.dumps({"id": n, "reply": reply(n)}) + "\n" for n in range(lines))
    arguments = f"batch spec.json in.jsonl --field reply --keep id -o out.jsonl --jobs {jobs}"
    command = [sys.executable, "-m", "parsewright", *arguments.split()]
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        summary = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    assert status == 0 and summary.startswith(f"{lines:,} lines"), summary
    return usage.ru_utime + usage.ru_stime, seconds, usage.ru_maxrss / 1024


def main():
    print("| Replies | Jobs | Lines | Lines a CPU second | Lines a second | Peak MB |")
    print("|---|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        for name, spec, reply, jobs in WORKLOADS:
            for lines in map(int, sys.argv[1:] or [100_000, 1_000_000]):
                cpu, seconds, peak = measure(Path(folder), spec, reply, jobs, lines)
                rates = f"{round(lines / cpu, -3):,.0f} | {round(lines / seconds, -3):,.0f}"
                print(f"| {name} | {jobs} | {lines:,} | {rates} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
