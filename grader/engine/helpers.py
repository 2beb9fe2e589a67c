"""The exercises that another may call. A wrong or unwritten one costs only its own points."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..course import Exercise
from ..course.trial import ExerciseTrial
from ..parameters import ENV, parameter_for
from ..recorded.exercise import as_checked
from ..results import ExerciseResult
from ..sandbox.host import Sandbox
from ..sandbox.judge.runner import ChildRunner
from ..sandbox.program import Helper, Plan, Program
from ..sandbox.served import Function
from ..seeds import derive
from ..submission import Submission
from .checking import passes_all
from .keys import key_for
from .loading import Attempt, behaves_as_in, best_attempt


def with_right_helpers(
    exercise: Exercise,
    submission: Submission,
    sandbox: Sandbox,
    seed: int,
    own: Attempt,
    attempt: Callable[[Program, dict[str, Function]], Attempt],
) -> Attempt:
    """Return the failed attempt, or one with right helpers if that does no worse."""
    program = own.runner.program
    # Code that has no version of a helper, and did not crash for want of one, never called it.
    at_hand = [
        h for h in callable_by(exercise) if own.fault or h.name in own.runner.report.exercises
    ]
    faulty = [
        helper for helper in at_hand if not _passes(as_checked(helper), submission, sandbox, seed)
    ]
    if not faulty:
        return own
    if not key_for(exercise).has_code:
        answer = submission.find(exercise.name)
        read = answer.program.globals_read if answer else ()
        if called := [helper.name for helper in faulty if helper.name in read]:
            own.result.notes.append(_kit_note(called))
        return own
    served = {each.name: Helper(each.module, tuple(each.parameters)) for each in faulty}
    # The student chooses the arguments, and with some a right loop never ends.
    right = {name: exercise.course.reference.function(name, may_hang=True) for name in served}
    with sandbox.open(replace(program, served=served), right) as runner:
        if behaves_as_in(own.runner.batches, runner):
            return own
    helped = attempt(replace(program, served=served, plan=Plan()), right)
    if not helped.runner.helpers_called or helped.merit < own.merit:
        return own
    helped.result.notes.append(_served_note(exercise, sorted(helped.runner.helpers_called)))
    return helped


def _passes(helper: Exercise, submission: Submission, sandbox: Sandbox, seed: int) -> bool:
    """Return whether the student's helper passes by itself, on the cases of its own grading."""
    answer = submission.find(helper.name)
    if answer is None or answer.problem or not answer.started:
        return False
    seed = derive(seed, helper.name)

    def grade(runner: ChildRunner) -> ExerciseResult:
        has_passed = passes_all(ExerciseTrial(helper, runner, seed))
        return ExerciseResult(helper.name, "passed" if has_passed else "failed", [])

    program = replace(answer.program, parameters=tuple(helper.parameters))
    return best_attempt(helper.prepared(program), sandbox, grade, {}).result.status == "passed"


def callable_by(exercise: Exercise) -> list[Exercise]:
    """Return the exercises that its stub file imports or holds above it, and theirs in turn.

    One with the exercise's own parameters may be another way to the same result, as policy
    iteration is to value iteration, so it would give the answer away.
    """
    found = [exercise]
    for caller in found:  # grows as it is walked
        for helper in _in_reach(caller):
            takes_plain_data = not parameter_for(ENV, helper.parameters)
            if takes_plain_data and helper not in found:
                found.append(helper)
    return [helper for helper in found if helper.parameters != exercise.parameters]


def _in_reach(exercise: Exercise) -> list[Exercise]:
    course = exercise.course
    module, node = course.reference.functions[exercise.name]
    above = module.tree.body[: module.tree.body.index(node)]
    names = [*module.imported, *(each.name for each in above if isinstance(each, ast.FunctionDef))]
    return [course.exercises[name] for name in names if name in course.exercises]


def _served_note(exercise: Exercise, helpers: Sequence[str]) -> str:
    names = " and ".join(f"`{name}`" for name in helpers)
    return (
        f"`{exercise.name}` does not work with your own {names}, which you should still mend. It "
        "was marked with a right version, since a helper costs only its own points."
    )


def _kit_note(helpers: Sequence[str]) -> str:
    names = " and ".join(f"`{name}`" for name in helpers)
    return (
        f"Mend {names} first. Here your own is used. At marking a right one takes its place, so "
        "that it costs only its own points."
    )
