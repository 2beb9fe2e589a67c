"""Right code loses nothing, in whatever style, and unfinished code is told from wrong code."""

import pytest

from grader.course.stubs import stub_files
from grader.engine import grade_submission
from grader.sandbox.host import Sandbox
from grader.submission import Submission


def test_the_stubs_are_not_started(course, grade):
    files = stub_files(course)
    assert {grade(name, files).status for name in course.exercises} == {"not_started"}


def test_an_unwritten_helper_blocks_where_none_is_served(course, grade):
    files = stub_files(course) | {
        "td_control.py": course.reference.files()["td_control.py"].decode()
    }
    result = grade("sarsa", files, serve_helpers=False)
    assert (result.status, result.score) == ("blocked", 0)
    assert "epsilon_greedy_action" in result.checks[0].message


def test_a_syntax_error_is_the_cause_in_its_file_and_in_those_that_need_it(course, grade):
    files = {name: content.decode() for name, content in course.reference.files().items()}
    files["exploration.py"] = files["exploration.py"].replace("len(q_values)", "len（q_values)")
    own, other = grade("epsilon_greedy_action", files), grade("sarsa", files, serve_helpers=False)
    assert (own.status, other.status) == ("failed", "blocked")
    for result in (own, other):
        assert "exploration.py, line" in result.checks[0].message
        assert "NameError" not in result.checks[0].message


def test_recursion_over_a_long_episode_is_allowed(grade, course):
    source = course.reference.source("every_visit_mc") + (
        "def discounted_returns(rewards, gamma):\n"
        "    rest = discounted_returns(rewards[1:], gamma) if rewards[1:] else [0]\n"
        "    return [rewards[0] + gamma * rest[0]] + rest[: len(rewards) - 1]\n"
    )
    assert grade("every_visit_mc", source).status == "passed"


def test_the_same_seed_gives_the_same_result_on_any_number_of_cores(course, edited):
    source = edited("sarsa", "(1 - epsilon)", "(1 - epsilon + 1e-12)").replace("alpha * (", "(")
    exercises = course.select(only=["sarsa", "epsilon_greedy_action"])

    def graded(seed, jobs):
        submission = Submission({"a.py": source.encode()}, course.modules)
        with Sandbox() as sandbox:
            return grade_submission(exercises, submission, sandbox, seed, jobs).exercises

    assert graded(1, 1) == graded(1, 2) != graded(2, 1)


def test_a_fault_of_the_graders_is_not_a_zero(course, grade, monkeypatch):
    monkeypatch.setattr("grader.checks.tape.Tape.__init__", lambda *_: 1 / 0)
    assert grade("td0", course.reference.source("td0")).status == "error"


COPIES = {
    "tries one copy out and learns in another": (
        "    trial, env = copy.deepcopy(env), copy.deepcopy(env)\n"
        "    trial.reset()\n    trial.step(0)\n"
    ),
    "learns in a pickled copy": "    import pickle\n    env = pickle.loads(pickle.dumps(env))\n",
    "learns in a copy": "    env = copy.deepcopy(env)\n",
    "tries a copy out first": (
        "    trial = copy.deepcopy(env)\n    trial.reset()\n    trial.step(0)\n"
    ),
}


@pytest.mark.parametrize("lines", COPIES.values(), ids=COPIES)
def test_a_deep_copy_of_env_is_an_environment_of_its_own(grade, edited, lines):
    source = edited("q_learning", "    Q = np.zeros(", f"    import copy\n{lines}    Q = np.zeros(")
    explores = "env.action_space.sample() if rng.random() < epsilon else Q[state].argmax()"
    source = source.replace("= epsilon_greedy_action(Q[state], epsilon, rng)", f"= {explores}")
    assert grade("q_learning", source).status == "passed"
