"""Tests hidden draws in runs too long to search, by counting the updates that they led to.

With gamma 0 and a fixed reward r, an estimate that was updated k times is r * (1 - (1 - alpha)**k).
The wealth of a bet on an event depends only on how often it happened, and not on when, so such
counts are enough for the test of `betting.py`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..base import Check, Finding, Trial
from ..betting import LOG_FACTORS, MAX_BATCHES, log_mean_wealth, log_stakes
from ..cases import Scenario
from ..conduct import examine_conduct
from ..findings import about_call, malformed
from ..runs import Run
from ..solution import Solution
from ..values import FormError, read_like

# Up to 500 updates of one estimate, float32 then moves its count by less than 0.05.
COUNTING = {"gamma": 0.0, "alpha": 2.0**-9}
SLACK = 0.25  # how far a count may be from a whole number
# More batches are drawn while a bet's log wealth is above this. It is lower than for actions, since
# there are far fewer bets.
SUSPICIOUS = 3.0


@dataclass(frozen=True)
class Tally:
    """How often an event happened among some hidden draws, and its probability at each."""

    event: str  # completes "How often ..."
    probabilities: Sequence[float]  # at each draw that could give it, picked from the past alone
    count: int
    mistake: str | None = None  # what to blame if this is the tally that is furthest off

    def log_wealth(self) -> np.ndarray:
        """Return the log wealth of the bet on the event, for each of `LOG_FACTORS`."""
        paid = log_stakes(self.probabilities).sum(axis=0)
        return np.asarray(self.count * LOG_FACTORS - paid)


class Tallies(Check):
    """Tests hidden draws by the numbers of updates that the result shows.

    Cases have the settings `COUNTING` and rewards of 1 or -1, and the result is `tables` Qs.

    `updates(run)` is the number of updates that a run should make in all, or None where rewards
    of 0 hide some. `tally(run, counts)` counts them by table, state and action, and must name the
    same events in every batch. A long scenario is part of the first batch only.
    """

    statistical = True

    def __init__(
        self,
        name: str,
        scenarios: Sequence[Scenario],
        updates: Callable[[Run], int | None],
        tally: Callable[[Run, np.ndarray], Iterable[Tally]],
        *,
        tables: int = 1,
        weight: float = 1,
        needs: Sequence[str] = (),
    ) -> None:
        super().__init__(name, scenarios, weight, needs)
        self._updates, self._tally, self._tables = updates, tally, tables

    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
        """Bet on the counts of each batch, until they are rejected or no longer suspicious."""
        tallies: dict[str, list[Tally]] = {}
        for batch in range(MAX_BATCHES):
            scenarios = [s for s in self.scenarios if not (batch and s.long)]
            for run in trial.all_runs(scenarios, [batch]):
                counts = self._counts(trial, run)
                if isinstance(counts, Finding):
                    return counts
                for tally in self._tally(run, counts):
                    tallies.setdefault(tally.event, []).append(tally)
            pooled = list(tallies.values())
            wealth = np.array([sum(tally.log_wealth() for tally in each) for each in pooled])
            if log_mean_wealth(wealth) >= -math.log(trial.exercise.level):
                return _improbable(pooled[int(wealth.max(axis=1).argmax())])
            if wealth.max() < SUSPICIOUS:
                break
        return None

    def _counts(self, trial: Trial, run: Run) -> np.ndarray | Finding:
        """Return how often each estimate was updated, or a finding if no count fits."""
        if finding := examine_conduct(trial, run):
            return finding
        table = np.zeros([space.n for space in run.tape.spaces])
        try:
            sizes = np.abs(read_like(run.outcome.value, [table] * self._tables))
        except FormError as error:
            return malformed(run, error)
        with np.errstate(all="ignore"):
            exact = np.log1p(-sizes) / math.log1p(-COUNTING["alpha"])
            counts, due = exact.round(), self._updates(run)
            if (np.abs(exact - counts) <= SLACK).all() and due in (None, counts.sum()):
                return np.asarray(counts, dtype=int)
        text = (
            f"This run should make {due or 'all its'} updates with the step size `alpha`. With "
            "gamma 0 and fixed rewards, your result shows how many were made, and it does not "
            "fit. Does something change as a run goes on?"
        )
        return about_call(run, text)


def _improbable(tallies: Sequence[Tally]) -> Finding:
    probabilities = [probability for tally in tallies for probability in tally.probabilities]
    text = (
        "Your draws do not have the chances that the docstring gives them. With gamma 0 and fixed "
        "rewards, your results show how often each estimate was updated.\n\n"
        f"How often {tallies[0].event}: {sum(tally.count for tally in tallies):,} of "
        f"{len(probabilities):,} times, where about {sum(probabilities):,.0f} are expected."
    )
    blamed = {tally.mistake for tally in tallies}
    return Finding(lambda: text, mistake=blamed.pop() if len(blamed) == 1 else None)
