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
from .cases import Run
from .continuous.replaying import Normals, replay
from .draws import Draw, Draws, chances_of
from .replaying.chooser import Decision, Forwarder, UnreplayableError, answering
from .replaying.hooks import method
from .replaying.paths import distribution_of
from .replaying.search import Candidate, search
from .replaying.stage import DivergedError, RestartError, Setting, Stage, TooManySequencesError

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
    """The standard has no answer for a run, so the checks pass over it.

    `impossible` is the draw by which the run left a kit's record, where it had no chance at all.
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
        """The result of a function that draws nothing."""

    def chances(self, run: Run) -> list[float]:
        """Those of each result of a function that makes one draw."""

    def candidates(self, run: Run, nudge: int = 0) -> list[Candidate]:
        """Every result on the run's experience; none if it could not have had that experience."""


class LiveSolution:
    """With `ties`, any tie-break is right, however the function breaks its own."""

    is_sampled = False
    _searches_every_choice = False

    def __init__(
        self, function: Callable[..., Any], max_sequences: int = MAX_SEQUENCES, ties: bool = False
    ) -> None:
        self.function, self._max_sequences, self._ties = function, max_sequences, ties
        self._found: dict[tuple[Run, int], list[Candidate]] = {}

    def answer(self, run: Run) -> list[np.ndarray]:
        return run.parts_of(self._call(run, None))

    def chances(self, run: Run) -> list[float]:
        found = distribution_of(lambda: self._call(run, _SingleDraw()), self._ties)
        if not all(isinstance(label, int) and label >= 0 for label in found.values):
            self._refuse("a function that makes one draw must return an action's number")
        numbers = {label: label for label in found.values}
        chances = chances_of(found.spread(numbers, max(numbers) + 1))
        # A list of chances can show a tie only as equal highest ones.
        if any(chances[label] < max(chances) for label in found.tied):
            self._refuse("in a function that makes one draw, tied actions must be the likeliest")
        if self._ties and found.is_blind:
            self._refuse_blind(self.function)
        return chances

    def candidates(self, run: Run, nudge: int = 0) -> list[Candidate]:
        if (run, nudge) not in self._found:
            find = self._replay_normals if run.tape.is_continuous else self._search
            self._found[run, nudge] = find(run.nudged(nudge), nudge)
        return self._found[run, nudge]

    def _replay_normals(self, run: Run, nudge: int) -> list[Candidate]:
        def play(stage: Any) -> list[np.ndarray]:
            return run.parts_of(answering(Forwarder(stage), self._call, run, stage))

        found = replay(play, run.tape, nudge)
        return [Candidate(found[0], Draws(), found[1])] if found else []

    def _search(self, run: Run, nudge: int) -> list[Candidate]:
        limit = self._max_sequences if run.scenario.searched else math.inf
        setting = Setting(run.tape, run.tape.nudged(nudge), limit, self._ties)
        setting.searches_every_choice = self._searches_every_choice
        found = search(partial(self._play, run), setting, run.scenario.searched)
        if self._ties and setting.blind_decision and not setting.seeks_best:
            self._refuse_blind(setting.blind_decision)
        return found

    def _play(self, run: Run, stage: Stage) -> list[np.ndarray]:
        return run.parts_of(answering(stage, self._call, run, stage))

    def _call(self, run: Run, stand_in: Any) -> Any:
        arguments = [_given(argument, stand_in) for argument in run.call.arguments]
        with np.errstate(all="ignore"):
            return run.call.make(self.function, arguments)

    def _refuse(self, problem: str) -> NoReturn:
        raise UnreplayableError(problem)

    def _refuse_blind(self, decision: Decision) -> None:
        """Code whose ties cannot be seen would fail every other tie-break."""
        code = getattr(inspect.unwrap(decision), "__code__", None)
        place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
        self._refuse(place + UNSEEN_TIES)


class MistakenSolution(LiveSolution):
    """A known mistake. Its own exceptions become `CrashedError`, to tell them from the grader's."""

    _searches_every_choice = True  # one that draws after termination does so to use the action

    def _replay_normals(self, run: Run, nudge: int) -> list[Candidate]:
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
        """A mistake may well favour an action that is not the best."""


class CarriedSolution:
    """The standard for code that is known to be wrong. A run that it cannot follow is passed over.

    A run that is not searched rests on the hidden draws' leaving the greedy action alone. That
    holds for the `reference`, so the run is also passed over where the mistake has other results.
    """

    def __init__(self, mistake: Solution, reference: Solution | None = None) -> None:
        self._mistake, self._reference = mistake, reference
        self.function, self.is_sampled = mistake.function, mistake.is_sampled

    def answer(self, run: Run) -> list[np.ndarray]:
        parts: list[np.ndarray] = self._ask(self._mistake.answer, run)
        if not all(np.isfinite(part).all() for part in parts):
            raise UnansweredError  # code that diverges may end in any way
        return parts

    def chances(self, run: Run) -> list[float]:
        return self._ask(self._mistake.chances, run)

    def candidates(self, run: Run, nudge: int = 0) -> list[Candidate]:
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
    if type(argument) in (int, float):  # most are, and a search makes a thousand calls
        return argument
    if type(argument) is np.ndarray:
        return argument.copy()
    return stand_in if isinstance(argument, _STOOD_IN_FOR) else _copied(argument)


def _copied(argument: Any) -> Any:
    """A solution may write into a table's rows, and the next one must not see that."""
    return copy.deepcopy(argument) if isinstance(argument, dict) else copy.copy(argument)


class _SingleDraw(np.random.Generator):
    """The `rng` of a function that makes one draw, whose every path is followed."""

    def __init__(self) -> None:
        super().__init__(_UNUSED_BITS)

    def choice(self, *given: Any, **named: Any) -> Any:
        return method(self, "choice")(*given, **named)

    def integers(self, *given: Any, **named: Any) -> Any:
        return method(self, "integers")(*given, **named)
