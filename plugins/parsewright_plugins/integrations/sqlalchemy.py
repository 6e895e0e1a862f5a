"""A SQLAlchemy column that holds a parser as its spec."""

import copy
import sys
from typing import Any, NoReturn

from parsewright import BaseOutputParser, PluginError, SpecError, load
from parsewright_plugins.integrations import needs_extra

with needs_extra("sqlalchemy", "ParserColumn"):
    from sqlalchemy import JSON, Dialect, TypeDecorator
    from sqlalchemy.dialects.postgresql import JSONB
    from sqlalchemy.types import TypeEngine

_PLAIN_JSON = JSONB().with_variant(JSON(), "sqlite", "mysql", "mariadb", "mssql")


class UnreadableParser(BaseOutputParser[Any]):
    """Stands for a stored spec that does not load, so that the other rows can be read."""

    spec: Any
    error: Exception

    def parse(self, text: Any) -> NoReturn:
        raise SpecError(f"the stored spec does not load: {self.error}") from self.error

    def get_format_instructions(self) -> str:
        self.parse("")

    def dict(self) -> Any:  # type: ignore[override]
        return copy.deepcopy(self.spec)


class ParserColumn(TypeDecorator[BaseOutputParser[Any]]):
    """JSONB on PostgreSQL and JSON elsewhere. `context` goes to `load()` for each row."""

    impl = JSONB
    cache_ok = True

    class Comparator(TypeDecorator.Comparator[Any], JSONB.Comparator):
        def _setup_getitem(self, index: Any) -> tuple[Any, ...]:
            # A part of a spec is plain JSON, and no parser.
            return *super()._setup_getitem(index)[:2], _PLAIN_JSON  # type: ignore[no-untyped-call]

    comparator_factory = Comparator

    def __init__(self, **context: Any) -> None:
        super().__init__(none_as_null=True)
        self.context = context
        # SQLAlchemy's own key holds only named arguments, so it would mix up two contexts.
        self._static_cache_key = (type(self), object() if context else None)

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        kind = JSONB if dialect.name == "postgresql" else JSON
        return dialect.type_descriptor(kind(none_as_null=True))

    def process_bind_param(self, value: Any, dialect: Dialect) -> dict[str, Any] | None:
        if value is None:
            return None
        # What this column could not read back is refused now.
        spec = value.dict() if isinstance(value, BaseOutputParser) else value
        return load(spec, **self.context).dict()

    def process_result_value(self, value: Any, dialect: Dialect) -> BaseOutputParser[Any] | None:
        try:
            return None if value is None else load(value, **self.context)
        except (SpecError, PluginError) as error:
            return UnreadableParser(spec=value, error=error)

    def compare_values(self, x: Any, y: Any) -> bool:
        """Whether a write can be skipped."""
        if not (isinstance(x, BaseOutputParser) and isinstance(y, BaseOutputParser)):
            return x is y
        # One that is assigned to its own column may have been changed in place.
        return x is not y and x.fingerprint() == y.fingerprint()

    def coerce_compared_value(self, op: Any, value: Any) -> Any:
        if isinstance(value, BaseOutputParser):
            return self
        return _PLAIN_JSON.coerce_compared_value(op, value)

    def __repr__(self) -> str:
        return "ParserColumn()"


def _render_as_plain_json(autogen_context: Any, *_: Any) -> None:
    """Have Alembic write the column's SQL type, so that a migration imports nothing of ours."""
    render_others = autogen_context.opts.get("render_item")

    def render(kind: str, item: Any, context: Any) -> Any:
        rendered = render_others(kind, item, context) if render_others else False
        if rendered is not False or not isinstance(item, ParserColumn):
            return rendered
        context.imports.add("from sqlalchemy.dialects import postgresql")
        return "sa.JSON().with_variant(postgresql.JSONB(), 'postgresql')"

    autogen_context.opts["render_item"] = render


if "alembic" in sys.modules:
    from alembic.autogenerate import comparators

    comparators.dispatch_for("schema")(_render_as_plain_json)
