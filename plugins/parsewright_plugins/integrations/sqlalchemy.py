"""A SQLAlchemy column that holds a parser as its spec."""

import json
from typing import Any

from parsewright import BaseOutputParser, check, load
from parsewright_plugins.integrations import needs_extra

with needs_extra("sqlalchemy", "ParserColumn"):
    from sqlalchemy import JSON, Dialect, TypeDecorator
    from sqlalchemy.dialects.postgresql import JSONB
    from sqlalchemy.types import TypeEngine


class ParserColumn(TypeDecorator[BaseOutputParser[Any]]):
    """JSONB on PostgreSQL and JSON elsewhere. `context` goes to `load()` for each row."""

    impl = JSON
    cache_ok = True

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
        # A faulty spec is refused now, rather than by each query that meets it.
        parser = value if isinstance(value, BaseOutputParser) else check(value)[0]
        return parser.dict()

    def process_result_value(self, value: Any, dialect: Dialect) -> BaseOutputParser[Any] | None:
        return None if value is None else load(value, **self.context)

    def compare_values(self, x: Any, y: Any) -> bool:
        """Whether a write can be skipped. `==` will not do: it takes 1 for True, in any order."""
        if not (isinstance(x, BaseOutputParser) and isinstance(y, BaseOutputParser)):
            return x is y
        if x is y:
            # One that is assigned to its own column may have been changed in place.
            return False
        return json.dumps(x.dict(), sort_keys=True) == json.dumps(y.dict(), sort_keys=True)

    def coerce_compared_value(self, op: Any, value: Any) -> Any:
        if isinstance(value, BaseOutputParser):
            return self
        return self.impl_instance.coerce_compared_value(op, value)

    def __repr__(self) -> str:
        # Migration tools write this into files, where no live object belongs.
        return "ParserColumn()"
