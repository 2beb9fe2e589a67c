from collections import defaultdict

from exercises.returns import n_step_return
from exercises.toolbox import Ring, episode, follow


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for _ in range(n_episodes):
        for x in episode(env, follow(policy)):
            future = 0.0 if x.terminated else V[x.after]
            V[x.state] += alpha * (x.reward + gamma * future - V[x.state])
    return V


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V, ring = defaultdict(float), Ring(n)
    for _ in range(n_episodes):
        for x in episode(env, follow(policy)):
            ring.push(x)
            while len(ring) == n or (ring and (x.terminated or x.truncated)):
                tail = 0.0 if x.terminated else V[x.after]
                goal = n_step_return([y.reward for y in ring], tail, gamma)
                oldest = ring.pop().state
                V[oldest] += alpha * (goal - V[oldest])
    return V
