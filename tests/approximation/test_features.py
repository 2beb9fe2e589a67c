import runpy
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course import find_course
from grader.environments import solving, textbook
from grader.environments.features import TileCoder, random_features, random_tiles
from grader.environments.mountain_car import HIGH, LOW, mountain_car

COURSE = find_course()
quick = settings(derandomize=True, max_examples=50, deadline=None)


def experiments(assignment):
    return runpy.run_path(str(COURSE.assignment(assignment).folder / "experiments.py"))


@quick
@given(st.lists(st.floats(-3, 3), min_size=1, max_size=3), st.integers(1, 8), st.integers(1, 8))
def test_any_observation_has_one_tile_in_each_tiling(observation, n_tilings, width):
    tiles = TileCoder([-1] * len(observation), [2] * len(observation), n_tilings, width)
    per_tiling = tiles.n_tiles // n_tilings
    assert [tile // per_tiling for tile in tiles(observation)] == list(range(n_tilings))


@pytest.mark.parametrize("axis", [0, 1])
def test_each_eighth_of_a_tile_apart_is_one_shared_tile_fewer(axis):
    tiles, start = TileCoder([0, 0], [8, 8]), np.array([3.01, 4.01])
    ends = [start + np.eye(2)[axis] * eighths / 8 for eighths in range(9)]
    assert [len({*tiles(start)} & {*tiles(end)}) for end in ends] == list(range(8, -1, -1))


def test_the_tiles_cover_gymnasiums_own_box():
    space = mountain_car().observation_space
    assert [*space.low, *space.high] == pytest.approx([*LOW, *HIGH])


@quick
@given(st.integers(), st.integers(1, 5), st.integers(2, 6))
def test_generated_features_are_short_and_leave_the_terminal_state_at_zero(seed, n_states, size):
    features = random_features(Random(seed), n_states, size)
    assert (features**2).sum(axis=1).max() <= 2
    assert not features[-1].any()
    *live, terminal = random_tiles(Random(seed), n_states, size).rows
    assert all(len({*row, *terminal}) == 2 * size for row in live)


def test_the_gradient_of_the_log_policy_matches_finite_differences():
    policy, gradient = map(COURSE.reference.function, ("softmax_policy", "log_policy_gradient"))
    rng = np.random.default_rng(0)
    x, theta, step = rng.normal(size=3), rng.normal(size=(3, 4)), 1e-6 * rng.normal(size=(3, 4))
    change = np.log(policy(x, theta + step)[2] / policy(x, theta - step)[2]) / 2
    assert (gradient(x, 2, theta) * step).sum() == pytest.approx(change, rel=1e-6, abs=0)


def test_the_leaping_walks_true_values_are_the_solved_ones():
    solved = solving.state_values(textbook.leaping_walk(), np.full((1002, 2), 0.5), 1.0)
    assert experiments("12")["true_values"]() == pytest.approx(solved[1:-1], abs=1e-4)


def test_the_corridors_best_policy_is_the_books():
    names, table = experiments("13"), textbook.short_corridor()
    for right in (0.05, names["BEST_CHANCE"], 0.95):
        solved = solving.state_values(table, [[1 - right, right]] * 4, 1.0)[0]
        assert names["start_value"](right) == pytest.approx(solved)
    assert names["BEST_CHANCE"] == pytest.approx(0.59, abs=0.005)
    assert names["start_value"](names["BEST_CHANCE"]) == pytest.approx(-11.6, abs=0.1)
