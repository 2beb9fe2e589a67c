"""Q-learning that explores less and less."""

import numpy as np


def decaying_q_learning(env, num_episodes, lr, discount, eps_start, eps_decay, eps_min, rng):
    """Return Q, of shape (n_states, n_actions), by Q-learning with a decaying epsilon.

    `env` is a Gymnasium environment with `env.observation_space.n` states and
    `env.action_space.n` actions. Q starts at zero. Play `num_episodes` episodes, each from
    `env.reset()` until `terminated` or `truncated`, however long that takes.

    All through episode k, counted from 0, epsilon is max(eps_min, eps_start * eps_decay ** k).
    So the first episode uses `eps_start`. You may rely on 0 <= eps_min <= eps_start <= 1 and
    0 < eps_decay <= 1.

    At each step, with probability epsilon take an action drawn uniformly from all the actions,
    the best included. Otherwise take an action of the highest value, in Q as the last step's
    update left it. Break ties in any way. Draw from `rng`, a numpy Generator, or from any other
    source, but fix no seed, and do not give every `env.reset` the same one.

    After each step, move Q[state, action] a share `lr` of the way to the reward plus `discount`
    times the next state's best value. `lr` stays as given. After `terminated` the target is the
    reward alone, whatever the observation is. After `truncated` alone the future still counts.
    """
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    eps = eps_start
    for _ in range(num_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            if rng.random() < eps:  # noqa: SIM108
                action = rng.integers(env.action_space.n)
            else:
                action = np.argmax(Q[state])
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            future = 0.0 if terminated else np.max(Q[next_state])
            Q[state, action] += lr * (reward + discount * future - Q[state, action])
            state = next_state
        eps = max(eps_min, eps * eps_decay)
    return Q
