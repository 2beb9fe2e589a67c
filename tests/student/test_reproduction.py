"""The lines that a failure offers must make the very call that failed."""

import json
from pathlib import Path

import pytest

from grader.checks.runs import Run
from grader.engine.reproduction import reproduction
from grader.sandbox.calls import Outcome
from grader.sandbox.child.execution import prepare

# Fails with a number that depends on the arguments, the environment and every generator.
SARSA = """\
import random
import numpy as np
def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    env.reset()
    reward = env.step(env.action_space.sample())[1]
    raise KeyError(float(reward + alpha + rng.random() + random.random() + np.random.rand()))
"""


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("exercises/td_control.py", "check"),
        ("exercises/td_control (1).py", "check"),
        ("other's.py", "submit"),
        ("hw.ipynb", "submit"),
    ],
)
def test_the_pasted_lines_fail_in_the_same_way(workspace, grade, file, command):
    text = SARSA + "input()\n"
    if file.endswith(".ipynb"):
        text = json.dumps({"cells": [{"cell_type": "code", "source": text}]})
    Path(file).write_text(text, encoding="utf-8")
    result = grade(command, *[file] * (command == "submit"), "--only", "sarsa", "--json")
    check = json.loads(result.stdout)["exercises"][0]["checks"][0]
    with pytest.raises(KeyError) as raised:
        exec(check["reproduce"], {})
    assert f"KeyError: {raised.value}" in check["message"]


def describe(value):
    if hasattr(value, "dtype"):
        return type(value), value.dtype, value.shape, value.tolist()
    return type(value), repr(value) if isinstance(value, int | float | list | tuple) else None


def test_every_exercise_gets_its_arguments_back(course):
    for exercise in course.exercises.values():
        scenario = exercise.checks[0].scenarios[0]
        if scenario.driver:  # which makes its own arguments, and uses what comes back
            continue
        for number, (case, call) in enumerate(scenario.calls(exercise.parameters, 5)[:4]):
            lines = reproduction(exercise, Run(scenario, 5, number, case, call, Outcome()), "")
            calls = []
            spy = {exercise.name: lambda *given, calls=calls: calls.append(given) or 0}
            exec(lines, {**spy, "print": id})
            assert [*map(describe, calls[0])] == [*map(describe, prepare(call))], lines
