"""Every fault has an owner, and only the student's costs points."""

import os
import shutil
import signal
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from grader.course import load_course
from grader.engine import grade_submission
from grader.sandbox import limits
from grader.sandbox.calls import Call
from grader.sandbox.child.execution import execute
from grader.sandbox.host import Sandbox
from grader.sandbox.judge import monitor
from grader.submission import Submission

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

MEAN = "def incremental_mean(m, v, n):\n    {}\n    return m + (v - m) / n\n"
WALK = '''
def walk(env):
    """Return the first reward."""
    env.reset()
    return env.step(0)[1]
'''
CHECKS = """
import gymnasium as gym
from grader.checks import check

class Step(gym.Env):
    observation_space = action_space = gym.spaces.Discrete(2)
    def reset(self, seed=None, options=None):
        return 0, {{}}
    def step(self, action):
        return 0, 1.0 / (1 - action), True, False, {{}}
    {more}

@check
def pays(walk):
    "Pays 1."
    assert walk(Step()) == 1

CHECKS = {{"walk": [pays]}}
"""


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def grade_walk(tmp_path, sandbox):
    """Grades an answer in a course of one exercise, whose environment fails on action 1."""

    def grade_walk(answer, more="", settings=""):
        files = {
            "course.toml": f"format = 1\ntitle = 'T'\n{settings}",
            "reference/walking.py": WALK,
            "assignments/1/assignment.toml": "format = 1\ntitle = 'T'\nexercises.walk = 2",
            "assignments/1/checks.py": CHECKS.format(more=more),
        }
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        course = load_course(tmp_path)
        submission = Submission({"hw.py": answer.encode()}, course.modules)
        return grade_submission(course.select(), submission, sandbox, 0)

    return grade_walk


def verdict(result):
    return result.exercises[0].status, result.exercises[0].checks[0].message


def test_an_exception_in_the_courses_environment_is_the_courses(grade_walk):
    assert grade_walk(WALK).passed
    status, message = verdict(grade_walk(WALK.replace("step(0)", "step(1)")))
    assert status == "error" and "ZeroDivisionError" in message and "`step`, line" in message


def test_a_request_that_the_child_cannot_read_is_the_courses(grade_walk):
    status, message = verdict(grade_walk(WALK, more="import grader.course as unreadable"))
    assert status == "error" and "course's own code" in message


@pytest.mark.parametrize(
    "line",
    [
        "env._dynamics = None",
        "raise sys.modules['grader.sandbox.child.recording'].SettingError(error(), [-1, 0])",
    ],
)
def test_a_student_cannot_pass_the_blame_to_the_course(grade_walk, line):
    source = "import sys\ndef error():\n    try: 1 / 0\n    except Exception as e: return e\n"
    source += WALK.replace("    env.reset()", f"    {line}\n    env.reset()")
    assert verdict(grade_walk(source))[0] == "failed"


def test_a_missing_package_is_the_machines_fault_if_the_course_declares_it(grade_walk):
    source = "import absent_package\n" + WALK.replace("env.reset()", "absent_package.go(env)")
    result = grade_walk(source, settings="packages = ['absent-package']")
    assert verdict(result)[0] == "error" and "`absent_package`" in verdict(result)[1]


@pytest.mark.parametrize(
    "use", ["import absent_package", "__import__('importlib').import_module('absent_package')"]
)
def test_a_missing_package_that_is_not_declared_is_flagged(grade_walk, use):
    result = grade_walk(WALK.replace("env.reset()", use))
    assert verdict(result)[0] == "failed"
    assert len(result.flags) == 1 and "`absent_package`" in result.flags[0]


def test_an_undeclared_package_is_warned_of_where_it_is_installed(grade_walk):
    unused = grade_walk(f"import jinja2\n{WALK}")
    assert unused.passed and "`jinja2`" in unused.notes[0] and not unused.flags
    used = grade_walk("import jinja2\n" + WALK.replace("env.reset()", "env.reset(), jinja2"))
    assert used.passed and "`jinja2`" in used.notes[0] and used.flags == used.notes


def test_a_full_disk_is_the_machines_fault(grade, monkeypatch):
    source = MEAN.format("raise OSError(28, 'No space left on device')")
    assert grade("incremental_mean", source).status == "failed"
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=4096))
    result = grade("incremental_mean", source)
    assert result.status == "error" and "TMPDIR" in result.checks[0].message
    assert grade("incremental_mean", MEAN.format("pass")).status == "passed"


@linux
@pytest.mark.parametrize(("sent", "cause"), [("SIGKILL", "killed"), ("SIGSTOP", "too little time")])
def test_a_child_that_the_machine_kills_or_starves_gets_no_mark(grade, monkeypatch, sent, cause):
    class Unlucky(monitor.Monitor):
        def send(self, request):
            self.requests = getattr(self, "requests", 0) + 1
            if self.requests == 2:
                os.kill(self._process.pid, getattr(signal, sent))
            super().send(request)

    monkeypatch.setattr("grader.sandbox.judge.runner.Monitor", Unlucky)
    monkeypatch.setattr(limits, "wall_seconds", lambda seconds: 1 if seconds < 50 else 100)
    monkeypatch.setattr(monitor.Meter, "is_asleep", lambda meter: False)  # it waits for a core
    result = grade("incremental_mean", MEAN.format("pass"))
    assert result.status == "error" and cause in result.checks[0].message


def test_an_unwritten_branch_costs_what_any_crash_there_does(grade, edited):
    step = "env.step(action)\n"
    scores = [
        grade("q_learning", edited("q_learning", step, f"{step}{line}")).score
        for error in ("ValueError", "NotImplementedError")
        for line in [f"            if truncated and not terminated: raise {error}\n"]
    ]
    assert 0 < scores[0] == scores[1] < 6


def test_slow_code_may_go_on_while_it_makes_progress(sandbox, course):
    source = b"""
import time
def incremental_mean():
    end = time.process_time() + 0.1
    while time.process_time() < end: pass
"""
    program = Submission({"a.py": source}, course.modules).find("incremental_mean").program
    with sandbox.open(program) as runner:
        assert not runner.run([Call((), 0)] * 6, 0.3)[-1].fault
        assert "within 2 s" in runner.run([Call((), 0)] * 60, 0.2)[-1].fault.message


@pytest.mark.parametrize(
    ("argument", "function", "is_modified"),
    [
        (np.array([np.nan, 1.0]), lambda x: 0, False),
        ([float("nan")], lambda x: 0, False),
        ({"a": [1]}, lambda x: 0, False),
        ({"a": [1]}, lambda x: x.update(b=2), True),
        ({"a": [1]}, lambda x: x["a"].append(2), True),
        ([[1], [2]], lambda x: x[0].append(2), True),
    ],
)
def test_only_a_real_change_of_an_input_counts(argument, function, is_modified):
    assert execute(function, Call((argument,), 0)).modified == ([0] if is_modified else [])
