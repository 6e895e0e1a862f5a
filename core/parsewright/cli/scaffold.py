"""`parsewright new-plugin`: a package to start from."""

import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

import click

from parsewright.cli.terminal import fail, show
from parsewright.errors import excerpt
from parsewright.registry import parser_types

_NAME = re.compile(r"[a-z][a-z0-9]*(?:[-_][a-z0-9]+)*")
_TEMPLATES = {
    "pyproject.toml": "pyproject.toml.in",
    "README.md": "README.md.in",
    "src/{module}/__init__.py": "parser.py.in",
    "tests/test_{module}.py": "test.py.in",
}


@click.command()
@click.argument("name")
def new_plugin(name: str) -> None:
    """Write parsewright-NAME/, a package with a parser and its tests.

    NAME becomes the parser's _type.
    """
    key = name.removeprefix("parsewright-")
    if not _NAME.fullmatch(key):
        fail(f"expected a lower-case name such as 'key-value', found {excerpt(name)}")
    words = re.split("[-_]", key)
    module = "_".join(["parsewright", *words])
    folder = Path(f"parsewright-{key}")
    if folder.exists():
        fail(f"{folder} exists already")
    if key in parser_types() or find_spec(module):
        fail(f"the name {key!r} is taken by an installed package; choose another")
    class_name = "".join(map(str.capitalize, words)) + "OutputParser"
    for place, source in _TEMPLATES.items():
        template = Template((files("parsewright.cli") / "template" / source).read_text("utf-8"))
        text = template.substitute(key=key, module=module, package=folder, class_name=class_name)
        path = folder / place.format(module=module)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    (folder / "src" / module / "py.typed").touch()
    show(f'Wrote {folder}/. Next:\n  cd {folder}\n  pip install -e ".[test]"\n  pytest')
