"""The SPEC argument, and `parsewright check`."""

import sys
from pathlib import Path
from typing import Any

import click

import parsewright
from parsewright.base import BaseOutputParser, declared_type
from parsewright.cli.terminal import Status, note, show
from parsewright.errors import PluginError, SpecError
from parsewright.folders import spec_files, with_spec
from parsewright.references import Folder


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
    """Validate spec files or folders of them, and list what loading each one needs."""
    if not all([is_sound for spec in specs for is_sound in _check_all(spec)]):  # noqa: C419 (report every file)
        sys.exit(Status.BAD_CALL)


def _check_all(spec: str) -> list[bool]:
    if spec in parsewright.parser_types() or not Path(spec).is_dir():
        return [_check_one(spec, None)]
    folder, files = Folder(Path(spec)), spec_files(Path(spec))
    if not files:
        note(f"error: {spec}: the folder has no spec files")
    return [_check_one(str(file), folder) for file in files] or [False]


def _check_one(spec: str, folder: Folder | None) -> bool:
    try:
        if names_a_file(spec):
            parser, needs = with_spec(Path(spec), parsewright.check, folder)
        else:
            parser, needs = parsewright.check({"_type": spec})
    except SpecError as error:
        for fault in error.faults:
            note(f"error: {fault.alone}" if fault.file else f"error: {spec}: {fault.alone}")
        return False
    except PluginError as error:
        note(f"error: {spec}: {error}")
        return False
    needed = f"; load() needs {', '.join(needs)}" if needs else ""
    show(f"{spec}: ok ({declared_type(parser)}{needed})")
    return True
