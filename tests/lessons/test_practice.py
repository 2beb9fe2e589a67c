"""Works out each numeric practice question, by the reference where it has such a function."""

import itertools
from pathlib import Path

import numpy as np
import pytest

from grader.course import load_course
from grader.environments import solving, textbook
from grader.environments.env import TableEnv
from grader.environments.table import Table
from grader.questions import course_questions, questions_of
from reference.eligibility_traces import lambda_returns
from reference.exploration import epsilon_greedy_probabilities
from reference.policy_gradients import log_policy_gradient, softmax_policy
from reference.returns import discounted_returns, n_step_return
from reference.td_control import q_learning

COURSE = load_course(Path(__file__).parents[2])
QUESTIONS = course_questions(COURSE)
FOR_EVER = 500  # steps, after which these series have converged
WORKINGS = {}


def working(function):
    WORKINGS[function.__name__] = function
    return function


def moved(estimate, target, alpha):
    return estimate + alpha * (target - estimate)


@working
def endless_return():
    return discounted_returns([2] + [1] * FOR_EVER, 0.9)[0]


@working
def first_guess_weight():
    estimate = 1
    for _ in range(10):
        estimate = moved(estimate, 0, 0.1)
    return estimate


@working
def two_state_loop():
    loop = Table([[[(1.0, 1, 1.0, False)]], [[(1.0, 0, 0.0, False)]]], [1.0, 0.0])
    return solving.state_values(loop, [[1], [1]], 0.5)[0]


@working
def sweeps_needed():
    return next(k for k in itertools.count() if 10 * 0.9**k <= 0.01)


@working
def every_visit_estimate():
    return discounted_returns([1, 0, 2, 3], 1.0)[[state == "A" for state in "AABA"]].mean()


@working
def weighted_estimate():
    return np.average([4, 1, 6], weights=[0.5, 2, 0])


@working
def finite_variance():
    lefts = np.arange(1, 100)
    chances, ratios = 0.5**lefts * 0.25 ** (lefts - 1) * 0.75, 2.0**lefts
    return chances @ ratios**2 - (chances @ ratios) ** 2


@working
def truncated_update():
    return moved(2, n_step_return([1, 2], 8, 0.5), 0.25)


@working
def target_gap():
    by_best, by_drawn = (moved(7, n_step_return([3], tail, 0.9), 0.5) for tail in (5, 1))
    return by_best - by_drawn


@working
def best_arm_share():
    return epsilon_greedy_probabilities(np.arange(10.0), 0.1).max()


@working
def one_gradient_step():
    x, preferences = np.ones(1), np.zeros((1, 2))
    return softmax_policy(x, preferences + 0.5 * 2 * log_policy_gradient(x, 0, preferences))[0]


@working
def per_decision_return():
    return discounted_returns(list(np.cumprod([2, 0.5, 3]) * [1, 2, 4]), 0.5)[0]


@working
def tree_backup_target():
    estimates = [4, 2]
    estimates[0] = n_step_return([8], 0, 1.0)
    return n_step_return([1], np.dot([0.25, 0.75], estimates), 1.0)


@working
def expected_target():
    values = np.array([6.0, 2.0, 1.0])
    return n_step_return([1], epsilon_greedy_probabilities(values, 0.3) @ values, 0.5)


@working
def bias_of_three():
    return np.mean([max(estimates) for estimates in itertools.product((1, -1), repeat=3)])


@working
def two_replays():
    steps = [(1.0, 1, 0.0, False), (1.0, 2, 0.0, False), (1.0, 2, 1.0, True)]
    corridor = TableEnv(Table([[[step]] for step in steps], [1.0, 0.0, 0.0]))
    first, second, third = q_learning(corridor, 1, 0.5, 0.0, 0.9, np.random.default_rng(0))[:, 0]
    return moved(first, 0.9 * moved(second, 0.9 * third, 0.5), 0.5)


@working
def mean_look_ahead():
    """With rewards of 1 and estimates of 0, the n-step return is n."""
    return lambda_returns([1.0] * FOR_EVER, [0.0] * FOR_EVER, gamma=1.0, lam=0.8)[0]


@working
def trace_after_visits():
    return sum(0.5 ** (3 - step) for step in (0, 2, 3))


@working
def divergence_threshold():
    def growth(m, alpha=1e-6):
        w = 1.0
        for _ in range(m):
            w += alpha * (0.75 * 2 * w - w)
        return w + alpha * (0 - 2 * w) * 2

    return min(range(100), key=lambda m: abs(growth(m) - 1))


@working
def corridor_value():
    return solving.state_values(textbook.short_corridor(), np.full((4, 2), 0.5), 1.0)[0]


@working
def baseline_spread():
    slopes = [log_policy_gradient(np.ones(1), taken, np.zeros((1, 2)))[0, 0] for taken in (0, 1)]
    return np.std((np.array([11, 9]) - 8) * slopes)


@working
def overestimate():
    return np.mean([max(pair) for pair in itertools.product((1, -1), repeat=2)])


@working
def clipped_penalty():
    return min(ratio * -2 for ratio in (0.5, np.clip(0.5, 0.8, 1.2)))


@working
def trailing_weight():
    weight = 0.0
    for _ in range(3):
        weight += 0.5 * (1 - weight)
    return weight


@pytest.mark.parametrize("name", [name for name, each in QUESTIONS.items() if each.is_numeric])
def test_a_numeric_answer_is_what_computation_gives(name):
    low, high = QUESTIONS[name].accepted
    assert low <= round(float(WORKINGS[name]()), 9) <= high


def test_every_assignment_has_both_kinds_of_question_and_none_is_marked():
    kinds = {(each.assignment, each.is_numeric) for each in QUESTIONS.values()}
    assert len(kinds) == 2 * len(COURSE.assignments)
    assert questions_of(COURSE.select()) == []
