import pytest
from parsewright_markdown_table import MarkdownTableOutputParser

from parsewright import TruncatedReplyError
from parsewright.testing import ParserContract

TABLE = "| city | country |\n|---|:-:|\n| Lyon | France |\n"
ROWS = [{"city": "Lyon", "country": "France"}]


class TestContract(ParserContract):
    parser = MarkdownTableOutputParser(columns=["city", "country"])
    examples = (
        (TABLE, ROWS),
        (TABLE.replace("\n", "\r\n"), ROWS),
        (f"Here you are:\n```markdown\n{TABLE}```\nAnything else?", ROWS),
        (f"<think>{TABLE.replace('Lyon', 'Nice')}</think>{TABLE}", ROWS),
        (f"{TABLE.replace('Lyon', 'Nice')}\nFinal answer:\n{TABLE}", ROWS),
        (f"| key |\n|---|\n| other |\n\n{TABLE}", ROWS),
        ("City | Country\n--- | ---\nLyon | France", ROWS),
        (TABLE.replace("Lyon", r"a \| b"), [{"city": "a | b", "country": "France"}]),
    )
    bad_replies = (
        "I cannot say.",
        TABLE.replace("country", "region"),
        TABLE + "| Nice | France | Europe |\n",
        TABLE + "\n" + TABLE.replace("Lyon", "Nice"),
        TABLE + TABLE,
    )


@pytest.mark.parametrize("last_row", ["|", "| Ni", "| Nice |", "| Nice | Fra"])
def test_half_a_row_is_a_cut_off_reply(last_row):
    with pytest.raises(TruncatedReplyError):
        MarkdownTableOutputParser().parse(TABLE + last_row)
