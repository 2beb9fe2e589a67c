"""A failure gets a true name or none. These are the edges; `grade audit` tries every mistake."""

from types import SimpleNamespace

import pytest

from grader.checks import Trial
from grader.checks.solution import MistakenSolution
from grader.course import find_course
from grader.engine import grade_exercise
from grader.engine.answer_key import AnswerKey
from grader.engine.diagnosis import diagnose
from grader.sandbox.execution import execute
from grader.sandbox.host import Sandbox
from grader.submission import Submission

COURSE = find_course()


def form(mistake, exercise):
    return list(COURSE.mistakes[mistake].edits_for(exercise)[0])


@pytest.fixture(scope="module")
def named():
    """The mistake named at the first failed check of the edited reference."""
    with Sandbox() as sandbox:

        def named(exercise, edits):
            files = {"answer.py": COURSE.reference.source(exercise, edits).encode()}
            submission = Submission(files, COURSE.modules)
            result = grade_exercise(
                COURSE.exercises[exercise], submission, sandbox, seed=0, serve_helpers=False
            )
            assert result.status == "failed"
            return next(check for check in result.checks if check.status != "passed").mistake

        yield named


@pytest.mark.parametrize(
    ("mistake", "exercise"),
    [
        ("q-learning-for-sarsa", "sarsa"),  # a search of hidden draws matches it too
        ("explores-non-greedy-only", "epsilon_greedy_probabilities"),
        ("explores-non-greedy-only", "epsilon_greedy_action"),
        ("no-draw-after-truncation", "sarsa"),
        ("no-discount", "value_iteration"),  # diverges on some inputs
        ("keeps-state", "td0"),
        ("seed-inside-function", "sarsa"),  # its draws resemble other mistakes'
    ],
)
def test_a_mistake_is_named(named, mistake, exercise):
    assert named(exercise, form(mistake, exercise)) == mistake


def test_two_mistakes_in_one_rule_get_no_name(named):
    assert named("td0", form("fixed-gamma", "td0") + form("fixed-alpha", "td0")) is None


def test_of_two_separate_mistakes_the_first_is_named(named):
    edits = form("fixed-alpha", "td0") + form("truncation-as-termination", "td0")
    assert named("td0", edits) == "fixed-alpha"


def test_an_unknown_mistake_gets_no_name(named):
    assert named("q_learning", [("gamma * future", "gamma**3 * future")]) is None


def test_mistakes_that_fit_equally_get_no_name(named, monkeypatch):
    mistakes = AnswerKey.mistakes

    def with_twins(key, sign):
        for name, solution in mistakes(key, sign):
            yield from ((name, solution), (f"twin of {name}", solution))

    monkeypatch.setattr(AnswerKey, "mistakes", with_twins)
    assert named("td0", form("fixed-alpha", "td0")) is None


def test_a_crash_clears_a_mistake_but_a_fault_of_the_comparison_is_not_swallowed(monkeypatch):
    def failing(*_):
        raise ZeroDivisionError

    exercise = COURSE.exercises["td0"]
    wrong = COURSE.reference.function("td0", form("fixed-alpha", "td0"))
    runner = SimpleNamespace(
        run=lambda calls, seconds: [execute(wrong, call) for call in calls], global_envs=[]
    )
    trial, key, check = Trial(exercise, runner, 0), AnswerKey(exercise), exercise.checks[0]
    finding = check.examine(trial, key.right)
    known = [("crashes", MistakenSolution(failing)), ("fixed-alpha", MistakenSolution(wrong))]
    monkeypatch.setattr(key, "mistakes", lambda sign: known)
    assert diagnose(trial, check, finding, key) == "fixed-alpha"
    monkeypatch.setattr("grader.checks.replay.agrees", failing)
    with pytest.raises(ZeroDivisionError):
        diagnose(trial, check, finding, key)
