"""One run's continuous actions, in the form in which the `Actions` check weighs evidence."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..base import Finding, Trial
from ..cases import Run
from ..frequency_report import Sample
from ..replay import NUDGES
from ..solution import Solution, UnansweredError
from ..tape import Tape
from ..values import rounding
from .bets import log_wealth
from .replaying import Normals
from .report import misdrawn
from .standardised import Standardised


class NormalSample(Sample):
    def __init__(self, run: Run, normals: Normals) -> None:
        self.standardised = Standardised(run, normals)
        super().__init__(run, {})

    def allow_for_rounding(self, solution: Solution) -> None:
        """Measure how the solution amplifies rounding. It takes four more replays."""
        if not self.careful:
            nudged = [each for nudge in NUDGES if (each := self._normals(solution, nudge))]
            self.standardised = Standardised(self.run, self.standardised.normals, nudged)
            self.settle()

    def _normals(self, solution: Solution, nudge: int) -> Normals | None:
        try:
            candidates = solution.candidates(self.run, nudge)
        except UnansweredError as gap:
            return gap.normals
        return candidates[0].normals if candidates else None

    def _weigh(self) -> None:
        self.log_wealth = log_wealth(self.standardised)

    @property
    def has_draws(self) -> bool:
        return True

    @property
    def log_seen(self) -> float:
        return self.standardised.log_likelihood()

    @property
    def log_chance(self) -> float:
        return self.log_seen


def rejection(trial: Trial, samples: Sequence[Sample], threshold: float) -> Finding | None:
    """Return the finding for rejected samples, if their actions are continuous."""
    normal = [sample for sample in samples if isinstance(sample, NormalSample)]
    runs, wealths = [s.standardised for s in normal], [s.log_wealth for s in normal]
    return misdrawn(trial, runs, wealths, threshold) if normal else None


def log_blind_guess(tape: Tape) -> float:
    """Return the log probability of a run's actions under a uniform guess."""
    space = tape.spaces[1]
    if tape.is_continuous:  # as between -1 and 1, to within rounding
        return len(tape.actions) * int(space.low.size) * math.log(rounding(0) / 2)
    return -len(tape.actions) * math.log(space.n)
