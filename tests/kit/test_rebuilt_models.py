"""A model that went through a spec, beside the class that it came from."""

import dataclasses
import datetime
import enum
import json
import pickle
import uuid
from decimal import Decimal
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    HttpUrl,
    RootModel,
    computed_field,
    create_model,
    field_validator,
    model_validator,
)
from pydantic_core import to_jsonable_python

from parsewright import PydanticOutputParser, SpecError, check, load
from strategies import outcome, seeded


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Cat(BaseModel, frozen=True):
    kind: Literal["cat"] = "cat"
    lives: int = Field(9, ge=0, le=9)


class Dog(BaseModel, extra="forbid"):
    kind: Literal["dog"]


class Tree(BaseModel):
    label: str
    children: list[Tree] = Field(default_factory=list)


class Page[T](BaseModel):
    items: list[T]


class Branch(TypedDict):
    name: str
    twigs: NotRequired[list[Branch]]


class Loose(TypedDict):
    a: int
    b: NotRequired[str]


@dataclasses.dataclass
class Point:
    x: int
    y: float = 0.5


class Named(BaseModel):
    model_config = ConfigDict(populate_by_name=True, extra="allow")
    user_name: str = Field(alias="userName", min_length=2, pattern="^[a-z]+$")
    from_: int = Field(0, alias="from")
    colour: Colour = Colour.RED
    pet: Cat = Field(default_factory=Cat)
    day: datetime.date = datetime.date(2020, 1, 2)
    oddity: int = None


def holding(annotation):
    return create_model("Holder", value=(annotation, ...))


type Nested = list[Nested] | int

FAITHFUL = [
    *(Cat, Tree, Page[Cat], Loose, Point, Named, list[Tree], RootModel[list[int]], Colour),
    dict[str, Cat | Dog],
    holding(Annotated[Cat | Dog, Field(discriminator="kind")]),
    holding(Annotated[Decimal, Field(gt=0, max_digits=4, decimal_places=2)]),
    holding(Annotated[list[Annotated[float, Field(lt=2.5)]], Field(min_length=1)]),
    holding(Annotated[int | None, Field(gt=0)]),
    *map(
        holding, [Level, uuid.UUID, datetime.datetime, datetime.time, datetime.timedelta, HttpUrl]
    ),
    *map(holding, [tuple[int, str], tuple[int, ...], set[int], frozenset[Cat], dict[int, Colour]]),
    *map(holding, [dict[Colour, int], Any, dict, list, int | str | None, Literal["a", 1, None]]),
    holding(Nested),
    create_model("Plain", __config__=ConfigDict(use_enum_values=True), value=(Colour, ...)),
]

scalars = st.sampled_from(
    [
        *(0, 1, 2, -1, 10, 1.25, 2.5, True, None, "", "a", "ab", "1", "RED", "blue", "cat", "dog"),
        *("2024-01-02", "10:30:00", "P1D", str(uuid.UUID(int=1)), "https://example.org", "ftp://x"),
    ]
)
keys = st.sampled_from(
    [
        *(
            "value",
            "kind",
            "lives",
            "label",
            "children",
            "items",
            "a",
            "b",
            "x",
            "userName",
            "user_name",
        ),
        *("from", "colour", "1", "red"),
    ]
)
data = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=5,
)


def reordered(value):
    if isinstance(value, dict):
        return {key: reordered(value[key]) for key in sorted(value, reverse=True)}
    return [*map(reordered, value)] if isinstance(value, list) else value


def stored(target):
    parser = PydanticOutputParser(pydantic_object=target)
    return parser, reordered(json.loads(json.dumps(parser.dict())))


@pytest.mark.parametrize(
    "target", FAITHFUL, ids=lambda target: str(getattr(target, "model_fields", target))[:60]
)
def test_rebuilt_type_behaves_as_the_original(target):
    original, spec = stored(target)
    rebuilt = pickle.loads(pickle.dumps(load(spec)))
    assert rebuilt.dict() == original.dict()
    assert rebuilt.get_format_instructions() == original.get_format_instructions()

    @settings(seeded, max_examples=60)
    @given(data | st.fixed_dictionaries({"value": data}))
    def agrees(value):
        reply = json.dumps(value)
        first, second = (
            outcome(lambda p=parser: to_jsonable_python(p.parse(reply)))
            for parser in (original, rebuilt)
        )
        assert first == second

    agrees()


class Validated(BaseModel):
    n: int

    @field_validator("n")
    @classmethod
    def even(cls, n):
        assert n % 2 == 0
        return n


class CrossChecked(BaseModel):
    n: int

    @model_validator(mode="after")
    def positive(self):
        assert self.n > 0
        return self


class Initialised(BaseModel):
    n: int

    def model_post_init(self, context):
        assert self.n


class Strict(BaseModel, strict=True):
    n: int


class Stripped(BaseModel, str_strip_whitespace=True):
    n: int


class Computed(BaseModel):
    n: int

    @computed_field
    @property
    def double(self) -> int:
        return self.n * 2


class Typed(BaseModel):
    n: int
    type: str = ""

    @model_validator(mode="before")
    @classmethod
    def keep(cls, data):
        return data


def with_field(annotation, default):
    return create_model("Ruled", n=(int, ...), other=(annotation, default))


LOSSY = [
    *(Validated, CrossChecked, Initialised, Strict, Stripped, Computed),
    with_field(datetime.date | None, Field(None, gt=datetime.date(2000, 1, 1))),
    with_field(uuid.UUID, Field(default_factory=uuid.uuid4)),
    with_field(Annotated[int, AfterValidator(abs)], 0),
    with_field(int, Field(0, validation_alias=AliasChoices("a", "b"))),
    with_field(float, float("inf")),
    with_field(bytes, b"\xff"),
    Typed,
    with_field(float, Field(0.0, allow_inf_nan=False)),
]


@pytest.mark.parametrize("model", LOSSY)
@pytest.mark.parametrize("is_nested", [False, True])
def test_a_rule_that_no_schema_holds_needs_the_class(model, is_nested):
    _, spec = stored(Page[model] if is_nested else model)
    with pytest.raises(SpecError, match=rf"models=\[{model.__name__}\]"):
        load(spec)
    assert check(spec)[1] == [f"models=[{model.__name__}]"]
    value = load(spec, models=[model]).parse('{"items": [{"n": 2}]}' if is_nested else '{"n": 2}')
    assert type(value.items[0] if is_nested else value) is model


def test_a_rule_outside_any_class_needs_the_type():
    target = Annotated[list[int], AfterValidator(sorted)]
    _, spec = stored(target)
    with pytest.raises(SpecError, match="models="):
        load(spec, models=[list[int]])
    assert load(spec, models=[target]).parse("[2, 1]") == [1, 2]


def test_an_enum_with_a_fallback_needs_its_class():
    class Open(enum.Enum):
        OTHER = "other"

        @classmethod
        def _missing_(cls, value):
            return cls.OTHER

    parser, spec = stored(holding(Open))
    assert parser.parse("{value: new}").value is Open.OTHER
    assert check(spec)[1] == ["models=[Open]"]


def test_namesakes_need_the_class_that_holds_them():
    first, second = (create_model("Item", a=(kind, ...)) for kind in (int, str))
    both = create_model("Both", first=(first, ...), second=(second, ...))
    _, spec = stored(both)
    assert "models=[Both]" in check(spec)[1]
    assert load(spec, models=[both]).pydantic_object is both


def test_scalars_from_a_yaml_file_follow_the_declared_type():
    properties = {"a": {"type": "number", "enum": ["0.50"]}, "b": {"type": "string", "default": 1}}
    schema = {"properties": properties, "additionalProperties": "no"}
    parser = load({"_type": "pydantic", "schema": schema})
    assert parser.parse('{"a": 0.5}').model_dump() == {"a": 0.5, "b": "1"}
    assert "unexpected key" in outcome(lambda: parser.parse('{"a": 0.5, "c": 1}'))[1]


def test_models_give_the_users_own_classes():
    _, spec = stored(Named)
    parser = pickle.loads(pickle.dumps(load(spec, models=[Colour, Cat])))
    value = parser.parse('{"userName": "ab", "colour": "blue", "pet": {}}')
    assert (value.colour, value.pet) == (Colour.BLUE, Cat())
    assert type(load(spec, models=[Named]).parse('{"userName": "ab"}')) is Named


def test_a_namesake_with_other_fields_is_refused():
    _, spec = stored(Cat)
    with pytest.raises(SpecError, match="differs from the spec"):
        load(spec, models=[create_model("Cat", name=(str, ...))])


@pytest.mark.parametrize(
    ("member", "message"),
    [
        ({"type": "integer", "minimun": 1}, r"properties.a.minimun: .*did you mean 'minimum'"),
        ({"type": "strng"}, "did you mean 'string'"),
        ({"$ref": "https://example.org/a.json"}, "Retrieval is disabled"),
        ({"type": "string", "pattern": "("}, "not a usable schema"),
        ("string", "expected a schema"),
        ({"type": "string", "nullable": "perhaps"}, "type boolean"),
    ],
)
def test_faulty_schemas_are_refused(member, message):
    with pytest.raises(SpecError, match=message):
        load({"_type": "pydantic", "schema": {"properties": {"a": member}}})


def test_a_reference_must_lead_through_a_list_or_object():
    with pytest.raises(SpecError, match="back to itself"):
        load({"_type": "pydantic", "schema": {"anyOf": [{"$ref": "#"}, {"type": "null"}]}})


def test_names_in_a_schema_are_only_names(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    keys = [code, "__class__", "model_config", "json", "class", "1st", ""]
    node = {"title": code, "properties": {key: {"type": "integer"} for key in keys}}
    node["properties"]["next"] = {"$ref": "#/$defs/a"}
    parser = load({"_type": "pydantic", "schema": {"$defs": {"a": node}, "$ref": "#/$defs/a"}})
    reply = dict.fromkeys(keys, 1)
    assert parser.parse(json.dumps(reply)).model_dump(by_alias=True) == {**reply, "next": None}
    assert not list(tmp_path.iterdir())


def test_a_typed_dict_that_holds_itself_loads_without_its_class():
    parser = load(PydanticOutputParser(pydantic_object=Branch).dict())
    tree = {"name": "a", "twigs": [{"name": "b"}]}
    assert parser.parse(json.dumps(tree)) == tree
    with pytest.raises(ValueError, match="name"):
        parser.parse('{"name": "a", "twigs": [{}]}')
