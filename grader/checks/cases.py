"""The inputs of a check, and one call of the student's function on one of them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from ..environments.problems import Problem
from ..errors import CourseError
from ..sandbox.calls import Call, Driver, Outcome, Rng
from ..seeds import derive
from .tape import Tape
from .values import read_like

# Arguments by parameter name. A function takes those it has parameters for, and `rng` is added.
# The key "repeat" has it called that many times.
Case = dict[str, Any]


class Episodes(int):
    """The number of episodes to play, under any parameter's name. `n_episodes` is always that."""


class Steps(int):
    """The number of steps to take in all, over as many episodes as that needs.

    Where no parameter holds the total, as with iterations of `n_steps`, give it under a spare key.
    """


def problem_of(case: Case) -> Problem | None:
    """Return the case's environment, whatever its parameter is called."""
    name = _name_of(case, Problem)
    return None if name is None else case[name]


def episodes_of(case: Case) -> int | None:
    """Return how many episodes the case asks for, if it counts in episodes."""
    return case.get(_name_of(case, Episodes) or "n_episodes")


def steps_of(case: Case) -> int | None:
    """Return how many steps the case asks for, if it counts in steps."""
    name = _name_of(case, Steps)
    return None if name is None else int(case[name])


def with_problem(case: Case, problem: Problem) -> Case:
    """Return a copy of the case with another environment."""
    return {name: problem if isinstance(old, Problem) else old for name, old in case.items()}


def with_episodes(case: Case, count: int) -> Case:
    """Return a copy of the case that asks for another number of episodes."""
    name = _name_of(case, Episodes)
    return case | ({name: Episodes(count)} if name else {"n_episodes": count})


def arguments_of(case: Case, names: Sequence[str]) -> tuple[Any, ...]:
    """Return the case's values for these parameters. Raises KeyError for one that it lacks."""
    given = {"rng": Rng(), **case}
    values = (given[name] for name in names)
    return tuple(int(value) if type(value) in (Episodes, Steps) else value for value in values)


def _name_of(case: Case, kind: type) -> str | None:
    return next((name for name, value in case.items() if kind in type(value).__mro__), None)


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
    # `driver(subject, ...)` uses the student's class or function in the child, and the reference's
    # in the judge. Its other parameters are filled from the case.
    driver: Driver | None = field(default=None, kw_only=True)
    # What messages call each part of the result, where the exercise's docstring does not say.
    results: tuple[str, ...] = field(default=(), kw_only=True)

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

    def parameters(self, of_subject: Sequence[str]) -> tuple[str, ...]:
        """Return the names that a case must give: the driver's, or else the subject's own."""
        if self.driver:
            return tuple(inspect.signature(self.driver).parameters)[1:]
        return tuple(of_subject)

    def calls(self, parameters: Sequence[str], seed: int) -> list[tuple[Case, Call]]:
        cases, names = enumerate(self.cases(seed)), self.parameters(parameters)
        return [(case, self._call(case, names, derive(seed, i))) for i, case in cases]

    def _call(self, case: Case, names: tuple[str, ...], seed: int) -> Call:
        try:
            arguments = arguments_of(case, names)
        except KeyError as missing:
            problem = f"the cases of {self.name!r} give no value for {missing.args[0]}"
            raise CourseError(problem) from None
        episodes = episodes_of(case)
        return Call(
            arguments,
            seed=seed,
            env_seed=derive(seed, "env"),
            repeat=case.get("repeat"),
            max_episodes=None if episodes is None else int(episodes),
            names=names,
            driver=self.driver,
            max_steps=steps_of(case),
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
    def plays(self) -> bool:
        """Whether the case has an environment."""
        return problem_of(self.case) is not None

    @property
    def problem(self) -> Problem:
        problem = problem_of(self.case)
        if problem is None:
            raise CourseError(f"the cases of {self.scenario.name!r} need an environment")
        return problem

    @property
    def episodes_asked(self) -> int:
        """The number of episodes to play. Where the case sets none, any number is right."""
        asked = episodes_of(self.case)
        return len(self.tape.episodes) if asked is None else asked

    @cached_property
    def tape(self) -> Tape:
        """The experience, simulated here from the actions alone."""
        return Tape(self.problem, self.call.env_seed, self.outcome.log, self.call.max_steps)
