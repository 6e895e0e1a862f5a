"""What a type expects of data, and the lossless steps that bring data to it.

Shapes convert and report. pydantic then checks constraints and builds the value.
"""

from parsewright_plugins.schema.shapes.base import (
    IGNORED,
    ONE_OF,
    Log,
    Shape,
    Wrapper,
    describe,
    unwrapped,
)
from parsewright_plugins.schema.shapes.collections import Children, Entries, Items
from parsewright_plugins.schema.shapes.records import SCHEMA_KEYWORDS, Field, Record
from parsewright_plugins.schema.shapes.scalars import Choice, Leaf, Spelled
from parsewright_plugins.schema.shapes.unions import Nullable, Union

__all__ = [
    "IGNORED",
    "ONE_OF",
    "SCHEMA_KEYWORDS",
    "Children",
    "Choice",
    "Entries",
    "Field",
    "Items",
    "Leaf",
    "Log",
    "Nullable",
    "Record",
    "Shape",
    "Spelled",
    "Union",
    "Wrapper",
    "describe",
    "unwrapped",
]
