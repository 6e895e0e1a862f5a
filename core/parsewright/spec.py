"""Specs: a parser as plain data, and back."""

import copy
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, cast

from pydantic import ValidationError, ValidationInfo

from parsewright.base import BaseOutputParser, declared_type
from parsewright.errors import SpecError, did_you_mean, excerpt
from parsewright.files import check_size, parse_json_spec
from parsewright.registry import ParserClass, parser_class

Parser = BaseOutputParser[Any]

_NEEDS = "_needs"
_ARGUMENTS = ("models", "llm", "allow")
_CACHE_SIZE = 256
_MAX_CACHED_LENGTH = 64 * 1024


def load(spec: Mapping[str, Any] | str | bytes, /, **context: Any) -> Parser:
    """Rebuild a parser from a spec, given as a mapping or as JSON text.

    `context` carries live objects to the parser, such as `models=[...]` and `llm=...`.
    With `allow=[...]`, only those types load, nested ones included.
    """
    text = _as_json(spec)
    if len(text) <= _MAX_CACHED_LENGTH:
        parser, classes = _load_cached(text, _Context(context))
        if classes is not None and all(parser_class(key) is cls for key, cls in classes):
            return parser
    return _build_root(text, context)


def check(spec: Mapping[str, Any] | str | bytes) -> tuple[Parser, list[str]]:
    """Validate a spec without context. Return a stand-in parser, and what `load()` needs."""
    needs: list[str] = []
    return build(parse_json_spec(_as_json(spec)), {_NEEDS: needs}), list(dict.fromkeys(needs))


def missing_context(info: ValidationInfo, argument: str, reason: str) -> None:
    """From a validator: report that `load()` was not given an argument that the spec needs."""
    if info.context is None or _NEEDS not in info.context:
        raise SpecError(f"{reason}; pass {argument} to load()")
    info.context[_NEEDS].append(argument)


class _Watched(dict[str, Any]):
    """Context that remembers which of its keys a parser asked for."""

    def __init__(self, context: Mapping[str, Any]) -> None:
        super().__init__(context)
        self.unread = set(context)

    def __getitem__(self, key: str) -> Any:
        self.unread.discard(key)
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default


def _build_root(text: str, context: Mapping[str, Any]) -> Parser:
    watched = _Watched(context)
    try:
        return build(parse_json_spec(text), watched)
    finally:
        # A plugin may take any argument, so only a near miss that nothing read is a slip.
        for name in sorted(watched.unread.difference(_ARGUMENTS)):
            if meant := get_close_matches(name.lower(), _ARGUMENTS, 1, 0.75):
                raise SpecError(f"unknown argument {name}= to load(); did you mean {meant[0]!r}?")


def build(spec: Any, context: Mapping[str, Any] | None) -> Parser:
    if not isinstance(spec, Mapping):
        raise SpecError(f"expected a mapping with a _type, found {excerpt(spec)}")
    options = _in_known_case(spec, {"_type", "_version"})
    key = options.pop("_type", None)
    options.pop("$schema", None)
    if not isinstance(key, str):
        found = f"only the keys {excerpt(list(options))}" if key is None else excerpt(key)
        raise SpecError(f"expected a '_type' that names a parser, found {found}")
    cls = parser_class(key)
    _check_allowed(key, cls, (context or {}).get("allow"))
    options = _in_known_case(_migrated(cls, key, options), _option_names(cls))
    try:
        return cls.model_validate(options, context=context or {})
    except ValidationError as error:
        raise SpecError.of_all(_faults(error, cls, options)) from None


def _check_allowed(key: str, cls: ParserClass, allowed: Any) -> None:
    if isinstance(allowed, str) or not isinstance(allowed, Iterable | None):
        raise SpecError(f"expected a list of types as allow=, found {excerpt(allowed)}")
    if allowed is not None and cls not in map(parser_class, allowed):
        reason = f"the type {excerpt(key)} is not allowed; expected one of {sorted(allowed)}"
        raise SpecError(reason)


def digest(spec: Any) -> str:
    # A database may reorder keys, and write 2.0 as 2.
    data = json.loads(
        json.dumps(spec), parse_float=lambda n: int(f) if (f := float(n)) % 1 == 0 else f
    )
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def dump(parser: Parser) -> dict[str, Any]:
    version = {"_version": parser._version} if parser._version > 1 else {}
    spec = {"_type": declared_type(parser), **version, **parser.spec_options()}
    check_size(spec)
    return spec


def dump_options(parser: Parser) -> dict[str, Any]:
    try:
        options = parser.model_dump(mode="json", by_alias=True, round_trip=True)
    except ValueError as error:
        for child in parser.children():
            child.dict()
        raise SpecError(f"{type(parser).__name__} has an option that is no data: {error}") from None
    # pydantic writes a field of the class's own type as a plain model.
    if any(isinstance(child, type(parser)) for child in parser.children()):
        specs = parser.map_children(lambda child: cast("Any", child.dict()))
        for name, info in type(parser).model_fields.items():
            if (key := info.alias or name) in options and vars(specs)[name] != vars(parser)[name]:
                options[key] = copy.deepcopy(vars(specs)[name])
    return options


@dataclass(unsafe_hash=True)
class _Context:
    """Context as a cache key: equal when it holds the very same objects."""

    objects: dict[str, Any] = field(compare=False)
    identity: tuple[Any, ...] = ()

    def __post_init__(self) -> None:
        for name, value in list(self.objects.items()):
            if type(value) in (list, tuple, set):
                # The copy keeps each member alive, so its id is never reused.
                self.objects[name] = type(value)(value)
                self.identity += (name, tuple(map(id, value)))
            else:
                self.identity += (name, id(value))


@lru_cache(maxsize=_CACHE_SIZE)
def _load_cached(text: str, context: _Context) -> tuple[Parser, list[tuple[str, type]] | None]:
    """A parser and the classes in it, or None for those if it may not be shared."""
    parser = _build_root(text, context.objects)
    family = _family(parser)
    if not all(member.model_config.get("frozen") for member in family):
        return parser, None
    if any(member.__pydantic_private__ for member in family):
        return parser, None
    return parser, [(declared_type(member), type(member)) for member in family]


def _as_json(spec: Mapping[str, Any] | str | bytes) -> str:
    try:
        if isinstance(spec, bytes):
            return spec.decode()
        if isinstance(spec, str):
            if spec.lower().endswith((".json", ".yaml", ".yml", ".toml")):
                raise ValueError("to read a file, use load_file()")
            return spec
        return json.dumps(
            dict(spec) if isinstance(spec, Mapping) else spec,
            ensure_ascii=False,
            separators=(",", ":"),
        )
    except (TypeError, ValueError, RecursionError) as error:
        raise SpecError(f"a spec must be plain JSON data: {error}") from None


def _migrated(cls: ParserClass, key: str, options: dict[str, Any]) -> dict[str, Any]:
    version = options.pop("_version", 1)
    if type(version) is not int or version < 1:
        raise SpecError(f"expected a whole number from 1, found {excerpt(version)}", ("_version",))
    if version > cls._version:
        raise SpecError(
            f"this {key!r} spec has version {version}, but the installed parser reads up to "
            f"version {cls._version}; upgrade its package"
        )
    for step in range(version, cls._version):
        try:
            options = cls.migrate(options, step)
        except (LookupError, TypeError) as error:
            raise SpecError(f"cannot migrate {key!r} from version {step}: {error!r}") from error
    return options


def _option_names(cls: ParserClass) -> set[str]:
    return {info.alias or name for name, info in cls.model_fields.items()}


def _in_known_case(options: Mapping[str, Any], names: set[str]) -> dict[str, Any]:
    spelling = {name.lower(): name for name in names - options.keys()}
    return {spelling.pop(key.lower(), key): value for key, value in options.items()}


def _faults(error: ValidationError, cls: ParserClass, options: dict[str, Any]) -> list[SpecError]:
    names = _option_names(cls)
    unknown = [key for key in options if key not in names and cls.model_config["extra"] == "forbid"]
    faults = [SpecError(f"unknown option; {did_you_mean(key, names)}", (key,)) for key in unknown]
    told: set[Any] = {(key,) for key in unknown}
    for fault in error.errors():
        path, cause = fault["loc"], fault.get("ctx", {}).get("error")
        # A misspelt option also leaves the right one missing, and a union fails once a member.
        if (
            path in told
            or (unknown and fault["type"] == "missing")
            or (path[:-1] in told and not cause)
        ):
            continue
        told |= {path, path[:-1]} if path[1:] and fault["type"].endswith("_parsing") else {path}
        if isinstance(cause, SpecError):
            faults += cause.under(path).faults
        elif cause is not None:
            faults.append(SpecError(str(cause), path))
        elif fault["type"] == "missing":
            faults.append(SpecError("this option is required", path))
        else:
            faults.append(SpecError(f"{fault['msg']}, found {excerpt(fault['input'])}", path))
    return faults


def _family(parser: Parser) -> list[Parser]:
    return [parser, *(member for child in parser.children() for member in _family(child))]
