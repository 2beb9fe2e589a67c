"""Seeds every source of randomness that student code may use, so that a grading can be repeated."""

from __future__ import annotations

import os
import random
from hashlib import shake_128
from itertools import count
from typing import Any

import numpy as np

from .. import pytorch

# Taken now, since `np.random.seed = 0` is a slip that students make.
_seed_python, _seed_numpy = random.seed, np.random.seed
_system_seed, _requests = 0, count()


def seed_everything(seed: int) -> None:
    """Seed Python, numpy and PyTorch. Each expands a seed differently, so they are unrelated."""
    global _system_seed, _requests
    _system_seed, _requests = seed, count()
    _seed_python(seed)
    _seed_numpy(seed % 2**32)
    pytorch.seed(seed)


def replace_system_entropy() -> None:
    """Make generators that are given no seed follow ours. It changes this process for good.

    Those are `default_rng()`, `env.np_random`, `random.Random()` and the like.
    """
    seed_generator = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_generator(self, _entropy(16) if a is None else a, version)

    vars(os)["urandom"] = vars(random)["_urandom"] = _entropy  # numpy asks `random.SystemRandom`
    random.Random.seed = seed  # type: ignore[method-assign]
    vars(random)["seed"] = seed.__get__(vars(random)["_inst"])


def _entropy(size: int) -> bytes:
    return shake_128(b"%d %d" % (_system_seed, next(_requests))).digest(size)
