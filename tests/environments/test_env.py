import copy
import math
import pickle
from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from grader.environments import textbook
from grader.environments.env import TableEnv
from grader.environments.problems import Natural, Scripted
from grader.environments.table import Table

FORK = Table([[[(0.2, 0, 1.0, False), (0.5, 1, 2.0, False), (0.3, 1, 3.0, True)]]] * 2, [0.4, 0.6])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", textbook.__all__)
def test_passes_gymnasiums_checker(name):
    check_env(TableEnv(getattr(textbook, name)(), limit=50), skip_render_check=True)


@pytest.mark.parametrize("action", [1, np.int64(1), np.uint8(1), np.array(1), True])
def test_takes_any_whole_number_and_answers_in_python_types(action):
    env = TableEnv(textbook.random_walk())
    assert type(env.reset()[0]) is int
    step = env.step(action)
    assert step == (4, 0.0, False, False, {})
    assert [type(part) for part in step] == [int, float, bool, bool, dict]


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (None, "return"),
        (-1, "range"),
        (2, "range"),
        (np.float64(1), "argmax"),
        (np.array([1]), "size="),
        ([0.5, 0.5], "probabilities"),
        ("left", "int"),
    ],
)
def test_a_bad_action_gets_its_likely_cause_and_changes_nothing(action, cause):
    env = TableEnv(textbook.random_walk())
    env.reset()
    with pytest.raises(gym.error.InvalidAction, match=f"from 0 to 1.*{cause}"):
        env.step(action)
    assert env.step(0)[0] == 2


def test_steps_only_within_an_episode():
    env = TableEnv(textbook.random_walk(1))
    with pytest.raises(gym.error.ResetNeeded, match="before"):
        env.step(0)
    env.reset()
    env.step(0)
    with pytest.raises(gym.error.ResetNeeded, match="after"):
        env.step(0)


def test_the_limit_counts_each_episode_anew():
    env = TableEnv(textbook.jump_gridworld(), limit=3)
    for _ in range(2):
        env.reset()
        assert [env.step(0)[3] for _ in range(3)] == [False, False, True]
    with pytest.raises(ValueError, match="at least 1"):
        TableEnv(FORK, limit=0)


def test_one_seed_gives_the_experience_of_the_same_problem():
    env, dynamics = TableEnv(FORK, limit=1), Natural(FORK, limit=1).open(7)
    for episode in range(50):
        assert env.reset(seed=None if episode else 7)[0] == dynamics.reset()
        assert env.step(0)[:4] == dynamics.step(0)


def test_a_pickled_copy_goes_on_alike():
    env = TableEnv(FORK)
    env.reset(seed=0)
    twin = pickle.loads(pickle.dumps(env))
    assert [env.reset() for _ in range(50)] == [twin.reset() for _ in range(50)]


def test_starts_and_outcomes_follow_the_table():
    env, n = TableEnv(FORK), 20_000
    env.reset(seed=0)
    seen = Counter((env.reset()[0], env.step(0)[1]) for _ in range(n))
    hoeffding = math.sqrt(math.log(2 / 1e-7) / (2 * n))
    for state, start in enumerate(FORK.start):
        for chance, _, reward, _ in FORK.outcomes[state][0]:
            assert seen[state, reward] / n == pytest.approx(start * chance, abs=hoeffding)


@pytest.mark.filterwarnings("error")  # Python 3.12 warns of what 3.14 cannot copy
def test_a_copy_of_a_scripted_problem_goes_on_from_the_same_episode():
    table = Table([[[(1.0, 0, 0.0, False)]]], [1.0], noise=1.0)
    original = Scripted(table, [(1, "terminated"), (1, "truncated"), (1, "both")]).open(0)

    def play(dynamics):
        dynamics.reset()
        return dynamics.step(0)

    play(original)
    twin = copy.deepcopy(original)
    steps = [play(twin) for _ in range(3)]
    assert [step[2:] for step in steps] == [(False, True), (True, True), (True, False)]
    assert [play(original) for _ in range(3)] == steps
