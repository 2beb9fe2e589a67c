"""PPO on CartPole: one epoch, many epochs, and many with a clip too wide to act."""

import gymnasium as gym

from grader.plots import Experiment, LearningCurve, draw_learning_curves, perceptron

STEPS = 6000
LIMIT = 200  # steps in an episode, each of which pays 1
ROLLOUT = 200  # steps
GAMMA, LAM, ENTROPY_COEF, LEARNING_RATE = 0.98, 0.9, 0.01, 1e-2
# The number of epochs, and the clip.
SETTINGS = {"20 epochs": (20, 0.2), "20 epochs, no clip": (20, 1e6), "1 epoch": (1, 0.2)}


def learn(run, name):
    torch = run.torch()
    env = LearningCurve(run.seeded(gym.make("CartPole-v1", max_episode_steps=LIMIT)))
    actor, critic = (perceptron(torch, [4, 64, n_outputs], "Tanh") for n_outputs in (2, 1))
    optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters()], LEARNING_RATE)
    n_epochs, clip = SETTINGS[name]
    settings = STEPS // ROLLOUT, ROLLOUT, n_epochs, GAMMA, LAM, clip, ENTROPY_COEF
    run.use("ppo", env, actor, critic, optimizer, *settings, run.rng)
    return env.curve("ppo", STEPS)


def draw_rewards(figure, results):
    draw_learning_curves(figure.subplots(), results)


EXPERIMENTS = [
    Experiment(
        name="epochs",
        description="The clip lets PPO use each rollout many times",
        needs=["ppo"],
        settings=list(SETTINGS),
        repeats=5,
        run=learn,
        draw=draw_rewards,
    )
]
