"""A model-written class: each answer is a plain solution, restyled, and now and then miswritten."""

import random

ANSWERS = {
    "epsilon_greedy_probabilities": """
def epsilon_greedy_probabilities(q_values, epsilon):
    n = len(q_values)
    p = np.full(n, epsilon / n)
    p[np.argmax(q_values)] += 1 - epsilon
    return p
""",
    "weighted_importance_sampling": """
def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates, total, weights = np.zeros(n_episodes), 0.0, 0.0
    for episode in range(n_episodes):
        state, _ = env.reset()
        G, discount, ratio, done = 0.0, 1.0, 1.0, False
        while not done:
            p = behavior[state]
            action = rng.choice(len(p), p=p)
            ratio *= target[state, action] / p[action]
            state, reward, terminated, truncated, _ = env.step(action)
            G += discount * reward
            discount *= gamma
            done = terminated or truncated
        total += ratio * G
        weights += ratio
        estimates[episode] = total / weights if weights > 0 else 0.0
    return estimates
""",
    "td0": """
def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for episode in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            p = policy[state]
            action = rng.choice(len(p), p=p)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            future = 0.0 if terminated else V[next_state]
            V[state] += alpha * (reward + gamma * future - V[state])
            state = next_state
    return V
""",
}
DRAW = "rng.choice(len(p), p=p)"
STYLES = [
    (DRAW, "np.random.choice(len(p), p=p)"),
    (DRAW, "random.choices(range(len(p)), p)[0]"),
    ("np.argmax(q_values)", "n - 1 - np.argmax(q_values[::-1])"),
    ("np.zeros(env.observation_space.n)", "[0.0] * env.observation_space.n"),
    ("np.zeros(n_episodes)", "np.zeros(n_episodes, dtype=np.float32)"),
    ("done", "finished"),
]
MISTAKES = {
    "epsilon_greedy_probabilities": [
        ("+= 1 - epsilon", "= 1 - epsilon"),
        ("epsilon / n", "epsilon / 4"),
        ("    n = len(q_values)", "    n, epsilon = len(q_values), 1 - epsilon"),
    ],
    "weighted_importance_sampling": [
        ("weights += ratio", "weights += 1"),
        ("discount *= gamma", "discount = gamma"),
        ("ratio *= target", "ratio = target"),
        ("total / weights if weights > 0 else 0.0", "total / (weights + 1e-8)"),
        ("target[state, action] / p[action]", "target[state, action]"),
    ],
    "td0": [
        ("0.0 if terminated else V[next_state]", "V[next_state]"),
        ("0.0 if terminated", "0.0 if terminated or truncated"),
        ("gamma * future - V[state]", "gamma * (future - V[state])"),
        ("gamma * future", "future"),
        ("p = policy[state]", "p = np.ones(len(policy[0])) / len(policy[0])"),
    ],
}
SHARE_WRONG = 0.3


def generate(size):
    """Distinct submissions, each as its source and whether each of its answers is right."""
    rng, found = random.Random(0), {}
    while len(found) < size:
        source, right = "import random\n\nimport numpy as np\n", {}
        for name, answer in ANSWERS.items():
            right[name] = rng.random() > SHARE_WRONG
            edits = [] if right[name] else [rng.choice(MISTAKES[name])]
            for old, new in edits + rng.sample(STYLES, rng.randrange(4)):
                answer = answer.replace(old, new)
            source += "\n" + answer
        found[source] = right
    return {f"student{number:04}": entry for number, entry in enumerate(found.items())}
