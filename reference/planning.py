"""Learning a model from experience, and learning more from the model."""

import gymnasium as gym
import numpy as np

from .exploration import epsilon_greedy_action


def dyna_q(
    env: gym.Env,
    n_planning: int,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by tabular Dyna-Q with step size `alpha` (8.2).

    Draw each action epsilon-greedily from Q as it stands, with a constant `epsilon`, once the
    previous step's planning is done. After every real step, the last of an episode included:

    1. Make one Q-learning update from the step.
    2. Store its reward, next state and `terminated` in the model. The model keeps only the latest
       outcome of each pair of state and action, and lasts from episode to episode.
    3. Make `n_planning` >= 0 more Q-learning updates, one after another, each from the stored
       outcome of a freshly drawn pair. Any pair in the model may be drawn, also the newest, and
       also twice. Either draw uniformly among the distinct pairs in the model, or always do as the
       book does: uniformly among its states, and then among the actions tried in that state.

    The observation that comes with `terminated` may be any state's number, and has no future
    value, in planning too. After `truncated` the future still counts, so bootstrap, and store the
    step as any other. If both, `terminated` wins.
    """
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    model = {}

    def learn(s: int, a: int, r: float, s2: int, ended: bool) -> None:
        future = 0.0 if ended else max(Q[s2])
        Q[s, a] += alpha * (r + gamma * future - Q[s, a])

    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = epsilon_greedy_action(Q[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            learn(state, action, reward, next_state, terminated)
            model[state, action] = reward, next_state, terminated
            pairs = list(model)
            for _ in range(n_planning):
                pair = pairs[rng.integers(len(pairs))]
                learn(*pair, *model[pair])
            state = next_state
    return Q
