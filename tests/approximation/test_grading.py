"""Traces, linear methods and policy gradients: what failures show, and making a case again."""

import pytest

from grader.course import find_course
from grader.engine import grade_exercise
from grader.sandbox.host import Sandbox
from grader.submission import Submission

COURSE = find_course()


@pytest.fixture(scope="module")
def causes():
    """The failures of some source text, each cause once."""
    with Sandbox() as sandbox:

        def causes(name, source):
            submission = Submission({"answer.py": source.encode()}, COURSE.modules)
            checks = grade_exercise(
                COURSE.exercises[name], submission, sandbox, 0, serve_helpers=False
            ).checks
            return [c for c in checks if c.status != "passed" and not c.same_cause_as]

        yield causes


def test_a_failure_shows_the_tiles(causes):
    source = COURSE.reference.source("semi_gradient_sarsa", [("alpha * delta", "delta")])
    [cause] = causes("semi_gradient_sarsa", source)
    assert "tiles = [[0, 1], [2, 3]], by state" in cause.message


def test_code_for_numbered_states_loses_only_mountain_car_in_a_call_that_can_be_pasted(
    causes, tmp_path, monkeypatch
):
    edits = [("tiles(state)", "tiles(int(state))")]
    source = COURSE.reference.source("semi_gradient_sarsa", edits)
    [cause] = causes("semi_gradient_sarsa", source)
    assert cause.name == "MountainCar"
    monkeypatch.chdir(tmp_path)
    answer = tmp_path / "exercises" / "answer.py"
    answer.parent.mkdir()
    answer.write_text(source, encoding="utf-8")
    with pytest.raises(TypeError, match="scalar"):
        exec(cause.reproduce, {})
    answer.write_text(COURSE.reference.source("semi_gradient_sarsa"), encoding="utf-8")
    exec(cause.reproduce, names := {})
    assert names["arguments"][0].observation_space.shape == (2,)


def test_swapped_results_are_a_wrong_form(causes):
    source = COURSE.reference.source("actor_critic", [("return theta, w", "return w, theta")])
    assert [cause.mistake for cause in causes("actor_critic", source)] == ["wrong-form"]
