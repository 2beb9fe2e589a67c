"""Networks for experiments to train. Importing this module does not import torch."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any


def perceptron(torch: Any, sizes: Sequence[int], activation: str = "ReLU") -> Any:
    """Return linear layers of these sizes, inputs first, with an activation of `torch.nn` between.

    `torch` is what `Run.torch` gave, so the first weights follow the run's seed.
    """
    layers = []
    for n_inputs, n_outputs in pairwise(sizes):
        layers += [torch.nn.Linear(n_inputs, n_outputs), getattr(torch.nn, activation)()]
    return torch.nn.Sequential(*layers[:-1])
