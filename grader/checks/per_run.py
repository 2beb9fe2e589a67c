"""The base of the checks that judge each run on its own."""

from __future__ import annotations

from abc import abstractmethod
from contextlib import suppress

from .base import Check, Finding, Trial
from .conduct import examine_conduct
from .runs import Run
from .solution import Solution, UnansweredError


class PerRunCheck(Check):
    """A check that fails at the first run in which it finds something wrong."""

    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
        """Return the first run's finding. A run that the solution cannot answer is skipped."""
        for run in trial.all_runs(self.scenarios):
            with suppress(UnansweredError):
                if finding := examine_conduct(trial, run) or self.examine_run(trial, run, solution):
                    return finding
        return None

    @abstractmethod
    def examine_run(self, trial: Trial, run: Run, solution: Solution) -> Finding | None:
        """Return what is wrong with the result of a run that has passed `examine_conduct`."""
