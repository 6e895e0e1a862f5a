"""What a model is told when it is asked again."""

import json
from string import Formatter
from typing import Any

from parsewright import Attempt, ToolCall
from parsewright.errors import did_you_mean, excerpt
from parsewright_plugins.wrappers.fixing.chat import member

VARIABLES = ("instructions", "completion", "error", "prompt")


def variables_in(template: str) -> set[str]:
    """The variables that a template uses. Only bare names pass, so a spec can reach no object."""
    names = set()
    for _, name, layout, conversion in Formatter().parse(template):
        if name is None:
            continue
        if name not in VARIABLES:
            raise ValueError(
                f"unknown variable {excerpt(name)} (a literal brace is written twice); "
                + did_you_mean(name, VARIABLES)
            )
        if layout or conversion:
            raise ValueError(f"write the variable as {{{name}}}, with nothing after its name")
        names.add(name)
    return names


def template_text(template: Any) -> str:
    """A LangChain prompt template of any kind, as a format string."""
    text: str = template.format(**{name: f"\0{name}\0" for name in template.input_variables})
    text = text.replace("{", "{{").replace("}", "}}")
    for name in template.input_variables:
        text = text.replace(f"\0{name}\0", f"{{{name}}}")
    return text


def completion_text(reply: str) -> str:
    """A reply with its tool calls written out, in a form that the tool parsers read."""
    calls = map(_call_text, getattr(reply, "tool_calls", ()))
    return "\n".join(filter(None, [str(reply), *calls]))


def _call_text(call: ToolCall) -> str:
    name, arguments = json.dumps(call.name, ensure_ascii=False), call.arguments or {}
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False, default=str)
    return f'<tool_call>{{"name": {name}, "arguments": {arguments}}}</tool_call>'


def prompt_text(prompt: Any) -> str:
    """A string, a list of messages, or anything with `to_string()`, as text."""
    if isinstance(prompt, str):
        return prompt
    if hasattr(prompt, "to_string"):
        return str(prompt.to_string())
    if isinstance(prompt, list | tuple):
        return "\n".join(map(_message_text, prompt))
    raise TypeError(
        f"expected a prompt: a string, a list of messages or an object with to_string(), "
        f"found {excerpt(prompt)}"
    )


def _message_text(message: Any) -> str:
    match message:
        case str():
            return message
        case (role, content):
            pass
        case _:
            role = member(message, "role") or member(message, "type")
            content = member(message, "content")
    blocks = content if isinstance(content, list) else [content or ""]
    return f"{role}: " + "\n".join(map(_block_text, blocks))


def _block_text(block: Any) -> str:
    if isinstance(block, str):
        return block
    return str(member(block, "text") or f"[{member(block, 'type')}]")


def failures_text(attempts: list[Attempt], *, with_errors: bool) -> str:
    return "\n".join(
        f"{number}. {excerpt(reply, 1000)}" + (f": {error}" if with_errors else "")
        for number, (reply, error) in enumerate(attempts, 1)
    )
