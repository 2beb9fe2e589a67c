"""The inputs of a check, and one call of the student's function on one of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from ..errors import CourseError
from ..sandbox.calls import Call, Outcome, Rng
from ..seeds import derive
from .tape import Tape
from .values import read_like

# Arguments by parameter name. A function takes those it has parameters for, and `rng` is added.
# The key "repeat" has it called that many times.
Case = dict[str, Any]


@dataclass(frozen=True)
class Scenario:
    """A named family of cases, smallest first. Checks that share one share its runs."""

    name: str
    generate: Callable[[Random], Iterable[Case]]
    seconds: float = 4.0  # of CPU time for all its cases: it stops runaway code, and no other
    needs: str | None = None  # a check without which its runs say nothing about the actions
    # False where draws that the environment never sees are too many to search. The runs then
    # serve only to test the actions, whose chances must not depend on those draws.
    searched: bool = True
    # True for a run that goes to the horizon. A kit records none, its draws are tested apart from
    # those of short runs, and known mistakes are tried on it only where it is the run that failed.
    long: bool = field(default=False, kw_only=True)

    def __new__(cls, *_: Any, **options: Any) -> Scenario:
        if "only_for" in options:
            raise TypeError(
                "Scenario has no `only_for` any more, since all code meets the same cases. "
                "Run `grade upgrade`, or delete the argument."
            )
        return super().__new__(cls)

    def cases(self, seed: int) -> list[Case]:
        """Return the cases of that seed. With none, any code at all would pass."""
        cases = list(self.generate(Random(seed)))
        if not cases:
            raise CourseError(f"checks.py: {self.name!r} yields no case, so it would test nothing")
        return cases

    def calls(self, parameters: Sequence[str], seed: int) -> list[tuple[Case, Call]]:
        cases = enumerate(self.cases(seed))
        return [(case, self._call(case, parameters, derive(seed, i))) for i, case in cases]

    def _call(self, case: Case, parameters: Sequence[str], seed: int) -> Call:
        given = {"rng": Rng(), **case}
        try:
            arguments = tuple(map(given.__getitem__, parameters))
        except KeyError as missing:
            problem = f"the cases of {self.name!r} give no value for {missing.args[0]}"
            raise CourseError(problem) from None
        return Call(
            arguments,
            seed=seed,
            env_seed=derive(seed, "env"),
            repeat=case.get("repeat"),
            max_episodes=case.get("n_episodes"),
        )


@dataclass(eq=False)
class Run:
    scenario: Scenario
    seed: int  # with `number`, enough to make the same call again
    number: int
    case: Case
    call: Call
    outcome: Outcome
    _results: dict[Any, list[np.ndarray]] = field(default_factory=dict, init=False, repr=False)

    def result_like(self, expected: list[np.ndarray]) -> list[np.ndarray]:
        """The student's result, laid out as that one is. It is read once for all solutions."""
        shapes = tuple([part.shape for part in expected])
        if shapes not in self._results:
            self._results[shapes] = read_like(self.outcome.value, expected)
        return self._results[shapes]

    @cached_property
    def tape(self) -> Tape:
        """The experience, simulated here from the actions alone."""
        return Tape(self.case["env"], self.call.env_seed, self.outcome.log)
