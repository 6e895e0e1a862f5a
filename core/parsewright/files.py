"""Spec files in JSON, YAML and TOML, and writing any file atomically."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from parsewright.errors import Path as Steps
from parsewright.errors import SpecError, excerpt
from parsewright.limits import MAX_SPEC_DEPTH, MAX_SPEC_LENGTH

FilePath = str | os.PathLike[str]

_TOO_LONG = f"the spec is larger than the limit of {MAX_SPEC_LENGTH:,} characters"
_TOO_DEEP = f"the spec nests deeper than the limit of {MAX_SPEC_DEPTH} levels"
_YAML_WORDS = {"true": True, "True": True, "false": False, "False": False}
_YAML_NULLS = {"null", "Null", "NULL", "~", ""}


def read_data(path: FilePath) -> Any:
    suffix = Path(path).suffix.lower()
    if suffix not in _READERS:
        raise SpecError("expected a file name that ends in .json, .yaml, .yml or .toml")
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(MAX_SPEC_LENGTH + 1)
    except OSError as error:
        raise SpecError(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SpecError("the file is not UTF-8 text; save it as UTF-8") from None
    return _parse(text, suffix)


def line_finder(path: FilePath) -> Callable[[Steps], int | None]:
    """Finds the line of an option in a file that has been read, or of the nearest one above it."""
    import yaml

    text = Path(path).read_text("utf-8-sig")
    try:
        # JSON is YAML too.
        root = yaml.compose(text.replace("\t", " "), yaml.BaseLoader)
    except yaml.YAMLError:
        root = None
    is_toml = Path(path).suffix.lower() == ".toml"
    return partial(_line_by_search, text) if is_toml or not root else partial(_line_in, root)


def _line_in(node: Any, path: Steps) -> int | None:
    line = None
    for step in path:
        members = node.value if isinstance(node.value, list) else []
        pairs = [each if isinstance(each, tuple) else (each, each) for each in members]
        names = [
            str(key.value).lower() if key is not value else at
            for at, (key, value) in enumerate(pairs)
        ]
        if (name := step.lower() if isinstance(step, str) else step) in names:
            key, node = pairs[names.index(name)]
            line = key.start_mark.line + 1
    return line


def _line_by_search(text: str, path: Steps) -> int | None:
    position = None
    for step in path:
        key = re.compile(rf"""(?i)(?<![\w$]){re.escape(str(step))}["']?\s*[=:.\]]""")
        position = found.start() if (found := key.search(text, position or 0)) else position
    return None if position is None else text.count("\n", 0, position) + 1


def parse_json_spec(text: str) -> Any:
    return _parse(text.removeprefix("\ufeff"), ".json")


def write_spec(spec: dict[str, Any], path: FilePath) -> None:
    suffix = Path(path).suffix.lower()
    if suffix == ".json":
        text = json.dumps(spec, ensure_ascii=False, indent=2) + "\n"
    elif suffix in (".yaml", ".yml"):
        text = _to_yaml(spec)
    else:
        raise SpecError("expected a file name that ends in .json, .yaml or .yml", file=str(path))
    if len(text) > MAX_SPEC_LENGTH:
        raise SpecError(_TOO_LONG, file=str(path))
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(text.encode())


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """Open a file that takes the place of `path` only once it is whole and on disk."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        with target.open("wb") as device:
            yield device
        return
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def check_size(spec: Any) -> None:
    """Refuse data past the limits, counting a YAML alias each time it is used."""
    room = MAX_SPEC_LENGTH
    pending = [(spec, 1)]
    while pending:
        value, depth = pending.pop()
        room -= len(value) + 1 if isinstance(value, str) else 1
        if room < 0:
            raise SpecError(_TOO_LONG)
        if isinstance(value, dict | list):
            if depth > MAX_SPEC_DEPTH:
                raise SpecError(_TOO_DEEP)
            members = [*value, *value.values()] if isinstance(value, dict) else value
            pending += [(member, depth + 1) for member in members]


def _parse(text: str, suffix: str) -> Any:
    if len(text) > MAX_SPEC_LENGTH:
        raise SpecError(_TOO_LONG)
    if not text.strip():
        raise SpecError("the spec is empty")
    name, read = _READERS[suffix]
    try:
        spec = read(text)
    except RecursionError:
        raise SpecError(_TOO_DEEP) from None
    except SpecError:
        raise
    except ValueError as error:
        raise SpecError(f"not valid {name}: {error}") from None
    check_size(spec)
    return spec


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise SpecError(f"the key {excerpt(key)} is given twice")
        mapping[key] = value
    return mapping


def _from_json(text: str) -> Any:
    return json.loads(text, object_pairs_hook=_without_repeats)


def _from_toml(text: str) -> Any:
    import tomllib

    return tomllib.loads(text)


def _from_yaml(text: str) -> Any:
    import yaml

    class Loader(yaml.BaseLoader):
        def construct_scalar(self, node: Any) -> Any:
            return node.value if node.style else _plain_yaml_value(node.value)

        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            pairs = [(str(key.value), self.construct_object(v, deep=True)) for key, v in node.value]
            own = _without_repeats(pairs)
            merged = own.pop("<<", [])
            for other in merged if isinstance(merged, list) else [merged]:
                own = {**other, **own}
            return own

    try:
        return yaml.load(text, Loader)
    except (yaml.YAMLError, TypeError) as error:
        raise ValueError(re.sub(r'\s*in "<unicode string>",', " at", str(error))) from None


def _plain_yaml_value(text: str) -> Any:
    """Keep `YES`, `TRUE`, `007` and `3.10` as typed; an option that wants more converts them."""
    if text in _YAML_NULLS:
        return None
    if re.fullmatch(r"-?(0|[1-9][0-9]*)", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?", text):
        return float(text) if repr(float(text)) == text else text
    return _YAML_WORDS.get(text, text)


def _to_yaml(spec: dict[str, Any]) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        pass

    # Write each float as `_plain_yaml_value` reads it, and quote text that looks like one.
    tag = "tag:yaml.org,2002:float"
    Dumper.add_representer(float, lambda dumper, value: dumper.represent_scalar(tag, repr(value)))
    Dumper.add_implicit_resolver(tag, re.compile(r"-?[0-9.]+e[-+][0-9]+$"), list("-0123456789"))
    return yaml.dump(spec, Dumper=Dumper, allow_unicode=True, sort_keys=False)


_READERS = {
    ".json": ("JSON", _from_json),
    ".yaml": ("YAML", _from_yaml),
    ".yml": ("YAML", _from_yaml),
    ".toml": ("TOML", _from_toml),
}
SUFFIXES = tuple(_READERS)
