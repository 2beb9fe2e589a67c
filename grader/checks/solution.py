"""Runs the reference itself, or an edit of it, on a student's experience.

A reference draws in three ways, and its `rng` answers each differently:

- `rng.choice(n, p=...)` or `rng.choice(n)` is an action. It gets the action that the student took
  next. If the environment never sees it, every action is tried.
- `rng.integers(n)` is a uniform draw that the environment never sees. Every value is tried.
- `rng.choice(options)` is a free choice, such as a tie-break. Every option is tried, and nothing
  is asked of how often each is picked.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..environments.problems import Problem
from ..errors import CourseError
from ..sandbox.calls import Rng
from .cases import Run
from .continuous.replaying import Normals, replay
from .draws import Draw, Draws, Spread
from .tape import Tape
from .values import parts_of

MAX_SEQUENCES = 5000
_ARRAY, _FLOAT64 = np.ndarray, np.dtype(float)
_STOOD_IN_FOR = (Rng, Problem)


@dataclass
class Candidate:
    """What the reference gives for one sequence of hidden draws."""

    result: list[np.ndarray]
    draws: Draws
    normals: Normals | None = None  # in place of draws, where the actions are continuous


class TooManySequencesError(Exception):
    """A run has more sequences of hidden draws than can be tried."""


class UnansweredError(TooManySequencesError):
    """The standard has no answer for a run, so the checks pass over it.

    `impossible` is the draw by which the run left a kit's record, where it had no chance at all.
    """

    def __init__(self, impossible: Draw | None = None) -> None:
        super().__init__("there is no answer for this run")
        self.impossible = impossible


class CrashedError(Exception):
    """A known mistake raised an exception, as it may on experience that is not its own."""


class Solution(Protocol):
    """All that a check may ask of the reference, an allowed reading or a known mistake."""

    def answer(self, run: Run) -> list[np.ndarray]:
        """The result of a function that draws nothing."""

    def chances(self, run: Run) -> list[float]:
        """Those of each result of a function that makes one draw."""

    def candidates(self, run: Run, nudge: int = 0) -> list[Candidate]:
        """Every result on the run's experience; none if it could not have had that experience."""


class LiveSolution:
    def __init__(self, function: Callable[..., Any], max_sequences: int = MAX_SEQUENCES) -> None:
        self._function = function
        self._max_sequences = max_sequences
        self._found: dict[tuple[Run, int], list[Candidate]] = {}

    def answer(self, run: Run) -> list[np.ndarray]:
        return parts_of(self._call(run, None))

    def chances(self, run: Run) -> list[float]:
        single = _SingleDraw()
        result = self._call(run, single)
        return single.chances or [0.0] * result + [1.0]

    def candidates(self, run: Run, nudge: int = 0) -> list[Candidate]:
        if (run, nudge) not in self._found:
            find = self._replay_normals if run.tape.is_continuous else self._search
            self._found[run, nudge] = find(run.nudged(nudge), nudge)
        return self._found[run, nudge]

    def _replay_normals(self, run: Run, nudge: int) -> list[Candidate]:
        found = replay(lambda stage: parts_of(self._call(run, stage)), run.tape, nudge)
        return [Candidate(found[0], Draws(), found[1])] if found else []

    def _search(self, run: Run, nudge: int) -> list[Candidate]:
        """Depth first: each pass follows a path of hidden draws, and takes 0 beyond its end."""
        steps = run.tape.nudged(nudge)
        limit = self._max_sequences if run.scenario.searched else math.inf
        found: list[Candidate] = []
        unseen: set[tuple[int, int]] = set()
        path: list[int] = []
        while True:
            stage = _Stage(run.tape, steps, path, unseen, limit)
            try:
                result = self._call(run, stage)
                if stage.position == len(steps):
                    found.append(Candidate(parts_of(result), stage.draws))
            except _OverdrawnError as overdrawn:
                unseen.add(overdrawn.args[0])
                continue
            except _DivergedError:
                pass
            path = path + [0] * (len(stage.widths) - len(path))
            while path and path[-1] + 1 == stage.widths[len(path) - 1]:
                path.pop()
            if not (path and run.scenario.searched):
                return found
            path[-1] += 1

    def _call(self, run: Run, stand_in: Any) -> Any:
        arguments = [_given(argument, stand_in) for argument in run.call.arguments]
        with np.errstate(all="ignore"):
            return run.call.make(self._function, arguments)


class MistakenSolution(LiveSolution):
    """A known mistake. Its own exceptions become `CrashedError`, to tell them from the grader's."""

    def _replay_normals(self, run: Run, nudge: int) -> list[Candidate]:
        try:
            return super()._replay_normals(run, nudge)
        except CourseError as error:
            raise CrashedError from error

    def _call(self, run: Run, stand_in: Any) -> Any:
        try:
            return super()._call(run, stand_in)
        except (_DivergedError, _OverdrawnError, TooManySequencesError):
            raise
        except Exception as error:
            raise CrashedError from error


class CarriedSolution:
    """The standard for code that is known to be wrong. A run that it cannot follow is passed over.

    A run that is not searched rests on the hidden draws' leaving the greedy action alone. That
    holds for the `reference`, so the run is also passed over where the mistake has other results.
    """

    def __init__(self, mistake: Solution, reference: Solution | None = None) -> None:
        self._mistake, self._reference = mistake, reference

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
    return stand_in if isinstance(argument, _STOOD_IN_FOR) else copy.copy(argument)


class _DivergedError(Exception):
    """The solution would not have had the tape's experience."""


class _OverdrawnError(Exception):
    """An action was drawn and then replaced by another, so the first was a hidden draw."""


class _SingleDraw:
    chances: list[float] | None = None

    def choice(self, n: int, p: Any = None) -> int:
        self.chances = [1 / n] * n if p is None else np.asarray(p).tolist()
        return 0


class _Stage:
    """Both the `env` and the `rng` of one pass over a tape."""

    def __init__(
        self,
        tape: Tape,
        steps: Sequence[tuple[Any, float, bool, bool]],
        path: list[int],
        unseen: set[tuple[int, int]],
        limit: float,
    ) -> None:
        self.observation_space, self.action_space = tape.spaces
        self._tape = tape
        self.position = 0
        self.draws = Draws()
        self.widths: list[int] = []  # the number of options at each hidden draw
        self._states, self._actions, self._steps = tape.states, tape.actions, steps
        self._episodes = iter(tape.episodes)
        self._end = 0
        self._path, self._unseen, self._limit = path, unseen, limit
        self._sequences = 1.0
        self._drawn = 0  # actions drawn since the last step
        self._pending = 0  # which of them waits to be taken

    def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
        episode = next(self._episodes, None)
        if episode is None and self.position == len(self._steps):
            return self._tape.spare_start, {}
        if episode is None or episode.start != self.position:
            raise _DivergedError
        self._end = episode.stop
        return self._states[self.position], {}

    def step(self, action: int) -> tuple[Any, ...]:
        position = self.position
        if position == self._end or action != self._actions[position]:
            raise _DivergedError
        self.position = position + 1
        self._drawn = self._pending = 0
        state, reward, terminated, truncated = self._steps[position]
        return state, reward, terminated, truncated, {}

    def choice(self, n: Any, p: Any = None) -> Any:
        spread: Spread
        if type(p) is _ARRAY and p.dtype is _FLOAT64:
            spread = p.tobytes()
        elif p is not None:
            spread = np.array(p, float).tobytes()
        elif type(n) is list or np.ndim(n):
            return n[self._branch(len(n))]
        else:
            spread = int(n)
        position = self.position
        self._drawn = drawn = self._drawn + 1
        if position == self._end or (self._unseen and (position, drawn) in self._unseen):
            choice, hidden = self._branch(n), True
        elif self._pending:
            raise _OverdrawnError((position, self._pending))
        else:
            choice, hidden, self._pending = self._actions[position], False, drawn
        self.draws.add(position, spread, choice, hidden)
        return choice

    def integers(self, n: int) -> int:
        if n == 1:
            return 0  # no draw at all, and it would hide whether the ones around it are alike
        choice = self._branch(n)
        self.draws.add(self.position, int(n), choice, True)
        return choice

    def _branch(self, width: int) -> int:
        depth = len(self.widths)
        self.widths.append(width)
        self._sequences *= int(width)
        if self._sequences > self._limit:
            raise TooManySequencesError(f"a run has over {self._limit} sequences of hidden draws")
        return self._path[depth] if depth < len(self._path) else 0
