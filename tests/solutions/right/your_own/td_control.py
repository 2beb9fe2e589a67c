import numpy as np

from .exploration import Table, epsilon_greedy_action
from .returns import check_unit, n_step_return


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    check_unit(alpha=alpha, gamma=gamma)
    table = Table(env, epsilon)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a, over = table.draw(s), False
        while not over:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = table.draw(s2)
            goal = r + gamma * (not terminated) * table.Q[s2, a2]
            table.write(s, a, (1 - alpha) * table.Q[s, a] + alpha * goal)
            s, a, over = s2, a2, terminated or truncated
    return table.sparse()


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    check_unit(alpha=alpha, gamma=gamma)
    if n < 1:
        raise ValueError("n must be at least 1")
    Q = np.zeros((env.action_space.n, env.observation_space.n)).T
    for _ in range(n_episodes):
        s, _ = env.reset()
        pairs, rewards, over = [(s, epsilon_greedy_action(Q[s], epsilon, rng))], [], False
        while not over:
            s, r, terminated, truncated, _ = env.step(pairs[-1][1])
            over = terminated or truncated
            rewards.append(r)
            pairs.append(None if terminated else (s, epsilon_greedy_action(Q[s], epsilon, rng)))
            while rewards and (over or len(rewards) == n):
                goal = n_step_return(rewards, 0 if terminated else Q[pairs[-1]], gamma)
                Q[pairs[0]] = goal - (1 - alpha) * (goal - Q[pairs[0]])
                del pairs[0], rewards[0]
    return Q.astype(np.float32)


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    """The next action is drawn before the update."""
    check_unit(alpha=alpha, gamma=gamma)
    table = Table(env, epsilon)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a, over = table.draw(s), False
        while not over:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = table.draw(s2)
            goal = r if terminated else np.max(r + gamma * table.Q[s2])
            table.write(s, a, (1 - alpha) * table.Q[s, a] + alpha * goal)
            s, a, over = s2, a2, terminated or truncated
    return {s: dict(enumerate(row.tolist())) for s, row in enumerate(table.Q) if row.any()}
