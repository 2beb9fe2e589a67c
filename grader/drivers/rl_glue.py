"""Drivers for a tabular agent in the style of RL-Glue.

The class is made with no arguments, and used only through `agent_init`, `agent_start`,
`agent_step`, `agent_end` and its table `q`. The keys of `agent_init`'s dict are `num_states`,
`num_actions`, `epsilon`, `step_size`, `discount` and `seed`.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import described
from .errors import IllegalActionError


@described(
    "Each episode began with agent_start. Its last step was passed to agent_end if it terminated, "
    "and every other step to agent_step."
)
def play(
    Agent: Any,
    env: Any,
    n_episodes: int,
    epsilon: float,
    step_size: float,
    discount: float,
    seed: int,
    initial_q: Any = None,
) -> Any:
    """Return `q` after the episodes. As in RL-Glue, a time limit is no call of `agent_end`."""
    shape = int(env.observation_space.n), int(env.action_space.n)
    agent = _started(Agent, shape, epsilon, step_size, discount, seed)
    for state, row in enumerate(() if initial_q is None else initial_q):
        agent.q[state][:] = row
    for _ in range(n_episodes):
        action = _action("agent_start", agent.agent_start(env.reset()[0]), shape[1])
        while True:
            state, reward, terminated, truncated, _ = env.step(action)
            if terminated:
                agent.agent_end(reward)
                break
            action = _action("agent_step", agent.agent_step(reward, state), shape[1])
            if truncated:
                break
    return agent.q


@described("With `values` in row 1 of `q`, agent_start(1) was called on a new agent.")
def first_action(Agent: Any, values: Sequence[float], epsilon: float, seed: int) -> int:
    """Return the action that `agent_start` takes in a state with these values."""
    agent = _agent_with_values(Agent, values, epsilon, seed)
    return _action("agent_start", agent.agent_start(1), len(values))


@described("With `values` in row 1 of `q`, agent_start(0) and agent_step(0.0, 1) were called.")
def next_action(Agent: Any, values: Sequence[float], epsilon: float, seed: int) -> int:
    """Return the action that `agent_step` takes in a state with these values."""
    agent = _agent_with_values(Agent, values, epsilon, seed)
    agent.agent_start(0)
    return _action("agent_step", agent.agent_step(0.0, 1), len(values))


def _started(
    Agent: Any, shape: tuple[int, int], epsilon: float, step_size: float, discount: float, seed: int
) -> Any:
    agent = Agent()
    sizes = {"num_states": shape[0], "num_actions": shape[1]}
    settings = {"epsilon": epsilon, "step_size": step_size, "discount": discount, "seed": seed}
    agent.agent_init(sizes | settings)
    return agent


def _agent_with_values(Agent: Any, values: Sequence[float], epsilon: float, seed: int) -> Any:
    """Return an agent with these values in state 1, and their opposites in state 0."""
    agent = _started(Agent, (2, len(values)), epsilon, 0.5, 0.9, seed)
    for action, value in enumerate(values):
        agent.q[0][action], agent.q[1][action] = -value, value
    return agent


def _action(method: str, chosen: Any, count: int) -> int:
    try:
        number = operator.index(chosen)
    except TypeError:
        number = -1
    if not 0 <= number < count or isinstance(chosen, bool | np.bool_):
        raise IllegalActionError(
            f"{method} returned {chosen!r:.60}, but an action is an integer from 0 to {count - 1}."
        )
    return number
