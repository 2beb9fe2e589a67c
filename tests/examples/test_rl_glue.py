"""The RL-Glue example, on model-written answers that begin from its stub."""

from pathlib import Path

import pytest

from grader.course import load_course
from grader.course.stubs import stub_files
from grader.engine import grade_exercise
from grader.sandbox.host import Sandbox
from grader.submission import Submission

COURSE = load_course(Path(__file__).parents[2] / "examples" / "ported_course")
EXERCISE = COURSE.exercises["ExpectedSarsaAgent"]
FILE = "expected_sarsa_agent.py"
START = """self.s, self.a = state, self.act(state)
        return self.a"""
STEP = """action = self.act(state)
        p = self.policy(state)
        target = reward + self.discount * p @ self.q[state]
        self.q[self.s, self.a] += self.step_size * (target - self.q[self.s, self.a])
        self.s, self.a = state, action
        return action"""
END = "self.q[self.s, self.a] += self.step_size * (reward - self.q[self.s, self.a])"
HELPERS = """
    def policy(self, state):
        best = self.q[state] == self.q[state].max()
        return self.epsilon / self.num_actions + (1 - self.epsilon) * best / best.sum()

    def act(self, state):
        if self.rand_generator.rand() < self.epsilon:
            return self.rand_generator.randint(self.num_actions)
        return np.argmax(self.q[state])
"""
# Each edit, and the one method that it costs points.
WRONG = {
    "each tie gets the whole share": (" / best.sum()", "", "agent_step"),
    "a greedy start": ("state, self.act(state)", "state, self.q[state].argmax()", "agent_start"),
    "bootstraps at the end": ("(reward - ", "(reward + self.q[self.s].max() - ", "agent_end"),
    "unwritten": (END, "pass", "agent_end"),
}


def grade(source):
    with Sandbox() as sandbox:
        submission = Submission({FILE: source.encode()}, COURSE.modules)
        return grade_exercise(EXERCISE, submission, sandbox, 0)


def answer(old="", new=""):
    source = stub_files(COURSE, [EXERCISE])[FILE]
    for body in (START, STEP, END):
        source = source.replace("raise NotImplementedError", body, 1)
    assert old in source + HELPERS
    return (source + HELPERS).replace(old, new)


def test_the_stub_is_not_started():
    assert grade(stub_files(COURSE, [EXERCISE])[FILE]).status == "not_started"


def test_a_right_answer_loses_nothing():
    assert grade(answer()).score == 10


@pytest.mark.parametrize("fault", WRONG)
def test_a_fault_costs_only_its_method(fault):
    old, new, method = WRONG[fault]
    result = grade(answer(old, new))
    pairs = zip(EXERCISE.checks, result.checks, strict=True)
    losing = {check.group for check, marked in pairs if marked.score < marked.max_score}
    assert losing == {method, "whole episodes"}
    # The given `agent_init` seeds a generator, which is no fault of the student's.
    assert "seed-inside-function" not in result.mistakes
    assert "agent_info" not in result.text_at(result.look_at[0])


def test_a_known_mistake_is_named_and_worked_out_in_numbers():
    result = grade(answer("p @ self.q[state]", "self.q[state].max()"))
    assert (result.mistakes, result.score) == (["agent-takes-the-maximum"], 6)
    assert "The first update that goes wrong" in "".join(c.message for c in result.checks)
