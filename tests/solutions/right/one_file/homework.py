#!/usr/bin/env python
# coding: utf-8
"""RL homework, exported from a notebook. Model-written, from the stubs alone."""

# In[1]:

import random

import gymnasium as gym
import matplotlib.pyplot as plt
import numpy as np

try:
    from tqdm.auto import tqdm
except ImportError:
    def tqdm(items, desc=""):
        for i, item in enumerate(items, 1):
            yield item
            if i % max(1, len(items) // 10) == 0:
                print(f"\r{desc}: {i}/{len(items)}", end="")
        print()

np.random.seed(42)
random.seed(42)

# ## Returns

# In[2]:


def discounted_returns(rewards, gamma):
    G = [float(r) for r in rewards]
    for t in range(len(G) - 2, -1, -1):
        G[t] += gamma * G[t + 1]
    return G


def incremental_mean(mean, value, count):
    return mean + (value - mean) / count


def n_step_return(rewards, tail_value, gamma):
    return discounted_returns(list(rewards) + [tail_value], gamma)[0]


print(discounted_returns([1, 2, 3], 0.5), n_step_return([1, 2], 10, 0.5))

# ## Exploration

# In[3]:


def argmax(row):
    return list(row).index(max(row))


def epsilon_greedy_probabilities(q_values, epsilon):
    probs = [epsilon / len(q_values)] * len(q_values)
    probs[argmax(q_values)] += 1 - epsilon
    return probs


def epsilon_greedy_action(q_values, epsilon, rng):
    if np.random.rand() < epsilon:
        return np.random.randint(len(q_values))
    top = max(q_values)
    return random.choice([a for a, q in enumerate(q_values) if q == top])


rng = np.random.default_rng(0)
print([epsilon_greedy_action([0, 1, 0], 0.3, rng) for _ in range(20)])

# ## Dynamic programming

# In[4]:


class Planner:
    def __init__(self, P, R, gamma):
        self.edges = [[[(j, float(p)) for j, p in enumerate(row) if p] for row in Ps] for Ps in P]
        self.R = [[float(r) for r in row] for row in R]
        self.gamma = gamma
        self.V = [0.0] * len(R)

    def row(self, s):
        return [r + self.gamma * sum(p * self.V[j] for j, p in edges)
                for r, edges in zip(self.R[s], self.edges[s])]

    def sweep(self, backup, tol):
        while True:
            delta = 0.0
            for s, old in enumerate(self.V):
                self.V[s] = backup(s)
                delta = max(delta, abs(self.V[s] - old))
            if delta <= tol:
                return self.V


def action_values(P, R, V, gamma):
    planner = Planner(P, R, gamma)
    planner.V = [float(v) for v in V]
    return [planner.row(s) for s in range(len(R))]


def policy_evaluation(P, R, policy, gamma, tol):
    planner = Planner(P, R, gamma)
    return planner.sweep(lambda s: sum(float(p) * q for p, q in zip(policy[s], planner.row(s))), tol)


def policy_iteration(P, R, gamma, tol):
    planner = Planner(P, R, gamma)
    actions = [0] * len(R)
    stable = False
    while not stable:
        planner.sweep(lambda s: planner.row(s)[actions[s]], tol)
        stable = True
        for s in range(len(R)):
            row = planner.row(s)
            if max(row) - row[actions[s]] > 1e-13 * abs(max(row)):
                actions[s] = argmax(row)
                stable = False
    return actions, planner.V


def value_iteration(P, R, gamma, tol):
    planner = Planner(P, R, gamma)
    V = planner.sweep(lambda s: max(planner.row(s)), tol)
    return [argmax(planner.row(s)) for s in range(len(V))], V


# In[5]:

env = gym.make("FrozenLake-v1")
P, R = np.zeros((16, 4, 16)), np.zeros((16, 4))
for s in range(16):
    for a in range(4):
        for p, s2, r, done in env.unwrapped.P[s][a]:
            R[s, a] += p * r
            P[s, a, s2] += 0 if done else p
best, V = value_iteration(P, R, 0.9, 1e-6)
print(np.reshape(V, (4, 4)).round(3))

# ## Monte Carlo

# In[6]:


class Agent:
    def __init__(self, env, gamma, **settings):
        self.env, self.gamma = env, gamma
        self.nS, self.nA = int(env.observation_space.n), int(env.action_space.n)
        self.V = [0.0] * self.nS
        self.Q = [[0.0] * self.nA for _ in range(self.nS)]
        self.N = {}
        self.history = []
        self.totals = []
        self.__dict__.update(settings)

    def act(self, state):
        return random.choices(range(self.nA), weights=self.policy[state])[0]

    def on_step(self, state, terminated, done):
        """Learn from the last step. May return the next action."""

    def on_end(self):
        """Learn from the whole episode."""

    def train(self, episodes):
        for _ in episodes:
            state, info = self.env.reset()
            self.states, self.actions, self.rewards = [], [], []
            action, done = None, False
            while not done:
                if action is None:
                    action = self.act(state)
                self.states.append(state)
                self.actions.append(action)
                state, reward, terminated, truncated, info = self.env.step(action)
                self.rewards.append(float(reward))
                done = terminated or truncated
                action = self.on_step(state, terminated, done)
            self.on_end()
            self.totals.append(sum(self.rewards))
        return self

    def visits(self):
        return list(zip(self.states, self.actions, discounted_returns(self.rewards, self.gamma)))

    def count(self, key, amount=1):
        self.N[key] = self.N.get(key, 0) + amount
        return self.N[key]


class MCPredictor(Agent):
    first_only, alpha = False, None

    def on_end(self):
        seen = set()
        for s, _, G in self.visits():
            if self.first_only and s in seen:
                continue
            seen.add(s)
            step = 1 / self.count(s) if self.alpha is None else self.alpha
            self.V[s] += step * (G - self.V[s])


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    return MCPredictor(env, gamma, policy=policy, first_only=True).train(tqdm(range(n_episodes), desc="MC")).V


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    return MCPredictor(env, gamma, policy=policy).train(range(n_episodes)).V


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    return MCPredictor(env, gamma, policy=policy, alpha=alpha).train(range(n_episodes)).V


policy = np.full((16, 4), 0.25)
print(first_visit_mc(env, policy, 200, 0.9, rng))

# In[7]:


class MCController(Agent):
    random_start = False

    def act(self, state):
        if self.random_start and not self.actions:
            return self.env.action_space.sample()
        return epsilon_greedy_action(self.Q[state], self.epsilon, None)

    def on_end(self):
        seen = set()
        for s, a, G in self.visits():
            if (s, a) not in seen:
                seen.add((s, a))
                self.Q[s][a] = incremental_mean(self.Q[s][a], G, self.count((s, a)))


def mc_exploring_starts(env, n_episodes, gamma, rng):
    return MCController(env, gamma, epsilon=0.0, random_start=True).train(range(n_episodes)).Q


def mc_control(env, n_episodes, epsilon, gamma, rng):
    return MCController(env, gamma, epsilon=epsilon).train(range(n_episodes)).Q


# ## Importance sampling

# In[8]:


def importance_ratio(states, actions, target, behavior):
    rho = 1.0
    for s, a in zip(states, actions):
        rho *= float(target[s][a]) / float(behavior[s][a])
    return rho


class ISEstimator(Agent):
    top = bottom = 0.0

    def on_end(self):
        rho = importance_ratio(self.states, self.actions, self.target, self.policy)
        self.top += rho * discounted_returns(self.rewards, self.gamma)[0]
        self.bottom += rho if self.weighted else 1
        self.history.append(self.top / self.bottom if self.bottom else 0.0)


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    return ISEstimator(env, gamma, policy=behavior, target=target, weighted=False).train(range(n_episodes)).history


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    return ISEstimator(env, gamma, policy=behavior, target=target, weighted=True).train(range(n_episodes)).history


class OffPolicyController(Agent):
    def on_end(self):
        W = 1.0
        for s, a, G in reversed(self.visits()):
            self.Q[s][a] += W / self.count((s, a), W) * (G - self.Q[s][a])
            if a != argmax(self.Q[s]):
                break
            W /= float(self.policy[s][a])


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    return OffPolicyController(env, gamma, policy=behavior).train(range(n_episodes)).Q


# ## TD

# In[9]:


class NStepAgent(Agent):
    def due(self, done):
        T = len(self.rewards)
        if done:
            return range(max(0, T - self.n), T)
        return [T - self.n] if T >= self.n else []


class TDPredictor(NStepAgent):
    def on_step(self, state, terminated, done):
        for t in self.due(done):
            G = n_step_return(self.rewards[t:], 0.0 if terminated else self.V[state], self.gamma)
            self.V[self.states[t]] += self.alpha * (G - self.V[self.states[t]])


def td0(env, policy, n_episodes, alpha, gamma, rng):
    return n_step_td(env, policy, 1, n_episodes, alpha, gamma, rng)


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    return TDPredictor(env, gamma, policy=policy, n=n, alpha=alpha).train(range(n_episodes)).V


class SarsaAgent(NStepAgent):
    def act(self, state):
        return epsilon_greedy_action(self.Q[state], self.epsilon, None)

    def on_step(self, state, terminated, done):
        action = None if terminated else self.act(state)
        for t in self.due(done):
            G = n_step_return(self.rewards[t:], 0.0 if terminated else self.Q[state][action], self.gamma)
            row, a = self.Q[self.states[t]], self.actions[t]
            row[a] += self.alpha * (G - row[a])
        return action


class QAgent(SarsaAgent):
    def on_step(self, state, terminated, done):
        G = self.rewards[-1] + (0.0 if terminated else self.gamma * max(self.Q[state]))
        row, a = self.Q[self.states[-1]], self.actions[-1]
        row[a] += self.alpha * (G - row[a])


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    return n_step_sarsa(env, 1, n_episodes, alpha, epsilon, gamma, rng)


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    return SarsaAgent(env, gamma, n=n, alpha=alpha, epsilon=epsilon).train(range(n_episodes)).Q


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    agent = QAgent(env, gamma, alpha=alpha, epsilon=epsilon).train(tqdm(range(n_episodes), desc="Q-learning"))
    plt.figure(figsize=(5, 3))
    plt.plot(agent.totals)
    plt.xlabel("episode")
    plt.ylabel("total reward")
    plt.show()
    plt.close()
    return agent.Q


# In[10]:

Q = q_learning(env, 300, 0.1, 0.2, 0.9, rng)
print("greedy policy:", [argmax(row) for row in Q])
