"""The quick audit, which CI runs, reaches every known mistake."""

import pytest

from grader.audit.bench import Bench
from grader.audit.budget import QUICK
from grader.audit.variants import plan_mistakes
from grader.course import find_course


@pytest.mark.parametrize("seed", [0, 1])
def test_the_quick_audit_plans_a_form_of_every_mistake(seed):
    course = find_course()
    plan = plan_mistakes(Bench(course, course.select(), sandbox=None, seed=seed, budget=QUICK))
    planned = [mistake.name for _, mistake, *_ in (task.work.args for task in plan.tasks)]
    assert set(planned) == course.mistakes.keys()
    assert len(planned) == max(len(course.mistakes), QUICK.sampled_forms)
