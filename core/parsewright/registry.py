"""Finds the class for a `_type`, and takes plugins that have no package."""

from collections import defaultdict
from functools import cache
from importlib.metadata import EntryPoint
from types import SimpleNamespace
from typing import Any

from parsewright import manager
from parsewright.base import BaseOutputParser, declared_type
from parsewright.errors import PluginError, SpecError, did_you_mean, excerpt
from parsewright.hooks import hookimpl
from parsewright.language import Language
from parsewright.models import ModelFamily
from parsewright.reply import Provider

ParserClass = type[BaseOutputParser[Any]]

_KINDS: dict[manager.Kind, type] = {
    "parsers": type,
    "languages": Language,
    "models": ModelFamily,
    "providers": Provider,
}
_registered: dict[str, ParserClass] = {}


def register[T](plugin: T) -> T:
    """Add a parser class, a language, a model family, a provider, or a module with hooks.

    What is registered is preferred to what is installed. Works as a class decorator.
    """
    label, hooked = excerpt(plugin, 120), _with_hooks(plugin)
    answers = {kind: manager.ask(hooked, kind, label) for kind in _KINDS}
    if all(answer is None for answer in answers.values()):
        raise PluginError(f"the plugin {label} has no hook that is marked @hookimpl")
    for kind, wanted in _KINDS.items():
        manager.checked(answers[kind] or [], wanted, label)
    classes = _by_key(answers.pop("parsers") or [], label)
    for key, cls in classes.items():
        # A notebook or a reloader may define the same class again.
        if _full_name(_registered.get(key, cls)) != _full_name(cls):
            rivals = f"{_full_name(_registered[key])} and {_full_name(cls)}"
            raise PluginError(f"{rivals} both claim the _type {key!r}; rename one of them")
    _registered.update(classes)
    if any(answers.values()):
        manager.note_registered(hooked, label)
    return plugin


def parser_types() -> dict[str, list[str]]:
    """Every `_type` with the packages that claim it. Imports no plugin."""
    packages = {key: [*map(manager.package_of, points)] for key, points in _installed().items()}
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
        rivals = " and ".join(map(manager.label_of, points))
        raise PluginError(
            f"{rivals} both claim the _type {key!r}; uninstall one, or import the one "
            "that you want and pass it to parsewright.register()"
        )
    label = manager.label_of(points[0])
    classes = manager.ask(_with_hooks(manager.load_plugin(points[0])), "parsers", label)
    if classes is None:
        raise manager.lacks_hook("parsers", label)
    provided = _by_key(classes, label)
    if key not in provided:
        raise PluginError(
            f"the plugin {label} has the entry point {key!r} but provides {sorted(provided)}; "
            "an entry point's name must be the parser's _type"
        )
    return provided[key]


@cache
def _installed() -> dict[str, list[EntryPoint]]:
    found = defaultdict(list)
    for point in manager.entry_points("parsers"):
        found[point.name].append(point)
    return dict(found)


def _with_hooks(plugin: object) -> object:
    for kind, wanted in _KINDS.items():
        if isinstance(plugin, wanted):
            return SimpleNamespace(**{f"parsewright_{kind}": hookimpl(lambda: [plugin])})
    return plugin


def _by_key(classes: list[Any], label: str) -> dict[str, ParserClass]:
    with manager.blaming(label):
        return {key: cls for cls in classes for key in _keys(cls)}


def _keys(cls: Any) -> tuple[str, ...]:
    if not (isinstance(cls, type) and issubclass(cls, BaseOutputParser)):
        raise TypeError(f"{cls!r} is not a subclass of BaseOutputParser")
    if unwritten := sorted(cls.__abstractmethods__):
        raise TypeError(f"{cls.__name__} does not define {' or '.join(unwritten)}")
    return (declared_type(cls), *vars(cls).get("_aliases", ()))


def _full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
