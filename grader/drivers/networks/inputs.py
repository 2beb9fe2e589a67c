"""What a case holds in place of a tensor, a network, an optimizer or a replay buffer.

These are plain descriptions. Their numbers come from Python's own generator, so they are the same
on any CPU and with any version of torch.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

# Weights are multiples of this, so that float32 and float64 add them up without any rounding.
GRID = 2.0**-16
# How far a nudge moves a weight. It is thousands of times float32's error, so a nudge one way or
# the other reverses any comparison that rounding could have reversed.
WEIGHT_NUDGE = 1e-3


def uniform(rng: Random, *shape: int, size: float = 1.0) -> np.ndarray:
    """Return float32 numbers of that shape, each within `size` of zero."""
    numbers = [size * (2 * rng.random() - 1) for _ in range(int(np.prod(shape)))]
    return np.array(numbers, np.float32).reshape(shape)


@lru_cache(maxsize=1024)  # every known mistake is replayed with the same weights
def _seeded_noise(seed: str, count: int) -> np.ndarray:
    draw = Random(seed).random
    return np.array([2 * draw() - 1 for _ in range(count)])


class Tensor:
    """A tensor: int64 if the values are integers, and float32 otherwise.

    With `grad`, it requires a gradient, and the gradient that it gets is judged.
    """

    def __init__(self, values: Any, grad: bool = False) -> None:
        array = np.asarray(values)
        self.values: np.ndarray = array.astype(np.int64 if array.dtype.kind in "iu" else np.float32)
        self.grad = grad

    @classmethod
    def random(cls, rng: Random, *shape: int, size: float = 1.0, grad: bool = False) -> Tensor:
        """Return a tensor of that shape, whose entries are uniform within `size` of zero."""
        return cls(uniform(rng, *shape, size=size), grad)

    def __repr__(self) -> str:
        return f"tensor({self.values.astype(float).round(4).tolist()})"


class Batch(NamedTuple):
    """Transitions, one a row. A function gets them as a tuple of five tensors."""

    states: Tensor
    actions: Tensor
    rewards: Tensor
    next_states: Tensor
    terminated: Tensor

    @classmethod
    def random(
        cls,
        rng: Random,
        terminated: Sequence[int],
        n_inputs: int,
        n_actions: int,
        *,
        continuous: bool = False,
        reward_size: float = 2.0,
    ) -> Batch:
        """Return a row for each flag. A `continuous` action is `n_actions` numbers within 1."""
        rows = len(terminated)
        if continuous:
            actions = Tensor.random(rng, rows, n_actions)
        else:
            first = rng.randrange(n_actions)  # so that even a few rows have different actions
            actions = Tensor([(first + row) % n_actions for row in range(rows)])
        return cls(
            Tensor.random(rng, rows, n_inputs),
            actions,
            Tensor.random(rng, rows, size=reward_size),
            Tensor.random(rng, rows, n_inputs),
            Tensor(np.array(terminated, float)),
        )

    def __str__(self) -> str:
        return f"a batch of size {len(self.rewards.values)}"


@dataclass(frozen=True)
class Network:
    """A network with one layer of tanh units. Several arguments are joined into one input.

    With `heads=2` it gives a tuple of two results, each of `n_outputs` numbers, as a mean and a
    log_std. Its outputs lie around `shift`, mostly within `scale`; each of those two is a number,
    or one number for each head. With a `bound`, the result is that times the tanh of the outputs.
    """

    seed: int
    n_inputs: int
    n_outputs: int
    heads: int = 1
    scale: float | tuple[float, ...] = 1.0
    shift: float | tuple[float, ...] = 0.0
    bound: float | tuple[float, ...] | None = None  # a number, or one for each output
    frozen: bool = False  # whether its parameters require no gradient
    n_hidden: int = 3
    nudge: int = field(default=0, repr=False)

    @classmethod
    def random(cls, rng: Random, n_inputs: int, n_outputs: int, **options: Any) -> Network:
        """Return a network with random weights."""
        return cls(rng.getrandbits(48), n_inputs, n_outputs, **options)

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        """Return the shapes of the weights and biases, first of the hidden layer."""
        hidden, width = self.n_hidden, self.heads * self.n_outputs
        return [(hidden, self.n_inputs), (hidden,), (width, hidden), (width,)]

    def weights(self, update: int = 0, move: float = 0.0) -> np.ndarray:
        """Return all the parameters in a row, as they are after that many updates.

        Each update puts them at a new random point, within `move` of where they started.
        """
        n_first = self.n_hidden * (self.n_inputs + 1)
        width = self.heads * self.n_outputs
        count = n_first + width * (self.n_hidden + 1)
        weights = self._noise(count, "start")
        if update:
            weights += move * self._noise(count, update)
        if self.nudge:
            direction = self._noise(count, f"{update} nudge {abs(self.nudge)}")
            weights += WEIGHT_NUDGE * np.sign(self.nudge) * direction
        if self.scale != 1.0 or self.shift != 0.0:
            scale, shift = (
                np.repeat(np.broadcast_to(each, self.heads), self.n_outputs)
                for each in (self.scale, self.shift)
            )
            weights[n_first:] *= np.concatenate([np.repeat(scale, self.n_hidden), scale])
            weights[-width:] += shift
        return np.round(weights / GRID) * GRID

    def nudged(self, nudge: int) -> Network:
        """Return the network with its weights moved slightly. `k` and `-k` go opposite ways."""
        return replace(self, nudge=nudge)

    def _noise(self, count: int, purpose: object) -> np.ndarray:
        return _seeded_noise(f"{self.seed} {purpose}", count).copy()

    def __str__(self) -> str:
        return f"a network from {self.n_inputs} to {self.heads * self.n_outputs} numbers"


class Optimizer:
    """An optimizer of these networks, which must be arguments of the same case.

    Its `step` notes the gradients, and then moves the weights in a way that is scripted, up to
    `move` from where they started. So no update depends on the errors of an earlier one.
    """

    def __init__(self, *networks: Network, move: float = 0.5) -> None:
        if not networks or not all(isinstance(each, Network) for each in networks):
            raise TypeError("Optimizer: give it each Network that it trains")
        self.seeds, self.move = [each.seed for each in networks], move

    def __str__(self) -> str:
        return "an optimizer"


@dataclass(frozen=True)
class Buffer:
    """A replay buffer with `add`, `sample` and `len`, which may hold some `rows` at the start.

    With `samples_only_rows`, no added transition is ever drawn. No gradient then depends on the
    actions, so a kit can record the run even if those are continuous.
    """

    seed: int
    rows: Batch | None = None
    capacity: int = 1_000_000
    samples_only_rows: bool = False

    @classmethod
    def random(cls, rng: Random, **options: Any) -> Buffer:
        """Return a buffer with a random order of sampling."""
        return cls(rng.getrandbits(48), **options)

    def __str__(self) -> str:
        held = len(self.rows.rewards.values) if self.rows else 0
        return f"a buffer of length {held}" if held else "an empty buffer"
