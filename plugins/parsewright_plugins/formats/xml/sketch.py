"""A type's outline as XML, for format instructions."""

from collections.abc import Iterator
from dataclasses import replace

from parsewright_kit.typed import Outline


def sketch_lines(outline: Outline, repeat: str, indent: str = "") -> Iterator[str]:
    """`repeat` is the note for a tag that stands once for each item of a list."""
    given, tag = outline.without_null, outline.key
    comment = f" <!-- {outline.notes} -->" if outline.notes and indent else ""
    if given.kind == "list" and indent:
        notes = "; ".join(filter(None, [outline.notes, repeat]))
        yield from sketch_lines(replace(given.parts[0], key=tag, notes=notes), repeat, indent)
    elif given.kind in ("list", "record"):
        yield f"{indent}<{tag}>{comment}"
        for child in (
            given.parts if given.kind == "record" else [replace(given, key="item", notes="")]
        ):
            yield from sketch_lines(child, repeat, indent + "  ")
        yield f"{indent}</{tag}>"
    else:
        yield f"{indent}<{tag}>{outline.inline}</{tag}>{comment}"
