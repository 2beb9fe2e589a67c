"""A run's continuous actions, measured in scales from the means that a solution gives them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Real
from random import Random
from statistics import NormalDist

import numpy as np

from ...seeds import derive
from ..cases import episodes_of
from ..runs import Run
from ..tape import NUDGE, Tape
from ..values import FLOAT32_EPSILON, rounding
from .replaying import Normals

MAX_ENTRIES = 4  # of an action or an observation, that get bets of their own
# A normal draw lies this many scales from its mean with probability 1.5e-23.
IMPOSSIBLE = 10.0
# Where rounding could move an action by more than this share of its scale, nothing is bet on it.
MAX_ERROR = 0.25
_erfc = np.vectorize(math.erfc, otypes=[float])


class Standardised:
    """A run's actions as z-scores, in arrays by step and entry of the action.

    Where a draw is not `tested`, `z` and `error` are 0. `nudged` are the distributions on a
    slightly changed trajectory. Their response to the change shows how much the solution's
    arithmetic amplifies rounding.
    """

    def __init__(self, run: Run, normals: Normals, nudged: Sequence[Normals] = ()) -> None:
        self.run, self.normals = run, normals
        self.mean, self.scale, low, high = normals
        self.actions = actions = np.array(run.tape.actions, float).reshape(self.mean.shape)
        with np.errstate(all="ignore"):  # a solution may diverge on the actions of wrong code
            mean_error, scale_error = _rounding_errors(normals, nudged)
            self.tested = mean_error + scale_error < MAX_ERROR * self.scale
            # An action at a bound says only that the draw lay beyond it.
            top, bottom = high - _spacing(high), low + _spacing(low)
            above, below = actions >= top, actions <= bottom
            self.tested &= bottom < top
            self.censored = (above | below) & self.tested
            seen = np.where(above, top, np.where(below, bottom, actions))
            z = np.where(self.tested, (seen - self.mean) / self.scale, 0.0)
            self._outward = np.where(above, 1.0, -1.0)
            self._tails = _erfc((self._outward * z)[self.censored] / math.sqrt(2)) / 2

            reach = mean_error + IMPOSSIBLE * (self.scale + scale_error)
            lowest = np.minimum(np.maximum(self.mean - reach, low), high)
            highest = np.maximum(np.minimum(self.mean + reach, high), low)
            slack = rounding(0) * np.abs(actions)
            self.impossible = (actions < lowest - slack) | (actions > highest + slack)
            z[self.impossible] = 0.0

            self.z = self._uncensored(z)
            error = mean_error + np.abs(self.z) * scale_error
            self.error = np.where(self.tested, error / (self.scale - scale_error), 0.0)
            # The normal density is below 0.4, so two float32 values have no more than this.
            size = np.abs(self.mean) + IMPOSSIBLE * self.scale
            self.point_probability = np.minimum(2 * _spacing(size) / self.scale, 1.0)
        self.on_space_bound = clipped_unasked(run.tape, normals)
        self._place_in_time()

    def _uncensored(self, z: np.ndarray) -> np.ndarray:
        """Replace each clipped draw by one of our own beyond the bound, so that all are normal."""
        uniform, quantile = Random(derive(self.run.call.seed, "tails")).random, NormalDist().inv_cdf
        shares = [tail * uniform() for tail in self._tails.tolist()]
        beyond = [-quantile(share) if 0 < share < 1 else IMPOSSIBLE for share in shares]
        z[self.censored] = self._outward[self.censored] * beyond
        return z

    def _place_in_time(self) -> None:
        """Note where each step lies in its episode and run, and its observation.

        A bet may use only the past, so progress is counted in what the case asks for.
        """
        tape, steps = self.run.tape, len(self.actions)
        self.is_first, self.progress = np.zeros(steps, bool), np.zeros(steps)
        self.in_last_episode = np.full(steps, -1)  # the step with the same number there, if any
        n_episodes, before = episodes_of(self.run.case), range(0)
        for number, episode in enumerate(tape.episodes):
            self.is_first[episode.start] = True
            self.progress[episode] = number / n_episodes if n_episodes else 0.0
            self.in_last_episode[episode[: len(before)]] = before[: len(episode)]
            before = episode
        if self.run.call.max_steps:
            self.progress = np.arange(steps) / self.run.call.max_steps
        self.observations = np.zeros((steps, MAX_ENTRIES))
        for row, state in zip(self.observations, tape.states, strict=True):
            if isinstance(state, np.ndarray | Real):
                entries = np.asarray(state).ravel()[:MAX_ENTRIES]
                row[: len(entries)] = entries

    def log_likelihood(self) -> float:
        """Return the log probability of the actions, each to within rounding.

        It is at least that of right code's repeating them exactly.
        """
        if self.impossible.any():
            return -math.inf
        free = self.tested & ~self.censored
        width = rounding(0) * (1 + np.abs(self.actions[free])) / self.scale[free]
        densities = np.log(width / math.sqrt(2 * math.pi)) - self.z[free] ** 2 / 2
        with np.errstate(divide="ignore"):
            return float(np.minimum(densities, 0).sum() + np.log(self._tails).sum())


def clipped_unasked(tape: Tape, normals: Normals) -> np.ndarray:
    """Return which numbers of the actions equal a bound of the space where the rule has none."""
    actions = np.array(tape.actions, np.float32).reshape(normals.mean.shape)
    low, high = (
        end.ravel().astype(np.float32) for end in (tape.spaces[1].low, tape.spaces[1].high)
    )
    at_low = (actions == low) & (normals.low < low - _spacing(low))
    at_high = (actions == high) & (normals.high > high + _spacing(high))
    return (at_low | at_high) & (normals.scale > 0)


def _spacing(values: np.ndarray) -> np.ndarray:
    """Return how far a cast to float32 and back could move each, with room to spare."""
    return np.where(np.isfinite(values), 2 * FLOAT32_EPSILON * np.abs(values), 0.0)


def _rounding_errors(normals: Normals, nudged: Sequence[Normals]) -> tuple[np.ndarray, np.ndarray]:
    """Return how far right code's mean and scale may be from these, if it computes in float32.

    The relative error after t steps is `rounding(t)`, as for results. It applies to the largest
    value so far, plus the largest response so far to a relative change of the inputs, which is the
    size of the terms that may have cancelled.
    """
    values = np.array(normals[:2])
    response = np.zeros(values.shape)
    for other in nudged:
        response = np.maximum(response, np.abs(np.array(other[:2]) - values) / NUDGE)
    sizes = np.maximum.accumulate(np.abs(values) + response, axis=1)
    relative = np.array([rounding(step) for step in range(values.shape[1])])[:, None]
    return relative * (sizes[0] + normals.scale), relative * (normals.scale + response[1])
