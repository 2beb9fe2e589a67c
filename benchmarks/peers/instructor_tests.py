"""The tests that the peers run: what a competent instructor writes without a replay engine.

Exact cases wherever the result is determined, and thresholds on random runs elsewhere. They import
numpy alone, which spares the peers the cost of importing gymnasium.
"""

from types import SimpleNamespace

import numpy as np


class Chain:
    """`move(state, action, random)` gives the next state, the reward and whether it ends."""

    def __init__(self, n_states, start, move):
        self.observation_space = SimpleNamespace(n=n_states)
        self.action_space = SimpleNamespace(n=2)
        self.start, self.move, self.random = start, move, np.random.default_rng(0).random

    def reset(self, seed=None):
        self.state = self.start
        return self.state, {}

    def step(self, action):
        self.state, reward, ended = self.move(self.state, action, self.random)
        return self.state, reward, ended, False, {}


def corridor():
    return Chain(4, 0, lambda state, action, random: (state + 1, state + 1.0, state == 2))


def check_epsilon_greedy_probabilities(function):
    np.testing.assert_allclose(function(np.array([1.0, 3.0, 2.0]), 0.3), [0.1, 0.8, 0.1], atol=1e-6)
    np.testing.assert_allclose(function(np.array([-2.0, -1.0]), 0.0), [0, 1], atol=1e-6)
    np.testing.assert_allclose(function(np.arange(4.0), 1.0), [0.25] * 4, atol=1e-6)
    tied = np.array(function(np.array([2.0, 2.0, 0.0]), 0.3))
    np.testing.assert_allclose([tied.sum(), tied[2]], [1, 0.1], atol=1e-6)


def check_weighted_importance_sampling(function):
    def move(state, action, random):
        ends = action == 1 or random() < 0.1
        return 0, float(ends and action == 0), ends

    rng, even = np.random.default_rng(1), np.full((4, 2), 0.5)
    estimates = function(Chain(1, 0, move), np.array([[1.0, 0.0]]), even[:1], 1000, 1.0, rng)
    assert len(estimates) == 1000 and abs(estimates[-1] - 1) < 1e-4
    np.testing.assert_allclose(function(corridor(), even, even, 3, 0.5, rng), [2.75] * 3, rtol=1e-5)


def check_td0(function):
    def move(state, action, random):
        state += 2 * action - 1
        return state, float(state == 6), state in (0, 6)

    rng, even = np.random.default_rng(2), np.full((7, 2), 0.5)
    V = function(corridor(), even[:4], 2, 0.5, 0.8, rng)
    np.testing.assert_allclose(V, [1.15, 2.1, 2.25, 0], rtol=1e-5)
    V = function(Chain(7, 3, move), even, 500, 0.03, 1.0, rng)
    np.testing.assert_allclose(V[1:6], np.arange(1, 6) / 6, atol=0.15)
