"""Tools that find the answer in a reply, whatever its format. Public, for plugins."""

from parsewright.text import retractions, words
from parsewright.text.answer import Answer
from parsewright.text.candidates import Candidate, Rank, choose, is_same
from parsewright.text.fences import FENCE, Block, blocks, is_code, unwrap
from parsewright.text.markers import (
    any_of,
    has_marker,
    marker_initials,
    marker_pattern,
    preamble_pattern,
)
from parsewright.text.reasoning import answer_spans
from parsewright.text.scanning import Place, is_labelled, label_rank, scan

__all__ = [
    "FENCE",
    "Answer",
    "Block",
    "Candidate",
    "Place",
    "Rank",
    "answer_spans",
    "any_of",
    "blocks",
    "choose",
    "has_marker",
    "is_code",
    "is_labelled",
    "is_same",
    "label_rank",
    "marker_initials",
    "marker_pattern",
    "preamble_pattern",
    "retractions",
    "scan",
    "unwrap",
    "words",
]
