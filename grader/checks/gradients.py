"""Checks of code that uses networks. What it did is compared with the reference, event by event."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from weakref import WeakKeyDictionary

import numpy as np

from ..drivers.networks.events import EXPLANATORY, Event, Kind, decode
from ..drivers.networks.inputs import WEIGHT_NUDGE
from .base import Finding, Trial
from .cases import Scenario
from .conduct import examine_conduct
from .event_mismatch import EventMismatch
from .findings import impossible_steps, malformed
from .gradient_report import describe
from .per_run import PerRunCheck
from .runs import Run
from .solution import Solution, UnansweredError
from .tape import NUDGES
from .values import FormError, rounding

COMPUTED = (Kind.VALUE, Kind.GRADIENT)  # the kinds whose numbers depend on a network's outputs
# Rounding is allowed for at least this many terms: a batch's rows, and a network's units.
FEWEST_TERMS = 16
# Inputs and weights are of about this size, so a sum that cancels to nothing still has their error.
TERM_SIZE = 1.0

_events_of_runs: WeakKeyDictionary[Run, list[Event]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Judging:
    """What an author may say about how networks are judged. Each is named by its parameter."""

    ignore: Collection[str] = ()  # those whose gradient is free
    squared_error: Collection[str] = ()  # those whose failures can show the targets
    constant_copies: bool = False  # whether it is wrong for a gradient to reach a network's copy
    tolerance: float = 0.0  # beyond rounding, as for a constant that the docstring allows


class Gradients(PerRunCheck):
    """Compares the records of a driver of `drivers/networks`, and finds the first difference."""

    sign = "result"

    def __init__(
        self,
        name: str,
        scenarios: Sequence[Scenario],
        judging: Judging,
        *,
        weight: float = 1,
        needs: Sequence[str] = (),
    ) -> None:
        super().__init__(name, scenarios, weight, needs)
        self._judging = judging

    def matches(self, trial: Trial, solution: Solution, run: Run) -> bool:
        """Return whether all the run's events are the solution's."""
        expected = _expected(solution, run)
        return expected is not None and not any(self._mismatches(run, expected))

    def rules_out(self, trial: Trial, mistake: Solution, run: Run) -> bool:
        """Return whether the mistake has an answer for the run, and it is another."""
        try:
            return not self.matches(trial, mistake, run)
        except UnansweredError:
            return False

    def fit(
        self, trial: Trial, mistake: Solution, right: Solution, batches: range
    ) -> Iterator[float]:
        """Yield 0 for each run that the mistake matches, and minus infinity for any other."""
        explained = 0 not in batches  # whether it matches a run that the reference does not
        for run in trial.all_runs(self.scenarios, batches):
            if examine_conduct(trial, run):
                continue  # a second mistake, which is found once this one is mended
            with suppress(UnansweredError):
                yield 0.0 if self.matches(trial, mistake, run) else -math.inf
                explained = explained or not self.matches(trial, right, run)
        if not explained:
            yield -math.inf

    def examine_run(self, trial: Trial, run: Run, solution: Solution) -> Finding | None:
        """Return a finding for the first mismatch that rounding cannot explain."""
        expected = _expected(solution, run)
        if expected is None:
            return impossible_steps(run)
        try:
            mismatches = self._mismatches(run, expected)
            first = next((d for d in mismatches if not self._is_rounding(d, run, solution)), None)
        except FormError as error:
            return malformed(run, error)
        if first is None:
            return None
        squared_error = self._judging.squared_error
        words = partial(describe, trial, run, first, squared_error)
        return Finding(words, run, disagreement=True, calls=first.calls if run.plays else ())

    def _mismatches(self, run: Run, expected: list[Event]) -> Iterator[EventMismatch]:
        """Yield each event of the student's that is not the expected one, to within rounding."""
        actual = _actual(run)
        pairs = zip_longest(self._judged(run, actual), self._judged(run, expected))
        for index, (mine, right) in enumerate(pairs):
            mismatch = EventMismatch(index, mine, right, actual, expected)
            if not (mismatch.is_alike and _within(mismatch, self._allowed(run, right))):
                yield mismatch

    def _judged(self, run: Run, events: list[Event]) -> list[Event]:
        free = [n for n, name in enumerate(run.call.names) if name in self._judging.ignore]
        return [
            event
            for event in events
            if event.kind not in EXPLANATORY
            and not (event.kind == Kind.GRADIENT and event.owner in free)
            and (event.kind != Kind.COPY_GRADIENT or self._judging.constant_copies)
        ]

    def _allowed(self, run: Run, right: Event) -> float:
        largest = float(np.abs(right.numbers).max(initial=0))
        extra = self._judging.tolerance if right.kind in COMPUTED else 0.0
        return (_rounding(run) + extra) * (largest + TERM_SIZE)

    def _is_rounding(self, mismatch: EventMismatch, run: Run, solution: Solution) -> bool:
        """Return whether cancellation, a near tie or the edge of a clip could explain it.

        The solution is run with its weights nudged one way and the other. The size of its response
        shows cancellation. A jump, such as a near tie makes, lies on only one side, so it shows in
        full in the sum of the two responses, where all that is smooth cancels.
        """
        right = mismatch.right
        if not (right and mismatch.is_alike and right.kind in COMPUTED):
            return False
        moves = []
        for nudge in NUDGES:
            others = self._judged(run, _expected(solution, run, nudge) or [])[mismatch.index :]
            if not others or others[0].numbers.shape != right.numbers.shape:
                return False
            moves.append(others[0].numbers - right.numbers)
        with np.errstate(all="ignore"):
            cancellation = np.abs(moves).max() * _rounding(run) / WEIGHT_NUDGE
            jump = np.abs(np.add(moves[::2], moves[1::2])).max()
        return _within(mismatch, self._allowed(run, right) + cancellation + 2 * jump)


def _rounding(run: Run) -> float:
    return rounding(max(len(run.tape.steps) if run.plays else 0, FEWEST_TERMS))


def _within(mismatch: EventMismatch, allowed: float) -> bool:
    """Return whether the two events' numbers are that close. A mistake's NaN agrees with NaN."""
    assert mismatch.mine and mismatch.right
    mine, right = mismatch.mine.numbers, mismatch.right.numbers
    if not math.isfinite(allowed):
        return np.array_equal(np.isfinite(mine), np.isfinite(right))
    return bool(np.abs(mine - right).max(initial=0) <= allowed)


def _actual(run: Run) -> list[Event]:
    """Return the student's events. They are read once for all solutions."""
    if run not in _events_of_runs:
        try:
            _events_of_runs[run] = decode(np.array(run.outcome.value, float).reshape(-1))
        except (ValueError, TypeError):
            raise FormError("a record of its updates that the grader did not write") from None
    return _events_of_runs[run]


def _expected(solution: Solution, run: Run, nudge: int = 0) -> list[Event] | None:
    """Return the solution's events, or None if it could not have had the run's experience."""
    if not run.plays:
        return decode(solution.answer(run.nudged(nudge))[0])
    candidates = solution.candidates(run, nudge)
    return decode(candidates[0].result[0]) if candidates else None
