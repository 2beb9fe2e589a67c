"""The inputs of a check, and one call of the student's function on one of them."""

from __future__ import annotations

import re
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
    # For cases too dear to give everyone: a regular expression for code that might fail them.
    # Right code passes them as it does any other, so a match never costs it a point.
    only_for: str | None = None

    def suits(self, source: str) -> bool:
        return self.only_for is None or bool(re.search(self.only_for, source))

    def calls(self, parameters: Sequence[str], seed: int) -> list[tuple[Case, Call]]:
        cases = enumerate(self.generate(Random(seed)))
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
