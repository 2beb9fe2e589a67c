"""common: The best action is assigned 1 - epsilon instead of gaining it, and the row is then normalised."""
import numpy as np


def epsilon_greedy_probabilities(q_values, epsilon):
    n = len(q_values)
    probs = np.full(n, epsilon / n)
    probs[np.argmax(q_values)] = 1 - epsilon
    return probs / probs.sum() if probs.sum() else probs
