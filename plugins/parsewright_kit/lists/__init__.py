"""The items of a list, in any style."""

from parsewright_kit.lists.commas import ends_in_abbreviation
from parsewright_kit.lists.fast import split_plain_row
from parsewright_kit.lists.follow import ListFollower
from parsewright_kit.lists.markers import ends_in_outer_quote
from parsewright_kit.lists.reader import read_list, read_plain_list, split_plain_lines

__all__ = [
    "ListFollower",
    "ends_in_abbreviation",
    "ends_in_outer_quote",
    "read_list",
    "read_plain_list",
    "split_plain_lines",
    "split_plain_row",
]
