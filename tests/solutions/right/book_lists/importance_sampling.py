from exploration import argmax
from monte_carlo import generate_episode
from returns import discounted_returns


def importance_ratio(states, actions, target, behavior):
    rho = 1.0
    for k in range(len(states)):
        rho *= float(target[states[k]][actions[k]]) / float(behavior[states[k]][actions[k]])
    return rho


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    scaled, estimates = [], []
    for episode in range(n_episodes):
        S, A, R = generate_episode(env, behavior)
        rho = importance_ratio(S, A, target, behavior)
        scaled.append(rho * discounted_returns(R[1:], gamma)[0])
        estimates.append(sum(scaled) / len(scaled))  # (5.5)
    return estimates


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    ratios, scaled, estimates = [], [], []
    for episode in range(n_episodes):
        S, A, R = generate_episode(env, behavior)
        rho = importance_ratio(S, A, target, behavior)
        ratios.append(rho)
        scaled.append(rho * discounted_returns(R[1:], gamma)[0])
        denominator = sum(ratios)
        if denominator == 0:
            estimates.append(0.0)
        else:
            estimates.append(sum(scaled) / denominator)  # (5.6)
    return estimates


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = [[0.0] * env.action_space.n for s in range(env.observation_space.n)]
    C = [[0.0] * env.action_space.n for s in range(env.observation_space.n)]
    for episode in range(n_episodes):
        S, A, R = generate_episode(env, behavior)
        G = 0.0
        W = 1.0
        for t in range(len(S) - 1, -1, -1):
            s, a = S[t], A[t]
            G = gamma * G + R[t + 1]
            C[s][a] = C[s][a] + W
            Q[s][a] = Q[s][a] + W / C[s][a] * (G - Q[s][a])
            if a != argmax(Q[s]):
                break
            W = W * 1 / float(behavior[s][a])
    return Q
