"""Each exported name is in the manual, and plugins use no other."""

import ast
import importlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MANUAL = "\n".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
PUBLIC = [
    "parsewright.manager",
    "parsewright_kit.native",
    "parsewright",
    *(f"parsewright.{name}" for name in ("errors", "language", "limits", "models", "reply")),
    *(f"parsewright.{name}" for name in ("testing", "text")),
    *(f"parsewright_kit.{name}" for name in ("json", "lists", "messages", "offsets", "patterns")),
    *(f"parsewright_kit.{name}" for name in ("prose", "scalar", "typed", "wrapping")),
]
PLUGINS = [*(ROOT / "plugins/parsewright_plugins").rglob("*.py"), *ROOT.glob("docs/**/src/*/*.py")]


def exported(module):
    return importlib.import_module(module).__all__ if module in PUBLIC else []


@pytest.mark.parametrize("module", PUBLIC)
def test_each_exported_name_is_documented(module):
    in_code = " ".join(re.findall(r"(?s)```.*?```|`[^`\n]+`", MANUAL))
    assert {module, *exported(module)} - set(re.findall(r"[\w.]+", in_code)) - set(
        re.findall(r"\w+", in_code)
    ) == set()


@pytest.mark.parametrize("file", PLUGINS, ids=lambda file: "/".join(file.parts[-2:]))
def test_a_plugin_imports_only_exported_names(file):
    imported = {
        (node.module, alias.name)
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and re.match(r"parsewright(_kit)?\b", node.module)
        for alias in node.names
    }
    assert {(module, name) for module, name in imported if name not in exported(module)} == set()
