import dataclasses
import datetime
import enum
import json
from decimal import Decimal
from typing import Annotated, Any, Literal, TypeAliasType

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import (
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    create_model,
    field_validator,
    model_validator,
)

from parsewright import (
    JsonOutputParser,
    OutputParserException,
    PydanticOutputParser,
    ResponseSchema,
    StructuredOutputParser,
)
from strategies import outcome, seeded


class Status(enum.Enum):
    OPEN = "open"
    IN_PROGRESS = "in_progress"


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"]
    bark_volume: int = 0


@dataclasses.dataclass
class Point:
    x: int


def parse(target, reply):
    return PydanticOutputParser(pydantic_object=target).parse(reply)


def field(annotation, written):
    return parse(create_model("One", value=(annotation, ...)), f'{{"value": {written}}}').value


@pytest.mark.parametrize(
    ("annotation", "written", "value"),
    [
        (int, '"18"', 18),
        (int, "7.0", 7),
        (int, "9007199254740993.0", 9007199254740993),
        (str, "2.10", "2.10"),
        (bool, '"Yes"', True),
        (Decimal, "0.12345678901234567890", Decimal("0.12345678901234567890")),
        (Decimal, "12.50", Decimal("12.50")),
        (Status, '"In Progress"', Status.IN_PROGRESS),
        (Literal[1, 2], '"2"', 2),
        (list[int], '"[1, 2]"', [1, 2]),
        (list[str], '"one"', ["one"]),
        (tuple[int, str], '["1", 2]', (1, "2")),
        (dict[Status, int], '{"OPEN": "1"}', {Status.OPEN: 1}),
        (dict[int, int], '{"1": 1}', {1: 1}),
        (int | str, '"7"', "7"),
        (str | int, "7", 7),
        (int | None, '"null"', None),
        (str | None, '"None"', "None"),
        (Any, "[1.50]", [1.5]),
        (Literal["none", "low"] | None, '"None"', "none"),
        (Point | dict[str, int], "{x: 1, y: /**/ 2}", {"x": 1, "y": 2}),
        (Point, '{"X": "1"}', Point(1)),
        (datetime.datetime, '"2024-01-02"', datetime.datetime(2024, 1, 2)),
        (Cat | Dog, '{"kind": "Dog", "barkVolume": "3"}', Dog(kind="dog", bark_volume=3)),
    ],
)
def test_lossless_conversions(annotation, written, value):
    assert repr(field(annotation, written)) == repr(value)


@pytest.mark.parametrize(
    ("annotation", "written"),
    [
        (int, "2.5"),
        (int, "true"),
        (int, '"007"'),
        (int, '"1,000"'),
        (int, "1e-999"),
        (float, "true"),
        (str, "null"),
        (bool, "2"),
        (Literal[1], "true"),
        (Literal["A-", "B"], '"A"'),
        (Literal["a_b", "A B"], '"ab"'),
        (datetime.datetime, '"2024"'),
        (datetime.date, "0"),
        (datetime.datetime, '"20240315103000"'),
        (datetime.time, "1430"),
        (int, '"0E99999999999999999999"'),
        (int, "0x" + "f" * 4000),
        (dict[float, str], '{"1.1": "a", "1.10": "b"}'),
        (list[str], "null"),
        (list[str], '"[1, 2"'),
        (dict[int, int], '{"1": 1, "01": 2}'),
        (dict[bool, int], '{"true": 1, "yes": 2}'),
    ],
)
def test_lossy_conversions_are_refused(annotation, written):
    with pytest.raises(OutputParserException):
        field(annotation, written)


VALUES = ["1", "1.50", "true", "null", '"1"', '"open"', '"2024"', '"2024-01-02"', "[1]", "{}", "0"]
TYPES = [int, float, str, bool, Decimal, Status, datetime.date, Literal[1], Literal[True], Any]


@seeded
@given(st.sampled_from(TYPES), st.sampled_from(TYPES), st.sampled_from(VALUES), st.data())
def test_shortcut_agrees_with_the_shapes(first, second, written, data):
    annotation = data.draw(st.sampled_from([first, list[first], first | second, first | None]))
    extra = data.draw(st.sampled_from(["ignore", "allow", "forbid"]))
    model = create_model("One", __config__=ConfigDict(extra=extra), value=(annotation, None))
    key = data.draw(st.sampled_from(['"value"', "value", '"Value"']))
    parser, reply = PydanticOutputParser(pydantic_object=model), f"{{{key}: {written}}}"
    reply = data.draw(st.sampled_from(["@", "It is @, see [1].", "<think></think>@"])).replace(
        "@", reply
    )
    assert outcome(lambda: parser.parse(reply)) == outcome(lambda: parser.explain(reply).value)


class Stop(BaseModel):
    at: str
    wait: int = 0


class Route(BaseModel):
    first: Stop
    stops: list[Stop] = [Stop(at="depot", wait=1)]
    by_day: dict[str, Stop | None] = {}


@seeded
@given(st.randoms(use_true_random=False))
def test_no_repeated_key_escapes_the_count(draw):
    def record(**members):
        keys = [next(iter(members)), *draw.choices([*members], k=draw.randrange(3))]
        colon = draw.choice([":", " : ", "\n:"])
        return "{" + ", ".join(f'"{key}"{colon}{members[key]()}' for key in keys) + "}"

    def stop():
        at = draw.choice
        return record(
            at=lambda: at(['"a"', '"9:30"', '":"', '"\\":"', '"a :"', '"\\beta"']),
            wait=lambda: at("01"),
            other=lambda: "1",
        )

    reply = record(first=stop, stops=lambda: f"[{stop()}]", by_day=lambda: record(mon=stop))
    parser = PydanticOutputParser(pydantic_object=Route)
    assert outcome(lambda: parser.parse(reply)) == outcome(lambda: parser.explain(reply).value)


def test_fields_that_share_a_key_hide_no_repeated_key():
    model = create_model("Twins", a=(int, ...), b=(int, Field(alias="a")))
    with pytest.raises(OutputParserException, match="given twice"):
        PydanticOutputParser[model]().parse('{"a": 1, "a": 2}')


@pytest.mark.filterwarnings("ignore")
def test_a_default_in_an_alias_hides_no_repeated_key():
    three = TypeAliasType("Three", Annotated[int, Field(default=3)])
    model = create_model("Pair", a=(three, ...), b=(three, ...))
    with pytest.raises(OutputParserException, match="given twice"):
        PydanticOutputParser[model]().parse('{"a": 1, "a": 2}')


def test_two_aliases_of_one_field_must_agree():
    model = create_model("Two", n=(int, Field(validation_alias=AliasChoices("a", "b"))))
    assert PydanticOutputParser[model]().parse('{"b": 2}').n == 2
    with pytest.raises(OutputParserException, match="twice"):
        parse(model, '{"a": 1, "b": 2}')


def test_strict_model_stays_strict():
    class Exact(BaseModel, strict=True):
        count: int
        day: datetime.date

    assert parse(Exact, "{count: 1, day: '2024-01-02', note: 1}").day.day == 2
    with pytest.raises(OutputParserException, match="count: expected an integer"):
        parse(Exact, '{"count": "1", "day": "2024-01-02"}')


def test_a_validator_sees_the_data_as_written():
    class Tagged(BaseModel):
        tags: list[str]

        @field_validator("tags", mode="before")
        @classmethod
        def split(cls, tags):
            return tags.split(", ") if isinstance(tags, str) else tags

    assert parse(Tagged, '{"Tags": "a, b"}').tags == ["a", "b"]


def test_an_object_with_no_known_key_does_not_fit():
    class Optional(BaseModel):
        city: str | None = None

    class Checked(Optional):
        @model_validator(mode="before")
        @classmethod
        def keep(cls, data):
            return data

    for model in (Optional, Checked):
        with pytest.raises(OutputParserException, match="keys"):
            parse(model, '{"error": "no idea"}')


def test_any_error_of_a_validator_is_a_parser_error():
    class Fragile(BaseModel):
        n: int

        @field_validator("n")
        @classmethod
        def invert(cls, n):
            return 1 / n

    with pytest.raises(OutputParserException, match="ZeroDivisionError"):
        parse(Fragile, '{"n": 0}')


def test_error_names_the_field_and_its_place():
    pets = list[Annotated[Cat | Dog, Field(discriminator="kind")]]
    with pytest.raises(OutputParserException) as caught:
        parse(pets, '```json\n[{"kind": "dog"},\n {"kind": "cat", "lives": "many"}]\n```')
    assert str(caught.value) == "[1].lives: expected an integer, found 'many' (line 3, column 27)"


def test_an_unknown_tag_names_every_tag():
    with pytest.raises(OutputParserException, match=r"kind: .*'cat'.*'dog'.*found 'cow'"):
        parse(Cat | Dog, '{"kind": "cow"}')


def test_explain_lists_conversions_and_ignored_keys():
    reply = '{"Kind": "cat", "lives": "9", "note": 1}'
    mends = PydanticOutputParser(pydantic_object=Cat).explain(reply).mends
    assert [(mend.name, mend.path, reply[mend.offset : mend.offset + 2]) for mend in mends] == [
        ("key in another spelling", ("Kind",), '"c'),
        ("read as an integer", ("lives",), '"9'),
        ("ignored key", ("note",), "1}"),
    ]


@pytest.mark.parametrize(
    ("target", "reply", "value"),
    [
        (int, "There are 1,200 of them.", 1200),
        (int, "First I got 3. Final answer: 4", 4),
        (float, "-.5", -0.5),
        (bool, "Yes, it is.", True),
        (Status, "It is still open.", Status.OPEN),
        (str, '"quoted"', "quoted"),
        (str, 'He said "hi" to [1]', 'He said "hi" to [1]'),
        (int | None, "null", None),
        (datetime.date, "`2024-01-02`", datetime.date(2024, 1, 2)),
    ],
)
def test_scalar_roots_are_read_from_prose(target, reply, value):
    assert parse(target, reply) == value


@pytest.mark.parametrize(
    "reply", ["3 or 4", "5 million", "2.5", "more than 7", "No idea.", "3/4", "2^2"]
)
def test_unclear_numbers_are_refused(reply):
    with pytest.raises(OutputParserException):
        parse(int, reply)


def test_json_parser_with_a_type_gives_checked_data():
    parser = JsonOutputParser(pydantic_object=Dog)
    assert parser.parse('{"kind": "dog", "more": 1.50}') == {"kind": "dog", "more": 1.5}
    with pytest.raises(OutputParserException):
        parser.parse('{"kind": "cat"}')


def test_structured_enforces_only_declared_types():
    declared = {"a": "string", "b": "int", "c": "List[int]", "d": "a short note"}
    parser = StructuredOutputParser.from_response_schemas(
        [ResponseSchema(name=name, description="", type=kind) for name, kind in declared.items()]
    )
    reply = json.dumps({"a": 1, "b": "2", "c": ["3"], "d": None, "e": 5})
    assert parser.parse(reply) == {"a": 1, "b": 2, "c": [3], "d": None, "e": 5}


def test_instructions_sketch_the_type():
    class Student(BaseModel):
        name: str = Field(description="姓名")
        age: int = Field(ge=0)
        status: Status | None = None
        friends: list[Student] = []

    text = PydanticOutputParser[Student](pydantic_object=Student).get_format_instructions()
    for part in ('"name"', "姓名", ">= 0", '"open"', '"in_progress"', '"friends"'):
        assert part in text
    assert "properties" not in text
    assert (
        "请"
        in PydanticOutputParser(pydantic_object=Student, language="zh").get_format_instructions()
    )
