from datetime import date, datetime, time
from decimal import Decimal

import pytest
from parsewright_toml import TomlOutputParser
from pydantic import BaseModel, Field

from parsewright import OutputParserException, load
from parsewright.testing import ParserContract


class Stop(BaseModel):
    city: str
    leaves: time | None = None


class Trip(BaseModel):
    day: date
    fare: Decimal = Field(description="in euros")
    seats: int
    stops: list[Stop]


TOML = 'day = 2027-05-01\nfare = 19.90\nseats = 2\n[[stops]]\ncity = "Graz"\nleaves = 06:34:00\n'
TRIP = Trip(day="2027-05-01", fare="19.90", seats=2, stops=[Stop(city="Graz", leaves="06:34")])
parser = TomlOutputParser(pydantic_object=Trip)


class TestContract(ParserContract):
    parser = parser
    context = {"models": [Trip]}  # noqa: RUF012
    examples = (
        (TOML, TRIP),
        ("Here it is:\r\n" + TOML.replace("\n", "\r\n"), TRIP),
        (f"<think>seats = 9</think>```toml\n{TOML}```\nEnjoy!", TRIP),
        (TOML.replace("seats = 2", 'Seats = "2"'), TRIP),
    )
    bad_replies = ("I cannot say.", TOML.replace("2\n", "two\n"), TOML.replace("2\n", "2.5\n"))


def test_a_number_keeps_its_digits():
    assert str(parser.parse(TOML).fare) == "19.90"


def test_a_native_date_fits_by_the_fields_type():
    class Log(BaseModel):
        at: datetime
        label: str
        count: int = 0

    logs = TomlOutputParser(pydantic_object=Log)
    log = logs.parse("at = 2027-05-01T06:34:00Z\nlabel = 2027-05-01")
    assert (log.at.isoformat(), log.label) == ("2027-05-01T06:34:00+00:00", "2027-05-01")
    with pytest.raises(OutputParserException, match="count: expected an integer"):
        logs.parse("at = 2027-05-01T06:34:00Z\nlabel = 'a'\ncount = 2027-05-01")


def test_the_instructions_are_toml_in_any_language():
    assert parser.get_format_instructions().split("\n") == [
        "Reply with only TOML of this form, filled in:",
        "day = string # YYYY-MM-DD",
        "fare = number # in euros",
        "seats = integer",
        "[[stops]]",
        "city = string",
        "leaves = string # hh:mm:ss; optional",
    ]
    assert "可选" in load(parser.dict() | {"language": "zh"}).get_format_instructions()


def test_the_spec_rebuilds_the_model():
    assert load(parser.dict()).parse(TOML).model_dump() == TRIP.model_dump()
