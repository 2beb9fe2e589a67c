"""One run's continuous actions, as a sample for the `Actions` check."""

from __future__ import annotations

from ..betting import Sample
from ..runs import Run
from ..solution import Solution, UnansweredError
from ..tape import NUDGES
from .bets import log_wealth
from .replaying import Normals
from .standardised import Standardised


class NormalSample(Sample):
    """A run's actions beside the normal distributions that a solution gives them."""

    def __init__(self, run: Run, normals: Normals) -> None:
        super().__init__(run)
        self.standardised = Standardised(run, normals)
        self.log_wealth = log_wealth(self.standardised)
        self._allows_for_rounding = False

    @property
    def has_draws(self) -> bool:
        """Return True, since every action has a distribution."""
        return True

    @property
    def log_likelihood(self) -> float:
        """Return the log probability of the actions, each to within rounding."""
        return self.standardised.log_likelihood()

    @property
    def log_repeat_probability(self) -> float:
        """Return the log likelihood, since there are no ties and no hidden draws."""
        return self.log_likelihood

    def allow_for_rounding(self, solution: Solution) -> None:
        """Measure how the solution amplifies rounding, and bet again with that error."""
        if self._allows_for_rounding:
            return
        nudged = [each for nudge in NUDGES if (each := self._normals(solution, nudge))]
        self.standardised = Standardised(self.run, self.standardised.normals, nudged)
        self.log_wealth = log_wealth(self.standardised)
        self._allows_for_rounding = True

    def _normals(self, solution: Solution, nudge: int) -> Normals | None:
        try:
            candidates = solution.candidates(self.run, nudge)
        except UnansweredError as gap:
            return gap.normals
        return candidates[0].normals if candidates else None
