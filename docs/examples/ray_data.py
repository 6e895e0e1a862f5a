"""Parses a column of replies on Ray Data. Each row gets its value, as JSON, or its error.

Run it with the tutorial plugin installed, as it must be on each node of a cluster:

    pip install "ray[data]" ./docs/examples/parsewright-markdown-table
    python docs/examples/ray_data.py
"""

import os
import site
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic_core import to_json

import parsewright
from parsewright import BaseOutputParser, OutputParserException

STUDENT = {
    "title": "Student",
    "type": "object",
    "properties": {"name": {"type": "string"}, "age": {"type": "integer", "minimum": 0}},
    "required": ["name", "age"],
}
JOBS: list[tuple[dict[str, Any], list[str]]] = [
    (
        {"_type": "pydantic", "schema": STUDENT},
        ["Sure! {'name': 'Ada', 'age': '18',}", '{"name": "Bo", "age": -1}', '{"name": "C'],
    ),
    (
        {"_type": "markdown-table", "columns": ["city"]},
        ["| City |\n|---|\n| Lyon |", "I cannot say."],
    ),
]


def parse_row(row: dict[str, Any], parser: BaseOutputParser[Any]) -> dict[str, Any]:
    # JSON text gives the column one type, whatever the values' shapes.
    try:
        return {**row, "value": to_json(parser(row["reply"])).decode(), "error": None}
    except OutputParserException as error:
        return {**row, "value": None, "error": f"{type(error).__name__}: {error}"}


@contextmanager
def local_ray() -> Iterator[Any]:
    """Ray on this machine alone. On a cluster, `import ray` and `ray.init()` take its place."""
    with TemporaryDirectory() as home:
        # Even with usage reports off, Ray asks the cloud metadata addresses which provider
        # it runs on, unless it finds this file in the home directory.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.update(HOME=home, USERPROFILE=home, PYTHONUSERBASE=site.getuserbase())
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        # Despite its name, this keeps Ray on loopback on Linux too. It is read on import.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        import ray

        with ray.init(address="local", num_cpus=2, include_dashboard=False):
            yield ray


def main() -> None:
    with local_ray() as ray:
        for spec, replies in JOBS:
            dataset = ray.data.from_items([{"reply": reply} for reply in replies])
            parsed = dataset.map(parse_row, fn_kwargs={"parser": parsewright.load(spec)})
            for row in parsed.iter_rows():
                print(to_json(row).decode())


if __name__ == "__main__":
    main()
