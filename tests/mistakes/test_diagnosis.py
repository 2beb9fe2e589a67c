"""A failure gets a true name or none. These are the edges; `grade audit` tries every mistake."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from grader.checks import Trial
from grader.checks.solution import MistakenSolution
from grader.course import find_course
from grader.engine import grade_exercise
from grader.engine.answer_key import Hypothesis
from grader.engine.diagnosis import known_mistakes
from grader.engine.live_key import LiveKey
from grader.sandbox.child.execution import execute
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


def test_an_unknown_mistake_gets_no_name(named):
    assert named("q_learning", [("gamma * future", "gamma**3 * future")]) is None


def test_mistakes_that_fit_equally_get_no_name(named, monkeypatch):
    mistakes = LiveKey.mistakes

    def with_twins(key, sign):
        forms = mistakes(key, sign)
        return [*forms, *(replace(each, names=(f"twin of {each.names[0]}",)) for each in forms)]

    monkeypatch.setattr(LiveKey, "mistakes", with_twins)
    assert named("td0", form("fixed-alpha", "td0")) is None


def test_a_crash_clears_a_mistake_but_a_fault_of_the_comparison_is_not_swallowed(monkeypatch):
    def failing(*_):
        raise ZeroDivisionError

    exercise = COURSE.exercises["td0"]
    wrong = COURSE.reference.function("td0", form("fixed-alpha", "td0"))
    runner = SimpleNamespace(
        run=lambda calls, seconds: [execute(wrong, call) for call in calls], global_envs=[]
    )
    trial, key, check = Trial(exercise, runner, 0), LiveKey(exercise), exercise.checks[0]
    finding = check.examine(trial, key.right)
    known = [
        Hypothesis(("crashes",), MistakenSolution(failing)),
        Hypothesis(("fixed-alpha",), MistakenSolution(wrong)),
    ]
    assert known_mistakes(trial, check, finding, key, known) == known[1:]
    monkeypatch.setattr("grader.checks.replay.agrees", failing)
    with pytest.raises(ZeroDivisionError):
        known_mistakes(trial, check, finding, key, known)
