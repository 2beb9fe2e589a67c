"""Prepares PyTorch for graded code. Importing this module does not import torch."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from hashlib import shake_128
from typing import Any

NAME = "torch"
# Run in the fork server, so that no child pays for a lazy import or a first call.
WARM_UP = """
import copy
import numpy as np
import torch
from torch import distributions, nn

def use(env, policy, rng):
    net = nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.ReLU(), nn.Linear(3, 2))
    target = copy.deepcopy(net)
    target.load_state_dict(net.state_dict())
    states = torch.as_tensor(np.ones((4, 2), np.float32))
    for optimizer in (torch.optim.SGD(net.parameters(), 0.1), torch.optim.Adam(net.parameters())):
        output = net(states)
        discrete, normal = distributions.Categorical(logits=output), distributions.Normal(output, 1)
        with torch.no_grad():
            best = target(states).max(1).values
        chosen = output.gather(1, discrete.sample().unsqueeze(1)).squeeze(1)
        loss = nn.functional.mse_loss(chosen, best) + discrete.entropy().clamp(0, 1).mean()
        optimizer.zero_grad()
        (loss + normal.log_prob(normal.rsample()).sum()).backward(torch.ones(()))
        nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        optimizer.step()
    return loss
"""


def load() -> None:
    """Import torch, and what its first optimizer imports, which takes as long again.

    It changes no setting and starts no thread, so it is safe to fork afterwards.
    """
    import torch

    torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.0)


def install(folder: str) -> None:
    """Load torch for student code: on one thread of the CPU, with no compiler.

    It changes this process for good. Importing torch may write in `folder`.
    """
    import tempfile

    os.environ.update(
        CUDA_VISIBLE_DEVICES="", TORCHDYNAMO_DISABLE="1", TORCHINDUCTOR_CACHE_DIR=folder
    )
    tempfile.tempdir = folder
    try:
        load()
    finally:
        tempfile.tempdir = None  # each child has a temporary folder of its own
    torch = sys.modules[NAME]
    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    torch.set_num_threads = torch.set_num_interop_threads = _ignore  # type: ignore[attr-defined]
    torch.seed = torch.random.seed = _seed_afresh  # type: ignore[attr-defined]
    for name in ("cuda", "backends.mps", "mps", "xpu", "accelerator"):
        if device := sys.modules.get(f"{NAME}.{name}"):
            vars(device)["is_available"] = _never


@contextmanager
def default_settings() -> Iterator[None]:
    """Judge under torch's defaults, on one thread, and then restore the process's own settings.

    In a notebook the judge is the student's kernel, where they may have changed any of them.
    """
    torch = sys.modules.get(NAME)
    with ExitStack() as stack:
        if torch and hasattr(torch, "default_generator"):
            stack.callback(torch.set_rng_state, torch.get_rng_state())
            stack.callback(torch.set_default_dtype, torch.get_default_dtype())
            torch.set_default_dtype(torch.float32)
            stack.enter_context(torch.enable_grad())
            if (threads := torch.get_num_threads()) != 1:
                stack.callback(torch.set_num_threads, threads)
                torch.set_num_threads(1)
            if torch.empty(0).device.type != "cpu":
                stack.enter_context(torch.device("cpu"))
        yield


def seed(seed: int) -> None:
    """Seed torch's generator, if torch is loaded."""
    if generator := getattr(sys.modules.get(NAME), "default_generator", None):
        # Hashed, since torch and `np.random` would make the same stream of the same seed.
        generator.manual_seed(int.from_bytes(shake_128(b"torch %d" % seed).digest(7), "big"))


def as_array(value: Any) -> Any:
    """Return a tensor as a numpy array, and a list of tensors as a list of arrays.

    A tensor may require gradients. All else is returned as it is.
    """
    tensor = getattr(sys.modules.get(NAME), "Tensor", None)
    if tensor and isinstance(value, list | tuple):
        return [as_array(item) for item in value]
    if tensor is None or not isinstance(value, tensor):
        return value
    value = value.detach().cpu().to_dense()
    return (value.double() if value.is_floating_point() else value).numpy(force=True)


def _seed_afresh() -> int:
    """Replace `torch.seed`, so that it follows the call's seed as `os.urandom` does in a child."""
    fresh = int.from_bytes(os.urandom(7), "big")
    sys.modules[NAME].default_generator.manual_seed(fresh)
    return fresh


def _ignore(*arguments: Any) -> None:
    pass


def _never(*arguments: Any) -> bool:
    return False
