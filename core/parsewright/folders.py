"""Loads spec files, singly or by the folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from parsewright.errors import SpecError, excerpt
from parsewright.files import SUFFIXES, FilePath, line_finder, read_data
from parsewright.references import Folder
from parsewright.spec import Parser, load

_SCHEMA_KEYS = {"$defs", "definitions", "properties"}


def load_file(path: FilePath, /, **context: Any) -> Parser:
    """Rebuild a parser from a JSON, YAML or TOML file."""
    return with_spec(Path(path), lambda spec: load(spec, **context))


def load_dir(path: FilePath, /, **context: Any) -> dict[str, Parser]:
    """The parsers of a folder's spec files, by file stem. Every fault is reported at once."""
    parsers, faults = {}, []
    folder = Folder(Path(path))
    for file in spec_files(Path(path)):
        try:
            if file.stem in parsers:
                raise SpecError(f"another file has the stem {excerpt(file.stem)}", file=str(file))
            parsers[file.stem] = with_spec(file, lambda spec: load(spec, **context), folder)
        except SpecError as error:
            faults += error.faults
    if faults:
        raise SpecError.of_all(faults)
    return parsers


def spec_files(path: Path) -> list[Path]:
    """A folder's own files, less those that only hold a part for others."""
    try:
        files = [each for each in sorted(path.iterdir()) if not each.name.startswith(".")]
    except OSError as error:
        raise SpecError(f"cannot read the folder: {error.strerror}", file=str(path)) from None
    files = [each for each in files if each.suffix.lower() in SUFFIXES and not each.is_dir()]
    folder = Folder(path)
    untyped: dict[Path, set[str]] = {}
    for file in files:
        try:
            data = folder.read(file)
            keys = {key.lower() for key in data} if isinstance(data, dict) else set()
            untyped |= {} if "_type" in keys else {file: keys}
            folder.whole(data, file)
        except SpecError:
            continue
    parts = {
        f for f, keys in untyped.items() if f.resolve() in folder.referenced or keys & _SCHEMA_KEYS
    }
    return [file for file in files if file not in parts]


def with_spec[T](file: Path, use: Callable[[Any], T], folder: Folder | None = None) -> T:
    """Read a spec and use it. Its faults are given their file and lines."""
    with _placed_in(file):
        spec = folder.read(file) if folder else read_data(file)
        if not isinstance(spec, dict):
            raise SpecError(f"expected a mapping with a _type, found {excerpt(spec)}")
        return use((folder or Folder(file.parent)).whole(spec, file))


@contextmanager
def _placed_in(file: Path) -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        line_of = line_finder(file) if any(fault.path for fault in error.faults) else None
        for fault in error.faults:
            fault.file, fault.line = str(file), line_of and line_of(fault.path)
        raise
