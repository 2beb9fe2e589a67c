import random

random.seed(0)


def best_actions(q_values):
    best = max(q_values)
    return [a for a in range(len(q_values)) if q_values[a] == best]


def argmax(q_values):
    return random.choice(best_actions(q_values))


def draw(chances):
    return random.choices(range(len(chances)), weights=[float(p) for p in chances])[0]


def epsilon_greedy_probabilities(q_values, epsilon):
    chances = [epsilon / len(q_values)] * len(q_values)
    best = best_actions(q_values)
    for a in best:
        chances[a] += (1 - epsilon) / len(best)
    return chances


def epsilon_greedy_action(q_values, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q_values))
    return argmax(q_values)


if __name__ == "__main__":
    print(epsilon_greedy_probabilities([1, 3, 3], 0.3))
