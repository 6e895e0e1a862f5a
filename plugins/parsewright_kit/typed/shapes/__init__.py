"""What a type expects of data, and the lossless steps that bring data to it.

Shapes convert and report. pydantic then checks constraints and builds the value.
"""

from parsewright_kit.typed.shapes.base import (
    Log,
    Problem,
    Shape,
    Wrapper,
    describe,
    unwrapped,
)
from parsewright_kit.typed.shapes.collections import Children, Entries, Items
from parsewright_kit.typed.shapes.records import SCHEMA_KEYWORDS, Field, Record, is_schema
from parsewright_kit.typed.shapes.scalars import DATED, Choice, Leaf, Spelled
from parsewright_kit.typed.shapes.unions import Nullable, Union

__all__ = [
    "DATED",
    "SCHEMA_KEYWORDS",
    "Children",
    "Choice",
    "Entries",
    "Field",
    "Items",
    "Leaf",
    "Log",
    "Nullable",
    "Problem",
    "Record",
    "Shape",
    "Spelled",
    "Union",
    "Wrapper",
    "describe",
    "is_schema",
    "unwrapped",
]
