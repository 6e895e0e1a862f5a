"""The shapes that allow more than one kind of value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from parsewright.errors import Path
from parsewright.text import is_same
from parsewright_plugins.scalar import Scalar
from parsewright_plugins.schema import leaves
from parsewright_plugins.schema.shapes.base import IGNORED, ONE_OF, Log, Shape, Wrapper, unwrapped
from parsewright_plugins.schema.shapes.collections import Items

_ONE_OF = f"expected {ONE_OF}"


@dataclass(eq=False)
class Nullable(Wrapper):
    def fit(self, value: Any, path: Path, log: Log) -> Any:
        if value is None or (isinstance(value, Scalar) and value.value in (None, "")):
            return None
        if leaves.to_null(value) is None and self.inner.may_convert(log):
            trial = log.branch()
            self.inner.fit(value, path, trial)
            if trial.problems or isinstance(unwrapped(self.inner), Items):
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
            if not (branch.problems or branch.mends):
                return fitted, branch
            trials.append((fitted, branch))
        trials.sort(key=lambda trial: _cost(trial[1], path))
        fitted, branch = trials[0]
        rivals = (other for other, rival in trials[1:] if _cost(rival, path) == _cost(branch, path))
        is_tied = not branch.problems and not all(is_same(fitted, other) for other in rivals)
        if is_tied or any(place == path for _, place in branch.problems):
            branch = log.branch()
            return self.refuse(value, path, branch), branch
        if tag := next((each for each in branch.problems if each[0].startswith(_ONE_OF)), None):
            # No member has this tag, so name the tags of them all.
            wrong = (problem for _, log in trials for problem, at in log.problems if at == tag[1])
            expected = sorted({each.partition(", found ")[0] for each in wrong})
            found = tag[0].partition(", found ")[2]
            tags = " or ".join(each.removeprefix("expected ") for each in expected)
            branch.problems = [(f"expected {tags}, found {found}", tag[1])]
        return fitted, branch


def _cost(log: Log, path: Path) -> tuple[int, ...]:
    """Lower for the member of a union that the value was more likely meant as."""
    is_wrong_kind = any(place == path for _, place in log.problems)
    is_wrong_tag = any(problem.startswith(_ONE_OF) for problem, _ in log.problems)
    ignored = sum(name == IGNORED for name, _ in log.mends)
    return is_wrong_kind, is_wrong_tag, len(log.problems), ignored, len(log.mends)
