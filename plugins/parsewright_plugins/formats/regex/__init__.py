"""Parsers that read a reply with the user's own regular expression."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar, Self

import regex
from pydantic import Field, field_serializer, field_validator, model_validator

from parsewright import AnswerParser, Explanation, Mend, OutputParserException, SpecError, hookimpl
from parsewright.errors import did_you_mean, excerpt
from parsewright.text import Answer, Candidate, Rank, answer_spans, choose, label_rank
from parsewright_kit.patterns import compile_pattern, find_all
from parsewright_plugins.formats.regex.labels import LabelledValues

# LangChain's default. Taken literally it would cut "3.14" and "don't" short without a word,
# so it stands for "all that follows the label".
_WHOLE_VALUE = r"{}:\s?([^.'\n']*)\.?"


class _Subject:
    """What a pattern sees: the reply less its reasoning, with CRLF as LF unless it asks for CR."""

    def __init__(self, reply: str, pattern: str) -> None:
        self._reply = reply
        self._spans = answer_spans(reply, lambda tag: f"{tag}>" in pattern)
        self._drops_cr = "\r" not in pattern and r"\r" not in pattern
        self.text = "".join(self._visible(*span) for span in self._spans)

    def _visible(self, start: int, end: int) -> str:
        piece = self._reply[start:end]
        return piece.replace("\r\n", "\n") if self._drops_cr else piece

    def place(self, offset: int) -> int:
        """Where `text[offset]` stands in the reply."""
        for start, end in self._spans:
            piece = self._visible(start, end)
            if offset < len(piece):
                position = start + offset
                if len(piece) < end - start:
                    lines = self._reply[start:end].split("\n", piece.count("\n", 0, offset))
                    position += sum(line.endswith("\r") for line in lines[:-1])
                return position
            offset -= len(piece)
        return self._spans[-1][1]

    def span(self, start: int, end: int) -> tuple[int, int]:
        first = self.place(start)
        return first, self.place(end - 1) + 1 if end > start else first

    def candidates(self, found: Iterable[tuple[Any, regex.Match[str]]]) -> list[Candidate]:
        return [
            Candidate(*match.span(), value, self._rank(match))
            for value, match in dict(found).items()
        ]

    def pick(self, candidates: list[Candidate], expected: str) -> Explanation[Any]:
        """The one value that the candidates give."""
        try:
            return choose(Answer(self.text), candidates, expected)
        except OutputParserException as error:
            error.offset = self.place(error.offset or 0)
            raise

    def _rank(self, match: regex.Match[str]) -> Rank:
        # A label may be part of the pattern, so look before the first group.
        return label_rank(self.text, max(match.start(), match.start(1)), Rank.PROSE)


class RegexParser(AnswerParser[dict[str, str]]):
    """Gives the groups of `regex`, under `output_keys`."""

    _type: ClassVar[str] = "regex"
    _aliases: ClassVar[tuple[str, ...]] = ("regex_parser",)
    _keeps_reasoning: ClassVar[bool] = True

    regex: str
    output_keys: list[str] = Field(min_length=1)
    default_output_key: str | None = None
    """The key that takes the whole reply when nothing matches. The others are then empty."""
    default_is_extra: bool = Field(default=False, exclude_if=lambda is_extra: not is_extra)
    """Whether that key may be one that `output_keys` lacks."""

    @field_validator("regex")
    @classmethod
    def _check_pattern(cls, pattern: str) -> str:
        compile_pattern(pattern)
        return pattern

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        keys, default = self.output_keys, self.default_output_key
        _check_groups(self._compiled, len(keys), "regex")
        if len(set(keys)) < len(keys):
            raise SpecError("each key may appear only once", ("output_keys",))
        if default is not None and default not in keys and not self.default_is_extra:
            reason = f"not one of output_keys; {did_you_mean(default, keys)}"
            raise SpecError(reason, ("default_output_key",))
        return self

    @cached_property
    def _compiled(self) -> Any:
        return compile_pattern(self.regex)

    def read(self, answer: Answer) -> Explanation[dict[str, str]]:
        subject = _Subject(answer.reply, self.regex)
        # A pattern such as (.*) also matches the nothing between its real matches.
        matches = [match for match in find_all(self._compiled, subject.text) if _has_text(match)]
        if not matches and self.default_output_key is not None:
            value = dict.fromkeys(self.output_keys, "") | {self.default_output_key: subject.text}
            mend = Mend("no match, so default_output_key takes the reply", 0)
            return Explanation(value, subject.span(0, len(subject.text)), [mend], is_fallback=True)
        expected = f"text that matches {excerpt(self.regex, 200)}"
        found = subject.pick(
            subject.candidates((each.groups(), each) for each in matches), expected
        )
        value = dict(zip(self.output_keys, found.value, strict=True))
        return Explanation(value, subject.span(*found.span))

    def asks_for_tag(self, name: str) -> bool:
        return f"{name}>" in self.regex

    def get_format_instructions(self) -> str:
        return self.wording("regex", pattern=self.regex)


class RegexDictParser(AnswerParser[dict[str, str]]):
    """Gives the value that follows each label, as in `Action: Search`."""

    _type: ClassVar[str] = "regex_dict"
    _aliases: ClassVar[tuple[str, ...]] = ("regex_dict_parser",)
    _keeps_reasoning: ClassVar[bool] = True

    output_key_to_format: dict[str, str] = Field(min_length=1)
    """Each key of the result, with its label in the reply."""
    regex_pattern: str = _WHOLE_VALUE
    """A pattern with `{}` for the label and one group for the value."""
    no_update_value: str | None = None
    """A value that leaves its key out of the result."""

    @field_validator(
        "output_key_to_format",
        mode="before",
        json_schema_input_type=dict[str, str] | list[tuple[str, str]],
    )
    @classmethod
    def _from_pairs(cls, labels: Any) -> Any:
        if not (isinstance(labels, list) and all(map(_is_pair, labels))):
            return labels
        if len(dict(labels)) < len(labels):
            raise ValueError("each key may appear only once")
        return dict(labels)

    @field_serializer("output_key_to_format")
    def _to_pairs(self, labels: dict[str, str]) -> list[tuple[str, str]]:
        # A database may reorder a mapping's keys, and the order shows in the prompt.
        return list(labels.items())

    @model_validator(mode="after")
    def _check_patterns(self) -> Self:
        if not all(self.output_key_to_format.values()):
            raise SpecError("a label cannot be empty", ("output_key_to_format",))
        for compiled in self._compiled.values():
            _check_groups(compiled, 1, "regex_pattern")
        return self

    @cached_property
    def _compiled(self) -> dict[str, regex.Pattern[str]]:
        labels = {} if self.regex_pattern == _WHOLE_VALUE else self.output_key_to_format
        return {key: _fill_in(self.regex_pattern, label) for key, label in labels.items()}

    @cached_property
    def _labels(self) -> LabelledValues:
        return LabelledValues(self.output_key_to_format.values())

    def _candidates(self, subject: _Subject) -> dict[str, list[Candidate]]:
        if not self._compiled:
            found = self._labels.find(Answer(subject.text).unframed().text)
            return {key: found[label] for key, label in self.output_key_to_format.items()}
        return {
            key: subject.candidates((match[1], match) for match in find_all(pattern, subject.text))
            for key, pattern in self._compiled.items()
        }

    def read(self, answer: Answer) -> Explanation[dict[str, str]]:
        subject = _Subject(answer.reply, self.regex_pattern)
        candidates = self._candidates(subject)
        values: dict[str, str] = {}
        edges: list[int] = []
        for key, label in self.output_key_to_format.items():
            try:
                found = subject.pick(candidates[key], f"a value labelled {excerpt(label)}")
            except OutputParserException as error:
                error.path = (key,)
                raise
            edges += found.span
            if self.no_update_value is None or found.value != self.no_update_value:
                values[key] = found.value
        return Explanation(values, subject.span(min(edges), max(edges)))

    def get_format_instructions(self) -> str:
        if self.regex_pattern == _WHOLE_VALUE:
            lines = "\n".join(f"{label}:" for label in self.output_key_to_format.values())
            text = self.wording("regex.lines", lines=lines)
        else:
            patterns = (compiled.pattern for compiled in self._compiled.values())
            text = self.wording("regex", pattern="\n".join(patterns))
        if self.no_update_value is not None:
            text += "\n" + self.wording("regex.no value", value=self.no_update_value)
        return text


def _has_text(match: regex.Match[str]) -> bool:
    return match.end() > match.start() or any(match.groups())


def _is_pair(entry: Any) -> bool:
    return isinstance(entry, list | tuple) and len(entry) == 2 and isinstance(entry[0], str)


def _check_groups(compiled: regex.Pattern[str], wanted: int, option: str) -> None:
    if compiled.groups != wanted:
        raise SpecError(
            f"expected one group for each value ({wanted}), found {compiled.groups}; "
            "write (?:...) for a group that gives none",
            (option,),
        )


def _fill_in(template: str, label: str) -> regex.Pattern[str]:
    """Put a label in place of `{}`. Doubled braces are single ones, as in `str.format`."""
    escaped = regex.escape(label, literal_spaces=True)
    meanings = {"{{": "{", "}}": "}", "{}": escaped, "{0}": escaped}
    marks = regex.compile(r"\{\{|\}\}|\{0?\}")
    if not {"{}", "{0}"} & set(marks.findall(template)):
        raise SpecError("expected {} in the place of the label", ("regex_pattern",))
    try:
        return compile_pattern(marks.sub(lambda mark: meanings[mark[0]], template))
    except ValueError as error:
        raise SpecError(str(error), ("regex_pattern",)) from None


@hookimpl
def parsewright_parsers() -> list[type[AnswerParser[Any]]]:
    return [RegexParser, RegexDictParser]
