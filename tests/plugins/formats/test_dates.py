from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsewright import (
    AmbiguousReplyError,
    DatetimeOutputParser,
    OutputParserException,
    SpecError,
    TruncatedReplyError,
    load,
)

UTC_FORMAT = "%Y-%m-%dT%H:%M:%S.%fZ"
MINUTES = "%Y-%m-%d %H:%M"


def read(text, format=UTC_FORMAT):
    return DatetimeOutputParser(format=format).parse(text)


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("2024-06-01T09:30:00Z", "2024-06-01 09:30"),
        ("2024-06-01T09:30:00.5+02:00", "2024-06-01 07:30:00.5"),
        ("2024-06-01T09:30-10:00", "2024-06-01 19:30"),
        ("20240601T093000Z", "2024-06-01 09:30"),
        ("2024/6/1", "2024-06-01"),
        ("Sorry for the mix-up. It was March 5, 2024.", "2024-03-05"),
        ("June\u00a01, 2024 3:00\u202fPM", "2024-06-01 15:00"),
        ("13.06.2024", "2024-06-13"),
        ("05/05/2024", "2024-05-05"),
        ("01-Jun-2024", "2024-06-01"),
        ("Sept. 3rd, 2021", "2021-09-03"),
        ("the 4th of July, 1776", "1776-07-04"),
        ("Sat, 01 Jun 2024 09:30:00 GMT", "2024-06-01 09:30"),
        ("Sat Jun  1 09:30:00 UTC 2024", "2024-06-01 09:30"),
        ("Saturday, June 1, 2024 at 3 p.m. EST", "2024-06-01 20:00"),
        ("At 3 p.m. on June 1, 2024.", "2024-06-01 15:00"),
        ("June 1, 2024, 12:15 AM", "2024-06-01 00:15"),
        ("June 1, 2024 at noon", "2024-06-01 12:00"),
        ("June 1, 2024 at 9:30 (UTC+5:30)", "2024-06-01 04:00"),
        ("On the evening of 1 June 2024 at 8:30.", "2024-06-01 20:30"),
        ("**Date:** 2024-06-01\n**Time:** 09:30", "2024-06-01 09:30"),
        ("Apollo 11 landed on July 20, 1969, with 2 people aboard.", "1969-07-20"),
        ("It landed on July 20, 1969.\n1969-07-20T20:17:40.000000Z", "1969-07-20 20:17:40"),
        ("Am 3. April 2024 um 15 Uhr.", "2024-04-03 15:00"),
        ("El 13/04/2024 a las 3:30 de la tarde.", "2024-04-13 15:30"),
        ("13 апреля 2024 года в 3 часа дня", "2024-04-13 15:00"),
        ("2024年4月3日 午後3時30分です。", "2024-04-03 15:30"),
        ("2024년 4월 3일 오후 3시 30분", "2024-04-03 15:30"),
        ("Drafted on 2020-01-05. Final answer: 2020-02-07", "2020-02-07"),
        ('{"date": "2024-06-01T09:30:00Z"}', "2024-06-01 09:30"),
        ("会议在2024年6月1日下午3点半举行。", "2024-06-01 15:30"),
        ("北京时间2024年6月1日（星期六）20时15分", "2024-06-01 12:15"),
        ("二〇二四年十二月二十五日", "2024-12-25"),
    ],
)
def test_any_complete_spelling(text, want):
    assert read(text) == datetime.fromisoformat(want)


@pytest.mark.parametrize(
    ("format", "text", "want"),
    [
        ("%d/%m/%Y", "It was on 03/04/2024.", "2024-04-03T00:00:00"),
        ("%m/%d/%Y", "It was on 03/04/2024.", "2024-03-04T00:00:00"),
        ("%d/%m/%Y", "2024-03-04", "2024-03-04T00:00:00"),
        ("%d/%m/%y", "Due 03/04/24.", "2024-04-03T00:00:00"),
        ("%Y%m%d", "The date is 20240601.", "2024-06-01T00:00:00"),
        ("%Y-%m-%d", "March 5, 2024 in the afternoon", "2024-03-05T00:00:00"),
        ("%Y-%m", "2024-06", "2024-06-01T00:00:00"),
        ("%H:%M", "`09:30`", "1900-01-01T09:30:00"),
        ("%H:%M", "The time is 09:30.", "1900-01-01T09:30:00"),
        ("%B %Y", "It opened in March 2020.", "2020-03-01T00:00:00"),
        ("%d/%m", "03/04", "1900-04-03T00:00:00"),
        (MINUTES, "2024-06-01 09:30 UTC", "2024-06-01T09:30:00+00:00"),
    ],
)
def test_the_format_comes_first(format, text, want):
    assert read(text, format).isoformat() == want


@pytest.mark.parametrize(
    "text",
    [
        "",
        "March 2020",
        "June 1, 2024 at teatime",
        "2024-04-03 3:30 م",
        "Today is June 1, 2024. It is due in two weeks.",
        "2024-06-01, 09.30",
        "tomorrow at 9:00",
        "25/12/20",
        "February 30, 2024",
        "2024-13-01",
        "2024-06-01 25:00",
        "3-5 March 2020",
        "March 3-5, 2020",
        "March 3 or March 5, 2020",
        "2020年3月3日至5日",
        "2024-06-01 09:00-10:00",
        "June 1, 2024, 9-11 am",
        "the day after March 5, 2020",
        "Sometime before March 5, 2020",
        "It was not on March 5, 2020.",
        "2020年3月5日的前一天",
        "Monday, June 1, 2024",
        "June 1, 2024 at 9",
        "June 1, 2024 at half past nine",
        "June 1, 2024 14h30",
        "2024-06-01 0930",
        "June 1, 2024 9:30 CST",
        "June 1, 2024 9:30 am Tokyo time",
        "2024-06-01 09:30 Europe/Paris",
        "It is on June 1, 2024. Doors open at 7 pm.",
        "March 15, 1044 BC",
        "March 5, 2024 in the afternoon",
        "2024年3月5日下午",
        "My knowledge ends on April 30, 2024.",
        "March 5, 2024. Actually, I take that back.",
        "I'm sorry, I don't know. My data ends on April 1, 2023.",
        "Use this form, for example 2023-07-04",
        "0001-01-01T00:00:00+05:00",
        "20240305T2400",
        "The deadline is 2024-12-31T240000Z.",
    ],
)
def test_nothing_is_guessed(text):
    with pytest.raises(OutputParserException):
        read(text)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("%Y-%m-%dT%H:%M%z", "2024-06-01T09:30"),
        ("%FT%R%:z", "2024-06-01T09:30"),
        ("%Y%m%d", "2024111"),
        ("%y%m%d", "24111"),
        ("%H%M", "130"),
        ("%Y-%m-%d %H%M", "2001-03-05 201"),
        ("%Y-%m-%d %H%M%z", "2024-03-05 130+0100"),
        ("%a %Y-%m-%d", "Mon 2024-06-01"),
    ],
)
def test_what_strptime_would_let_through(format, text):
    with pytest.raises(OutputParserException):
        read(text, format)


@pytest.mark.parametrize(
    ("short", "plain", "text"),
    [
        ("%F%t%T%:z", "%Y-%m-%d %H:%M:%S%z", "2024-06-01 09:30:00+02:00"),
        ("%-d/%-m/%Y", "%d/%m/%Y", "The date is 3/4/2024."),
        ("%D %l:%M %P", "%m/%d/%y %I:%M %p", "03/04/24 9:30 pm"),
    ],
)
def test_a_directive_reads_as_its_plain_form(short, plain, text):
    assert read(text, short) == datetime.strptime(
        text.removeprefix("The date is ").rstrip("."), plain
    )
    first, second = (DatetimeOutputParser(format=each) for each in (short, plain))
    assert first.get_format_instructions() == second.get_format_instructions()


@pytest.mark.parametrize(
    "text", ["03/04/2024", "Answer: 2020-01-05 or 2020-01-06", "2020-01-05\n2021-01-05"]
)
def test_ambiguous(text):
    with pytest.raises(AmbiguousReplyError):
        read(text)


@pytest.mark.parametrize(
    "text", ["2024-06-1", "2024-06-01 09:3", "2024-06-01T", "2024-06-01T09:30:00+0", "June 1, 202"]
)
@pytest.mark.parametrize("format", ["%Y-%m-%d", MINUTES])
def test_half_a_date(text, format):
    with pytest.raises(TruncatedReplyError):
        read(text, format)


@pytest.mark.parametrize("format", ["", "YYYY-MM-DD", "%Q", "%Y %Y"])
def test_bad_formats(format):
    with pytest.raises(SpecError):
        load({"_type": "datetime", "format": format})


@pytest.mark.filterwarnings("error")
def test_a_format_with_no_year_draws_no_warning():
    assert DatetimeOutputParser(format="%d %B").parse("5 March") == datetime(1900, 3, 5)


@pytest.mark.parametrize("text", ["The update is due on {}.", "It is on {}; no end date is given."])
def test_words_that_only_resemble_a_disclaimer(text):
    assert DatetimeOutputParser().parse(text.format("2024-01-02")) == datetime(2024, 1, 2)


def test_instructions_show_the_shape_and_no_sample():
    assert (
        DatetimeOutputParser(format=MINUTES).get_format_instructions().endswith("YYYY-MM-DD hh:mm")
    )


FORMATS = st.sampled_from(
    [UTC_FORMAT, MINUTES, "%Y-%m-%d", "%d/%m/%Y", "%Y%m%d%H", "%m.%d.%Y %H:%M"]
)
MOMENTS = st.datetimes(datetime(1000, 1, 1), datetime(2999, 1, 1))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(FORMATS, MOMENTS, st.integers(0, 30), st.sampled_from(["", *"0123456789"]))
def test_the_shortcut_agrees_with_explain(format, moment, position, digit):
    parser, text = DatetimeOutputParser(format=format), moment.strftime(format)
    assert parser.shortcut(text)
    text = text[:position] + digit + text[position + len(digit) :]
    if quick := parser.shortcut(text):
        found = parser.explain(text)
        assert quick == (found.value, bool(found.mends))


@settings(derandomize=True, deadline=None)
@given(
    MOMENTS.map(lambda moment: moment.replace(second=0, microsecond=0)),
    st.sampled_from(
        ["%A, %B %d, %Y at %I:%M %p", "%H:%M on %d %b %Y", "%Y年%m月%d日 %H:%M", MINUTES]
    ),
)
def test_a_moment_survives_prose(moment, spelling):
    assert read(f"It began {moment.strftime(spelling)}. Anything else?") == moment


PIECES = [
    "2024",
    "06",
    "1",
    "-",
    "/",
    ":",
    " ",
    "T",
    "Z",
    "+",
    "May",
    "pm",
    "年",
    "月",
    "日",
    "十",
    "点",
]
PIECES += ["Frİday", "2024-06-01", "09:30", "UTC", "Monday", "noon", "in ", ".", "٣"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_text_gives_a_value_or_our_error(text):
    try:
        assert isinstance(read(text), datetime)
    except OutputParserException as error:
        assert error.llm_output == text
