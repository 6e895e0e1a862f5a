"""A short answer that was written as JSON."""

import json
import re
from typing import Any

from parsewright import NOTHING, OutputParserException
from parsewright.errors import excerpt
from parsewright.language import WordPattern
from parsewright.text import Answer, blocks, choose
from parsewright_kit.json import find_json, read_json
from parsewright_kit.native import WRAPPER_KEY
from parsewright_kit.scalar import Scalar

# The keys that are labels, the strongest first.
_LABELS = [
    WordPattern(r"[:final:] ?[:answer verdicts scores topics:]|[:overall:] ?[:scores topics:]?"),
    WordPattern(r"(?:[:qualifiers:] ?)?[:answer verdicts scores:]"),
    WordPattern(r"(?:[:qualifiers:] ?)?[:topics option_names:]"),
]
_OPENS_OBJECT = re.compile(r"""\{\s*+["']""")
_FAILURE = WordPattern("[:failures:]")


def text_in_json(answer: Answer, text: str, label: str | None) -> Any:
    """The text of a reply that is a JSON string, or of an object's answer. Otherwise NOTHING."""
    if text.startswith('"') and "\\" in text and isinstance(value := read_json(text), str):
        return value
    if not (_OPENS_OBJECT.search(text) and any(map(_is_object, _contents(text)))):
        return NOTHING
    data = choose(answer, find_json(answer, exact=True), "JSON").value
    if not isinstance(data, dict):
        return NOTHING
    names = {key: key.replace("_", " ").casefold() for key in data}
    if label is not None and list(data) != [WRAPPER_KEY]:
        keys = [key for key in data if names[key] == label.replace("_", " ").casefold()]
    elif any(_FAILURE.fullmatch(names[key]) and data[key] for key in data):
        keys = []
    elif len(data) == 1:
        keys = list(data)
    else:
        tiers = ([key for key in data if each.fullmatch(names[key])] for each in _LABELS)
        keys = next(filter(None, tiers), [])
    if len(keys) != 1 or isinstance(data[keys[0]], dict | list):
        reason = f"expected one key that names the answer, found {excerpt(list(data))}"
        raise OutputParserException(reason, offset=answer.text.find("{"))
    value = data[keys[0]]
    return (
        value.text
        if isinstance(value, Scalar)
        else value
        if isinstance(value, str)
        else json.dumps(value)
    )


def _contents(text: str) -> list[str]:
    """What is fenced, or else the text from its first line that opens with a brace."""
    fenced = [text[block.start : block.end] for block in blocks(text) if block.language is not None]
    return fenced or [text if text[0] == "{" else text[text.find("\n{") + 1 :]]


def _is_object(text: str) -> bool:
    return _OPENS_OBJECT.match(text.lstrip()) is not None
