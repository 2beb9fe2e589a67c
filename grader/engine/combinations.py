"""Finds two or three mistakes that change the same result, without trying every pair.

Each known mistake is replayed alone on a few dozen small runs. Where only one of a pair shows, the
student's result must be that one's, and where neither does, the standard's. Pairs are tried in
the order of how seldom they break that rule, and the true pair nearly always comes early.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np

from ..checks import Check, Finding
from ..checks.conduct import examine_conduct
from ..checks.runs import Run
from ..checks.solution import CrashedError, Solution
from ..course.loop_limit import EndlessError
from ..course.trial import ExerciseTrial
from .answer_key import AnswerKey, Hypothesis, examine
from .diagnosis import MISMATCH_ERRORS, known_mistakes
from .small_runs import is_small, small_runs

MAX_PAIRS = 250  # each takes a few milliseconds to compile
FEWEST_RUNS = 3  # that a check with slow runs keeps for the search
# A pair that crashes may have looped until it was stopped, which takes as long as this many.
PRICE_OF_A_CRASH = 40
# To be tried as the first of three, a mistake must match this many runs that the standard does not.
MIN_EXPLAINED = 4
SAME = 1e-12  # results that differ by less did so only in rounding


def fitting_mistakes(
    trial: ExerciseTrial, check: Check, finding: Finding, key: AnswerKey, *, seek_three: bool = True
) -> list[Hypothesis]:
    """Return the forms of one mistake that fits, or of a pair, or of the first of three."""
    if fitting := known_mistakes(trial, check, finding, key, key.mistakes(check.sign)):
        return fitting
    if check.statistical or not key.combines_mistakes or finding.run is None:
        return []
    failed = [finding.run] if is_small(finding.run) else []
    groups = small_runs(trial, key, failed[0].scenario if failed else check.scenarios[0])
    runs = list(dict.fromkeys(chain(failed, *groups.values())))
    del runs[max(round(finding.run.scenario.effort * len(runs)), FEWEST_RUNS) :]
    search = _PairSearch(
        trial, check, key, [run for run in runs if not examine_conduct(trial, run)]
    )
    if fitting := known_mistakes(trial, check, finding, key, search.pairs()):
        return fitting
    # An unknown fault often equals a known one on many runs, so a part of the runs proves nothing.
    if seek_three and (first := search.clearest()):
        onward = key.carrying(first)
        rest = examine(trial, check, onward)
        if rest and rest.disagreement:
            return first if fitting_mistakes(trial, check, rest, onward, seek_three=False) else []
    return []


@dataclass
class _Profile:
    """What one mistake does alone. Each set of runs is a bit mask."""

    hypothesis: Hypothesis
    shows: int = 0  # its result is not the standard's
    matches: int = 0  # its result is the student's
    is_loose: bool = False  # it has more possible results than the standard, by hidden draws


class _PairSearch:
    """The search for two mistakes that together give the student's results on these runs."""

    def __init__(
        self, trial: ExerciseTrial, check: Check, key: AnswerKey, runs: Sequence[Run]
    ) -> None:
        self._trial, self._check, self._key = trial, check, key
        self._standard: dict[Run, np.ndarray] = {}
        for run in runs:
            try:
                self._standard[run] = _results(key.right, run)
            except MISMATCH_ERRORS:
                continue
        self._all = (1 << len(self._standard)) - 1
        self._right = sum(
            self._matches(key.right, run) << n for n, run in enumerate(self._standard)
        )
        self._profiles = [self._profile(each) for each in key.mistakes(check.sign)]

    def pairs(self) -> list[Hypothesis]:
        """Return the pairs that match every run, if no single mistake does."""
        if self._all in (self._right, *(profile.matches for profile in self._profiles)):
            return []
        ranked = sorted(
            (pair for pair in combinations(self._profiles, 2) if _may_combine(*pair)),
            key=lambda pair: self._implausibility(*pair),
        )
        # The runs that the student got wrong come first, since they clear a pair at once.
        runs = [run for n, run in enumerate(self._standard) if not self._right >> n & 1]
        runs += [run for run in self._standard if run not in runs]
        found: list[Hypothesis] = []
        budget, found_at = self._check.scenarios[0].effort * MAX_PAIRS, None
        for first, second in ranked:
            rank = self._implausibility(first, second)
            if budget <= 0 or found_at not in (None, rank):
                break
            if not (pair := self._key.combine(first.hypothesis, second.hypothesis)):
                continue
            budget -= 1
            try:
                if all(self._check.matches(self._trial, pair.solution, run) for run in runs):
                    found.append(pair)
                    # One that needs hidden draws may only be covering for one that does not.
                    found_at = found_at if first.is_loose or second.is_loose else rank
            except MISMATCH_ERRORS as error:
                budget -= PRICE_OF_A_CRASH if _looped(error) else 0
        return found

    def clearest(self) -> list[Hypothesis]:
        """Return the forms of the one mistake that explains far more runs than any other."""
        wrong = self._all & ~self._right
        explained = {
            profile.hypothesis: (profile.matches & wrong).bit_count()
            for profile in self._profiles
            if not (self._right & ~profile.matches or profile.is_loose)
        }
        most = max(explained.values(), default=0)
        if most < MIN_EXPLAINED:
            return []
        rivals = {each.names for each, count in explained.items() if 2 * count >= most}
        return [each for each, count in explained.items() if count == most and len(rivals) == 1]

    def _profile(self, hypothesis: Hypothesis) -> _Profile:
        profile = _Profile(hypothesis)
        for number, (run, standard) in enumerate(self._standard.items()):
            try:
                results = _results(hypothesis.solution, run)
            except MISMATCH_ERRORS as error:
                if _looped(error):  # it may do so again, and that is slow
                    profile.shows |= self._all >> number << number
                    break
                profile.shows |= 1 << number
                continue
            if results.shape == standard.shape and (np.abs(results - standard) < SAME).all():
                profile.matches |= self._right & 1 << number
            else:
                profile.is_loose |= results.size > standard.size
                profile.shows |= 1 << number
                profile.matches |= self._matches(hypothesis.solution, run) << number
        return profile

    def _matches(self, solution: Solution, run: Run) -> bool:
        try:
            return self._check.matches(self._trial, solution, run)
        except MISMATCH_ERRORS:
            return False

    def _implausibility(self, first: _Profile, second: _Profile) -> tuple[int, int]:
        """Return how many runs speak against the pair, and then how few speak for it."""
        against = (
            (~second.shows & ~first.matches)
            | (~first.shows & ~second.matches)
            | (first.shows & second.shows & self._right)
        )
        explained = (first.matches | second.matches) & ~self._right
        return (against & self._all).bit_count(), -explained.bit_count()


def _may_combine(first: _Profile, second: _Profile) -> bool:
    one, other = first.hypothesis, second.hypothesis
    return one.names != other.names and (one.base, one.reading) == (other.base, other.reading)


def _looped(error: Exception) -> bool:
    return isinstance(error, CrashedError) and isinstance(error.__cause__, EndlessError)


def _results(solution: Solution, run: Run) -> np.ndarray:
    """Return every number of every result that the solution could have had in the run."""
    if run.plays:
        parts = [part for candidate in solution.candidates(run) for part in candidate.result]
    else:
        parts = solution.answer(run)
    return np.concatenate([part.ravel() for part in parts] or [np.zeros(0)])
