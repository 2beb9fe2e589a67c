"""Runs the reference itself, or an edit of it, on a student's experience.

Its draws are answered by `replaying/`: an action with the one that the student took next, and a
draw that the environment never sees with every value in turn. docs/draws.md lists them.
"""

from __future__ import annotations

import copy
import inspect
import math
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn, Protocol

import numpy as np

from ..environments.problems import Problem
from ..errors import CourseError
from ..sandbox.calls import Rng
from .continuous.replaying import Normals, replay
from .draws import Draw, Draws, probabilities_of
from .replaying.chooser import Decision, Forwarder, UnreplayableError, answering
from .replaying.hooks import method
from .replaying.passes import (
    DivergedError,
    ReplayPass,
    RestartError,
    SearchState,
    TooManySequencesError,
)
from .replaying.paths import distribution_of
from .replaying.search import Candidate, search
from .runs import Run

__all__ = [
    "UNSEEN_TIES",
    "Candidate",
    "CarriedSolution",
    "CrashedError",
    "LiveSolution",
    "MistakenSolution",
    "Solution",
    "TooManySequencesError",
    "UnansweredError",
]

MAX_SEQUENCES = 5000
UNSEEN_TIES = (
    "the checks allow any tie-break, but a replay cannot see which actions tie here. Find the "
    "greedy action with `np.argmax` or `max(actions, key=...)`."
)
_UNUSED_BITS = np.random.PCG64(0)
_STOOD_IN_FOR = (Rng, Problem)


class UnansweredError(TooManySequencesError):
    """The solution has no answer for a run, so the checks skip it.

    `impossible` is the draw by which the run left a kit's record, where it had probability 0.
    `normals` are the distributions of continuous actions, if a kit knows those but not the result.
    """

    def __init__(self, impossible: Draw | None = None, normals: Normals | None = None) -> None:
        super().__init__("there is no answer for this run")
        self.impossible, self.normals = impossible, normals


class CrashedError(Exception):
    """A known mistake raised an exception, as it may on experience that is not its own."""


class Solution(Protocol):
    """All that a check may ask of the reference, an allowed reading or a known mistake."""

    @property
    def function(self) -> Callable[..., Any] | None:
        """Return its code, to call with any arguments, or None if only its answers are known."""

    @property
    def is_sampled(self) -> bool:
        """Return whether it has answers for only a sample of the runs."""

    def answer(self, run: Run) -> list[np.ndarray]:
        """Return the result of a function that draws nothing."""

    def probabilities(self, run: Run) -> list[float]:
        """Return the probability of each result of a function that makes one random draw."""

    def candidates(self, run: Run, nudge: float = 0) -> list[Candidate]:
        """Return every result on the run's trajectory, or none if that is impossible for it."""


class LiveSolution:
    """A `Solution` that runs its function. With `ties`, any tie-break is right."""

    is_sampled = False
    _searches_every_choice = False

    def __init__(
        self, function: Callable[..., Any], max_sequences: int = MAX_SEQUENCES, ties: bool = False
    ) -> None:
        self.function, self._max_sequences, self._ties = function, max_sequences, ties
        self._found: dict[tuple[Run, float], list[Candidate]] = {}

    def answer(self, run: Run) -> list[np.ndarray]:
        """Call the function, and return the parts of its result."""
        return run.parts_of(self._call(run, None))

    def probabilities(self, run: Run) -> list[float]:
        """Follow every path of the function's draws, and sum their probabilities by result."""
        found = distribution_of(lambda: self._call(run, _SingleDraw()), self._ties)
        if not all(isinstance(label, int) and label >= 0 for label in found.values):
            self._refuse("a function that makes one draw must return an action's number")
        numbers = {label: label for label in found.values}
        probabilities = probabilities_of(found.spread(numbers, max(numbers) + 1))
        # A list of probabilities can show a tie only as equal highest ones.
        if any(probabilities[label] < max(probabilities) for label in found.tied):
            self._refuse("in a function that makes one draw, tied actions must be the likeliest")
        if self._ties and found.is_blind:
            self._refuse_blind(self.function)
        return probabilities

    def candidates(self, run: Run, nudge: float = 0) -> list[Candidate]:
        """Replay the function on the run's trajectory, once for each run and nudge."""
        if (run, nudge) not in self._found:
            find = self._replay_normals if run.tape.is_continuous else self._search
            self._found[run, nudge] = find(run.nudged(int(nudge)), nudge)
        return self._found[run, nudge]

    def _replay_normals(self, run: Run, nudge: float) -> list[Candidate]:
        def play(replay_pass: Any) -> list[np.ndarray]:
            return run.parts_of(answering(Forwarder(replay_pass), self._call, run, replay_pass))

        found = replay(play, run.tape, int(nudge))
        return [Candidate(found[0], Draws(), found[1])] if found else []

    def _search(self, run: Run, nudge: float) -> list[Candidate]:
        limit = self._max_sequences if run.scenario.searched else math.inf
        shared = SearchState(run.tape, run.tape.nudged(nudge), limit, self._ties)
        shared.searches_every_choice = self._searches_every_choice
        found = search(partial(self._play, run), shared, run.scenario.searched)
        if self._ties and shared.blind_decision and not shared.seeks_best:
            self._refuse_blind(shared.blind_decision)
        return found

    def _play(self, run: Run, replay_pass: ReplayPass) -> list[np.ndarray]:
        return run.parts_of(answering(replay_pass, self._call, run, replay_pass))

    def _call(self, run: Run, stand_in: Any) -> Any:
        arguments = [_given(argument, stand_in) for argument in run.call.arguments]
        with np.errstate(all="ignore"):
            return run.call.make(self.function, arguments)

    def _refuse(self, problem: str) -> NoReturn:
        raise UnreplayableError(problem)

    def _refuse_blind(self, decision: Decision) -> None:
        """Raise for a decision whose ties cannot be seen, as other tie-breaks would then fail."""
        code = getattr(inspect.unwrap(decision), "__code__", None)
        place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
        self._refuse(place + UNSEEN_TIES)


class MistakenSolution(LiveSolution):
    """A known mistake. Its own exceptions become `CrashedError`, to tell them from the grader's."""

    _searches_every_choice = True  # one that draws after termination does so to use the action

    def _replay_normals(self, run: Run, nudge: float) -> list[Candidate]:
        try:
            return super()._replay_normals(run, nudge)
        except CourseError as error:
            raise CrashedError from error

    def _call(self, run: Run, stand_in: Any) -> Any:
        try:
            return super()._call(run, stand_in)
        except (DivergedError, RestartError, TooManySequencesError):
            raise
        except Exception as error:
            raise CrashedError from error

    def _refuse(self, problem: str) -> NoReturn:
        raise CrashedError(problem)

    def _refuse_blind(self, decision: Decision) -> None:
        """Allow it, since a mistake may well favour an action that is not the best."""


class CarriedSolution:
    """A named mistake, by which the remaining checks judge. It skips runs that it cannot follow.

    A run that is not searched rests on the hidden draws' leaving the greedy action alone. That
    holds for the `reference`, so the run is also passed over where the mistake has other results.
    """

    def __init__(self, mistake: Solution, reference: Solution | None = None) -> None:
        self._mistake, self._reference = mistake, reference
        self.function, self.is_sampled = mistake.function, mistake.is_sampled

    def answer(self, run: Run) -> list[np.ndarray]:
        """Return the mistake's result, unless it crashes or diverges."""
        parts: list[np.ndarray] = self._ask(self._mistake.answer, run)
        if not all(np.isfinite(part).all() for part in parts):
            raise UnansweredError  # code that diverges may end in any way
        return parts

    def probabilities(self, run: Run) -> list[float]:
        """Return the mistake's probabilities, unless it crashes."""
        return self._ask(self._mistake.probabilities, run)

    def candidates(self, run: Run, nudge: float = 0) -> list[Candidate]:
        """Return the mistake's candidates, unless it cannot follow the run."""
        try:
            candidates = self._mistake.candidates(run, nudge)
        except (CrashedError, TooManySequencesError):
            if nudge:
                return []  # the run is then fragile, as it is when a nudge changes the draws
            raise UnansweredError from None
        if self._reference and not (nudge or run.scenario.searched):
            pairs = zip(candidates, self._reference.candidates(run), strict=False)
            if not all(
                all(map(np.array_equal, mine.result, right.result)) for mine, right in pairs
            ):
                raise UnansweredError
        return candidates

    @staticmethod
    def _ask(question: Callable[[Run], Any], run: Run) -> Any:
        try:
            return question(run)
        except CrashedError:
            raise UnansweredError from None


def _given(argument: Any, stand_in: Any) -> Any:
    """Return an argument as a solution gets it: a copy, or the stand-in for `env` and `rng`."""
    if type(argument) in (int, float):  # most are, and a search makes a thousand calls
        return argument
    if type(argument) is np.ndarray:
        return argument.copy()
    return stand_in if isinstance(argument, _STOOD_IN_FOR) else _copied(argument)


def _copied(argument: Any) -> Any:
    """Return a copy, since a solution may write into a table that the next one reads."""
    return copy.deepcopy(argument) if isinstance(argument, dict) else copy.copy(argument)


class _SingleDraw(np.random.Generator):
    """The `rng` of a function that makes one draw, whose every path is followed."""

    def __init__(self) -> None:
        super().__init__(_UNUSED_BITS)

    def choice(self, *given: Any, **named: Any) -> Any:
        return method(self, "choice")(*given, **named)

    def integers(self, *given: Any, **named: Any) -> Any:
        return method(self, "integers")(*given, **named)
