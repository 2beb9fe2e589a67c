"""Q-learning with an inline coin and a decaying epsilon, on model-written answers."""

import shutil
from pathlib import Path

import pytest

from grader.audit.right_variants import right_variants
from grader.authoring.dry_run import dry_run
from grader.course import load_course
from grader.engine import grade_exercise
from grader.errors import CourseError
from grader.sandbox.host import Sandbox
from grader.submission import Submission

ROOT = Path(__file__).parents[2] / "examples" / "ported_course"
NAME = "decaying_q_learning"
ANSWER = """
import random
import numpy as np

def decaying_q_learning(env, num_episodes, lr, discount, eps_start, eps_decay, eps_min, rng):
    n = env.action_space.n
    Q = [[0.0] * n for _ in range(env.observation_space.n)]
    for k in range(num_episodes):
        epsilon = max(eps_min, eps_start * eps_decay**k)
        s, _ = env.reset()
        while True:
            best = [a for a in range(n) if Q[s][a] == max(Q[s])]
            a = random.choice(best) if random.random() >= epsilon else random.randrange(n)
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s][a] += lr * (r + (0 if terminated else discount * max(Q[s2])) - Q[s][a])
            s = s2
            if terminated or truncated:
                break
    return Q
"""
SCHEDULE = "max(eps_min, eps_start * eps_decay**k)"
WRONG = [
    ("**k", "**(k + 1)", "decays-too-soon"),
    (SCHEDULE, "eps_start * eps_decay**k", "no-floor"),
    (SCHEDULE, "eps_min + (eps_start - eps_min) * eps_decay**k", None),
    (
        "            s = s2\n",
        "            s, epsilon = s2, max(eps_min, epsilon * eps_decay)\n",
        None,
    ),
]


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


def grade(source, sandbox, seed=1):
    course = load_course(ROOT)
    submission = Submission({"inline_coin.py": source.encode()}, course.modules)
    return grade_exercise(course.exercises[NAME], submission, sandbox, seed)


def test_an_answer_in_another_style_gets_full_marks(sandbox):
    assert grade(ANSWER, sandbox).status == "passed"


@pytest.mark.parametrize(("old", "new", "mistake"), WRONG)
def test_a_wrong_schedule_loses_points(sandbox, old, new, mistake):
    result = grade(ANSWER.replace(old, new), sandbox)
    assert result.status == "failed"
    assert mistake is None or list(result.mistakes) == [mistake]


def edited(tmp_path, file, old, new):
    root = Path(shutil.copytree(ROOT, tmp_path / "course"))
    text = (root / file).read_text(encoding="utf-8")
    assert old in text
    (root / file).write_text(text.replace(old, new), encoding="utf-8")
    return load_course(root).exercises[NAME]


def test_the_audits_variants_find_a_check_that_needs_one_tie_break(sandbox, tmp_path):
    unfair = '''
from grader.checks import check
import gymnasium as gym

@check
def starts_left(learn):
    """Takes action 0 first."""
    env = gym.make("CliffWalking-v1", max_episode_steps=1)
    assert learn(env, 1, 0.5, 0.5, 0.0, 1.0, 0.0)[36, 0] < 0

CHECKS = {"decaying_q_learning": [starts_left, *learning_checks(
    acts="greedily", worlds=WORLDS)]}
_ = {'''
    exercise = edited(tmp_path, "assignments/04-inline-coin/checks.py", "CHECKS = {", unfair)
    statuses = {}
    for style, source in list(right_variants(exercise).items())[:2]:
        submission = Submission({"answer.py": source.encode()}, exercise.course.modules)
        statuses[style] = grade_exercise(exercise, submission, sandbox, 1, leads=False).status
    assert statuses == {
        "first tie-breaks": "passed",
        "float32 tables and last tie-breaks and results as lists": "failed",
    }


def test_a_tie_break_that_a_replay_cannot_see_is_refused(sandbox, tmp_path):
    text = (ROOT / "reference/inline_coin.py").read_text(encoding="utf-8")
    coin = text[text.index("            if rng.random()") : text.index("            next_state,")]
    one_draw = """\
            p = np.full(Q.shape[1], eps / Q.shape[1])
            p[np.argsort(Q[state])[-1]] += 1 - eps
            action = rng.choice(len(p), p=p)
"""
    with pytest.raises(CourseError, match=r"inline_coin.py, line 6: .* cannot see which actions"):
        dry_run(edited(tmp_path, "reference/inline_coin.py", coin, one_draw), sandbox)
