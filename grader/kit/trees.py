"""Works out every sequence of actions that a solution could take in one small case."""

from __future__ import annotations

import copy
import math
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..checks.cases import Case, Scenario, episodes_of
from ..checks.draws import probabilities_of
from ..checks.replaying.chooser import Chooser, Decision, answering
from ..checks.replaying.paths import distribution_of
from ..checks.runs import Run
from ..checks.solution import Candidate, Solution, TooManySequencesError
from ..environments.problems import Problem
from ..sandbox.calls import RESET, Call, Outcome, Rng

MAX_STEPS = 72
MAX_NODES = 300  # that are visited in search of the shortest runs
CALL_COST = 3  # what starting a replay costs, in steps
OVERRUN = 1.2  # a tree may cost this many times its allowance, which only an estimate has met


class TooLargeError(Exception):
    """The tree would cost more than its allowance."""


class Tree:
    """A case's runs, one for each sequence of actions. Cost is counted in replayed steps.

    Where the whole tree is too large, the actions that have no chance at all are left out. That
    keeps long runs of greedy play, whose trees branch only at ties.
    """

    def __init__(
        self, scenario: Scenario, case: Case, call: Call, function: Callable[..., Any]
    ) -> None:
        self._scenario, self._case, self._call, self._function = scenario, case, call, function
        self._problem = next(given for given in call.arguments if isinstance(given, Problem))
        self._actions = set(range(self._problem.spaces()[1].n))
        self._runs: dict[tuple[int, ...], Run] = {}

    def estimate(self, solution: Solution) -> float:
        """Return the cost of the tree, if every branch is like the first."""
        try:
            run = self._run(())
            widths = map(len, self._possible(run, 0, [solution], [0]))
            return math.prod(widths) * cost_of(run, solution)
        except (TooLargeError, TooManySequencesError):
            return math.inf

    def leaves(
        self, solutions: Sequence[Solution], nudges: Sequence[int], allowance: float
    ) -> list[Run]:
        """Return every run that any of the solutions could make, whichever way it rounds."""
        leaves: list[Run] = []
        pending: list[tuple[int, ...]] = [()]
        try:
            first = self._run(())
            steps = len(first.tape.actions)
            whole = len(self._actions) ** steps * cost_of(first, solutions[0]) <= allowance
            cost = 0
            while pending:
                start = pending.pop()
                leaves.append(run := self._run(start))
                cost += cost_of(run, solutions[0])
                if cost + len(pending) * CALL_COST > allowance:
                    raise TooLargeError
                taken = run.tape.actions
                options = self._possible(run, len(start), [] if whole else solutions, nudges)
                for t, actions in enumerate(options, len(start)):
                    pending += [(*taken[:t], other) for other in sorted(actions - {taken[t]})]
        except TooManySequencesError as error:
            raise TooLargeError from error
        return leaves

    def shortest(self, solution: Solution, allowance: float) -> list[Run]:
        """Return the runs that end soonest, for episodes that can be neither cut nor followed.

        They serve to compare results, but are no fair sample for a test of the draws.
        """
        leaves: list[Run] = []
        pending: deque[tuple[int, ...]] = deque([()])
        for _ in range(MAX_NODES):
            if not pending or allowance <= 0:
                break
            start = pending.popleft()
            guide = _Guide(self._problem, self._call.env_seed, start[:MAX_STEPS])
            if guide.play() < (episodes_of(self._case) or math.inf):
                pending += [(*start, action) for action in sorted(self._actions)]
                continue
            run = Run(self._scenario, 0, 0, self._case, self._call, Outcome(log=guide.log))
            with suppress(TooManySequencesError):
                allowance -= cost_of(run, solution)
                leaves.append(run)
        return leaves

    def is_whole(self, leaves: Sequence[Run]) -> bool:
        """Return whether the leaves are all sequences of actions, and not only the possible."""
        return len(leaves) == len(self._actions) ** len(leaves[0].tape.actions)

    def _possible(
        self, run: Run, start: int, solutions: Sequence[Solution], nudges: Sequence[int]
    ) -> list[set[int]]:
        """Return the possible actions of each step from `start` on, or where in doubt, all."""
        steps = range(start, len(run.tape.actions))
        possible: list[set[int]] = [set() for _ in steps]
        for solution in solutions:
            # Replayed even with no step left, since a run that cannot be must not be chosen.
            replays = [solution.candidates(run, nudge) for nudge in nudges]
            if not steps:
                continue
            first, *nudged = (_support(candidates, start) for candidates in replays)
            for t, actions in zip(steps, possible, strict=True):
                firm = t in first and all(other.get(t) == first[t] for other in nudged)
                actions |= first[t] if firm else self._actions
        return [actions or self._actions for actions in possible]

    def _run(self, start: tuple[int, ...]) -> Run:
        """Return the run that begins with those actions, and goes on with the likeliest."""
        if start not in self._runs:
            guide = _Guide(self._problem, self._call.env_seed, start)
            arguments = [
                guide if isinstance(given, Problem | Rng) else copy.copy(given)
                for given in self._call.arguments
            ]
            with np.errstate(all="ignore"):
                answering(guide, self._call.make, self._function, arguments)
            outcome = Outcome(log=guide.log)
            self._runs[start] = Run(self._scenario, 0, 0, self._case, self._call, outcome)
        return self._runs[start]


def cost_of(run: Run, solution: Solution) -> int:
    """Return the number of steps that replaying the run takes."""
    return max(len(solution.candidates(run)), 1) * (len(run.tape.steps) + CALL_COST)


def _support(candidates: Sequence[Candidate], start: int) -> dict[int, set[int]]:
    """Return, for each step from `start` on that has a draw, the actions that it may give."""
    support: dict[int, set[int]] = {}
    for candidate in candidates:
        for position, spread, _, hidden in candidate.draws.since(start):
            if not hidden:
                possible = (
                    action
                    for action, probability in enumerate(probabilities_of(spread))
                    if probability
                )
                support.setdefault(position, set()).update(possible)
    return support


class _Guide(Chooser):
    """Both the `env` and the `rng` of the reference, which it steers through the given actions."""

    def __init__(self, problem: Problem, seed: int, start: Sequence[int]) -> None:
        self.observation_space, self.action_space = problem.spaces()
        self.log: list[int] = []
        self._dynamics, self._start = problem.open(seed), start
        self._steps = 0

    def play(self) -> int:
        """Take the given actions with no reference, and return how many episodes they end."""
        ended, playing = 0, False
        for action in self._start:
            if not playing:
                self.reset()
            playing = not any(self.step(action)[2:4])
            ended += not playing
        return ended

    def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
        self.log.append(RESET)
        return self._dynamics.reset(), {}

    def step(self, action: int) -> tuple[Any, ...]:
        if self._steps == MAX_STEPS:
            raise TooLargeError
        self.log.append(self._given(int(action)))
        self._steps += 1
        return *self._dynamics.step(self.log[-1]), {}

    def choice(self, n: Any, p: Any = None) -> Any:
        if np.ndim(n):
            return n[0]
        return min(self._given(0 if p is None else int(np.argmax(p))), n - 1)

    def integers(self, n: int) -> int:
        return 0

    def pick(self, probabilities: Sequence[float] | int) -> int:
        return 0 if isinstance(probabilities, int) else int(np.argmax(probabilities))

    def tie(self, count: int, written: int | None) -> int:
        return written or 0

    def decide(self, decision: Decision) -> Any:
        found = distribution_of(decision, ties=False)
        likeliest = max(found.values, key=found.probabilities.__getitem__)
        given = self._given(likeliest) if type(likeliest) is int else likeliest
        return found.values.get(given, found.values[likeliest])

    def _given(self, otherwise: int) -> int:
        return self._start[self._steps] if self._steps < len(self._start) else otherwise
