"""The three types of every check: a `Check` examines a `Trial`, and may return a `Finding`."""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from ..results import Chart
from ..sandbox.calls import Call, Fault, Outcome, Runner
from ..seeds import derive
from .cases import Scenario
from .exercise import CheckedExercise
from .policies import Greedy
from .runs import Run
from .solution import Solution

_PROSE = re.compile(r"\"{3}.*?\"{3}|'{3}.*?'{3}|#[^\n]*", re.DOTALL)  # docstrings and comments
ALL_CASES = slice(None)


@dataclass
class Finding:
    """Something wrong that a check found.

    Its text is made only when shown, because most findings arise while known mistakes are tried,
    and are thrown away.
    """

    describe: Callable[[], str]
    run: Run | None = None
    mistake: str | None = None
    chart: Callable[[], Chart | None] | None = None
    # Whether it is a disagreement with the solution, which another solution might not have.
    disagreement: bool = False
    calls: tuple[str, ...] = ()  # the methods whose use went wrong, where the check can tell


class Trial:
    """One student's function under test. A scenario is run once, however many checks use it."""

    def __init__(
        self, exercise: CheckedExercise, runner: Runner, seed: int, source: str = ""
    ) -> None:
        self.exercise, self.runner, self.seed = exercise, runner, seed
        # The code that the function uses. It may name a mistake, and never chooses a run or a mark.
        self.source = _PROSE.sub("", source)
        self.passed: set[str] = set()  # the names of the checks passed so far
        self.stopped: Fault | None = None  # what ended the child, if anything has
        self._runs: dict[tuple[str, int], list[Run]] = {}
        self._repeats: dict[Run, Run] = {}

    def runs(self, scenario: Scenario, batch: int = 0) -> list[Run]:
        """Return the runs of one batch of fresh cases. The list ends early at a fault."""
        if (scenario.name, batch) not in self._runs:
            self._runs[scenario.name, batch] = self.new_runs(scenario, batch)
        return self._runs[scenario.name, batch]

    def new_runs(
        self,
        scenario: Scenario,
        batch: int,
        numbers: slice = ALL_CASES,
        change: Callable[[Call], Call] = lambda call: call,
    ) -> list[Run]:
        """Make the calls of a batch that have these numbers, as far as the first fault."""
        seed = derive(self.seed, scenario.name, batch)
        cases = scenario.calls(self.exercise.parameters, seed)[numbers]
        calls = [change(call) for _, call in cases]
        outcomes = self.make(calls, scenario.seconds) if calls else []
        return [
            Run(scenario, seed, (numbers.start or 0) + n, cases[n][0], calls[n], outcome)
            for n, outcome in enumerate(outcomes)
        ]

    def all_runs(
        self, scenarios: Sequence[Scenario], batches: Sequence[int] = (0,)
    ) -> Iterator[Run]:
        """Yield the runs of each scenario in each batch, and make them only as needed."""
        for batch in batches:
            for scenario in scenarios:
                yield from self.runs(scenario, batch)

    def result_names(self, run: Run) -> Sequence[str]:
        """Return what messages call each part of the run's result."""
        named = [each.name if isinstance(each, Greedy) else each for each in run.scenario.results]
        return [name or "_" for name in named] or self.exercise.result_names

    def made_runs(self) -> list[Run]:
        """Return the runs that have been made so far, and make no more."""
        return [run for runs in self._runs.values() for run in runs]

    def batches(self, scenarios: Sequence[Scenario]) -> int:
        """Return how many batches of these scenarios have been begun so far."""
        names = {scenario.name for scenario in scenarios}
        return 1 + max((batch for name, batch in self._runs if name in names), default=0)

    def again(self, run: Run) -> Run:
        """Return a run of the same case and environment, with the student's `rng` seeded anew."""
        if run not in self._repeats:
            call = replace(run.call, seed=derive(run.call.seed, "again"))
            [outcome] = self.make([call], run.scenario.seconds)
            self._repeats[run] = replace(run, call=call, outcome=outcome)
        return self._repeats[run]

    def make(self, calls: Sequence[Call], seconds: float) -> list[Outcome]:
        """Make the calls. The list ends early at a fault."""
        if self.stopped:
            return [Outcome(fault=self.stopped)]
        outcomes = self.runner.run(calls, seconds)
        fault = outcomes[-1].fault if outcomes else None
        if len(outcomes) < len(calls) and not fault:
            fault = Fault("stopped", "Your code did not answer every call.")
            outcomes.append(Outcome(fault=fault))
        if fault and fault.kind == "stopped":
            self.stopped = fault
        return outcomes


class Check(ABC):
    """A test of one concept, with points of its own.

    A subclass must define `examine`. The other methods help the engine to name a mistake. `needs`
    are the names of earlier checks that must pass first.
    """

    statistical: ClassVar[bool] = False  # whether it takes a share of the false-failure bound
    # What it compares with the reference, "result" or "actions". Known mistakes with that
    # `shows_in` may explain its failure. With None, as for a band or an assertion, none can.
    sign: ClassVar[str | None] = None
    makes_own_cases: ClassVar[bool] = False  # whether it can do without `scenarios`
    probes: Sequence[Scenario] = ()  # see `probe`
    group = ""  # the method or concept with whose other checks it is marked: see `groups.py`
    is_withheld = False  # whether the student kit leaves it out

    def __init__(
        self, name: str, scenarios: Sequence[Scenario], weight: float = 1, needs: Sequence[str] = ()
    ) -> None:
        self.name, self.scenarios, self.weight, self.needs = name, scenarios, weight, needs

    def change_scenarios(self, change: Callable[[Scenario], Scenario]) -> None:
        """Replace each scenario that the check may run."""
        self.scenarios = list(map(change, self.scenarios))
        self.probes = list(map(change, self.probes))

    @abstractmethod
    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
        """Return what is wrong with the student's code if `solution` is right, or else None."""

    def probe(self, trial: Trial) -> Finding | None:
        """Run `probes`, a last test of code that has passed, and return what is wrong.

        It comes after all checks, because right code may meet a limit in it that ends the child,
        such as that on recursion.
        """
        return None

    def matches(self, trial: Trial, solution: Solution, run: Run) -> bool:
        """Return whether the solution could have done what the student's code did in this run."""
        return False

    def rules_out(self, trial: Trial, mistake: Solution, run: Run) -> bool:
        """Return whether this one run shows that the student did not make the known mistake."""
        return False

    def fit(
        self, trial: Trial, mistake: Solution, right: Solution, batches: range
    ) -> Iterator[float]:
        """Yield, run by run, a score of how well a known mistake explains the student's code.

        Higher is better, and minus infinity rules the mistake out. The engine adds the scores up.
        Only the runs of `batches` count, and `right` is the reference.
        """
        yield -math.inf if self.examine(trial, mistake) else 0.0
