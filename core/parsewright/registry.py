"""Finds the class for a `_type`, importing only the plugin that provides it."""

import threading
from collections import defaultdict
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from types import SimpleNamespace
from typing import Any

import pluggy

from parsewright import hooks
from parsewright.base import BaseOutputParser, declared_type
from parsewright.errors import PluginError, SpecError, did_you_mean, excerpt

GROUP = "parsewright.parsers"

ParserClass = type[BaseOutputParser[Any]]

_manager = pluggy.PluginManager("parsewright")
_manager.add_hookspecs(hooks)
_lock = threading.RLock()
_registered: dict[str, ParserClass] = {}


def register(plugin: Any) -> Any:
    """Make a parser class, or a module with the hook, loadable without a package.

    A registered class is preferred to an installed one. Works as a class decorator.
    """
    provided = _ask(_as_plugin(plugin), repr(plugin))
    for key, cls in provided.items():
        # A notebook or a reloader may define the same class again.
        if _full_name(_registered.get(key, cls)) != _full_name(cls):
            rivals = f"{_full_name(_registered[key])} and {_full_name(cls)}"
            raise PluginError(f"{rivals} both claim the _type {key!r}; rename one of them")
    _registered.update(provided)
    return plugin


def parser_types() -> dict[str, list[str]]:
    """Every `_type` with the packages that claim it. Imports no plugin."""
    packages = {key: [_package(point) for point in points] for key, points in _installed().items()}
    packages.update({key: [cls.__module__] for key, cls in _registered.items()})
    return dict(sorted(packages.items()))


def parser_class(key: str) -> ParserClass:
    """The class that a `_type` selects."""
    return _registered.get(key) or _installed_class(key)


@cache
def _installed_class(key: str) -> ParserClass:
    points = _installed().get(key)
    if not points:
        known = parser_types()
        if len(alike := [name for name in known if name.lower() == key.lower()]) == 1:
            return parser_class(alike[0])
        hint = did_you_mean(key.removesuffix("OutputParser"), known)
        raise SpecError(f"unknown parser type {excerpt(key)}; {hint}")
    if len(points) > 1:
        rivals = " and ".join(f"{_package(point)} ({point.value})" for point in points)
        raise PluginError(
            f"{rivals} both claim the _type {key!r}; uninstall one, or import the one "
            "that you want and pass it to parsewright.register()"
        )
    label = f"{_package(points[0])} ({points[0].value})"
    try:
        plugin = points[0].load()
    except (Exception, SystemExit) as error:
        raise PluginError(f"the plugin {label} failed to import: {error!r}") from error
    provided = _ask(_as_plugin(plugin), label)
    if key not in provided:
        raise PluginError(
            f"the plugin {label} has the entry point {key!r} but provides {sorted(provided)}; "
            "an entry point's name must be the parser's _type"
        )
    return provided[key]


@cache
def _installed() -> dict[str, list[EntryPoint]]:
    found = defaultdict(list)
    for point in entry_points(group=GROUP):
        found[point.name].append(point)
    return dict(found)


def _as_plugin(plugin: Any) -> object:
    if isinstance(plugin, type):
        return SimpleNamespace(parsewright_parsers=hooks.hookimpl(lambda: [plugin]))
    return plugin


def _ask(plugin: object, label: str) -> dict[str, ParserClass]:
    """Call one plugin's hook, and key its classes by `_type` and aliases."""
    try:
        with _lock:
            _manager.register(plugin, label)
            try:
                answers = _manager.hook.parsewright_parsers()
            finally:
                _manager.unregister(name=label)
        if not answers:
            raise TypeError("no parsewright_parsers hook, marked @hookimpl, returned any classes")
        return {key: cls for cls in answers[0] for key in _keys(cls)}
    except Exception as error:
        raise PluginError(f"the plugin {label} is broken: {error}") from error


def _keys(cls: Any) -> tuple[str, ...]:
    if not (isinstance(cls, type) and issubclass(cls, BaseOutputParser)):
        raise TypeError(f"{cls!r} is not a subclass of BaseOutputParser")
    if unwritten := sorted(cls.__abstractmethods__):
        raise TypeError(f"{cls.__name__} does not define {' or '.join(unwritten)}")
    return (declared_type(cls), *vars(cls).get("_aliases", ()))


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def _full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
