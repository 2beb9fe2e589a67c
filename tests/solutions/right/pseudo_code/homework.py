# Model-written solutions: the book's pseudo-code, plain loops, `random`, random tie-breaks.
import math
import random


def _zeros(rows, columns):
    return [[0.0] * columns for _ in range(rows)]


def _argmax(values):
    best = max(values)
    return random.choice([a for a in range(len(values)) if values[a] == best])


def _explore(values, epsilon):
    if random.random() < epsilon:
        return random.randrange(len(values))
    return _argmax(values)


def _draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


def _softmax(h):
    top = max(h)
    e = [math.exp(v - top) for v in h]
    return [v / sum(e) for v in e]


def _dot(x, w):
    return sum(float(x[i]) * w[i] for i in range(len(w)))


def _pi(x, theta):
    return _softmax([_dot(x, [row[b] for row in theta]) for b in range(len(theta[0]))])


def _ascend(theta, x, A, size):
    pi = _pi(x, theta)
    for i in range(len(theta)):
        for b in range(len(pi)):
            theta[i][b] += size * float(x[i]) * ((b == A) - pi[b])


def _episode(env, chances):
    S, A, R = [], [], [0.0]
    state, _ = env.reset()
    while True:
        action = _draw(chances(state))
        S.append(state)
        A.append(action)
        state, reward, terminated, truncated, _ = env.step(action)
        R.append(reward)
        if terminated or truncated:
            return S, A, R


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    k = env.action_space.n
    Q, N = [0.0] * k, [0] * k
    for _ in range(n_episodes):
        env.reset()
        A = _explore(Q, epsilon)
        R = env.step(A)[1]
        N[A] += 1
        Q[A] += (R - Q[A]) / N[A]
    return Q


def ucb_bandit(env, n_episodes, c, rng):
    k = env.action_space.n
    Q, N = [0.0] * k, [0] * k
    for t in range(1, n_episodes + 1):
        env.reset()
        bounds = []
        for a in range(k):
            if N[a] == 0:
                bounds.append(math.inf)
            else:
                bounds.append(Q[a] + c * math.sqrt(math.log(t) / N[a]))
        A = _argmax(bounds)
        R = env.step(A)[1]
        N[A] += 1
        Q[A] += (R - Q[A]) / N[A]
    return Q


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    k = env.action_space.n
    H = [0.0] * k
    mean = 0.0
    for t in range(1, n_episodes + 1):
        env.reset()
        pi = _softmax(H)
        A = _draw(pi)
        R = env.step(A)[1]
        if t == 1:
            mean = R
        baseline = mean if use_baseline else 0.0
        for a in range(k):
            if a == A:
                H[a] += alpha * (R - baseline) * (1 - pi[a])
            else:
                H[a] -= alpha * (R - baseline) * pi[a]
        mean += (R - mean) / t
    return H


def off_policy_mc_prediction(env, target, behavior, n_episodes, gamma, rng):
    Q = _zeros(env.observation_space.n, env.action_space.n)
    C = _zeros(env.observation_space.n, env.action_space.n)
    for _ in range(n_episodes):
        S, A, R = _episode(env, lambda s: behavior[s])
        G, W = 0.0, 1.0
        for t in range(len(S) - 1, -1, -1):
            s, a = S[t], A[t]
            G = gamma * G + R[t + 1]
            C[s][a] += W
            Q[s][a] += W / C[s][a] * (G - Q[s][a])
            W *= target[s][a] / behavior[s][a]
            if W == 0:
                break
    return Q


def per_decision_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates, total = [], 0.0
    for episode in range(1, n_episodes + 1):
        S, A, R = _episode(env, lambda s: behavior[s])
        G, rho = 0.0, 1.0
        for t in range(len(S)):
            rho *= target[S[t]][A[t]] / behavior[S[t]][A[t]]
            G += gamma**t * rho * R[t + 1]
        total += G
        estimates.append(total / episode)
    return estimates


def off_policy_n_step_sarsa(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = _zeros(env.observation_space.n, env.action_space.n)
    for _ in range(n_episodes):
        S, R = [env.reset()[0]], [0.0]
        A = [_draw(behavior[S[0]])]
        T, t, terminated = math.inf, 0, False
        while True:
            if t < T:
                state, reward, terminated, truncated, _ = env.step(A[t])
                S.append(state)
                R.append(reward)
                if terminated or truncated:
                    T = t + 1
                if not terminated:
                    A.append(_draw(behavior[state]))
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                rho, G = 1.0, 0.0
                for i in range(tau + 1, min(tau + n, len(A) - 1) + 1):
                    rho *= target[S[i]][A[i]] / behavior[S[i]][A[i]]
                for i in range(tau + 1, end + 1):
                    G += gamma ** (i - tau - 1) * R[i]
                if end < T or not terminated:
                    G += gamma ** (end - tau) * Q[S[end]][A[end]]
                Q[S[tau]][A[tau]] += alpha * rho * (G - Q[S[tau]][A[tau]])
            if tau == T - 1:
                break
            t += 1
    return Q


def n_step_tree_backup(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    actions = range(env.action_space.n)
    Q = _zeros(env.observation_space.n, env.action_space.n)
    for _ in range(n_episodes):
        S, R = [env.reset()[0]], [0.0]
        A = [_draw(behavior[S[0]])]
        T, t, terminated = math.inf, 0, False
        while True:
            if t < T:
                state, reward, terminated, truncated, _ = env.step(A[t])
                S.append(state)
                R.append(reward)
                if terminated or truncated:
                    T = t + 1
                else:
                    A.append(_draw(behavior[state]))
            tau = t + 1 - n
            if tau >= 0:
                end = min(t + 1, T)
                G = R[end]
                if end < T or not terminated:
                    G += gamma * sum(target[S[end]][a] * Q[S[end]][a] for a in actions)
                for k in range(end - 1, tau, -1):
                    others = sum(target[S[k]][a] * Q[S[k]][a] for a in actions if a != A[k])
                    G = R[k] + gamma * others + gamma * target[S[k]][A[k]] * G
                Q[S[tau]][A[tau]] += alpha * (G - Q[S[tau]][A[tau]])
            if tau == T - 1:
                break
            t += 1
    return Q


def expected_sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    k = env.action_space.n
    Q = _zeros(env.observation_space.n, k)
    for _ in range(n_episodes):
        S, _ = env.reset()
        while True:
            A = _explore(Q[S], epsilon)
            S2, R, terminated, truncated, _ = env.step(A)
            expected = 0.0
            if not terminated:
                best = [a for a in range(k) if Q[S2][a] == max(Q[S2])]
                for a in range(k):
                    p = epsilon / k
                    if a in best:
                        p += (1 - epsilon) / len(best)
                    expected += p * Q[S2][a]
            Q[S][A] += alpha * (R + gamma * expected - Q[S][A])
            S = S2
            if terminated or truncated:
                break
    return Q


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q1 = _zeros(env.observation_space.n, env.action_space.n)
    Q2 = _zeros(env.observation_space.n, env.action_space.n)
    for _ in range(n_episodes):
        S, _ = env.reset()
        while True:
            A = _explore([x + y for x, y in zip(Q1[S], Q2[S])], epsilon)
            S2, R, terminated, truncated, _ = env.step(A)
            if random.random() < 0.5:
                future = 0.0 if terminated else Q2[S2][_argmax(Q1[S2])]
                Q1[S][A] += alpha * (R + gamma * future - Q1[S][A])
            else:
                future = 0.0 if terminated else Q1[S2][_argmax(Q2[S2])]
                Q2[S][A] += alpha * (R + gamma * future - Q2[S][A])
            S = S2
            if terminated or truncated:
                break
    return Q1, Q2


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    Q = _zeros(env.observation_space.n, env.action_space.n)
    model = {}
    for _ in range(n_episodes):
        S, _ = env.reset()
        while True:
            A = _explore(Q[S], epsilon)
            S2, R, terminated, truncated, _ = env.step(A)
            Q[S][A] += alpha * (R + (0.0 if terminated else gamma * max(Q[S2])) - Q[S][A])
            model.setdefault(S, {})[A] = (R, S2, terminated)
            for _ in range(n_planning):
                s = random.choice(list(model))
                a = random.choice(list(model[s]))
                r, s2, ended = model[s][a]
                Q[s][a] += alpha * (r + (0.0 if ended else gamma * max(Q[s2])) - Q[s][a])
            S = S2
            if terminated or truncated:
                break
    return Q


def lambda_returns(rewards, next_values, gamma, lam):
    T = len(rewards)
    G = []
    for t in range(T):
        total, paid = 0.0, 0.0
        for n in range(1, T - t + 1):
            paid += gamma ** (n - 1) * rewards[t + n - 1]
            G_n = paid + gamma**n * next_values[t + n - 1]
            if n < T - t:
                total += (1 - lam) * lam ** (n - 1) * G_n
            else:
                total += lam ** (n - 1) * G_n
        G.append(total)
    return G


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = [0.0] * env.observation_space.n
    for _ in range(n_episodes):
        S, _ = env.reset()
        z = [0.0] * len(V)
        while True:
            S2, R, terminated, truncated, _ = env.step(_draw(policy[S]))
            for s in range(len(V)):
                z[s] *= gamma * lam
            z[S] += 1
            delta = R + (0.0 if terminated else gamma * V[S2]) - V[S]
            for s in range(len(V)):
                V[s] += alpha * delta * z[s]
            S = S2
            if terminated or truncated:
                break
    return V


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    n_states, n_actions = env.observation_space.n, env.action_space.n
    Q = _zeros(n_states, n_actions)
    for _ in range(n_episodes):
        S, _ = env.reset()
        A = _explore(Q[S], epsilon)
        z = _zeros(n_states, n_actions)
        while True:
            S2, R, terminated, truncated, _ = env.step(A)
            delta = R - Q[S][A]
            z[S][A] = 1.0
            A2 = None
            if not terminated:
                A2 = _explore(Q[S2], epsilon)
                delta += gamma * Q[S2][A2]
            for s in range(n_states):
                for a in range(n_actions):
                    Q[s][a] += alpha * delta * z[s][a]
                    z[s][a] *= gamma * lam
            S, A = S2, A2
            if terminated or truncated:
                break
    return Q


def gradient_mc(env, policy, features, n_episodes, alpha, gamma, rng):
    w = [0.0] * len(features[0])
    for _ in range(n_episodes):
        S, A, R = _episode(env, lambda s: policy[s])
        for t in range(len(S)):
            G = sum(gamma ** (k - t - 1) * R[k] for k in range(t + 1, len(R)))
            x = features[S[t]]
            error = G - _dot(x, w)
            for i in range(len(w)):
                w[i] += alpha * error * float(x[i])
    return w


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    w = [0.0] * len(features[0])
    for _ in range(n_episodes):
        S, _ = env.reset()
        while True:
            S2, R, terminated, truncated, _ = env.step(_draw(policy[S]))
            future = 0.0 if terminated else _dot(features[S2], w)
            delta = R + gamma * future - _dot(features[S], w)
            for i in range(len(w)):
                w[i] += alpha * delta * float(features[S][i])
            S = S2
            if terminated or truncated:
                break
    return w


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    w = _zeros(n_tiles, env.action_space.n)

    def q(active):
        return [sum(w[i][a] for i in active) for a in range(env.action_space.n)]

    for _ in range(n_episodes):
        S = list(tiles(env.reset()[0]))
        A = _explore(q(S), epsilon)
        while True:
            observation, R, terminated, truncated, _ = env.step(A)
            delta = R - q(S)[A]
            if not terminated:
                S2 = list(tiles(observation))
                A2 = _explore(q(S2), epsilon)
                delta += gamma * q(S2)[A2]
            for i in S:
                w[i][A] += alpha * delta
            if terminated or truncated:
                break
            S, A = S2, A2
    return w


def reinforce(env, features, initial_theta, n_episodes, alpha, gamma, rng):
    theta = [[float(v) for v in row] for row in initial_theta]
    for _ in range(n_episodes):
        S, A, R = _episode(env, lambda s: _pi(features[s], theta))
        for t in range(len(S)):
            G = sum(gamma ** (k - t - 1) * R[k] for k in range(t + 1, len(R)))
            _ascend(theta, features[S[t]], A[t], alpha * gamma**t * G)
    return theta


def reinforce_with_baseline(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = [[float(v) for v in row] for row in initial_theta]
    w = [0.0] * len(theta)
    for _ in range(n_episodes):
        S, A, R = _episode(env, lambda s: _pi(features[s], theta))
        for t in range(len(S)):
            G = sum(gamma ** (k - t - 1) * R[k] for k in range(t + 1, len(R)))
            x = features[S[t]]
            delta = G - _dot(x, w)
            for i in range(len(w)):
                w[i] += alpha_w * delta * float(x[i])
            _ascend(theta, x, A[t], alpha_theta * gamma**t * delta)
    return theta, w


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = [[float(v) for v in row] for row in initial_theta]
    w = [0.0] * len(theta)
    for _ in range(n_episodes):
        S, _ = env.reset()
        I = 1.0
        while True:
            x = features[S]
            A = _draw(_pi(x, theta))
            S2, R, terminated, truncated, _ = env.step(A)
            future = 0.0 if terminated else _dot(features[S2], w)
            delta = R + gamma * future - _dot(x, w)
            for i in range(len(w)):
                w[i] += alpha_w * delta * float(x[i])
            _ascend(theta, x, A, alpha_theta * I * delta)
            I *= gamma
            S = S2
            if terminated or truncated:
                break
    return theta, w
