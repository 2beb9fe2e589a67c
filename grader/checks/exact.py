"""Checks of functions that draw nothing: the result is compared with the reference's."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from ..sandbox.calls import Driver
from ..sandbox.plain_data import to_plain
from .base import Finding, Trial
from .cases import Case, Results, Scenario
from .conduct import examine_conduct
from .entries import numbers_in
from .findings import malformed
from .per_run import PerRunCheck
from .runs import Run
from .solution import Solution
from .values import FormError, differing, rounding
from .wording import called_with, headline, result_differences

Arrays = list[np.ndarray]
CLEARLY_CLOSER = 3  # times, than the reference's result, for a known mistake's to be named


def float32_error(case: Case, expected: np.ndarray) -> Any:
    """Return the default tolerance: what rounding could do to a sum over the longest input."""
    inputs = [_sizes(v) for v in case.values() if isinstance(v, float | list | dict | np.ndarray)]
    steps = max((len(values) for values in inputs if values.ndim), default=1)
    largest = max((values.max(initial=0, where=values < np.inf) for values in inputs), default=0)
    return rounding(steps) * (np.abs(expected) + largest)


def _sizes(given: Any) -> np.ndarray:
    """Return the magnitudes of an input's numbers, in its own shape if it is an array."""
    with suppress(ValueError):
        if (array := np.asarray(given)).dtype.kind in "biuf":
            return np.asarray(np.abs(array.astype(float)))
    return np.abs(np.array(numbers_in(to_plain(given)), dtype=float))


def _diverged(run: Run) -> bool:
    return not np.isfinite(np.array(numbers_in(run.outcome.value), dtype=float)).all()


class Exact(PerRunCheck):
    """Compares a function's result with the solution's, case by case.

    `tolerance(case, expected)` is how far each entry may be off.

    Where several answers are right, `nearest(case, expected, actual)` gives the right answer that
    is closest to the student's. Each is a list with one array for each part of the result.
    """

    sign = "result"

    def __init__(
        self,
        name: str,
        cases: Callable[[Random], Iterable[Case]],
        *,
        weight: float = 1,
        needs: Sequence[str] = (),
        tolerance: Callable[[Case, np.ndarray], Any] = float32_error,
        nearest: Callable[[Case, Arrays, Arrays], Arrays] | None = None,
        driver: Driver | None = None,
        results: Results = (),
    ) -> None:
        scenario = Scenario(name, cases, driver=driver, results=results)
        super().__init__(name, [scenario], weight, needs)
        self._tolerance, self._nearest = tolerance, nearest

    def matches(self, trial: Trial, solution: Solution, run: Run) -> bool:
        """Return whether the run's result is the solution's, to within the tolerance."""
        return self.examine_run(trial, run, solution) is None

    def rules_out(self, trial: Trial, mistake: Solution, run: Run) -> bool:
        """Return whether the run's result has the right form, and is not the mistake's."""
        finding = self.examine_run(trial, run, mistake)
        return bool(finding and finding.disagreement)

    def fit(
        self, trial: Trial, mistake: Solution, right: Solution, batches: range
    ) -> Iterator[float]:
        """Yield 0 for each run that the mistake matches, and minus infinity for any other.

        A wrong loop may diverge or never end on some inputs, so those are skipped. The mistake must
        explain at least one run that the reference does not.
        """
        explained = 0 not in batches  # whether it matches a run that the reference does not
        for run in trial.all_runs(self.scenarios, batches):
            if examine_conduct(trial, run) or (explained and run.outcome.value is None):
                continue
            if not (finding := self.examine_run(trial, run, mistake)):
                yield 0.0
                explained = explained or self._is_explained(trial, run, mistake, right)
            elif not (explained and _diverged(run)):
                yield -np.inf if finding.disagreement else 0.0
        if not explained:
            yield -np.inf

    def _is_explained(self, trial: Trial, run: Run, mistake: Solution, right: Solution) -> bool:
        """Return whether the run differs from the reference, and is clearly closer to the mistake.

        A result just outside the tolerance may be just inside a mistake's by chance.
        """
        if not (finding := self.examine_run(trial, run, right)):
            return False
        if not finding.disagreement:
            return True
        near, far = (self._distance(run, solution) for solution in (mistake, right))
        return not near > far / CLEARLY_CLOSER  # NaN that matches NaN is close

    def _distance(self, run: Run, solution: Solution) -> float:
        actual, expected = self._side_by_side(run, solution)
        with np.errstate(all="ignore"):
            return sum(float(np.abs(a - e).sum()) for a, e in zip(actual, expected, strict=True))

    def _side_by_side(self, run: Run, solution: Solution) -> tuple[Arrays, Arrays]:
        """Return the student's result, and the solution's answer that is nearest to it."""
        expected = solution.answer(run)
        actual = run.result_like(expected)
        return actual, self._nearest(run.case, expected, actual) if self._nearest else expected

    def examine_run(self, trial: Trial, run: Run, solution: Solution) -> Finding | None:
        """Return a finding if the result has the wrong form, or an entry is too far off."""
        try:
            actual, expected = self._side_by_side(run, solution)
        except FormError as error:
            return malformed(run, error)
        wrong = [
            differing(mine, right, self._tolerance(run.case, right))
            for mine, right in zip(actual, expected, strict=True)
        ]
        if not any(part.any() for part in wrong):
            return None

        def describe() -> str:
            first = headline(actual, "Your result is not the one that the docstring describes.")
            found = result_differences(trial, run, actual, expected, wrong)
            return "\n\n".join([first, called_with(run), found])

        return Finding(describe, run, disagreement=True)
