"""YAML replies, as a typed value."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, overload

from parsewright import hookimpl
from parsewright.text import Answer, Candidate
from parsewright_kit.typed import Outline, TypedParser
from parsewright_plugins.formats.yaml.find import YamlFinder


class YamlOutputParser[T = Any](TypedParser[T]):
    """YAML as an instance of a pydantic model. Each scalar is read by its field's type."""

    _type: ClassVar[str] = "yaml"
    _syntax: ClassVar[str] = "YAML"
    _request: ClassVar[str] = "yaml"

    if TYPE_CHECKING:

        @overload
        def __init__(self, *, pydantic_object: type[T], **options: Any) -> None: ...
        @overload
        def __init__(self: YamlOutputParser[Any], **options: Any) -> None: ...
        def __init__(self, **options: Any) -> None: ...

    def candidates(self, answer: Answer) -> Iterable[Candidate]:
        return YamlFinder(answer.unframed(), self.fitter).candidates()

    def sketch(self, outline: Outline) -> str:
        return "\n".join(_lines(outline, ""))


def _lines(outline: Outline, indent: str) -> Iterator[str]:
    given = outline.without_null
    if given.kind == "list":
        first, *rest = _lines(given.parts[0], indent + "  ")
        yield from [f"{indent}- {first.lstrip()}", *rest]
    elif given.kind == "record":
        for field in given.parts:
            key = (
                field.key if field.key.isidentifier() else json.dumps(field.key, ensure_ascii=False)
            )
            is_block = field.without_null.kind in ("list", "record")
            yield f"{indent}{key}:{'' if is_block else ' ' + field.inline}{field.comment(' # ')}"
            yield from _lines(field, indent + "  ") if is_block else ()
    else:
        yield indent + outline.inline


@hookimpl
def parsewright_parsers() -> list[type[YamlOutputParser[Any]]]:
    return [YamlOutputParser]
