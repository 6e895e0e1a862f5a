"""Where a short answer stands in prose."""

from parsewright_kit.prose.choices import read_choice
from parsewright_kit.prose.dates.formats import Format
from parsewright_kit.prose.dates.reader import read_datetime
from parsewright_kit.prose.options import Options, boolean_options, fold, spell

__all__ = ["Format", "Options", "boolean_options", "fold", "read_choice", "read_datetime", "spell"]
