"""subtle: Observations once seen with terminated are treated as terminal for ever."""
import numpy as np

def chances(row, eps):
    p = np.full(len(row), eps / len(row))
    p[np.argmax(row)] += 1 - eps
    return p

def draw(row, eps, rng):
    return int(rng.choice(len(row), p=chances(row, eps)))

class Agent:
    def __init__(self, n_states, n_actions, alpha, gamma):
        self.Q = np.zeros((n_states, n_actions))
        self.ends = set()
        self.alpha, self.gamma = alpha, gamma

    def learn(self, s, a, r, s2, final):
        if final:
            self.ends.add(s2)
        best = 0.0 if s2 in self.ends else self.Q[s2].max()
        self.Q[s, a] += self.alpha * (r + self.gamma * best - self.Q[s, a])

def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    agent = Agent(env.observation_space.n, env.action_space.n, alpha, gamma)
    for ep in range(n_episodes):
        s, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            a = draw(agent.Q[s], epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            agent.learn(s, a, r, s2, terminated)
            s = s2
    return agent.Q
