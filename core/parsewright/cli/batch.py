"""`parsewright batch`: every reply in a JSON Lines file."""

import os
import signal
import stat
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager, nullcontext
from typing import IO

import click

from parsewright.cli.records import RESULT_KEYS, Chunk, Job, Tally
from parsewright.cli.specs import load_parser, names_a_file
from parsewright.cli.terminal import Status, fail, note
from parsewright.files import replacing

# Large enough that handing a chunk to a worker costs little beside parsing it.
_CHUNK_BYTES = 256 * 1024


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
    """Parse each line of a JSON Lines FILE.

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
        with _interrupted_by_sigterm(), destination as sink:
            tally = _convert(job, file, sink, jobs)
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


def _chunks(source: IO[bytes]) -> Iterator[Chunk]:
    first_line = 1
    while lines := source.readlines(_CHUNK_BYTES):
        yield Chunk(first_line, lines)
        first_line += len(lines)


def _status(file: IO[bytes] | str) -> os.stat_result | None:
    """The status of a regular file, or None for a pipe, a terminal or a file yet to be made."""
    try:
        status = os.stat(file if isinstance(file, str) else file.fileno())
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


@contextmanager
def _interrupted_by_sigterm() -> Iterator[None]:
    """Treat `kill` as Ctrl-C, so that the unfinished output is removed."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
