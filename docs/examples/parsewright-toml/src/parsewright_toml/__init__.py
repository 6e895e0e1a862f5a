"""Reads TOML as a typed value."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, ClassVar

from parsewright import OutputParserException, hookimpl
from parsewright.text import Answer, Block, Candidate, Rank, blocks, label_rank
from parsewright_kit.scalar import Scalar
from parsewright_kit.typed import Outline, TypedParser

_FIRST_LINE = re.compile(r"""(?m)^[ \t]*+(?:\[|[\w."'-][\w."' -]*=)""")


class TomlOutputParser[T](TypedParser[T]):
    """TOML as an instance of a pydantic model."""

    _type: ClassVar[str] = "toml"
    _syntax: ClassVar[str] = "TOML"

    def candidates(self, answer: Answer) -> Iterator[Candidate]:
        for block in blocks(answer.text):
            first = _FIRST_LINE.search(answer.text, block.start, block.end)
            if first and (block.language or "toml").lower() == "toml":
                yield _read(answer.text, block, first.start())

    def sketch(self, outline: Outline) -> str:
        return "\n".join(_table(outline, ()))


def _read(text: str, block: Block, first_line: int) -> Candidate:
    if block.language is None:
        start, rank = first_line, label_rank(text, first_line, Rank.PROSE)
    else:
        start, rank = block.start, label_rank(text, block.opened_at, Rank.FENCED)
    found = Candidate(start, block.end, rank=rank)
    try:
        found.value = tomllib.loads(text[start : block.end], parse_float=Scalar.number)
    except ValueError as error:
        found.error = OutputParserException(f"not valid TOML: {error}", offset=start)
    return found


def _table(record: Outline, path: tuple[str, ...]) -> Iterator[str]:
    """A table's own keys, and then the tables inside it."""
    inner: list[str] = []
    for field in record.parts:
        is_bare = re.fullmatch(r"[A-Za-z0-9_-]+", field.key)
        key = field.key if is_bare else json.dumps(field.key, ensure_ascii=False)
        given = field.without_null
        item = given.parts[0] if given.kind == "list" else given
        if item.kind == "record":
            header = ("[{}]" if item is given else "[[{}]]").format(".".join([*path, key]))
            inner += [header + field.comment(" # "), *_table(item, (*path, key))]
        else:
            yield f"{key} = {given.inline}{field.comment(' # ')}"
    yield from inner


@hookimpl
def parsewright_parsers() -> list[type[TomlOutputParser[Any]]]:
    return [TomlOutputParser]
