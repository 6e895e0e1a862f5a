"""A tag or quotes around an answer, where they would stick to its first and last line."""

from parsewright.language import LazyPattern
from parsewright.text.markers import markers
from parsewright.text.retractions import RETRACTION
from parsewright.text.words import CHATTER, SIGN_OFF

_CLOSER = LazyPattern(r"</([A-Za-z_][\w-]*+)>\.?(?=\s*+(?P<remark>[^\W\d].*+)?+\s*+\Z)")
_LEAD_IN = LazyPattern(r"\s*+\w[^\n ]*+ [^\n]{1,200}?[:：.!]\s*+")
_HEADING = LazyPattern(r"\s*+[^\W\d][^\n:：]*+[:：] ?")
_COLON = LazyPattern("[:：]")
# In a tag, a mere phrase is as likely a message as an item.
_ROW = LazyPattern(r"(?=[^<]*+\Z).*(?:[,，、:：]|\d[.)]).*")
_QUOTED = LazyPattern(
    r'\s*+(?:(""")(?!")(?:[^"]++|"(?!""))*+(""")'
    r'|(")[^"\n]++\n(?:[^"]++|(?<=[\s:：])"[^"\n]*+")*+("))\s*+'
)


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
    end, remark = start + len(opener), closer["remark"]
    lead, (first, *rest) = text[:start], text[end : closer.start()].split("\n")
    # After a label, a tag is the start of its value.
    is_first = not lead.strip() or bool(_LEAD_IN.fullmatch(lead) and CHATTER.match(lead))
    if not anywhere:
        is_aside = remark and rest and not (_COLON.search(remark) or RETRACTION.search(remark))
        is_frame = is_first and (is_aside or not remark)
        return [(start, end), (closer.start(), len(text.rstrip()))] if is_frame else []
    if is_first and (not remark or SIGN_OFF.match(remark)) and (rest or _ROW.fullmatch(first)):
        return [(start, end), closer.span()]
    if not (rest and (is_first or lead.endswith("\n") or _HEADING.fullmatch(lead))):
        return []
    # Beside other text, a tag on a line of its own parts one list from another and may rank it.
    marks = [(start, end)] if first.strip() and "\n" not in lead.strip() else []
    return [*marks, closer.span()] if rest[-1].strip() else marks


def _lone_opener(text: str) -> list[tuple[int, int]]:
    """A stop string takes the closer away. Only a known tag is then no data, as <div> may be."""
    start = len(text) - len(text.lstrip())
    opener = next((each for each, _ in markers().frames if text.startswith(each, start)), "")
    end = start + len(opener)
    return [(start, end)] if opener and text.count("<") == 1 and text[end : end + 1] != "," else []
