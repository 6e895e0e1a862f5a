"""What a subclass overrides is never gone round."""

import pytest

import parsewright as pw
from parsewright.text import Candidate

PARSERS = [
    (pw.JsonOutputParser(), "[1, 2]"),
    (pw.PydanticOutputParser(pydantic_object=list[int]), "[1, 2]"),
    (pw.XMLOutputParser(), "<a>1</a>"),
    (pw.BooleanOutputParser(), "YES"),
    (pw.CommaSeparatedListOutputParser(), "a, b"),
    (pw.NumberedListOutputParser(), "1. a\n2. b"),
    (pw.DatetimeOutputParser(format="%Y-%m-%d"), "2024-07-08"),
    (pw.StrOutputParser(), "a"),
]


class Own:
    def read(self, answer):
        return pw.Explanation(["own"], (0, 0))


@pytest.mark.parametrize(("parser", "reply"), PARSERS)
@pytest.mark.parametrize("as_mixin", [False, True])
def test_read_is_not_bypassed(parser, reply, as_mixin):
    base = type(parser)
    cls = type("Sub", (Own, base), {}) if as_mixin else type("Sub", (base,), {"read": Own.read})
    sub = cls(**{name: getattr(parser, name) for name in parser.model_fields_set})
    assert sub.parse(reply) == sub.parse_noting_mends(reply)[0] == ["own"]
    assert list(sub.parse_items(iter(reply))) == ["own"]


def test_candidates_is_not_bypassed():
    class Sub(pw.PydanticOutputParser):
        def candidates(self, answer):
            return [Candidate(0, 0, [3])]

    assert Sub(pydantic_object=list[int]).parse("[1, 2]") == [3]
