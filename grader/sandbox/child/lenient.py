"""An environment that goes along with a wrong habit, so that the rest of the code can be judged."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from ...environments.problems import Problem
from ...general_mistakes import OLD_GYM_RESET, OLD_GYM_STEP, STEPS_AFTER_TERMINATED
from ..calls import Call
from .recording import RecordingEnv


class LenientEnv(RecordingEnv):
    """An environment whose `reset` and `step` return what code with these `habits` expects."""

    habits: Collection[str] = ()

    def reset(self, **options: Any) -> Any:
        observation, extra = super().reset(**options)
        return observation if OLD_GYM_RESET in self.habits else (observation, extra)

    def step(self, action: Any) -> Any:
        observation, reward, terminated, truncated, extra = super().step(action)
        done = terminated or truncated
        if OLD_GYM_STEP in self.habits:
            return observation, reward, done, extra
        return (
            observation,
            reward,
            terminated,
            done if STEPS_AFTER_TERMINATED in self.habits else truncated,
            extra,
        )


def open_env(
    problem: Problem, call: Call, rng: np.random.Generator, on_step: Callable[[], None]
) -> RecordingEnv:
    """Return the environment of a call, which is lenient only if the call names habits."""
    arguments = problem, call.env_seed, call.max_episodes, rng, on_step, call.max_steps
    if not call.habits:
        return RecordingEnv(*arguments)
    env = LenientEnv(*arguments)
    env.habits = call.habits
    return env
