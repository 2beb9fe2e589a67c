import gymnasium as gym
import numpy as np

from grader.checks import gym_checks

pendulum = gym.spec("Pendulum-v1").make


def start(rng, case):
    weights = np.array([rng.uniform(-2, 2) for _ in range(4)])
    return {"weights": weights, "alpha": 100 * case["alpha"]}  # the update is a mean, not a sum


CHECKS = {"gaussian_policy_gradient": gym_checks(pendulum, anywhere=True, extra=start)}
