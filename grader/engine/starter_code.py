"""Marks work that began as starter code: what is given earns nothing, and costs nothing."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from ..course import Exercise
from ..course.skeletons import RAISE
from ..reports.text import listed
from ..results import ExerciseResult
from ..sandbox.calls import Outcome
from ..sandbox.host import Sandbox
from ..sandbox.program import Program
from ..submission import Answer, Submission
from ..submission.starters import Repair, gaps_in, is_unwritten, without_gaps
from .loading import Attempt
from .verdicts import ungraded

ONLY_GIVEN = (
    "It does just what the starter code does with nothing filled in, so there are no points yet."
)


def best_repair(
    exercise: Exercise,
    answer: Answer,
    submission: Submission,
    grade: Callable[[Answer], ExerciseResult],
) -> ExerciseResult:
    """Return the result of the work as it is, unless a repair of its given parts earns more."""
    result = grade(answer)
    if not exercise.course.modules.starters.texts or answer.problem or not answer.started:
        return result
    used = answer.build.used
    missing = sorted({n for each in used for n in each.binds if n in each.module.changes.missing})
    edited = sorted({n for each in used for n in each.binds if n in each.module.changes.edited})
    has_starter = exercise.course.modules.starters.has(exercise.name)
    own = [each for each in used if has_starter and exercise.name in each.binds]
    gaps = [(each, *found) for each in own for found in gaps_in(each.node)]

    repairs = [Repair.RESTORE_GIVEN] if edited else []
    if any(not is_unwritten(function) for _, function, _ in gaps):
        repairs += [Repair.SKIP_GAPS, *(Repair.SKIP_GAPS | each for each in repairs)]
    made = Repair.NONE
    for repair in repairs:
        other = result.status != "passed" and submission.repaired(repair).find(exercise.name)
        if other and (retried := grade(other)).score > result.score:
            result, made = retried, repair

    if missing:
        result.notes.append(f"Given code is missing, so the course's was used: {_names(missing)}.")
    if Repair.RESTORE_GIVEN in made:
        result.notes.append(
            f"You changed given code: {_names(edited)}. `{exercise.name}` does better with the "
            "original, and was marked with that. Change it back."
        )
    elif edited and result.status != "passed":
        result.notes.append(f"You changed given code, and yours was used: {_names(edited)}.")
    if gaps and (result.status != "passed" or Repair.SKIP_GAPS in made):
        places = [f"{each.cell.label}, line {gap.lineno} (`{f.name}`)" for each, f, gap in gaps]
        note = f"`{RAISE}` is still at {listed(places)}. Put your code in its place."
        if Repair.SKIP_GAPS in made:
            note += " Amid other code, such a line was passed over for this mark."
        result.notes.append(note)
    if has_starter and result.status == "not_started":  # some of it has been written
        checks = ungraded(exercise, "failed", result.checks[0].message).checks
        return replace(result, status="failed", checks=checks)
    return result


def without_given_credit(exercise: Exercise, attempt: Attempt, sandbox: Sandbox) -> ExerciseResult:
    """Return the attempt's result, with no points if the starter code alone does the same."""
    result = attempt.result
    if result.status == "failed" and result.score:
        for program in _starter_programs(exercise):
            own = attempt.runner.program
            program = replace(program, parameters=own.parameters, seed=own.seed)
            with sandbox.open(exercise.prepared(program)) as runner:
                if all(
                    [*map(_behaviour, runner.run(calls, seconds))] == [*map(_behaviour, outcomes)]
                    for calls, seconds, outcomes in attempt.runner.batches
                ):
                    return ungraded(exercise, "failed", ONLY_GIVEN)
    return result


@cache
def _starter_programs(exercise: Exercise) -> list[Program]:
    """Return the starter as it is, and as it runs once some or all of its gaps are passed over."""
    starters = exercise.course.modules.starters
    if not starters.has(exercise.name):
        return []
    name = f"{exercise.module}.py"
    statements = ast.parse(starters.texts[name]).body
    whole = "\n".join(map(ast.unparse, statements))
    skipped = "\n".join(ast.unparse(without_gaps(each)) for each in statements)
    programs = []
    for text in dict.fromkeys([whole, skipped, whole.replace(RAISE, "pass")]):
        files = {file: each.encode() for file, each in {**starters.texts, name: text}.items()}
        if answer := Submission(files, dict(exercise.course.modules)).find(exercise.name):
            programs.append(answer.program)
    return programs


def _behaviour(outcome: Outcome) -> str:
    """Return the outcome as text, in which NaN equals NaN, without the line of a gap."""
    is_gap = outcome.fault and outcome.fault.kind == "not_implemented"
    return repr(replace(outcome, fault=None) if is_gap else outcome)


def _names(names: list[str]) -> str:
    return listed([f"`{name}`" for name in names])
