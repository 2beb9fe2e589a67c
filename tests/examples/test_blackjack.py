"""The Blackjack example, on model-written answers."""

from pathlib import Path

import pytest

from grader.course import load_course
from grader.engine import grade_exercise
from grader.sandbox.host import Sandbox
from grader.submission import Submission

ROOT = Path(__file__).parents[2] / "examples" / "ported_course"
# Unlike the reference: Q[state, action], a running mean, and ties that are split evenly.
ANSWER = """
import random

import numpy as np


def mc_control_epsilon_greedy(env, num_episodes, discount_factor=1.0, epsilon=0.1):
    n = env.action_space.n
    Q, N = {}, {}
    def policy(s):
        q = np.array([Q.get((s, a), 0.0) for a in range(n)])
        best = q == q.max()
        return epsilon / n + (1 - epsilon) * best / best.sum()
    for i in range(num_episodes):
        s, _ = env.reset()
        steps = []
        while True:
            a = random.choices(range(n), policy(s))[0]
            s2, r, term, trunc, _ = env.step(a)
            steps.append((s, a, r))
            if term or trunc:
                break
            s = s2
        pairs = [(s, a) for s, a, _ in steps]
        G = 0
        for t in range(len(steps) - 1, -1, -1):
            G = discount_factor * G + steps[t][2]
            if pairs[t] not in pairs[:t]:
                N[pairs[t]] = N.get(pairs[t], 0) + 1
                Q[pairs[t]] = Q.get(pairs[t], 0) + (G - Q.get(pairs[t], 0)) / N[pairs[t]]
    return Q, policy
"""


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


def graded(sandbox, old="", new=""):
    assert old in ANSWER
    course = load_course(ROOT)
    submission = Submission({"blackjack.py": ANSWER.replace(old, new).encode()}, course.modules)
    exercise = course.exercises["mc_control_epsilon_greedy"]
    return grade_exercise(exercise, submission, sandbox, 0, leads=False)


def test_a_right_answer_in_another_style_loses_nothing(sandbox):
    assert graded(sandbox).score == 10


def test_a_mistake_that_blackjack_itself_would_hide_is_named(sandbox):
    first = graded(sandbox, "pairs[t] not in pairs[:t]", "True").checks[0]
    assert first.mistake == "mc-every-visit"
    assert "Q[(" in first.message


def test_a_wrong_policy_beside_right_values_costs_a_quarter(sandbox):
    result = graded(sandbox, "Q, policy", "Q, lambda s: np.ones(n) / n")
    assert result.score == 7.5
    assert "Your policy is not ε-greedy in state (" in result.checks[0].message
