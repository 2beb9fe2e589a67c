"""PyTorch's single draws, as questions to a `Chooser`."""

from __future__ import annotations

import math
import sys
from typing import Any

from .chooser import UnreplayableError
from .sources import ONE_AT_A_TIME, Source

TORCH_DRAWS = ("rand", "randint", "multinomial", "sample")


def is_torch(owner: Any) -> bool:
    """Return whether it is the module `torch` or a `Categorical`, without importing PyTorch."""
    torch = sys.modules.get("torch")
    return bool(torch and (owner is torch or isinstance(owner, torch.distributions.Categorical)))


class TorchSource:
    """Draws as `owner` does, which `is_torch`."""

    def __init__(self, source: Source, owner: Any) -> None:
        self._source, self._owner = source, owner

    def rand(self, *size: Any, **_: Any) -> Any:
        """Return one uniform draw, as `torch.rand`."""
        _require_one(size[0] if size and not isinstance(size[0], int) else size)
        return self._source.random()

    def randint(self, *bounds: Any, size: Any = None, **_: Any) -> Any:
        """Return one random integer, as `torch.randint`."""
        *limits, shape = bounds if size is None else (*bounds, size)
        return self._one_of(range(*limits), None, shape)

    def multinomial(self, weights: Any, num_samples: int, **_: Any) -> Any:
        """Return one weighted index, as `torch.multinomial`."""
        return self._weighted(weights, (*weights.shape[:-1], num_samples))

    def sample(self, sample_shape: Any = ()) -> Any:
        """Return one index, as `Categorical.sample`."""
        return self._weighted(self._owner.probs, (*sample_shape, *self._owner.batch_shape))

    def _weighted(self, weights: Any, shape: Any) -> Any:
        row = weights.reshape(-1).tolist()
        return self._one_of(range(len(row)), [weight / sum(row) for weight in row], shape)

    def _one_of(self, numbers: range, p: Any, shape: Any) -> Any:
        _require_one(shape)
        return self._source.choice([sys.modules["torch"].full(shape, k) for k in numbers], p=p)


def _require_one(shape: Any) -> None:
    if math.prod(shape) != 1:
        raise UnreplayableError(ONE_AT_A_TIME)
