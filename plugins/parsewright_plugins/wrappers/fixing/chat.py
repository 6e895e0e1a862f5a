"""Continues a chat, so that a model which is asked again still sees its images."""

import inspect
from annotationlib import Format
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_TEXT_KINDS = ("text", "input_text", "output_text")


def messages_of(prompt: Any) -> list[Any] | None:
    messages = getattr(prompt, "messages", prompt)
    return list(messages) if isinstance(messages, list | tuple) else None


def takes_messages(llm: Any) -> bool:
    """Any model does but a text-completion one, and a function that says that it takes `str`."""
    if any(base.__name__ == "BaseLLM" for base in type(llm).__mro__):
        return False
    with suppress(TypeError, ValueError, StopIteration):
        # An annotation may name what is imported only for type checkers.
        signature = inspect.signature(
            getattr(llm, "invoke", llm), annotation_format=Format.FORWARDREF
        )
        return next(iter(signature.parameters.values())).annotation not in (str, "str")
    return True


def is_all_text(messages: list[Any]) -> bool:
    for message in messages:
        content = message[-1] if isinstance(message, tuple) else member(message, "content")
        blocks = content if isinstance(content, list) else []
        if member(message, "images") or not all(map(_is_text, blocks)):
            return False
    return True


def turn(role: str, text: str) -> dict[str, str]:
    # Some providers refuse a message with no text.
    return {"role": role, "content": text if text.strip() else "…"}


def member(source: Any, name: str) -> Any:
    return source.get(name) if isinstance(source, Mapping) else getattr(source, name, None)


def _is_text(block: Any) -> bool:
    return isinstance(block, str) or member(block, "type") in _TEXT_KINDS
