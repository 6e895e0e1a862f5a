"""Specs: a parser as plain data, and back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from pydantic import ValidationError, ValidationInfo

from parsewright.base import BaseOutputParser, declared_type
from parsewright.errors import SpecError, did_you_mean, excerpt
from parsewright.files import check_size, parse_json_spec, read_spec
from parsewright.registry import ParserClass, parser_class

Parser = BaseOutputParser[Any]

_NEEDS = "_needs"
_CACHE_SIZE = 256
_MAX_CACHED_LENGTH = 64 * 1024


def load(spec: Mapping[str, Any] | str | bytes, /, **context: Any) -> Parser:
    """Rebuild a parser from a spec, given as a mapping or as JSON text.

    `context` carries live objects to the parser, such as `models=[...]` and `llm=...`.
    """
    text = _as_json(spec)
    if len(text) <= _MAX_CACHED_LENGTH:
        parser, classes = _load_cached(text, _Context(context))
        if classes is not None and all(parser_class(key) is cls for key, cls in classes):
            return parser
    return build(parse_json_spec(text), context)


def load_file(path: Any, /, **context: Any) -> Parser:
    """Rebuild a parser from a JSON, YAML or TOML file."""
    try:
        return load(read_spec(path), **context)
    except SpecError as error:
        error.file = str(path)
        raise


def check(spec: Mapping[str, Any] | str | bytes) -> tuple[Parser, list[str]]:
    """Validate a spec without context. Return a stand-in parser, and what `load()` needs."""
    needs: list[str] = []
    return build(parse_json_spec(_as_json(spec)), {_NEEDS: needs}), list(dict.fromkeys(needs))


def missing_context(info: ValidationInfo, argument: str, reason: str) -> None:
    """From a validator: report that `load()` was not given an argument that the spec needs."""
    if info.context is None or _NEEDS not in info.context:
        raise SpecError(f"{reason}; pass {argument} to load()")
    info.context[_NEEDS].append(argument)


def build(spec: Any, context: Mapping[str, Any] | None) -> Parser:
    if not isinstance(spec, Mapping):
        raise SpecError(f"expected a mapping with a _type, found {excerpt(spec)}")
    options = _in_known_case(spec, {"_type", "_version"})
    key = options.pop("_type", None)
    if not isinstance(key, str):
        found = f"only the keys {excerpt(list(options))}" if key is None else excerpt(key)
        raise SpecError(f"expected a '_type' that names a parser, found {found}")
    cls = parser_class(key)
    options = _in_known_case(_migrated(cls, key, options), _option_names(cls))
    try:
        return cls.model_validate(options, context=context or {})
    except ValidationError as error:
        raise _first_fault(error, cls) from None


def dump(parser: Parser) -> dict[str, Any]:
    version = {"_version": parser._version} if parser._version > 1 else {}
    spec = {"_type": declared_type(parser), **version, **parser.spec_options()}
    check_size(spec)
    return spec


def dump_options(parser: Parser) -> dict[str, Any]:
    fields = type(parser).model_fields
    # pydantic would dump a child as its declared class, which is often the empty base.
    nested = {name for name, value in parser if name in fields and _holds_parser(value)}
    try:
        options = parser.model_dump(mode="json", by_alias=True, round_trip=True, exclude=nested)
    except ValueError as error:
        raise SpecError(f"{type(parser).__name__} has an option that is no data: {error}") from None
    for name, info in fields.items():
        if name in nested and not info.exclude:
            options[info.alias or name] = _dump_children(getattr(parser, name))
    return options


@dataclass(unsafe_hash=True)
class _Context:
    """Context as a cache key: equal when it holds the very same objects."""

    objects: dict[str, Any] = field(compare=False)
    identity: tuple[Any, ...] = ()

    def __post_init__(self) -> None:
        for name, value in list(self.objects.items()):
            if type(value) in (list, tuple):
                # The copy keeps each member alive, so its id is never reused.
                self.objects[name] = type(value)(value)
                self.identity += (name, tuple(map(id, value)))
            else:
                self.identity += (name, id(value))


@lru_cache(maxsize=_CACHE_SIZE)
def _load_cached(text: str, context: _Context) -> tuple[Parser, list[tuple[str, type]] | None]:
    """A parser and the classes in it, or None for those if it may not be shared."""
    parser = build(parse_json_spec(text), context.objects)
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
        return json.dumps(dict(spec) if isinstance(spec, Mapping) else spec, ensure_ascii=False)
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


def _first_fault(error: ValidationError, cls: ParserClass) -> SpecError:
    # A misspelt option also leaves the right one missing; the misspelling says more.
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    path, cause = fault["loc"], fault.get("ctx", {}).get("error")
    if isinstance(cause, SpecError):
        return SpecError(cause.reason, path + cause.path)
    if cause is not None:
        return SpecError(str(cause), path)
    if fault["type"] == "extra_forbidden" and len(path) == 1:
        return SpecError(f"unknown option; {did_you_mean(str(path[0]), _option_names(cls))}", path)
    if fault["type"] == "missing":
        return SpecError("this option is required", path)
    return SpecError(f"{fault['msg']}, found {excerpt(fault['input'])}", path)


def _members(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple) else []


def _holds_parser(value: Any) -> bool:
    return isinstance(value, BaseOutputParser) or any(map(_holds_parser, _members(value)))


def _family(value: Any) -> list[Parser]:
    if isinstance(value, BaseOutputParser):
        return [value, *_family(vars(value))]
    return [parser for member in _members(value) for parser in _family(member)]


def _dump_children(value: Any) -> Any:
    if isinstance(value, BaseOutputParser):
        return value.dict()
    if isinstance(value, Mapping):
        return {key: _dump_children(member) for key, member in value.items()}
    return [*map(_dump_children, value)] if isinstance(value, list | tuple) else value
