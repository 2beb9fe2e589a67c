"""What a failure's lines to paste import, to make the very call that the grader made."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .course import find_course
from .engine.grading import working_program
from .errors import InputError, suggestion
from .recorded.exercise import as_checked
from .sandbox.calls import Call
from .sandbox.child.execution import prepare, result_of
from .sandbox.child.in_process import LocalFunction
from .sandbox.host import Sandbox
from .student.gathering import read_work
from .student.location import workspace_root
from .submission import Submission


def load(exercise: str, path: str | None = None) -> Callable[..., Any]:
    """Return your function or class as last saved. It is read as for grading, but not sandboxed.

    `path` is a folder, .py, .ipynb or .zip. Without it, exercises/ is tried, and then the rest of
    the workspace. Files that it writes go to a temporary folder.
    """
    root, course, answer = workspace_root(), find_course(), None
    for place in [Path(path), root / path] if path else [root / "exercises", root]:
        if place.exists() and not (answer and answer.started):
            answer = Submission(read_work(place), course.modules).find(exercise)
    if answer is None:
        raise InputError(f"No {exercise} was found. Start Python in the folder of your work.")
    if answer.problem:
        raise InputError(answer.problem)
    with Sandbox([course.root]) as sandbox:
        program = working_program(course.select(only=[exercise])[0], answer, sandbox)
    return LocalFunction(program)


def case(exercise: str, scenario: str, seed: int, number: int) -> list[Any]:
    """Return one call's arguments, and seed `random` and `np.random` as they were for it."""
    return prepare(_call(exercise, scenario, seed, number))


def run_case(
    subject: Callable[..., Any], exercise: str, scenario: str, seed: int, number: int
) -> Any:
    """Use your class or function as the grader did in one case, and return the result."""
    call = _call(exercise, scenario, seed, number)
    return result_of(subject, call, prepare(call))


def _call(exercise: str, scenario: str, seed: int, number: int) -> Call:
    [chosen] = find_course().select(only=[exercise])
    # In a kit these differ, and a failure may come from the kit or from the marking.
    checks = [*as_checked(chosen).checks, *chosen.assignment.checks[exercise]]
    scenarios = {s.name: s for check in checks for s in (*check.scenarios, *check.probes)}
    if scenario not in scenarios:
        raise InputError(f"{exercise} has no cases {scenario!r}.{suggestion(scenario, scenarios)}")
    _, call = scenarios[scenario].calls(chosen.parameters, seed)[number]
    return call
