"""The Pacman example, on model-written answers, at marking and in the student's kit."""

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
NAME = "QLearningAgent"
UPDATE = """\
        target = reward + self.discount * self.computeValueFromQValues(nextState)
        new = (1 - self.alpha) * self.getQValue(state, action) + self.alpha * target
        self.table.setdefault(state, {})[action] = new
"""
ANSWER = f"""
import math
import numpy as np
import util
from learningAgents import ReinforcementAgent


class QLearningAgent(ReinforcementAgent):
    def __init__(self, **args):
        super().__init__(**args)
        self.table = dict()

    def getQValue(self, state, action):
        return self.table.get(state, dict()).get(action, 0.0)

    def computeValueFromQValues(self, state):
        values = [self.getQValue(state, a) for a in self.getLegalActions(state)]
        return max(values, default=0.0)

    def computeActionFromQValues(self, state):
        best, pick = -math.inf, None
        for action in self.getLegalActions(state):
            if self.getQValue(state, action) >= best:
                best, pick = self.getQValue(state, action), action
        return pick

    def getAction(self, state):
        legal = self.getLegalActions(state)
        if legal and np.random.rand() < self.epsilon:
            return np.random.choice(legal)
        return self.computeActionFromQValues(state)

    def update(self, state, action, nextState, reward):
{UPDATE}"""
# Each edit, and the one method that it costs points.
WRONG = {
    "unwritten": (UPDATE, "        raise NotImplementedError\n", "update"),
    "this state's value": ("Values(nextState)", "Values(state)", "update"),
    "skips a reward of 0": (
        UPDATE,
        f"        if not reward:\n            return\n{UPDATE}",
        "update",
    ),
    "never explores a new state": ("if legal and", "if state in self.table and", "getAction"),
    "best starts at 0": ("-math.inf, None", "0, None", "computeActionFromQValues"),
    "one action is never explored": ("choice(legal)", "choice(legal[1:] or legal)", "getAction"),
    "infinite when terminal": ("default=0.0", "default=-math.inf", "computeValueFromQValues"),
}


def grade(course, old="", new=""):
    assert old in ANSWER
    files = {"qlearningAgents.py": ANSWER.replace(old, new).encode()}
    with Sandbox() as sandbox:
        return grade_exercise(course.exercises[NAME], Submission(files, course.modules), sandbox, 0)


def methods_that_lose(course, result):
    groups = {check.name: check.group for check in course.exercises[NAME].checks}
    losing = {groups[check.name] for check in result.checks if check.score < check.max_score}
    return losing - {"whole episodes"}


def test_a_right_answer_loses_nothing():
    assert grade(load_course(ROOT)).score == 12


@pytest.mark.parametrize("fault", WRONG)
def test_a_fault_costs_only_its_method(fault):
    old, new, method = WRONG[fault]
    course = load_course(ROOT)
    assert methods_that_lose(course, grade(course, old, new)) == {method}


def test_a_known_mistake_is_charged_once_although_update_calls_it():
    result = grade(load_course(ROOT), "max(values, default=0.0)", "max([0.0, *values])")
    assert (result.mistakes, result.score) == (["value-never-below-zero"], 10.8)
    assert "max([0.0" in result.text_at(result.look_at[0])


def test_the_kit_tells_right_from_wrong(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    arguments = ["release", "--out", str(tmp_path), "--assignment", "1", "--jobs", "1"]
    released = CliRunner().invoke(main, arguments)
    assert released.exit_code == 0, released.output
    [wheel] = tmp_path.glob("student/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    kit = load_course(tmp_path / "site" / "grader" / "builtin")
    assert kit.is_kit
    assert grade(kit).status == "passed"
    old, new, method = WRONG["this state's value"]
    assert methods_that_lose(kit, grade(kit, old, new)) == {method}
