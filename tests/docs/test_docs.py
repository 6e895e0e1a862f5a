"""Runs the manual's examples, and checks its links."""

import re
import shlex
import sys
from pathlib import Path
from types import ModuleType

import pytest

from processes import python

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

# A block whose first line is `# name.yaml` is a file that the examples after it may read.
BLOCK = re.compile(r"^```(\w+)\n(# ([\w.-]+\.\w+)\n)?(.*?)^```$", re.MULTILINE | re.DOTALL)


@each_page
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = ModuleType(f"manual_{page.stem}")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for language, _, file_name, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, page.name, "exec"), vars(module))
        elif file_name:
            Path(file_name).write_text(code, "utf-8")
        elif language == "console":
            check_session(code)


def check_session(session):
    """Each `$ parsewright ...` line prints the lines that follow it. `$ cat` makes a file."""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        program, *arguments = shlex.split(command)
        if program == "cat":
            Path(arguments[0]).write_text(shown, "utf-8")
            continue
        arguments = [ROOT / each if each.startswith("docs/") else each for each in arguments]
        done = python("-m", program, *arguments)
        assert sorted((done.stdout + done.stderr).splitlines()) == sorted(shown.splitlines()), (
            command
        )


@each_page
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", re.sub(r"`[^`]*`", "", prose)):
        assert (page.parent / target).exists(), target
