import json

import pytest

from processes import EXAMPLES, TUTORIAL, install, python

pytestmark = pytest.mark.ray


def test_workers_give_each_row_its_value_or_error(tmp_path):
    # A process of its own keeps Ray's settings away from the other tests.
    done = python(EXAMPLES / "ray_data.py", site=install(tmp_path, TUTORIAL))
    assert done.returncode == 0, done.stderr
    rows = [json.loads(line) for line in done.stdout.splitlines() if line.startswith('{"reply"')]
    values = {row["reply"]: json.loads(row["value"]) for row in rows if row["value"]}
    errors = {row["reply"]: row["error"].partition(":")[0] for row in rows if row["error"]}
    assert len(rows) == 5
    assert values == {
        "Sure! {'name': 'Ada', 'age': '18',}": {"name": "Ada", "age": 18},
        "| City |\n|---|\n| Lyon |": [{"city": "Lyon"}],
    }
    assert errors == {
        '{"name": "Bo", "age": -1}': "OutputParserException",
        '{"name": "C': "TruncatedReplyError",
        "I cannot say.": "OutputParserException",
    }
