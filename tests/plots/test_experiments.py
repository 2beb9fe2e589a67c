"""The built-in experiments, cut down to size."""

import runpy
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

from grader.course import load_course
from grader.environments import solving, textbook
from grader.plots import Run
from grader.plots.catalog import read_experiments
from grader.plots.drawing import draw
from grader.plots.functions import reference_functions

ROOT = Path(__file__).parents[2]
COURSE = load_course(ROOT)


def names_in(assignment):
    return runpy.run_path(str(COURSE.assignment(assignment).folder / "experiments.py"))


def marked(name):
    exercise = COURSE.exercises[read_experiments(COURSE)[name].experiment.needs[0]]
    is_deep = exercise.assignment.packages.declares("torch")
    return pytest.param(name, marks=[pytest.mark.deep] if is_deep else [])


@pytest.mark.filterwarnings("error::UserWarning")  # such as that the layout has failed
@pytest.mark.parametrize("name", list(map(marked, read_experiments(COURSE))))
def test_runs_and_draws_with_the_reference(name):
    experiment, source = read_experiments(COURSE)[name]
    constants = experiment.run.__globals__
    if "EPISODES" not in constants:
        constants["STEPS"] = 200
    elif isinstance(constants["EPISODES"], int):
        constants["EPISODES"] = min(120, constants["EPISODES"] // 4)
    functions = reference_functions(COURSE, experiment.needs)
    results = {s: [experiment.run(Run(functions, 0, 0), s)] for s in experiment.settings}
    red, _, blue, _ = imread(BytesIO(draw(experiment, results, source))).T
    assert np.mean(abs(red - blue) > 0.2) > 0.001  # axes and text alone are grey
    assert f"`grade plot {name}`" in (source.parent / "lesson.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("n_states", [5, 19])
def test_the_walks_true_values_are_the_solved_ones(n_states):
    table, policy = textbook.random_walk(n_states, -1.0), np.full((n_states + 2, 2), 0.5)
    solved = solving.state_values(table, policy, 1.0)[1:-1]
    assert names_in("td-prediction")["true_values"](n_states) == pytest.approx(solved)


def test_the_true_value_under_infinite_variance_is_the_solved_one():
    (solved,) = solving.state_values(textbook.infinite_variance(), [[1, 0]], 1.0)
    assert names_in("importance-sampling")["TRUE_VALUE"] == pytest.approx(solved)


def test_a_greedy_path_arrives_or_is_none():
    greedy_path = names_in("td-control")["greedy_path"]
    Q = solving.optimal_action_values(textbook.cliff_walking(), 1.0)
    assert greedy_path(Q) == (36, *range(24, 36), 47)
    assert greedy_path(np.zeros_like(Q)) is None
