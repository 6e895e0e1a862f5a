"""The shapes that allow more than one kind of value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from parsewright.errors import Path, excerpt
from parsewright.text import is_same
from parsewright_kit.scalar import Scalar
from parsewright_kit.typed import conversions
from parsewright_kit.typed.shapes.base import Log, Problem, Shape, Wrapper, describe, unwrapped
from parsewright_kit.typed.shapes.records import Record


@dataclass(eq=False)
class Nullable(Wrapper):
    def fit(self, value: Any, path: Path, log: Log) -> Any:
        if value is None or (isinstance(value, Scalar) and value.value in (None, "")):
            return None
        if conversions.says_nothing(value) and self.inner.may_convert(log):
            trial = log.branch()
            self.inner.fit(value, path, trial)
            if trial.problems:
                log.mends.append(("read as null", path))
                return None
        return self.inner.fit(value, path, log)


@dataclass(eq=False)
class Union(Shape):
    members: Sequence[Shape] = ()

    def fit(self, value: Any, path: Path, log: Log) -> Any:
        # Without this memory, a recursive union would be tried exponentially often.
        key = (id(self), id(value), path)
        if key not in log.unions:
            log.unions[key] = (*self._best(value, path, log), value)
        fitted, branch, _ = log.unions[key]
        log.merge(branch)
        return fitted

    def _best(self, value: Any, path: Path, log: Log) -> tuple[Any, Log]:
        trials = []
        for member in self.members:
            branch = log.branch()
            fitted = member.fit(value, path, branch)
            if not (branch.problems or branch.mends or branch.ignored_keys):
                return fitted, branch
            trials.append((fitted, branch))
        trials.sort(key=lambda trial: _cost(trial[1], path))
        fitted, branch = trials[0]
        rivals = (other for other, rival in trials[1:] if _cost(rival, path) == _cost(branch, path))
        if not branch.problems and not all(is_same(fitted, other) for other in rivals):
            return value, self._refusal(f"{describe(value)} that fits more than one", path, log)
        if any(problem.path == path for problem in branch.problems):
            return value, self._refusal(describe(value, with_keys=True), path, log)
        if not branch.problems and (keys := self._others_keys(branch, path)):
            return value, self._refusal(f"the keys of several: {excerpt(keys)}", path, log)
        if tag := next((each for each in branch.problems if each.wrong_option), None):
            branch.problems = [_with_all_tags(tag, [log for _, log in trials])]
        return fitted, branch

    def _refusal(self, found: str, path: Path, log: Log) -> Log:
        names = dict.fromkeys(map(_name, self.members))
        refusal = log.branch()
        refusal.report(f"expected {' or '.join(names)}, found {found}", path)
        return refusal

    def _others_keys(self, branch: Log, path: Path) -> list[str]:
        """The keys that the chosen member would drop, and another would have read."""
        records = [each for each in map(unwrapped, self.members) if isinstance(each, Record)]
        dropped = (str(each[-1]) for each in branch.ignored_keys if each[:-1] == path)
        return [key for key in dropped if any(record.field_for(key) for record in records)]


def _name(member: Shape) -> str:
    record = unwrapped(member)
    if not isinstance(record, Record):
        return member.expected
    keys = excerpt([each.keys[0] for each in record.fields], 100)
    return f"{record.title or 'an object'} with the keys {keys}"


def _with_all_tags(tag: Problem, trials: list[Log]) -> Problem:
    """No member has this tag, so name the tags of them all."""
    problems = (problem for log in trials for problem in log.problems if problem.path == tag.path)
    wrong = sorted({problem.wrong_option for problem in problems if problem.wrong_option})
    expected, found = " or ".join(options for options, _ in wrong), wrong[0][1]
    return Problem(f"expected {expected}, found {found}", tag.path, (expected, found))


def _cost(log: Log, path: Path) -> tuple[int, ...]:
    """Lower for the member of a union that the value was more likely meant as."""
    is_wrong_kind = any(problem.path == path for problem in log.problems)
    is_wrong_tag = any(problem.wrong_option for problem in log.problems)
    return is_wrong_kind, is_wrong_tag, len(log.problems), len(log.ignored_keys), len(log.mends)
