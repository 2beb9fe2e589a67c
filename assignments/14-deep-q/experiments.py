"""DQN on CartPole, with a replay buffer, and with one that holds only the last step."""

import gymnasium as gym

from grader.plots import Experiment, LearningCurve, draw_learning_curves, perceptron

STEPS = 4000
LIMIT = 200  # steps in an episode, each of which pays 1
BATCH_SIZE = 32
TARGET_EVERY = 50
EPSILON, GAMMA, LEARNING_RATE = 0.1, 0.95, 2e-3
REPLAY, NO_REPLAY = f"Batches of {BATCH_SIZE} from all steps so far", "The last step alone"


def learn(run, name):
    torch = run.torch()
    env = LearningCurve(run.seeded(gym.make("CartPole-v1", max_episode_steps=LIMIT)))
    q_net = perceptron(torch, [4, 64, 64, 2])
    optimizer = torch.optim.Adam(q_net.parameters(), LEARNING_RATE, fused=True)
    capacity, batch_size = (STEPS, BATCH_SIZE) if name == REPLAY else (1, 1)
    buffer = run.use("ReplayBuffer", capacity, run.rng)
    settings = STEPS, batch_size, TARGET_EVERY, EPSILON, GAMMA
    run.use("dqn", env, q_net, optimizer, buffer, *settings, run.rng)
    return env.curve("dqn", STEPS)


def draw_rewards(figure, results):
    draw_learning_curves(figure.subplots(), results)


EXPERIMENTS = [
    Experiment(
        name="replay",
        description="With replay, DQN learns to balance a pole in fewer steps",
        needs=["ReplayBuffer", "dqn"],
        settings=[REPLAY, NO_REPLAY],
        repeats=3,
        run=learn,
        draw=draw_rewards,
    )
]
