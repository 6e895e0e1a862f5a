"""Times several functions side by side."""

import os
import signal
import tempfile
import time
from contextlib import contextmanager

ROUNDS = 7
ROUND_SECONDS = 0.02
TIME_LIMIT = 5
BATCH = 50

_BYTECODE = tempfile.TemporaryDirectory()
AS_INSTALLED = {**os.environ, "PYTHONPYCACHEPREFIX": _BYTECODE.name, "PYTHONDONTWRITEBYTECODE": ""}
"""For a new process: from the second run on, each library has its bytecode."""


class TooSlow(BaseException):
    """Not an Exception, so that no peer swallows it."""


@contextmanager
def time_limit(seconds):
    def interrupt(*_):
        raise TooSlow

    signal.signal(signal.SIGALRM, interrupt)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)


def race(runners, is_right, given=None):
    """Each runner's best seconds per call, or "wrong", or "too slow".

    A runner is called with `given`, unless that is None.
    """
    results, repeats = {}, {}
    for name, run in runners.items():
        try:
            with time_limit(TIME_LIMIT):
                value = run() if given is None else run(given)
            results[name] = float("inf") if is_right(value) else "wrong"
        except TooSlow:
            results[name] = "too slow"
        except Exception:
            results[name] = "wrong"
        if results[name] == float("inf"):
            results[name] = seconds_for(run, 1, given)
            repeats[name] = max(1, int(ROUND_SECONDS / results[name]))
    for _ in range(ROUNDS):
        for name, count in repeats.items():
            if results[name] < 0.5:
                results[name] = min(results[name], seconds_for(runners[name], count, given))
    return results


def seconds_for(run, count, given=None):
    total = 0
    for done in range(0, count, BATCH):
        calls = [_arguments(given) for _ in range(min(BATCH, count - done))]
        start = time.perf_counter()
        for arguments in calls:
            run(*arguments)
        total += time.perf_counter() - start
    return total / count


def _arguments(given):
    if isinstance(given, str):
        # A string remembers its hash and its UTF-8 form, and a real reply is new each time.
        return (given[:1] + given[1:],)
    return () if given is None else (given,)


def readable(seconds):
    if isinstance(seconds, str):
        return seconds
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6)):
        if seconds * scale >= 1 or unit == "µs":
            return f"{seconds * scale:.3g} {unit}"
    raise AssertionError
