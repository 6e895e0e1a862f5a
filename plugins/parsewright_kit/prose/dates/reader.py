"""Decides which moment a reply gives."""

from datetime import UTC, datetime

from parsewright import (
    AmbiguousReplyError,
    Explanation,
    Mend,
    OutputParserException,
    TruncatedReplyError,
)
from parsewright.errors import excerpt
from parsewright.text import Answer, Candidate, Rank, choose, label_rank, unwrap
from parsewright_kit.prose.dates import tokens, words
from parsewright_kit.prose.dates.formats import Format
from parsewright_kit.prose.dates.sentences import DATES, Sentence, fault, find_sentences

_LONGEST_DATE = 200


def read_datetime(answer: Answer, layout: Format) -> Explanation[datetime]:
    text = answer.text.strip()
    start = answer.text.find(text)
    half = words.HALF_A_DATE.search(text, max(0, len(text) - _LONGEST_DATE))
    if half and answer.ending != "stopped" and not layout.padded.fullmatch(text):
        reason = f"the reply ends in the middle of a date: {excerpt(text[-30:])}"
        raise TruncatedReplyError(reason, partial=text, offset=start + len(text))
    for spelling in (text, unwrap(text)) if len(text) <= _LONGEST_DATE else ():
        if moment := layout.read(spelling):
            if "%a" in layout.text.lower() and "%y" in layout.text.lower():
                for sentence in find_sentences(answer.text):
                    sentence.check_weekday(moment.date())
            start = answer.text.find(spelling)
            mends = [] if spelling == text else [Mend("date unwrapped", start)]
            return Explanation(moment, (start, start + len(spelling)), mends)
    return _read_prose(answer, layout)


def _read_prose(answer: Answer, layout: Format) -> Explanation[datetime]:
    text = answer.text
    sentences = _distinct(text)
    dated = [sentence for sentence in sentences if sentence.having(*DATES)]
    ranks = [_rank(text, sentence, layout) for sentence in dated]
    best = max(ranks, default=Rank.ASIDE)
    expected = f"a complete date, as {layout.sketch}"
    declines = answer.is_refusal or words.DISCLAIMER.search(text)
    if not dated and not declines:
        return choose(answer, _in_own_format(text, layout), expected)
    if best < (Rank.LABELLED if declines else Rank.PROSE):
        raise answer.lacks(expected)
    peers = [sentence for sentence, rank in zip(dated, ranks, strict=True) if rank == best]
    readings = [(sentence, sentence.moment(layout.order)) for sentence in peers]
    # "On 20 July 1969" only repeats "1969-07-20 20:17".
    timed_days = {moment.date() for sentence, moment in readings if sentence.having("time")}
    candidates = [
        Candidate(*sentence.span, _in_zone(moment, layout, sentence))
        for sentence, moment in readings
        if sentence.having("time") or moment.date() not in timed_days
    ]
    found: Explanation[datetime] = choose(answer, candidates, expected)
    for sentence in peers if layout.has_hour and not timed_days else ():
        for token in sentence.having("day_part"):
            raise fault(token, "it gives no hour")
    if best is Rank.PROSE:
        _check_undated(sentences, readings[0][1], has_time=bool(timed_days))
        # Today's date is only where "in two weeks" counts from.
        for sentence in sentences if words.TODAY.search(text) else ():
            sentence.check_not_relative()
    found.mends = [Mend("date found in prose or another format", found.span[0])]
    return found


def _distinct(text: str) -> list[Sentence]:
    """The sentences, less those that a stuck model wrote again."""
    sentences: dict[tuple[str, ...], Sentence] = {}
    for sentence in find_sentences(text):
        start, end = sentence.tokens[0].start(), sentence.tokens[-1].end()
        setting = (text[max(0, start - 50) : start], text[start:end], text[end : end + 60])
        sentences.setdefault(setting, sentence)
    return list(sentences.values())


def _rank(text: str, sentence: Sentence, layout: Format) -> Rank:
    start, end = sentence.span
    before, after = text[max(0, start - 20) : start], text[end : end + 20]
    is_fenced = "```" in before and after.lstrip().startswith("```")
    is_last_line = before.rstrip("*`'\"").endswith("\n\n") and not after.strip("*`'\" \n")
    is_set_apart = is_fenced or (is_last_line and layout.read(text[start:end]))
    return label_rank(text, start, Rank.FENCED if is_set_apart else Rank.PROSE)


def _in_own_format(text: str, layout: Format) -> list[Candidate]:
    """What only the format can find, such as %Y%m%d or %H:%M, if nothing else bears on it."""
    if words.TIME_WORD.search(rest := layout.shape.sub(" ", text)) or any(
        token.lastgroup != "stop" for token in words.TOKEN.finditer(rest)
    ):
        return []
    return [
        Candidate(*found.span(), moment, mends=[Mend("date found in prose", found.start())])
        for found in {found[0]: found for found in layout.shape.finditer(text)}.values()
        if (moment := layout.read(found[0]))
    ]


def _check_undated(sentences: list[Sentence], moment: datetime, *, has_time: bool) -> None:
    """Another sentence must not hold a rival date, or the time that this date lacks."""
    for sentence in sentences:
        if sentence.having(*DATES):
            continue
        for token in sentence.having("partial"):
            if not token[0].isdigit() and not tokens.is_part_of(token, moment.date()):
                raise fault(token, "it is part of another date", AmbiguousReplyError)
        for token in [] if has_time else sentence.having("time"):
            raise fault(token, "it may or may not be the time on that day", AmbiguousReplyError)


def _in_zone(moment: datetime, layout: Format, sentence: Sentence) -> datetime:
    offset = sentence.span[0]
    if moment.tzinfo is None and layout.needs_zone:
        raise OutputParserException("expected a time with its zone, found none", offset=offset)
    if moment.tzinfo is None or not layout.is_utc:
        return moment
    try:
        return moment.astimezone(UTC).replace(tzinfo=None)
    except OverflowError:
        raise OutputParserException("in UTC, the date is out of range", offset=offset) from None
