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
    """Tests a function that returns one random action. Each case gives `repeat`."""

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
                to_array(results[0], ())
            choices = to_array(results, (count,))
            stray = choices[~np.isin(choices, range(len(probabilities)))]
            if len(stray):
                raise FormError(f"{stray[0]:g}, where an action is 0 to {len(probabilities) - 1}")
        except FormError as error:
            return malformed(run, error)
        draws, spread = Draws(), np.array(probabilities, float).tobytes()
        for position, choice in enumerate(choices.astype(int).tolist()):
            draws.add(position, spread, choice, False)
        return DiscreteSample(run, {0: History(draws, [None] * count, [], count / 2, self.ties)})
