"""The tables, solved exactly, give the figures of Sutton and Barto."""

import subprocess
import sys

import numpy as np
import pytest
from gymnasium.envs.toy_text import BlackjackEnv, CliffWalkingEnv
from numpy.testing import assert_allclose

from grader.environments import textbook
from grader.environments.blackjack import STATES, stick_from
from grader.environments.solving import model, optimal_action_values, state_values


def uniform(table):
    return np.full((table.n_states, table.n_actions), 1 / table.n_actions)


def epsilon_greedy_value(table, Q, epsilon):
    best = np.isclose(Q, Q.max(axis=1, keepdims=True))
    policy = (1 - epsilon) * best / best.sum(axis=1, keepdims=True) + epsilon * uniform(table)
    return state_values(table, policy, 1.0) @ table.start


@pytest.mark.parametrize("name", textbook.__all__)
def test_chances_sum_to_one(name):
    table = getattr(textbook, name)()
    assert sum(table.start) == pytest.approx(1)
    assert_allclose([[sum(o[0] for o in cell) for cell in row] for row in table.outcomes], 1)


def test_tables_load_no_numerical_library():
    code = "import sys, grader.environments.textbook; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_infinite_variance():
    table = textbook.infinite_variance()
    assert state_values(table, [[1, 0]], 1.0) == pytest.approx([1])
    assert state_values(table, uniform(table), 1.0) == pytest.approx([1 / 11])


@pytest.mark.parametrize(("n_states", "left"), [(5, 0.0), (19, -1.0)])
def test_a_random_walks_values_lie_on_a_line(n_states, left):
    table = textbook.random_walk(n_states, left)
    line = np.linspace(left, 1, n_states + 2)[1:-1]
    assert state_values(table, uniform(table), 1.0) == pytest.approx([0, *line, 0])
    assert table.start[(n_states + 1) // 2] == 1


@pytest.mark.parametrize("n_states", [-1, 0, 4])
def test_a_walk_needs_a_middle(n_states):
    with pytest.raises(ValueError, match="odd"):
        textbook.random_walk(n_states)


def test_jump_gridworld():
    table = textbook.jump_gridworld()
    random = state_values(table, uniform(table), 0.9)
    optimal = optimal_action_values(table, 0.9).max(axis=1)
    assert random[:5] == pytest.approx([3.31, 8.79, 4.43, 5.32, 1.49], abs=0.005)
    assert optimal[:5] == pytest.approx([21.98, 24.42, 21.98, 19.42, 17.48], abs=0.005)


def test_small_gridworld():
    table = textbook.small_gridworld()
    steps = [[0, 14, 20, 22], [14, 18, 20, 20], [20, 20, 18, 14], [22, 20, 14, 0]]
    assert -state_values(table, uniform(table), 1.0) == pytest.approx(np.ravel(steps))


def test_cliff_walking():
    table = textbook.cliff_walking()
    optimal, careful = (optimal_action_values(table, 1.0, epsilon) for epsilon in (0.0, 0.1))
    assert epsilon_greedy_value(table, optimal, 0.0) == pytest.approx(-13)
    assert epsilon_greedy_value(table, optimal, 0.1) == pytest.approx(-50.80, abs=0.005)
    assert epsilon_greedy_value(table, careful, 0.1) == pytest.approx(-20.71, abs=0.005)


def test_the_cliff_is_gymnasiums_wherever_an_agent_can_stand():
    ours, theirs = textbook.cliff_walking(), CliffWalkingEnv()
    assert list(ours.start) == list(theirs.initial_state_distrib)
    for state in range(37):
        assert ours.outcomes[state] == [theirs.P[state][action] for action in range(4)]


def test_windy_gridworld():
    table = textbook.windy_gridworld()
    Q = optimal_action_values(table, 1.0)
    assert epsilon_greedy_value(table, Q, 0.0) == pytest.approx(-15)
    assert epsilon_greedy_value(table, Q, 0.1) == pytest.approx(-17.05, abs=0.005)


def test_blackjack_from_a_given_state():
    table = textbook.blackjack(start=(13, 2, True))
    value = state_values(table, stick_from(20), 1.0) @ table.start
    assert value == pytest.approx(-0.277204, abs=5e-7)
    with pytest.raises(ValueError, match="12 to 21"):
        textbook.blackjack(start=(11, 2, False))


def test_blackjack_deals_and_pays_as_gymnasiums_does():
    table, game, n = textbook.blackjack(), BlackjackEnv(sab=False), 8000
    game.reset(seed=0)
    starts, rewards = [], []
    for _ in range(n):
        position, _ = game.reset()
        while position[0] < 12:
            position = game.step(1)[0]
        starts.append(STATES[position])
        rewards.append(game.step(0)[1])
    # Hoeffding's bound, which holds for a whole distribution function too (Massart, 1990).
    bound = np.sqrt(np.log(2 / 1e-6) / (2 * n))
    shares = np.bincount(starts, minlength=table.n_states) / n
    assert_allclose(shares.cumsum(), np.cumsum(table.start), atol=bound)
    assert np.mean(rewards) == pytest.approx(model(table)[1][starts, 0].mean(), abs=2 * bound)
