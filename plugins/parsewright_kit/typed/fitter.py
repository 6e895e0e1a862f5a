"""Fits data to a type: shapes convert it, then pydantic validates it."""

import copy
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Literal

from pydantic import ValidationError
from pydantic_core import SchemaValidator, to_jsonable_python

from parsewright import Explanation, Mend, OutputParserException
from parsewright.errors import Path, excerpt
from parsewright.language import phrases
from parsewright.text import Answer, Candidate, Rank, choose
from parsewright_kit.json.find import WellFormed
from parsewright_kit.json.strict import decode
from parsewright_kit.native import WRAPPER_KEY
from parsewright_kit.scalar import Scalar, plain
from parsewright_kit.typed import siblings
from parsewright_kit.typed.compiler import Compiler, Node, adapter_for
from parsewright_kit.typed.conversions import fold, written
from parsewright_kit.typed.fast import TYPE_NAME, DirectValidation
from parsewright_kit.typed.misfit import Misfit, problem_from
from parsewright_kit.typed.scalar_root import (
    ScalarRoot,
    as_data,
    as_list,
    as_options,
    is_scalar,
    read_field,
)
from parsewright_kit.typed.shapes import (
    SCHEMA_KEYWORDS,
    Entries,
    Items,
    Log,
    Nullable,
    Problem,
    Record,
    Shape,
    Union,
    is_schema,
    unwrapped,
)
from parsewright_kit.typed.tuning import validator_of, with_exact_floats, with_tags

if TYPE_CHECKING:
    from parsewright_kit.typed.stored.rules import SchemaRules

_SCALAR = re.compile(r'\s*+(?:["\dNI-]|true|false|null)')
Kind = Literal["record", "map", "list", "scalar", "other"]
_KINDS: dict[type, Kind] = {Record: "record", Entries: "map", Items: "list"}


def _as_jsonable(value: Any) -> Any:
    return value.value if isinstance(value, Scalar) else to_jsonable_python(value)


_as_json = json.JSONEncoder(default=_as_jsonable, check_circular=False).encode


class Fitter:
    def __init__(
        self,
        node: Node,
        validator: Any,
        *,
        gives_data: bool = False,
        rules: SchemaRules | None = None,
    ) -> None:
        """With `gives_data`, a value that passes is returned as plain data."""
        self.rules = rules
        self.context: Any = None
        compiler = Compiler()
        self.node = node
        self.shape = compiler.compile(node, {})
        self.kind: Kind = _KINDS.get(type(unwrapped(self.shape)), "other")
        if is_scalar(self.shape):
            self.kind = "scalar"
        self.scalar_nodes = compiler.scalar_nodes
        self.definitions = compiler.definitions
        self.gives_data = gives_data
        # A tag that is also a class's name may be a record's.
        self._text_fields = {
            key: is_text and key not in compiler.titles
            for key, is_text in compiler.text_fields.items()
        }
        if compiler.is_recursive and compiler.has_unions:
            node = with_tags(node, compiler.definitions)
            validator = validator_of(node)
        quick = validator_of(with_exact_floats(node)) if compiler.has_floats else validator
        self._validator: SchemaValidator = validator
        self._has_raw_validators = compiler.has_raw_validators
        self._minds_unknown_keys = compiler.minds_unknown_keys and not compiler.has_open_records
        self.direct = DirectValidation(
            self.node, quick, compiler, gives_data=gives_data, rules=rules
        )

    @classmethod
    def of(
        cls, target: Any, *, gives_data: bool = False, rules: SchemaRules | None = None
    ) -> Fitter:
        adapter = adapter_for(target)
        return cls(adapter.core_schema, adapter.validator, gives_data=gives_data, rules=rules)

    @classmethod
    def of_list_as_written(cls) -> Fitter:
        """Finds a list of objects, and leaves them for another fitter."""
        return _AsWritten.of(list[dict[str, Any]])

    def with_context(self, context: Any) -> Fitter:
        """A cheap copy whose validators get `context`."""
        if context is self.context:
            return self
        other = copy.copy(self)
        other.context, other.direct = context, copy.copy(self.direct)
        other.direct.context = context
        return other

    def key_for(self, label: str) -> str | None:
        """The key of the record's field that a label names, in any spelling."""
        root = unwrapped(self.shape)
        field = root.field_for(label) if isinstance(root, Record) else None
        return field.keys[0] if field else None

    def keys_like(self, label: str) -> set[str]:
        """The keys of the fields that a label may be meant for."""
        root = unwrapped(self.shape)
        fields = (
            root.lookalikes(label) | {root.field_for(label)} if isinstance(root, Record) else ()
        )
        return {field.keys[0] for field in fields if field}

    def data_for(self, key: str, text: str, language: str | None = None) -> Any:
        """A field's bare text as data to fit. With a language, it may be prose or a list."""
        root = unwrapped(self.shape)
        field = root.field_for(key) if isinstance(root, Record) else None
        return read_field(text, field.shape, language) if field else text

    def has_field(self, key: str) -> bool:
        """Whether the type is a record that takes this key, in any spelling."""
        return self.key_for(key) is not None

    def knows_key(self, key: str) -> bool:
        """Whether a field anywhere in the type has this key."""
        return fold(key) in self._text_fields

    def is_text_field(self, key: str) -> bool:
        """Whether this key is a string field's wherever it stands in the type."""
        return self._text_fields.get(fold(key), False)

    def choose(
        self, answer: Answer, candidates: Iterable[Candidate], syntax: str, language: str = "en"
    ) -> Explanation[Any]:
        """The candidate that fits. A type that is a scalar, or a list of them, may be prose."""
        if self.gives_data and self.rules and answer.ending != "cut" and _SCALAR.match(answer.text):
            with suppress(ValueError):
                if self._is_valid_as_it_stands(data := decode(answer.text)):
                    return Explanation(data, (0, len(answer.text)))
        if self.kind == "scalar":
            return self._read_scalar(answer, language)
        found = [*map(self._ranked, candidates)]
        root = unwrapped(self.shape)
        if (
            isinstance(root, Items)
            and is_scalar(root.rest)
            and all(each.rank <= Rank.EXAMPLE for each in found)
        ):
            found = [*as_options(answer, unwrapped(root.rest))] or [*as_list(answer)] or found
        return self.choose_among(answer, found, syntax)

    def _read_scalar(self, answer: Answer, language: str) -> Explanation[Any]:
        answer.require_ending()
        found = self._scalar_root.read(answer, language)
        if type(found.value) is Decimal and (number := self.direct.from_number(found.value)):
            found.value = number[0]
            return found
        scalar = Candidate(*found.span, as_data(found.value), mends=found.mends)
        return self.fit_candidate(scalar, explaining=answer.explaining)

    @cached_property
    def _scalar_root(self) -> ScalarRoot:
        return ScalarRoot(self.shape)

    def choose_among(self, answer: Answer, found: list[Candidate], syntax: str) -> Explanation[Any]:
        fit = partial(self.fit_candidate, explaining=answer.explaining)
        if len(found) > 1 and self.kind == "list":
            found = siblings.as_lists(found, answer.text)
        chosen = choose(answer, found, f"{self.shape.expected} in {syntax}", fit)
        # A value with the type's own keys must fit too, unless it came first and was replaced.
        for rival in siblings.not_replaced_by(chosen, found, answer.text) if len(found) > 1 else ():
            if self._has_own_keys(rival.value):
                fit(rival)
        return chosen

    def _has_own_keys(self, data: Any) -> bool:
        root = unwrapped(self.shape)
        if isinstance(root, Items) and isinstance(data, list):
            root, data = unwrapped(root.rest), data[0] if data else None
        if not (isinstance(root, Record) and isinstance(data, dict)):
            return False
        own = sum(root.field_for(key) is not None for key in data)
        return own * 2 > len(data) and not (_is_echo(data) or all(map(is_schema, data.values())))

    def _ranked(self, candidate: Candidate) -> Candidate:
        """Lower the rank of a broken candidate that has none of this type's keys."""
        if candidate.error and candidate.error.path and self.kind == "record":
            key, *below = map(str, candidate.error.path)
            is_wrapped = fold(key) in phrases("envelopes") or (
                key == "properties" and len(below) < 2
            )
            if not (is_wrapped or any(map(self.has_field, [key, *(candidate.value or ())]))):
                candidate.rank = min(candidate.rank, Rank.EXAMPLE)
        return candidate

    def fit_candidate(self, candidate: Candidate, *, explaining: bool) -> Explanation[Any]:
        """A candidate's value as the type, or raise `OutputParserException`."""
        span = (candidate.start, candidate.end)
        source = candidate.source if isinstance(candidate, WellFormed) and not explaining else None
        if source and (found := self.direct.from_well_formed(source)):
            return Explanation(found[0], span, [Mend("ignored key", span[0])] if found[1] else ())
        locate = candidate.locate or (lambda _: candidate.start)
        try:
            value, log = self.fit(candidate.value)
        except Misfit as misfit:
            raise misfit.as_error(locate) from misfit.__cause__
        if not (log.mends or log.ignored_keys):
            return Explanation(value, span, [*candidate.mends])
        ignored = (("ignored key", path) for path in log.ignored_keys)
        mends = islice(chain(log.mends, ignored), None if explaining else 1)
        placed = [
            Mend(name, locate(path) if explaining else candidate.start, path)
            for name, path in mends
        ]
        return Explanation(value, span, [*candidate.mends, *placed])

    def fit(self, data: Any) -> tuple[Any, Log]:
        """The value and the conversions that it took, or raise `Misfit`."""
        is_data = self.gives_data and not (
            isinstance(data, dict) and (_is_echo(data) or _is_schema_copy(data))
        )
        if is_data and self._is_valid_as_it_stands(written_data := plain(data)):
            return written_data, Log()
        if self._has_raw_validators:
            try:
                return self._fit(data, Log(spares_validators=True))
            except Misfit:
                pass
        return self._fit(data, Log())

    def _is_valid_as_it_stands(self, data: Any) -> bool:
        return self.rules is not None and self.rules.allow(data)

    def _fit(self, data: Any, log: Log) -> tuple[Any, Log]:
        path: Path = ()
        if key := self.envelope(data):
            data, path = data[key], (key,)
            log.mends.append(("wrapper removed", path))
        if isinstance(root := unwrapped(self.shape), Record) and isinstance(data, dict):
            _require_an_instance(root, data, log)
        data = self.shape.fit(data, path, log)
        if log.problems:
            raise Misfit(log.problems)
        # As JSON, so that a strict model takes a date or an enum from text.
        source = str(data) if type(data) is int else _as_json(data)
        try:
            value = self._validated(source, log)
        except ValidationError as error:
            raise Misfit([problem_from(fault, data, path) for fault in error.errors()]) from error
        except Exception as error:
            raise Misfit(
                [Problem(f"validation failed with {excerpt(error, 200)}", path)]
            ) from error
        if (
            self.rules
            and self.rules.is_needed
            and (faults := self.rules.faults(json.loads(source)))
        ):
            raise Misfit([Problem(text, (*path, *place)) for text, place in faults])
        return json.loads(source) if self.gives_data else value, log

    def _validated(self, source: str, log: Log) -> Any:
        # Left to itself, pydantic may pick a member of a union that drops keys.
        if self._minds_unknown_keys and not log.ignored_keys:
            with suppress(ValidationError):
                return self._validator.validate_json(source, extra="forbid", context=self.context)
        return self._validator.validate_json(source, context=self.context)

    def envelope(self, data: Any) -> str | None:
        """The one key of an object that only wraps the answer, as in `{"result": {...}}`."""
        if not (isinstance(data, dict) and len(data) == 1):
            return None
        [(key, inner)] = data.items()
        root = unwrapped(self.shape)
        if key == WRAPPER_KEY and (isinstance(root, Union) or isinstance(self.shape, Nullable)):
            members = map(unwrapped, root.members if isinstance(root, Union) else [root])
            return None if any(_may_have(member, key) for member in members) else WRAPPER_KEY
        if isinstance(root, Record) and isinstance(inner, dict) and not root.field_for(key):
            return key if fold(key) in (*phrases("envelopes"), fold(root.title)) else None
        if (
            isinstance(root, Items)
            and isinstance(inner, list)
            and fold(key) in phrases("envelopes")
        ):
            item = unwrapped(root.rest)
            return None if isinstance(item, Record) and item.field_for(key) else str(key)
        return None


class _AsWritten(Fitter):
    def fit_candidate(self, candidate: Candidate, *, explaining: bool) -> Explanation[Any]:
        data = candidate.value
        if isinstance(data, dict):
            key = self.envelope(data)
            data = data[key] if key else [data]
        if not (isinstance(data, list) and all(isinstance(each, dict) for each in data)):
            raise OutputParserException("expected objects as rows", offset=candidate.start)
        return Explanation(data, (candidate.start, candidate.end), candidate.mends)


def _may_have(shape: Shape, key: str) -> bool:
    is_open = isinstance(shape, Entries) or type(shape) is Shape
    return is_open or (isinstance(shape, Record) and shape.field_for(key) is not None)


def _is_echo(data: dict[str, Any]) -> bool:
    is_echo = TYPE_NAME in map(written, data.values()) and all(
        plain(each) in (TYPE_NAME, [TYPE_NAME]) for each in data.values()
    )
    # A lone quoted "string" may well be the answer.
    return is_echo and list(data.values()) != [TYPE_NAME]


def _is_schema_copy(data: dict[str, Any]) -> bool:
    inner = data.get("properties")
    is_wrapped = isinstance(inner, dict) and inner and data.keys() <= SCHEMA_KEYWORDS
    return bool(is_wrapped and inner and all(map(is_schema, inner.values())))


def _require_an_instance(record: Record, data: dict[str, Any], log: Log) -> None:
    if _is_echo(data):
        raise Misfit([Problem("expected data, found the type names of the instructions", ())])
    # A validator may rename keys, but must not turn a stray object into all defaults.
    is_all_optional = not any(field.is_required for field in record.fields)
    if log.spares_validators and is_all_optional and not any(map(record.field_for, data)):
        raise Misfit([Problem("no known key", ())])
