"""Follows a spec file's `$ref` into other files, and never out of the folder."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from parsewright.errors import Path as Steps
from parsewright.errors import SpecError, excerpt
from parsewright.files import check_size, read_data
from parsewright.limits import MAX_SPEC_DEPTH

_FILE = re.compile(r"(?i)(?![a-z][\w+.-]*:)[^#]+\.(?:json|ya?ml|toml)(?:#.*)?")
_HOLD_SCHEMAS = ("schema", "tools")
_HOLD_DATA = ("const", "enum", "default", "examples")

Target = tuple[Path, str]


class Folder:
    def __init__(self, path: Path) -> None:
        self.documents: dict[Path, Any] = {}
        self.referenced: set[Path] = set()
        self._path = path.resolve()
        self._inlined: dict[Target, Any] = {}

    def read(self, file: Path) -> Any:
        real = file.resolve()
        if not real.is_relative_to(self._path):
            raise SpecError(f"{excerpt(file.name)} lies outside the folder that is being loaded")
        if real not in self.documents:
            self.documents[real] = read_data(file)
        return self.documents[real]

    def whole(self, spec: Any, file: Path) -> Any:
        """The spec with every other file that it names written into it."""
        inlined = self._inline(spec, file, ())
        check_size(inlined)
        return inlined

    def target(self, ref: Any, file: Path) -> Target | None:
        if not (isinstance(ref, str) and _FILE.fullmatch(ref)):
            return None
        name, _, pointer = ref.partition("#")
        # Links are followed only to check them, since they may all lead into one hidden folder.
        other = file.parent / unquote(name)
        self.referenced.add(other.resolve())
        return other.parent.resolve() / other.name, pointer

    def at(self, target: Target, path: Steps) -> Any:
        file, pointer = target
        try:
            found = self.read(file)
            for step in unquote(pointer).split("/")[1:]:
                key = step.replace("~1", "/").replace("~0", "~")
                found = found[int(key) if isinstance(found, list) else key]
        except SpecError as error:
            raise SpecError(f"in {file.name}: {error}", (*path, "$ref")) from None
        except LookupError, TypeError, ValueError:
            reason = f"{file.name} has nothing at {excerpt(pointer)}"
            raise SpecError(reason, (*path, "$ref")) from None
        return found

    def _inline(self, value: Any, file: Path, path: Steps) -> Any:
        if len(path) > MAX_SPEC_DEPTH:
            raise SpecError("these references lead back to themselves", path[:4])
        if isinstance(value, list):
            return [self._inline(each, file, (*path, at)) for at, each in enumerate(value)]
        if not isinstance(value, dict):
            return value
        if any(step in _HOLD_SCHEMAS for step in path[-2:]):
            return _Bundle(self, file).of(value, path)
        own = {key: self._inline(each, file, (*path, key)) for key, each in value.items()}
        if (target := self.target(own.get("$ref"), file)) is None:
            return own
        if target not in self._inlined:
            self._inlined[target] = self._inline(self.at(target, path), target[0], (*path, "$ref"))
        del own["$ref"]
        return {**other, **own} if isinstance(other := self._inlined[target], dict) else other


class _Bundle:
    """One schema, with what it needs from other files among its definitions."""

    def __init__(self, folder: Folder, file: Path) -> None:
        self._folder = folder
        self._home = file
        self._names: dict[Target, str] = {}
        self._pending: list[tuple[Target, Steps]] = []
        self._taken: set[str] = set()

    def of(self, schema: dict[str, Any], path: Steps) -> Any:
        target = self._folder.target(schema.get("$ref"), self._home)
        if target and not target[1] and len(schema) == 1:
            self._home, schema = target[0], self._folder.at(target, path)
        if not isinstance(schema, dict):
            return schema
        if not isinstance(schema.get("$defs") or {}, dict):
            return schema
        self._taken = set(schema.get("$defs") or ())
        bundled = self._rewritten(schema, self._home, path)
        for target, place in self._pending:
            part = self._rewritten(self._folder.at(target, place), target[0], place)
            if isinstance(part, dict):
                dropped = ("$defs", "definitions", "$id", "$schema")
                part = {key: each for key, each in part.items() if key not in dropped}
            bundled["$defs"] = {**bundled.get("$defs", {}), self._names[target]: part}
        return bundled

    def _rewritten(self, value: Any, file: Path, path: Steps) -> Any:
        if isinstance(value, list):
            return [self._rewritten(each, file, (*path, at)) for at, each in enumerate(value)]
        is_data = path[-1] in _HOLD_DATA and path[-2] != "properties"
        if not isinstance(value, dict) or is_data:
            return value
        own = {key: self._rewritten(each, file, (*path, key)) for key, each in value.items()}
        ref = own.get("$ref")
        target = self._folder.target(ref, file)
        if file != self._home and isinstance(ref, str) and ref.startswith("#"):
            target = file, ref[1:]
        return own if target is None else {**own, "$ref": f"#/$defs/{self._name(target, path)}"}

    def _name(self, target: Target, path: Steps) -> str:
        if target not in self._names:
            name = re.sub(r"\W", "_", target[1].rpartition("/")[2] or target[0].stem)
            self._names[target] = f"{name}_{len(self._taken)}" if name in self._taken else name
            self._taken.add(self._names[target])
            self._pending.append((target, path[:8]))
        return self._names[target]
