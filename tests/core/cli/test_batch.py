import gzip
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

import parsewright
from parsewright.cli.records import Chunk, Job
from parsewright.cli.workers import run_in_order
from processes import COMMAND, cli

BATCH = ["batch", "json", "in.jsonl", "--field", "reply"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*records):
    lines = (each if isinstance(each, bytes) else json.dumps(each).encode() for each in records)
    Path("in.jsonl").write_bytes(b"\n".join(lines))


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def outcomes(text):
    return [row["error"]["type"] if "error" in row else row["value"] for row in rows(text)]


def test_each_line_gives_its_value_or_error_and_the_summary_counts_them():
    write({"id": 7, "reply": "[1]"}, b" ", {"id": 8, "reply": "[1,]"}, {"id": 9, "reply": "[1,"})
    result = cli(*BATCH, "--keep", "id")
    clean, mended, failed = rows(result.stdout)
    assert clean == {"line": 1, "value": [1], "id": 7}
    assert mended == {"line": 3, "value": [1], "id": 8}
    assert (failed["line"], failed["id"], failed["error"]["type"]) == (4, 9, "TruncatedReplyError")
    assert result.stderr.splitlines() == [
        "3 lines: 1 clean, 1 mended, 1 failed",
        f"  1 TruncatedReplyError, first on line 4: {failed['error']['message']}",
    ]
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"reply": "[', "InvalidLineError"),
        (b'{"reply": "\xe9"}', "InvalidLineError"),
        (b"[" * 100_000, "InvalidLineError"),
        (b"9" * 5000, "InvalidLineError"),
        (b"\x00", "InvalidLineError"),
        ({"text": "[1]"}, "MissingFieldError"),
        (["reply"], "MissingFieldError"),
        ("reply", "MissingFieldError"),
        ({"reply": None}, "OutputParserException"),
        ({"reply": 5}, "OutputParserException"),
        ({"reply": "\ud83d"}, "OutputParserException"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_bad_line_neither_stops_the_run_nor_vanishes(line, cause):
    write({"reply": "[1]"}, line, {"reply": "[3]"})
    assert outcomes(cli(*BATCH).stdout) == [[1], cause, [3]]


def test_an_error_gives_the_field_path():
    schema = {
        "type": "object",
        "properties": {"ages": {"type": "array", "items": {"type": "integer"}}},
    }
    Path("spec.json").write_text(json.dumps({"_type": "pydantic", "schema": schema}))
    write({"reply": '{"ages": [1, "old"]}'}, {"reply": '{"ages": ["2"]}'})
    failed, mended = rows(cli("batch", "spec.json", *BATCH[2:], "--jobs", 2).stdout)
    assert (failed["error"]["path"], mended["value"]) == (["ages", 1], {"ages": [2]})


def test_windows_files_read_alike_even_when_joined():
    Path("in.jsonl").write_bytes(b'\xef\xbb\xbf{"reply": "[1]"}\r\n\r\n' * 2)
    result = cli(*BATCH)
    assert rows(result.stdout) == [{"line": 1, "value": [1]}, {"line": 3, "value": [1]}]
    assert result.exit_code == 0


def test_each_result_is_one_line_for_any_reader():
    reply = "a\u2028b\x85c\ud83d\x9b"
    write({"reply": reply})
    assert outcomes(cli("batch", "string", *BATCH[2:]).stdout) == [reply]


def test_openai_batch_results():
    def line(finish_reason, **message):
        choice = {"index": 0, "message": message, "finish_reason": finish_reason}
        return {"custom_id": "r", "response": {"status_code": 200, "body": {"choices": [choice]}}}

    failed = {"custom_id": "r", "response": None, "error": {"code": "batch_expired"}}
    write(
        line("stop", content="yes"),
        line("length", content="yes"),
        line("stop", refusal="No"),
        failed,
    )
    result = cli("batch", "boolean", "in.jsonl", "--field", "response.body", "--keep", "custom_id")
    expected = [True, "TruncatedReplyError", "ModelRefusalError", "MissingFieldError"]
    assert outcomes(result.stdout) == expected
    assert [row["custom_id"] for row in rows(result.stdout)] == ["r"] * 4


def test_anthropic_batch_results():
    content = [{"type": "thinking", "thinking": "[0]"}, {"type": "text", "text": "[1]"}]
    message = {
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": "end_turn",
    }
    write({"result": {"type": "succeeded", "message": message}}, {"result": {"type": "expired"}})
    for path in ("result.message", "result.message.content.-1.text"):
        assert outcomes(cli(*BATCH[:-1], path).stdout) == [[1], "MissingFieldError"]


def test_kept_fields_may_be_nested_flattened_or_absent():
    write({"reply": "[1]", "a": {"b": 1}}, {"reply": "[1]", "a.b": 2}, {"reply": "[1]"})
    result = cli(*BATCH, "--keep", "a.b")
    assert [row.get("a.b") for row in rows(result.stdout)] == [1, 2, None]
    assert "1 had no 'a.b' to keep" in result.stderr


def test_a_kept_field_cannot_hide_a_result():
    write({"reply": "[1]", "value": 2})
    result = cli(*BATCH, "--keep", "value")
    assert (result.exit_code, result.stdout) == (2, "")


def test_an_empty_input_gives_an_empty_output():
    write()
    assert cli(*BATCH, "-o", "out.jsonl").exit_code == 0
    assert Path("out.jsonl").read_bytes() == b""


def test_jobs_change_nothing_but_the_speed():
    write(*({"reply": f"[{n}]" if n % 7 else "no", "pad": "x" * 500} for n in range(5000)))
    alone, shared = cli(*BATCH), cli(*BATCH, "--jobs", 2)
    assert (shared.stdout, shared.stderr) == (alone.stdout, alone.stderr)
    assert [row["line"] for row in rows(shared.stdout)] == list(range(1, 5001))


@pytest.mark.parametrize("processes", [1, 2])
def test_input_is_read_only_a_little_ahead(processes):
    chunks = (Chunk(number, [b'["yes"]']) for number in range(100))
    results = run_in_order(Job(parsewright.BooleanOutputParser(), "0", ()), chunks, processes)
    assert next(results).output == b'{"line":0,"value":true}\n'
    results.close()
    assert next(chunks).first_line <= 2 * processes + 1


@pytest.mark.parametrize("output", ["in.jsonl", "./in.jsonl", "link.jsonl", "spec.json"])
def test_it_refuses_to_write_over_its_input(output):
    write({"reply": "[1]"})
    Path("spec.json").write_text('{"_type": "json"}')
    os.link("in.jsonl", "link.jsonl")
    before = Path(output).read_bytes()
    assert cli("batch", "spec.json", *BATCH[2:], "-o", output).exit_code == 2
    assert Path(output).read_bytes() == before


def test_it_refuses_to_append_to_its_input():
    write({"reply": "[1]"})
    with open("in.jsonl", "ab") as file:
        assert subprocess.run([*COMMAND, *BATCH], stdout=file).returncode == 2


def test_a_missing_folder_is_reported_under_the_outputs_name():
    write({"reply": "[1]"})
    result = cli(*BATCH, "-o", "absent/out.jsonl")
    assert result.exit_code == 2
    assert "absent/out.jsonl: " in result.stderr


@posix_only
def test_a_failed_write_keeps_the_earlier_output():
    import resource

    write(*[{"reply": "[1]"}] * 1000)
    Path("out.jsonl").write_text("earlier")
    done = subprocess.run(
        [*COMMAND, *BATCH, "-o", "out.jsonl"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (2, b"error: File too large\n")
    assert Path("out.jsonl").read_text() == "earlier"
    assert sorted(os.listdir()) == ["in.jsonl", "out.jsonl"]


@posix_only
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_an_interrupted_run_keeps_the_earlier_output(name, jobs):
    Path("out.jsonl").write_text("earlier")
    with subprocess.Popen(
        [*COMMAND, "batch", "boolean", "-", "--field", "0", "-o", "out.jsonl", "--jobs", jobs],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: [
            signal.signal(n, signal.SIG_DFL) for n in (signal.SIGINT, signal.SIGHUP)
        ],
    ) as process:
        # This is more than a pipe holds, so the run is under way once it is written.
        process.stdin.write(b'["yes", "%s"]\n' % (b"x" * 1000) * 3000)
        process.stdin.flush()
        process.send_signal(getattr(signal, name))
        # Workers share this pipe, so its end shows that they are gone too.
        _, errors = process.communicate(timeout=60)
    assert Path("out.jsonl").read_text() == "earlier"
    if name != "SIGKILL":
        assert (process.returncode, errors) == (130, b"error: interrupted\n")
        assert os.listdir() == ["out.jsonl"]


@posix_only
def test_a_terminal_shows_progress():
    import termios

    write({"reply": "[1]"})
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run([*COMMAND, *BATCH, "-o", "out.jsonl"], stderr=terminal, check=True)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"0%|" in shown


def test_a_gzipped_file():
    Path("in.jsonl.gz").write_bytes(packed := gzip.compress(b'["yes"]\n["no"]'))
    assert cli("batch", "boolean", "in.jsonl.gz", "--field", "0").stdout.count("value") == 2
    Path("in.jsonl.gz").write_bytes(packed[:-9])
    assert "not a whole gzip" in cli("batch", "boolean", "in.jsonl.gz", "--field", "0").stderr


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_line_from_a_slow_pipe_is_answered_at_once(jobs):
    command = [*COMMAND, "batch", "boolean", "-", "--field", "0", "--jobs", jobs]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b'["yes"]\n')
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["value"] is True
