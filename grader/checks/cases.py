"""The inputs of a check: cases, and the scenarios that generate them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from random import Random
from typing import Any

import numpy as np

from ..environments.problems import Problem
from ..errors import CourseError
from ..parameters import (
    EPISODES,
    RNG,
    SEED,
    Names,
    Parameters,
    parameter_for,
    takes_any_arguments,
    usual_name,
)
from ..sandbox.calls import Call, Driver, Part, Rng, Seed
from ..seeds import derive
from .policies import Greedy

# Arguments by parameter name, or by a synonym. A function takes those it has parameters for, and a
# generator and a seed are added. The key "repeat" has it called that many times.
Case = dict[str, Any]
Results = tuple[str | Greedy | None, ...]
_ALWAYS_GIVEN: Case = {RNG: Rng(), SEED: Seed()}


class Episodes(int):
    """The number of episodes to play, for a parameter whose name does not say so."""


class Steps(int):
    """The number of steps to take in all, over as many episodes as that needs.

    Where no parameter holds the total, as with iterations of `n_steps`, give it under a spare key.
    """


def problem_of(case: Case) -> Problem | None:
    """Return the case's environment, whatever its parameter is called."""
    return next((value for value in case.values() if Problem in type(value).__mro__), None)


def episodes_of(case: Case) -> int | None:
    """Return how many episodes the case asks for, if it counts in episodes."""
    return next((case[key] for key in _episode_keys(case)), None)


def value_of(case: Case, usual: str) -> Any:
    """Return the case's value under this name or a synonym. Raises KeyError if it has none."""
    return case[usual if usual in case else parameter_for(usual_name(usual), case) or usual]


def steps_of(case: Case) -> int | None:
    """Return how many steps the case asks for, if it counts in steps."""
    return next((int(value) for value in case.values() if type(value) is Steps), None)


def with_problem(case: Case, problem: Problem) -> Case:
    """Return a copy of the case with another environment."""
    return {name: problem if isinstance(old, Problem) else old for name, old in case.items()}


def with_episodes(case: Case, count: int) -> Case:
    """Return a copy of the case that asks for another number of episodes, if it asks for any."""
    return case | {key: Episodes(count) for key in _episode_keys(case)}


def with_steps(case: Case, count: int) -> Case:
    """Return a copy of the case that asks for another number of steps, if it asks for any."""
    return case | {key: Steps(count) for key, value in case.items() if type(value) is Steps}


def _episode_keys(case: Case) -> list[str]:
    typed = [key for key, value in case.items() if type(value) is Episodes]
    numbers = (key for key, value in case.items() if isinstance(value, int | np.integer))
    return typed or [key for key in numbers if usual_name(key) == EPISODES]


@dataclass(frozen=True)
class Scenario:
    """A named family of cases, smallest first. Checks that share one share its runs."""

    name: str
    generate: Callable[[Random], Iterable[Case]]
    seconds: float = 4.0  # of CPU time for all its cases: it stops runaway code, and no other
    needs: str | None = None  # a check without which its runs say nothing about the actions
    # False where draws that the environment never sees are too many to search. The runs then
    # serve only to test the actions, whose probabilities must not depend on those draws.
    searched: bool = True
    # True for a run that goes to the horizon. A kit records none, its draws are tested apart from
    # those of short runs, and known mistakes are tried on it only where it is the run that failed.
    long: bool = field(default=False, kw_only=True)
    # `driver(subject, ...)` uses the student's class or function in the child, and the reference's
    # in the judge. Its other parameters are filled from the case.
    driver: Driver | None = field(default=None, kw_only=True)
    # What messages call each part of the result, where the exercise's docstring does not say.
    # None is a part that is not graded, and `Greedy` a policy in which any tie-break is right.
    results: Results = field(default=(), kw_only=True)
    # For parameters that the cases know by another name, as {"explore": "epsilon"}.
    names: Names = field(default_factory=dict, kw_only=True, hash=False)
    # Below 1 for runs that are slow to replay, as with torch. A kit, and the search for two
    # mistakes at once, then make only this share of their usual replays.
    effort: float = field(default=1.0, kw_only=True)

    def __new__(cls, *_: Any, **options: Any) -> Scenario:
        if "only_for" in options:
            raise TypeError(
                "Scenario has no `only_for` any more, since all code meets the same cases. "
                "Run `grade upgrade`, or delete the argument."
            )
        return super().__new__(cls)

    def __post_init__(self) -> None:
        if not isinstance(self.results, tuple) or not all(
            isinstance(each, str | Greedy | None) for each in self.results
        ):
            raise TypeError('results: expected a tuple such as ("Q", Greedy("policy"), None)')

    @property
    def policies(self) -> list[Greedy]:
        """Return the parts of the result that are policies."""
        return [each for each in self.results if isinstance(each, Greedy)]

    def _parts(self) -> tuple[Part, ...]:
        if all(isinstance(each, str) for each in self.results):
            return ()
        return tuple(
            Part(each.name, each.of if isinstance(each.of, str) else None)
            if isinstance(each, Greedy)
            else Part(each)
            for each in self.results
        )

    def cases(self, seed: int) -> list[Case]:
        """Return the cases of that seed. With none, any code at all would pass."""
        cases = list(self.generate(Random(seed)))
        if not cases:
            raise CourseError(f"checks.py: {self.name!r} yields no case, so it would test nothing")
        return [self._in_usual_names(case) for case in cases] if self.names else cases

    def _in_usual_names(self, case: Case) -> Case:
        """Return the case with each value under its usual name too, as `names` maps them."""
        return {usual: case[own] for own, usual in self.names.items() if own in case} | case

    def with_cases(self, name: str, generate: Callable[[Random], Iterable[Case]]) -> Scenario:
        """Return a plain scenario of other cases, which calls the subject as this one does."""
        return Scenario(
            name, generate, self.seconds, driver=self.driver, results=self.results, names=self.names
        )

    def parameters(self, of_subject: Sequence[str]) -> Parameters:
        """Return the parameters that a case fills: the driver's, or else the subject's own.

        A driver that takes only `*arguments` passes on the subject's own.
        """
        if self.driver and not takes_any_arguments(self.driver):
            return Parameters.of_driver(self.driver)
        return of_subject if isinstance(of_subject, Parameters) else Parameters(of_subject)

    def arguments(self, case: Case, parameters: Sequence[str]) -> dict[str, Any]:
        """Return the value of each of these parameters that the case has one for."""
        given, found = _ALWAYS_GIVEN | case, {}
        for name in parameters:
            key: str | None = self.names.get(name, name)
            if key not in given:
                # Of two parameters that could mean the same, as `epsilon` and `eps`, only one does.
                usual = usual_name(name, self.names)
                is_meant = parameter_for(usual, parameters, self.names) == name
                key = parameter_for(usual, given) if is_meant else None
            if key is not None:
                value = given[key]
                found[name] = int(value) if type(value) in (Episodes, Steps) else value
        return found

    def calls(self, parameters: Sequence[str], seed: int) -> list[tuple[Case, Call]]:
        """Return each case of that seed, with the call that passes it to a function."""
        cases, filled = enumerate(self.cases(seed)), self.parameters(parameters)
        return [self._call(case, filled, derive(seed, i)) for i, case in cases]

    def _call(self, case: Case, parameters: Parameters, seed: int) -> tuple[Case, Call]:
        arguments = self.arguments(case, parameters)
        for name in parameters:
            if name not in arguments and name not in parameters.optional:
                raise CourseError(
                    f"the cases of {self.name!r} give no value for `{name}`, only for "
                    f"{', '.join(map(str, case))}. Add it to them; a recipe does that through "
                    f'`extra`. If it means one of those, say which, as in names={{"{name}": ...}}.'
                )
        # Once a parameter is left to its default, those after it can be passed only by keyword.
        in_place = takewhile(
            lambda name: name in arguments and name not in parameters.keyword_only, parameters
        )
        if len(keys := _episode_keys(case)) > 1 and Episodes not in map(type, case.values()):
            # Of several numbers that could be the episodes to play, the parameters say which is.
            meant = parameter_for(EPISODES, arguments, self.names)
            case = case | {key: Episodes(case[key]) for key in keys if key == meant}
        episodes = episodes_of(case)
        return case, Call(
            tuple(arguments.values()),
            seed=seed,
            env_seed=derive(seed, "env"),
            repeat=case.get("repeat"),
            max_episodes=None if episodes is None else int(episodes),
            names=tuple(arguments),
            keywords=tuple(arguments)[len(list(in_place)) :],
            parts=self._parts(),
            driver=self.driver,
            max_steps=steps_of(case),
        )
