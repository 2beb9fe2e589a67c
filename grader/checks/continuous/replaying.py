"""Runs a reference that draws normal actions on a student's experience.

The reference computes a few values from each draw, and one of them is the action. To learn which,
it is first run as far as that step with known draws. In the replay itself, that value is replaced
by the student's action as soon as it is computed, and its mean, scale and bounds are noted.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from ...errors import CourseError
from ..tape import NUDGE, Tape
from ..values import FLOAT32_EPSILON
from .noise import Formula, Noisy

# Values of the draw that tell formulas apart: an ordinary one, and two that meet any clip.
PROBES = (0.37, 1e9, -1e9)
SUPPORTED = (
    "With continuous actions, a reference draws once for each step, with `rng.normal` or "
    "`rng.standard_normal`, and makes the action by numpy's +, -, *, / and np.clip alone."
)
UNSEEN_DRAW = (
    "The reference's result depends on a normal draw that the environment never sees, so a "
    "student's result could not be checked. Learn from the action that is given to env.step, "
    "after it is made. To learn from an unclipped action, let the environment do the clipping."
)


class Normals(NamedTuple):
    """The distribution of each action, by step and dimension. It is clipped to `low` and `high`."""

    mean: np.ndarray
    scale: np.ndarray
    low: np.ndarray
    high: np.ndarray


# Calls the reference with a `NormalPass` as `env` and `rng`, and returns the result's parts.
Play = Callable[[Any], list[np.ndarray]]


def replay(play: Play, tape: Tape, nudge: int) -> tuple[list[np.ndarray], Normals] | None:
    """Return the result and the actions' distributions, or None if the episodes do not fit."""
    experience = _Experience(tape, nudge)
    plan: dict[int, int] = {}
    while True:
        replay_pass = NormalPass(experience, plan)
        try:
            result = play(replay_pass)
            if _has_nan(result) and not _has_nan(play(NormalPass(experience, plan, unknown=0.0))):
                raise CourseError(UNSEEN_DRAW)
        except _Diverged:
            return None
        except _Unplanned:
            if replay_pass.position in plan:
                raise CourseError(SUPPORTED) from None
            plan[replay_pass.position] = _find_action(play, experience, plan, replay_pass.position)
        else:
            fits = replay_pass.position == len(tape.steps)
            return (result, Normals(*np.moveaxis(replay_pass.normals, 1, 0))) if fits else None


def _has_nan(result: list[np.ndarray]) -> bool:
    return any(np.isnan(part).any() for part in result)


def _find_action(play: Play, experience: _Experience, plan: dict[int, int], position: int) -> int:
    """Return which of the values computed from the draw of that step is given to `env.step`."""
    found = []
    for value in PROBES:
        try:
            play(NormalPass(experience, plan, probe=(position, value)))
        except _Probed as probed:
            found.append(probed.args[0])
        except (_Diverged, _Unplanned):
            break
    common = set(found[0]).intersection(*found) if len(found) == len(PROBES) else set()
    if not common:
        raise CourseError(SUPPORTED)
    # With a scale of 0, a value equals its clipped form at every probe.
    return min(common, key=lambda number: (-found[0][number], number))


class _Diverged(BaseException):
    """The solution would not have had the tape's episodes."""


class _Unplanned(BaseException):
    """It is not known which value is the action at this step, or the plan named the wrong one."""


class _Probed(BaseException):
    """Holds the numbers of the values that equal the action, each with its count of clips."""


class _Experience:
    """A tape's numbers. A nudge moves observations and actions too, as float32 rounds those."""

    def __init__(self, tape: Tape, nudge: int) -> None:
        self.tape, self.steps = tape, tape.nudged(nudge)
        self._size, self._seed = NUDGE * np.sign(nudge), abs(nudge)
        shape = len(tape.actions), tape.spaces[1].low.size
        self.actions = self._moved(np.array(tape.actions, float).reshape(shape), 0)

    def observation(self, observation: Any, position: int) -> Any:
        """Return a copy, since a solution may change it."""
        if isinstance(observation, np.ndarray) and observation.dtype.kind == "f":
            return self._moved(observation, position + 1)
        return deepcopy(observation)

    def _moved(self, array: np.ndarray, key: int) -> np.ndarray:
        if not self._size:
            return array.copy()
        shares = np.random.default_rng([self._seed, key]).uniform(-1, 1, array.shape)
        return (array * (1 + self._size * shares)).astype(array.dtype)


class NormalPass:
    """Both the `env` and the `rng` of one pass over a tape.

    `plan` says, from each of its positions on, which value computed from a draw is the action.
    Until that is computed, the draw is `unknown`, so that NaN shows any other use of it.
    """

    def __init__(
        self,
        experience: _Experience,
        plan: dict[int, int],
        unknown: float = np.nan,
        probe: tuple[int, float] = (-1, 0.0),
    ) -> None:
        self.observation_space, self.action_space = experience.tape.spaces
        self.position = 0
        steps, self._size = experience.actions.shape
        self.normals = np.zeros((steps, len(Normals._fields), self._size))
        self._experience, self._plan, self._unknown, self._probe = experience, plan, unknown, probe
        self._episodes, self._end = iter(experience.tape.episodes), 0
        self._values: list[Noisy] = []  # computed from the draw of this step
        self._probed: list[tuple[np.ndarray, int]] = []  # each as it first was, with its clips
        self._draw_shape: tuple[int, ...] | None = None  # once this step has a draw
        self._wanted: int | None = None  # which of the values is the action
        self._is_answered = False

    def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
        """Start the tape's next episode, as `env.reset`."""
        tape, episode = self._experience.tape, next(self._episodes, None)
        if episode is None and self.position == len(tape.steps):
            return deepcopy(tape.spare_start), {}
        if episode is None or episode.start != self.position:
            raise _Diverged
        self._end = episode.stop
        return self._experience.observation(tape.states[self.position], self.position), {}

    def step(self, action: Any) -> tuple[Any, ...]:
        """Take the tape's next step, as `env.step`."""
        position = self.position
        if position == self._end:
            raise _Diverged
        action = np.array(action, float).ravel()
        if position == self._probe[0]:
            probed = enumerate(self._probed)
            raise _Probed({n: clips for n, (value, clips) in probed if _equal(value, action)})
        if self._draw_shape is None:
            self._note(Formula(action, 0.0))
        elif not (self._is_answered and _equal(action, self._experience.actions[position])):
            raise _Unplanned
        self.position += 1
        self._values, self._draw_shape, self._is_answered = [], None, False
        state, *rest = self._experience.steps[position]
        return self._experience.observation(state, self.position), *rest, {}

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        """Return a draw whose value is not known yet, as `rng.normal`."""
        formula = Formula(np.array(loc, float), np.array(scale, float))
        if (formula.scale < 0).any():
            raise ValueError("scale < 0")
        shape = np.broadcast(formula.mean, formula.scale).shape if size is None else size
        z = np.full(shape, self._unknown)
        if self.position == self._end:  # the episode is over, so this action is never taken
            return formula.at(z)
        if self._draw_shape is not None or z.size not in (1, self._size):
            raise CourseError(SUPPORTED)
        self._draw_shape, self._wanted = z.shape, self._plan.get(self.position, self._wanted)
        if self.position == self._probe[0]:
            z[...], self._wanted = self._probe[1], None
        elif self._wanted is None:
            raise _Unplanned
        return self._computed(formula, np.asarray(formula.at(z)))

    def standard_normal(self, size: Any = None, dtype: Any = None) -> Any:
        """Return a draw of mean 0 and scale 1, as `rng.standard_normal`."""
        return self.normal(size=size)

    def randn(self, *shape: int) -> Any:
        """Return a draw of mean 0 and scale 1, as `np.random.randn`."""
        return self.normal(size=shape)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and hasattr(np.random.Generator, name):
            raise CourseError(f"The reference calls `rng.{name}`. {SUPPORTED}")
        raise AttributeError(name)

    def _computed(self, formula: Formula, values: np.ndarray) -> Any:
        """Return the student's action if this value is the action, and else keep track of it."""
        if len(self._values) != self._wanted:
            if self.position == self._probe[0]:
                self._probed.append((values.copy(), formula.clips))
            self._values.append(noisy := Noisy.of(values, formula, self._computed))
            return noisy
        if values.size != self._size:
            raise _Unplanned
        action = self._experience.actions[self.position].reshape(values.shape)
        self._answer(formula.mapped(lambda x: np.broadcast_to(x, values.shape)), action)
        return action.astype(values.dtype)[()]

    def _answer(self, formula: Formula, action: np.ndarray) -> None:
        """Note the action's distribution, and give the earlier values the draw that it implies."""
        assert self._draw_shape is not None
        z = np.where(formula.scale != 0, (action - formula.mean) / formula.scale, 0.0).ravel()
        formula = formula.mapped(np.ravel)
        if np.prod(self._draw_shape) < z.size:  # one draw for all: the first fixes the others
            z, is_first = z[:1], np.arange(z.size) == 0
            mean = formula.mean + np.where(is_first, 0.0, formula.scale * z)
            if not formula.low[0] < action.flat[0] < formula.high[0]:
                mean[1:] = action.flat[1:]  # the clip hides the draw, so the others go untested
            self._note(Formula(mean, formula.scale * is_first, formula.low, formula.high))
        else:
            self._note(formula)
        for noisy in self._values:
            earlier, noisy.formula = noisy.formula, None
            if (
                earlier and not formula.clips and z.size in (1, noisy.size)
            ):  # a clip may hide the draw
                noisy[...] = earlier.at(z.reshape(noisy.shape if z.size > 1 else ()))
        self._is_answered = True

    def _note(self, formula: Formula) -> None:
        row = self.normals[self.position]
        row[0], row[1], row[2], row[3] = formula.mean, abs(formula.scale), formula.low, formula.high


def _equal(one: np.ndarray, other: np.ndarray) -> bool:
    """Return whether they hold the same numbers, but for a cast to float32."""
    first, second = np.asarray(one).ravel().tolist(), other.tolist()
    return len(first) == len(second) and all(
        a == b or abs(a - b) <= FLOAT32_EPSILON * abs(b) or (a != a and b != b)
        for a, b in zip(first, second, strict=True)
    )
