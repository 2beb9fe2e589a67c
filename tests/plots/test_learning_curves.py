import gymnasium as gym
import pytest

from grader.errors import InputError
from grader.plots import LearningCurve, Run, perceptron


def played(lengths):
    """CartPole, which pays 1 a step, cut short after each of these numbers of steps."""
    limited = gym.wrappers.TimeLimit(gym.make("CartPole-v1").unwrapped, 1)
    env = LearningCurve(limited)
    for length, limit in lengths:
        limited._max_episode_steps = limit
        env.reset(seed=0)
        for step in range(length):
            env.step(step % 2)
    return env


def test_a_step_counts_with_its_episodes_total_or_else_the_last_finished_one():
    env = played([(2, 2), (4, 4), (3, 9)])
    steps, totals = env.curve("dqn", 9, n_points=3)
    assert steps.tolist() == [2, 5, 8]
    assert totals == pytest.approx([8 / 3, 4, 4])


@pytest.mark.parametrize(
    ("lengths", "message"), [([(2, 2)], "dqn took 2 steps of 3"), ([(3, 9)], "finished no episode")]
)
def test_a_run_that_cannot_be_drawn_is_explained(lengths, message):
    with pytest.raises(InputError, match=message):
        played(lengths).curve("dqn", 3)


@pytest.mark.deep
def test_a_networks_first_weights_follow_the_runs_seed():
    def weights(seed, index):
        return perceptron(Run({}, seed, index).torch(), [2, 3, 1])[0].weight.tolist()

    assert weights(0, 0) == weights(0, 0)
    assert weights(0, 1) != weights(0, 0) != weights(1, 0)
