"""The items of a list, in any style."""

from parsewright_kit.lists.commas import split_clean
from parsewright_kit.lists.follow import ListFollower
from parsewright_kit.lists.markers import split_clean_lines
from parsewright_kit.lists.reader import read_list

__all__ = ["ListFollower", "read_list", "split_clean", "split_clean_lines"]
