"""Drivers for an agent in the style of Berkeley's Pacman projects.

The class is made as `Agent(actionFn=, epsilon=, alpha=, gamma=)`, and used only through
`getQValue`, `computeValueFromQValues`, `computeActionFromQValues`, `getAction` and `update`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from . import described
from .errors import IllegalActionError

State = tuple[int, int]

TERMINAL: State = (-1, -1)
HERE: State = (1, 2)
ELSEWHERE: State = (2, 1)
# A greedy choice may be random, so it is asked for often enough to show one wrong option in five.
GREEDY_CALLS = 60

_IN_EPISODES = (
    'Your agent saw states 0, 1, 2 as (0, 0), (0, 1), (1, 0), and action 0 as "a0". Some actions '
    "are not legal in every state, and none is at termination. Q is what getQValue then returned."
)
_WITH_VALUES = (
    f"The legal actions of the state {HERE} were `actions`. Those in `values` had been given "
    "these Q-values, and the others had never been seen."
)


def _square(state: int) -> State:
    """Return a state's place on a board that is two squares wide."""
    return divmod(state, 2)


class _Maze:
    """An environment's numbers, as the tuples and strings that the agent sees."""

    def __init__(self, env: Any) -> None:
        self._shape = int(env.observation_space.n), int(env.action_space.n)
        self._names = names = [f"a{number}" for number in range(self._shape[1])]
        self.number = {name: number for number, name in enumerate(names)}
        self._legal: dict[State, list[str]] = {TERMINAL: []}
        for state in range(self._shape[0]):
            first = state % len(names)
            turned = names[first:] + names[:first]
            # State 0 keeps every action, as a problem with only one state needs them all.
            self._legal[_square(state)] = turned[:-1] if state and len(names) > 2 else turned

    def legal(self, state: State) -> list[str]:
        return list(self._legal[state])

    def run(self, agent: Any, env: Any, n_episodes: int, act: Callable[[State], str]) -> Any:
        """Play the episodes with `update` after each step, and return the agent's Q-values."""
        for _ in range(n_episodes):
            state, is_over = _square(env.reset()[0]), False
            while not is_over:
                action = act(state)
                observation, reward, terminated, truncated, _ = env.step(self.number[action])
                following = TERMINAL if terminated else _square(observation)
                agent.update(state, action, following, reward)
                state, is_over = following, terminated or truncated
        table = np.zeros(self._shape)
        for number, row in enumerate(table):
            for action in self._legal[_square(number)]:
                row[self.number[action]] = _q_value(agent, _square(number), action)
        return table


@described(_IN_EPISODES)
def play(Agent: Any, env: Any, n_episodes: int, epsilon: float, alpha: float, gamma: float) -> Any:
    """Return the Q-values after episodes in which the agent chooses its own actions."""
    maze = _Maze(env)
    agent = Agent(actionFn=maze.legal, epsilon=epsilon, alpha=alpha, gamma=gamma)

    def act(state: State) -> str:
        chosen = agent.getAction(state)
        # Another state's action is played, and fails the test of the draws as impossible.
        if isinstance(chosen, str) and chosen in maze.number:
            return chosen
        return _legal_action("getAction", state, chosen, maze.legal(state))

    return maze.run(agent, env, n_episodes, act)


@described(f"The actions were chosen for it. {_IN_EPISODES}")
def watch(Agent: Any, env: Any, n_episodes: int, epsilon: float, alpha: float, gamma: float) -> Any:
    """Return the Q-values after episodes whose actions are scripted, so that no method chooses."""
    maze = _Maze(env)
    agent = Agent(actionFn=maze.legal, epsilon=epsilon, alpha=alpha, gamma=gamma)
    visits: dict[State, int] = {}

    def act(state: State) -> str:
        legal, before = maze.legal(state), visits.get(state, 0)
        visits[state] = before + 1
        return legal[before // 2 % len(legal)]  # each twice, so that an old value is updated

    return maze.run(agent, env, n_episodes, act)


@described(
    f"A new agent was asked for the Q-value of each of `actions` in the state {HERE}, after "
    "another agent had learned there."
)
def unseen_values(Agent: Any, actions: Sequence[str]) -> list[float]:
    """Return what a new agent makes of each action."""
    _agent_with_values(Agent, actions, dict.fromkeys(actions, 1.0))
    agent = _agent_with_values(Agent, actions, {}, elsewhere=False)
    return [_q_value(agent, HERE, action) for action in actions]


@described(f"{_WITH_VALUES} Then computeValueFromQValues was called.")
def state_value(Agent: Any, actions: Sequence[str], values: Mapping[str, float]) -> Any:
    """Return the value that the agent gives a state with these Q-values."""
    return _agent_with_values(Agent, actions, values).computeValueFromQValues(HERE)


@described(f"{_WITH_VALUES} Then computeActionFromQValues was called.")
def greedy_value(Agent: Any, actions: Sequence[str], values: Mapping[str, float]) -> float:
    """Return the lowest Q-value of any action that it chose, which no tie-break changes."""
    agent, worst = _agent_with_values(Agent, actions, values), math.inf
    for _ in range(GREEDY_CALLS):
        chosen = agent.computeActionFromQValues(HERE)
        chosen = _legal_action("computeActionFromQValues", HERE, chosen, actions)
        worst = min(worst, values.get(chosen, 0.0))
    return worst


@described(f"{_WITH_VALUES} Then getAction was called. Action 0 is the first of `actions`.")
def one_action(
    Agent: Any, actions: Sequence[str], values: Mapping[str, float], epsilon: float
) -> int:
    """Return the position in `actions` of the one that it took, or 0 where there is none."""
    agent = _agent_with_values(Agent, actions, values, epsilon=epsilon)
    chosen = _legal_action("getAction", HERE, agent.getAction(HERE), actions)
    return actions.index(chosen) if actions else 0


def _agent_with_values(
    Agent: Any,
    actions: Sequence[str],
    values: Mapping[str, float],
    *,
    epsilon: float = 0.5,
    elsewhere: bool = True,
) -> Any:
    """Return an agent with these Q-values HERE, and with higher ones ELSEWHERE.

    It learns them from its own `update`, in the simplest setting. If that does not work, its
    `getQValue` is replaced, so that a fault in those two costs the other methods nothing.
    """
    legal = {HERE: actions, ELSEWHERE: [*actions[1:], "exit"], TERMINAL: ()}
    table = {(HERE, action): value for action, value in values.items()}
    if elsewhere:
        high = 1 + 2 * max(map(abs, values.values()), default=0.0)
        table |= {(ELSEWHERE, action): high for action in legal[ELSEWHERE]}

    def new() -> Any:
        return Agent(actionFn=lambda s: list(legal[s]), epsilon=epsilon, alpha=1.0, gamma=0.0)

    for following in (TERMINAL, ELSEWHERE):
        agent = new()
        with suppress(Exception, SystemExit):  # an unwritten method may call sys.exit
            for (state, action), value in table.items():
                agent.update(state, action, following, value)
            if all(math.isclose(agent.getQValue(*k), v, rel_tol=1e-6) for k, v in table.items()):
                return agent
    agent = new()
    agent.getQValue = lambda state, action: table.get((state, action), 0.0)
    return agent


def _legal_action(method: str, state: State, chosen: Any, legal: Sequence[str]) -> Any:
    if legal and not (isinstance(chosen, str) and chosen in legal):
        raise IllegalActionError(
            f"{method}({state}) returned {chosen!r:.60}, but the legal actions are {list(legal)}."
        )
    if not legal and chosen is not None:
        raise IllegalActionError(
            f"{method} returned {chosen!r:.60} for a state with no legal action, and not None."
        )
    return chosen


def _q_value(agent: Any, state: State, action: str) -> float:
    value = agent.getQValue(state, action)
    try:
        return float(value)
    except (TypeError, ValueError):
        problem = f"getQValue({state}, {action!r}) returned {value!r:.60}, which is not a number."
        raise TypeError(problem) from None
