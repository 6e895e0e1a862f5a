"""The SPEC argument, and `parsewright check`."""

import sys
from pathlib import Path
from typing import Any

import click

import parsewright
from parsewright.base import BaseOutputParser, declared_type
from parsewright.cli.terminal import Status, note, show
from parsewright.errors import PluginError, SpecError
from parsewright.files import read_spec


def names_a_file(spec: str) -> bool:
    return spec not in parsewright.parser_types() and (Path(spec).stem != spec)


def load_parser(spec: str) -> BaseOutputParser[Any]:
    if names_a_file(spec):
        return parsewright.load_file(spec)
    parsewright.parser_class(spec)
    try:
        return parsewright.load({"_type": spec})
    except SpecError as error:
        raise SpecError(
            f"the type {spec!r} needs a spec file with its options ({error}); "
            f"`parsewright types {spec}` lists them"
        ) from None


@click.command()
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
def check(specs: tuple[str, ...]) -> None:
    """Validate spec files, and list what loading each one needs."""
    if not all([_check_one(spec) for spec in specs]):  # noqa: C419 (report every file)
        sys.exit(Status.BAD_CALL)


def _check_one(spec: str) -> bool:
    try:
        parser, needs = parsewright.check(_read(spec))
    except (SpecError, PluginError) as error:
        note(f"error: {spec}: {error}")
        return False
    needed = f"; load() needs {', '.join(needs)}" if needs else ""
    show(f"{spec}: ok ({declared_type(parser)}{needed})")
    return True


def _read(spec: str) -> Any:
    return read_spec(spec) if names_a_file(spec) else {"_type": spec}
