"""Cuts the value out of a reply in which nothing else could be the answer."""

from parsewright.language import WordPattern
from parsewright.text import marker_initials, preamble_pattern

# Whatever a refusal or a retraction may open with. One look is quicker than their full patterns.
_DECLINING = "apologies refusals softeners regrets"
_MAY_DECLINE = rf"\W*+[:{_DECLINING}:]"
_MAY_TAKE_BACK = rf"[\W_]*+[:{_DECLINING} hesitations retractions denials:]"
_OPENS = r"(?:```(?: ?json|JSON)?\s*+)?+(?=[{\[])"
_CLOSES = r"\s*+(?:```)?+\s*+"


def _lone_value() -> str:
    marks = rf"{{}}\[｛［<`~{marker_initials()}"
    before = (
        rf"(?!{_MAY_DECLINE}|{preamble_pattern()})"
        rf"(?:[^{marks}]*(?:\n|\A)|[^{marks}\"']*[:：] *+)"
    )
    after = rf"(?!{_MAY_TAKE_BACK}){_CLOSES}(?<=\n)[*(¡¿【#]*+ ?[^\W_](?:[^\]{marks}]++|`(?!`))*+"
    head, tail = rf"\s*+{_OPENS}|{before}[ \t]*+{_OPENS}", rf"(?:{_CLOSES}|{after})\Z"
    # A shorter value, such as `[]` or `[1]`, may be a check box or a citation.
    return rf"(?>{head})(?s:(?>(\{{.{{5,}}\}}|\[.{{5,}}\]))){tail}"


_LONE_VALUE = WordPattern(_lone_value)


def lone_value(text: str) -> str | None:
    """The text from the first bracket to the last, if nothing around it could be an answer."""
    if not text or (text[0] in "{[" and text[-1] in "}]"):
        return text
    found = _LONE_VALUE.match(text)
    return found[1] if found else None
