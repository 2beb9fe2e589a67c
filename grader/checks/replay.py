"""The replay check: the result must be the reference's on the student's own trajectory.

Given the trajectory, a learning rule is deterministic, so the two must agree to within rounding.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .base import Check, Finding, Trial
from .conduct import examine_conduct
from .continuous.standardised import clipped_unasked
from .entries import with_the_same_keys
from .findings import impossible_steps, malformed
from .rounding_noise import PROBES, float32_error
from .runs import Run
from .solution import Candidate, Solution, TooManySequencesError, UnansweredError
from .tape import NUDGE, NUDGES
from .values import FormError, agrees, differing, rounding
from .wording import called_with, estimates_chart, experience, headline, result_differences

CONVINCING = 5  # so many runs do not match a known mistake by chance
# A mistake with n candidates has n ways to match by coincidence, so it loses this weight times
# log(n). That ranks the mistakes that match, and never decides whether one does.
CANDIDATE_PENALTY = 10.0
UNSEARCHED_FIT = -CANDIDATE_PENALTY  # of a run with too many sequences to try: a poor fit, not none
# A smooth result bends by about the nudge times its response. So many times more is a jump.
MAX_CURVATURE = 30


class Comparison:
    """A student's result beside each result that a solution could have had in the same run."""

    def __init__(self, run: Run, solution: Solution) -> None:
        self.run, self._solution = run, solution
        self.candidates = solution.candidates(run)
        self._rounding = rounding(len(run.tape.steps))
        self._results = with_the_same_keys([candidate.result for candidate in self.candidates])
        self.actual = run.result_like(self._results[0]) if self.candidates else []
        self.matching: list[int] = []
        # Entry by entry: most results have a dozen, and most candidates differ in the first few.
        mine = _flat(self.actual).tolist() if self.candidates else []
        for index, result in enumerate(self._results):
            expected = _flat(result).tolist()
            if mine == expected or all(map(agrees, mine, expected, map(self._tolerance, expected))):
                self.matching.append(index)
        if run.tape.is_continuous and self.candidates and not self.matching:
            self.matching = [0] if self._differs_by_amplified_rounding() else []

    def _differs_by_amplified_rounding(self) -> bool:
        """Return whether the solution amplifies rounding enough to explain the mismatch.

        With continuous actions that is common, since a small scale amplifies every action's error.
        """
        try:
            nudged = [self._solution.candidates(self.run, nudge) for nudge in NUDGES]
        except UnansweredError:
            return False
        if not all(nudged):
            return False
        mine, results, moves = self._beside(nudged)
        # The smaller of the responses to a nudge and to its opposite, as the other may be a jump.
        slopes = np.minimum(np.abs(moves[::2]), np.abs(moves[1::2])).max(axis=0) / NUDGE
        allowed = self._tolerance(results) + slopes * self._rounding
        return not differing(mine, results, allowed).any()

    @property
    def hides_draws(self) -> bool:
        """Return whether the code clipped an action unasked, which hides the one that it drew."""
        normals = self.candidates[0].normals
        return bool(normals and clipped_unasked(self.run.tape, normals).any())

    @property
    def diverged(self) -> bool:
        """Return whether any candidate's result holds NaN or infinity."""
        return bool(self.candidates) and not np.isfinite(_stacked(self._results)).all()

    def fragile(self) -> bool:
        """Return whether rounding alone could explain a mismatch, by cancellation or at a near tie.

        The reference is run on rewards nudged one way and the other. The size of its response
        shows cancellation; a response that is not the same both ways shows a jump. Its own
        rounding noise shows a large value that has since cancelled.
        """
        nudged = self._nudged(NUDGES)
        if not nudged:
            return True
        # A kit has no answers for the probes, and continuous actions are too coarse to take them.
        can_probe = self._solution.function and not self.run.tape.is_continuous
        probed = self._nudged(PROBES) if can_probe else []
        mine, results, all_moves = self._beside([*nudged, *probed])
        moves, probed_moves = np.split(all_moves, [len(nudged)])
        allowed = self._tolerance(results)
        bends = np.abs(moves[::2] + moves[1::2])
        if (bends > allowed + MAX_CURVATURE * NUDGE * np.abs(moves[::2])).any():
            return bool(np.isfinite(mine).all())
        allowed = allowed + np.abs(moves).max(axis=0) * (self._rounding / NUDGE)
        if probed:
            allowed = allowed + float32_error(probed_moves)
        return not differing(mine, results, allowed).any(axis=1).all()

    def _nudged(self, nudges: Sequence[float]) -> list[list[Candidate]]:
        """Return the candidates under each nudge, or nothing if one changes how many there are."""
        nudged = [self._solution.candidates(self.run, nudge) for nudge in nudges]
        return nudged if all(len(each) == len(self.candidates) for each in nudged) else []

    def _beside(self, nudged: Sequence[Sequence[Candidate]]) -> tuple[Any, Any, Any]:
        """Return the student's numbers, each candidate's, and how far each nudge moves those."""
        every = with_the_same_keys([*self._results, *(c.result for each in nudged for c in each)])
        mine = _flat(self.run.result_like(every[0]))
        rows = _stacked(every).reshape(1 + len(nudged), len(self.candidates), len(mine))
        return mine, rows[0], rows[1:] - rows[0]

    def finding(self, trial: Trial) -> Finding:
        """Return the finding that shows the student's result beside the closest candidate's."""
        names = trial.result_names(self.run)
        with np.errstate(all="ignore"):  # wrong code may have diverged
            gaps = np.abs(_stacked(self._results) - _flat(self.actual))
            distance = np.nan_to_num(gaps).sum(axis=1)
        expected = self._results[int(distance.argmin())]
        allowed = [self._tolerance(part) for part in expected]

        def describe() -> str:
            first = "Your result is not what the docstring's rule gives for the same steps."
            wrong = list(map(differing, self.actual, expected, allowed))
            paragraphs = [
                headline(self.actual, first),
                called_with(self.run),
                experience(self.run.tape),
                result_differences(trial, self.run, self.actual, expected, wrong),
            ]
            if len(self.candidates) > 1:
                paragraphs.append(
                    "The result depends on draws that the environment never sees. None of their "
                    "outcomes gives yours; the closest is shown."
                )
            return "\n\n".join(paragraphs)

        return Finding(
            describe,
            self.run,
            chart=lambda: estimates_chart(names[0], self.actual[0], expected[0], allowed[0]),
            disagreement=True,
        )

    def _tolerance(self, expected: Any) -> Any:
        """Return the allowed error of a number, or of each entry of an array."""
        return self._rounding * (abs(expected) + self.run.tape.largest_reward)


def compare(trial: Trial, run: Run, solution: Solution) -> Comparison | Finding:
    """Return the run's comparison, or a finding if its conduct, form or steps are wrong."""
    if finding := examine_conduct(trial, run):
        return finding
    try:
        comparison = Comparison(run, solution)
    except FormError as error:
        return malformed(run, error)
    if comparison.candidates:
        return comparison
    return impossible_steps(run)


class Replay(Check):
    """Compares a learning loop's result with the solution's on the same trajectory."""

    sign = "result"

    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
        """Return a finding for the first mismatch that rounding cannot explain."""
        matched, set_aside, clipped = 0, [], []
        for run in trial.all_runs(self.scenarios):
            try:
                comparison = compare(trial, run, solution)
            except UnansweredError:
                continue
            if isinstance(comparison, Finding):
                return comparison
            if comparison.matching:
                matched += 1
            elif comparison.hides_draws:  # a fault of the actions, for their check to report
                clipped.append(comparison)
            elif comparison.fragile():
                set_aside.append(comparison)
            else:
                return comparison.finding(trial)
        if clipped and not matched:
            return clipped[0].finding(trial)
        # A point needs a positive result, so runs that say nothing cannot earn one.
        return set_aside[0].finding(trial) if len(set_aside) > matched else None

    def matches(self, trial: Trial, solution: Solution, run: Run) -> bool:
        """Return whether the run's result is that of some candidate of the solution."""
        return bool(Comparison(run, solution).matching)

    def rules_out(self, trial: Trial, mistake: Solution, run: Run) -> bool:
        """Return whether the run's result is that of no candidate of the mistake."""
        try:
            return not Comparison(run, mistake).matching
        except TooManySequencesError:
            return False

    def fit(
        self, trial: Trial, mistake: Solution, right: Solution, batches: range
    ) -> Iterator[float]:
        """Yield each run's score: minus infinity at a mismatch, and lower with more candidates."""
        explained = 0  # the runs that it matches, and the reference does not
        searched = False  # hidden draws let a near miss match a few runs as well
        for number, scenario in enumerate(self.scenarios):
            if number > 1 and explained >= CONVINCING and not searched:
                return  # the larger runs cost the most, and could only show a second mistake
            for run in trial.all_runs([scenario], batches):
                if examine_conduct(trial, run):
                    continue  # a second mistake, which is found once this one is mended
                try:
                    comparison = Comparison(run, mistake)
                except UnansweredError:
                    yield _neutral(run, right)
                    continue
                except TooManySequencesError:
                    yield UNSEARCHED_FIT
                    continue
                searched = searched or len(comparison.candidates) > 1
                if explained >= CONVINCING and comparison.diverged:
                    yield 0.0  # wrong code that divides by zero may guard against it in any way
                    continue
                yield _fit_of(comparison.candidates) if comparison.matching else -np.inf
                if explained < CONVINCING and not Comparison(run, right).matching:
                    explained += 1
        if not explained and 0 in batches:
            yield -np.inf


def _fit_of(candidates: Sequence[Candidate]) -> float:
    """Return the score of a solution that matches a run with one of these candidates."""
    return -CANDIDATE_PENALTY * float(np.log(len(candidates) or 1))


def _neutral(run: Run, right: Solution) -> float:
    """Return the reference's fit to a run, which stands in where a mistake has no answer."""
    try:
        return _fit_of(right.candidates(run))
    except UnansweredError:
        return 0.0


def _flat(parts: Sequence[np.ndarray]) -> np.ndarray:
    return parts[0].ravel() if len(parts) == 1 else np.concatenate([p.ravel() for p in parts])


def _stacked(results: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    return np.array(list(map(_flat, results)))
