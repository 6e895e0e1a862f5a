"""The one plugin manager. It imports a plugin only when something that it provides is needed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, cast

import pluggy

from parsewright import hooks
from parsewright.errors import PluginError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint, EntryPoints

__all__ = ["Derived", "from_plugins"]

Kind = Literal["parsers", "languages", "models", "providers"]

_manager = pluggy.PluginManager("parsewright")
_manager.add_hookspecs(hooks)
_lock = threading.RLock()
_registered: dict[int, str] = {}
"""A label for each plugin that was passed to `register()`, by its id."""
_on_change: list[Callable[[], None]] = []


def on_change(forget: Callable[[], None]) -> None:
    """Have something that was derived from plugins forgotten when one is registered."""
    _on_change.append(forget)


def from_plugins[**P, T](derive: Callable[P, T]) -> Callable[P, T]:
    """Cache a function until the next plugin is registered."""
    cached = cache(derive)
    on_change(cached.cache_clear)
    return cast("Callable[P, T]", cached)


class Derived[T]:
    """The same for one value, which is read several times as quickly as a cached call."""

    __slots__ = ("_derive", "value")
    value: T

    def __init__(self, derive: Callable[[], T]) -> None:
        self._derive = derive
        on_change(self._forget)

    def __getattr__(self, name: str) -> T:
        if name != "value":
            raise AttributeError(name)
        self.value = value = self._derive()
        return value

    def _forget(self) -> None:
        with suppress(AttributeError):
            del self.value


def forget_derived() -> None:
    for forget in _on_change:
        forget()


@cache
def _all_entry_points() -> EntryPoints:
    from importlib.metadata import EntryPoints, distributions

    # A package that is on the path twice counts once.
    found = [point for each in distributions() for point in each.entry_points]
    ours = [point for point in found if point.group.startswith("parsewright.")]
    return EntryPoints(
        {(point.group, point.name, label_of(point)): point for point in ours}.values()
    )


def entry_points(kind: Kind) -> list[EntryPoint]:
    return sorted(_all_entry_points().select(group=f"parsewright.{kind}"), key=lambda p: p.name)


def package_of(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def label_of(point: EntryPoint) -> str:
    return f"{package_of(point)} ({point.value})"


@contextmanager
def blaming(label: str) -> Iterator[None]:
    """Turn whatever goes wrong into an error that names the plugin."""
    try:
        yield
    except PluginError:
        raise
    except Exception as error:
        raise PluginError(f"the plugin {label} is broken: {error}") from error


def load_plugin(point: EntryPoint) -> object:
    try:
        return point.load()
    except (Exception, SystemExit) as error:
        raise PluginError(f"the plugin {label_of(point)} failed to import: {error!r}") from error


def plug_in(plugin: object, label: str) -> None:
    with _lock, blaming(label):
        if _manager.is_registered(plugin):
            return
        try:
            _manager.register(plugin, f"{label} #{id(plugin)}")
            _manager.check_pending()
        except pluggy.PluginValidationError:
            _manager.unregister(plugin)
            raise


def note_registered(plugin: object, label: str) -> None:
    _registered[id(plugin)] = label
    forget_derived()


def ask(plugin: object, kind: Kind, label: str) -> list[Any] | None:
    """What one plugin provides, or None if it lacks the hook."""
    plug_in(plugin, label)
    with blaming(label):
        own = [each for each in _implementations(kind) if each.plugin is plugin]
        return [*cast("Any", own[0].function())] if own else None


def provided[T](kind: Kind, wanted: type[T]) -> list[T]:
    """All that installed and registered plugins provide, in pluggy's order: the latest first.

    A broken one raises, since reading on without its words or markers could give a wrong value.
    """
    labels = {}
    for point in entry_points(kind):
        plugin = load_plugin(point)
        plug_in(plugin, label := label_of(point))
        if all(each.plugin is not plugin for each in _implementations(kind)):
            raise lacks_hook(kind, label)
        labels[id(plugin)] = label
    labels |= _registered
    found: list[T] = []
    # Installed plugins are imported late, so they may be newer than registered ones.
    in_order = sorted(
        (each for each in reversed(_implementations(kind)) if id(each.plugin) in labels),
        key=lambda each: (each.trylast - each.tryfirst, id(each.plugin) not in _registered),
    )
    for each in in_order:
        label = labels[id(each.plugin)]
        found += checked(ask(each.plugin, kind, label) or [], wanted, label)
    return found


def checked[T](things: list[Any], wanted: type[T], label: str) -> list[T]:
    for thing in things:
        if not isinstance(thing, wanted):
            raise PluginError(f"the plugin {label} is broken: {thing!r} is no {wanted.__name__}")
    return things


def lacks_hook(kind: Kind, label: str) -> PluginError:
    return PluginError(
        f"the plugin {label} has no parsewright_{kind} hook that is marked @hookimpl"
    )


def _implementations(kind: Kind) -> list[pluggy.HookImpl]:
    return list(getattr(_manager.hook, f"parsewright_{kind}").get_hookimpls())
