"""DDPG on Pendulum, whose motor is too weak to lift it without swinging."""

import gymnasium as gym
import numpy as np

from grader.plots import Experiment, LearningCurve, draw_learning_curves, perceptron

STEPS = 7200
BATCH_SIZE = 64
SIGMA, TAU, GAMMA = 0.3, 0.03, 0.96
ACTOR_RATE, CRITIC_RATE = 1e-3, 3e-3
TOP_SPEED = 8  # radians a second
ANGLES, SPEEDS = np.linspace(-np.pi, np.pi, 61), np.linspace(-TOP_SPEED, TOP_SPEED, 41)


class History:
    """A buffer for a run so short that it need forget nothing."""

    def __init__(self, torch, rng):
        self.torch, self.rng, self.count = torch, rng, 0
        shapes = [(3,), (1,), (), (3,), ()]
        self.columns = [torch.zeros(STEPS, *shape) for shape in shapes]

    def add(self, state, action, reward, next_state, terminated):
        row = state, action, reward, next_state, terminated
        for column, value in zip(self.columns, row, strict=True):
            column[self.count] = self.torch.as_tensor(value)
        self.count += 1

    def __len__(self):
        return self.count

    def sample(self, batch_size):
        rows = self.torch.as_tensor(self.rng.integers(self.count, size=batch_size))
        return tuple(column[rows] for column in self.columns)


def make_networks(torch):
    class Critic(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.layers = perceptron(torch, [4, 64, 64, 1])

        def forward(self, states, actions):
            return self.layers(torch.cat([states, actions], -1))

    return torch.nn.Sequential(perceptron(torch, [3, 64, 1]), torch.nn.Tanh()), Critic()


def learn(run, _):
    torch = run.torch()
    pendulum = gym.wrappers.RescaleAction(gym.make("Pendulum-v1"), np.float32(-1), np.float32(1))
    env = LearningCurve(run.seeded(pendulum))
    actor, critic = make_networks(torch)
    optimizers = [
        torch.optim.Adam(net.parameters(), rate, fused=True)
        for net, rate in [(actor, ACTOR_RATE), (critic, CRITIC_RATE)]
    ]
    settings = STEPS, BATCH_SIZE, SIGMA, TAU, GAMMA
    run.use("ddpg", env, actor, critic, *optimizers, History(torch, run.rng), *settings, run.rng)
    angles, speeds = np.meshgrid(ANGLES, SPEEDS)
    states = np.stack([np.cos(angles), np.sin(angles), speeds], -1)
    torques = actor(torch.tensor(states, dtype=torch.float32)).detach().numpy()[..., 0]
    return env.curve("ddpg", STEPS, n_points=18), torques


def draw_rewards_and_policy(figure, results):
    rewards, policy = figure.subplots(1, 2)
    curves, torques = zip(*results[None], strict=True)
    draw_learning_curves(rewards, {"DDPG": curves})
    mesh = policy.pcolormesh(np.degrees(ANGLES), SPEEDS, torques[0], cmap="RdBu_r", vmin=-1, vmax=1)
    figure.colorbar(mesh, label="Torque, as a share of the largest")
    policy.set(title="The first run's actor", xlabel="Degrees from upright", ylabel="Speed")
    policy.set_xticks(range(-180, 181, 90))


EXPERIMENTS = [
    Experiment(
        name="pendulum",
        description="DDPG learns to swing a pendulum up and hold it there",
        needs=["ddpg"],
        repeats=3,
        run=learn,
        draw=draw_rewards_and_policy,
    )
]
