"""`parsewright batch`: every reply in a JSON Lines file."""

import gzip
import io
import os
import signal
import stat
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager, nullcontext
from typing import IO, Any

import click

from parsewright.cli.records import RESULT_KEYS, Chunk, Job, Tally
from parsewright.cli.specs import load_parser, names_a_file
from parsewright.cli.terminal import Status, fail, note
from parsewright.files import replacing

# Large enough that handing a chunk to a worker costs little beside parsing it.
_CHUNK_BYTES = 256 * 1024
_FULL_PIPE = 32 * 1024


@click.command()
@click.argument("spec")
@click.argument("file", type=click.File("rb"))
@click.option("--field", required=True, metavar="PATH", help="The dotted path to the reply.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True),
    default="-",
    metavar="OUT",
    help="Write to this file, which appears only once it is whole.",
)
@click.option("--jobs", type=click.IntRange(1), default=1, metavar="N", help="Use N processes.")
@click.option("--keep", multiple=True, metavar="FIELD", help="Copy this field to each result.")
def batch(
    spec: str, file: IO[bytes], field: str, output: str, jobs: int, keep: tuple[str, ...]
) -> None:
    """Parse each line of a JSON Lines FILE, which may be gzipped.

    The field holds a string or a provider's message. Each line gives one line of output, in
    order, with its value or its error. The exit status is 1 if any line failed.
    """
    for path in set(keep).intersection(RESULT_KEYS):
        fail(f"cannot keep {path!r}: each result has a field of that name already")
    job = Job(load_parser(spec), field, tuple(dict.fromkeys(keep)))
    inputs = [_status(file), _status(spec) if names_a_file(spec) else None]
    target = _status(sys.stdout.buffer if output == "-" else output)
    if target and any(source and os.path.samestat(source, target) for source in inputs):
        fail("the output would overwrite the input; choose another file")
    if not os.path.isdir(os.path.dirname(output) or "."):
        fail(f"{output}: the folder does not exist")
    destination = nullcontext(sys.stdout.buffer) if output == "-" else replacing(output)
    try:
        with _interrupted_by_signals(), destination as sink:
            tally = _convert(job, file, sink, jobs)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        fail(f"{file.name}: not a whole gzip file ({error})")
    except BrokenExecutor:
        fail("a worker process died, so the run is incomplete")
    note(str(tally))
    if tally.failed:
        sys.exit(Status.BAD_REPLY)


def _convert(job: Job, source: IO[bytes], sink: IO[bytes], processes: int) -> Tally:
    # Imported here, so that the other commands start sooner.
    from tqdm import tqdm

    from parsewright.cli.workers import run_in_order

    tally = Tally()
    size = status.st_size if (status := _status(source)) else None
    hidden = sink.isatty() or not sys.stderr.isatty()
    with (
        tqdm(total=size, unit="B", unit_scale=True, leave=False, disable=hidden) as progress,
        closing(run_in_order(job, _chunks(source), processes)) as all_results,
    ):
        for results in all_results:
            sink.write(results.output)
            sink.flush()
            tally += results.tally
            progress.update(results.bytes_read)
    return tally


def _chunks(file: Any) -> Iterator[Chunk]:
    """Whole lines, as many as have arrived."""
    source = gzip.open(file) if str(getattr(file, "name", "")).lower().endswith(".gz") else file  # noqa: SIM115 (click closes the file)
    is_pipe = _status(file) is None
    first_line = 1
    unfinished: list[bytes] = []
    while data := (source.read1 if is_pipe else source.read)(_CHUNK_BYTES):
        head, newline, tail = data.rpartition(b"\n")
        if newline:
            lines = io.BytesIO(b"".join([*unfinished, head, newline])).readlines()
            yield Chunk(first_line, lines, may_wait=is_pipe and len(data) < _FULL_PIPE)
            first_line, unfinished = first_line + len(lines), []
        unfinished.append(tail)
    if last := b"".join(unfinished):
        yield Chunk(first_line, [last])


def _status(file: IO[bytes] | str) -> os.stat_result | None:
    """The status of a regular file, or None for a pipe, a terminal or a file yet to be made."""
    try:
        status = os.stat(file if isinstance(file, str) else file.fileno())
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


@contextmanager
def _interrupted_by_signals() -> Iterator[None]:
    """Treat `kill` and a closed terminal as Ctrl-C, so that the unfinished output is removed."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # Under nohup, the signal is meant to be ignored.
    heeded = [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]
    previous = {number: signal.signal(number, signal.default_int_handler) for number in heeded}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
