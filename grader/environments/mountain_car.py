"""Gymnasium's own MountainCar (Example 10.1), and tiles that fit it."""

from __future__ import annotations

from typing import Any

from .features import TileCoder

LOW, HIGH = (-1.2, -0.07), (0.6, 0.07)  # position and velocity


def mountain_car(limit: int = 200) -> Any:
    """Return the environment. Each step pays -1, and episodes are truncated after `limit`."""
    import gymnasium  # slow to load, and most checks do without it

    return gymnasium.make("MountainCar-v0", max_episode_steps=limit, disable_env_checker=True)


def mountain_car_tiles(n_tilings: int = 8, width: int = 8) -> TileCoder:
    """Return a tile coder for its positions and velocities."""
    return TileCoder(LOW, HIGH, n_tilings, width)
