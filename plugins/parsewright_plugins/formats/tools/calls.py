"""Finds tool calls: in a provider's message, or between tags in the text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from parsewright import NOTHING, Mend, OutputParserException, ToolCall, TruncatedReplyError
from parsewright.errors import excerpt
from parsewright.language import WordPattern
from parsewright.text import Answer, Candidate
from parsewright_kit.json import JsonReader, read_json
from parsewright_kit.scalar import plain
from parsewright_plugins.formats.tools.tags import any_closer, any_opener, call_tags

# A tag that a sentence only names opens no call.
_OPENING = WordPattern(
    lambda: rf"(?P<tag>{any_opener()})(?![` \t]*+(?:[:tag_names:]|`))\s*+(?:```\w*+\s*+)?"
)
_CLOSING = WordPattern(lambda: rf"[\s}}\]]*+(?:```\s*+)?(?:{any_closer()}|(?={any_opener()})|\Z)")
_STRAY = WordPattern(
    lambda: "|".join(
        rf"[}}\]]\s*+{re.escape(closer[:-1])}|{re.escape(opener[:-1])}\s++\w"
        for opener, closer in call_tags().items()
    )
)
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")


class Call(NamedTuple):
    name: str
    id: str | None
    arguments: Candidate


def find_calls(answer: Answer, *, exact: bool) -> list[Call]:
    given = getattr(answer.reply, "tool_calls", ())
    calls = [_from_message(call, answer, exact) for call in given] or list(_in_text(answer, exact))
    if not calls:
        raise answer.lacks("a tool call")
    return calls


def _from_message(call: ToolCall, answer: Answer, exact: bool) -> Call:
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
    return _checked(call.name, call.id, Candidate(0, 0, arguments, mends=mends), exact)


def _in_text(answer: Answer, exact: bool) -> Iterator[Call]:
    text, position = answer.text, 0
    while opening := _OPENING.search(text, position):
        _refuse_stray_tag(text, position, opening.start())
        start, closer = opening.end(), call_tags()["".join(opening["tag"].split())]
        reader = JsonReader(text, start, exact=exact, explaining=answer.explaining, fence=closer)
        value = reader.read(has_stopped=answer.ending == "stopped")
        closing = _CLOSING.match(text, reader.position)
        if closing is None:
            reason = f"expected {closer}, found {excerpt(text[reader.position :][:60])}"
            raise OutputParserException(reason, offset=reader.position)
        for entry in value if isinstance(value, list) and value else [value]:
            name, arguments = name_and_arguments(entry)
            candidate = Candidate(start, reader.position, arguments, mends=reader.mends)
            yield _checked(name, entry.get("id") if name else None, candidate, exact)
        position = closing.end()
    _refuse_stray_tag(text, position, len(text))
    if text.rstrip().endswith(
        tuple(tag[:size] for tag in call_tags() for size in range(3, len(tag)))
    ):
        raise TruncatedReplyError("the reply is cut off inside a tag", offset=len(text))


def _refuse_stray_tag(text: str, start: int, end: int) -> None:
    if stray := _STRAY.search(text, start, end):
        reason = "expected each call between an opening and a closing tag"
        raise OutputParserException(reason, offset=stray.start())


def name_and_arguments(entry: Any) -> tuple[Any, Any]:
    if not isinstance(entry, dict):
        return None, None
    if isinstance(entry.get("function"), dict):
        entry = entry["function"]
    rest = {key: value for key, value in entry.items() if key not in ("name", "id", "type")}
    is_wrapped = len(rest) == 1 and next(iter(rest)) in _ARGUMENT_KEYS
    return entry.get("name"), next(iter(rest.values())) if is_wrapped else NOTHING if rest else {}


def _checked(name: Any, call_id: Any, arguments: Candidate, exact: bool) -> Call:
    offset = arguments.start if arguments.end else None
    if not (isinstance(name, str) and name):
        raise OutputParserException('expected a tool call with a "name"', offset=offset)
    if isinstance(arguments.value, str):
        arguments.value = read_json(arguments.value.strip() or "{}", exact=exact)
    if not isinstance(arguments.value, dict):
        reason = f'expected one JSON object as the "arguments" of {excerpt(name)}'
        raise OutputParserException(reason, offset=offset)
    return Call(name, plain(call_id), arguments)
