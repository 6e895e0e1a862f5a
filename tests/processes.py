"""Runs the command, and installs packages, as a user would."""

import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from parsewright.cli import main

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
TUTORIAL = EXAMPLES / "parsewright-markdown-table"
PACKAGES = sorted(EXAMPLES.glob("parsewright-*"))
COMMAND = [sys.executable, "-m", "parsewright"]


def cli(*arguments, stdin=None):
    """Run the command in this process, which is quick."""
    return CliRunner().invoke(main, [*map(str, arguments)], stdin, catch_exceptions=False)


def python(*arguments, site=None, **options):
    """Run another Python, with the packages in `site` installed too."""
    paths = filter(None, [site and str(site), os.environ.get("PYTHONPATH")])
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **options,
    )


def install(site, *packages):
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    done = python("-m", "pip", "install", *offline, "--target", site, *packages)
    assert done.returncode == 0, done.stderr
    return site
