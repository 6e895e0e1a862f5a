"""Labelled lines or headed sections, as the fields of a model."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, ClassVar, overload

from parsewright import AmbiguousReplyError, OutputParserException, hookimpl
from parsewright.errors import excerpt
from parsewright.text import Answer, Candidate, blocks, is_same, retractions, words
from parsewright_kit.scalar import plain
from parsewright_kit.typed import Outline, TypedParser

_NAME = r"[^\W\d][\w /'-]{0,60}+"
_LABEL = re.compile(
    rf"(?m)^(?:[ \t]*+\[\[ ?##[ ]?(?P<framed>{_NAME})##[ ]?\]\]"
    rf"| {{0,3}}(?:#++ ++|[-*•] ++|\d++[.)] ++)?(?P<bold>\*\*|__)?(?P<name>{_NAME})"
    r"(?:\([^()\n]{1,40}\))?(?(bold)(?:(?P=bold) ?[:：]|[:：](?P=bold)"
    r"|[:：](?=.*(?P=bold)\s*$))|[:：](?!//))"
    rf"|(?:#++ ++\**+|\*\*)(?P<heading>{_NAME})\**+[ \t\r]*+$"
    r"|(?P<fence>[ \t]*+```).*)"
)
_INLINE_LABEL = re.compile(r"[,;|，；.] ?\**+(\w[\w ]{0,40}+)\**+[:：]")
_PLACEHOLDER = re.compile(r"<(?:string|integer|number|boolean)(?:[; ].*)?>")
_RULE = re.compile(r"\s*+(?:-{3,}|\*{3,})?\s*+")


class FieldsOutputParser[T = Any](TypedParser[T]):
    """Reads `Key: value` lines, headed sections or `[[ ## key ## ]]` into `pydantic_object`."""

    _type: ClassVar[str] = "fields"
    _syntax: ClassVar[str] = "labelled lines"

    if TYPE_CHECKING:

        @overload
        def __init__(self, *, pydantic_object: type[T], **options: Any) -> None: ...
        @overload
        def __init__(self: FieldsOutputParser[Any], **options: Any) -> None: ...
        def __init__(self, **options: Any) -> None: ...

    def candidates(self, answer: Answer) -> Iterable[Candidate]:
        answer = answer.unframed()
        parts = blocks(answer.text)
        start, end = (parts[0].start, parts[0].end) if len(parts) == 1 else (0, len(answer.text))
        labels = list(self._labels(answer.text, start, end))
        for part in () if labels else parts:
            if labels := list(self._labels(answer.text, part.start, part.end)):
                end = part.end
                break
        data: dict[str, Any] = {}
        offsets: dict[str | int, int] = {}
        for label, following in zip_longest(labels, labels[1:]):
            if key := self.fitter.key_for(_name(label)):
                value = self._value(
                    key, answer.text, label, following.start() if following else end
                )
                if not is_same(plain(data.setdefault(key, value)), plain(value)):
                    reason = f"{excerpt(key)} is given twice, with different values"
                    raise AmbiguousReplyError(reason, offset=label.start(), path=(key,))
                offsets[key] = label.end()
        if data:
            start = labels[0].start()
            self._refuse_swallowed_labels(answer.text, start, end, data)
            yield Candidate(
                start, end, data, locate=lambda path: offsets.get((*path, "")[0], start)
            )

    def _labels(self, text: str, start: int, end: int) -> Iterator[re.Match[str]]:
        is_fenced = False
        is_framed = text.find("[[ ##", start, end) >= 0
        for found in _LABEL.finditer(text, start, end):
            if found["fence"]:
                is_fenced ^= found[0].count("```") % 2 == 1
            elif found["framed"] or not (
                is_fenced or is_framed or not self.fitter.key_for(_name(found))
            ):
                yield found

    def _value(self, key: str, text: str, label: re.Match[str], end: int) -> Any:
        lines = text[label.end() : end].replace("\r\n", "\n").strip().split("\n")
        while len(lines) > 1 and (_RULE.fullmatch(lines[-1]) or _is_sign_off(lines)):
            lines.pop()
        if label["bold"] and label[0].count(label["bold"]) == 1:
            lines[0] = lines[0].rstrip().removesuffix(label["bold"])
        try:
            _refuse_doubts(lines, label, is_text=self.fitter.is_text_field(key))
            return self.fitter.data_for(key, "\n".join(lines).rstrip(), self.language)
        except OutputParserException as error:
            error.args, error.offset, error.path = (f"{key}: {error.reason}",), label.end(), (key,)
            raise

    def _refuse_swallowed_labels(
        self, text: str, start: int, end: int, data: dict[str, Any]
    ) -> None:
        """A field must not get its default because its label was taken for part of a value."""
        names = [
            (_name(found), found) for found in _LABEL.finditer(text, 0, end) if not found["fence"]
        ]
        inline = _INLINE_LABEL.finditer(text, start, end)
        names += [(found[1], found) for found in inline if self.fitter.key_for(found[1])]
        for name, found in names:
            absent = self.fitter.keys_like(name) - data.keys()
            if absent and self.fitter.key_for(name) not in data:
                reason = f"{excerpt(name)} may be the label of {excerpt(min(absent))}"
                raise AmbiguousReplyError(reason, offset=found.start())

    def sketch(self, outline: Outline) -> str:
        return "\n".join(
            f"{field.key}: <{'; '.join(filter(None, [field.inline, field.notes]))}>"
            for field in outline.parts
        )

    def get_format_instructions(self) -> str:
        outline = self.outline(self.language)
        return (
            f"{outline.notes}\n{self.wording('regex.lines', lines=self.sketch(outline))}".lstrip()
        )


def _name(label: re.Match[str]) -> str:
    return (label["framed"] or label["name"] or label["heading"]).strip()


def _refuse_doubts(lines: list[str], label: re.Match[str], *, is_text: bool) -> None:
    if _PLACEHOLDER.fullmatch(lines[0]):
        raise OutputParserException("expected a value, found the instructions' own words")
    if not is_text and any(map(retractions.RETRACTION.match, lines[1:])):
        raise AmbiguousReplyError("the reply takes this value back")
    if not is_text or len(lines) < 2:
        return
    # After a finished sentence, a line such as "Note: …" goes on with the text.
    other = _LABEL.match(lines[1]) if label["name"] and lines[0][-1:].isalnum() else None
    is_unmarked = lines[1][:1].isalpha() or lines[1].startswith("**")
    if other and other["name"] and other["bold"] == label["bold"] and is_unmarked:
        raise AmbiguousReplyError(f"{excerpt(lines[1])} may be more of it, or another field")
    if len(lines) == 3 and not lines[1].strip() and lines[2].endswith(("?", "？")):
        raise AmbiguousReplyError(f"{excerpt(lines[2])} may be more of it, or meant for the reader")


def _is_sign_off(lines: list[str]) -> bool:
    """Whether the last line takes leave, or is a label that a stop string left empty."""
    label = _LABEL.fullmatch(lines[-1].rstrip())
    if label and label["name"] and label["name"].isalpha() and label["name"].istitle():
        return True
    return not lines[-2].strip() and words.SIGN_OFF.match(lines[-1]) is not None


@hookimpl
def parsewright_parsers() -> list[type[FieldsOutputParser]]:
    return [FieldsOutputParser]
