import gymnasium as gym

from grader.checks import EpsilonGreedy, gym_checks

CHECKS = {
    "mc_control_epsilon_greedy": gym_checks(
        lambda: gym.make("Blackjack-v1"),
        acts="greedily",
        anywhere=True,
        truncation="bootstraps",
        results=("Q", EpsilonGreedy("policy", of="Q")),
    ),
}
