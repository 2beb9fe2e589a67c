"""The reference gives the known figures, and runs unchanged on Gymnasium's own environments.

A bound is Hoeffding's at 1e-6 where the samples are bounded, and otherwise five standard errors.
"""

from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv
from numpy.testing import assert_allclose

from grader.course import load_course
from grader.environments import solving, textbook
from grader.environments.blackjack import STATES, stick_from
from grader.environments.env import TableEnv
from grader.environments.table import Table

COURSE = load_course(Path(__file__).parents[2])
reference = COURSE.reference.function


def run(name, env, *arguments, seed=0):
    env = TableEnv(env) if isinstance(env, Table) else env
    env.reset(seed=seed)
    return reference(name)(env, *arguments, np.random.default_rng([seed, 1]))


def hoeffding(n, width):
    return width * np.sqrt(np.log(2 / 1e-6) / (2 * n))


def five_errors(samples):
    return 5 * np.std(samples, ddof=1) / np.sqrt(len(samples))


def walk_error(name, n_states, *arguments, seed):
    policy = np.full((n_states + 2, 2), 0.5)
    V = run(name, textbook.random_walk(n_states, -1.0), policy, *arguments, 1.0, seed=seed)
    return np.sqrt(np.mean((V - np.linspace(-1, 1, n_states + 2))[1:-1] ** 2))


def table_of(env):
    outcomes = [[env.P[s][a] for a in range(env.action_space.n)] for s in range(len(env.P))]
    return Table(outcomes, env.initial_state_distrib)


def test_importance_sampling_where_the_variance_is_infinite():
    n = 20_000
    problem = textbook.infinite_variance(), np.array([[1.0, 0.0]]), np.array([[0.5, 0.5]])
    ordinary = run("ordinary_importance_sampling", *problem, n, 1.0)
    ratios = np.diff(ordinary * np.arange(1, n + 1), prepend=0).round(6)
    assert np.mean(ratios > 0) == pytest.approx(1 / 11, abs=hoeffding(n, 1))
    assert set(ratios) <= {0, *(2.0**length for length in range(1, 60))}
    # 200 episodes all have a ratio of 0 with chance (10/11)**200, which is 5e-9.
    weighted = run("weighted_importance_sampling", *problem, 200, 1.0)
    assert weighted[-1] == 1
    assert list(weighted) == sorted(weighted > 0)


def test_monte_carlo_finds_the_value_of_a_blackjack_hand():
    hand, n = (13, 2, True), 20_000
    V = run("first_visit_mc", textbook.blackjack(hand), np.array(stick_from(20)), n, 1.0)
    assert V[STATES[hand]] == pytest.approx(-0.277204, abs=hoeffding(n, 2))


def test_td_beats_monte_carlo_on_the_random_walk():
    # A table of 0 between ends of -1 and 1 is the book's table of 0.5 between 0 and 1, doubled.
    # Each method has the best of the book's step sizes at 50 episodes.
    gains = [
        walk_error("constant_alpha_mc", 5, 50, 0.03, seed=seed)
        - walk_error("td0", 5, 50, 0.1, seed=seed)
        for seed in range(60)
    ]
    assert np.mean(gains) > five_errors(gains)


@pytest.mark.parametrize(
    ("n", "alpha", "figure"), [(1, 0.8, 0.35), (4, 0.4, 0.27), (32, 0.1, 0.36)]
)
def test_n_step_td_on_the_long_walk(n, alpha, figure):
    # The figure is the mean error after each of the first 10 episodes, read off a plot to 0.01.
    errors = [
        np.mean([walk_error("n_step_td", 19, n, k, alpha, seed=10 * i + k) for k in range(1, 11)])
        for i in range(16)
    ]
    assert np.mean(errors) == pytest.approx(figure, abs=0.01 + five_errors(errors))


@pytest.mark.parametrize(
    ("name", "mean", "sd"), [("sarsa", -28.0, 3.6), ("q_learning", -49.6, 3.4)]
)
def test_reward_while_learning_on_the_cliff(name, mean, sd):
    earned = []
    for seed in range(4):
        env = TableEnv(textbook.cliff_walking())
        env = gym.wrappers.RecordEpisodeStatistics(env, buffer_length=400)
        run(name, env, 500, 0.5, 0.1, 1.0, seed=seed)
        earned.append(np.mean(env.return_queue))
    assert np.mean(earned) == pytest.approx(mean, abs=5 * sd / np.sqrt(len(earned)))


@pytest.mark.parametrize("name", ["policy_iteration", "value_iteration"])
@pytest.mark.parametrize("make", [FrozenLakeEnv, CliffWalkingEnv, TaxiEnv])
def test_planning_on_gymnasiums_models(name, make):
    table, gamma = table_of(make()), 0.6
    actions, V = reference(name)(*solving.model(table), gamma, 1e-8)
    Q = solving.optimal_action_values(table, gamma)
    assert_allclose(V, Q.max(axis=1), atol=1e-6)
    assert_allclose(Q[np.arange(len(Q)), actions], V, atol=1e-6)


CORE = [exercise for assignment in COURSE.assignments[:6] for exercise in assignment.exercises]


@pytest.mark.parametrize("name", [e.name for e in CORE if "env" in e.parameters])
@pytest.mark.parametrize("make", [FrozenLakeEnv, CliffWalkingEnv, TaxiEnv])
def test_every_core_learner_runs_on_gymnasium(name, make):
    env = gym.wrappers.RecordEpisodeStatistics(gym.wrappers.TimeLimit(make(), 30))
    shape = env.observation_space.n, env.action_space.n
    values = dict.fromkeys(["policy", "target", "behavior"], np.full(shape, 1 / shape[1]))
    values |= {"n": 3, "n_episodes": 5, "alpha": 0.5, "epsilon": 0.2, "gamma": 0.9}
    result = run(name, env, *(values[p] for p in COURSE.exercises[name].parameters[1:-1]))
    assert env.episode_count == 5
    assert result.shape in (shape, shape[:1], (5,))
    assert np.isfinite(result).all()
    assert result.any() or make is FrozenLakeEnv  # where five episodes may well earn nothing


def test_q_learning_solves_gymnasiums_cliff():
    # With a step size of 1 and sure moves, values fall to the optimum and never below it. So a
    # greedy episode is either optimal or lowers a whole-numbered entry, which cannot go on long.
    env = CliffWalkingEnv()
    Q = run("q_learning", env, 500, 1.0, 0.0, 1.0)
    assert Q[env.reset()[0]].max() == -13
