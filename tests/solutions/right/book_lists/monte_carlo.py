from exploration import argmax, draw, epsilon_greedy_action
from returns import discounted_returns
import random


def average(numbers):
    return sum(numbers) / len(numbers)


def generate_episode(env, policy):
    # R[0] is a dummy, so that R[t + 1] follows A[t] as in the book
    states, A, R = [], [], [None]
    s, info = env.reset()
    while True:
        a = draw(policy[s])
        states.append(s)
        A.append(a)
        s, r, terminated, truncated, info = env.step(a)
        R.append(r)
        if terminated or truncated:
            return states, A, R


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V = [0.0] * env.observation_space.n
    Returns = [[] for s in V]
    for episode in range(n_episodes):
        states, A, R = generate_episode(env, policy)
        G = 0.0
        for t in range(len(states) - 1, -1, -1):
            G = gamma * G + R[t + 1]
            s = states[t]
            if s not in states[:t]:
                Returns[s].append(G)
                V[s] = average(Returns[s])
    print("first visits:", [len(x) for x in Returns])
    return V


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    V = [0.0] * env.observation_space.n
    Returns = [[] for s in V]
    for episode in range(n_episodes):
        states, A, R = generate_episode(env, policy)
        G = 0.0
        for t in range(len(states) - 1, -1, -1):
            G = gamma * G + R[t + 1]
            Returns[states[t]].append(G)
            V[states[t]] = average(Returns[states[t]])
    return V


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = [0.0] * env.observation_space.n
    for episode in range(n_episodes):
        states, A, R = generate_episode(env, policy)
        G = discounted_returns(R[1:], gamma)
        for t in range(len(states)):
            V[states[t]] = V[states[t]] + alpha * (G[t] - V[states[t]])
    return V


def learn_from(pairs, R, Q, Returns, gamma):
    G = 0.0
    for t in range(len(pairs) - 1, -1, -1):
        G = gamma * G + R[t + 1]
        if pairs[t] not in pairs[:t]:
            s, a = pairs[t]
            Returns[s][a].append(G)
            Q[s][a] = average(Returns[s][a])


def mc_exploring_starts(env, n_episodes, gamma, rng):
    Q = [[0.0] * env.action_space.n for s in range(env.observation_space.n)]
    Returns = [[[] for a in row] for row in Q]
    pi = [argmax(row) for row in Q]
    for episode in range(n_episodes):
        s, info = env.reset()
        a = random.randrange(env.action_space.n)
        pairs, R = [], [None]
        while True:
            pairs.append((s, a))
            s, r, terminated, truncated, info = env.step(a)
            R.append(r)
            if terminated or truncated:
                break
            a = pi[s]
        learn_from(pairs, R, Q, Returns, gamma)
        for s, a in pairs:
            pi[s] = argmax(Q[s])
    return Q


def mc_control(env, n_episodes, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for s in range(env.observation_space.n)]
    Returns = [[[] for a in row] for row in Q]
    for episode in range(n_episodes):
        s, info = env.reset()
        pairs, R = [], [None]
        done = False
        while not done:
            a = epsilon_greedy_action(Q[s], epsilon, rng)
            pairs.append((s, a))
            s, r, terminated, truncated, info = env.step(a)
            R.append(r)
            done = terminated or truncated
        learn_from(pairs, R, Q, Returns, gamma)
        if episode % 1000 == 0:
            print("episode", episode, "length", len(pairs))
    return Q
