"""Carries tensors and networks to a right helper in the judge, and its effects back to the child.

Autograd cannot cross between processes. So the judge sends each result with its Jacobians, and the
child builds from them a tensor with the same value and the same gradient.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch

from . import inputs, live
from .events import Recorder

# The arguments are the student's, and the judge has no limits of its own. Two tensors of this size
# broadcast to 64 MB at most, and each number of a result costs one backward pass.
MAX_AXES, MAX_TENSOR, MAX_WEIGHTS, MAX_RESULT = 2, 4000, 400, 400


class Part(NamedTuple):
    """A tensor of the result, and its Jacobian for each argument's tensor that it depends on."""

    values: np.ndarray
    jacobians: dict[int, np.ndarray]


class Effects(NamedTuple):
    """What a helper did. Tensors are numbered as `_tensors_in` yields them."""

    result: Any  # with a `Part` in place of each tensor
    written: dict[int, np.ndarray]  # the new values of those that it changed in place


def holds_tensors(arguments: Sequence[Any]) -> bool:
    """Return whether any argument is or contains a tensor or a network."""
    return next(_tensors_in(arguments), None) is not None


def pack(value: Any, otherwise: Callable[[Any], Any]) -> Any:
    """In the child: return an argument as plain data. `otherwise` packs one with no tensor."""
    if isinstance(value, torch.Tensor):
        return {"tensor": [value.tolist(), value.requires_grad]}
    if isinstance(value, live.Network):
        of = value.described
        layers = [pack(layer, otherwise) for layer in value.layers()]
        return {"network": [of.n_inputs, of.n_outputs, of.heads, of.n_hidden, of.bound, layers]}
    if holds_tensors([value]):
        return {"tuple": [pack(part, otherwise) for part in value]}
    return otherwise(value)


def unpack(plain: Any, otherwise: Callable[[Any], Any]) -> Any:
    """In the judge: rebuild an argument. It may raise anything, as a student may have packed it."""
    match plain:
        case {"tensor": [values, bool(requires_grad)]}:
            tensor = torch.tensor(values)
            if tensor.dim() > MAX_AXES or tensor.numel() > MAX_TENSOR:
                raise ValueError("too large a tensor")
            return tensor.requires_grad_(requires_grad)
        case {"network": [int(n_in), int(n_out), int(heads), int(n_hidden), bound, list(layers)]}:
            sizes = n_in, n_out, heads, n_hidden
            described = inputs.Network(0, n_in, n_out, heads, n_hidden=n_hidden)
            if min(sizes) < 1 or sum(map(math.prod, described.shapes)) > MAX_WEIGHTS:
                raise ValueError("too large a network")
            if bound is not None:
                described = replace(described, bound=tuple(np.broadcast_to(bound, heads * n_out)))
            network = live.Network(described, 0, Recorder(is_on=False))
            for layer, packed in zip(network.layers(), layers, strict=True):
                given = unpack(packed, otherwise)
                layer.requires_grad_(given.requires_grad).data.copy_(given.detach())
            return network
        case {"tuple": list(parts)}:
            return tuple(unpack(part, otherwise) for part in parts)
    return otherwise(plain)


def effects_of(call: Callable[[], Any], arguments: Sequence[Any]) -> Effects:
    """In the judge: make the call, which uses these arguments."""
    tensors = list(_tensors_in(arguments))
    before = [tensor.detach().clone() for tensor in tensors]
    result = call()
    written = {
        number: tensor.detach().numpy()
        for number, (tensor, old) in enumerate(zip(tensors, before, strict=True))
        if not torch.equal(tensor, old)
    }
    return Effects(_mapped(result, torch.Tensor, lambda part: _linearised(part, tensors)), written)


def apply(effects: Effects, arguments: Sequence[Any]) -> Any:
    """In the child: change the arguments as the helper did, and return its result."""
    tensors = list(_tensors_in(arguments))
    for number, values in effects.written.items():
        tensors[number].data.copy_(torch.from_numpy(values))

    def rebuilt(part: Part) -> torch.Tensor:
        result = torch.from_numpy(part.values)
        for number, jacobian in part.jacobians.items():
            # This is zero, but its gradient is not.
            zero = (tensors[number] - tensors[number].detach()).reshape(-1).float()
            result = result + (torch.from_numpy(jacobian) @ zero).reshape(result.shape)
        return result

    return _mapped(effects.result, Part, rebuilt)


def _tensors_in(values: Sequence[Any]) -> Iterator[torch.Tensor]:
    for value in values:
        if isinstance(value, torch.Tensor):
            yield value
        elif isinstance(value, live.Network):
            yield from value.layers()
        elif isinstance(value, tuple | list):
            yield from _tensors_in(value)


def _mapped(result: Any, kind: type, change: Callable[[Any], Any]) -> Any:
    """Return the result with each value of that kind changed, whether alone or in a tuple."""
    if isinstance(result, kind):
        return change(result)
    if type(result) is tuple:
        return tuple(_mapped(part, kind, change) for part in result)
    return result


def _linearised(part: torch.Tensor, tensors: Sequence[torch.Tensor]) -> Part:
    if part.numel() > MAX_RESULT:
        raise ValueError("too large a result")
    rows: dict[int, list[np.ndarray]] = {}
    numbers = [number for number, tensor in enumerate(tensors) if tensor.requires_grad]
    for entry in part.reshape(-1) if part.requires_grad else ():
        sources = [tensors[number] for number in numbers]
        gradients = torch.autograd.grad(entry, sources, retain_graph=True, allow_unused=True)
        for number, gradient in zip(numbers, gradients, strict=True):
            if gradient is not None:
                rows.setdefault(number, []).append(gradient.reshape(-1).numpy())
    return Part(part.detach().numpy(), {number: np.array(each) for number, each in rows.items()})
