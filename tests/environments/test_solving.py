from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from grader.environments import textbook
from grader.environments.solving import action_values, model, optimal_action_values, state_values
from grader.environments.table import Table


@st.composite
def tables(draw):
    """Whole rewards make ties common, and every step may end the episode."""
    n_states, n_actions = draw(st.integers(1, 3)), draw(st.integers(1, 3))
    arrivals = st.tuples(st.integers(0, n_states - 1), st.integers(-2, 2))

    def outcomes():
        return [(chance, *draw(arrivals), chance == 0.1) for chance in (0.6, 0.3, 0.1)]

    rows = [[outcomes() for _ in range(n_actions)] for _ in range(n_states)]
    return Table(rows, [1 / n_states] * n_states)


def test_the_model_leaves_the_end_of_the_episode_out_of_p():
    P, R = model(textbook.infinite_variance())
    assert P.tolist() == [[[0.9], [0.0]]]
    assert R.tolist() == [[0.1, 0.0]]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(tables(), st.sampled_from([0.0, 0.7, 1.0]), st.sampled_from([0.0, 0.3]))
def test_the_optimum_is_the_best_of_all_policies(table, gamma, epsilon):
    rows = (1 - epsilon) * np.eye(table.n_actions) + epsilon / table.n_actions
    every = [action_values(table, p, gamma) for p in product(rows, repeat=table.n_states)]
    assert_allclose(optimal_action_values(table, gamma, epsilon), np.max(every, axis=0), atol=1e-8)


def test_a_policy_that_never_ends_is_refused():
    with pytest.raises(ValueError, match="never end"):
        state_values(textbook.jump_gridworld(), np.full((25, 4), 0.25), 1.0)
    with pytest.raises(ValueError, match="never end"):
        state_values(textbook.small_gridworld(), np.eye(4)[[0] * 16], 1.0)
