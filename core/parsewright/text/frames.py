"""A tag or quotes around an answer, where they would stick to its first and last line."""

import re

from parsewright.text.markers import markers
from parsewright.text.words import CHATTER

_CLOSER = re.compile(r"</([A-Za-z_][\w-]*+)>(?=[ \t\r]*+(?:\n|\Z))")
_LEAD_IN = re.compile(r"\s*+\w[^\n ]*+ [^\n]{1,200}?[:：.!]\s*+")
_OWN_LINE = re.compile(r"(?m)^(?:[^\W\d][^\n:：]*+[:：] ?)?\Z")
_QUOTED = re.compile(r'\s*+(?:(""")(?!")(?:[^"]++|"(?!""))*+(""")|(")[^"\n]++\n[^"]*+("))\s*+')


def unframed(text: str, *, anywhere: bool) -> str | None:
    """The text with line breaks for its frame, so that offsets still hold. None if it has none."""
    if quoted := _QUOTED.fullmatch(text):
        last = quoted.lastindex or 0
        marks = [quoted.span(last - 1), quoted.span(last)]
    elif "<" not in text or not (marks := _pair(text, anywhere) or _lone_opener(text)):
        return None
    for start, end in marks:
        text = text[:start] + "\n" * (end - start) + text[end:]
    return text


def _pair(text: str, anywhere: bool) -> list[tuple[int, int]]:
    if not (closer := _CLOSER.match(text, max(0, text.rfind("</")))):
        return []
    opener = f"<{closer[1]}>"
    start = text.find(opener, 0, closer.start())
    if start < 0 or text.count(opener) > 1 or text.count(closer[0]) > 1:
        return []
    lead = text[:start]
    # After a label, a tag is the start of its value.
    is_first = not lead.strip() or bool(_LEAD_IN.fullmatch(lead) and CHATTER.match(lead))
    if text.find("\n", start, closer.start()) < 0:
        is_frame = is_first and not text[closer.end() :].strip()
    else:
        is_frame = is_first or bool(anywhere and _OWN_LINE.match(lead, lead.rfind("\n") + 1))
    return [(start, start + len(opener)), closer.span()] if is_frame else []


def _lone_opener(text: str) -> list[tuple[int, int]]:
    """A stop string takes the closer away. Only a known tag is then no data, as <div> may be."""
    start = len(text) - len(text.lstrip())
    for opener, _ in markers().frames:
        if text.startswith(opener, start) and text.count("<") == 1:
            return (
                [] if text.startswith(",", start + len(opener)) else [(start, start + len(opener))]
            )
    return []
