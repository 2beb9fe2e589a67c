"""The distribution check of a function that makes one random draw and returns it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from random import Random

import numpy as np

from ..sandbox.calls import Driver
from .actions import Actions
from .base import Finding, Trial
from .betting import Sample
from .cases import Case, Scenario
from .conduct import examine_conduct
from .discrete.bets import History
from .discrete.sample import DiscreteSample
from .draws import Draws
from .findings import malformed
from .runs import Run
from .solution import Solution, UnansweredError
from .values import FormError, to_array


class Frequencies(Actions):
    """Tests a function that returns one random action.

    A case's `repeat` is how many times it is called, and the run's result is the list of choices.
    """

    def __init__(
        self,
        name: str,
        cases: Callable[[Random], Iterable[Case]],
        *,
        weight: float = 1,
        needs: Sequence[str] = (),
        ties: bool = False,
        driver: Driver | None = None,
    ) -> None:
        scenario = Scenario(name, cases, driver=driver)
        super().__init__(name, [scenario], weight=weight, needs=needs, ties=ties)

    def _sample(self, trial: Trial, run: Run, solution: Solution) -> Sample | Finding:
        if finding := examine_conduct(trial, run):
            return finding
        try:
            probabilities, count = solution.probabilities(run), run.case["repeat"]
        except UnansweredError:
            return Sample(run)
        results = run.outcome.value
        try:
            if isinstance(results, list) and results:
                to_array(results[0], ())  # so that an error describes one result, not the list
            choices = to_array(results, (count,))
            stray = choices[~np.isin(choices, range(len(probabilities)))]
            if len(stray):
                raise FormError(f"{stray[0]:g}, where an action is 0 to {len(probabilities) - 1}")
        except FormError as error:
            return malformed(run, error)
        # A spread is one draw's distribution, in a form that can be a key.
        draws, spread = Draws(), np.array(probabilities, float).tobytes()
        for position, choice in enumerate(choices.astype(int).tolist()):
            draws.add(position, spread, choice, hidden=False)
        history = History(draws, [None] * count, starts=[], halfway=count / 2, ties=self.ties)
        return DiscreteSample(run, {0: history})  # with no hidden draws there is one candidate
