"""PyTorch is imported once where an answer needs it, and not at all where none does."""

import json
import sys

import pytest

from grader.course import Course, find_course
from grader.engine import grade_exercise, grade_submission
from grader.sandbox.host import Sandbox
from grader.submission import Submission

pytestmark = pytest.mark.deep
linux = pytest.mark.skipif(sys.platform != "linux", reason="only there are workers forked")
LIGHT = "import sys\ndef double(x):\n    return 2 * x + ('torch' in sys.modules)\n"


def test_no_process_imports_torch_for_stubs_and_plain_answers(mixed):
    mixed.write("exercises/work.py", LIGHT + mixed.stub)
    result = json.loads(mixed.grade("check", "--json", code=1).stdout)
    assert [each["status"] for each in result["exercises"]] == ["passed", "not_started"]
    assert mixed.torch_imports == 0 and not result["notes"]
    for name in ("ana", "ben"):
        mixed.write(f"class/{name}.py", LIGHT + mixed.stub)
    for arguments in (["--help"], ["class", "class", "--unconfined", "--jobs=2"]):
        mixed.grade(*arguments)
        assert mixed.torch_imports == 0


@linux
def test_a_class_imports_it_once_however_late_the_first_deep_answer_comes(mixed):
    for number in range(16):
        mixed.write(f"class/s{number:02}.py", LIGHT + (mixed.slope if number > 7 else mixed.stub))
    done = mixed.grade("class", "class", "--unconfined", "--jobs=2", "--json")
    assert [each["score"] for each in json.loads(done.stdout)["students"]] == [2] * 8 + [4] * 8
    assert mixed.torch_imports == 1


def test_a_helper_that_is_tried_by_itself_also_starts_with_it_loaded(monkeypatch):
    course = find_course()
    code = course.reference.source("dqn").replace("optimizer.zero_grad()", "pass")
    submission, programs = Submission({"work.py": code.encode()}, course.modules), []
    with Sandbox() as sandbox:
        start = sandbox.open
        monkeypatch.setattr(sandbox, "open", lambda p, *rest: programs.append(p) or start(p, *rest))
        assert grade_exercise(course.exercises["dqn"], submission, sandbox, 0).status == "failed"
    assert {program.uses_torch for program in programs if program.name == "dqn_loss"} == {True}


def test_only_a_plain_answer_is_flagged_for_using_torch(mixed):
    course = Course(mixed.root)
    code = mixed.slope + "def double(x):\n    return 2 * torch.tensor(x)\n"
    with Sandbox() as sandbox:
        submission = Submission({"work.py": code.encode()}, course.modules)
        result = grade_submission(course.select(), submission, sandbox, 0)
    assert result.passed
    [flag] = result.flags
    assert flag.startswith("`torch` is imported for double, but")


def test_a_kernels_settings_neither_reach_the_reference_nor_are_lost(mixed):
    import torch

    course = Course(mixed.root)
    submission = Submission({"work.py": mixed.slope.encode()}, course.modules)
    state = torch.get_rng_state()
    with Sandbox() as sandbox, torch.no_grad(), torch.device("meta"):
        assert grade_exercise(course.exercises["slope"], submission, sandbox, 0).status == "passed"
        assert not torch.is_grad_enabled() and torch.empty(0).is_meta
    assert torch.equal(state, torch.get_rng_state())
