"""The torch objects that a case describes. Each tells a recorder how it is used."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import partial
from numbers import Real
from random import Random
from typing import Any

import numpy as np
import torch

from . import inputs
from .events import Kind, Recorder

LEARNING_RATE, RATE_DIGITS = 0.1, 8  # that an optimizer shows. Only a change of it matters
# Slopes and batches explain a failure. A run's later updates and larger batches go without them.
EXPLAINED_UPDATES, EXPLAINED_ROWS = 12, 12
INPUT_DIGITS = 5  # inputs that agree this far are the same, in float32 or float64


def flat(value: Any) -> list[float]:
    """Return the numbers of a tensor, an array or a number."""
    if isinstance(value, torch.Tensor):
        return value.detach().reshape(-1).tolist()
    return np.asarray(value, float).ravel().tolist()


def gradient_of(tensor: torch.Tensor) -> list[float]:
    """Return a tensor's gradient in a row, or zeros if it has none."""
    return [0.0] * tensor.numel() if tensor.grad is None else flat(tensor.grad)


class Slopes:
    """The gradient that has reached a network's outputs, by input. Copies of it share this."""

    def __init__(self) -> None:
        self.rows: dict[tuple[float, ...], tuple[list[float], np.ndarray]] = {}
        self.reached_a_copy = False

    def add(self, given: torch.Tensor, outputs: torch.Tensor, gradient: torch.Tensor) -> None:
        """Add the gradient that reached the outputs at these inputs."""
        columns = (t.reshape(-1, t.shape[-1]).tolist() for t in (given, outputs, gradient))
        for row, values, slope in zip(*columns, strict=True):
            key = tuple(round(number, INPUT_DIGITS) for number in row)
            self.rows[key] = values, np.add(slope, self.rows[key][1] if key in self.rows else 0.0)

    def reach_a_copy(self, gradient: torch.Tensor) -> None:
        """Note a gradient that reached a copy of the network."""
        self.reached_a_copy = self.reached_a_copy or bool(gradient.any())

    def __deepcopy__(self, memo: Any) -> Slopes:
        return self


class Network(torch.nn.Module):
    """The torch module of an `inputs.Network`, which records the gradients that reach it."""

    def __init__(self, described: inputs.Network, owner: int, recorder: Recorder) -> None:
        super().__init__()
        self.described, self.owner, self.recorder = described, owner, recorder
        self.slopes, self.original = Slopes(), id(self)
        self.scripted_weights = described.weights()  # as the case and the optimizers have set them
        self.hidden_weight, self.hidden_bias, self.output_weight, self.output_bias = (
            torch.nn.Parameter(part.clone(), not described.frozen)
            for part in self.split(self.scripted_weights)
        )

    def forward(self, *arguments: torch.Tensor) -> Any:
        """Return the outputs, as one tensor for each head if there are several."""
        given = arguments[0] if len(arguments) == 1 else torch.cat(arguments, -1)
        linear, described = torch.nn.functional.linear, self.described
        hidden = linear(given, self.hidden_weight, self.hidden_bias).tanh()
        outputs = linear(hidden, self.output_weight, self.output_bias)
        if described.bound is not None:
            outputs = outputs.tanh() * outputs.new_tensor(described.bound)
        if outputs.requires_grad and self.recorder.is_on:
            self._watch(given, outputs)
        if described.heads == 1:
            return outputs
        size = described.n_outputs
        return tuple(outputs.narrow(-1, head * size, size) for head in range(described.heads))

    def _watch(self, given: torch.Tensor, outputs: torch.Tensor) -> None:
        if id(self) != self.original:
            if self.output_bias.requires_grad:
                outputs.register_hook(self.slopes.reach_a_copy)
        elif self.recorder.updates < EXPLAINED_UPDATES:
            outputs.register_hook(partial(self.slopes.add, given.detach(), outputs.detach()))

    def layers(self) -> list[torch.Tensor]:
        """Return the parameters, in the order of `inputs.Network.shapes`."""
        return [self.hidden_weight, self.hidden_bias, self.output_weight, self.output_bias]

    def split(self, weights: np.ndarray) -> list[torch.Tensor]:
        """Return a row of numbers as one tensor for each parameter."""
        parts, start, weights = [], 0, weights.astype(np.float32)
        for shape in self.described.shapes:
            end = start + shape[0] * (shape[1] if shape[1:] else 1)
            parts.append(torch.from_numpy(weights[start:end].reshape(shape)))
            start = end
        return parts

    def weights(self) -> list[float]:
        """Return the numbers of all the parameters in a row."""
        return [number for layer in self.layers() for number in flat(layer)]

    def note_gradient(self) -> None:
        """Record the gradient that the parameters hold, and the slopes that explain it."""
        if len(self.slopes.rows) <= EXPLAINED_ROWS:
            for given, (outputs, slope) in self.slopes.rows.items():
                self.recorder.note(Kind.SLOPE, self.owner, [*given, *outputs, *slope])
        self.slopes.rows.clear()
        gradient = [number for layer in self.layers() for number in gradient_of(layer)]
        self.recorder.note(Kind.GRADIENT, self.owner, gradient)
        if self.slopes.reached_a_copy:
            self.recorder.note(Kind.COPY_GRADIENT, self.owner)
            self.slopes.reached_a_copy = False


class Optimizer(torch.optim.Optimizer):
    """Records the gradients, and then moves the weights as the case scripts it."""

    def __init__(
        self, networks: Sequence[Network], move: float, owner: int, recorder: Recorder
    ) -> None:
        # The base class's own `__init__` imports torch's compiler, which takes seconds.
        layers = [layer for network in networks for layer in network.layers()]
        defaults = {"lr": LEARNING_RATE}
        groups = [{"params": layers, **defaults}]
        self.__setstate__(
            {"defaults": defaults, "state": defaultdict(dict), "param_groups": groups}
        )
        self._networks, self._move, self._owner, self._recorder = networks, move, owner, recorder
        self._count = 0

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Clear the gradients, and the slopes that explain them."""
        for network in self._networks:
            network.slopes.rows.clear()
            for layer in network.layers():
                layer.grad = None if set_to_none or layer.grad is None else layer.grad * 0

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Record the gradients, and move the weights to their next scripted values."""
        loss = closure() if closure else None
        change = float(self.param_groups[0]["lr"]) - LEARNING_RATE
        change = round(change, RATE_DIGITS)
        self._recorder.note(Kind.UPDATE, self._owner, [np.sign(change)])
        self._recorder.updates += 1
        self._recorder.updates_at_other_rates += change != 0
        self._count += 1
        for network in self._networks:
            if self._recorder.is_on:
                network.note_gradient()
            weights = network.described.weights(self._count, self._move)
            # By adding, so that whatever else has changed the weights still shows at the end.
            moves = network.split(weights - network.scripted_weights)
            with torch.no_grad():
                for layer, move in zip(network.layers(), moves, strict=True):
                    # A real optimizer leaves a parameter with no gradient alone, so torch must not
                    # see it change, or a later `backward` through it would raise.
                    (layer.data if layer.grad is None else layer).add_(move)
            network.scripted_weights = weights
        return loss


class Buffer:
    """A replay buffer whose samples are scripted by the case."""

    def __init__(self, described: inputs.Buffer, owner: int, recorder: Recorder) -> None:
        self.capacity = described.capacity
        self._rows: deque[Sequence[Any]] = deque(maxlen=self.capacity)
        if described.rows:
            self._rows.extend(zip(*(part.values.tolist() for part in described.rows), strict=True))
        self._sampled = list(self._rows) if described.samples_only_rows else self._rows
        self._random, self._owner, self._recorder = Random(described.seed), owner, recorder

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, state: Any, action: Any, reward: Any, next_state: Any, terminated: Any) -> None:
        """Store a transition, and record it."""
        if self._rows and not self._recorder.is_on:
            self._rows.append(self._rows[0])  # no gradient is judged, so any row will do
            return
        parts = [flat(part) for part in (state, action, reward, next_state, terminated)]
        if self._is_unclipped(parts[1]):
            # No replay knows what the clip took off. Without it, the rest can still be judged.
            self._recorder.note(Kind.UNCLIPPED, self._owner)
            parts[1] = flat(self._recorder.action)
        self._note(Kind.ADD, parts)
        state, action_numbers, [reward], next_state, [terminated] = parts
        is_whole = np.asarray(_plain(action)).dtype.kind in "iu" and len(action_numbers) == 1
        action = int(action_numbers[0]) if is_whole else action_numbers
        self._rows.append((state, action, reward, next_state, terminated))

    def _is_unclipped(self, stored: list[float]) -> bool:
        """Return whether the environment's action was not this one, but this one clipped."""
        space, action = self._recorder.action_space, self._recorder.action
        if action is None or not hasattr(space, "low") or len(stored) != space.low.size:
            return False
        taken, clipped = flat(action), np.clip(stored, space.low.ravel(), space.high.ravel())
        return np.allclose(clipped, taken) and not np.allclose(stored, taken)

    def sample(self, batch_size: int) -> tuple[torch.Tensor, ...]:
        """Return a scripted batch as five tensors, and record its size."""
        if not self._rows:
            raise ValueError("buffer.sample was called while the buffer was empty")
        self._recorder.note(Kind.SAMPLE, self._owner, [batch_size])
        if not self._recorder.is_on:
            columns = [inputs.Tensor([part]).values.repeat(batch_size, 0) for part in self._rows[0]]
            return tuple(map(torch.from_numpy, columns))
        order = sorted(self._sampled, key=lambda row: self._random.random())
        rows = [order[pick % len(order)] for pick in range(batch_size)]
        if self._recorder.updates < EXPLAINED_UPDATES and batch_size <= EXPLAINED_ROWS:
            for row in rows:
                self._note(Kind.ROW, [part if type(part) is list else [part] for part in row])
        columns = [inputs.Tensor(column).values for column in zip(*rows, strict=True)]
        return tuple(map(torch.from_numpy, columns))

    def _note(self, kind: Kind, parts: Sequence[list[float]]) -> None:
        self._recorder.note(kind, self._owner, [*map(len, parts), *sum(parts, [])])


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, torch.Tensor) else value


def make_live(arguments: Sequence[Any], recorder: Recorder) -> list[Any]:
    """Return the arguments as the function gets them. Each is known by its position."""
    live = [_live(given, owner, recorder) for owner, given in enumerate(arguments)]
    networks = {each.described.seed: each for each in reversed(live) if isinstance(each, Network)}
    for owner, given in enumerate(arguments):
        if isinstance(given, inputs.Optimizer):
            trained = [networks[seed] for seed in given.seeds]
            live[owner] = Optimizer(trained, given.move, owner, recorder)
    return live


def _live(given: Any, owner: int, recorder: Recorder) -> Any:
    if isinstance(given, inputs.Tensor):
        return torch.tensor(given.values, requires_grad=given.grad)
    if isinstance(given, inputs.Batch):
        return tuple(_live(part, owner, recorder) for part in given)
    if isinstance(given, inputs.Network):
        return Network(given, owner, recorder)
    if isinstance(given, inputs.Buffer):
        return Buffer(given, owner, recorder)
    return given


def shares_memory(one: Network, other: Network) -> bool:
    """Return whether a parameter of one network is stored where the other's is."""
    pairs = zip(one.layers(), other.layers(), strict=True)
    return any(mine.data_ptr() == theirs.data_ptr() for mine, theirs in pairs)


def note_result(result: Any, recorder: Recorder) -> None:
    """Record each part of a result, and send a gradient back through those that take one."""
    total: Any = 0.0
    if type(result) is list and result and all(isinstance(each, Real) for each in result):
        result = np.array(result)  # a list of numbers is one result, as an array is
    parts = result if isinstance(result, tuple | list) else (result,)
    count = 0
    for number, part in enumerate(parts):
        if not isinstance(part, torch.Tensor | np.ndarray | np.number | int | float):
            return
        values = flat(part)
        # A loss of shape (1,) serves as well as one of shape ().
        recorder.note(Kind.SHAPE, number, np.shape(part) if len(values) != 1 else ())
        recorder.note(Kind.VALUE, number, values)
        if isinstance(part, torch.Tensor) and part.requires_grad:
            # Each entry counts differently, so that errors do not cancel. A lone loss counts once.
            weights = 1 / (1 + torch.arange(count, count + len(values)) / 2)
            total = total + (part.reshape(-1) * weights).sum()
        count += len(values)
    if isinstance(total, torch.Tensor):
        total.backward()
