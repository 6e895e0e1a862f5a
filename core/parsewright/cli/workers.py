"""Runs a batch job in several processes, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor

from parsewright.cli.records import Chunk, Job, Results

_job: Job
"""In a worker, its job. It is sent once, so the parser is compiled once."""


def run_in_order(job: Job, chunks: Iterable[Chunk], processes: int) -> Generator[Results]:
    if processes == 1:
        yield from map(job.run, chunks)
        return
    # Forking is unsafe beside the progress bar's thread, and absent on Windows.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(processes, context, _start_worker, (job,)) as pool:
        # `pool.map` would read the whole input ahead.
        pending: deque[Future[Results]] = deque()
        for chunk in chunks:
            pending.append(pool.submit(_run, chunk))
            while len(pending) > (0 if chunk.may_wait else 2 * processes):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _start_worker(job: Job) -> None:
    global _job
    _job = job
    # Ctrl-C reaches every process, and the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A worker whose parent was killed would wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(chunk: Chunk) -> Results:
    return _job.run(chunk)
