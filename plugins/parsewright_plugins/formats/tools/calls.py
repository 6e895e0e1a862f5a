"""A tool call, and those that a provider's message holds."""

import json
from typing import Any, NamedTuple

from parsewright import NOTHING, Mend, OutputParserException, ToolCall
from parsewright.errors import excerpt
from parsewright.text import Answer, Candidate
from parsewright_kit.json import JsonReader, read_json
from parsewright_kit.scalar import plain

_NAME_KEYS = ("name", "tool_name")
_ID_KEYS = ("id", "tool_call_id")
_OTHER_KEYS = {*_NAME_KEYS, *_ID_KEYS, "type"}
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")


class Call(NamedTuple):
    name: str
    id: str | None
    arguments: Candidate


def from_message(call: ToolCall, answer: Answer, *, exact: bool) -> Call:
    arguments, mends = call.arguments, []
    if not (isinstance(arguments, str) and arguments.strip()):
        # Decoded arguments no longer show whether they were complete.
        answer.require_ending()
    else:
        reader = JsonReader(arguments.strip(), exact=exact, explaining=answer.explaining)
        try:
            arguments = reader.read(has_stopped=answer.ending == "stopped")
            if reader.text[reader.position :].strip("}] \n"):
                raise OutputParserException("expected one JSON object, found more after it")
        except OutputParserException as error:
            error.args = (f"in the arguments of {excerpt(call.name)}: {error.reason}",)
            error.offset, error.observation = None, call.arguments
            raise
        mends = [Mend(mend.name, 0) for mend in reader.mends]
    return checked(call.name, call.id, Candidate(0, 0, arguments, mends=mends), exact=exact)


def parts_of(entry: Any) -> tuple[Any, Any, Any]:
    """The name, id and arguments of a call that is written as one JSON object."""
    if not isinstance(entry, dict):
        return None, None, None
    call_id = next(filter(None, map(entry.get, _ID_KEYS)), None)
    if isinstance(entry.get("function"), dict):
        entry = entry["function"]
    name = next(filter(None, map(entry.get, _NAME_KEYS)), None)
    rest = [(key, value) for key, value in entry.items() if key not in _OTHER_KEYS]
    if len(rest) != 1:
        return name, call_id, NOTHING if rest else {}
    [(key, value)] = rest
    if key in _ARGUMENT_KEYS:
        return name, call_id, value
    is_keyed_by_name = len(entry) == 1 and isinstance(value, dict)
    return (key, None, value) if is_keyed_by_name else (name, call_id, NOTHING)


def is_plainly_a_call(entry: Any) -> bool:
    """Whether JSON with no marker around it is more than data that happens to have a name."""
    name, _, arguments = parts_of(entry)
    if not isinstance(name, str) or arguments is NOTHING:
        return False
    return "function" in entry or any(key in entry for key in _ARGUMENT_KEYS)


def checked(name: Any, call_id: Any, arguments: Candidate, *, exact: bool) -> Call:
    offset = arguments.start if arguments.end else None
    if not (isinstance(name, str) and name):
        raise OutputParserException('expected a tool call with a "name"', offset=offset)
    if isinstance(arguments.value, str):
        arguments.value = read_json(arguments.value.strip() or "{}", exact=exact)
    if not isinstance(arguments.value, dict):
        reason = f'expected one JSON object as the "arguments" of {excerpt(name)}'
        raise OutputParserException(reason, offset=offset)
    return Call(name, plain(call_id), arguments)


def schema_of_a_call(tools: dict[str, Any]) -> dict[str, Any]:
    """A call to any of these tools, as JSON. Each tool's schema is one of the definitions."""
    definitions, calls = {}, []
    for number, (name, schema) in enumerate(tools.items()):
        place = f"#/$defs/tool{number}"
        definitions[f"tool{number}"] = json.loads(
            json.dumps(schema).replace('"$ref": "#', f'"$ref": "{place}')
        )
        properties = {"name": {"const": name}, "arguments": {"$ref": place}}
        calls.append({"type": "object", "properties": properties, "required": [*properties]})
    return {"anyOf": calls, "$defs": definitions}
