import gymnasium as gym
import numpy as np

from grader.checks import gym_checks


def start(rng, case):
    return {"weights": np.array([rng.uniform(-2, 2) for _ in range(4)]), "alpha": 0.1}


CHECKS = {"gaussian_policy_gradient": gym_checks(lambda: gym.make("Pendulum-v1"), extra=start)}
