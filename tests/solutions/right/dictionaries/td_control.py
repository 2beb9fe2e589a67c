from collections import defaultdict

from exercises.exploration import epsilon_greedy_action, explorer
from exercises.returns import n_step_return
from exercises.toolbox import Ring, episode_with_lookahead, row, row_table


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = row_table(env)

    def act(state):
        return epsilon_greedy_action(Q[state], epsilon, rng)

    for _ in range(n_episodes):
        for x, coming in episode_with_lookahead(env, act):
            future = 0.0 if x.terminated else Q[x.after][coming]
            Q[x.state][x.action] += alpha * (x.reward + gamma * future - Q[x.state][x.action])
    return Q


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q, ring = defaultdict(float), Ring(n)
    act = explorer(env, lambda s: row(Q, s, env), epsilon)
    for _ in range(n_episodes):
        for x, coming in episode_with_lookahead(env, act):
            ring.push(x)
            while len(ring) == n or (ring and (x.terminated or x.truncated)):
                tail = 0.0 if x.terminated else Q[x.after, coming]
                goal = n_step_return([y.reward for y in ring], tail, gamma)
                oldest = ring.pop()[:2]
                Q[oldest] += alpha * (goal - Q[oldest])
    return Q


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = row_table(env)
    act = explorer(env, Q.__getitem__, epsilon)
    for _ in range(n_episodes):
        for x, _coming in episode_with_lookahead(env, act):
            future = 0.0 if x.terminated else Q[x.after].max()
            Q[x.state][x.action] += alpha * (x.reward + gamma * future - Q[x.state][x.action])
    return Q
