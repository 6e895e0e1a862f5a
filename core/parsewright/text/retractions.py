"""Prose that takes a value back, or shows that it was never offered as the answer."""

from parsewright.language import WordPattern

RETRACTION = WordPattern(
    r"[\s`~*_.。!(（—-]{0,40}+"
    r"(?:[:hesitations:](?:[^\n]{0,80}?[:changes:]|\W{1,3}[:retractions denials:])"
    r"|[:retractions denials:])"
)
"""Matches where a value ends, if the next words take it back."""

# These two are searched for in the text before a value, on its line.
DISOWNS = WordPattern(r"[:disowning:][ `]*\Z")
SUPPOSES = WordPattern("[:supposing:]")
_ASKS_FOR_INPUT = WordPattern(r"[:requests:]")


def asks_for_input(text: str) -> bool:
    """Whether a reply opens by asking for what it needs. Such a request comes early."""
    return _ASKS_FOR_INPUT.search(text, 0, 600) is not None
