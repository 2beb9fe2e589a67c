"""subtle: The search for the best starts at 0, so action 0 wins when all values are negative."""



def epsilon_greedy_probabilities(q_values, epsilon):
    best, best_value = 0, 0.0
    for a, v in enumerate(q_values):
        if v > best_value:
            best, best_value = a, v
    p = [epsilon / len(q_values)] * len(q_values)
    p[best] += 1 - epsilon
    return p
