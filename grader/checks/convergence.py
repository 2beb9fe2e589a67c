"""Convergence checks: the estimate comes close to values solved from the environment's table."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import CourseError
from ..sandbox.plain_data import to_plain
from .bands import Band, read_bands
from .base import Check, Finding, Trial
from .cases import Case, Scenario, episodes_of
from .conduct import examine_conduct
from .entries import Entries, leaves
from .findings import malformed
from .solution import Solution
from .values import FormError, differing, part_of, read_like, to_array
from .wording import called_with, differences, estimates_chart, headline, number

Truth = Callable[[Case], Any]
SECONDS = 20.0  # the CPU limit of one run


class Converges(Check):
    """Tests that an estimate comes close to the truth, in one of several runs of `case`.

    `truth(case)` is worked out when the band is measured. If it is a single number and the result
    is a sequence of estimates, the last one counts. Convergence identifies no algorithm, so the
    check should need the update rule's. The band must hold under any tie-break.

    Of a result that is a tuple, `part` counts. With `view`, it is `view(result)`, an array of the
    same shape, that must come close, and messages call it by that function's name.
    """

    statistical = True

    def __init__(
        self,
        name: str,
        case: Case,
        truth: Truth,
        *,
        weight: float = 1,
        needs: Sequence[str] = (),
        part: int | None = None,
        view: Callable[[np.ndarray], np.ndarray] | None = None,
    ) -> None:
        super().__init__(name, [Scenario(name, lambda rng: [case], SECONDS)], weight, needs)
        self.truth = truth
        self._part, self._view = part, view

    @property
    def case(self) -> Case:
        """Return the one case of every run."""
        return self.scenarios[0].cases(0)[0]

    @property
    def fingerprint(self) -> str:
        """Return a hash of the case, which shows whether a stored band was measured on it."""
        plain = {
            name: value.round(9).tolist() if isinstance(value, np.ndarray) else value
            for name, value in sorted(self.case.items())
            if not callable(value) and not hasattr(value, "make")  # code has no stable text
        }
        return hashlib.sha256(repr(plain).encode()).hexdigest()[:16]

    def key(self, exercise: str) -> str:
        """Return the name of this check's band in `bands.json`."""
        return f"{exercise}: {self.name}"

    def true_values(self) -> np.ndarray:
        """Return the truth. It is `Entries` if it is a mapping, and then only its keys count."""
        truth = self.truth(self.case)
        if not isinstance(truth, Mapping):
            return np.asarray(truth, dtype=float)
        entries = dict(leaves(to_plain(truth)))
        return Entries.of([*entries.values(), 0.0], list(entries))

    @property
    def part(self) -> int | None:
        """Return the part of a tuple that counts. Of named parts, the default is the first."""
        has_parts = len(self.scenarios[0].results) > 1
        return 0 if self._part is None and has_parts else self._part

    def estimate(self, plain: Any, truth: np.ndarray) -> np.ndarray:
        """Return what must come close, of a result as plain data. Raises FormError."""
        plain = part_of(plain, self.part)
        if isinstance(truth, Entries):
            [result] = read_like(plain, [truth])
            result[-1] = truth.default
        else:
            result = to_array(plain, truth.shape or (episodes_of(self.case) or 0,))
        if self._view:
            result = self._view(result)
        return result if truth.ndim else np.asarray(result.flat[-1])

    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
        """Return a finding if every one of the band's tries misses it."""
        band = self._band(trial)
        truth = band.true_values()
        tries = band.tries(trial.exercise.level)
        for batch in range(tries):
            [run] = trial.runs(self.scenarios[0], batch)
            if finding := examine_conduct(trial, run):
                return finding
            try:
                actual = self.estimate(run.outcome.value, truth)
            except FormError as error:
                return malformed(run, error)
            wrong = differing(actual, truth, band.width)
            if not wrong.any():
                return None
        names = trial.result_names(run)
        name = names[min(self.part or 0, len(names) - 1)] if truth.ndim else "last estimate"
        name = self._view.__name__ if self._view else name
        first = (
            f"In {tries} runs out of {tries}, your estimate ended more than "
            f"{number(band.width, 2)} from the true value. Right code nearly always comes closer."
        )
        found = differences([name], [actual], [truth], [wrong])
        return Finding(
            lambda: "\n\n".join([headline([actual], first), called_with(run), found]),
            run,
            chart=lambda: estimates_chart(name, actual, truth, band.width),
        )

    def _band(self, trial: Trial) -> Band:
        folder = trial.exercise.folder
        band = read_bands(folder).get(self.key(trial.exercise.name))
        if band is None or band.fingerprint != self.fingerprint:
            raise CourseError(
                f"{folder / 'bands.json'}: {self.key(trial.exercise.name)}: the band has not been "
                "measured on this problem. Run `grade audit`."
            )
        return band
