"""Lists and dicts that cannot change, so that a parser can be shared."""

import copy
from typing import Any, NoReturn


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise TypeError("a parser's options cannot change; use model_copy(update=...)")


class FrozenList(list[Any]):
    """Equal to a list. A copy of it is a plain one."""

    __slots__ = ()
    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)

    def __copy__(self) -> list[Any]:
        return list(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> list[Any]:
        return copy.deepcopy(list(self), memo)


class FrozenDict(dict[Any, Any]):
    """Equal to a dict. A copy of it is a plain one."""

    __slots__ = ()
    update = setdefault = pop = popitem = clear = _refuse
    __setitem__ = __delitem__ = __ior__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)

    def __copy__(self) -> dict[Any, Any]:
        return dict(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> dict[Any, Any]:
        return copy.deepcopy(dict(self), memo)


def frozen(value: Any) -> Any:
    kind = type(value)
    if kind is dict:
        return FrozenDict(zip(value, map(frozen, value.values()), strict=True))
    if kind is list:
        return FrozenList(map(frozen, value))
    if kind is tuple:
        return tuple(map(frozen, value))
    return frozenset(value) if kind is set else value
