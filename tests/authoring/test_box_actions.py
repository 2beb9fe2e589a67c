"""An author's exercise in an environment with `Box` actions, from proofreading to the kit."""

import pytest

from grader.authoring.dry_run import dry_run
from grader.engine import grade_exercise
from grader.errors import CourseError
from grader.kit.recording import _sheets
from grader.sandbox.host import Sandbox
from grader.submission import Submission

REFERENCE = '''
import numpy as np


def learn(env, n_episodes, lr, std):
    """Return w."""
    w = np.array([0.5, -1.0, 0.1])
    for _ in range(n_episodes):
        state, _ = env.reset()
        done, change = False, 0.0
        while not done:
            action = np.clip(w @ state + std * np.random.randn(), -2, 2)
            following, reward, terminated, truncated, _ = env.step([action])
            change = change + reward * np.tanh(action) * state
            state, done = following, terminated or truncated
        w = w + lr * change
    return w
'''
CHECKS = '''
import gymnasium as gym
from grader.checks import check, gym_checks

def make():
    return gym.make("Pendulum-v1", max_episode_steps=40)

@check
def still(learn):
    """With a step size of 0, nothing is learned."""
    assert list(learn(make(), 1, 0.0, 0.5)) == [0.5, -1.0, 0.1]

CHECKS = {"learn": [*gym_checks(make), still]}
'''


def exercise_of(desk, reference=REFERENCE):
    desk.write("course.toml", 'format = 1\ntitle = "Mine"\n')
    desk.write("reference/learning.py", reference)
    desk.write("assignments/1-a/assignment.toml", 'format = 1\ntitle = "A"\n[exercises]\nlearn = 4')
    desk.write("assignments/1-a/checks.py", CHECKS)
    return desk.course().exercises["learn"]


def test_a_clipped_draw_from_np_random_is_graded(desk):
    exercise = exercise_of(desk)
    submission = Submission({"learning.py": REFERENCE.encode()}, exercise.course.modules)
    with Sandbox() as sandbox:
        result = grade_exercise(exercise, submission, sandbox, 0)
    assert [check.status for check in result.checks] == ["passed"] * 3


def test_a_kit_keeps_the_draws_and_leaves_a_result_that_is_not_quadratic_to_the_marking(desk):
    assert _sheets(exercise_of(desk))["index.json"]["unchecked"] == ["update rule"]


def test_learning_from_a_draw_that_is_clipped_later_is_refused(desk):
    hidden = REFERENCE.replace("np.clip(w @ state + std * np.random.randn(), -2, 2)", "DRAW")
    hidden = hidden.replace("DRAW", "np.random.normal(w @ state, std)")
    exercise = exercise_of(desk, hidden.replace("[action]", "[np.clip(action, -2, 2)]"))
    with Sandbox() as sandbox, pytest.raises(CourseError, match="environment never sees"):
        dry_run(exercise, sandbox)
