"""A wrong, unwritten or missing helper costs its own exercise only."""

import pytest

from grader.engine.helpers import callable_by
from grader.sandbox.judge import helper_calls
from grader.sandbox.judge.replies import MalformedError

HEAD = "def discounted_returns(rewards, gamma):\n"
WRONG = f"{HEAD}    return [sum(rewards[t:]) for t in range(len(rewards))]\n"
CALLER = """
def n_step_return(rewards, tail_value, gamma):
    return {}([*rewards, tail_value], gamma=gamma)[0]
"""
PLAIN_CALLER = CALLER.format("discounted_returns")
CHOOSER = "def epsilon_greedy_action(q, epsilon, rng):\n    return 0\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": WRONG + PLAIN_CALLER},
        {"a.py": f"{HEAD}    raise NotImplementedError\n{PLAIN_CALLER}"},
        {"a.py": f"{HEAD}    return (\n{PLAIN_CALLER}"},
        {"a.py": f"{HEAD}    return 1 / 0\n{PLAIN_CALLER}discounted_returns([1], 1)"},
        {"a.py": PLAIN_CALLER},
        {"a.py": "from .returns import discounted_returns as d" + CALLER.format("d")},
        {"a.py": "import returns" + CALLER.format("returns.discounted_returns")},
        {"a.py": "from . import returns" + CALLER.format("returns.discounted_returns")},
        {"a.py": "import b" + CALLER.format("b.discounted_returns"), "b.py": WRONG},
    ],
)
def test_the_caller_keeps_its_points_and_is_told(grade, files):
    assert grade("discounted_returns", files).status != "passed"
    result = grade("n_step_return", files)
    assert result.status == "passed"
    assert "does not work with your own `discounted_returns`" in result.notes[-1]


def test_the_callers_own_mistake_is_marked_as_with_a_right_helper(grade, course):
    caller = PLAIN_CALLER.replace("[*rewards, tail_value]", "rewards")
    helped = grade("n_step_return", WRONG + caller)
    alone = grade("n_step_return", course.reference.source("discounted_returns") + caller)
    assert helped.status == "failed" and alone.mistakes
    assert (helped.score, helped.mistakes) == (alone.score, alone.mistakes)


def test_a_helper_that_draws_is_served_with_the_callers_generator(grade, course):
    source = course.reference.source("epsilon_greedy_bandit") + CHOOSER
    assert grade("epsilon_greedy_bandit", source).status == "passed"
    seeded = source.replace("    for ", "    rng = np.random.default_rng(0)\n    for ")
    assert seeded != source and grade("epsilon_greedy_bandit", seeded).status == "failed"


def test_no_exercise_is_answered_by_its_twin_or_by_a_later_one(grade, course):
    twin = "def value_iteration(P, R, gamma, tol): return policy_iteration(P, R, gamma, tol)"
    later = f"{HEAD}    return [n_step_return(rewards[t:], 0, gamma) for t in range(len(rewards))]"
    assert grade("value_iteration", twin).score == grade("discounted_returns", later).score == 0
    assert not any(each in callable_by(each) for each in course.exercises.values())


def test_the_judge_survives_any_arguments(course):
    helpers = {"f": course.reference.function("policy_evaluation", may_hang=True)}
    parameters = {"f": tuple(course.exercises["policy_evaluation"].parameters)}
    given = {"P": [[[1.0]]], "R": [[1.0]], "policy": [[1.0]], "gamma": 0.5, "tol": 1e-9}

    def ask(**changed):
        arguments = [(given | changed)[name] for name in parameters["f"]]
        return helper_calls.answer(helpers, parameters, ["f", arguments])

    assert ask() == pytest.approx([2.0])
    assert ask(gamma=1.0) is ask(P="text") is ask(R=[[0.0] * 10**6]) is None
    with pytest.raises(MalformedError):
        helper_calls.answer(helpers, parameters, ["value_iteration", []])


@pytest.mark.deep
@pytest.mark.parametrize(
    ("caller", "helper", "old", "new"),
    [
        ("sac_actor_loss", "squashed_gaussian", " - log_slope", ""),
        ("ddpg", "soft_update", "(1 - tau) * old", "old"),
    ],
)
def test_a_helper_of_tensors_or_networks_costs_only_itself(grade, edited, caller, helper, old, new):
    source = edited(caller, old, new)
    assert grade(helper, source).status == "failed"
    result = grade(caller, source)
    assert result.status == "passed"
    assert f"does not work with your own `{helper}`" in result.notes[-1]
