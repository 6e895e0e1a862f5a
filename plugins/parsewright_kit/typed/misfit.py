"""Why data does not fit a type, and the error that says so."""

from collections.abc import Callable, Sequence
from typing import Any

from parsewright import OutputParserException
from parsewright.errors import Path, excerpt, format_path
from parsewright_kit.typed.shapes import Problem, describe

_PROBLEMS_SHOWN = 5


class Misfit(Exception):
    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = problems

    def as_error(self, locate: Callable[[Path], int]) -> OutputParserException:
        lines = [
            f"{format_path(path)}: {problem}" if path else problem
            for problem, path, _ in self.problems[:_PROBLEMS_SHOWN]
        ]
        more = ["and more"] if len(self.problems) > _PROBLEMS_SHOWN else []
        path = self.problems[0].path
        return OutputParserException("; ".join(lines + more), offset=locate(path), path=path)


def problem_from(fault: Any, data: Any, path: Path) -> Problem:
    """A pydantic error, with a path that leaves out the names of union members."""
    for step in fault["loc"]:
        is_index = isinstance(data, list) and isinstance(step, int) and step < len(data)
        if is_index or (isinstance(data, dict) and step in data):
            data, path = data[step], (*path, step)
    if fault["type"] == "missing":
        return Problem("missing", (*path, *fault["loc"][-1:]))
    message = excerpt(fault["msg"].removeprefix("Value error, ").rstrip(", "), 300)[1:-1]
    return Problem(f"{message}, found {describe(fault['input'])}", path)
