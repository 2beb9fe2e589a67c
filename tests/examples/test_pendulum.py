"""The Pendulum example, on model-written answers, at marking and in the student's kit."""

import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.course import load_course
from grader.engine import grade_exercise
from grader.sandbox.host import Sandbox
from grader.submission import Submission

ROOT = Path(__file__).parents[2] / "examples" / "ported_course"
NAME = "gaussian_policy_gradient"
ANSWER = """
import numpy as np


def features(observation):
    cos, sin, velocity = observation
    return np.array([cos, sin, velocity / 8, 1.0], dtype=float)


def gaussian_policy_gradient(env, weights, n_episodes, alpha, gamma, sigma, rng):
    w = weights.copy()
    for episode in range(n_episodes):
        obs, info = env.reset()
        X, A, R = [], [], []
        while True:
            X.append(features(obs))
            A.append(X[-1] @ w + sigma * np.random.randn())
            obs, r, terminated, truncated, info = env.step([A[-1]])
            R.append(r)
            if terminated or truncated:
                break
        X, A, T = np.array(X), np.array(A), len(R)
        G = np.array([np.dot(gamma ** np.arange(T - t), R[t:]) for t in range(T)])
        w += alpha * X.T @ ((G - G.mean()) * (A - X @ w)) / sigma**2 / T
    return w
"""
RIGHT = {
    "float32 weights": ("weights.copy()", "weights.astype(np.float32)"),
    "float32 torque": ("[A[-1]]", "np.array([A[-1]], np.float32)"),
}
# Each edit, the check that it fails, and the known mistake if it is one.
WRONG = {
    "no baseline": ("G - G.mean()", "G", "update rule", "pendulum-no-baseline"),
    "variance": ("sigma * np", "sigma**2 * np", "action choice", "pendulum-variance-as-scale"),
    "clipped": ("[A[-1]]", "np.clip([A[-1]], -2, 2)", "action choice", None),
    "never terminates": ("terminated or ", "", "end of episode", "steps-after-terminated"),
    "capped": ("while True", "for _ in range(200)", "end of episode", "step-cap"),
}


@pytest.fixture(scope="module", params=["marking", "kit"])
def grade(request, tmp_path_factory):
    root = ROOT
    if request.param == "kit":
        out = tmp_path_factory.mktemp("release")
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(ROOT)
            arguments = ["release", "--out", str(out), "--assignment", "5", "--jobs", "1"]
            result = CliRunner().invoke(main, arguments)
        assert result.exit_code == 0, result.output
        [wheel] = out.glob("student/*.whl")
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(out / "site")
        root = out / "site" / "grader" / "builtin"
    course = load_course(root)
    assert course.is_kit == (request.param == "kit")
    with Sandbox() as sandbox:

        def grade(old, new):
            assert old in ANSWER
            submission = Submission(
                {"pendulum.py": ANSWER.replace(old, new).encode()}, course.modules
            )
            return grade_exercise(course.exercises[NAME], submission, sandbox, 0, leads=False)

        yield grade


@pytest.mark.parametrize("style", RIGHT)
def test_right_answers_lose_nothing(grade, style):
    assert grade(*RIGHT[style]).status == "passed"


@pytest.mark.parametrize("fault", WRONG)
def test_wrong_answers_fail_the_check_of_their_fault(grade, fault):
    old, new, check, mistake = WRONG[fault]
    result = grade(old, new)
    failed = [(each.name, each.mistake) for each in result.checks if each.status == "failed"]
    assert failed[0] == (check, mistake)
    assert 0 < result.score < 10
