"""The audit notices a mark that is not what a mistake's cost leaves."""

from dataclasses import replace

import pytest

from grader.audit.bench import Bench
from grader.audit.budget import QUICK
from grader.audit.costs import gain_without_name, wrong_mark
from grader.course import find_course
from grader.results import CheckResult, ExerciseResult
from grader.sandbox.host import Sandbox

COURSE = find_course()
TD0, MISTAKE = COURSE.exercises["td0"], COURSE.mistakes["truncation-as-termination"]


@pytest.mark.parametrize(("change", "is_noticed"), [(0, False), (0.1, True), (-0.1, True)])
def test_a_form_must_keep_what_its_cost_leaves(change, is_noticed):
    score = 1 - TD0.cost_of(MISTAKE.name) + change
    result = ExerciseResult("td0", "failed", [CheckResult("all", "failed", score, 1)])
    assert bool(wrong_mark(TD0, MISTAKE, result)) == is_noticed


def test_a_cost_far_above_what_the_evidence_would_take_is_noted():
    source = COURSE.reference.source("td0", MISTAKE.edits_for("td0")[0])
    dear = replace(MISTAKE, name="reward-left-out")  # which costs everything
    with Sandbox() as sandbox:
        bench = Bench(COURSE, [TD0], sandbox, 0, QUICK)
        assert gain_without_name(bench, TD0, MISTAKE, source, 0) == ""
        assert "could raise the mark" in gain_without_name(bench, TD0, dear, source, 0)
